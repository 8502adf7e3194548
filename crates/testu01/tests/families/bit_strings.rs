//! The families that read bit strings: the batteries' shapes, then blocks that end within a field or share one.

use rngcrush_core::testing::{from_fn, good, good_word};
use rngcrush_crush::families::{
    AppearanceSpacings, AutoCor, HammingCorr, HammingIndep, HammingWeight2, LongestHeadRun, PeriodsInStrings,
    RandomWalk1, RunOfBits,
};

use crate::harness::{compare, compare_on, compare_on_good};

#[test]
fn appearance_spacings() {
    for (reps, q, k, r, s, l) in [(1, 10_000, 20_001, 27, 3, 9), (2, 3001, 9001, 0, 30, 6), (1, 3000, 9000, 20, 5, 8)] {
        compare(&AppearanceSpacings { reps, q, k, r, s, l });
    }
    for (r, s, l) in [(0, 30, 15), (20, 10, 15), (0, 17, 17), (0, 30, 2)] {
        compare_on(&AppearanceSpacings { reps: 1, q: 400_001, k: 100_000, r, s, l }, "good", || good(1));
    }
    // More than one piece.
    compare_on(&AppearanceSpacings { reps: 1, q: 400_000, k: 1_800_000, r: 0, s: 3, l: 15 }, "good", || good(1));
}

#[test]
fn auto_cor() {
    compare(&AutoCor { reps: 1, n: 1_700_030, r: 27, s: 3, d: 1 });
    for (r, s, d) in [(0, 3, 3), (0, 30, 30), (0, 32, 2), (20, 10, 1234)] {
        compare(&AutoCor { reps: 3, n: 50_000, r, s, d });
    }
}

#[test]
fn hamming_corr() {
    compare(&HammingCorr { reps: 1, n: 200_001, r: 10, s: 10, l: 30 });
    for (r, s, l) in [(0, 30, 30), (10, 10, 300), (0, 32, 128), (3, 7, 45), (1, 30, 7)] {
        compare(&HammingCorr { reps: 2, n: 2001, r, s, l });
    }
}

#[test]
fn hamming_indep() {
    compare(&HammingIndep { reps: 1, n: 30_001, r: 27, s: 3, l: 30 });
    for (r, s, l) in [(26, 4, 300), (0, 32, 16), (0, 32, 64), (3, 7, 45), (1, 30, 3), (0, 1, 1)] {
        compare(&HammingIndep { reps: 2, n: 2501, r, s, l });
    }
    // No pair of weights expects 10, and then only the middle one does.
    compare(&HammingIndep { reps: 1, n: 500, r: 25, s: 5, l: 1200 });
    compare(&HammingIndep { reps: 1, n: 520, r: 0, s: 32, l: 32 });
}

#[test]
fn hamming_weight2() {
    compare(&HammingWeight2 { reps: 2, n: 1_000_000, r: 27, s: 3, l: 100_000 });
    for (r, s, l) in [(0, 30, 1000), (0, 32, 32), (2, 29, 9)] {
        compare(&HammingWeight2 { reps: 3, n: 100_000, r, s, l });
    }
}

#[test]
fn longest_head_run() {
    compare(&LongestHeadRun { reps: 2, n: 100, r: 0, s: 32, l: 1050 });
    compare(&LongestHeadRun { reps: 1, n: 300, r: 20, s: 10, l: 5020 });
    compare_on_good(&LongestHeadRun { reps: 1, n: 40, r: 27, s: 3, l: 60_020 });
    // The longest run lies across two blocks.
    let joint = || from_fn(|index| if (103..107).contains(&index) { u32::MAX } else { good_word(1, index) });
    let statistics = compare_on(&LongestHeadRun { reps: 1, n: 100, r: 0, s: 10, l: 1000 }, "joint", joint);
    assert!(statistics.last().is_none_or(|longest| longest.value >= Some(40.0)));
}

#[test]
fn periods_in_strings() {
    compare(&PeriodsInStrings { reps: 3, n: 20_000, r: 20, s: 10 });
    compare(&PeriodsInStrings { reps: 1, n: 20_000, r: 15, s: 15 });
    compare(&PeriodsInStrings { reps: 1, n: 100, r: 0, s: 31 });
    compare_on_good(&PeriodsInStrings { reps: 1, n: 600_000, r: 0, s: 30 });
}

#[test]
fn random_walk1() {
    compare(&RandomWalk1 { reps: 1, n: 60_001, r: 25, s: 5, l: 50 });
    for (n, r, s, l) in [(999, 0, 30, 90), (160, 0, 32, 4), (500, 20, 10, 1000), (100, 0, 32, 10_016)] {
        compare(&RandomWalk1 { reps: 2, n, r, s, l });
    }
}

#[test]
fn run_of_bits() {
    compare(&RunOfBits { reps: 1, n: 150_000, r: 27, s: 3 });
    compare(&RunOfBits { reps: 3, n: 5000, r: 0, s: 30 });
    // Here the number of classes hangs on the rounding of a logarithm.
    for power in 3..16 {
        compare_on_good(&RunOfBits { reps: 1, n: 10 << power, r: 0, s: 32 });
    }
}
