//! The randomness tests of Google's Project Paranoid.

use std::collections::BTreeMap;

use rngcrush_core::{Source, Statistic, TestResult};
use rngcrush_report::About;
use rngcrush_suites::faults::Layout;
use rngcrush_suites::paranoid::check::Check;
use rngcrush_suites::paranoid::{self, Numbers, Plan, Rule, Test, fill_from};
use serde::{Deserialize, Serialize};

use super::plain_faults::{drop_lone_passes, layout};
use super::{Battery, Estimate, Suite};
use crate::{Error, Run, Subject};

/// The bits that a round takes of a generator, unless told otherwise.
const USUAL_LENGTH: u64 = 10_000_000;
/// A pipe may never end, so then it is read for at most this many bits.
const MOST_OF_A_PIPE: u64 = 1 << 30;

/// Paranoid's tests and repeat rule, with ours for evenness, lists of numbers and plain faults.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paranoid {
    amount: Amount,
    tests: Vec<Test>,
    rule: Rule,
}

/// How many bits a round takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Amount {
    /// So many. An input that has fewer leaves the job incomplete.
    Exactly(u64),
    /// So many of a generator, and all of a file or a pipe.
    AllOr(u64),
    /// So many or all there are. Even a file gives further rounds.
    AtMost(u64),
}

impl Paranoid {
    /// The `tests` on `length` bits; by default a whole file, up to 2^30 bits of a pipe, or 10^7 of a generator.
    pub fn new(length: Option<u64>, tests: Vec<Test>, rule: Rule) -> Result<Self, Error> {
        rule.check().map_err(Error::Usage)?;
        match length {
            Some(length) if !(100..1 << 60).contains(&length) => {
                Err(Error::Usage(format!("--length is from 100 bits to below 2^60, not {length}")))
            }
            _ => Ok(Self { amount: length.map_or(Amount::AllOr(USUAL_LENGTH), Amount::Exactly), tests, rule }),
        }
    }
}

impl From<Check> for Paranoid {
    fn from(Check { bytes, takes_all, rule }: Check) -> Self {
        let amount = if takes_all { Amount::AllOr } else { Amount::AtMost };
        Self { amount: amount(bytes.saturating_mul(8)), tests: Test::ALL.into(), rule }
    }
}

impl From<Paranoid> for Battery {
    fn from(paranoid: Paranoid) -> Self {
        Self::Paranoid(paranoid)
    }
}

