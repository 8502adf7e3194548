use rngcrush_core::testing::{from_fn, good_word};
use rngcrush_crush::families::{ClosePairs, ClosePairsBitMatch, Fourier3, LempelZiv, LinearComp, MatrixRank};

use crate::harness::{compare, compare_on, compare_on_good};

#[test]
fn matrix_rank() {
    compare(&MatrixRank { reps: 3, n: 500, r: 25, s: 5, l: 30, k: 30 });
    compare(&MatrixRank { reps: 1, n: 1001, r: 0, s: 32, l: 32, k: 32 });
    compare(&MatrixRank { reps: 1, n: 300, r: 3, s: 7, l: 58, k: 60 });
    compare(&MatrixRank { reps: 1, n: 50, r: 0, s: 30, l: 200, k: 200 });
    compare_on_good(&MatrixRank { reps: 1, n: 40, r: 26, s: 4, l: 530, k: 530 });
}

#[test]
fn linear_comp() {
    compare(&LinearComp { reps: 1, n: 5001, r: 29, s: 1 });
    compare(&LinearComp { reps: 1, n: 10_100, r: 0, s: 32 });
}

#[test]
fn lempel_ziv() {
    compare(&LempelZiv { reps: 4, k: 16, r: 15, s: 15 });
    compare(&LempelZiv { reps: 1, k: 18, r: 0, s: 32 });
    compare(&LempelZiv { reps: 40, k: 7, r: 0, s: 30 });
}

#[test]
fn fourier3() {
    compare(&Fourier3 { reps: 2001, k: 10, r: 27, s: 3 });
    compare(&Fourier3 { reps: 100, k: 5, r: 0, s: 32 });
    compare_on_good(&Fourier3 { reps: 500, k: 13, r: 0, s: 32 });
    compare_on_good(&Fourier3 { reps: 300, k: 14, r: 20, s: 10 });
}

#[test]
fn close_pairs() {
    let test = ClosePairs { reps: 3, n: 1000, r: 0, t: 3, m: 30, spacings: true };
    compare(&test);
    compare(&ClosePairs { reps: 1, r: 4, t: 2, m: 10, ..test });
    for (t, n) in [(2, 50_000), (5, 40_000), (7, 20_000), (9, 20_000), (16, 10_000)] {
        compare_on_good(&ClosePairs { reps: 2, n, t, ..test });
    }
}

/// Points of a lattice keep apart, so that the search must widen.
#[test]
fn close_pairs_on_a_lattice() {
    let word = |i: u64| ((i / 2) as u32).wrapping_mul([0x9E37_79B9, 0x6A09_E667][i as usize % 2]) + good_word(1, i) % 2;
    let test = ClosePairs { reps: 2, n: 20_000, r: 0, t: 2, m: 30, spacings: false };
    compare_on(&test, "lattice", || from_fn(word));
}

#[test]
fn close_pairs_bit_match() {
    compare(&ClosePairsBitMatch { reps: 3, n: 2000, r: 0, t: 2 });
    compare(&ClosePairsBitMatch { reps: 1, n: 2000, r: 5, t: 4 });
    compare_on_good(&ClosePairsBitMatch { reps: 2, n: 50_000, r: 0, t: 4 });
}
