use rngcrush_core::{ReadError, Statistic, Stream};

use crate::cells::{self, Collisions, Grid};
use crate::family::parameters;
use crate::{Demand, Family, Words, goodness};

const STATISTIC: &str = "collisions";

/// The collision test (Knuth, section 3.3.2 I): do points meet as often as chance predicts?
///
/// A replication throws `n` disjoint points of `t` words into dᵗ cells, and counts those that land in an occupied cell. The
/// total is Poisson if cells far outnumber points. TestU01 takes the exact law instead for a lone replication of at most
/// 100,000 points, which no battery has.
#[derive(Clone, Copy, Debug)]
pub struct Collision {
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
parameters!(Collision: reps, n, r, d, t);

impl Family for Collision {
    fn meaning(&self) -> &'static str {
        "tuples of successive words repeat too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let points = self.reps * self.n;
        Demand {
            words: Words::Exactly(points * u64::from(self.t)),
            memory: Collisions::BYTES_A_POINT * self.n,
            seconds: points as f64 * (2.0 + 0.3 * f64::from(self.t)) * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let grid = Grid::new(self.r, self.d, self.t);
        let mean = self.reps as f64 * cells::mean_collisions(self.n, grid.cells());
        Ok(vec![goodness::poisson(STATISTIC, Collisions::of(&grid, stream, self.reps, self.n)?, mean)])
    }
}
