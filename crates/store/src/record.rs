//! What is kept of a job.

use std::collections::BTreeMap;
use std::fmt;

use rngcrush_core::{Outcome, Statistic, TestResult, View};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The version of the format that this build writes.
pub const FORMAT: u32 = 1;

/// Sixteen hex digits of SHA-256: enough to tell things apart that nobody forges.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

/// Everything that decides a job's results.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobKey {
    /// The battery's command.
    pub battery: String,
    /// Whose code ran the tests.
    pub engine: String,
    /// The generator's name, the file's name or the command.
    pub generator: String,
    /// The hash of the file, program or plug-in, with the options that it was read by.
    pub source_hash: Option<String>,
    /// The view.
    pub view: View,
    /// Files have no seed.
    pub seed: Option<u64>,
    /// The battery's options, by the names of their flags.
    pub settings: BTreeMap<String, String>,
}

impl JobKey {
    /// The setting that marks a retest. No flag takes it.
    pub const RETEST: &str = "retest";

    /// Which round of a retest the job is, if it was run only because an earlier job was suspect.
    pub fn retest(&self) -> Option<u32> {
        self.settings.get(Self::RETEST)?.parse().ok()
    }

    /// A file name that people can read, and that no other job has.
    pub(crate) fn file_stem(&self) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let generator: String = self.generator.chars().map(plain).take(40).collect();
        let seed = self.seed.map_or_else(String::new, |seed| format!("{seed}-"));
        let hash = digest(&serde_json::to_vec(self).expect("a key has only text and numbers"));
        format!("{}-{generator}-{}-{seed}{hash}", self.battery, self.view)
    }
}

impl fmt::Display for JobKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, view {}", self.generator, self.view)?;
        self.seed.map_or(Ok(()), |seed| write!(f, ", seed {seed}"))
    }
}

/// The program and machine that made a record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The version of rngcrush.
    pub version: String,
    /// The hash of the executable. Another build's work is not reused, since a test may have changed.
    pub build: String,
    /// The processor's name.
    pub cpu: String,
    /// The SIMD level.
    pub simd: String,
}

/// How far a job came.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// It is running, or was interrupted.
    Unfinished,
    /// Every test has its result, which may be "not run".
    Finished,
    /// It could not go on, for this reason.
    Error(String),
}

/// One job's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The format's version.
    pub format: u32,
    /// The job.
    pub job: JobKey,
    /// The arguments that name its source on a command line; empty if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<String>,
    /// Who ran it.
    pub origin: Origin,
    /// The hash of the stream's start. Equal streams count as one run, whatever their seeds.
    pub fingerprint: String,
    /// How far it came.
    pub state: State,
    /// What the user should know of how it ran, such as the form in which a file was read.
    pub notes: Vec<String>,
    /// The tests that have ended, in order.
    pub results: Vec<TestResult>,
    /// What else its battery needs to show it, in that battery's own form.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub details: serde_json::Value,
    /// Whether its battery fits itself to the input, so that a test which lacked data leaves nothing undone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_skip: bool,
}

impl Record {
    /// The record of a job that has yet to read its stream.
    pub fn new(job: JobKey, origin: Origin) -> Self {
        let (source, fingerprint, notes, results, details, may_skip) = Default::default();
        let state = State::Unfinished;
        Self { format: FORMAT, job, source, origin, fingerprint, state, notes, results, details, may_skip }
    }

    /// Every statistic, with its test.
    pub fn statistics(&self) -> impl Iterator<Item = (&TestResult, &Statistic)> {
        self.results.iter().flat_map(|result| result.statistics.iter().map(move |statistic| (result, statistic)))
    }

    /// How many statistics have this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.statistics().filter(|(_, statistic)| statistic.outcome == outcome).count()
    }

    /// Why this job cannot count as a pass, if it did not do all its work.
    pub fn shortfall(&self) -> Option<String> {
        let lacked_data = |statistic: &&Statistic| statistic.outcome == Outcome::NotRun;
        let not_run: Vec<_> = self
            .results
            .iter()
            .filter_map(|result| Some((result, result.statistics.iter().find(lacked_data)?)))
            .collect();
        match (&self.state, not_run.first()) {
            (State::Error(reason), _) => Some(reason.clone()),
            (State::Unfinished, _) if self.results.len() == 1 => Some("stopped after 1 test".into()),
            (State::Unfinished, _) => Some(format!("stopped after {} tests", self.results.len())),
            (State::Finished, _) if self.may_skip => None,
            (State::Finished, Some((result, statistic))) => {
                let need = statistic.note.as_deref().unwrap_or("needs more data");
                Some(format!("{} of {} tests not run; test {} {need}", not_run.len(), self.results.len(), result.test))
            }
            (State::Finished, None) if self.count(Outcome::NotApplicable) == self.statistics().count() => {
                Some("no test applies to this input".into())
            }
            (State::Finished, None) => None,
        }
    }
}
