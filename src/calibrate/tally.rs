//! Many p-values of one statistic, in a few counters, and whether they follow the uniform law.
//!
//! Every check is an exact binomial tail, so it holds for any number of runs.

use std::fmt;

use rngcrush_core::{PValue, SUSPECT_BELOW, Tails};
use rngcrush_math::laws::binomial_at_least;
use serde::Serialize;

/// The p-values within each of these distances of 0, and of 1, are counted.
const LEVELS: [f64; 6] = [SUSPECT_BELOW, 0.01, 0.05, 0.15, 0.3, 0.5];
/// The sum counts in these, so that the order of the runs does not round it.
const UNIT: f64 = 1.0 / (1u64 << 32) as f64;

/// How the p-values of a statistic are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Law {
    /// Nothing tells them from uniform ones.
    #[serde(rename = "uniform")]
    Uniform,
    /// Not uniform, but no judged tail is too common. Discrete statistics and bounds are so.
    #[serde(rename = "cautious")]
    Cautious,
    /// Some judged tail, of 1/2 or less, is too common.
    #[serde(rename = "too small")]
    TooSmall,
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["uniform", "cautious", "too small"][*self as usize])
    }
}

/// What the p-values of one statistic amount to. No chance here allows for the number of statistics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// Their mean.
    pub mean: f64,
    /// A bound on the chance that uniform values fit as badly.
    pub uniformity: PValue,
    /// The same, for an excess in the judged tails only.
    pub never_too_small: PValue,
    /// The finding of those two.
    pub law: Law,
    /// How many are suspect or worse.
    pub suspects: u64,
    /// How many uniform values would be.
    pub expected: f64,
    /// The chance of so many suspects.
    pub suspects_chance: PValue,
    /// Whether that chance is significant.
    pub is_suspect_too_often: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tally {
    pub count: u64,
    sum: u128,
    near_zero: [u64; LEVELS.len()],
    near_one: [u64; LEVELS.len()],
}

/// The p-values that lie at one end, or at either.
struct Region {
    hits: u64,
    chance: f64,
    is_judged: bool,
}

impl Tally {
    pub fn add(&mut self, p: PValue) {
        let (low, high) = (p.value(), p.complement().value());
        self.count += 1;
        self.sum += (low / UNIT) as u128;
        for (index, level) in LEVELS.into_iter().enumerate() {
            self.near_zero[index] += u64::from(low < level);
            self.near_one[index] += u64::from(high < level);
        }
    }

    /// A chance below `significance` is a finding.
    pub fn fit(&self, tails: Tails, significance: f64) -> Fit {
        let count = self.count;
        let too_many = |region: Region| binomial_at_least(count, region.chance, region.hits);
        let too_few = |region: Region| binomial_at_least(count, 1.0 - region.chance, count - region.hits);
        let uniformity = least(self.regions(tails).map(too_many).chain(self.regions(tails).map(too_few)));
        let never_too_small = least(self.regions(tails).filter(|region| region.is_judged).map(too_many));
        let law = match [never_too_small, uniformity].map(|p| p.value() < significance) {
            [true, _] => Law::TooSmall,
            [false, true] => Law::Cautious,
            [false, false] => Law::Uniform,
        };
        let [low, _, either] = self.regions_at(0, tails);
        let suspect = if tails == Tails::Both { either } else { low };
        let (suspects, expected) = (suspect.hits, suspect.chance * count as f64);
        let suspects_chance = too_many(suspect);
        Fit {
            mean: self.sum as f64 * UNIT / count as f64,
            uniformity,
            never_too_small,
            law,
            suspects,
            expected,
            suspects_chance,
            is_suspect_too_often: suspects_chance.value() < significance,
        }
    }

    fn regions(&self, tails: Tails) -> impl Iterator<Item = Region> {
        (0..LEVELS.len()).flat_map(move |index| self.regions_at(index, tails)).filter(|region| region.chance < 1.0)
    }

    /// Near 0, near 1, and near either.
    fn regions_at(&self, index: usize, tails: Tails) -> [Region; 3] {
        let (low, high, chance) = (self.near_zero[index], self.near_one[index], LEVELS[index]);
        [
            Region { hits: low, chance, is_judged: true },
            Region { hits: high, chance, is_judged: tails == Tails::Both },
            Region { hits: low + high, chance: 2.0 * chance, is_judged: tails == Tails::Both },
        ]
    }
}

/// Bonferroni's bound: the least chance, times their number.
fn least(chances: impl Iterator<Item = PValue>) -> PValue {
    let logs: Vec<f64> = chances.map(PValue::ln).collect();
    PValue::from_ln(logs.iter().copied().fold(0.0, f64::min) + (logs.len() as f64).ln())
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;

    use super::*;

    fn fit(seed: u64, count: u64, tails: Tails, shape: impl Fn(f64) -> f64) -> Fit {
        let mut tally = Tally::default();
        (0..count).for_each(|i| tally.add(PValue::new(shape((f64::from(good_word(seed, i)) + 0.5) * UNIT))));
        tally.fit(tails, 1e-5)
    }

    #[test]
    fn each_kind_of_law_is_named() {
        let finding = |tails, shape: fn(f64) -> f64| {
            let fit = fit(1, 20_000, tails, shape);
            (fit.law, fit.is_suspect_too_often)
        };
        assert_eq!(finding(Tails::Both, |u| u), (Law::Uniform, false));
        assert_eq!(finding(Tails::Low, |u| (u * 10.0).ceil() / 10.0), (Law::Cautious, false));
        assert_eq!(finding(Tails::Both, |u| 0.25 + u / 2.0), (Law::Cautious, false));
        assert_eq!(finding(Tails::Low, |u| u.powf(1.3)), (Law::TooSmall, true));
        assert_eq!(finding(Tails::Low, |u| if u < 0.1 { u } else { 0.2 }), (Law::TooSmall, false));
        // Too many near 1 count only where that end is judged.
        assert_eq!(finding(Tails::Both, |u| 1.0 - u.powf(1.3)), (Law::TooSmall, true));
        assert_eq!(finding(Tails::Low, |u| 1.0 - u.powf(1.3)), (Law::Cautious, false));
    }

    /// By hand: both of two values are suspect with chance 0.002², and one of them low with chance 1 − 0.999².
    #[test]
    fn suspects_have_their_binomial_chance() {
        let mut tally = Tally::default();
        [0.0005, 0.9999].into_iter().for_each(|p| tally.add(PValue::new(p)));
        for (tails, suspects, expected, chance) in [(Tails::Both, 2, 0.004, 4e-6), (Tails::Low, 1, 0.002, 0.001999)] {
            let fit = tally.fit(tails, 1e-5);
            assert_eq!((fit.suspects, fit.expected), (suspects, expected));
            assert!((fit.suspects_chance.value() / chance - 1.0).abs() < 1e-9 && (fit.mean - 0.5002).abs() < 1e-9);
        }
    }

    #[test]
    fn its_own_chances_are_not_too_small() {
        let fits: Vec<_> = (0..500).map(|seed| fit(seed, 300, Tails::Both, |u| u)).collect();
        for chance in [|fit: &Fit| fit.uniformity, |fit: &Fit| fit.never_too_small] {
            let alarms = fits.iter().filter(|fit| chance(fit).value() < 0.1).count();
            assert!((5..=50).contains(&alarms), "{alarms}");
        }
    }
}
