//! The check for broken hardware.

use std::collections::BTreeMap;

use rngcrush_core::{Outcome, Statistic};
use rngcrush_suites::paranoid::check::{Fault, Health};
use rngcrush_suites::paranoid::fill_from;
use serde::{Deserialize, Serialize};

use super::{Battery, Estimate, Suite};
use crate::{Error, Run, TestResult};

/// A long input is checked this many words at a time.
const PART: usize = 1 << 18;

/// SP 800-90B's health tests, and ours for stuck bits and cycles, with each byte as a sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HealthCheck {
    min_entropy: f64,
    bytes: Option<u64>,
}

impl HealthCheck {
    /// For a source that claims `min_entropy` bits a byte, on so many `bytes`; by default a whole file, or 4096.
    pub fn new(min_entropy: f64, bytes: Option<u64>) -> Result<Self, Error> {
        let check = Self { min_entropy, bytes };
        check.health().map(|_| check)
    }

    fn health(&self) -> Result<Health, Error> {
        let refusal = || format!("--min-entropy is above 0 and at most 8 bits a byte, not {}", self.min_entropy);
        Health::claiming(self.min_entropy).ok_or_else(|| Error::Usage(refusal()))
    }

    fn bytes(&self, bits: Option<u64>) -> u64 {
        self.bytes.or(bits.map(|bits| bits / 8)).unwrap_or(Health::BYTES as u64)
    }
}

impl From<HealthCheck> for Battery {
    fn from(check: HealthCheck) -> Self {
        Self::Health(check)
    }
}

impl Suite for HealthCheck {
    fn name(&self) -> &'static str {
        "health"
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let bytes = self.bytes.map(|bytes| ("bytes".into(), bytes.to_string()));
        bytes.into_iter().chain([("min-entropy".into(), self.min_entropy.to_string())]).collect()
    }

    fn uses_threads(&self) -> bool {
        false
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        Estimate { seconds: 1e-9 * self.bytes(bits) as f64, words: self.bytes(bits) / 4, memory: 4 * PART as u64 }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let (health, wanted, first_word) = (self.health()?, self.bytes(run.job.bits()), run.stream.position());
        let (mut fill, mut words, mut done) = (fill_from(&mut run.stream), vec![0; PART], 0);
        let found = loop {
            let asked = (wanted - done).min(4 * PART as u64) as usize;
            let given = (fill(&mut words[..asked.div_ceil(4)])? / 8).min(asked);
            let found = health.each_test(&bytemuck::cast_slice(&words)[..given], wanted);
            let found = found.map(|(test, found)| (test, statistic(found, done)));
            done += given as u64;
            if done == wanted || given < asked || found.iter().any(|(_, found)| found.outcome == Outcome::Fail) {
                break found;
            }
            run.watch.advanced(run.record, done as f64 / wanted as f64)?;
        };
        drop(fill);
        let is_short = done < wanted && (self.bytes.is_some() || !run.job.subject.is_read_once());
        let need = || ("Length", Statistic::not_run("missing bytes", format!("needs {wanted} bytes, and has {done}")));
        let missing = (is_short && found.iter().all(|(_, found)| found.outcome != Outcome::Fail)).then(need);
        let result = |(test, statistic): (&str, _)| {
            let (test, words) = (test.into(), done.div_ceil(4));
            TestResult { test, sequence: 0, first_word, words, seconds: 0.0, statistics: vec![statistic] }
        };
        run.record.results.clear();
        run.record.notes.push(format!("Checked {done} bytes."));
        run.finish(found.into_iter().chain(missing).map(result), 1.0)
    }
}

/// What a test found in the part that begins at byte `start`.
fn statistic(found: Result<(), Fault>, start: u64) -> Statistic {
    match found {
        Err(fault @ Fault::TooShort { .. }) if start == 0 => Statistic::not_run("result", fault.to_string()),
        Ok(()) | Err(Fault::TooShort { .. }) => {
            Statistic { outcome: Outcome::Pass, note: None, ..Statistic::not_run("result", "") }
        }
        Err(fault) if start == 0 => Statistic::failed("result", fault.to_string()),
        Err(fault) => Statistic::failed("result", format!("counting from byte {start}, {fault}")),
    }
}
