//! The real binary, as users run it.

mod campaign;
mod emit;
mod harness;
mod nist;
mod refusals;
mod speed;
