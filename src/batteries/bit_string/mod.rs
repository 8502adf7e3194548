//! Rabbit and Alphabit, in either engine.

mod replay;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use replay::Replay;
use rngcrush_core::{BLOCK, Outcome, ReadError, Statistic, Stream, TestResult, View};
use rngcrush_crush::{BitBattery, BitTest, Words};
use rngcrush_report::About;
use rngcrush_sources::file::Order;
use rngcrush_suites::faults::FaultScanner;
use serde::{Deserialize, Serialize};

use super::plain_faults::layout;
use super::{Battery, Engine, Estimate, Suite};
use crate::{Error, Run};

/// The bits that are taken from a source of unknown length.
const DEFAULT_BITS: u64 = 1 << 25;
/// TestU01 sizes its tests in floating point, which is exact up to here.
const MOST_BITS: u64 = 1 << 50;

/// Rabbit or Alphabit, or some of its tests. As in TestU01's file forms, every test sees the same bits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BitString {
    battery: BitBattery,
    engine: Engine,
    length: Option<u64>,
    /// The chosen tests; empty for all.
    names: BTreeSet<String>,
}

impl BitString {
    /// The whole battery in the native engine, on a whole file or else on 2²⁵ bits.
    pub fn new(battery: BitBattery) -> Self {
        Self { battery, engine: Engine::Native, length: None, names: BTreeSet::new() }
    }

    /// The same on the first `bits` bits.
    pub fn with_length(self, bits: u64) -> Result<Self, Error> {
        let (name, least) = (self.battery.name(), self.battery.least_bits());
        if !(least..=MOST_BITS).contains(&bits) {
            return Err(Error::Usage(format!("{name} takes from {least} to 2^50 bits, not {bits}")));
        }
        Ok(Self { length: Some(bits), ..self })
    }

    /// Only the tests with these names, in any case. A name without its number, such as `MatrixRank`, stands for all.
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let all: Vec<_> = self.battery.tests(DEFAULT_BITS).iter().map(|test| test.name).collect();
        let unknown =
            |name| Error::Usage(format!("{} has no test {name}; it has {}", self.battery.name(), all.join(", ")));
        for wanted in names.iter().map(AsRef::as_ref) {
            let named = |name: &str| name.eq_ignore_ascii_case(wanted);
            let is_meant = |name: &&&str| named(name) || name.split_once('-').is_some_and(|(kind, _)| named(kind));
            let mut meant = all.iter().filter(is_meant).peekable();
            meant.peek().ok_or_else(|| unknown(wanted))?;
            self.names.extend(meant.map(|name| name.to_string()));
        }
        Ok(self)
    }

    /// The same in another engine.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The bits to test, of a source that has this many or is not known to end.
    fn wanted(&self, available: Option<u64>) -> u64 {
        self.length.or(available).unwrap_or(DEFAULT_BITS).clamp(self.battery.least_bits(), MOST_BITS)
    }

    /// The chosen tests with their numbers, sized for `bits` bits.
    fn tests(&self, bits: u64) -> Vec<(usize, BitTest)> {
        let is_chosen = |test: &BitTest| self.names.is_empty() || self.names.contains(test.name);
        (1..).zip(self.battery.tests(bits)).filter(|(_, test)| is_chosen(test)).collect()
    }

    fn run_test(&self, bits: u64, number: usize, test: &BitTest, stream: &mut Stream) -> Result<Vec<Statistic>, Error> {
        if !test.applies {
            return Ok(test.report(None));
        }
        let linked = rngcrush_testu01::Battery::for_bits(self.battery, bits);
        match self.engine.run(linked, number, &*test.family, stream) {
            Err(Error::Read(ReadError::Ended)) if matches!(test.family.demand().words, Words::About { .. }) => {
                Ok(test.report(None))
            }
            found => Ok(test.report(Some(&found?))),
        }
    }
}

fn seconds(test: &BitTest) -> f64 {
    if test.applies { test.family.demand().seconds } else { 0.0 }
}

impl From<BitString> for Battery {
    fn from(bit_string: BitString) -> Self {
        Self::BitString(bit_string)
    }
}

