use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::tally::Tally;

use crate::cells::{self, Grid, Windows};
use crate::family::parameters;
use crate::{Demand, Family, Words};

const STATISTIC: &str = "chi-square";

/// The overlapping serial test (Good, 1953; Marsaglia, 1985): do short runs of words fill a cube evenly?
///
/// A replication sets `n` words in a circle, and counts the `n` points of `t` successive words in dᵗ cells. The statistic
/// is Pearson's for those counts, less Pearson's for the points of t − 1 words. Its law is chi-square with dᵗ − dᵗ⁻¹
/// degrees of freedom, if every cell expects several points.
#[derive(Clone, Copy, Debug)]
pub struct SerialOver {
    /// Replications.
    pub reps: u64,
    /// Points in each replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Boxes along each axis: a power of two.
    pub d: u64,
    /// Words in each point.
    pub t: u32,
}
parameters!(SerialOver: reps, n, r, d, t);

impl Family for SerialOver {
    fn meaning(&self) -> &'static str {
        "tuples of successive words are unevenly spread"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n;
        let memory = Tally::BYTES_A_CELL << Grid::new(self.r, self.d, self.t).bits();
        Demand { words: Words::Exactly(words), memory, seconds: words as f64 * 1.6e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let grid = Grid::new(self.r, self.d, self.t);
        let (cells, d) = (1 << grid.bits(), self.d as usize);
        // On a circle, each shorter point begins exactly one longer point; so it counts d adjacent cells.
        let replicate = |_| {
            let [longer, shorter] = cells::pearson(&Windows::new(grid), stream, self.n, cells, d)?;
            Ok(longer - shorter)
        };
        let values = (0..self.reps).map(replicate).collect::<Result<Vec<_>, _>>()?;
        Ok(vec![cells::chi_square(STATISTIC, &values, (cells - cells / d) as f64, self.n)])
    }
}
