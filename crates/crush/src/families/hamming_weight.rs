use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::bits::{BlockWeigher, Field};
use rngcrush_math::laws;

use crate::family::parameters;
use crate::goodness::{Classes, total};
use crate::{Demand, Family, Words};

/// The law of the number of ones in a block of bits (TestU01's `sstring_HammingWeight`).
///
/// It weighs `n` blocks of `l` bits, each from fresh words, and compares how often each weight occurs with the binomial
/// law by a chi-square test, summed over replications. The law holds once merging leaves two classes.
#[derive(Clone, Copy, Debug)]
pub struct HammingWeight {
    /// Replications.
    pub reps: u64,
    /// Blocks in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block, at least `s`.
    pub l: usize,
}
parameters!(HammingWeight: reps, n, r, s, l);

const NAME: &str = "chi-square";
/// Histograms that take turns, so that an increment need not wait for the one before.
const COPIES: usize = 4;

impl HammingWeight {
    fn words_in_block(&self) -> usize {
        self.l.div_ceil(self.s as usize)
    }

    fn histogram(&self, stream: &mut Stream) -> Result<Vec<u64>, ReadError> {
        let start = || (BlockWeigher::new(Field { r: self.r, s: self.s }, self.l), vec![[0u64; COPIES]; self.l + 1]);
        let states = stream.samples(self.n, self.words_in_block(), start, |(weigher, counts), words| {
            for weights in weigher.weigh(words).chunks(COPIES) {
                for (copy, &weight) in weights.iter().enumerate() {
                    counts[weight as usize][copy] += 1;
                }
            }
        })?;
        Ok(total(states.iter().map(|(_, counts)| counts.iter().map(|copies| copies.iter().sum()).collect())))
    }
}

impl Family for HammingWeight {
    fn meaning(&self) -> &'static str {
        "short blocks hold too many or too few ones"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n * self.words_in_block() as u64;
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: 0.7e-9 * words as f64 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        assert!(self.l >= self.s as usize, "{self:?}: blocks may not share a word");
        let masses = laws::binomial_masses(self.l as u64, 0.5);
        let classes = Classes::merged(masses.iter().map(|mass| mass * self.n as f64));
        let histograms = (0..self.reps).map(|_| self.histogram(stream)).collect::<Result<Vec<_>, _>>()?;
        Ok(vec![classes.statistic(NAME, &histograms)])
    }
}
