//! Users' own data and generators as sources of words: files, programs, plug-ins, closures and `rand_core` generators.
//!
//! Every source here gives whole outputs; [`rngcrush_core::Viewed`] takes a view of them.

#[cfg(target_endian = "big")]
compile_error!("words are read in the machine's byte order, which must be little-endian");

pub mod adapters;
pub mod amount;
mod bytes;
pub mod child;
pub mod command;
pub mod digest;
pub mod file;
pub mod interleave;
mod numbers;
pub mod os;
pub mod plugin;

pub use numbers::Order;
pub use os::enlarge_pipe;
