//! Paranoid's suite, through its public interface.

mod checks;
mod distinguishers;
mod faults;
mod reference;

use rngcrush_core::testing::good_word;
use rngcrush_core::{Outcome, ReadError};
use rngcrush_suites::paranoid::{Finding, Plan, Rule, Test};

fn plan(tests: &[Test]) -> Plan<'_> {
    Plan {
        tests,
        rule: Rule::USUAL,
        length: None,
        numbers: None,
        layout: Default::default(),
        first_word: 0,
        threads: 1,
    }
}

fn run(plan: Plan, mut bytes: &[u8]) -> Finding {
    let fill =
        &mut |words: &mut [u32]| Ok(8 * std::io::Read::read(&mut bytes, bytemuck::cast_slice_mut(words)).unwrap());
    plan.run(fill, &mut |_| Ok::<_, ReadError>(())).unwrap()
}

fn failing(finding: &Finding) -> Vec<&str> {
    let results = finding.results.iter();
    results
        .filter(|result| result.statistics.iter().any(|one| one.outcome == Outcome::Fail))
        .map(|result| &*result.test)
        .collect()
}

fn good(seed: u64, bytes: usize) -> Vec<u8> {
    (0..).flat_map(|index| good_word(seed, index).to_le_bytes()).take(bytes).collect()
}

/// `java.util.Random.nextInt()`, as its documentation defines it.
fn java(mut state: u64, bytes: usize) -> Vec<u8> {
    let next = || {
        state = state.wrapping_mul(0x5_DEEC_E66D).wrapping_add(11);
        ((state >> 16) as u32).to_le_bytes()
    };
    std::iter::repeat_with(next).flatten().take(bytes).collect()
}

/// Vigna's xorshift128+, with each output made by `output` from the state.
fn xorshift128(output: fn(u64, u64) -> u64, bytes: usize) -> Vec<u8> {
    let (mut x, mut y) = (0x9E37_79B9_7F4A_7C15u64, 0xBF58_476D_1CE4_E5B9u64);
    let next = || {
        let mixed = x ^ x << 23;
        (x, y) = (y, mixed ^ y ^ mixed >> 18 ^ y >> 5);
        output(x, y).to_le_bytes()
    };
    std::iter::repeat_with(next).flatten().take(bytes).collect()
}
