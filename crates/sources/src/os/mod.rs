//! What differs between operating systems. Each file here offers the same items.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod this;

pub(crate) use this::{Group, PatientPipe, read_at};
pub use this::{duplicate, enlarge_pipe, is_crash, private_stdout};