impl Suite for Paranoid {
    fn name(&self) -> &'static str {
        "paranoid"
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let (rule, usual) = (self.rule, Rule::USUAL);
        let names = || self.tests.iter().map(Test::to_string).collect::<Vec<_>>().join(",");
        let settings = [
            match self.amount {
                Amount::AllOr(USUAL_LENGTH) => None,
                Amount::Exactly(length) => Some(("length", length.to_string())),
                amount if amount == Self::from(Check::THOROUGH).amount => Some(("check", "thorough".into())),
                amount if amount == Self::from(Check::UNIT_TEST).amount => Some(("check", "unit".into())),
                Amount::AllOr(length) => Some(("generator-length", length.to_string())),
                Amount::AtMost(length) => Some(("round-length", length.to_string())),
            },
            (self.tests != Test::ALL).then(|| ("tests", names())),
            (rule.repeat_below != usual.repeat_below).then(|| ("repeat-below", format!("{:e}", rule.repeat_below))),
            (rule.fail_below != usual.fail_below).then(|| ("fail-below", format!("{:e}", rule.fail_below))),
            (rule.most_rounds != usual.most_rounds).then(|| ("max-rounds", rule.most_rounds.to_string())),
        ];
        settings.into_iter().flatten().map(|(flag, value)| (flag.into(), value)).collect()
    }

    fn each_test(&self) -> Vec<(String, Battery)> {
        self.tests.iter().map(|&test| (test.to_string(), Self { tests: vec![test], ..*self }.into())).collect()
    }

    fn takes_wide_numbers(&self) -> bool {
        true
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        let length = match self.amount {
            Amount::AllOr(length) => bits.unwrap_or(length),
            Amount::Exactly(length) | Amount::AtMost(length) => length.min(bits.unwrap_or(length)),
        };
        let (seconds, memory) = Plan::cost(length);
        Estimate { seconds, words: length / 32, memory }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let Run { job, stream, record, watch } = run;
        record.results.clear();
        let (is_file, modulus) = (matches!(*job.subject, Subject::File { .. }), job.subject.modulus());
        let first_word = stream.position();
        let mut fair_bits;
        let (numbers, source): (_, &mut dyn Source) = match &modulus {
            Some(modulus) if !job.skip.is_multiple_of(modulus.stride() as u64 / 4) => {
                let words = modulus.stride() / 4;
                return Err(Error::Usage(format!(
                    "each number has {words} words, so --skip must be a multiple of that"
                )));
            }
            Some(modulus) => {
                let (numbers, bits) = Numbers::read(stream, modulus.value())?;
                fair_bits = bits;
                (Some(numbers), &mut fair_bits)
            }
            None => match self.tests.iter().find(|test| test.needs_numbers() && self.tests != Test::ALL) {
                Some(test) => {
                    return Err(Error::Usage(format!(
                        "{test} takes a list of numbers, with --modulus or a --width above 64"
                    )));
                }
                None => (None, stream),
            },
        };
        let is_capped = job.subject.is_read_once() && self.amount == Amount::AllOr(USUAL_LENGTH);
        let (length, needed) = match self.amount {
            Amount::Exactly(length) => (Some(length), length),
            _ if is_capped => (Some(MOST_OF_A_PIPE), 0),
            Amount::AllOr(_) if is_file => (None, 0),
            Amount::AllOr(length) | Amount::AtMost(length) => (Some(length), if is_file { 0 } else { length }),
        };
        let is_fixed = is_capped || job.bits().is_some() && !matches!(self.amount, Amount::AtMost(_));
        let plan = Plan {
            tests: &self.tests,
            rule: if is_fixed { Rule { most_rounds: 1, ..self.rule } } else { self.rule },
            length,
            numbers: numbers.as_ref(),
            layout: match &numbers {
                Some(numbers) => Layout { width: Some(numbers.fair_bits()), ..Layout::default() },
                None => layout(job),
            },
            first_word,
            threads: watch.threads(),
        };
        let total = length.or(job.bits()).unwrap_or(u64::MAX).max(1) as f64;
        let finding =
            plan.run(&mut fill_from(source), &mut |bits| watch.advanced(record, 0.9 * bits as f64 / total))?;

        // A file or a pipe is repeated while it lasts, but a generator that ends has broken.
        let lack = match finding.short_repeat.filter(|_| !is_file) {
            _ if finding.failed() => None,
            Some(had) => Some(format!(
                "needs {needed} more bits to repeat a doubtful test, and has {had} (a file or a pipe may end sooner)"
            )),
            None => (finding.length < needed).then(|| format!("needs {needed} bits, and has {}", finding.length)),
        };
        if is_capped && finding.length == MOST_OF_A_PIPE {
            record.notes.push("Any more input was not read; --length sets how much is.".into());
        }
        record.details = serde_json::json!({ "length": finding.length, "distinguishers": finding.found });
        record.results = finding.results;
        record.may_skip = drop_lone_passes(record) && lack.is_none();
        if let Some(lack) = lack {
            let need = Statistic::not_run("missing bits", lack);
            let test = "Length".into();
            let result = TestResult { test, sequence: 0, first_word, words: 0, seconds: 0.0, statistics: vec![need] };
            record.results.insert(0, result);
        }
        watch.advanced(record, 1.0)
    }
}

pub(super) fn describe(battery: &str, test: &str) -> Option<About> {
    let meaning = paranoid::meaning(test).filter(|_| battery == "paranoid")?;
    Some(About { title: String::new(), meaning: meaning.into() })
}
