//! Tests the tests: runs a battery many times on a good generator, and checks the law of each statistic's p-values.
//!
//! ```
//! use rngcrush::batteries::{BitBattery, BitString};
//! use rngcrush::calibrate::{CIPHER, Calibration};
//! use rngcrush::Subject;
//!
//! let alphabit = BitString::new(BitBattery::Alphabit).with_length(50_000)?;
//! let findings = Calibration::new(alphabit.into(), Subject::generator(CIPHER)?, 1..=100, None)?.run(&|| ())?;
//! assert!(!findings.rows.iter().any(|row| row.is_off()));
//! # Ok::<(), rngcrush::Error>(())
//! ```

mod tally;

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use tally::Tally;
pub use tally::{Fit, Law};

use rngcrush_core::Tails;

use crate::{Battery, Campaign, Error, Event, Job, Outcome, PValue, Plan, Record, Statistic, Subject, View};

/// The generator that stands for true randomness.
pub const CIPHER: &str = "aesctr";
/// The most chance that right laws give a finding of one kind, in all of a battery's statistics together.
pub const FALSE_ALARMS: f64 = 1e-3;
/// The most runs that a calibration takes.
pub const MOST_RUNS: u64 = 1_000_000_000;
/// Records are held until a batch ends, and threads wait for its last job.
const BATCH_A_THREAD: usize = 32;

/// One statistic over all the runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its test.
    pub test: String,
    /// Its name.
    pub statistic: String,
    /// How many times it was judged.
    pub values: u64,
    /// How many times it failed.
    pub failures: u64,
    /// The p-values that decide.
    pub judged: Fit,
    /// The reference program's p-values, where they were ever corrected.
    pub reference: Option<Fit>,
}

impl Row {
    /// Whether it misjudges the generator: it failed, or was suspect significantly too often.
    pub fn is_off(&self) -> bool {
        self.failures > 0 || self.judged.is_suspect_too_often
    }
}

/// What the runs show.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// A row for each statistic that was ever judged.
    pub rows: Vec<Row>,
    /// The tests that have no row, because they never applied.
    pub unjudged: Vec<String>,
}

/// One battery on many seeds of one generator. Nothing has run yet.
pub struct Calibration {
    /// The first batch, which is the pattern of the others.
    plan: Plan,
    seeds: RangeInclusive<u64>,
}

impl Calibration {
    /// One run for each of the `seeds`, on whole outputs, with at most so many `threads` or else all cores.
    pub fn new(
        battery: Battery,
        subject: Subject,
        seeds: RangeInclusive<u64>,
        threads: Option<usize>,
    ) -> Result<Self, Error> {
        if seeds.is_empty() || seeds.end() - seeds.start() >= MOST_RUNS {
            return Err(Error::Usage(format!("--runs is from 1 to {MOST_RUNS}")));
        }
        let battery = match battery {
            Battery::Nist(nist) => nist.with_each_sequence().into(),
            other => other,
        };
        let batch = threads.unwrap_or_else(crate::machine::cores).saturating_mul(BATCH_A_THREAD).min(1 << 14);
        let first = seeds.clone().take(batch).collect();
        let campaign =
            Campaign { views: vec![View::Full], seeds: first, parallel: true, threads, ..Campaign::default() };
        Ok(Self { plan: Plan::new(battery, vec![subject], campaign)?, seeds })
    }

    /// How many runs it has.
    pub fn runs(&self) -> u64 {
        self.seeds.end() - self.seeds.start() + 1
    }

    /// Roughly the seconds that they will take.
    pub fn seconds(&self) -> f64 {
        self.plan.seconds() / self.plan.jobs.len() as f64 * self.runs() as f64
    }

    /// The most bytes that they take, however many they are.
    pub fn memory(&self) -> u64 {
        self.plan.memory
    }

