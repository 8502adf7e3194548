//! The batteries for strings of bits.

pub mod faults;
pub mod nist;
