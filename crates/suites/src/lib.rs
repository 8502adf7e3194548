//! The batteries for strings of bits.
