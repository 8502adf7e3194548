//! The built-in generators: a catalogue, and for each a fast [`rngcrush_core::Source`] in every view.
//!
//! ```
//! use rngcrush_core::View;
//!
//! let mut source = rngcrush_generators::find("splitmix64")?.open(12345678, View::Msb)?;
//! let mut words = [0; 2];
//! source.fill(&mut words)?;
//! assert_eq!(words, [0x11D5_CF7B, 0x632C_04CF]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(target_endian = "big")]
compile_error!("the generators store their outputs in the machine's byte order, which must be little-endian");

pub mod answers;
mod builtin;
mod catalogue;
mod engine;
mod entry;
#[cfg(test)]
mod properties;
pub mod speed;
#[cfg(test)]
mod testing;

pub use catalogue::{FindError, catalogue, contenders, find};
pub use entry::{Entry, Jump, OpenError};
use rngcrush_core::Packer;
