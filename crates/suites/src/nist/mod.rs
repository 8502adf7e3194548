//! NIST SP 800-22, with the p-values of its reference program, sts 2.1.2.
//!
//! A [`Request`] and the [`Extent`] of the input settle the length and the number of sequences. [`assess`] then gives
//! each sequence's p-values as it goes, and keeps only a tally of each row. From those come NIST's own [`report`], the
//! standard's [`Rule`], and our verdict.

pub(crate) mod blocks;
pub(crate) mod counts;
pub(crate) mod patterns;
mod plan;
mod report;
mod request;
mod rule;
mod run;
mod sequences;
mod tally;
pub(crate) mod value;
mod verdict;
pub(crate) mod walks;

pub use plan::{Heading, Scope};
pub use report::report;
pub use request::{Extent, Parameters, Request, Test};
pub use rule::Rule;
pub use run::{Assessment, Finding, Sequence, assess};
pub use tally::{Histogram, Row};
