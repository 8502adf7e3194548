//! What a test finds.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PValue;

/// A statistic fails when its tail is below this.
pub const FAIL_BELOW: f64 = 1e-10;
/// A statistic is suspect when its tail is below this.
pub const SUSPECT_BELOW: f64 = 1e-3;

/// Which ends of the p-value count against a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tails {
    /// Near 0 and near 1, as in TestU01.
    Both,
    /// Near 0 only.
    Low,
}

/// What one statistic says of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Nothing unusual.
    Pass,
    /// Unusual, but a good source does this now and then.
    Suspect,
    /// A good source practically never does this.
    Fail,
    /// The test or its law does not hold for this input.
    NotApplicable,
    /// The input ended first.
    NotRun,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pass", "suspect", "fail", "not applicable", "not run"][*self as usize])
    }
}

/// One number that a test computes, and how surprising it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistic {
    /// Unique within its test.
    pub name: String,
    /// The statistic itself, where it is finite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// The reference program's p-value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub p: Option<PValue>,
    /// The right p-value, where the reference's law is off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub p_corrected: Option<PValue>,
    /// The ends that are judged.
    pub tails: Tails,
    /// The judgement.
    pub outcome: Outcome,
    /// The reason for an outcome that no p-value gave, or what was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The counts behind the value, for comparison with the reference program. They are not stored.
    #[serde(skip)]
    pub counts: Vec<u64>,
}

impl Statistic {
    /// A statistic judged on `tails` of `p`.
    pub fn new(name: impl Into<String>, value: f64, p: PValue, tails: Tails) -> Self {
        let value = value.is_finite().then_some(value);
        Self { value, p: Some(p), tails, ..Self::without_p(name, Outcome::Pass, None) }.judged()
    }

    /// A statistic that the data did not let the test compute, which a good source practically never causes.
    pub fn failed(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::without_p(name, Outcome::Fail, Some(reason.into()))
    }

    /// A statistic that does not apply to this input.
    pub fn not_applicable(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::without_p(name, Outcome::NotApplicable, Some(reason.into()))
    }

    /// A statistic that lacked data; `need` says how much it needs.
    pub fn not_run(name: impl Into<String>, need: impl Into<String>) -> Self {
        Self::without_p(name, Outcome::NotRun, Some(need.into()))
    }

    fn without_p(name: impl Into<String>, outcome: Outcome, note: Option<String>) -> Self {
        let name = name.into();
        Self { name, value: None, p: None, p_corrected: None, tails: Tails::Both, outcome, note, counts: Vec::new() }
    }

    /// The same, judged on `p_corrected` if there is one.
    pub fn corrected(self, p_corrected: Option<PValue>) -> Self {
        Self { p_corrected, ..self }.judged()
    }

    /// The same, shown but never judged, because its law does not hold here.
    pub fn unjudged(self, reason: impl Into<String>) -> Self {
        Self { outcome: Outcome::NotApplicable, note: Some(reason.into()), ..self }
    }

    /// The same, with the counts behind it.
    pub fn with_counts(self, counts: Vec<u64>) -> Self {
        Self { counts, ..self }
    }

    /// The p-value that decides, if this statistic is judged on one.
    pub fn deciding_p(&self) -> Option<PValue> {
        self.p_corrected.or(self.p).filter(|_| self.outcome != Outcome::NotApplicable)
    }

    /// The judged tail of the deciding p-value.
    pub fn tail(&self) -> Option<PValue> {
        self.deciding_p().map(|p| if self.tails == Tails::Both { p.smaller_tail() } else { p })
    }

    fn judged(self) -> Self {
        let outcome = match self.tail().map(PValue::value) {
            None => self.outcome,
            Some(tail) if tail < FAIL_BELOW => Outcome::Fail,
            Some(tail) if tail < SUSPECT_BELOW => Outcome::Suspect,
            Some(_) => Outcome::Pass,
        };
        Self { outcome, ..self }
    }
}

/// One run of one test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// Its number in the Crush batteries; otherwise its name.
    pub test: String,
    /// Which sequence, repeat or checkpoint, from 0.
    pub sequence: u64,
    /// The word at which it began.
    pub first_word: u64,
    /// How many words it read.
    pub words: u64,
    /// How long it took.
    pub seconds: f64,
    /// What it found, in the reference program's order.
    pub statistics: Vec<Statistic>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_the_tails_that_count() {
        let outcome = |p, tails| Statistic::new("x", 0.0, p, tails).outcome;
        assert_eq!(outcome(PValue::new(0.0011), Tails::Both), Outcome::Pass);
        assert_eq!(outcome(PValue::new(0.0009), Tails::Low), Outcome::Suspect);
        assert_eq!(outcome(PValue::new(2e-10).complement(), Tails::Both), Outcome::Suspect);
        assert_eq!(outcome(PValue::new(9e-11).complement(), Tails::Both), Outcome::Fail);
        assert_eq!(outcome(PValue::ONE, Tails::Low), Outcome::Pass);
    }

    #[test]
    fn a_corrected_p_decides_unless_the_law_does_not_hold() {
        let statistic = Statistic::new("x", 0.0, PValue::ZERO, Tails::Both);
        assert_eq!(statistic.clone().corrected(Some(PValue::HALF)).outcome, Outcome::Pass);
        assert_eq!(statistic.unjudged("too short").corrected(Some(PValue::ZERO)).outcome, Outcome::NotApplicable);
    }
}
