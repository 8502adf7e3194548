//! Finds the pairs of points within a radius of each other.
//!
//! The points are cut into slabs along one axis after another, until what is left fits in cache and has few points within
//! the radius on the next axis. A sweep along that axis then names the pairs worth measuring. Work is counted, the same
//! way on every machine, so that a search of points that are far from uniform gives up in bounded time.

use std::ops::ControlFlow::{self, Break, Continue};

use super::SIDE;
use super::slabs::{Cut, Slabs};
use super::sweep::Sweep;

/// TestU01 stops listing close pairs at this many.
pub const CROWD: usize = 50_000;

/// The most points in a sweep, and the most that each should have within the radius on its axis.
const SWEEP_POINTS: f64 = 16_384.0;
const SWEEP_WINDOW: f64 = 256.0;
/// With more slabs than this, their ends would not stay in the first-level cache.
const MAX_SLABS: f64 = 256.0;
/// The most bytes for slabs within slabs, which fail to shrink if the points are not uniform.
pub const NESTED_BYTES: usize = 256 << 20;
/// The work of measuring one pair. Copying a point is one unit, and so is filtering 64 pairs.
const MEASURE_WORK: usize = 4;

/// A thread's memory for points of up to `W` coordinates.
pub struct Search<const W: usize> {
    dimensions: usize,
    count: usize,
    outer: Slabs<W>,
    /// Slabs for each further axis.
    inner: [Slabs<W>; W],
    padded: Vec<[u32; W]>,
    sweep: Sweep,
    pairs: Pairs,
}

#[derive(Default)]
struct Pairs {
    radius: u32,
    /// [`CROWD`] pairs within this distance end the search.
    close: u32,
    /// The slabs that lead to the current sweep.
    path: Vec<(Cut, usize)>,
    distances: Vec<u32>,
    close_pairs: usize,
    work_left: usize,
}

impl Pairs {
    fn spend(&mut self, work: usize) -> ControlFlow<()> {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 { Break(()) } else { Continue(()) }
    }

    fn measure<const W: usize>(&mut self, a: &[u32; W], b: &[u32; W]) -> ControlFlow<()> {
        let distance = a.iter().zip(b).fold(0, |most, (a, b)| (a.wrapping_sub(*b) as i32).unsigned_abs().max(most));
        if distance <= self.radius && self.path.iter().all(|&(cut, slab)| cut.owner(a, b) == slab) {
            self.distances.push(distance);
            self.close_pairs += usize::from(distance < self.close);
            if self.close_pairs >= CROWD {
                return Break(());
            }
            if self.distances.len() == 4 * CROWD {
                self.distances.select_nth_unstable(CROWD);
                self.distances.truncate(CROWD);
            }
        }
        self.spend(MEASURE_WORK)
    }
}

impl<const W: usize> Search<W> {
    pub fn new(dimensions: usize) -> Self {
        let (outer, inner) = (Slabs::default(), std::array::from_fn(|_| Slabs::default()));
        Self {
            dimensions,
            count: 0,
            outer,
            inner,
            padded: Vec::new(),
            sweep: Sweep::default(),
            pairs: Pairs::default(),
        }
    }

    /// Gets ready for `count` points. The work allowed is about ten times what uniform points need.
    pub fn begin(&mut self, count: usize, radius: u32, close: u32) {
        self.count = count;
        (self.pairs.close, self.pairs.work_left) = (close, (1 << 25) + 4 * count * self.dimensions.pow(2));
        self.reset(radius);
    }

    fn reset(&mut self, radius: u32) {
        self.pairs.radius = radius;
        let cut = plan_cut(0, self.dimensions, self.count, radius).unwrap_or(Cut { axis: 0, slabs: 1 });
        self.outer.reset(cut, radius, self.count);
    }

    /// Adds whole points, dropping `r` leading bits from each word.
    pub fn add(&mut self, words: &[u32], r: u32) {
        if self.dimensions == W && r == 0 {
            return self.outer.add(words.as_chunks().0);
        }
        let pad = |point: &[u32]| std::array::from_fn(|axis| point.get(axis).map_or(0, |word| word << r));
        self.padded.clear();
        self.padded.extend(words.chunks_exact(self.dimensions).map(pad));
        self.outer.add(&self.padded);
    }

    /// The sorted distances within the radius, of which the first [`CROWD`] are complete; `None` if the search gave up.
    pub fn distances(&mut self) -> Option<Vec<u32>> {
        let Self { dimensions, outer, inner, sweep, pairs, .. } = self;
        pairs.path.clear();
        pairs.distances.clear();
        pairs.close_pairs = 0;
        visit(outer, &mut inner[..], NESTED_BYTES, *dimensions, sweep, pairs).continue_value()?;
        pairs.distances.sort_unstable();
        Some(pairs.distances.clone())
    }

