//! What must hold of each parser on any bytes. The targets in `fuzz/` and this crate's property tests both call it.
//!
//! Each function goes through a real file, panics if something does not hold, and says whether the bytes were accepted.

mod input;
mod results;

use std::io::Write;

pub use input::input;
pub use results::{logs, records};
use tempfile::NamedTempFile;

fn file_of(bytes: &[u8], prefix: &str, suffix: &str) -> NamedTempFile {
    let mut file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile().expect("a file can be made");
    file.write_all(bytes).expect("the file can be written");
    file
}
