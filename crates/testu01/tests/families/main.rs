//! Every native family against linked TestU01, at small sizes.

#[path = "../common/mod.rs"]
mod common;
mod harness;

mod algebra;
mod bit_strings;
mod cells;
mod rabbit;
mod reals;
