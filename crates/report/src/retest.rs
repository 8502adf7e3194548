//! A sequential test of one statistic on fresh seeds.
//!
//! The runs that made the statistic suspect were picked for being extreme, so they are no evidence here. Each fresh run,
//! as rare as s, multiplies the evidence by κ s^(κ−1). That has mean at most 1 for a good source, so by Ville's
//! inequality the product ever reaches x with chance at most 1/x, whenever we choose to stop.

use std::fmt;

use rngcrush_core::{FAIL_BELOW, Outcome, Statistic};
use serde::Serialize;

use crate::Verdict;
use crate::text::counted;
use crate::verdict::{SLACK_TO_FAIL, sides};

/// κ. The test is tuned to a flaw that makes one run in seven suspect.
const EXPONENT: f64 = 0.25;
/// The evidence at which a statistic is cleared, and so the most chance that such a flaw is.
const CLEAR_BELOW: f64 = 0.01;
/// What has not settled by this many runs is given up.
const MOST_RUNS: usize = 100;
/// A flaw of some seeds only must have had this many chances to show again.
const RECURRENCES: usize = 5;

/// Where a retest stands, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Settled {
    /// The fresh runs alone amount to a failure.
    #[serde(rename = "failed")]
    Failed,
    /// Many runs have neither failed nor cleared it.
    #[serde(rename = "unsettled")]
    Never,
    /// It needs more runs.
    #[serde(rename = "open")]
    NotYet,
    /// The fresh runs look like chance.
    #[serde(rename = "cleared")]
    Cleared,
}

/// What fresh seeds said of a statistic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retest {
    /// The different streams.
    pub runs: usize,
    /// What they amount to.
    pub settled: Settled,
}

impl fmt::Display for Retest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = ["failed on", "unsettled after", "still open after", "cleared by"][self.settled as usize];
        write!(f, "{state} {}", counted(self.runs, "fresh seed"))
    }
}

impl Retest {
    /// Judges the `fresh` runs. If the `first` ones were `alarming`, they set how many it takes to clear.
    pub(crate) fn of(fresh: &[&Statistic], first: &[&Statistic], alarming: bool) -> Self {
        let suspects = first.iter().filter(|run| run.outcome == Outcome::Suspect).count();
        let least = if alarming { (RECURRENCES * first.len()).div_ceil(suspects.max(1)) } else { 1 };
        let failed = fresh.iter().any(|run| run.outcome == Outcome::Fail)
            || ln_evidence(fresh, SLACK_TO_FAIL).any(|evidence| evidence >= -FAIL_BELOW.ln());
        let recurs = alarming && Verdict::of(fresh, 1).is_some_and(|verdict| verdict < Verdict::Blip);
        let cleared = !recurs && ln_evidence(fresh, 1.0).skip(least - 1).any(|evidence| evidence <= CLEAR_BELOW.ln());
        let settled = match (failed, cleared) {
            (true, _) => Settled::Failed,
            (_, true) => Settled::Cleared,
            _ if fresh.len() >= MOST_RUNS.max(least) => Settled::Never,
            _ => Settled::NotYet,
        };
        Self { runs: fresh.len(), settled }
    }
}

/// The logarithm of the evidence after each run, were the law's tails `slack` times too light.
fn ln_evidence(runs: &[&Statistic], slack: f64) -> impl Iterator<Item = f64> {
    runs.iter().scan(0.0, move |sum, run| {
        let ln_rarity = run.tail().map_or(0.0, |tail| (tail.ln() + (slack * sides(run)).ln()).min(0.0));
        *sum += EXPONENT.ln() + (EXPONENT - 1.0) * ln_rarity;
        Some(*sum)
    })
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;
    use rngcrush_core::{PValue, Tails};

    use super::*;

    fn run(p: f64) -> Statistic {
        Statistic::new("x", 0.0, PValue::new(p), Tails::Both)
    }

    /// Retests until it settles, after one suspect run in four. `law` makes a p-value of a uniform number.
    fn settle(trial: u64, alarming: bool, law: impl Fn(f64) -> f64) -> Retest {
        let (first, mut fresh) = ([2e-10, 0.5, 0.5, 0.5].map(run), Vec::new());
        loop {
            fresh.push(run(law((f64::from(good_word(trial, fresh.len() as u64)) + 0.5) / 2f64.powi(32))));
            let retest = Retest::of(&fresh.iter().collect::<Vec<_>>(), &first.each_ref(), alarming);
            if retest.settled != Settled::NotYet {
                return retest;
            }
        }
    }

    fn trials(count: u64, alarming: bool, law: fn(f64) -> f64) -> Vec<Retest> {
        (0..count).map(|trial| settle(trial, alarming, law)).collect()
    }

    fn count(retests: &[Retest], settled: Settled) -> usize {
        retests.iter().filter(|retest| retest.settled == settled).count()
    }

    /// By Wald's identity it takes ln 100 / (ln 4 − 3/4) = 7.2 runs, and the overshoot.
    #[test]
    fn a_good_source_is_cleared_in_about_eight_runs_however_extreme_its_first_value() {
        let retests = trials(10_000, false, |uniform| uniform);
        assert_eq!(count(&retests, Settled::Cleared), 10_000);
        assert!((72_000..90_000).contains(&retests.iter().map(|retest| retest.runs).sum::<usize>()));
        let alarming = trials(1000, true, |uniform| uniform);
        assert!(count(&alarming, Settled::Cleared) >= 995 && count(&alarming, Settled::Failed) == 0);
        assert!(alarming.iter().all(|retest| retest.runs >= 20));
    }

    /// The first law's tails are ten times too light, which is the most that is allowed for. The second has mean 0.43.
    #[test]
    fn an_inexact_law_does_not_fail() {
        assert_eq!(count(&trials(500, false, |uniform| uniform / 20.0), Settled::Failed), 0);
        assert_eq!(count(&trials(5000, false, |uniform| uniform.powf(1.3)), Settled::Failed), 0);
    }

    #[test]
    fn a_flaw_is_seldom_cleared() {
        assert!(count(&trials(2000, false, |uniform| uniform.powi(4) / 2.0), Settled::Cleared) <= 20);
        assert_eq!(count(&trials(100, false, |uniform| 1.0 - 1e-4 * uniform), Settled::Failed), 100);
        assert_eq!(settle(0, false, |_| 0.01), Retest { runs: 100, settled: Settled::Never });
        assert_eq!(settle(0, false, |_| 1e-11), Retest { runs: 1, settled: Settled::Failed });
    }
}
