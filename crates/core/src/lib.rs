//! What every battery stands on: sources of words, views of them, a stream that splits over threads, and statistics.

mod packer;
mod reader;
mod source;
mod statistic;
mod stream;
pub mod testing;
mod view;

pub use packer::Packer;
pub use rngcrush_math::PValue;
pub use source::{BLOCK, ReadError, Source};
pub use statistic::{FAIL_BELOW, Outcome, SUSPECT_BELOW, Statistic, Tails, TestResult};
pub use stream::{Cuts, PIECE, Piece, Stream, share_out};
pub use view::{View, Viewed};
