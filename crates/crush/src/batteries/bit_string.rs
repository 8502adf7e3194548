//! What Rabbit and Alphabit share. They size their tests to a string of bits, and each test starts at its first bit.

use std::f64::consts::TAU;

use rngcrush_core::Statistic;
use serde::{Deserialize, Serialize};

use super::{alphabit, rabbit};
use crate::{Family, goodness};

/// One of TestU01's batteries for a string of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BitBattery {
    /// 26 tests of many kinds.
    Rabbit,
    /// 9 tests for the faults of hardware generators.
    Alphabit,
}

impl BitBattery {
    /// The battery whose command is `name`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Rabbit, Self::Alphabit].into_iter().find(|battery| battery.name() == name)
    }

    /// Its command.
    pub fn name(self) -> &'static str {
        ["rabbit", "alphabit"][self as usize]
    }

    /// The shortest string that TestU01 takes.
    pub fn least_bits(self) -> u64 {
        match self {
            Self::Rabbit => 500,
            Self::Alphabit => 64,
        }
    }

    /// Every test in TestU01's order, sized for `bits` bits. Those after the last whole word are not used.
    ///
    /// # Panics
    /// Below [`least_bits`](Self::least_bits).
    pub fn tests(self, bits: u64) -> Vec<BitTest> {
        assert!(bits >= self.least_bits(), "{self:?} needs {} bits", self.least_bits());
        match self {
            Self::Rabbit => rabbit::tests(bits - bits % 32),
            Self::Alphabit => alphabit::tests(bits - bits % 32),
        }
    }
}

/// One test of a [`BitBattery`], at one length.
#[derive(Debug)]
pub struct BitTest {
    /// Unique within its battery, and the same at every length.
    pub name: &'static str,
    /// What it runs.
    pub family: Box<dyn Family>,
    /// Whether the battery runs it at this length. If not, the family's parameters may be ones that it refuses.
    pub applies: bool,
    /// The places of the family's statistics that the battery reports, in its order.
    picks: Vec<usize>,
    /// Whether the sample is large enough for the law to hold as far out as a verdict needs.
    law_holds: bool,
}

impl BitTest {
    pub(super) fn new(name: &'static str, family: impl Family + 'static) -> Self {
        let picks = (0..family.statistics().len()).collect();
        Self { name, family: Box::new(family), applies: true, picks, law_holds: true }
    }

    pub(super) fn run_if(self, applies: bool) -> Self {
        Self { applies, ..self }
    }

    pub(super) fn judged_if(self, law_holds: bool) -> Self {
        Self { law_holds, ..self }
    }

    pub(super) fn reporting(self, picks: &[usize]) -> Self {
        Self { picks: picks.to_vec(), ..self }
    }

    /// The names of the statistics that the battery reports.
    pub fn statistics(&self) -> Vec<&'static str> {
        let names = self.family.statistics();
        self.picks.iter().map(|&pick| names[pick]).collect()
    }

    /// What the battery reports, from what the family `found` in either engine.
    ///
    /// `None` means that the test does not apply, or that it ran past the end of a string of full length.
    pub fn report(&self, found: Option<&[Statistic]>) -> Vec<Statistic> {
        let report = |(&pick, name): (&usize, &str)| {
            let statistic = match found {
                _ if !self.applies => return Statistic::not_applicable(name, "too few bits for this test"),
                None => Statistic::failed(name, "it needed far more bits than a good source does"),
                // Its counts are one a replication, and not classes.
                Some(statistics) if self.family.name() == "ClosePairsBitMatch" => statistics[pick].clone(),
                Some(statistics) => allowing_for_steps(statistics[pick].clone()),
            };
            if self.law_holds { statistic } else { statistic.unjudged("too few bits for its law to hold") }
        };
        self.picks.iter().zip(self.statistics()).map(report).collect()
    }
}

