use rngcrush_core::testing::{from_fn, good_word};
use rngcrush_crush::families::*;

use crate::harness::{compare, compare_on, compare_on_good};

#[test]
fn simp_poker() {
    compare(&SimpPoker { reps: 2, n: 5000, r: 27, d: 8, k: 8 });
    compare(&SimpPoker { reps: 1, n: 2001, r: 0, d: 64, k: 64 });
    compare_on_good(&SimpPoker { reps: 1, n: 3000, r: 2, d: 10, k: 5 });
}

#[test]
fn coupon_collector() {
    compare(&CouponCollector { reps: 1, n: 7000, r: 10, d: 8 });
    compare(&CouponCollector { reps: 2, n: 1000, r: 26, d: 16 });
    compare_on_good(&CouponCollector { reps: 1, n: 20_000, r: 0, d: 4 });
    compare_on_good(&CouponCollector { reps: 1, n: 2000, r: 0, d: 11 });
}

#[test]
fn gap() {
    compare(&Gap { reps: 1, n: 20_000, r: 25, alpha: 0.0, beta: 0.0625 });
    compare(&Gap { reps: 2, n: 3000, r: 0, alpha: 0.3, beta: 0.7 });
}

#[test]
fn run() {
    compare(&Run { reps: 3, n: 10_000, r: 15, up: true });
    compare(&Run { reps: 1, n: 100_001, r: 0, up: false });
}

#[test]
fn weight_distrib() {
    compare(&WeightDistrib { reps: 2, n: 500, r: 26, k: 256, alpha: 0.0, beta: 0.0625 });
    compare(&WeightDistrib { reps: 1, n: 2000, r: 0, k: 21, alpha: 0.4, beta: 0.9 });
}

#[test]
fn sum_collector() {
    compare(&SumCollector { reps: 1, n: 8000, r: 0, g: 10.0 });
    compare_on_good(&SumCollector { reps: 2, n: 5000, r: 9, g: 2.5 });
}

#[test]
fn savir2() {
    compare(&Savir2 { reps: 2, n: 5000, r: 10, m: 90_000, t: 18 });
}

#[test]
fn gcd() {
    compare(&Gcd { reps: 2, n: 10_000, r: 0, s: 30 });
    compare(&Gcd { reps: 1, n: 10_000, r: 22, s: 10 });
}

#[test]
fn sample_corr() {
    compare(&SampleCorr { reps: 1, n: 100_000, r: 0, k: 1 });
    compare_on_good(&SampleCorr { reps: 3, n: 5001, r: 4, k: 2 });
}

#[test]
fn small_samples_for_anderson_darling() {
    compare(&MaxOft { reps: 1, n: 3000, r: 0, d: 100, t: 6 });
    compare(&MaxOft { reps: 5, n: 500, r: 3, d: 16, t: 32 });
    compare(&SampleProd { reps: 1, n: 3000, r: 0, t: 10 });
    compare(&SampleProd { reps: 5, n: 500, r: 3, t: 24 });
    compare(&SampleMean { reps: 3000, n: 30, r: 10 });
    compare_on_good(&SampleMean { reps: 1000, n: 80, r: 0 });
}

/// These are binned, unless the words are coarse.
#[test]
fn large_samples_for_anderson_darling() {
    let max_oft = MaxOft { reps: 2, n: 270_000, r: 0, d: 10_000, t: 5 };
    compare_on_good(&max_oft);
    compare_on(&max_oft, "18 bits", || from_fn(|index| good_word(4, index) & !0x3fff));
    compare_on_good(&SampleProd { reps: 1, n: 270_000, r: 0, t: 8 });
    compare_on_good(&SampleMean { reps: 270_000, n: 5, r: 10 });
}
