//! An open-ended battery: it reads more and more, and stops at the first failure.
//!
//! A [`Test`] is a list of probes, each of which looks at some bits in one way. A probe gives a proven upper bound on
//! its p-value, never a limit law. [`Hunter::look`] multiplies it by an allowance for the probes, the tests and every
//! length at which a run could stop, so that a good source ever shows a p-value under t with chance at most t.

mod catalogue;
mod collisions;
mod evidence;
mod field;
mod gaps;
mod hunter;
mod linear;
mod probe;
mod spacings;
mod spectra;
#[cfg(test)]
mod tests;
mod tuples;

pub use catalogue::Test;
pub use hunter::{Hunter, LEAST_BYTES, LEAST_MEMORY, MOST_BYTES};
