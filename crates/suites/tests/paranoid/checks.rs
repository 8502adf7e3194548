//! The library's checks, the repeat rule, and input that is short or degenerate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Read};

use chacha20::ChaCha8Rng;
use rand_core::SeedableRng;
use rngcrush_core::testing::degenerate;
use rngcrush_suites::paranoid::check::{Check, Health};

use super::*;

#[test]
fn the_unit_test_passes_a_cipher_and_catches_the_classics() {
    Check::UNIT_TEST.rng(&mut ChaCha8Rng::seed_from_u64(1)).assert_passed();
    let panic = std::panic::catch_unwind(|| Check::UNIT_TEST.slice(&java(1, 1 << 17)).assert_passed()).unwrap_err();
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("131072 bytes are not random") && message.contains("N = 2^256, c = 0x"), "{message}");
    let report = Check::UNIT_TEST.reader(&xorshift128(u64::wrapping_add, 1 << 17)[..]).unwrap();
    assert!(!report.passed() && report.found()[0].test == "LinearComplexityScatter[64,50000]");
}

#[test]
fn a_readers_error_is_passed_on() {
    let folder = std::fs::File::open(".").unwrap();
    assert_eq!(
        Check::THOROUGH.reader(io::repeat(1).take(9).chain(folder)).unwrap_err().kind(),
        io::ErrorKind::IsADirectory
    );
}

#[test]
fn short_input_skips_tests_and_says_what_they_need() {
    for bytes in [0, 1, 12] {
        assert!(!Check::THOROUGH.slice(&good(1, bytes)).passed());
    }
    for bytes in [13, 16, 17, 40, 129, 192, 256, 513, 768, 4865] {
        let report = Check::THOROUGH.slice(&good(bytes as u64, bytes));
        assert!(report.passed() && report.to_string().contains("Universal needs 387840 bits"), "{report}");
    }
}

#[test]
fn degenerate_streams_fail() {
    for (name, mut source) in degenerate() {
        let mut words = vec![0; 1 << 15];
        source.fill(&mut words).unwrap();
        let failures = failing(&run(plan(&Test::ALL), bytemuck::cast_slice(&words))).len();
        assert!(failures >= 8, "{name} fails {failures} tests");
    }
}

/// 10,000 bits with so many more ones than zeros, in standard deviations.
fn leaning(deviations: f64) -> Vec<u8> {
    let mut bytes = good(deviations.to_bits(), 1250);
    let mut missing =
        5000 + (50.0 * deviations) as i32 - bytes.iter().map(|byte| byte.count_ones() as i32).sum::<i32>();
    for byte in &mut bytes {
        let change = if *byte & 1 == 0 { 1 } else { -1 };
        if change == missing.signum() {
            (*byte, missing) = (*byte ^ 1, missing - change);
        }
    }
    // A round begins at a word.
    [bytes, vec![0; 2]].concat()
}

#[test]
fn a_doubtful_test_is_repeated_until_it_is_decided_or_capped() {
    let outcomes = |rounds: &[f64], most_rounds| {
        let rule = Rule { most_rounds, ..Rule::USUAL };
        let bytes: Vec<_> = rounds.iter().enumerate().flat_map(|(i, z)| leaning(z + 1e-9 * i as f64)).collect();
        let results = run(Plan { length: Some(10_000), rule, ..plan(&[Test::Frequency]) }, &bytes).results;
        results
            .iter()
            .filter(|result| result.test == "Frequency")
            .map(|result| result.statistics[0].outcome)
            .collect::<Vec<_>>()
    };
    let [pass, suspect, fail] = [Outcome::Pass, Outcome::Suspect, Outcome::Fail];
    assert_eq!(outcomes(&[2.0, 4.0], 10), [pass]);
    assert_eq!(outcomes(&[3.5, 0.2, 4.0], 10), [suspect, pass]);
    assert_eq!(outcomes(&[4.5; 4], 10), [suspect, suspect, fail]);
    assert_eq!(outcomes(&[4.5; 4], 2), [suspect, suspect]);
    assert_eq!(outcomes(&[4.5], 10), [suspect]);
}

#[test]
fn blocks_that_are_too_even_or_too_uneven_fail() {
    let tests = [Test::Frequency, Test::BlockFrequency, Test::BlockFrequencies, Test::Evenness];
    let kept = |keep: fn(u32) -> bool| {
        let words = (0..).map(|index| good_word(1, index)).filter(|word| keep(word.count_ones().abs_diff(16)));
        run(plan(&tests), bytemuck::cast_slice(&words.take(20_000).collect::<Vec<_>>()))
    };
    assert_eq!(failing(&kept(|excess| excess < 6)), ["Evenness"]);
    assert_eq!(failing(&kept(|excess| excess > 0)), ["BlockFrequencies"]);
}

struct Counting;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn the_health_check_allocates_nothing() {
    let bytes = good(1, 100_000);
    let before = ALLOCATIONS.get();
    let health = Health::claiming(7.5).unwrap();
    assert_eq!(health.rng(&mut ChaCha8Rng::seed_from_u64(1)), Ok(()));
    assert_eq!(health.slice(&bytes), Ok(()));
    assert!(health.reader(io::repeat(255)).unwrap().is_err());
    assert!(before > 0 && ALLOCATIONS.get() == before);
}
