use rngcrush_core::{ReadError, Statistic, Stream, share_out};
use rngcrush_math::dispatch;
use rngcrush_math::duplicates::HashPartition;
use rngcrush_math::sort::{BucketSorter, RangePartition, Spread};

use crate::cells::{self, Collisions, Grid, Points};
use crate::family::parameters;
use crate::{Demand, Family, Words, goodness};

const STATISTIC: &str = "equal spacings";

/// The birthday spacings test (Marsaglia, 1985; L'Ecuyer and Simard, 2001), which finds points that lie on a lattice.
///
/// A replication throws `n` disjoint points of `t` words into k = dᵗ cells, sorts the cells' numbers round a circle, and
/// counts the spacings between neighbours that equal an earlier spacing. The count is Poisson with mean λ = n³/4k, if
/// 8λ × `reps` is at most the fourth root of k.
#[derive(Clone, Copy, Debug)]
pub struct BirthdaySpacings {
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
parameters!(BirthdaySpacings: reps, n, r, d, t);

impl Family for BirthdaySpacings {
    fn meaning(&self) -> &'static str {
        "tuples of successive words lie on a lattice or another regular pattern"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![STATISTIC]
    }

    fn demand(&self) -> Demand {
        let points = self.reps * self.n;
        Demand {
            words: Words::Exactly(points * u64::from(self.t)),
            // A birthday takes 8 bytes, and as many again if all crowd into one bucket.
            memory: (16 + Collisions::BYTES_A_POINT) * self.n,
            seconds: points as f64 * (4.5 + 0.3 * f64::from(self.t)) * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let grid = Grid::new(self.r, self.d, self.t);
        let mut birthdays =
            cells::for_each_thread(stream, || RangePartition::new(Spread::Bits(grid.bits()), self.n as usize));
        let mut sorters = cells::for_each_thread(stream, BucketSorter::default);
        let mut spacings = Collisions::new(stream, self.n);
        let replicate = |_| {
            birthdays.iter_mut().for_each(RangePartition::clear);
            grid.throw(stream, self.n, &mut birthdays, RangePartition::add)?;
            add_circle(&birthdays, grid.bits(), &mut sorters, &mut spacings.partitions);
            Ok(spacings.take())
        };
        let total = (0..self.reps).map(replicate).sum::<Result<_, _>>()?;
        let mean = (self.n as f64).powi(3) / (4.0 * grid.cells());
        Ok(vec![goodness::poisson(STATISTIC, total, self.reps as f64 * mean)])
    }
}

/// Adds all the spacings of `birthdays` in a year of 2^`bits` days. Each bucket's are taken while it is still in cache,
/// so the whole sorted list never exists.
fn add_circle(birthdays: &[RangePartition], bits: u32, sorters: &mut [BucketSorter], spacings: &mut [HashPartition]) {
    let ends =
        share_out(sorters.iter_mut().zip(&mut *spacings), birthdays[0].buckets(), |(sorter, spacings), bucket| {
            let sorted = sorter.sort(birthdays, bucket);
            add_differences(sorted.get(1..)?, sorted, spacings);
            Some((*sorted.first()?, *sorted.last()?))
        });
    let (mut firsts, lasts): (Vec<u64>, Vec<u64>) = ends.into_iter().flatten().unzip();
    // After the last birthday comes the first, a year on. A year of 2⁶⁴ days wraps round by itself.
    firsts.push(firsts[0].wrapping_add(1u64.unbounded_shl(bits)));
    add_differences(&firsts[1..], &lasts, &mut spacings[0]);
}

fn add_differences(later: &[u64], earlier: &[u64], spacings: &mut HashPartition) {
    const BATCH: usize = 1024;
    let mut differences = [0; BATCH];
    for (later, earlier) in later.chunks(BATCH).zip(earlier.chunks(BATCH)) {
        dispatch!(_ => {
            for ((difference, later), &earlier) in differences.iter_mut().zip(later).zip(earlier) {
                *difference = later.wrapping_sub(earlier);
            }
        });
        spacings.add(&differences[..later.len()]);
    }
}
