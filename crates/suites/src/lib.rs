//! The batteries for strings of bits.

pub mod faults;
pub mod hunt;
pub mod nist;
pub mod paranoid;
pub mod reference;
