use rngcrush_core::{Cuts, Piece, ReadError, Statistic, Stream};
use rngcrush_math::gf2::{Shape, rank_probabilities, ranks};

use crate::bit_blocks::field;
use crate::bit_string::BitString;
use crate::family::parameters;
use crate::goodness::{Classes, total};
use crate::{Demand, Family, Words};

/// The ranks of random binary matrices (Marsaglia, 1985).
///
/// Each row takes `s` bits from each of ⌈k / s⌉ words, and drops what it does not need of the last. The ranks over GF(2)
/// of `n` matrices are compared with their exact law by a chi-square test, which needs `n` of at least 30 or so, and more
/// when `l` and `k` differ.
#[derive(Clone, Copy, Debug)]
pub struct MatrixRank {
    /// Replications.
    pub reps: u64,
    /// Matrices in each replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Rows.
    pub l: u64,
    /// Columns.
    pub k: u32,
}
parameters!(MatrixRank: reps, n, r, s, l, k);

const NAME: &str = "chi-square";

impl MatrixRank {
    fn words_in_a_matrix(&self) -> u64 {
        self.l * u64::from(self.k.div_ceil(self.s))
    }

    /// How many of `n` matrices have each rank.
    fn count_ranks(&self, stream: &mut Stream) -> Result<Vec<u64>, ReadError> {
        let (rows, columns) = (self.l as usize, self.k as usize);
        let shape = Shape { rows, columns, stride: columns.next_multiple_of(self.s as usize) };
        let init = || (BitString::default(), vec![0; rows.min(columns) + 1]);
        let work = |(string, counts): &mut (BitString, Vec<u64>), piece: Piece| {
            let matrices = piece.remaining() / self.words_in_a_matrix();
            let bits = string.read(piece, field(self.r, self.s))?;
            ranks(bits, shape, matrices as usize).into_iter().for_each(|rank| counts[rank] += 1);
            Ok(())
        };
        let (states, _) = stream.pieces(Cuts::samples(self.n, self.words_in_a_matrix() as usize), init, work)?;
        Ok(total(states.into_iter().map(|(_, counts)| counts)))
    }
}

impl Family for MatrixRank {
    fn meaning(&self) -> &'static str {
        "bits are linearly dependent"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let (words, bits) = (self.words_in_a_matrix() as f64, self.l as f64 * f64::from(self.k));
        let nanoseconds = 0.3 * words + 0.03 * bits + 4e-5 * bits.powf(1.5);
        Demand {
            words: Words::Exactly(self.reps * self.n * self.words_in_a_matrix()),
            memory: (2 << 20) + self.l * u64::from(self.k) / 4,
            seconds: (self.reps * self.n) as f64 * nanoseconds * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let probabilities = rank_probabilities(self.l as usize, self.k as usize);
        let classes = Classes::merged(probabilities.iter().map(|probability| probability * self.n as f64));
        let counts: Vec<_> = (0..self.reps).map(|_| self.count_ranks(stream)).collect::<Result<_, _>>()?;
        Ok(vec![classes.statistic(NAME, &counts)])
    }
}
