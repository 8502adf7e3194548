//! SmallCrush, Crush and BigCrush, in either engine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use bytesize::ByteSize;
use rngcrush_core::{Outcome, ReadError, Statistic, TestResult, View};
use rngcrush_crush::{BIG_CRUSH, CRUSH, Demand, Family, SMALL_CRUSH, Words};
use rngcrush_report::About;
use serde::{Deserialize, Serialize};

use super::{Battery, Engine, Estimate, Suite};
use crate::{Error, Run};

/// Which of TestU01's three batteries for generators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Size {
    /// SmallCrush: 10 tests on 0.9 GB.
    Small,
    /// Crush: 96 tests on 135 GB.
    Medium,
    /// BigCrush: 106 tests on 1.4 TB.
    Big,
}

impl Size {
    /// The size whose command is `name`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Small, Self::Medium, Self::Big].into_iter().find(|size| size.name() == name)
    }

    fn name(self) -> &'static str {
        ["smallcrush", "crush", "bigcrush"][self as usize]
    }

    fn linked(self) -> rngcrush_testu01::Battery {
        use rngcrush_testu01::Battery::{BigCrush, Crush, SmallCrush};
        [SmallCrush, Crush, BigCrush][self as usize]
    }

    fn tests(self) -> &'static [&'static dyn Family] {
        [SMALL_CRUSH, CRUSH, BIG_CRUSH][self as usize]
    }

    /// Worked out once: some take a law's whole table, and a plan asks for every job.
    fn demand(self, number: usize) -> Demand {
        static DEMANDS: [OnceLock<Vec<Demand>>; 3] = [const { OnceLock::new() }; 3];
        DEMANDS[self as usize].get_or_init(|| self.tests().iter().map(|test| test.demand()).collect())[number - 1]
    }
}

/// One of the Crush batteries, or some of its tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crush {
    size: Size,
    engine: Engine,
    numbers: BTreeSet<usize>,
}

impl Crush {
    /// The whole battery, in the native engine.
    pub fn new(size: Size) -> Self {
        Self { size, engine: Engine::Native, numbers: (1..=size.tests().len()).collect() }
    }

    /// Only the tests with these numbers, back to back in the battery's order.
    pub fn only(self, numbers: &[usize]) -> Result<Self, Error> {
        let (name, last) = (self.size.name(), self.size.tests().len());
        match numbers.iter().find(|number| !(1..=last).contains(number)) {
            Some(number) => Err(Error::Usage(format!("{name} has no test {number}; its tests are 1 to {last}"))),
            None if numbers.is_empty() => Err(Error::Usage("no test was chosen".into())),
            None => Ok(Self { numbers: numbers.iter().copied().collect(), ..self }),
        }
    }

    /// The same in another engine.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    fn tests(&self) -> impl Iterator<Item = (usize, &'static dyn Family)> {
        self.numbers.iter().map(|&number| (number, self.size.tests()[number - 1]))
    }
}

impl From<Crush> for Battery {
    fn from(crush: Crush) -> Self {
        Self::Crush(crush)
    }
}

impl Suite for Crush {
    fn name(&self) -> &'static str {
        self.size.name()
    }

    fn engine(&self) -> &'static str {
        self.engine.name()
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let numbers = || self.numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        (self.numbers.len() < self.size.tests().len()).then(|| ("tests".into(), numbers())).into_iter().collect()
    }

    fn default_views(&self, width: Option<u32>) -> &'static [View] {
        View::of_words(width.unwrap_or(0))
    }

    fn uses_threads(&self) -> bool {
        self.engine == Engine::Native
    }

    fn each_test(&self) -> Vec<(String, Battery)> {
        let alone = |number| Self { numbers: [number].into(), ..self.clone() }.into();
        self.numbers.iter().map(|&number| (number.to_string(), alone(number))).collect()
    }

    fn in_engine(&self, engine: Engine) -> Option<Battery> {
        Some(self.clone().with_engine(engine).into())
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        let mut sum = Estimate::default();
        for demand in self.numbers.iter().map(|&number| self.size.demand(number)) {
            if bits.is_some_and(|bits| bits / 32 < sum.words + demand.words.expected() / 2) {
                break;
            }
            sum.seconds += demand.seconds;
            sum.words += demand.words.expected();
            sum.memory = sum.memory.max(demand.memory);
        }
        self.engine.adjust(sum)
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let is_done =
            |result: &TestResult| result.statistics.iter().all(|statistic| statistic.outcome != Outcome::NotRun);
        run.record.results.retain(is_done);
        let mut next_word = run.record.results.last().map_or(run.job.skip, |last| last.first_word + last.words);
        let mut ended = match run.stream.skip(next_word - run.job.skip) {
            Err(ReadError::Ended) => true,
            other => other.map(|()| false)?,
        };
        let (done, total, mut seconds) =
            (run.record.results.len(), self.tests().map(|(_, test)| test.demand().seconds).sum::<f64>(), 0.0);
        for (index, (number, test)) in self.tests().enumerate() {
            seconds += test.demand().seconds;
            if index < done {
                continue;
            }
            let in_engine = |stream: &mut _| self.engine.run(self.size.linked(), number, test, stream);
            let ran = if ended { Err(ReadError::Ended.into()) } else { run.timed(number.to_string(), in_engine) };
            let result = match ran {
                Err(Error::Read(ReadError::Ended)) => {
                    // Each test has its own stretch, so none may run on what a starved one left.
                    ended = true;
                    not_run(number, test, next_word)
                }
                other => other?,
            };
            next_word = next_word.saturating_add(if ended { test.demand().words.expected() } else { result.words });
            run.finish([result], seconds / total)?;
        }
        Ok(())
    }
}

fn not_run(number: usize, test: &dyn Family, first_word: u64) -> TestResult {
    let words = test.demand().words;
    let about = if matches!(words, Words::Exactly(_)) { "" } else { "about " };
    let size = ByteSize(first_word.saturating_add(words.expected()).saturating_mul(4)).display().si();
    let need =
        format!("needs {about}{} words from word {first_word} on, so {size} of the view in all", words.expected());
    let statistics = test.statistics().into_iter().map(|name| Statistic::not_run(name, &need)).collect();
    TestResult { test: number.to_string(), sequence: 0, first_word, words: 0, seconds: 0.0, statistics }
}

pub(super) fn describe(battery: &str, test: &str) -> Option<About> {
    let test = Size::named(battery)?.tests().get(test.parse::<usize>().ok()?.checked_sub(1)?)?;
    let telling = test.parameters().into_iter().filter(|(name, _)| ["r", "s", "t", "l"].contains(name));
    let parameters: Vec<_> = telling.map(|(name, value)| format!("{name}={value}")).collect();
    Some(About { title: format!("{} ({})", test.name(), parameters.join(" ")), meaning: test.meaning().into() })
}
