//! Probability laws and the kernels that the batteries share.

pub mod bits;
pub mod laws;
pub mod memory;
mod p_value;
pub mod simd;

pub use p_value::PValue;
