//! The two engines of TestU01's batteries.

use std::path::PathBuf;

use rngcrush_core::{Statistic, Stream};
use rngcrush_crush::Family;
use rngcrush_testu01::Worker;
use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::Error;

/// Whose code runs the tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Engine {
    /// Ours.
    Native,
    /// TestU01's own, in a child process.
    TestU01 {
        /// An `rngcrush` executable that was built with TestU01.
        worker: PathBuf,
    },
}

impl Engine {
    /// The argument that makes a worker call [`serve`](Self::serve).
    pub const WORKER_COMMAND: &str = "testu01-worker";

    /// TestU01, with this executable as its own worker; refused if it was built without.
    pub fn linked(this_executable: PathBuf) -> Result<Self, Error> {
        let engine = rngcrush_testu01::is_linked().then_some(Self::TestU01 { worker: this_executable });
        engine.ok_or(Error::TestU01(rngcrush_testu01::Error::NotLinked))
    }

    /// A worker's whole life: runs one test in TestU01 for the process that started this one.
    pub fn serve() -> std::io::Result<()> {
        rngcrush_testu01::serve()
    }

    pub(super) fn name(&self) -> &'static str {
        if *self == Self::Native { "native" } else { "testu01" }
    }

    /// From the native engine's estimate to this one's.
    pub(super) fn adjust(&self, native: Estimate) -> Estimate {
        match self {
            Self::Native => native,
            // TestU01 sorts doubles and hashes cells where we keep narrow keys.
            Self::TestU01 { .. } => {
                Estimate { seconds: native.words as f64 * 20e-9, memory: 4 * native.memory, ..native }
            }
        }
    }

    /// Runs `test`, which has this `number` in `battery`.
    pub(super) fn run(
        &self,
        battery: rngcrush_testu01::Battery,
        number: usize,
        test: &dyn Family,
        stream: &mut Stream,
    ) -> Result<Vec<Statistic>, Error> {
        Ok(match self {
            Self::Native => test.run(stream)?,
            Self::TestU01 { worker } => {
                Worker::new(worker, [Self::WORKER_COMMAND]).run_test(battery, number as u32, test, stream)?.statistics
            }
        })
    }
}
