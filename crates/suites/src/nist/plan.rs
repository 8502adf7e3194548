//! The tests at one length: which apply, what they share, and their p-values for a sequence.

use std::collections::BTreeSet;

use rngcrush_math::bits::{Excursions, PatternCounter};
use rngcrush_math::spectrum::{PeakCounter, PeakScratch};
use serde::{Deserialize, Serialize};

use super::blocks::{self, LongestRun, MATRIX_BITS, OverlappingTemplate};
use super::patterns::{self, TEMPLATE_BLOCKS};
use super::value::Value;
use super::{Parameters, Test, counts, walks};

/// How far a test applies at some length.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// Its p-values are judged.
    Judged,
    /// It has p-values, but their law does not hold, for this reason.
    Shown(String),
    /// It has none, for this reason.
    Absent(String),
}

impl Scope {
    /// Why it is not judged.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Judged => None,
            Self::Shown(reason) | Self::Absent(reason) => Some(reason),
        }
    }
}

/// One test of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// The test.
    pub test: Test,
    /// How far it applies.
    pub scope: Scope,
    /// The names of its p-values, in NIST's order.
    pub labels: Vec<String>,
}

pub(super) struct Plan {
    pub length: usize,
    pub headings: Vec<Heading>,
    parameters: Parameters,
    templates: Vec<usize>,
    longest_run: LongestRun,
    overlapping: OverlappingTemplate,
    peaks: Option<PeakCounter>,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    patterns: PatternCounter,
    peaks: PeakScratch,
    marks: Vec<u64>,
}

impl Plan {
    pub fn new(length: usize, tests: &BTreeSet<Test>, parameters: Parameters) -> Self {
        let mut plan = Self {
            length,
            headings: Vec::new(),
            parameters,
            templates: patterns::templates(parameters.non_overlapping_template),
            longest_run: LongestRun::new(length),
            overlapping: OverlappingTemplate::new(parameters.overlapping_template),
            peaks: tests.contains(&Test::Fft).then(|| PeakCounter::new(length)),
        };
        let heading = |&test: &Test| Heading { test, scope: plan.scope(test), labels: plan.labels(test) };
        plan.headings = tests.iter().map(heading).collect();
        plan
    }

    /// The limits are the standard's, or else that every count expects five.
    fn scope(&self, test: Test) -> Scope {
        let Parameters { block_frequency, non_overlapping_template: template, linear_complexity, .. } = self.parameters;
        let universal = 1010 * 6 * 64;
        // The least length that gives a p-value, and the least at which its law holds.
        let (least, sound) = match test {
            Test::Frequency | Test::CumulativeSums | Test::Runs => (0, 0),
            Test::BlockFrequency => (block_frequency, block_frequency),
            Test::LongestRun => (LongestRun::SHORTEST_SEQUENCE, LongestRun::SHORTEST_SEQUENCE),
            Test::Rank => (MATRIX_BITS, 38 * MATRIX_BITS),
            Test::Fft => (0, 1000),
            Test::NonOverlappingTemplate => {
                (TEMPLATE_BLOCKS * template, TEMPLATE_BLOCKS * ((5 << template) + template - 1))
            }
            Test::OverlappingTemplate => (OverlappingTemplate::BLOCK, self.overlapping.sound_length() as usize),
            Test::Universal => (universal, universal),
            Test::ApproximateEntropy => (0, 64 << self.parameters.approximate_entropy),
            Test::RandomExcursions | Test::RandomExcursionsVariant => (0, 0),
            Test::Serial => (0, 8 << self.parameters.serial),
            Test::LinearComplexity => (linear_complexity, 200 * linear_complexity),
        };
        let flag = self.parameters.flags().into_iter().find(|(owner, ..)| *owner == test);
        let setting = flag.map_or_else(String::new, |(_, flag, value)| format!(" at --{flag} {value}"));
        let needs = || match sound {
            usize::MAX => format!("no length is enough{setting}"),
            _ => format!("needs sequences of {sound} bits{setting}"),
        };
        match test {
            _ if self.length < least => Scope::Absent(needs()),
            Test::BlockFrequency if block_frequency < 20 => Scope::Shown("needs blocks of 20 bits".into()),
            _ if self.length < sound => Scope::Shown(needs()),
            _ => Scope::Judged,
        }
    }

