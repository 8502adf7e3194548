//! Scale models of Crush and BigCrush, for calibration.

use std::collections::BTreeMap;

use rngcrush_crush::{BIG_CRUSH, CRUSH, Family, MOST_REDUCED};
use serde::{Deserialize, Serialize};

use super::{Battery, Crush, Engine, Estimate, Size, Suite};
use crate::{Error, Run};

/// Tests of Crush or BigCrush with smaller samples and tables. They check the laws, and say little of a generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReducedCrush {
    whole: Crush,
    divisor: u64,
}

impl ReducedCrush {
    /// The tests of `whole`, each with about 1/`divisor` of its work.
    pub fn new(whole: Crush, divisor: u64) -> Result<Self, Error> {
        if Size::named(whole.name()) == Some(Size::Small) || whole.engine() != Engine::Native.name() {
            return Err(Error::Usage("only crush and bigcrush have reduced sizes, in the native engine".into()));
        }
        if !(1..=MOST_REDUCED).contains(&divisor) {
            return Err(Error::Usage(format!("--reduce is from 1 to {MOST_REDUCED}, not {divisor}")));
        }
        Ok(Self { whole, divisor })
    }

    fn tests(&self) -> impl Iterator<Item = (String, Box<dyn Family>)> {
        let table = if Size::named(self.name()) == Some(Size::Big) { BIG_CRUSH } else { CRUSH };
        self.whole.each_test().into_iter().map(move |(number, _)| {
            let index = number.parse::<usize>().expect("these tests have numbers") - 1;
            (number, table[index].reduced(self.divisor))
        })
    }
}

impl From<ReducedCrush> for Battery {
    fn from(reduced: ReducedCrush) -> Self {
        Self::ReducedCrush(reduced)
    }
}

impl Suite for ReducedCrush {
    fn name(&self) -> &'static str {
        self.whole.name()
    }

    fn settings(&self) -> BTreeMap<String, String> {
        self.whole.settings().into_iter().chain([("reduce".into(), self.divisor.to_string())]).collect()
    }

    fn estimate(&self, _bits: Option<u64>) -> Estimate {
        self.tests().map(|(_, test)| test.demand()).fold(Estimate::default(), |sum, demand| Estimate {
            seconds: sum.seconds + demand.seconds,
            words: sum.words + demand.words.expected(),
            memory: sum.memory.max(demand.memory),
        })
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let results = self.tests().map(|(number, test)| run.timed(number, |stream| Ok(test.run(stream)?)));
        let results = results.collect::<Result<Vec<_>, _>>()?;
        run.record.results.clear();
        run.finish(results, 1.0)
    }
}