/// With few samples in few classes, good bits often match the expected counts exactly, which chi-square calls impossible.
fn allowing_for_steps(statistic: Statistic) -> Statistic {
    let (Some(p), Some(value), [_, _, ..]) = (statistic.deciding_p(), statistic.value, &statistic.counts[..]) else {
        return statistic;
    };
    // The multinomial chance of these very counts, by Stirling's formula.
    let ln_spread = |count: u64| (TAU * count.max(1) as f64).ln() / 2.0;
    let ln_spreads: f64 = statistic.counts.iter().copied().map(ln_spread).sum();
    let ln_chance = ln_spread(statistic.counts.iter().sum()) - ln_spreads - value / 2.0;
    let corrected = goodness::not_too_even(p, ln_chance).or(statistic.p_corrected);
    statistic.corrected(corrected)
}

/// A sum of products of weights has tails over ten times the normal law's at 1e-10, up to about this many blocks.
pub(super) const LEAST_CORRELATED_BLOCKS: u64 = 500;

/// Splits `samples` into equal replications, one more for every 10⁹, and gives their number and their size.
pub(super) fn split(samples: u64) -> (u64, u64) {
    let reps = 1 + samples / 1_000_000_000;
    (reps, samples / reps)
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::{degenerate, good};
    use rngcrush_core::{Outcome, Stream};

    use super::*;
    use crate::goodness::Classes;

    /// By hand: 15 heads in 30 throws have the chance C(30, 15) / 2³⁰ = 0.1445.
    #[test]
    fn a_perfect_fit_of_few_samples_is_no_failure() {
        let perfect = Classes::merged([15.0, 15.0]).statistic("", &[[15, 15]]);
        assert_eq!(perfect.outcome, Outcome::Fail);
        let tail = allowing_for_steps(perfect).tail().unwrap().value();
        assert!((tail - 0.1445).abs() < 0.002, "{tail}");
        let many = Classes::merged([1000.0; 16]).statistic("", &[[1000; 16]]);
        assert_eq!(allowing_for_steps(many).outcome, Outcome::Fail);
    }

    /// Each run takes fresh bits. Both tails together should give a suspect once in 500.
    #[test]
    fn good_bits_never_fail_short_strings_and_are_seldom_suspect() {
        let mut stream = Stream::new(good(1), 1);
        let cases = [(BitBattery::Alphabit, [64, 256, 1024, 4096]), (BitBattery::Rabbit, [500, 1280, 5024, 16_384])];
        for (battery, lengths) in cases {
            let (mut judged, mut suspect) = (0, 0);
            for test in lengths.into_iter().flat_map(|bits| battery.tests(bits)).filter(|test| test.applies) {
                // These two take milliseconds to set up.
                let runs = if ["MultinomialBitsOver", "PeriodsInStrings"].contains(&test.name) { 50 } else { 1000 };
                for statistic in (0..runs).flat_map(|_| test.report(Some(&test.family.run(&mut stream).unwrap()))) {
                    assert_ne!(statistic.outcome, Outcome::Fail, "{test:?}: {statistic:?}");
                    judged += u32::from(statistic.outcome != Outcome::NotApplicable);
                    suspect += u32::from(statistic.outcome == Outcome::Suspect);
                }
            }
            assert!((judged / 2000..judged / 350).contains(&suspect), "{battery:?}: {suspect} of {judged}");
        }
    }

    #[test]
    fn constant_and_short_period_streams_fail() {
        for battery in [BitBattery::Rabbit, BitBattery::Alphabit] {
            for (bits, stream) in [8192, 1 << 17].into_iter().flat_map(|bits| (0..4).map(move |stream| (bits, stream)))
            {
                let fails = |test: &BitTest| {
                    let found = test.family.run(&mut Stream::new(degenerate().swap_remove(stream).1, 1)).unwrap();
                    test.report(Some(&found)).iter().any(|statistic| statistic.outcome == Outcome::Fail)
                };
                let failures = battery.tests(bits).iter().filter(|test| test.applies && fails(test)).count();
                assert!(failures > 0, "{battery:?} on {bits} bits of {}", degenerate()[stream].0);
            }
        }
    }
}
