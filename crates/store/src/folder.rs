//! A folder of records, which several processes may share.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::contents::{PLAN_PREFIX, Plan};
use crate::file::{self, at};
use crate::{Contents, FORMAT, JobKey, Record, State, StoreError, digest};

/// A results folder that is open for writing.
///
/// A job's finished record and its unfinished one are two files, so that a rerun replaces the first only by its like.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
}

fn finished_name(job: &JobKey) -> String {
    job.file_stem() + ".json"
}

fn unfinished_name(job: &JobKey) -> String {
    job.file_stem() + ".unfinished.json"
}

fn json(content: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(content).expect("records and plans are plain data")
}

impl Folder {
    /// Makes the folder if need be, and checks that it takes files, before any long work.
    pub fn create(path: &Path) -> Result<Self, StoreError> {
        let prepare =
            || fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path)).and_then(|_| file::sweep(path));
        prepare().map_err(at(path))?;
        Ok(Self { path: path.into() })
    }

    /// What it has of a job: its last finished record, then that of a run that has not finished.
    pub fn load(&self, job: &JobKey) -> Result<Contents, StoreError> {
        // In this order, a job that finishes meanwhile is not missed.
        let unfinished = Contents::of_file(&self.path.join(unfinished_name(job)))?;
        let mut contents = Contents::of_file(&self.path.join(finished_name(job)))?;
        contents.merge(unfinished);
        contents.records.retain(|record| record.job == *job);
        Ok(contents)
    }

    /// Writes a record. Only a finished one replaces a finished one.
    pub fn save(&self, record: &Record) -> Result<(), StoreError> {
        if record.state != State::Finished {
            return file::write(&self.path, &unfinished_name(&record.job), &json(record));
        }
        file::write(&self.path, &finished_name(&record.job), &json(record))?;
        self.drop_unfinished(&record.job);
        Ok(())
    }

    /// Writes the empty record of a job that is about to start, unless it has one already.
    pub fn begin(&self, record: Record) -> Result<(), StoreError> {
        let names = [unfinished_name(&record.job), finished_name(&record.job)];
        if names.iter().any(|name| self.path.join(name).exists()) { Ok(()) } else { self.save(&record) }
    }

    /// Removes the unfinished record, if any, of a job that has a finished one. Left behind, it does no harm.
    pub fn drop_unfinished(&self, job: &JobKey) {
        let _ = fs::remove_file(self.path.join(unfinished_name(job)));
    }

    /// Notes the jobs of a campaign.
    pub fn save_plan(&self, jobs: Vec<JobKey>) -> Result<(), StoreError> {
        let names: String = jobs.iter().map(finished_name).collect();
        let name = format!("{PLAN_PREFIX}{}.json", digest(names.as_bytes()));
        let plan = json(&Plan { format: FORMAT, jobs });
        // Every shard has the same plan, and a thousand may start at once.
        let is_there = fs::read(self.path.join(&name)).is_ok_and(|there| there == plan);
        if is_there { Ok(()) } else { file::write(&self.path, &name, &plan) }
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
        let loaded = folder.load(&record.job).unwrap().records.remove(0);
        assert_eq!(loaded, record);
        assert_eq!((loaded.job.seed, loaded.count(Outcome::Fail)), (Some(u64::MAX), 1));
        assert_eq!(loaded.results[0].statistics[0].tail(), Some(PValue::from_ln(-11512.925464970229)));
        assert_eq!(folder.load(&JobKey { view: View::Msb, ..record.job }).unwrap().records, []);
    }

    #[test]
    fn only_a_finished_record_replaces_a_finished_one() {
        let (dir, folder, old) = saved();
        let rerun = |state| Record { state, results: Vec::new(), ..old.clone() };
        for state in [State::Unfinished, State::Error("crashed".into())] {
            folder.save(&rerun(state.clone())).unwrap();
            assert_eq!(folder.load(&old.job).unwrap().records, [old.clone(), rerun(state)]);
        }
        folder.save(&rerun(State::Finished)).unwrap();
        assert_eq!(folder.load(&old.job).unwrap().records, [rerun(State::Finished)]);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_job_that_begins_gets_a_record_unless_it_has_one() {
        let (_dir, folder, old) = saved();
        let empty = |view| Record::new(JobKey { view, ..old.job.clone() }, old.origin.clone());
        for (record, expected) in [(empty(old.job.view), old.clone()), (empty(View::Msb), empty(View::Msb))] {
            folder.begin(record).unwrap();
            assert_eq!(folder.load(&expected.job).unwrap().records, [expected]);
        }
    }

    #[test]
    fn a_damaged_record_is_named_and_not_counted() {
        let (dir, folder, record) = saved();
        fs::write(dir.path().join(finished_name(&record.job)), &FORMAT_1[..200]).unwrap();
        assert_eq!(folder.load(&record.job).unwrap().damaged.len(), 1);
        let mut contents = Contents::default();
        contents.add(dir.path()).unwrap();
        assert!(contents.records.is_empty());
        assert!(contents.damaged[0].contains(&finished_name(&record.job)));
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
