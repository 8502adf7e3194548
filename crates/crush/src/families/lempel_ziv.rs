mod trie;

use rngcrush_core::{Cuts, Piece, ReadError, Statistic, Stream};

use crate::bit_blocks::field;
use crate::bit_string::BitString;
use crate::family::parameters;
use crate::goodness::normal_sum;
use crate::{Demand, Family, Words};

/// How far Ziv and Lempel's method of 1978 compresses a bit string.
///
/// A string of 2^k bits, `s` from each word, is cut into phrases, each the shortest that has not been seen yet. The
/// number of phrases is about normal. Its moments come from a simulation, for `k` from 3 to 28, and are good to a few
/// percent of a standard deviation, so the law holds for tens of replications, not thousands.
#[derive(Clone, Copy, Debug)]
pub struct LempelZiv {
    /// Replications.
    pub reps: u64,
    /// The string has 2^k bits.
    pub k: u32,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(LempelZiv: reps, k, r, s);

const NAME: &str = "phrases";

const LEAST_K: u32 = 3;
/// The mean and standard deviation of the number of phrases from [`LEAST_K`] on, as L'Ecuyer and Simard measured them.
#[rustfmt::skip]
const MOMENTS: [(f64, f64); 26] = [
    (4.44, 0.49), (7.64, 0.51), (12.5, 0.62), (20.8, 0.75), (34.8, 0.78), (58.9, 0.86), (101.1, 0.94), (176.0, 1.03),
    (310.0, 1.19), (551.9, 1.43), (992.3, 1.68), (1799.0, 2.09), (3286.2, 2.46), (6041.5, 3.36), (11171.5, 4.2),
    (20761.8, 5.4), (38760.4, 6.8), (72654.0, 9.1), (136677.0, 10.9), (257949.0, 14.7), (488257.0, 19.1),
    (926658.0, 25.2), (1762965.0, 33.5), (3361490.0, 44.546), (6422497.0, 58.194), (12293930.0, 75.513),
];

impl LempelZiv {
    fn words(&self) -> u64 {
        (1u64 << self.k).div_ceil(self.s.into())
    }
}

impl Family for LempelZiv {
    fn meaning(&self) -> &'static str {
        "bits compress too well, or too badly"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        Demand {
            words: Words::Exactly(self.reps * self.words()),
            // A good stream needs a sixth of this; a biased one grows a deep trie.
            memory: (4 << 20) + (1 << self.k),
            seconds: (self.reps << self.k) as f64 * 0.6e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let Some((mean, deviation)) = self.k.checked_sub(LEAST_K).and_then(|row| MOMENTS.get(row as usize)) else {
            return Ok(vec![Statistic::not_applicable(NAME, "the law is known only for 2^3 to 2^28 bits")]);
        };
        let work = |string: &mut BitString, piece: Piece| {
            Ok(trie::count_phrases(string.read(piece, field(self.r, self.s))?, self.k))
        };
        let (_, counts) = stream.pieces(Cuts::equal(self.reps, self.words()), BitString::default, work)?;
        let scores: Vec<_> = counts.iter().map(|&count| (count as f64 - mean) / deviation).collect();
        Ok(vec![normal_sum(NAME, &scores).with_counts(counts)])
    }
}
