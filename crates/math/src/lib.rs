//! Probability laws and the kernels that the batteries share.

pub mod bits;
pub mod duplicates;
pub mod laws;
pub mod memory;
mod p_value;
mod partition;
pub mod simd;
pub mod sort;
pub mod tally;

pub use p_value::PValue;
