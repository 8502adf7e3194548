//! Linear algebra and polynomials over GF(2).
//!
//! Matrices and sequences arrive as bit strings in the layout of [`crate::bits`].

mod berlekamp_massey;
mod carryless;
mod elimination;
pub mod polynomial;
mod rank;

pub use berlekamp_massey::{Jump, Profile, linear_complexities};
pub use rank::{Shape, rank_probabilities, ranks};
