//! Reading many records.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rngcrush_core::share_out;
use serde::{Deserialize, Serialize};

use crate::file::{at, read};
use crate::{JobKey, Record, StoreError};

pub(crate) const PLAN_PREFIX: &str = "plan-";

/// The jobs of a campaign, written before it starts, so that a job that never ran can be named.
#[derive(Serialize, Deserialize)]
pub(crate) struct Plan {
    pub format: u32,
    pub jobs: Vec<JobKey>,
}

/// What result folders hold.
#[derive(Debug, Default)]
pub struct Contents {
    /// The records.
    pub records: Vec<Record>,
    /// Every job that a campaign set out to run.
    pub planned: Vec<JobKey>,
    /// One message for each file that could not be read, and so is not counted.
    pub damaged: Vec<String>,
}

impl Contents {
    /// Adds a record, or all that a folder and the folders in it hold.
    pub fn add(&mut self, path: &Path) -> Result<(), StoreError> {
        let mut files = Vec::new();
        if fs::metadata(path).map_err(at(path))?.is_dir() {
            gather(path, &mut files)?;
        } else {
            files.push(path.into());
        }
        files.sort();
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let parts = share_out(0..threads, files.len(), |_, index| Self::of_file(&files[index]));
        parts.into_iter().try_for_each(|part| part.map(|part| self.merge(part)))
    }

    /// Adds all that `other` holds.
    pub fn merge(&mut self, other: Self) {
        self.records.extend(other.records);
        self.planned.extend(other.planned);
        self.damaged.extend(other.damaged);
    }

    /// Empty if there is no such file, as when a job has just finished and removed its unfinished record.
    pub(crate) fn of_file(path: &Path) -> Result<Self, StoreError> {
        let mut contents = Self::default();
        let added = if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PLAN_PREFIX)) {
            read(path, |plan: &Plan| plan.format)
                .map(|plan| contents.planned.extend(plan.into_iter().flat_map(|plan| plan.jobs)))
        } else {
            read(path, |record: &Record| record.format).map(|record| contents.records = Vec::from_iter(record))
        };
        match added {
            Err(damage @ StoreError::Damaged { .. }) => contents.damaged.push(damage.to_string()),
            other => other?,
        }
        Ok(contents)
    }
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), StoreError> {
    for entry in fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(at(folder))? {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            gather(&path, files)?;
        } else if path.extension() == Some("json".as_ref()) {
            files.push(path);
        }
    }
    Ok(())
}
