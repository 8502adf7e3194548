//! Users' own data and generators as sources of words.

mod bytes;
pub mod digest;
pub mod file;

pub use bytes::enlarge_pipe;
