//! Finds out whether a random number generator is any good.
//!
//! A [`Plan`] crosses [`Subject`]s with views and seeds under one [`Battery`]; running it gives a [`Record`] for each
//! job, and a [`Summary`] of them gives the verdicts.
//!
//! ```
//! use rngcrush::batteries::{Crush, Size};
//! use rngcrush::{Campaign, Plan, Subject, Summary, View};
//!
//! // Linear complexity of the top bit, which bit reversal makes the output's lowest.
//! let battery = Crush::new(Size::Big).only(&[80])?;
//! let campaign = Campaign { views: vec![View::LsbBitrev], ..Campaign::default() };
//! let plan = Plan::new(battery.into(), vec![Subject::generator("xoroshiro128plus")?], campaign)?;
//! assert!(Summary::new(&plan.run(&|_| ())?).failed());
//! # Ok::<(), rngcrush::Error>(())
//! ```

pub mod batteries;
pub mod calibrate;
mod error;
mod job;
mod machine;
mod plan;
pub mod plugin;
pub mod repeat;
pub mod reproduce;
mod schedule;
pub mod seeds;
mod settle;
pub mod slurm;
mod subject;

pub use batteries::Battery;
pub use error::Error;
pub use job::{Job, Run, Watch};
pub use machine::origin;
pub use plan::{Campaign, Plan, Shard};
pub use rngcrush_core::{BLOCK, Outcome, PValue, ReadError, Source, Statistic, TestResult, View};
pub use rngcrush_generators as generators;
pub use rngcrush_logs as logs;
pub use rngcrush_math::simd::check_environment;
pub use rngcrush_report::{self as report, Standing, Summary};
pub use rngcrush_sources as sources;
pub use rngcrush_store::{self as store, Record};
pub use rngcrush_suites as suites;
pub use rngcrush_suites::paranoid::check;
pub use schedule::Event;
pub use settle::{Confirmation, Runner};
pub use subject::Subject;
