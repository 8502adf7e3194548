//! What the tests that throw points into cells have in common: ways to find a point's cell, and to count what landed.
//!
//! Threads share each replication. They first collect the cells of their own pieces of the stream, and then share out
//! the buckets or ranges of cells, reading from what all of them collected. So a test gains from any number of threads,
//! however few its replications.

mod columns;
mod grid;
mod orderings;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

pub use grid::{Grid, Windows};
pub use orderings::Orderings;
use rngcrush_core::{Cuts, ReadError, Statistic, Stream, Tails, share_out};
use rngcrush_math::duplicates::{DuplicateCounter, HashPartition};
use rngcrush_math::laws;
use rngcrush_math::tally::Tally;

/// How many cells are found before they are passed on.
const BATCH: usize = 1024;

/// A way to make points of words, and to number the cells that they fall in.
pub trait Points: Sync {
    /// The number of words in a point.
    fn dimension(&self) -> usize;

    /// Passes on the cells of the points in `words`, in batches.
    fn find_cells(&self, words: &[u32], emit: &mut dyn FnMut(&[u64]));

    /// Reads `n` points, and adds each one's cell to one of the `sinks`, of which each thread needs its own.
    fn throw<Sink: Send>(
        &self,
        stream: &mut Stream,
        n: u64,
        sinks: &mut [Sink],
        add: fn(&mut Sink, &[u64]),
    ) -> Result<(), ReadError> {
        let unit = self.dimension();
        feed(stream, Cuts::samples(n, unit), unit, sinks, &|sink, words| {
            self.find_cells(words, &mut |cells| add(sink, cells));
        })
    }
}

/// Lends the words of `cuts`, in whole `unit`s, to `visit` with the sink of the thread that read them.
fn feed<Sink: Send>(
    stream: &mut Stream,
    cuts: Cuts,
    unit: usize,
    sinks: &mut [Sink],
    visit: &(dyn Fn(&mut Sink, &[u32]) + Sync),
) -> Result<(), ReadError> {
    let idle = Mutex::new(sinks.iter_mut());
    let take_sink = || idle.lock().ok().and_then(|mut idle| idle.next()).expect("there is a sink for each thread");
    stream.pieces(cuts, take_sink, |sink, piece| piece.for_each(unit, |words| visit(sink, words))).map(drop)
}

/// One of something for each thread of `stream`.
pub fn for_each_thread<T>(stream: &Stream, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(stream.threads()).collect()
}

/// Counts collisions: points that fall in a cell that already holds one.
pub struct Collisions {
    /// Where each thread puts its cells.
    pub partitions: Vec<HashPartition>,
    counters: Vec<DuplicateCounter>,
}

impl Collisions {
    /// The most bytes that a point takes: 4, and as many again if all points crowd into one bucket.
    pub const BYTES_A_POINT: u64 = 8;

    pub fn new(stream: &Stream, n: u64) -> Self {
        Self {
            partitions: for_each_thread(stream, || HashPartition::new(n as usize)),
            counters: for_each_thread(stream, DuplicateCounter::default),
        }
    }

    /// The collisions among the points so far, which are then forgotten.
    pub fn take(&mut self) -> u64 {
        let partitions = &self.partitions;
        let count = |counter: &mut &mut DuplicateCounter, bucket| counter.count(partitions, bucket);
        let counts = share_out(&mut self.counters, partitions[0].buckets(), count);
        self.partitions.iter_mut().for_each(HashPartition::clear);
        counts.iter().sum()
    }

    /// The collisions in all of `reps` replications of `n` points.
    pub fn of(points: &impl Points, stream: &mut Stream, reps: u64, n: u64) -> Result<u64, ReadError> {
        let mut collisions = Self::new(stream, n);
        let replicate = |_| {
            points.throw(stream, n, &mut collisions.partitions, HashPartition::add)?;
            Ok(collisions.take())
        };
        (0..reps).map(replicate).sum()
    }
}

/// TestU01's mean for `n` overlapping points of `t` digits: k (δ − 1 + e^−δ) for the density δ = (n − t + 1)/k.
pub fn mean_overlapping_collisions(n: u64, t: u32, cells: f64) -> f64 {
    let density = (n + 1).saturating_sub(t.into()) as f64 / cells;
    assert!(density <= 1.0, "a collision test needs no more points than cells, not {n} in {cells}");
    let series = (3..22).rev().fold(1.0, |rest, order| 1.0 - rest * density / f64::from(order));
    cells * density * density / 2.0 * series
}

/// The mean number of collisions among `n` points in `cells` cells: n − k + k (1 − 1/k)ⁿ.
pub fn mean_collisions(n: u64, cells: f64) -> f64 {
    assert!(n as f64 <= cells, "a collision test needs no more points than cells, not {n} in {cells}");
    // The closed form cancels to nothing when cells are many; its binomial expansion does not.
    let next = |&(order, term): &(f64, f64)| Some((order + 1.0, -term * (n as f64 - order) / ((order + 1.0) * cells)));
    let pairs = n as f64 * (n as f64 - 1.0) / (2.0 * cells);
    std::iter::successors(Some((2.0, pairs)), next).take(20).map(|(_, term)| term).sum()
}

/// Reads `n` points, and gives Pearson's statistic for their counts in `cells` equally likely cells, followed by the same
/// for runs of `run` adjacent cells.
pub fn pearson(
    points: &impl Points,
    stream: &mut Stream,
    n: u64,
    cells: usize,
    run: usize,
) -> Result<[f64; 2], ReadError> {
    let mut tallies = for_each_thread(stream, || Tally::new(cells));
    points.throw(stream, n, &mut tallies, Tally::add)?;
    let stretch = run.max(1 << 15).next_multiple_of(run);
    let squares = share_out(0..stream.threads(), cells.div_ceil(stretch), |_, job| {
        let counts = Tally::total(&tallies, job * stretch..cells.min((job + 1) * stretch));
        let square = |count: u64| u128::from(count) * u128::from(count);
        [counts.iter().copied().map(square).sum(), counts.chunks(run).map(|run| square(run.iter().sum())).sum()]
    });
    // Σ (count − n/k)² / (n/k) = (k Σ count² − n²) / n, which is exact in integers.
    Ok([(0, cells), (1, cells / run)].map(|(which, classes)| {
        let sum: u128 = squares.iter().map(|sums: &[u128; 2]| sums[which]).sum();
        (classes as u128 * sum - u128::from(n).pow(2)) as f64 / n as f64
    }))
}

/// Judges one value of Pearson's statistic a replication, each from `n` points.
///
/// A value's variance is 1 − 1/n times that of the chi-square law, so it is stretched to match (Read and Cressie, 1988).
/// Several replications are judged by their standardised sum, as normal.
pub fn chi_square(name: &str, values: &[f64], degrees: f64, n: u64) -> Statistic {
    let excess = values.iter().map(|value| value - degrees).sum::<f64>() / (1.0 - 1.0 / n as f64).sqrt();
    if values.len() == 1 {
        let value = degrees + excess;
        return Statistic::new(name, value, laws::chi_square(degrees, value.max(0.0)), Tails::Both);
    }
    let z = excess / (2.0 * degrees * values.len() as f64).sqrt();
    Statistic::new(name, z, laws::normal(z), Tails::Both)
}
