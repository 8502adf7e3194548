//! Results on disk: one record a job, written atomically, in a versioned format.

mod folder;
mod record;

pub use folder::{Contents, Folder, StoreError};
pub use record::{FORMAT, JobKey, Origin, Record, State, digest};
