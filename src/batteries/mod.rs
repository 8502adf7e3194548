//! The batteries, as a campaign sees them.

mod crush;
mod engine;

use std::collections::BTreeMap;

pub use crush::{Crush, Size};
pub use engine::Engine;
use rngcrush_core::View;
use rngcrush_report::About;
use rngcrush_sources::file::Order;
use serde::{Deserialize, Serialize};

use crate::{Error, Run};

/// A battery with its options.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Battery {
    /// SmallCrush, Crush or BigCrush.
    Crush(Crush),
}

impl Battery {
    /// What it does.
    pub fn suite(&self) -> &dyn Suite {
        match self {
            Self::Crush(crush) => crush,
        }
    }
}

/// What a test of the battery with this command is; empty for names that this version does not know.
pub fn describe(battery: &str, test: &str) -> About {
    crush::describe(battery, test).unwrap_or_default()
}

/// What a job will take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// CPU seconds on a recent core, with a fast generator.
    pub seconds: f64,
    /// The words that it reads.
    pub words: u64,
    /// The most bytes that each thread takes.
    pub memory: u64,
}

/// What every battery provides.
pub trait Suite {
    /// Its command.
    fn name(&self) -> &'static str;

    /// Whose code runs the tests.
    fn engine(&self) -> &'static str {
        "native"
    }

    /// The options that decide its results, by the names of their flags, with their values as the flags take them.
    fn settings(&self) -> BTreeMap<String, String>;

    /// The views that it takes by default, of outputs with this `width`.
    fn default_views(&self, _width: Option<u32>) -> &'static [View] {
        &[View::Full]
    }

    /// The order in which it wants the bits of a list of numbers.
    fn order(&self) -> Order {
        Order::LowestFirst
    }

    /// Whether one job gains from more than one thread.
    fn uses_threads(&self) -> bool {
        true
    }

    /// What a job will take, on an input of this many `bits` or an endless one.
    fn estimate(&self, bits: Option<u64>) -> Estimate;

    /// Runs the tests, and adds their results to the record. Input that ends is no error: the tests are "not run".
    fn run(&self, run: &mut Run) -> Result<(), Error>;
}
