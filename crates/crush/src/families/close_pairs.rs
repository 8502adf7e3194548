mod jumps;
mod search;
mod slabs;
mod sweep;

use std::sync::atomic::{AtomicBool, Ordering};

use rngcrush_core::{Cuts, PValue, Piece, ReadError, Statistic, Stream};

use crate::family::{parameters, with_corrections};
use crate::{Demand, Family, Words};
use search::{CROWD, NESTED_BYTES, Search};

/// The distances between the closest pairs of points in a torus (L'Ecuyer, Cordeau and Simard, 2000).
///
/// Each replication has `n` points of `t` words, and distance is the largest difference in any coordinate. If a distance
/// is measured by the number of pairs expected within it, the pairs arrive as a Poisson process of rate 1. This holds
/// for large `n`, while the `m`-th distance is well under 1/2. The statistics are:
///
/// - NP: the first arrival of each replication;
/// - mNP: the first `m` gaps, tested in each replication, and those p-values tested in turn;
/// - mNP1: the first `m` gaps of all replications together;
/// - mNP2, NJumps and mNP2S: the places, the number and the spacings of all arrivals up to time `m`.
///
/// NJumps is a Poisson count, and the others are Anderson-Darling tests. One replication gives only NP and mNP.
#[derive(Clone, Copy, Debug)]
pub struct ClosePairs {
    /// Replications.
    pub reps: u64,
    /// Points in each replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Dimensions, at most 16.
    pub t: u32,
    /// How many of the closest pairs are looked at.
    pub m: u64,
    /// Whether the statistic mNP2S is reported.
    pub spacings: bool,
}
parameters!(ClosePairs: reps, n, r, t, m, spacings);

/// The side of the torus, in the units of a word.
const SIDE: f64 = (1u64 << 32) as f64;

/// What any replication has found that spares the others some work.
#[derive(Default)]
struct Findings {
    /// Too many pairs are close for the test to go on.
    crowded: AtomicBool,
    /// The `m` closest pairs are too far apart to be found.
    sparse: AtomicBool,
}

impl ClosePairs {
    fn pairs(&self) -> f64 {
        self.n as f64 * (self.n as f64 - 1.0) / 2.0
    }

    /// How many pairs are expected within `distance`.
    fn time(&self, distance: u32) -> f64 {
        self.pairs() * (2.0 * f64::from(distance) / SIDE).powf(self.t.into())
    }

    /// The distance within which `time` pairs are expected.
    fn radius(&self, time: f64) -> u32 {
        (SIDE / 2.0 * (time / self.pairs()).powf(1.0 / f64::from(self.t)).min(1.0)).ceil() as u32
    }

    /// The sorted arrival times: all those up to `m`, and the first `m` if they can be found.
    fn arrivals<const W: usize>(
        &self,
        search: &mut Search<W>,
        piece: Piece,
        findings: &Findings,
    ) -> Result<Vec<f64>, ReadError> {
        if findings.crowded.load(Ordering::Relaxed) {
            return Ok(Vec::new());
        }
        // Enough in 999 replications of 1000. An arrival later than 40 is as good as none to NP.
        let m = self.m as f64;
        let mut time = (m + 3.7 * m.sqrt()).max(40.0);
        search.begin(self.n as usize, self.radius(time), self.radius(m));
        piece.for_each(self.t as usize, |words| search.add(words, self.r))?;
        let Some(mut distances) = search.distances() else {
            findings.crowded.store(true, Ordering::Relaxed);
            return Ok(Vec::new());
        };
        let mut growth = 1.0;
        while distances.len() < self.m as usize && !findings.sparse.load(Ordering::Relaxed) {
            growth *= 4.0;
            time *= growth;
            match search.widen(self.radius(time)) {
                Some(more) => distances = more,
                None => findings.sparse.store(true, Ordering::Relaxed),
            }
        }
        let times = distances.into_iter().map(|distance| self.time(distance)).enumerate();
        Ok(times.take_while(|&(rank, time)| rank < self.m as usize || time <= m).map(|(_, time)| time).collect())
    }

    fn judge(&self, arrivals: &[Vec<f64>]) -> Vec<Statistic> {
        with_corrections(self, jumps::statistics(arrivals, self.m as usize).into_iter().take(self.statistics().len()))
    }

    fn run_in<const W: usize>(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let (cuts, findings) = (Cuts::equal(self.reps, self.n * u64::from(self.t)), Findings::default());
        let init = || Search::<W>::new(self.t as usize);
        let (_, arrivals) = stream.pieces(cuts, init, |search, piece| self.arrivals(search, piece, &findings))?;
        if findings.crowded.into_inner() {
            let reason = format!("the points crowd together: {CROWD} close pairs, or too many near misses");
            return Ok(self.statistics().into_iter().map(|name| Statistic::failed(name, &reason)).collect());
        }
        Ok(self.judge(&arrivals))
    }
}

