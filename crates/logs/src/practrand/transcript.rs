//! Follows `RNG_test`'s output line by line.

use rngcrush_core::{Outcome, PValue, Statistic, Tails, TestResult};
use rngcrush_report::{OVERALL, size};

use super::row::Row;
use crate::single_spaced;

pub(super) const BANNER: &str = "using PractRand version";
pub(super) const LENGTH: &str = "length=";

/// What `RNG_test` found in the first so many bytes.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The length, as exactly as it was printed.
    pub bytes: u64,
    /// How far the true length may be from that.
    rounding: u64,
    seconds: f64,
    rows: Vec<Row>,
    /// The number of results that were not worth a row.
    unlisted: usize,
}

impl Checkpoint {
    /// Reads "1.500 megabytes (2^20.585 bytes), time= 0.9 seconds".
    fn parse(text: &str) -> Option<Self> {
        let (amount, rest) = text.trim_start().split_once(' ')?;
        let prefix = ["ki", "me", "gi", "te", "pe", "ex"].iter().position(|prefix| rest.starts_with(prefix))?;
        let unit = 1u64 << (10 * (prefix + 1));
        let seconds =
            rest.split_once("time=")?.1.split_whitespace().next()?.parse().ok().filter(|s: &f64| s.is_finite())?;
        let bytes = (amount.parse::<f64>().ok()? * unit as f64) as u64;
        // Powers of two are printed without decimals, and other lengths with three.
        let rounding = if amount.contains('.') { unit / 2000 + 1 } else { 0 };
        Some(Self { bytes, rounding, seconds, rows: Vec::new(), unlisted: 0 })
    }

    /// Whether a length of `bytes` is printed as this one's was.
    pub fn is_at(&self, bytes: u64) -> bool {
        self.bytes.abs_diff(bytes) <= self.rounding
    }

    /// Whether any row says FAIL.
    pub fn failed(&self) -> bool {
        self.rows.iter().any(Row::failed)
    }

    /// The checkpoint as a whole, then its rows by test. Each result covers all the words from `first_word` on.
    pub fn results(&self, sequence: u64, first_word: u64) -> Vec<TestResult> {
        let (length, words, seconds) = (size(self.bytes), self.bytes / 4, self.seconds);
        let result =
            |test: &str, statistics| TestResult { test: test.into(), sequence, first_word, words, seconds, statistics };
        let worst = self.rows.iter().min_by_key(|row| row.rank).map(|row| row.statistic(&length));
        let worst = worst.unwrap_or_else(|| Statistic::new("", 0.0, PValue::HALF, Tails::Both));
        let overall = Statistic {
            name: "results".into(),
            value: Some((self.rows.len() + self.unlisted) as f64),
            p: None,
            note: worst.note.clone().filter(|_| worst.outcome != Outcome::Pass),
            ..worst
        };
        let tests = self.rows.chunk_by(|a, b| a.test() == b.test());
        let tests = tests.map(|rows| result(rows[0].test(), rows.iter().map(|row| row.statistic(&length)).collect()));
        std::iter::once(result(OVERALL, vec![overall])).chain(tests).collect()
    }
}

/// What one run of `RNG_test` has printed so far.
#[derive(Debug, Default)]
pub struct Transcript {
    version: Option<String>,
    test_set: Option<String>,
    /// The generator's name and seed.
    rng: Option<(String, String)>,
    /// A checkpoint has been announced, but its length has not been read.
    announced: bool,
    open: Option<Checkpoint>,
    remark: Option<String>,
}

impl Transcript {
    /// Takes the next line, and gives the checkpoint that it completes.
    pub fn push(&mut self, line: &str) -> Option<Checkpoint> {
        let line = single_spaced(line);
        if let Some((_, version)) = line.split_once(BANNER) {
            self.version = Some(version.trim().into());
        } else if line.starts_with("test set") {
            self.test_set = Some(line);
        } else if let Some(rng) = line.strip_prefix("rng=").or(line.strip_prefix("RNG =")) {
            let (name, seed) = rng.rsplit_once(", seed").unwrap_or((rng, ""));
            self.rng = Some((name.trim().into(), seed.trim_matches(['=', ' ']).into()));
            self.announced = line.starts_with("rng=");
            return self.close_listed();
        } else if let Some(length) = line.strip_prefix(LENGTH) {
            let earlier = self.close_listed();
            self.open = Checkpoint::parse(length);
            (self.announced, self.remark) = (self.open.is_none(), None);
            return earlier;
        } else if line.is_empty() {
            return self.close_listed();
        } else if let Some((start, _)) = line.split_once(" test result(s)") {
            let unlisted = start.rsplit(' ').next()?.parse::<u32>().ok()? as usize;
            // "...and N without anomalies" follows rows; if none could be read, nothing is known.
            let whole = self.open.take_if(|open| !open.rows.is_empty() || start.starts_with("no anomalies"))?;
            return Some(Checkpoint { unlisted, ..whole });
        } else if let (Some(open), Some(row)) = (&mut self.open, Row::parse(&line)) {
            open.rows.push(row);
        } else {
            self.remark = Some(line);
        }
        None
    }

    /// Ends a checkpoint that has a row for every result, and so no count of the others.
    fn close_listed(&mut self) -> Option<Checkpoint> {
        self.open.take_if(|open| !open.rows.is_empty())
    }

    pub(super) fn is_within_checkpoint(&self) -> bool {
        self.announced || self.open.is_some()
    }

    pub(super) fn take_unfinished(&mut self) -> Option<Checkpoint> {
        self.open.take()
    }

    /// The name and seed of the generator, if it is one of PractRand's own.
    pub(super) fn built_in(&self) -> Option<(&str, Option<u64>)> {
        let (name, seed) = self.rng.as_ref().filter(|(name, _)| !name.is_empty() && !name.starts_with("RNG_"))?;
        Some((name, u64::from_str_radix(seed.trim_start_matches("0x"), 16).ok()))
    }

    /// The program's version and set of tests, once it has named them.
    pub fn setup(&self) -> Option<String> {
        Some(format!("PractRand {}, {}", self.version.as_ref()?, self.test_set.as_ref()?))
    }

    /// The last line that was no part of a report, such as a complaint about a flag.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }
}
