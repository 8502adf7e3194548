use rngcrush_core::{PValue, ReadError, Statistic, Stream};
use rngcrush_math::laws;

use crate::cells::{self, Collisions, Grid, Windows};
use crate::family::parameters;
use crate::{Demand, Family, Words, goodness};

const STATISTIC: &str = "collisions";

/// The collision test on overlapping points: Marsaglia and Zaman's monkey test (1993), where cells far outnumber points.
///
/// A replication sets `n` words in a circle, throws the `n` points of `t` successive words into dᵗ cells, and counts those
/// that land in an occupied cell.
///
/// TestU01 takes the total as Poisson. But when two points collide, the two that follow them share all digits but one, and
/// collide with chance 1/d. So collisions come in clumps of geometric size, the variance is (d + 1)/(d − 1) times the
/// mean, and the corrected p-value is from the Pólya-Aeppli law.
#[derive(Clone, Copy, Debug)]
pub struct CollisionOver {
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
parameters!(CollisionOver: reps, n, r, d, t);

impl Family for CollisionOver {
    fn meaning(&self) -> &'static str {
        "overlapping tuples of words repeat too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n;
        Demand {
            words: Words::Exactly(words),
            memory: Collisions::BYTES_A_POINT * self.n,
            seconds: words as f64 * 2.2e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let grid = Grid::new(self.r, self.d, self.t);
        let mean = cells::mean_overlapping_collisions(self.n, self.t, grid.cells());
        let total = Collisions::of(&Windows::new(grid), stream, self.reps, self.n)?;
        let statistic = goodness::poisson(STATISTIC, total, self.reps as f64 * mean);
        Ok(vec![statistic.corrected(self.corrected(0, total as f64))])
    }

    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        let mean = cells::mean_collisions(self.n, Grid::new(self.r, self.d, self.t).cells());
        Some(laws::polya_aeppli(self.reps as f64 * mean, 1.0 / self.d as f64, value as u64))
    }
}
