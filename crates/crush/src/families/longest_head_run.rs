use rngcrush_core::{PValue, ReadError, Statistic, Stream, Tails};
use rngcrush_math::bits::RunsOfOnes;
use rngcrush_math::laws;

use crate::bit_blocks::{Blocks, seconds};
use crate::family::parameters;
use crate::goodness::Classes;
use crate::{Demand, Family, Words};

/// The longest run of ones (Földes, 1979; Gordon, Schilling and Waterman, 1986; TestU01's `sstring_LongestHeadRun`).
///
/// It takes `n` blocks of `l` bits, rounded down to whole fields, and finds the longest run in each. In m bits that run
/// is at most j with a chance close to exp(−m / 2^(j+2)), for m of 1000 or more. The first statistic is Pearson's, over
/// the blocks. The second is the longest run in all the bits, whose law is discrete, so its p-value is not uniform.
#[derive(Clone, Copy, Debug)]
pub struct LongestHeadRun {
    /// Replications.
    pub reps: u64,
    /// Blocks in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block, at least 1000.
    pub l: u64,
}
parameters!(LongestHeadRun: reps, n, r, s, l);

const NAMES: [&str; 2] = ["chi-square", "longest run"];

/// Longer runs have a chance that rounds to nothing, and share the last cell.
const CELLS: usize = 128;

/// The chance that the longest run in `bits` bits is shorter than `length`.
fn shorter_than(length: u64, bits: f64) -> PValue {
    PValue::from_ln(-bits * (-1.0 - length as f64).exp2())
}

/// The longest run within a block or across two. As in TestU01, a block without a zero continues no run.
fn longest_overall(blocks: &[RunsOfOnes]) -> u64 {
    let joints = blocks.windows(2).filter(|pair| !pair[1].is_all_ones()).map(|pair| pair[0].trailing + pair[1].leading);
    blocks.iter().map(|block| block.longest).chain(joints).max().unwrap_or(0)
}

impl LongestHeadRun {
    fn blocks(&self) -> Blocks {
        let blocks = Blocks::new(self.r, self.s, self.l - self.l % u64::from(self.s.max(1)));
        assert!(blocks.length >= 1000, "a block must have at least 1000 bits in whole fields");
        blocks
    }

    fn classes(&self) -> Classes {
        let below = |length: usize| shorter_than(length as u64, self.blocks().length as f64).value();
        Classes::merged((0..CELLS).map(|length| self.n as f64 * (below(length + 1) - below(length))))
    }
}

impl Family for LongestHeadRun {
    fn meaning(&self) -> &'static str {
        "the longest runs of ones are too long or too short"
    }

    fn statistics(&self) -> Vec<&'static str> {
        NAMES.to_vec()
    }

    fn demand(&self) -> Demand {
        let count = if self.classes().degrees() > 0 { self.reps * self.n } else { 0 };
        let words = self.blocks().words(count);
        Demand { words: Words::Exactly(words), memory: (1 << 20) + 96 * count, seconds: seconds(words, self.s, 0.006) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let (blocks, classes) = (self.blocks(), self.classes());
        if classes.degrees() == 0 {
            return Ok(NAMES.map(|name| Statistic::not_applicable(name, "too few blocks for two classes")).to_vec());
        }
        let extend = |runs: &mut RunsOfOnes, bits: &[u64], length| *runs = runs.extended(bits, 0..length);
        let runs = blocks.summarise(stream, self.reps * self.n, extend)?;
        let histogram = |runs: &[RunsOfOnes]| {
            let mut cells = [0; CELLS];
            runs.iter().for_each(|runs| cells[(runs.longest as usize).min(CELLS - 1)] += 1);
            cells
        };
        let replications: Vec<_> = runs.chunks(self.n as usize).map(histogram).collect();

        let (longest, bits) = (longest_overall(&runs), runs.len() as f64 * blocks.length as f64);
        let p = laws::discrete(shorter_than(longest + 1, bits), shorter_than(longest, bits).complement());
        let overall = Statistic::new(NAMES[1], longest as f64, p, Tails::Both);
        Ok(vec![classes.statistic(NAMES[0], &replications), overall])
    }
}
