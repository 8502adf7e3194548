use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::tally::Tally;

use crate::cells::{self, Orderings};
use crate::family::parameters;
use crate::{Demand, Family, Words};

const STATISTIC: &str = "chi-square";

/// The permutation test (Knuth, section 3.3.2 F): do successive words come in every order equally often?
///
/// A replication counts how many of `n` disjoint groups of `t` words fall in each of the t! orders. The statistic is
/// Pearson's. Its law is chi-square with t! − 1 degrees of freedom, if every order expects several groups and ties are rare.
#[derive(Clone, Copy, Debug)]
pub struct Permutation {
    /// Replications.
    pub reps: u64,
    /// Points in each replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Words in each point.
    pub t: u32,
}
parameters!(Permutation: reps, n, r, t);

impl Family for Permutation {
    fn meaning(&self) -> &'static str {
        "successive words favour some orders of size"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let (points, t) = (self.reps * self.n, f64::from(self.t));
        Demand {
            words: Words::Exactly(points * u64::from(self.t)),
            memory: Tally::BYTES_A_CELL * Orderings::new(self.r, self.t).cells(),
            seconds: points as f64 * (0.4 + 0.3 * t + 0.008 * t * t) * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let orderings = Orderings::new(self.r, self.t);
        let cells = orderings.cells() as usize;
        let replicate = |_| Ok(cells::pearson(&orderings, stream, self.n, cells, 1)?[0]);
        let values = (0..self.reps).map(replicate).collect::<Result<Vec<_>, _>>()?;
        Ok(vec![cells::chi_square(STATISTIC, &values, (cells - 1) as f64, self.n)])
    }
}
