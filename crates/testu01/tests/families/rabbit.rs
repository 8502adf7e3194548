//! Rabbit and Alphabit, and the families that only they use.

use std::path::Path;

use rngcrush_core::testing::{from_fn, good, good_word, read_once};
use rngcrush_core::{Outcome, PValue, ReadError, Statistic, Stream};
use rngcrush_crush::BitBattery::{self, Alphabit, Rabbit};
use rngcrush_crush::families::{Fourier1, HammingWeight, MultinomialBitsOver};
use rngcrush_testu01::{Battery, Error};

use crate::harness::{assert_same_result, compare, p_values_agree};

#[test]
fn hamming_weight() {
    compare(&HammingWeight { reps: 1, n: 100_000, r: 0, s: 32, l: 32 });
    compare(&HammingWeight { reps: 3, n: 301, r: 5, s: 20, l: 50 });
}

#[test]
fn fourier1() {
    compare(&Fourier1 { reps: 1, k: 15, r: 0, s: 32 });
    compare(&Fourier1 { reps: 4, k: 8, r: 3, s: 7 });
}

#[test]
fn multinomial_bits_over() {
    for (reps, n, r, s, l, sparse) in [
        (1, 64, 0, 32, 2, false),
        (1, 70_016, 0, 32, 16, false),
        (3, 30_000, 7, 3, 8, false),
        (1, 480, 0, 32, 10, true),
        (2, 140_000, 0, 32, 26, true),
        (1, 70_000, 2, 10, 36, true),
    ] {
        compare(&MultinomialBitsOver { reps, n, r, s, l, sparse });
    }
    // More than one piece.
    crate::harness::compare_on(
        &MultinomialBitsOver { reps: 1, n: 1_200_000, r: 0, s: 1, l: 4, sparse: false },
        "good",
        || good(4),
    );
}

/// What the native battery reports, without the tests that it leaves out.
fn native(battery: BitBattery, bits: u64, word: impl Fn(u64) -> u32 + Copy + Send + Sync + 'static) -> Vec<Statistic> {
    let tests = battery.tests(bits).into_iter().filter(|test| test.applies);
    let open = || Stream::new(read_once(from_fn(word), bits / 32), 1);
    tests.flat_map(|test| test.report(Some(&test.family.run(&mut open()).unwrap()))).collect()
}

/// TestU01 reads the file itself, and nothing of ours chooses its tests or statistics.
#[test]
fn the_batteries_agree_with_testu01s_file_forms() {
    let Some(worker) = crate::common::worker() else { return };
    let good = |index| good_word(5, index);
    let biased = |index| good_word(5, index) | good_word(6, index) & good_word(7, index) & 0x0100_0000;
    for (bits, word) in [(5_000, good as fn(u64) -> u32), (1 << 17, good), (300_007, biased), (5_200_000, good)] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{bits}-bits-{}", std::process::id()));
        std::fs::write(&path, (0..bits / 32).flat_map(|index| word(index).to_be_bytes()).collect::<Vec<_>>()).unwrap();
        for battery in [Rabbit, Alphabit] {
            let theirs = worker.run_file(Battery::for_bits(battery, bits), &path).unwrap();
            let ours = native(battery, bits, word);
            assert_eq!(ours.len(), theirs.len(), "{battery:?} on {bits} bits");
            for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                let agree = p_values_agree(ours.p.unwrap(), PValue::new(theirs.unwrap()));
                assert!(agree, "{battery:?} on {bits} bits, statistic {index}: {ours:?}, but TestU01 has {theirs:?}");
            }
        }
        std::fs::remove_file(path).unwrap();
    }
}

/// At these lengths tests come and go, and TestU01 meets classes too few for a chi-square.
#[test]
fn both_engines_report_the_same_and_pass_good_bits_on_short_strings() {
    let Some(worker) = crate::common::worker() else { return };
    for bits in [64, 96, 256, 500, 512, 640, 896, 960, 1000, 1280, 1664, 1920, 2560, 3328, 6400, 9600, 31_200, 52_000] {
        for battery in [Rabbit, Alphabit].into_iter().filter(|battery| bits >= battery.least_bits()) {
            for (number, test) in (1..).zip(battery.tests(bits)).filter(|(_, test)| test.applies) {
                let context = format!("{battery:?} on {bits} bits, {}", test.name);
                let open = || Stream::new(read_once(good(bits), bits / 32), 1);
                let mut stream = open();
                let ours = test.family.run(&mut stream);
                let theirs = worker.run_test(Battery::for_bits(battery, bits), number, &*test.family, &mut open());
                let (ours, mut theirs) = match (ours, theirs) {
                    (Err(ReadError::Ended), Err(Error::Read(ReadError::Ended))) if test.name == "RunOfBits" => continue,
                    (Ok(ours), Ok(theirs)) => (test.report(Some(&ours)), theirs),
                    other => panic!("{context}: {other:?}"),
                };
                theirs.statistics = test.report(Some(&theirs.statistics));
                let outcomes = |statistics: &[Statistic]| statistics.iter().map(|one| one.outcome).collect::<Vec<_>>();
                assert_eq!(outcomes(&ours), outcomes(&theirs.statistics), "{context}: {ours:?} {theirs:?}");
                assert!(!outcomes(&ours).contains(&Outcome::Fail), "{context}: {ours:?}");
                assert_same_result(&context, &ours, stream.position(), &theirs);
            }
        }
    }
}
