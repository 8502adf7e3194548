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
//!
//! | to | see |
//! |---|---|
//! | test a closure, a `rand_core` generator or a file | [`Subject::from_fn`], [`Subject::from_rng`], [`Subject::file`] |
//! | read single results, follow progress, or resume | [`Plan::run`] |
//! | choose a battery | [`batteries`] |
//! | check this build on this machine | [`selftest`] |
//!
//! In a unit test, one call of a [`check`] will do:
//!
//! ```
//! use rngcrush::check::Check;
//! use rngcrush::sources::adapters::rand_core::SeedableRng;
//!
//! Check::UNIT_TEST.rng(&mut rand_pcg::Pcg64::seed_from_u64(1)).assert_passed();
//! assert!(!Check::UNIT_TEST.slice(&b"not random".repeat(1000)).passed());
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
pub mod selftest;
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