    fn labels(&self, test: Test) -> Vec<String> {
        let width = self.parameters.non_overlapping_template;
        let states = |reach| walks::states(reach).map(|state| format!("x={state:+}")).collect();
        let names: &[&str] = match test {
            Test::NonOverlappingTemplate => {
                return self.templates.iter().map(|bits| format!("{bits:0width$b}")).collect();
            }
            Test::RandomExcursions => return states(4),
            Test::RandomExcursionsVariant => return states(Excursions::REACH),
            Test::Frequency => &["excess of ones"],
            Test::CumulativeSums => &["forward", "reverse"],
            Test::Runs => &["runs"],
            Test::Fft => &["low frequencies"],
            Test::Universal => &["mean log gap"],
            Test::Serial => &["first difference", "second difference"],
            _ => &["chi-square"],
        };
        names.iter().map(|name| name.to_string()).collect()
    }

    /// The test of each row.
    pub fn rows(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().flat_map(|heading| heading.labels.iter().map(move |_| heading))
    }

    /// A value for each row, where it applies and its test is `wanted`.
    pub fn values(&self, bits: &[u64], wanted: &BTreeSet<Test>, scratch: &mut Scratch) -> Vec<Option<Value>> {
        let (length, parameters) = (self.length, self.parameters);
        let if_wanted = |test, m| wanted.contains(&test).then_some(m);
        let widths = (
            if_wanted(Test::Serial, parameters.serial),
            if_wanted(Test::ApproximateEntropy, parameters.approximate_entropy),
        );
        let (serial, entropy) = patterns::serial_and_entropy((bits, length), widths, &mut scratch.patterns);
        let walk = wanted.iter().any(|test| test.needs_cycles()).then(|| Excursions::of(bits, length));
        let walk = walk.filter(|walk| walk.cycles() >= walks::LEAST_CYCLES);
        let mut values = Vec::with_capacity(self.headings.iter().map(|heading| heading.labels.len()).sum());
        for heading in &self.headings {
            let end = values.len() + heading.labels.len();
            let mut add = |found: &mut dyn Iterator<Item = Value>| values.extend(found.map(Some));
            match (heading.test, &walk) {
                (test, _) if !wanted.contains(&test) || matches!(heading.scope, Scope::Absent(_)) => {}
                (Test::CumulativeSums, _) => add(&mut walks::cumulative_sums(bits, length).into_iter()),
                (Test::NonOverlappingTemplate, _) => {
                    let templates = (&self.templates[..], parameters.non_overlapping_template);
                    add(&mut patterns::non_overlapping_templates((bits, length), templates, &mut scratch.patterns));
                }
                (Test::RandomExcursions, Some(walk)) => {
                    add(&mut walks::states(4).map(|state| walks::excursions(walk, length, state)));
                }
                (Test::RandomExcursionsVariant, Some(walk)) => {
                    add(&mut walks::states(Excursions::REACH).map(|state| walks::excursions_variant(walk, state)));
                }
                (Test::Serial, _) => add(&mut serial.into_iter().flatten()),
                (Test::ApproximateEntropy, _) => values.push(entropy),
                (test, _) => values.push(self.only_value(test, bits, scratch)),
            }
            values.resize(end, None);
        }
        values
    }

    fn only_value(&self, test: Test, bits: &[u64], scratch: &mut Scratch) -> Option<Value> {
        let length = self.length;
        Some(match test {
            Test::Frequency => counts::frequency(bits, length),
            Test::BlockFrequency => blocks::block_frequency(bits, length, self.parameters.block_frequency),
            Test::Runs => counts::runs(bits, length),
            Test::LongestRun => self.longest_run.value(bits, length),
            Test::Rank => blocks::rank(bits, length),
            Test::Fft => counts::spectral(bits, length, self.peaks.as_ref()?, &mut scratch.peaks),
            Test::OverlappingTemplate => self.overlapping.value(bits, length, &mut scratch.marks),
            Test::Universal => counts::universal(bits, length)?,
            Test::LinearComplexity => blocks::linear_complexity(bits, length, self.parameters.linear_complexity),
            _ => return None,
        })
    }
}
