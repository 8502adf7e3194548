//! The machinery that turns a recurrence into a fast [`rngcrush_core::Source`].
//!
//! A [`Generator`] gives one output a call. Its [`Bulk`] form gives the same stream in batches, by
//! the engine that suits its algebra:
//!
//! | engine | for | lanes hold |
//! |---|---|---|
//! | [`weyl`], [`congruential`] | a counter or an LCG behind an output function | successive outputs |
//! | [`linear`], [`lanes`] | recurrences over GF(2) | stretches set apart by jump-ahead |
//! | [`twister`] | Mersenne Twisters | successive outputs |
//! | [`counter`] | ciphers in counter mode | whatever the cipher likes |
//! | [`generator`]'s stepper | all others | |

pub mod aligned;
pub mod blocks;
pub mod bulk;
pub mod congruential;
pub mod counter;
pub mod generator;
pub mod lanes;
pub mod linear;
pub mod packed;
pub mod polynomial;
pub mod twister;
pub mod weyl;
pub mod word;

pub use bulk::Bulk;
pub use generator::Generator;
pub use word::{Scalar, Word, Word64};
