use std::f64::consts::LOG2_E;

use super::bit_string::{BitTest, LEAST_CORRELATED_BLOCKS, split};
use crate::families::*;

/// The 26 tests of Rabbit, for a whole number of words.
pub(super) fn tests(bits: u64) -> Vec<BitTest> {
    let words = bits / 32;
    vec![
        collisions(bits),
        bit_match("ClosePairsBitMatch-2", words, 2),
        bit_match("ClosePairsBitMatch-4", words, 4),
        appearances(bits),
        linear_complexity(bits),
        phrases(bits),
        BitTest::new("Fourier1", Fourier1 { reps: 1, k: bits.ilog2().min(20), r: 0, s: 32 }),
        mean_spectrum(bits),
        longest_runs(bits),
        periods(words),
        weights(words),
        correlation("HammingCorr-32", 32, at_most(10, split(words))),
        correlation("HammingCorr-64", 64, at_most(1, split(bits / 64))),
        correlation("HammingCorr-128", 128, one_part_in(bits / 128, 4)),
        independence("HammingIndep-16", 16, at_most(5, split(words))),
        independence("HammingIndep-32", 32, one_part_in(bits / 64, 2)),
        independence("HammingIndep-64", 64, one_part_in(bits / 128, 10)),
        autocorrelation("AutoCor-1", bits, 1),
        autocorrelation("AutoCor-2", bits, 2),
        runs(bits),
        ranks("MatrixRank-32", bits, 32, 50_000_000),
        ranks("MatrixRank-320", bits, 320, 300_000),
        ranks("MatrixRank-1024", bits, 1024, 20_000),
        short_walks(bits),
        long_walks("RandomWalk1-1024", bits, 1024, 50_000_000),
        long_walks("RandomWalk1-10016", bits, 10_016, 5_000_000),
    ]
}

/// Drops the replications past `most`, to save time.
fn at_most(most: u64, (reps, n): (u64, u64)) -> (u64, u64) {
    (reps.min(most), n)
}

/// One replication of at most 10⁹ / `parts` samples.
fn one_part_in(samples: u64, parts: u64) -> (u64, u64) {
    (1, samples / (1 + samples * parts / 1_000_000_000))
}

/// Patterns so long that 100 to 200 of them collide in a replication.
fn collisions(bits: u64) -> BitTest {
    let reps = 1 + bits / 10_000_000;
    let n = bits / reps / 32 * 32;
    // Where n² / 200 is a power of two, TestU01's length depends on the rounding of this very product.
    let l = (LOG2_E * (n as f64 / 200.0 * n as f64).ln()) as usize;
    BitTest::new("MultinomialBitsOver", MultinomialBitsOver { reps: reps.min(30), n, r: 0, s: 32, l, sparse: true })
}

fn bit_match(name: &'static str, words: u64, t: u32) -> BitTest {
    let reps = 1 + words / 4_000_000;
    BitTest::new(name, ClosePairsBitMatch { reps: reps.min(25), n: words / reps / u64::from(t), r: 0, t })
}

/// The longest blocks that divide 30 bits and of which each value should appear 20 times.
fn appearances(bits: u64) -> BitTest {
    let usable = bits / 32 * 30;
    let l = [30, 15, 10, 6, 5, 3].into_iter().find(|l| (20 * l) << l < usable).unwrap_or(2);
    let half = usable / 2 / l;
    let k = half / (1 + half / 2_000_000_000);
    // TestU01 measures whole words of blocks but divides by k, a bias that falls to 0.2 standard deviations here.
    BitTest::new("AppearanceSpacings", AppearanceSpacings { reps: 1, q: k, k, r: 0, s: 30, l })
        .run_if(k >= 50)
        .judged_if(k >= 10_000)
}

fn linear_complexity(bits: u64) -> BitTest {
    let n = (10_000 + (4 * bits).isqrt()).min(bits).min(300_000);
    BitTest::new("LinearComp", LinearComp { reps: 1, n, r: 0, s: 32 }).reporting(&[1, 0])
}

