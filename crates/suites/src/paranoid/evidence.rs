//! Paranoid's repeat rule, and the pooling of p-values that it rests on.

use rngcrush_core::{Outcome, PValue, SUSPECT_BELOW, Statistic, Tails};
use rngcrush_math::laws::gamma;
use serde::{Deserialize, Serialize};

use super::Test;
use super::measure::Measured;
use crate::nist::value::{FAR_TAIL, Value, larger, no_further_than, times};

/// When a test is repeated, and when it fails.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// A test is repeated on fresh bits while one of its statistics has p-values whose geometric mean is below this.
    pub repeat_below: f64,
    /// A statistic fails when its p-values, pooled by Fisher's method, are below this.
    pub fail_below: f64,
    /// The most times that a test runs. What is then undecided is suspect.
    pub most_rounds: u32,
}

impl Default for Rule {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Rule {
    /// Paranoid's levels, and at most ten rounds.
    pub const USUAL: Self = Self { repeat_below: 0.01, fail_below: 1e-9, most_rounds: 10 };

    /// Checks that its numbers are in range.
    pub fn check(&self) -> Result<(), String> {
        let Self { repeat_below, fail_below, most_rounds } = *self;
        if !(fail_below > 0.0 && fail_below < 1.0) {
            Err(format!("--fail-below is a probability above 0 and below 1, not {fail_below}"))
        } else if !(fail_below..1.0).contains(&repeat_below) {
            Err(format!("--repeat-below is from --fail-below ({fail_below:e}) to below 1, not {repeat_below}"))
        } else if !(1..=100).contains(&most_rounds) {
            Err(format!("--max-rounds is from 1 to 100, not {most_rounds}"))
        } else {
            Ok(())
        }
    }
}

/// The independent values of one statistic.
pub(super) struct Evidence {
    /// The most extreme, which speaks for them all.
    pub worst: Measured,
    /// The word at which its bits begin.
    pub worst_at: u64,
    count: u32,
    /// The sums of the logarithms of the reference's, the deciding and the safe p-values.
    sums: [f64; 3],
    least: [PValue; 3],
    is_corrected: bool,
}

/// The evidence of each statistic of one test.
#[derive(Default)]
pub(super) struct Dossier(pub Vec<Evidence>);

impl Dossier {
    /// Adds a value from the bits that begin at word `at`, and gives all that is known of its statistic.
    pub fn add(&mut self, measured: Measured, at: u64) -> &Evidence {
        let index = self.0.iter().position(|evidence| evidence.worst.name == measured.name).unwrap_or_else(|| {
            let (worst, sums, least) = (measured.clone(), [0.0; 3], [PValue::ONE; 3]);
            self.0.push(Evidence { worst, worst_at: at, count: 0, sums, least, is_corrected: false });
            self.0.len() - 1
        });
        let (evidence, value) = (&mut self.0[index], measured.value);
        if !measured.is_judged && evidence.count > 0 {
            return evidence;
        }
        if value.deciding() < evidence.least[1] {
            (evidence.worst, evidence.worst_at) = (measured, at);
        }
        for (i, p) in [value.p, value.deciding(), value.safe].into_iter().enumerate() {
            evidence.sums[i] += p.ln();
            evidence.least[i] = if p < evidence.least[i] { p } else { evidence.least[i] };
        }
        evidence.count += 1;
        evidence.is_corrected |= value.corrected.is_some();
        evidence
    }
}

impl Evidence {
    /// The values as one, by Fisher's method.
    fn by_product(&self) -> Value {
        self.pooled(|i| gamma(self.count.into(), -self.sums[i]))
    }

    /// The values of a round's parts as one. Errors in the middle of a law do not touch Bonferroni's bound.
    pub fn over_parts(&self, test: Test) -> Value {
        if test.is_approximate() { self.pooled(|i| times(self.least[i], self.count.into())) } else { self.by_product() }
    }

