//! Reading and writing one file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error};

use crate::FORMAT;

/// A file that is being written has a name between these.
const DRAFT_PREFIX: &str = ".rngcrush-";
const DRAFT_SUFFIX: &str = ".part";

/// A file is held in memory to be parsed. The plan of the largest campaign takes about a fifth of this.
const MOST_BYTES: u64 = 1 << 30;

/// Why a folder or a file in it could not be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The system refused.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The file is not a whole record.
    #[error("{} is damaged: {source}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: serde_json::Error,
    },
    /// A later rngcrush wrote the file.
    #[error("{} has format {format}, and this rngcrush reads only up to format {FORMAT}; upgrade it", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        format: u32,
    },
}

pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { path: path.into(), source }
}

/// The file's content, whose version `format` tells; nothing if there is no such file.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, format: impl Fn(&T) -> u32) -> Result<Option<T>, StoreError> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let damaged = |source| StoreError::Damaged { path: path.into(), source };
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.map_err(at(path))?,
    };
    let size = file.metadata().map_err(at(path))?.len();
    if size > MOST_BYTES {
        return Err(damaged(Error::custom(format!("no record or plan has more than {} GiB", MOST_BYTES >> 30))));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MOST_BYTES).read_to_end(&mut bytes).map_err(at(path))?;
    // Checking the encoding once is quicker than string by string.
    let parsed = str::from_utf8(&bytes).map_or_else(|_| serde_json::from_slice(&bytes), serde_json::from_str);
    let header = || serde_json::from_slice(&bytes).map_or(FORMAT, |header: Header| header.format);
    match parsed.as_ref().map_or_else(|_| header(), format) {
        format if format > FORMAT => Err(StoreError::Newer { path: path.into(), format }),
        _ => parsed.map(Some).map_err(damaged),
    }
}

/// A reader sees the old file or the whole new one, even after a power cut.
pub(crate) fn write(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
    let path = folder.join(name);
    let write = || loop {
        // Made by `create_new`, it has the user's usual permissions; a temporary file is private.
        let create = |path: &Path| File::create_new(path);
        let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).make_in(folder, create)?;
        // The lock keeps `sweep` off. If that came first, or the file system has no locks, we write again.
        let _ = draft.as_file().try_lock();
        let written = draft.as_file_mut().write_all(bytes).and_then(|()| draft.as_file().sync_all());
        match written.and_then(|()| Ok(draft.persist(&path)?)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) => {}
            Err(error) => return Err(error),
            Ok(_) => return if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) },
        }
    };
    write().map_err(at(&path))
}

/// Removes the drafts that killed processes left.
pub(crate) fn sweep(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX);
        if entry.file_name().to_str().is_some_and(is_draft)
            && let Ok(draft) = File::options().write(true).open(entry.path())
            && !matches!(draft.try_lock(), Err(fs::TryLockError::WouldBlock))
        {
            // Another sweep may have come first.
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_only_our_abandoned_drafts() {
        let dir = tempfile::tempdir().unwrap();
        let paths = [".rngcrush-dead.part", ".rngcrush-live.part", "download.part"].map(|name| dir.path().join(name));
        let files = paths.each_ref().map(|path| File::create(path).unwrap());
        files[1].lock().unwrap();
        sweep(dir.path()).unwrap();
        assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
    }
}
