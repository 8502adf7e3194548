//! One p-value of one sequence.

use rngcrush_core::{PValue, SUSPECT_BELOW};
use rngcrush_math::laws::{self, bounds};

/// No limit law is trusted below this.
pub(crate) const FAR_TAIL: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value {
    pub statistic: f64,
    /// What sts 2.1.2 gives.
    pub p: PValue,
    /// The same with the right constants, where they differ.
    pub corrected: Option<PValue>,
    /// The deciding p-value, raised where it is small to a bound that needs no limit law.
    pub safe: PValue,
    /// The deciding p-value, raised where it is small to what an estimate for the tail gives. It is not proven.
    pub likely: PValue,
}

impl Value {
    pub fn new(statistic: f64, p: PValue, corrected: Option<PValue>, bound: impl FnOnce() -> PValue) -> Self {
        let deciding = corrected.unwrap_or(p);
        let safe = if deciding.value() < SUSPECT_BELOW { larger(deciding, bound()) } else { deciding };
        Self { statistic, p, corrected, safe, likely: deciding }
    }

    /// For a law whose tail is too light on small samples: `estimate` allows for that.
    pub fn tempered(self, estimate: impl FnOnce() -> PValue) -> Self {
        if self.likely.value() < SUSPECT_BELOW {
            Self { likely: larger(self.likely, estimate()), ..self }
        } else {
            self
        }
    }

    /// Its p-value as the least of `count`. A bound can be thousands of times too high, so it takes the estimate to
    /// raise a suspicion; but only the bound goes below [`FAR_TAIL`].
    pub fn least_of(&self, count: u64) -> PValue {
        let [safe, likely] = [self.safe, self.likely].map(|p| times(p, count as f64));
        no_further_than(FAR_TAIL, likely, safe)
    }

    /// Pearson's test of `counts`, with NIST's chances where they are not the exact ones.
    pub fn of_classes(counts: &[u64], exact: &[f64], nists: Option<&[f64]>) -> Self {
        let p = |chances| laws::chi_square(counts.len() as f64 - 1.0, pearson(counts, chances));
        let shown = nists.unwrap_or(exact);
        Self::new(pearson(counts, shown), p(shown), nists.map(|_| p(exact)), || bounds::multinomial(counts, exact))
            .tempered(|| likelihood_ratio(counts, exact))
    }

    pub fn deciding(&self) -> PValue {
        self.corrected.unwrap_or(self.p)
    }
}

pub(crate) fn pearson(counts: &[u64], chances: &[f64]) -> f64 {
    let total = counts.iter().sum::<u64>() as f64;
    counts.iter().zip(chances).map(|(&count, chance)| (count as f64 - total * chance).powi(2) / (total * chance)).sum()
}

/// The p-value of the G-test. Unlike Pearson's, its far tail holds up where a class expects only a few.
pub(crate) fn likelihood_ratio(counts: &[u64], chances: &[f64]) -> PValue {
    laws::chi_square(counts.len() as f64 - 1.0, 2.0 * bounds::relative_entropy(counts, chances))
}

/// `estimate` as far down as `limit`, and from there on only as far as `bound` proves.
pub(crate) fn no_further_than(limit: f64, estimate: PValue, bound: PValue) -> PValue {
    let trusted = larger(estimate, PValue::new(limit));
    if bound < trusted { bound } else { trusted }
}

/// P(|Z| ≥ |z|) for a standard normal Z.
pub(crate) fn both_normal_tails(z: f64) -> PValue {
    times(laws::normal(z.abs()), 2.0)
}

/// `p` times `factor`, or 1 if that is more.
pub(crate) fn times(p: PValue, factor: f64) -> PValue {
    if p == PValue::ZERO || factor == 1.0 { p } else { PValue::from_ln(p.ln() + factor.ln()) }
}

pub(crate) fn larger(a: PValue, b: PValue) -> PValue {
    if a < b { b } else { a }
}
