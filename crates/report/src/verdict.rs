//! One statistic's verdict over its runs.

use std::fmt;

use rngcrush_core::{FAIL_BELOW, Outcome, Statistic, Tails};
use rngcrush_math::laws::ln_gamma;
use serde::Serialize;

/// What the runs of a statistic that was ever suspect amount to, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It failed on at least four seeds and 90% of them.
    Systematic,
    /// It failed on fewer, or the seeds together amount to a failure.
    Fail,
    /// It was suspect more often, or more strongly, than chance explains.
    Investigate,
    /// Chance gives this.
    Blip,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["systematic", "fail", "investigate", "blip"][*self as usize])
    }
}

/// Seeds together fail a statistic only if they would do so were its law's tails this many times too light.
pub(crate) const SLACK_TO_FAIL: f64 = 10.0;
/// The same for `investigate`.
const SLACK_TO_INVESTIGATE: f64 = 2.0;
/// About how often a good source is told to investigate anything in a battery.
const FALSE_ALARMS: f64 = 1e-3;

/// How many ends of the statistic's p-value are judged.
pub(crate) fn sides(statistic: &Statistic) -> f64 {
    if statistic.tails == Tails::Both { 2.0 } else { 1.0 }
}

impl Verdict {
    /// Judges the independent `runs` of one statistic, out of the `statistics` that the source was tested with.
    pub(crate) fn of(runs: &[&Statistic], statistics: usize) -> Option<Self> {
        let failures = runs.iter().filter(|run| run.outcome == Outcome::Fail).count();
        let suspects = runs.iter().filter(|run| run.outcome == Outcome::Suspect);
        let mut ln_chances: Vec<f64> = suspects.filter_map(|run| Some(run.tail()?.ln() + sides(run).ln())).collect();
        ln_chances.sort_by(f64::total_cmp);
        let ln_chance = |slack| ln_chance_together(&ln_chances, runs.len(), slack);
        Some(if failures >= 4 && 10 * failures >= 9 * runs.len() {
            Self::Systematic
        } else if failures > 0 || ln_chance(SLACK_TO_FAIL) < FAIL_BELOW.ln() {
            Self::Fail
        } else if ln_chance(SLACK_TO_INVESTIGATE) < (FALSE_ALARMS / statistics as f64).ln() {
            Self::Investigate
        } else if runs.iter().any(|run| run.outcome == Outcome::Suspect) {
            Self::Blip
        } else {
            return None;
        })
    }
}

/// k of n runs are all as rare as t with chance at most C(n, k) tᵏ; this is the least such bound over k.
///
/// Only suspect runs enter. Fisher's method would also sum the middle of the law, where several of TestU01's are off
/// by enough to fail a good generator at 100 seeds.
fn ln_chance_together(rising_ln_chances: &[f64], runs: usize, slack: f64) -> f64 {
    let n = runs as f64;
    let bound = |(index, ln_chance): (usize, &f64)| {
        let k = index as f64 + 1.0;
        ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0) + k * (ln_chance + slack.ln())
    };
    rising_ln_chances.iter().enumerate().map(bound).fold(0.0, f64::min)
}

#[cfg(test)]
mod tests {
    use rngcrush_core::PValue;
    use rngcrush_core::testing::good_word;

    use super::*;

    /// The verdict on `runs` runs, of which the first have these p-values and the rest 1/2, among BigCrush's 6 × 160.
    fn verdict(p_values: &[f64], runs: usize) -> Option<Verdict> {
        let p_values = p_values.iter().copied().chain(std::iter::repeat(0.5)).take(runs);
        let runs: Vec<_> = p_values.map(|p| Statistic::new("x", 0.0, PValue::new(p), Tails::Both)).collect();
        Verdict::of(&runs.iter().collect::<Vec<_>>(), 960)
    }

    #[test]
    fn systematic_needs_four_seeds_and_nine_tenths() {
        assert_eq!(verdict(&[0.0, 1.0, 1e-11, 0.0], 4), Some(Verdict::Systematic));
        assert_eq!(verdict(&[0.0; 9], 10), Some(Verdict::Systematic));
        assert_eq!(verdict(&[0.0; 3], 3), Some(Verdict::Fail));
        assert_eq!(verdict(&[0.0; 8], 9), Some(Verdict::Fail));
        assert_eq!(verdict(&[1e-11], 100), Some(Verdict::Fail));
    }

    #[test]
    fn suspects_add_up() {
        assert_eq!(verdict(&[1e-9; 4], 4), Some(Verdict::Fail));
        assert_eq!(verdict(&[1.0 - 1e-9; 2], 4), Some(Verdict::Fail));
        assert_eq!(verdict(&[9e-4; 100], 100), Some(Verdict::Fail));
        assert_eq!(verdict(&[9e-4; 4], 4), Some(Verdict::Investigate));
        assert_eq!(verdict(&[1e-9], 4), Some(Verdict::Investigate));
        assert_eq!(verdict(&[1e-5], 4), Some(Verdict::Blip));
        assert_eq!(verdict(&[5e-4; 3], 100), Some(Verdict::Blip));
        assert_eq!(verdict(&[0.002], 4), None);
    }

    /// p = u^1.3 has mean 0.43, like TestU01's Run of bits, and five times too many small values.
    #[test]
    fn an_inexact_law_does_not_fail_a_good_source() {
        for (seeds, trials) in [(100, 500), (10_000, 5)] {
            for trial in 0..trials {
                let p = |index| ((f64::from(good_word(trial, index)) + 0.5) / 2f64.powi(32)).powf(1.3);
                let p_values: Vec<_> = (0..seeds).map(p).collect();
                assert!(verdict(&p_values, seeds as usize).is_none_or(|verdict| verdict > Verdict::Fail));
            }
        }
    }
}
