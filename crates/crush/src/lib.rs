//! TestU01's batteries (L'Ecuyer and Simard, 2007), written anew: the same words read and the same p-values.
//!
//! Parameters keep the names of TestU01's guide, but for `reps` (its N) and `l` (its L). A test sees a word w as the
//! real number w / 2³², after dropping its `r` leading bits.

mod batteries;
mod bit_blocks;
mod bit_string;
mod cells;
pub mod families;
mod family;
pub mod goodness;
mod reals;
mod reduced;

pub use batteries::{BIG_CRUSH, BitBattery, BitTest, CRUSH, SMALL_CRUSH};
pub use family::{Demand, Family, Parameters, Words};
pub use reduced::MOST_REDUCED;
