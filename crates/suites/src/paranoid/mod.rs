//! The randomness tests of Google's Project Paranoid, with its p-values, and the checks that are built on them.
//!
//! A [`Plan`] runs the tests on a stream, and repeats doubtful ones by its [`Rule`]. The forms of NIST's tests share
//! their code with [`crate::nist`], and with it the bounds that stand in for limit laws in their far tails.

mod balance;
mod bias;
pub mod check;
mod distinguisher;
mod evidence;
mod lattice;
mod linear;
mod measure;
mod numbers;
mod run;
mod test;

pub use distinguisher::Distinguisher;
pub use evidence::Rule;
pub use numbers::Numbers;
pub use run::{Fill, Finding, Found, Plan, fill_from};
pub use test::Test;

/// What a failure of the test with this name says about a source.
pub fn meaning(test: &str) -> Option<&'static str> {
    let own = Test::ALL.into_iter().find(|known| known.to_string() == test);
    own.map(Test::meaning).or_else(|| crate::faults::meaning(test))
}