    /// Searches the same points again with a larger radius, on the work that is left.
    pub fn widen(&mut self, radius: u32) -> Option<Vec<u32>> {
        if self.pairs.radius >= 1 << 31 {
            return None;
        }
        let points: Vec<_> = self.outer.originals().copied().collect();
        self.reset(radius);
        self.outer.add(&points);
        drop(points);
        self.distances()
    }
}

/// How to cut `count` points across `axis`; `None` if they are better swept.
fn plan_cut(axis: usize, dimensions: usize, count: usize, radius: u32) -> Option<Cut> {
    let radius = f64::from(radius) / SIDE;
    // Thinner slabs would be mostly copies.
    let most = (0.4 / radius).round().min(MAX_SLABS);
    let shrinkage = count as f64 / SWEEP_POINTS.min(SWEEP_WINDOW / radius);
    if axis + 1 >= dimensions || radius >= 0.25 || shrinkage <= 2.0 {
        return None;
    }
    let cuts = ((shrinkage / 2.0).ln() / -(1.0 / most + radius).ln()).ceil().min((dimensions - axis - 1) as f64);
    let width = (shrinkage.powf(-1.0 / cuts) - radius).max(1.0 / most);
    Some(Cut { axis, slabs: ((1.0 / width).round() as usize).max(2) })
}

fn visit<const W: usize>(
    slabs: &Slabs<W>,
    inner: &mut [Slabs<W>],
    room: usize,
    dimensions: usize,
    sweep: &mut Sweep,
    pairs: &mut Pairs,
) -> ControlFlow<()> {
    let (axis, radius) = (slabs.cut.axis + usize::from(slabs.cut.slabs > 1), pairs.radius);
    for (slab, points) in slabs.points.iter().enumerate() {
        pairs.spend(points.len())?;
        pairs.path.push((slabs.cut, slab));
        let cut = plan_cut(axis, dimensions, points.len(), radius).zip(room.checked_sub(2 * size_of_val(&points[..])));
        if let (Some((cut, room)), [next, rest @ ..]) = (cut, &mut *inner) {
            next.reset(cut, radius, points.len());
            next.add(points);
            visit(next, rest, room, dimensions, sweep, pairs)?;
        } else {
            sweep.arrange(points, axis, dimensions, radius);
            for group in 0..sweep.groups() {
                let (work, suspects) = sweep.filter(group);
                pairs.spend(work)?;
                suspects.into_iter().try_for_each(|(a, b)| pairs.measure(&points[a], &points[b]))?;
            }
        }
        pairs.path.pop();
    }
    Continue(())
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    /// Measures each point against all that follow it within the radius on the first axis.
    fn plain_distances(words: &[u32], t: usize, radius: u32) -> Vec<u32> {
        let mut points: Vec<_> = words.chunks(t).collect();
        points.sort_unstable();
        let mut distances = Vec::new();
        for (i, a) in points.iter().enumerate() {
            let ahead = points[i + 1..].iter().take_while(|b| b[0] - a[0] <= radius);
            let around = points[..i].iter().take_while(|b| b[0] < a[0] && b[0].wrapping_sub(a[0]) <= radius);
            let apart = |(a, b): (&u32, &u32)| a.wrapping_sub(*b).min(b.wrapping_sub(*a));
            let all = ahead.chain(around).filter_map(|b| a.iter().zip(*b).map(apart).max());
            distances.extend(all.filter(|&distance| distance <= radius));
        }
        distances.sort_unstable();
        distances
    }

    fn check<const W: usize>(t: usize, count: usize, radius: f64) {
        let radius = (radius * SIDE) as u32;
        // Uniform; on a grid, with many distances right at the radius; and around the corner where the torus joins.
        let shapes: [&dyn Fn(u32) -> u32; 3] =
            [&|word| word, &|word| word - word % radius, &|word| (word - word / 8).wrapping_sub(1 << 30)];
        for shape in shapes {
            let words: Vec<_> = (0..(count * t) as u64).map(|i| shape(good_word(t as u64, i))).collect();
            let expected = plain_distances(&words, t, radius);
            assert!((1..4 * CROWD).contains(&expected.len()), "{} pairs in {t} dimensions", expected.len());
            for_each_level(|_| {
                let mut search = Search::<W>::new(t);
                search.begin(count, radius / 2, 0);
                search.add(&words, 0);
                assert!(search.distances().unwrap() == expected[..expected.partition_point(|&d| d <= radius / 2)]);
                assert!(search.widen(radius).unwrap() == expected, "{count} points in {t} dimensions");
            });
        }
    }

    #[test]
    fn finds_every_pair_once() {
        check::<2>(1, 5000, 1e-4);
        check::<2>(2, 100_000, 1e-4);
        check::<2>(2, 20, 0.49);
        check::<3>(3, 65, 0.2);
        check::<3>(3, 50_000, 0.003);
        check::<5>(4, 20_000, 0.03);
        check::<9>(9, 12_000, 0.125);
        check::<16>(16, 6000, 0.22);
        check::<16>(12, 1000, 0.3);
    }
}