    /// Does the runs, and calls `finished` after each.
    pub fn run(&self, finished: &(dyn Fn() + Sync)) -> Result<Findings, Error> {
        let (pattern, mut seeds, ledger) = (&self.plan.jobs[0], self.seeds.clone(), Mutex::new(Ledger::default()));
        let lock = || ledger.lock().expect("counting does not panic");
        let hear = |event: Event| match event {
            Event::Passing(_, results) => {
                let mut ledger = lock();
                for result in results {
                    result.statistics.iter().for_each(|statistic| ledger.add(&result.test, statistic));
                }
            }
            Event::Finished(..) => finished(),
            _ => {}
        };
        while !seeds.is_empty() {
            let jobs =
                seeds.by_ref().take(self.plan.jobs.len()).map(|seed| Job { seed: Some(seed), ..pattern.clone() });
            for record in self.plan.follow_up(jobs.collect())?.run(&hear)?.records {
                if let Some(shortfall) = record.shortfall() {
                    return Err(Error::Usage(format!("{} is incomplete: {shortfall}", record.job)));
                }
                lock().add_record(&pattern.battery, &record);
            }
        }
        let ledger = lock();
        let rows = ledger.rows();
        let tests = ledger.0.iter().map(|(test, _)| test);
        let unjudged = tests.filter(|&test| rows.iter().all(|row| row.test != *test)).cloned().collect();
        Ok(Findings { rows, unjudged })
    }
}

/// The counts so far, by test and statistic, in the battery's order.
#[derive(Default)]
struct Ledger(Vec<(String, Vec<(String, Counts)>)>);

#[derive(Default)]
struct Counts {
    tails: Option<Tails>,
    failures: u64,
    judged: Tally,
    reference: Tally,
}

fn entry<'a, T: Default>(list: &'a mut Vec<(String, T)>, name: &str) -> &'a mut T {
    let index = list.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
        list.push((name.into(), T::default()));
        list.len() - 1
    });
    &mut list[index].1
}

impl Ledger {
    /// Takes one value of each statistic, since those of one run depend on each other.
    fn add_record(&mut self, battery: &Battery, record: &Record) {
        for (result, statistic) in record.statistics().filter(|(result, _)| result.sequence == 0) {
            let test = &*result.test;
            match battery {
                Battery::Hunt(_) => self.add_checkpoints(test, record),
                // No reference takes the least p-value of many sequences at face value.
                Battery::Nist(_) if statistic.name.ends_with("worst sequence") => {
                    self.add(test, &Statistic { p: statistic.deciding_p(), ..statistic.clone() });
                }
                _ => self.add(test, statistic),
            }
        }
    }

    /// Hunt's p-value holds for the worst of its checkpoints, and is nearly always 1. The bound at one length, before
    /// the allowances for lengths and tests, is the sharper check.
    fn add_checkpoints(&mut self, test: &str, record: &Record) {
        entry(&mut self.0, test);
        let looks = record.statistics().filter(|(result, look)| result.test == test && look.tail().is_some());
        let looks: Vec<_> = looks.map(|(_, look)| look).collect();
        if let Some(worst) = looks.iter().reduce(|worst, look| if look.tail() < worst.tail() { look } else { worst }) {
            self.add(test, worst);
        }
        if let Some(value) = looks.last().and_then(|last| last.value) {
            self.add(test, &Statistic::new("last bound", value, PValue::from_ln(-value * LN_10), Tails::Low));
        }
    }

    fn add(&mut self, test: &str, statistic: &Statistic) {
        let counts = entry(entry(&mut self.0, test), &statistic.name);
        let has_failed = statistic.outcome == Outcome::Fail;
        if let Some(p) = statistic.deciding_p().or(has_failed.then_some(PValue::ZERO)) {
            counts.tails = statistic.p.map(|_| statistic.tails).or(counts.tails);
            counts.failures += u64::from(has_failed);
            counts.judged.add(p);
            counts.reference.add(statistic.p.unwrap_or(p));
        }
    }

    fn rows(&self) -> Vec<Row> {
        let all = self.0.iter().flat_map(|(test, statistics)| statistics.iter().map(move |each| (test, each)));
        let judged: Vec<_> = all.filter(|(_, (_, counts))| counts.judged.count > 0).collect();
        let significance = FALSE_ALARMS / judged.len() as f64;
        let row = |(test, (statistic, counts)): (&String, &(String, Counts))| {
            let fit = |tally: &Tally| tally.fit(counts.tails.unwrap_or(Tails::Low), significance);
            Row {
                test: test.clone(),
                statistic: statistic.clone(),
                values: counts.judged.count,
                failures: counts.failures,
                judged: fit(&counts.judged),
                reference: (counts.reference != counts.judged).then(|| fit(&counts.reference)),
            }
        };
        judged.into_iter().map(row).collect()
    }
}