fn phrases(bits: u64) -> BitTest {
    let k = bits.ilog2().min(28);
    // In shorter strings the count of phrases is too skew for a normal law.
    BitTest::new("LempelZiv", LempelZiv { reps: 1, k, r: 0, s: 32 }).judged_if(k >= 14)
}

/// Sequences about as long as they are many. Each is followed by one word that is not used.
fn mean_spectrum(bits: u64) -> BitTest {
    let k = ((bits as f64 / 2.0).sqrt().round() as u64).ilog2().clamp(5, 14);
    let reps = (bits / ((1 << k) + 32)).min(300_000);
    BitTest::new("Fourier3", Fourier3 { reps, k, r: 0, s: 32 })
}

/// 600 blocks; or 60 or 30, where blocks would be short.
fn longest_runs(bits: u64) -> BitTest {
    let shortest = bits.min(100_000_000_000) / 600;
    let n = match shortest {
        ..=1000 => 30,
        1001..=100_000 => 60,
        _ => 600,
    };
    let l = shortest * (600 / n);
    BitTest::new("LongestHeadRun", LongestHeadRun { reps: 1, n, r: 0, s: 32, l }).run_if(l >= 1032).reporting(&[0])
}

fn periods(words: u64) -> BitTest {
    let (reps, n) = split(words.min(4_000_000_000));
    BitTest::new("PeriodsInStrings", PeriodsInStrings { reps, n, r: 0, s: 31 }).run_if(n >= 30)
}

fn weights(words: u64) -> BitTest {
    let (reps, n) = at_most(10, split(words));
    BitTest::new("HammingWeight", HammingWeight { reps, n, r: 0, s: 32, l: 32 }).run_if(n >= 30)
}

fn correlation(name: &'static str, l: u64, (reps, n): (u64, u64)) -> BitTest {
    BitTest::new(name, HammingCorr { reps, n, r: 0, s: 32, l }).run_if(n >= 3).judged_if(n >= LEAST_CORRELATED_BLOCKS)
}

fn independence(name: &'static str, l: u64, (reps, n): (u64, u64)) -> BitTest {
    BitTest::new(name, HammingIndep { reps, n, r: 0, s: 32, l }).run_if(n >= 30)
}

fn autocorrelation(name: &'static str, bits: u64, d: u64) -> BitTest {
    let (reps, length) = at_most(100, split(bits));
    BitTest::new(name, AutoCor { reps, n: (length - d) / 32 * 32, r: 0, s: 32, d })
}

/// Runs that take four fifths of the bits, on average.
fn runs(bits: u64) -> BitTest {
    let (reps, n) = at_most(20, split(bits / 5));
    BitTest::new("RunOfBits", RunOfBits { reps, n, r: 0, s: 32 }).judged_if(n >= 1000)
}

fn ranks(name: &'static str, bits: u64, side: u32, most: u64) -> BitTest {
    let n = (bits / u64::from(side * side)).min(most);
    BitTest::new(name, MatrixRank { reps: 1, n, r: 0, s: 32, l: side.into(), k: side }).run_if(n >= 50)
}

/// Walks of 128 steps, halved until there would be 100 of them if they shared words.
fn short_walks(bits: u64) -> BitTest {
    let halvings = (0..).find(|halvings| (bits / 128) << halvings >= 100).expect("there are over 128 bits");
    let l = 128 >> halvings;
    let n = (bits / l.max(32)).min(500_000_000);
    BitTest::new("RandomWalk1", RandomWalk1 { reps: 1, n, r: 0, s: 32, l }).run_if(l >= 4 && n >= 30)
}

fn long_walks(name: &'static str, bits: u64, l: u64, most: u64) -> BitTest {
    let n = split(bits / l).1.min(most);
    BitTest::new(name, RandomWalk1 { reps: 1, n, r: 0, s: 32, l }).run_if(n >= 30)
}
