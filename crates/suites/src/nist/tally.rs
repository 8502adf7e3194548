//! What is kept of a row of p-values, however many sequences there are.

use rngcrush_core::PValue;
use rngcrush_math::laws::{binomial_at_least, chi_square};
use serde::{Deserialize, Serialize};

use super::value::{Value, pearson};

/// The standard's significance level.
pub(super) const ALPHA: f64 = 0.01;

/// The p-values of one statistic over the sequences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram {
    /// How many are in each tenth of the range.
    pub bins: [u64; 10],
    /// How many are below 0.01.
    pub low: u64,
}

impl Histogram {
    pub(super) fn add(&mut self, p: f64) {
        self.bins[((p * 10.0) as usize).min(9)] += 1;
        self.low += u64::from(p < ALPHA);
    }

    /// How many sequences the statistic applied to.
    pub fn sequences(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// How many of them passed.
    pub fn passed(&self) -> u64 {
        self.sequences() - self.low
    }

    /// The chance of so many low p-values, were they uniform.
    pub(super) fn proportion(&self) -> PValue {
        binomial_at_least(self.sequences(), ALPHA, self.low)
    }

    /// Pearson's statistic for equal bins and its p-value, from ten sequences on.
    pub fn uniformity(&self) -> Option<(f64, PValue)> {
        let statistic = (self.sequences() >= 10).then(|| pearson(&self.bins, &[0.1; 10]))?;
        Some((statistic, chi_square(9.0, statistic)))
    }
}

/// One line of NIST's report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// NIST's p-values, rounded as its program rounds them on their way to the report.
    pub reported: Histogram,
    /// NIST's p-value for the sequence that is judged worst.
    pub worst: Option<PValue>,
}

/// A row while it is being filled, with what our verdict needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub reported: Histogram,
    pub deciding: Histogram,
    /// The sequences with the least safe p-value and the least likely one.
    extremes: Option<[(u64, Value); 2]>,
}

impl Tally {
    pub fn add(&mut self, sequence: u64, value: Value) {
        let p = value.p.value();
        self.reported.add(f64::from(((p * 1e6).round() / 1e6) as f32));
        self.deciding.add(value.corrected.map_or(p, PValue::value));
        let [by_bound, by_estimate] = self.extremes.get_or_insert([(sequence, value); 2]);
        if value.safe < by_bound.1.safe {
            *by_bound = (sequence, value);
        }
        if value.likely < by_estimate.1.likely {
            *by_estimate = (sequence, value);
        }
    }

    /// The sequence that is most unusual as the least of them all.
    pub fn worst(&self) -> Option<(u64, Value)> {
        let p = |(_, value): (u64, Value)| value.least_of(self.deciding.sequences());
        self.extremes.map(|[by_bound, by_estimate]| if p(by_bound) < p(by_estimate) { by_bound } else { by_estimate })
    }

    pub fn row(&self) -> Row {
        Row { reported: self.reported, worst: self.worst().map(|(_, value)| value.p) }
    }
}