    fn pooled(&self, pool: impl Fn(usize) -> PValue) -> Value {
        if self.count == 1 {
            return self.worst.value;
        }
        let corrected = self.is_corrected.then(|| pool(1));
        let (statistic, likely) = (self.worst.value.statistic, pool(1));
        Value { statistic, p: pool(0), corrected, safe: larger(likely, pool(2)), likely }
    }

    pub fn fails(&self, rule: &Rule) -> bool {
        self.worst.is_judged && self.by_product().safe.value() < rule.fail_below
    }

    /// Whether it is too unusual to pass. Fisher's method rises with the product, so it need not be worked out.
    pub fn is_doubtful(&self, rule: &Rule) -> bool {
        self.worst.is_judged && self.sums[1] <= f64::from(self.count) * rule.repeat_below.ln()
    }

    /// What the rounds so far amount to. One that is still doubtful after being repeated is suspect.
    pub fn statistic(&self, rule: &Rule) -> Statistic {
        let (Measured { name, remark, distinguisher, is_judged, .. }, value) = (&self.worst, self.by_product());
        let bounded = no_further_than(FAR_TAIL.max(rule.fail_below), value.deciding(), value.safe);
        let corrected = if bounded > value.deciding() { Some(bounded) } else { value.corrected };
        let statistic = Statistic::new(name, value.statistic, value.p, Tails::Low).corrected(corrected);
        let is_suspect = value.deciding().value() < SUSPECT_BELOW && (self.count == 1 || self.is_doubtful(rule));
        let outcome = match () {
            () if !is_judged => Outcome::NotApplicable,
            () if self.fails(rule) => Outcome::Fail,
            () if is_suspect => Outcome::Suspect,
            () => Outcome::Pass,
        };
        let found = distinguisher.as_ref().filter(|_| outcome == Outcome::Fail).map(|found| match self.worst_at {
            0 => found.to_string(),
            at => format!("counting from byte {}, {found}", 4 * at),
        });
        Statistic { outcome, note: found.or_else(|| remark.clone()), ..statistic }
    }
}

#[cfg(test)]
mod tests {
    use super::super::measure::exact;
    use super::*;

    fn after(p_values: &[f64]) -> (f64, Outcome, bool) {
        let (mut dossier, rule) = (Dossier::default(), Rule::default());
        for &p in p_values {
            dossier.add(Measured::new("x", exact(0.0, PValue::new(p))), 0);
        }
        let statistic = dossier.0[0].statistic(&rule);
        (statistic.p.unwrap().value(), statistic.outcome, dossier.0[0].is_doubtful(&rule))
    }

    /// For two p-values with product t, Fisher's method gives t (1 − ln t).
    #[test]
    fn rounds_are_pooled_by_fishers_method() {
        let (p, outcome, is_doubtful) = after(&[1e-3, 1e-2]);
        assert!((p / (1e-5 * (1.0 - 1e-5f64.ln())) - 1.0).abs() < 1e-9);
        assert_eq!((outcome, is_doubtful), (Outcome::Suspect, true));
        assert!(matches!(after(&[1e-3, 0.2]), (_, Outcome::Pass, false)));
        assert!(matches!(after(&[0.009]), (_, Outcome::Pass, true)));
        assert!(matches!(after(&[2e-9]), (_, Outcome::Suspect, true)));
        assert_eq!(after(&[9e-10]).1, Outcome::Fail);
        assert_eq!(after(&[1e-6, 1e-5]).1, Outcome::Fail);
        assert_eq!(after(&[0.5, 0.0]), (0.0, Outcome::Fail, true));
    }

    #[test]
    fn a_limit_law_alone_fails_nothing() {
        for (bound, expected) in [(1e-7, 1e-7), (0.02, FAR_TAIL)] {
            let value = Value::new(0.0, PValue::new(1e-15), None, || PValue::new(bound));
            let statistic = Dossier::default().add(Measured::new("x", value), 0).statistic(&Rule::default());
            assert_eq!((statistic.outcome, statistic.p_corrected), (Outcome::Suspect, Some(PValue::new(expected))));
        }
    }
}