impl Family for ClosePairs {
    fn meaning(&self) -> &'static str {
        "points come too close together, or keep too far apart"
    }

    fn statistics(&self) -> Vec<&'static str> {
        let count = match (self.m, self.reps) {
            (1, _) => 1,
            (_, 1) => 2,
            _ => 5 + usize::from(self.spacings),
        };
        jumps::NAMES[..count].to_vec()
    }

    fn demand(&self) -> Demand {
        let (t, bytes) = (f64::from(self.t), 4 * self.n * u64::from(self.t));
        Demand {
            words: Words::Exactly(self.reps * self.n * u64::from(self.t)),
            // Uniform points need about half of this, or less.
            memory: (1 << 20) + 2 * bytes + 28 * self.n + (16 * bytes).min(NESTED_BYTES as u64),
            seconds: (self.reps * self.n) as f64 * (6.0 + 0.07 * t.powi(3)) * 1e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        match self.t {
            1..=2 => self.run_in::<2>(stream),
            3 => self.run_in::<3>(stream),
            4..=5 => self.run_in::<5>(stream),
            6..=7 => self.run_in::<7>(stream),
            8..=9 => self.run_in::<9>(stream),
            10..=16 => self.run_in::<16>(stream),
            _ => Ok(self
                .statistics()
                .into_iter()
                .map(|name| Statistic::not_applicable(name, "t is not from 1 to 16"))
                .collect()),
        }
    }

    /// Distances are whole numbers, so in few dimensions some are equal, and each tie is a gap of zero.
    fn corrected(&self, index: usize, value: f64) -> Option<PValue> {
        let (t, size) = (f64::from(self.t), self.reps * self.m);
        let compared = match jumps::NAMES[index] {
            "mNP" => (self.m * (self.m - 1)) as f64 / 2.0,
            "mNP1" => (size * (self.m - 1)) as f64 / 2.0,
            "mNP2S" => (size * size) as f64 / 2.0,
            _ => return None,
        };
        let ties = compared * t * t / (2.0 * t - 1.0) / f64::from(self.radius(self.m as f64) >> self.r);
        if jumps::NAMES[index] == "mNP" {
            let is_fitted = (self.reps, self.m) == (10, 30) && (0.01..0.1).contains(&ties);
            return is_fitted.then(|| jumps::second_level_with_ties(self.reps, value, ties));
        }
        (ties > 0.01 && ties < size as f64 / 50.0).then(|| jumps::tail_with_ties(size, value, ties))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::Outcome;
    use rngcrush_core::testing::{from_fn, good_word};

    use super::*;
    use crate::goodness::anderson_darling;

    /// Draws the distances from the Poisson process itself, rounded as words round them.
    #[test]
    fn the_correction_for_ties_makes_p_uniform() {
        let big_crush = ClosePairs { reps: 30, n: 6_000_000, r: 0, t: 3, m: 30, spacings: true };
        let crush = ClosePairs { reps: 10, n: 2_000_000, t: 2, ..big_crush };
        let mut gaps = (0..).map(|i| -((f64::from(good_word(5, i)) + 0.5) / SIDE).ln());
        for (test, index) in [(big_crush, 5), (crush, 2)] {
            let (mut plain, mut corrected) = (Vec::new(), Vec::new());
            for _ in 0..1500 {
                let mut replication = |_| -> Vec<f64> {
                    let times = gaps.by_ref().take(70).scan(0.0, |time, gap| {
                        *time += gap;
                        Some(*time)
                    });
                    times.map(|time| test.time(test.radius(time))).collect()
                };
                let arrivals: Vec<_> = (0..test.reps).map(&mut replication).collect();
                let statistic = test.judge(&arrivals).swap_remove(index);
                plain.push(statistic.p.unwrap().value());
                corrected.push(statistic.p_corrected.unwrap().value());
            }
            assert!(anderson_darling("", &mut plain).p.unwrap().value() < 1e-8);
            assert!(anderson_darling("", &mut corrected).p.unwrap().value() > 0.01);
        }
    }

    /// The points of a grid with two values a side are all at distance 1/2, the greatest there is.
    #[test]
    fn points_that_keep_apart_fail() {
        let test = ClosePairs { reps: 2, n: 1 << 16, r: 0, t: 16, m: 30, spacings: true };
        let corners = from_fn(|i| (((i / 16) >> (i % 16)) << 31) as u32);
        let statistics = test.run(&mut Stream::new(corners, 1)).unwrap();
        assert!(statistics.iter().all(|statistic| statistic.outcome == Outcome::Fail), "{statistics:?}");
    }
}
