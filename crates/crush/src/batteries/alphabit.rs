use super::bit_string::{BitTest, LEAST_CORRELATED_BLOCKS, split};
use crate::families::{HammingCorr, HammingIndep, MultinomialBitsOver, RandomWalk1};

/// The 9 tests of Alphabit, for a whole number of words.
pub(super) fn tests(bits: u64) -> Vec<BitTest> {
    // With few points in a cell, one long run of equal bits is enough for a p-value that the law calls impossible.
    let patterns = |name, l, least_run, least_judged| {
        let (reps, n) = if bits > 1_000_000_000 { split(bits) } else { (1, bits) };
        let n = n - n % 32;
        BitTest::new(name, MultinomialBitsOver { reps, n, r: 0, s: 32, l, sparse: false })
            .run_if(n >= least_run)
            .judged_if(n >= least_judged)
    };
    let (reps, words) = split(bits / 32);
    let independence = |name, n, l| BitTest::new(name, HammingIndep { reps, n, r: 0, s: 32, l }).run_if(n >= 20);
    let walks = |name, l| {
        let (reps, n) = split(bits / l);
        BitTest::new(name, RandomWalk1 { reps, n, r: 0, s: 32, l }).run_if(n >= 30)
    };
    vec![
        patterns("MultinomialBitsOver-2", 2, 0, 0),
        patterns("MultinomialBitsOver-4", 4, 0, 1024),
        patterns("MultinomialBitsOver-8", 8, 251, 4096),
        patterns("MultinomialBitsOver-16", 16, 65_001, 0),
        independence("HammingIndep-16", words, 16),
        independence("HammingIndep-32", words / 2, 32),
        BitTest::new("HammingCorr-32", HammingCorr { reps, n: words - words % 2, r: 0, s: 32, l: 32 })
            .judged_if(words >= LEAST_CORRELATED_BLOCKS),
        walks("RandomWalk1-64", 64),
        walks("RandomWalk1-320", 320),
    ]
}