impl Suite for BitString {
    fn name(&self) -> &'static str {
        self.battery.name()
    }

    fn engine(&self) -> &'static str {
        self.engine.name()
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let length = self.length.map(|bits| ("length".into(), bits.to_string()));
        let names = || self.names.iter().cloned().collect::<Vec<_>>().join(",");
        length.into_iter().chain((!self.names.is_empty()).then(|| ("tests".into(), names()))).collect()
    }

    fn order(&self) -> Order {
        Order::HighestFirst
    }

    fn uses_threads(&self) -> bool {
        self.engine == Engine::Native
    }

    fn each_test(&self) -> Vec<(String, Battery)> {
        let alone = |name: &str| Self { names: [name.into()].into(), ..self.clone() }.into();
        self.tests(DEFAULT_BITS).iter().map(|(_, test)| (test.name.into(), alone(test.name))).collect()
    }

    fn in_engine(&self, engine: Engine) -> Option<Battery> {
        Some(self.clone().with_engine(engine).into())
    }

    fn estimate(&self, available: Option<u64>) -> Estimate {
        let (bits, mut sum) = (self.wanted(available), Estimate::default());
        if available.is_some_and(|available| available < bits) {
            return sum;
        }
        for demand in self.tests(bits).iter().filter(|(_, test)| test.applies).map(|(_, test)| test.family.demand()) {
            sum.seconds += demand.seconds;
            sum.words += demand.words.expected();
            sum.memory = sum.memory.max(demand.memory);
        }
        // These tests work on every bit of a word, so TestU01's time follows ours and not the count of words.
        let factor = if self.engine == Engine::Native { 1.0 } else { 20.0 };
        let memory = self.engine.adjust(sum).memory + Replay::memory(bits / 32);
        Estimate { seconds: factor * sum.seconds, memory, ..sum }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let wanted = self.wanted(run.job.bits());
        let replay = Replay::new(run, wanted / 32)?;
        let ended = run.job.subject.is_read_once() && replay.bits() / 32 < wanted / 32;
        // With no length given, a pipe that ends early is taken whole, like a file.
        let bits = if ended { self.wanted(Some(replay.bits())) } else { wanted };
        let (tests, has) = (self.tests(bits), run.job.bits().unwrap_or(replay.bits()));
        if replay.bits() / 32 < bits / 32 || run.job.bits().is_some_and(|available| available < bits) {
            let need = format!("needs {bits} bits, and the input has {has}");
            run.record.results.clear();
            let first_word = run.job.skip;
            return run.finish(tests.iter().map(|(_, test)| not_run(test, first_word, &need)), 1.0);
        }
        let note = format!("Each test reads the same {} bits.", replay.bits());
        if !run.record.notes.contains(&note) {
            run.record.notes.push(note);
        }
        run.record.results.retain(|result| result.statistics.iter().all(|one| one.outcome != Outcome::NotRun));
        let (done, total) = (run.record.results.len(), tests.iter().map(|(_, test)| seconds(test)).sum::<f64>());
        let mut so_far = 0.0;
        for (index, (number, test)) in tests.iter().enumerate() {
            so_far += seconds(test);
            if index >= done {
                // TestU01 makes a word of four bytes of a file, the first of them highest.
                run.stream = replay.open(run, View::LsbByterev)?;
                let result = run.timed(test.name, |stream| self.run_test(bits, *number, test, stream))?;
                let share = if total > 0.0 { so_far / total } else { 1.0 };
                run.finish([TestResult { first_word: run.job.skip, ..result }], share)?;
            }
        }
        if self.names.is_empty() && done <= tests.len() {
            let faults = plain_faults(run, &replay)?;
            run.finish(faults, 1.0)?;
        }
        Ok(())
    }
}

/// Two tests of ours, which name the commonest faults of a file in plain words.
fn plain_faults(run: &Run, replay: &Replay) -> Result<[TestResult; 2], Error> {
    let (first_word, words, start) = (run.job.skip, replay.bits() / 32, Instant::now());
    let (mut stream, mut scanner) = (replay.open(run, View::Lsb)?, FaultScanner::new(layout(run.job), first_word));
    while stream.position() < words {
        scanner.add(stream.read((words - stream.position()).min(BLOCK as u64) as usize)?);
    }
    let (found, seconds) = (scanner.finish(), start.elapsed().as_secs_f64() / 2.0);
    Ok(found.map(|(test, statistic)| TestResult {
        test: test.into(),
        sequence: 0,
        first_word,
        words,
        seconds,
        statistics: vec![statistic],
    }))
}

fn not_run(test: &BitTest, first_word: u64, need: &str) -> TestResult {
    let statistics = test.statistics().into_iter().map(|name| Statistic::not_run(name, need)).collect();
    TestResult { test: test.name.into(), sequence: 0, first_word, words: 0, seconds: 0.0, statistics }
}

pub(super) fn describe(battery: &str, name: &str) -> Option<About> {
    let test = BitBattery::named(battery)?.tests(DEFAULT_BITS).into_iter().find(|test| test.name == name)?;
    Some(About { title: String::new(), meaning: test.family.meaning().into() })
}
