use crate::Family;
use crate::families::*;

/// The 10 tests of SmallCrush, in order.
#[rustfmt::skip]
pub const SMALL_CRUSH: &[&dyn Family] = &[
    /*   1 */ &BirthdaySpacings { reps: 1, n: 5_000_000, r: 0, d: 1 << 30, t: 2 },
    /*   2 */ &Collision { reps: 1, n: 5_000_000, r: 0, d: 1 << 16, t: 2 },
    /*   3 */ &Gap { reps: 1, n: 200_000, r: 22, alpha: 0.0, beta: 0.00390625 },
    /*   4 */ &SimpPoker { reps: 1, n: 400_000, r: 24, d: 64, k: 64 },
    /*   5 */ &CouponCollector { reps: 1, n: 500_000, r: 26, d: 16 },
    /*   6 */ &MaxOft { reps: 1, n: 2_000_000, r: 0, d: 100_000, t: 6 },
    /*   7 */ &WeightDistrib { reps: 1, n: 200_000, r: 27, k: 256, alpha: 0.0, beta: 0.125 },
    /*   8 */ &MatrixRank { reps: 1, n: 20_000, r: 20, s: 10, l: 60, k: 60 },
    /*   9 */ &HammingIndep { reps: 1, n: 500_000, r: 20, s: 10, l: 300 },
    /*  10 */ &RandomWalk1 { reps: 1, n: 1_000_000, r: 0, s: 30, l: 150 },
];
