use rngcrush_core::{ReadError, Statistic, Stream};

use crate::cells::{self, Collisions, Orderings};
use crate::family::parameters;
use crate::{Demand, Family, Words, goodness};

const STATISTIC: &str = "collisions";

/// The collision test on orders of size (L'Ecuyer and Simard, 2007).
///
/// A replication finds which of the t! orders each of `n` disjoint groups of `t` words is in, and counts the groups whose
/// order was seen before. The law is that of [`Collision`](super::Collision), with t! cells.
#[derive(Clone, Copy, Debug)]
pub struct CollisionPermut {
    /// Replications.
    pub reps: u64,
    /// Points in each replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Words in each point.
    pub t: u32,
}
parameters!(CollisionPermut: reps, n, r, t);

impl Family for CollisionPermut {
    fn meaning(&self) -> &'static str {
        "orders of size among successive words repeat too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let (points, t) = (self.reps * self.n, f64::from(self.t));
        Demand {
            words: Words::Exactly(points * u64::from(self.t)),
            memory: Collisions::BYTES_A_POINT * self.n,
            seconds: points as f64 * (2.0 + 0.3 * t + 0.008 * t * t) * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let orderings = Orderings::new(self.r, self.t);
        let mean = self.reps as f64 * cells::mean_collisions(self.n, orderings.cells() as f64);
        Ok(vec![goodness::poisson(STATISTIC, Collisions::of(&orderings, stream, self.reps, self.n)?, mean)])
    }
}
