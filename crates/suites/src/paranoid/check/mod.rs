//! Three sizes of check, each one call on a `rand_core` generator, a reader or a slice.
//!
//! | check | takes | finds |
//! |---|---|---|
//! | [`Check::THOROUGH`] | 100 MB, or all of a reader or slice | what the unit test does, in larger generators |
//! | [`Check::UNIT_TEST`] | 128 KiB | congruential and linear generators, and bias |
//! | [`Health`] | 4 KiB, with no allocation | broken hardware |
//!
//! A good source fails any of them less than once in a million calls.

mod health;

use std::fmt;
use std::io::{self, Read};

pub use health::{Fault, Health};
use rand_core::Rng;
use rngcrush_core::{Outcome, ReadError, Statistic, TestResult};

use super::{Fill, Finding, Found, Plan, Rule, Test};
use crate::faults::{self, Layout};

/// A report lists no more failing tests than this.
const MOST_SHOWN: usize = 6;

/// Paranoid's suite on some amount of data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The bytes in a round. A doubtful test takes as many again, while the input lasts.
    pub bytes: u64,
    /// Whether a reader or a slice is instead tested to its end, and judged once.
    pub takes_all: bool,
    /// When a test is repeated, and when it fails.
    pub rule: Rule,
}

impl Check {
    /// For a test suite: 128 KiB.
    pub const UNIT_TEST: Self = Self { bytes: 128 << 10, takes_all: false, rule: Rule::USUAL };
    /// For a release: 100 MB of a generator, or all of a reader or a slice. [`Read::take`] limits an endless reader.
    pub const THOROUGH: Self = Self { bytes: 100_000_000, takes_all: true, rule: Rule::USUAL };

    /// Tests what `fill_bytes` gives.
    pub fn rng(&self, rng: &mut (impl Rng + ?Sized)) -> Report {
        let fill = &mut |words: &mut [u32]| {
            rng.fill_bytes(bytemuck::cast_slice_mut(words));
            Ok(32 * words.len())
        };
        self.run(fill, false).expect("a generator gives no errors")
    }

    /// Tests a reader's bytes. Its first error ends the check.
    pub fn reader(&self, mut reader: impl Read) -> io::Result<Report> {
        let mut trouble = None;
        let fill = &mut |words: &mut [u32]| {
            let read = read_fully(&mut reader, bytemuck::cast_slice_mut(words));
            read.map(|bytes| 8 * bytes).map_err(|error| ReadError::Broken(trouble.insert(error).to_string()))
        };
        self.run(fill, self.takes_all).map_err(|error| trouble.unwrap_or_else(|| io::Error::other(error)))
    }

    /// Tests these bytes.
    pub fn slice(&self, bytes: &[u8]) -> Report {
        self.reader(bytes).expect("a slice gives no errors")
    }

    fn run(&self, fill: Fill, takes_all: bool) -> Result<Report, ReadError> {
        self.rule.check().unwrap_or_else(|fault| panic!("{fault}"));
        let plan = Plan {
            tests: &Test::ALL,
            rule: self.rule,
            length: (!takes_all).then_some(self.bytes.saturating_mul(8)),
            numbers: None,
            layout: Layout::default(),
            first_word: 0,
            threads: 1,
        };
        plan.run(fill, &mut |_| Ok(())).map(Report)
    }
}

/// Fills `bytes`, short only at the end of the input.
fn read_fully(reader: &mut dyn Read, bytes: &mut [u8]) -> io::Result<usize> {
    io::copy(&mut reader.take(bytes.len() as u64), &mut &mut *bytes).map(|count| count as usize)
}

/// What a check found. It displays as a few lines for people.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a check fails nothing until `assert_passed` or `passed` is called"]
pub struct Report(Finding);

impl Report {
    /// Whether there was enough to test, and nothing failed.
    pub fn passed(&self) -> bool {
        !self.0.failed() && self.with(Outcome::Pass).next().is_some()
    }

    /// Panics with the report, unless it [`passed`](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    /// Every test's statistics, round after round.
    pub fn results(&self) -> &[TestResult] {
        &self.0.results
    }

    /// The relations that gave the source away.
    pub fn found(&self) -> &[Found] {
        &self.0.found
    }

    /// Each result with this outcome among its statistics, and the most extreme of those.
    fn with(&self, outcome: Outcome) -> impl Iterator<Item = (&TestResult, &Statistic)> {
        self.results().iter().filter_map(move |result| {
            let statistics = result.statistics.iter().filter(|statistic| statistic.outcome == outcome);
            Some((result, statistics.reduce(|worst, other| if other.tail() < worst.tail() { other } else { worst })?))
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, mut failures) = (self.0.length / 8, self.with(Outcome::Fail).collect::<Vec<_>>());
        if failures.is_empty() {
            let verdict = if self.passed() { "passed the randomness check" } else { "are too few to check" };
            write!(f, "{bytes} bytes {verdict}")?;
            return self.with(Outcome::NotRun).try_for_each(|(result, statistic)| {
                write!(f, "\n  skipped: {} {}", result.test, statistic.note.as_deref().unwrap_or_default())
            });
        }
        write!(f, "{bytes} bytes are not random; a good source fails this check less than once in a million runs")?;
        // Plain faults explain the most, and then what has a note.
        failures.sort_by_key(|(result, statistic)| (faults::meaning(&result.test).is_none(), statistic.note.is_none()));
        for (result, statistic) in failures.iter().take(MOST_SHOWN) {
            write!(f, "\n  {}", result.test)?;
            statistic.tail().map_or(Ok(()), |p| write!(f, " (p = {p})"))?;
            write!(f, ": {}", super::meaning(&result.test).unwrap_or_default())?;
            statistic.note.as_ref().map_or(Ok(()), |note| write!(f, "\n    {note}"))?;
        }
        match failures.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}
