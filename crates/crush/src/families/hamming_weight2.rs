use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::bits::count_ones;

use crate::bit_blocks::{Blocks, SLICE, seconds};
use crate::family::parameters;
use crate::goodness::chi_square_sum;
use crate::{Demand, Family, Words};

/// The proportion of ones within blocks (the block frequency test of NIST SP 800-22; TestU01's
/// `sstring_HammingWeight2`).
///
/// It takes K = `n / l` blocks of `l` bits. With X ones in a block, the sum of (2X − `l`)² / `l` is close to chi-square
/// with K degrees of freedom when blocks are long. Blocks shorter than a field are counted to the end of the last word,
/// as in TestU01, though the degrees of freedom stay K.
#[derive(Clone, Copy, Debug)]
pub struct HammingWeight2 {
    /// Replications.
    pub reps: u64,
    /// Bits in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block.
    pub l: u64,
}
parameters!(HammingWeight2: reps, n, r, s, l);

impl HammingWeight2 {
    /// The blocks, and how many all replications count together.
    fn blocks(&self) -> (Blocks, u64) {
        assert!((2..=self.n).contains(&self.l), "the block length l must be between 2 and n");
        let blocks = Blocks::new(self.r, self.s, self.l);
        (blocks, self.reps * (self.n / self.l).next_multiple_of(blocks.per_span() as u64))
    }
}

impl Family for HammingWeight2 {
    fn meaning(&self) -> &'static str {
        "the share of ones in long blocks varies too much or too little"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["chi-square"]
    }

    fn demand(&self) -> Demand {
        let (blocks, count) = self.blocks();
        let words = blocks.words(count);
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: seconds(words, self.s, 0.003) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        // Only the sum over replications is reported, so their blocks are read as one sample.
        let (blocks, count) = self.blocks();
        let square = |ones: u64| u128::from((2 * ones).abs_diff(self.l)).pow(2);
        let sum: u128 = if blocks.span() > SLICE {
            let add = |ones: &mut u64, bits: &[u64], length| *ones += count_ones(bits, 0..length);
            blocks.summarise(stream, count, add)?.into_iter().map(square).sum()
        } else {
            let add = |(): &mut (), sum: &mut u128, weights: &[u32]| {
                *sum += weights.iter().map(|&ones| square(ones.into())).sum::<u128>();
            };
            blocks.weigh(stream, count, || (), add)?.1.iter().sum()
        };
        Ok(vec![chi_square_sum("chi-square", &[sum as f64 / self.l as f64], self.reps * (self.n / self.l))])
    }
}
