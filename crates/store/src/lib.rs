//! Results on disk: one record a job, written atomically, in a versioned format.

#[cfg(test)]
mod cases;
mod contents;
mod file;
mod folder;
mod record;

pub use contents::Contents;
pub use file::StoreError;
pub use folder::Folder;
pub use record::{FORMAT, JobKey, Origin, Record, State, digest};
