//! From records to verdicts across seeds, and from both to text, CSV, JSON and HTML.

#[cfg(test)]
mod cases;
pub mod html;
mod lengths;
mod pool;
mod practrand;
mod retest;
pub mod rows;
mod summary;
pub mod text;
mod verdict;

pub use lengths::{Lengths, size};
pub use practrand::OVERALL;
pub use retest::{Retest, Settled};
pub use summary::{Finding, PLAIN_FAULT, SourceSummary, Standing, Summary};
pub use verdict::Verdict;

/// What a test is, for people.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// Its family and parameters, where its name is only a number.
    pub title: String,
    /// What a failure says about a generator.
    pub meaning: String,
}

/// Looks up a test by its battery and its name.
pub type Describe<'a> = &'a dyn Fn(&str, &str) -> About;
