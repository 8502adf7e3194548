//! The batteries, as a campaign sees them.

mod bit_string;
mod crush;
mod engine;
mod health;
mod hunt;
mod nist;
mod paranoid;
pub(crate) mod plain_faults;
mod practrand;
mod reduced_crush;

use std::collections::BTreeMap;
use std::time::Duration;

pub use bit_string::BitString;
pub use crush::{Crush, Size};
pub use engine::Engine;
pub use health::HealthCheck;
pub use hunt::Hunt;
pub use nist::Nist;
pub use paranoid::Paranoid;
pub use practrand::PractRand;
pub use reduced_crush::ReducedCrush;
use rngcrush_core::View;
pub use rngcrush_crush::BitBattery;
use rngcrush_report::About;
use rngcrush_sources::file::{Modulus, Order};
use serde::{Deserialize, Serialize};

use crate::{Error, Run};

/// A battery with its options.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Battery {
    /// SmallCrush, Crush or BigCrush.
    Crush(Crush),
    /// Rabbit or Alphabit.
    BitString(BitString),
    /// NIST SP 800-22.
    Nist(Nist),
    /// Paranoid's tests.
    Paranoid(Paranoid),
    /// The check for broken hardware.
    Health(HealthCheck),
    /// PractRand's `RNG_test`.
    PractRand(PractRand),
    /// Our own open-ended battery.
    Hunt(Hunt),
    /// A scale model of Crush or BigCrush.
    ReducedCrush(ReducedCrush),
}

impl Battery {
    /// Refuses wide numbers, with this `range`, unless it takes them.
    pub fn check_range(&self, range: Option<Modulus>) -> Result<(), Error> {
        let name = self.suite().name();
        match range.filter(|_| !self.suite().takes_wide_numbers()) {
            Some(_) => Err(Error::Usage(format!("{name} takes a --width from 1 to 64; paranoid takes wider numbers"))),
            None => Ok(()),
        }
    }

    /// What it does.
    pub fn suite(&self) -> &dyn Suite {
        match self {
            Self::Crush(crush) => crush,
            Self::BitString(bit_string) => bit_string,
            Self::Nist(nist) => nist,
            Self::Paranoid(paranoid) => paranoid,
            Self::Health(health) => health,
            Self::PractRand(practrand) => practrand,
            Self::Hunt(hunt) => hunt,
            Self::ReducedCrush(reduced) => reduced,
        }
    }
}

/// What a test of the battery with this command is; empty for names that this version does not know.
pub fn describe(battery: &str, test: &str) -> About {
    crush::describe(battery, test)
        .or_else(|| bit_string::describe(battery, test))
        .or_else(|| hunt::describe(battery, test))
        .or_else(|| nist::describe(battery, test))
        .or_else(|| paranoid::describe(battery, test))
        .or_else(|| practrand::describe(battery, test))
        .unwrap_or_default()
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

    /// Whether it takes numbers that have more than 64 bits or a modulus.
    fn takes_wide_numbers(&self) -> bool {
        false
    }

    /// Whether one job gains from more than one thread.
    fn uses_threads(&self) -> bool {
        true
    }

    /// Each of its tests, by its name in results, as a battery of its own. None if they cannot run apart.
    fn each_test(&self) -> Vec<(String, Battery)> {
        Vec::new()
    }

    /// The same in another engine, if it has that one.
    fn in_engine(&self, _engine: Engine) -> Option<Battery> {
        None
    }

    /// How long a job may run by the clock, if the battery stops it.
    fn time_limit(&self) -> Option<Duration> {
        None
    }

    /// The most bytes that a job's threads share, beside what each of them takes.
    fn job_memory(&self, _bits: Option<u64>) -> u64 {
        0
    }

    /// What a job will take, on an input of this many `bits` or an endless one.
    fn estimate(&self, bits: Option<u64>) -> Estimate;

    /// Runs the tests, and adds their results to the record. Input that ends is no error: the tests are "not run".
    fn run(&self, run: &mut Run) -> Result<(), Error>;
}
