//! Probability laws and the kernels that the batteries share.

pub mod bits;
pub mod duplicates;
pub mod gf2;
pub mod laws;
pub mod memory;
mod p_value;
mod partition;
pub mod simd;
pub mod sort;
pub mod spectrum;
pub mod tally;
#[cfg(test)]
mod test_bits;

pub use p_value::PValue;
