//! A folder of records, which several processes may share.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{FORMAT, JobKey, Record, digest};

const PLAN_PREFIX: &str = "plan-";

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

fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { path: path.into(), source }
}

/// The jobs of a campaign, written before it starts, so that a job that never ran can be named.
#[derive(Serialize, Deserialize)]
struct Plan {
    format: u32,
    jobs: Vec<JobKey>,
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
        if fs::metadata(path).map_err(at(path))?.is_dir() {
            let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(at(path))?;
            let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
            let wanted = |entry: &fs::DirEntry| is_folder(entry) || entry.path().extension() == Some("json".as_ref());
            let mut paths: Vec<_> = entries.into_iter().filter(wanted).map(|entry| entry.path()).collect();
            paths.sort();
            return paths.iter().try_for_each(|path| self.add(path));
        }
        let added = if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PLAN_PREFIX)) {
            read(path, |plan: &Plan| plan.format).map(|plan| self.planned.extend(plan.jobs))
        } else {
            read(path, |record: &Record| record.format).map(|record| self.records.push(record))
        };
        match added {
            Err(damage @ StoreError::Damaged { .. }) => self.damaged.push(damage.to_string()),
            other => other?,
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(path: &Path, format: impl Fn(&T) -> u32) -> Result<T, StoreError> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let bytes = fs::read(path).map_err(at(path))?;
    let parsed = serde_json::from_slice(&bytes);
    let header = || serde_json::from_slice(&bytes).map_or(FORMAT, |header: Header| header.format);
    match parsed.as_ref().map_or_else(|_| header(), format) {
        format if format > FORMAT => Err(StoreError::Newer { path: path.into(), format }),
        _ => parsed.map_err(|source| StoreError::Damaged { path: path.into(), source }),
    }
}

/// A results folder that is open for writing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// Makes the folder if need be, and checks that it takes files, before any long work.
    pub fn create(path: &Path) -> Result<Self, StoreError> {
        fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path)).map_err(at(path))?;
        Ok(Self { path: path.into() })
    }

    /// The job's record, if it has one.
    pub fn load(&self, job: &JobKey) -> Result<Option<Record>, StoreError> {
        match read(&self.path.join(job.file_name()), |record: &Record| record.format) {
            Err(StoreError::Io { source, .. }) if source.kind() == io::ErrorKind::NotFound => Ok(None),
            loaded => Ok(Some(loaded?).filter(|record| record.job == *job)),
        }
    }

    /// Writes a record in place of its job's earlier one.
    pub fn save(&self, record: &Record) -> Result<(), StoreError> {
        self.write(&record.job.file_name(), record)
    }

    /// Notes the jobs of a campaign.
    pub fn save_plan(&self, jobs: Vec<JobKey>) -> Result<(), StoreError> {
        let names: String = jobs.iter().map(JobKey::file_name).collect();
        self.write(&format!("{PLAN_PREFIX}{}.json", digest(names.as_bytes())), &Plan { format: FORMAT, jobs })
    }

    /// A reader sees the old file or the whole new one, even after a power cut.
    fn write(&self, name: &str, content: &impl Serialize) -> Result<(), StoreError> {
        let path = self.path.join(name);
        let write = || {
            let create = |path: &Path| fs::File::create_new(path);
            // Made by `create_new`, it has the user's usual permissions; a temporary file is private.
            let mut file = tempfile::Builder::new().suffix(".part").make_in(&self.path, create)?;
            file.write_all(&serde_json::to_vec(content)?)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            if cfg!(unix) { fs::File::open(&self.path)?.sync_all() } else { Ok(()) }
        };
        write().map_err(at(&path))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::{Outcome, PValue, View};

    use super::*;

    /// A record as format 1 has it. Every later version must open this text.
    const FORMAT_1: &str = r#"{"format":1,"job":{"battery":"bigcrush","engine":"native","generator":"../a b",
        "source_hash":null,"view":"lsb-bitrev","seed":18446744073709551615,"settings":{"tests":"80"}},
        "origin":{"version":"0.1.0","build":"0","cpu":"any","simd":"avx2"},"fingerprint":"f","state":"finished",
        "notes":[],"results":[{"test":"80","sequence":0,"first_word":0,"words":400020,"seconds":0.5,"statistics":[
        {"name":"jumps","value":64.0,"p":{"log_odds":11512.925464970229},"tails":"both","outcome":"fail"}]}]}"#;

    fn saved() -> (tempfile::TempDir, Folder, Record) {
        let dir = tempfile::tempdir().unwrap();
        let (folder, record) = (Folder::create(dir.path()).unwrap(), serde_json::from_str(FORMAT_1).unwrap());
        folder.save(&record).unwrap();
        (dir, folder, record)
    }

    #[test]
    fn a_record_comes_back_whole_and_only_for_its_own_job() {
        let (_dir, folder, record) = saved();
        let loaded = folder.load(&record.job).unwrap().unwrap();
        assert_eq!(loaded, record);
        assert_eq!((loaded.job.seed, loaded.count(Outcome::Fail)), (Some(u64::MAX), 1));
        assert_eq!(loaded.results[0].statistics[0].tail(), Some(PValue::from_ln(-11512.925464970229)));
        assert_eq!(folder.load(&JobKey { view: View::Msb, ..record.job }).unwrap(), None);
    }

    #[test]
    fn a_damaged_record_is_named_and_not_counted() {
        let (dir, folder, record) = saved();
        fs::write(dir.path().join(record.job.file_name()), &FORMAT_1[..200]).unwrap();
        assert!(matches!(folder.load(&record.job), Err(StoreError::Damaged { .. })));
        let mut contents = Contents::default();
        contents.add(dir.path()).unwrap();
        assert!(contents.records.is_empty());
        assert!(contents.damaged[0].contains(&record.job.file_name()));
    }

    #[test]
    fn a_newer_format_is_refused_whether_or_not_it_parses() {
        let (dir, _folder, _record) = saved();
        for text in [FORMAT_1.replace("\"format\":1", "\"format\":7"), r#"{"format":7}"#.into()] {
            fs::write(dir.path().join("later.json"), text).unwrap();
            assert!(matches!(Contents::default().add(dir.path()), Err(StoreError::Newer { format: 7, .. })));
        }
    }
}
