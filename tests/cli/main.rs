//! The real binary, as users run it.

mod bit_string;
mod campaign;
mod emit;
mod harness;
mod input;
mod nist;
mod own_generators;
mod refusals;
mod speed;
