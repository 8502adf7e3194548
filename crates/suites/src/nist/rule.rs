//! The standard's own rules for a row: section 4.2.

use rngcrush_math::laws::binomial_at_least;

use super::Histogram;
use super::tally::ALPHA;

const UNIFORMITY_LEVEL: f64 = 1e-4;

/// A reading of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// As the standard states them: 97 of 100 must pass, and uniformity needs 55 sequences.
    Standard,
    /// As sts 2.1.2 stars its report. It rounds the limits down, so 96 of 100 will do, and needs only 10 sequences.
    Report,
}

impl Rule {
    /// The least and the greatest number of `sequences` that may pass: three standard deviations either way.
    pub fn limits(self, sequences: u64) -> (u64, u64) {
        let count = sequences.max(1) as f64;
        let [least, most] = [-3.0, 3.0].map(|z| (1.0 - ALPHA + z * ((1.0 - ALPHA) * ALPHA / count).sqrt()) * count);
        let least = if self == Self::Standard { least.ceil() } else { least };
        ((least as u64).min(sequences), most as u64)
    }

    /// Whether too few or too many sequences pass.
    pub fn stars_proportion(self, row: &Histogram) -> bool {
        let (least, most) = self.limits(row.sequences());
        !(least..=most).contains(&row.passed())
    }

    /// Whether the p-values are too far from uniform.
    pub fn stars_uniformity(self, row: &Histogram) -> bool {
        self.checks_uniformity(row) && row.uniformity().is_some_and(|(_, p)| p.value() < UNIFORMITY_LEVEL)
    }

    /// Whether the row breaks either rule.
    pub fn stars(self, row: &Histogram) -> bool {
        self.stars_proportion(row) || self.stars_uniformity(row)
    }

    /// The chance that a row of so many uniform p-values breaks a rule.
    pub fn chance_of_star(self, row: &Histogram) -> f64 {
        let (sequences, (least, most)) = (row.sequences(), self.limits(row.sequences()));
        let at_least = |passes| binomial_at_least(sequences, 1.0 - ALPHA, passes);
        let uniformity = if self.checks_uniformity(row) { UNIFORMITY_LEVEL } else { 0.0 };
        at_least(least).complement().value() + at_least(most + 1).value() + uniformity
    }

    fn checks_uniformity(self, row: &Histogram) -> bool {
        row.sequences() >= if self == Self::Standard { 55 } else { 10 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The standard's example gives 0.980561 at 1000; sts 2.1.2 prints 8, 96 and 980.
    #[test]
    fn limits_are_the_standards_and_the_programs() {
        let sizes = [0, 1, 10, 100, 1000];
        assert_eq!(sizes.map(|size| Rule::Standard.limits(size).0), [0, 1, 9, 97, 981]);
        assert_eq!(sizes.map(|size| Rule::Report.limits(size).0), [0, 0, 8, 96, 980]);
        assert_eq!(Rule::Report.limits(1000).1, 999);
    }

    /// SciPy's `binom.sf(3, 100, 0.01)` and `binom.sf(4, 100, 0.01)`, plus uniformity's level.
    #[test]
    fn stars_have_their_binomial_chance() {
        let row = Histogram { bins: [10; 10], low: 4 };
        assert!((Rule::Standard.chance_of_star(&row) - 0.018_474).abs() < 1e-6);
        assert!((Rule::Report.chance_of_star(&row) - 0.003_532).abs() < 1e-6);
        assert!(Rule::Standard.stars(&row) && !Rule::Report.stars(&row));
    }
}
