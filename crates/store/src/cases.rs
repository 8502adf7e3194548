//! Records and folders, against what `docs/records.md` promises.

use std::fs;

use rngcrush_core::{PValue, Statistic, Tails, TestResult, View};

use crate::{Contents, Folder, JobKey, Origin, Record, State, StoreError, digest};

fn job(seed: u64) -> JobKey {
    JobKey {
        battery: "crush".into(),
        engine: "native".into(),
        generator: "../a b".into(),
        source_hash: None,
        view: View::Lsb,
        seed: Some(seed),
        settings: [].into(),
    }
}

fn record(state: State, statistics: &[Statistic]) -> Record {
    let result = |(test, statistic): (u32, &Statistic)| TestResult {
        test: test.to_string(),
        sequence: 0,
        first_word: 0,
        words: 0,
        seconds: 0.0,
        statistics: vec![statistic.clone()],
    };
    Record { state, results: (1..).zip(statistics).map(result).collect(), ..Record::new(job(1), Origin::default()) }
}

/// The example of FIPS 180-4.
#[test]
fn a_digest_is_the_start_of_sha_256() {
    assert_eq!(digest(b"abc"), "ba7816bf8f01cfea");
}

#[test]
fn a_job_has_a_plain_name_of_its_own() {
    let retest = JobKey { settings: [(JobKey::RETEST.into(), "3".into())].into(), ..job(7) };
    assert_eq!((job(7).retest(), retest.retest()), (None, Some(3)));
    assert!([&job(7), &retest].iter().all(|job| job.file_stem().starts_with("crush-___a_b-lsb-7-")));
    assert_ne!(job(7).file_stem(), retest.file_stem());
    assert_eq!(retest.to_string(), "../a b, view lsb, seed 7");
}

#[test]
fn only_a_job_that_judged_all_it_could_has_no_shortfall() {
    let pass = || Statistic::new("x", 0.0, PValue::HALF, Tails::Both);
    let (unfit, short) = (|| Statistic::not_applicable("x", "too few"), || Statistic::not_run("x", "needs 9 words"));
    let shortfall = |state, statistics: &[Statistic]| record(state, statistics).shortfall();
    assert_eq!(shortfall(State::Finished, &[pass(), unfit()]), None);
    assert_eq!(shortfall(State::Finished, &[unfit(), unfit()]).unwrap(), "no test applies to this input");
    assert_eq!(shortfall(State::Finished, &[pass(), short()]).unwrap(), "1 of 2 tests not run; test 2 needs 9 words");
    assert_eq!(shortfall(State::Unfinished, &[pass(), pass()]).unwrap(), "stopped after 2 tests");
    assert_eq!(shortfall(State::Error("it crashed".into()), &[pass()]).unwrap(), "it crashed");
    assert_eq!(Record { may_skip: true, ..record(State::Finished, &[pass(), short()]) }.shortfall(), None);
}

#[test]
fn plans_and_records_are_found_in_folders_within_folders() {
    let dir = tempfile::tempdir().unwrap();
    let inner = dir.path().join("a/b");
    let (folder, unfinished) = (Folder::create(&inner).unwrap(), record(State::Unfinished, &[]));
    folder.save(&unfinished).unwrap();
    folder.save_plan(vec![job(1), job(2)]).unwrap();
    let paths = fs::read_dir(&inner).unwrap().map(|entry| entry.unwrap().path());
    let plan = paths.max_by_key(|path| path.file_name().unwrap().to_string_lossy().starts_with("plan-")).unwrap();
    // The same campaign mends its plan, and another adds its own.
    fs::write(plan, "{").unwrap();
    folder.save_plan(vec![job(1), job(2)]).unwrap();
    folder.save_plan(vec![job(3)]).unwrap();
    fs::write(dir.path().join("notes.txt"), "not JSON").unwrap();

    let mut contents = Contents::default();
    contents.add(dir.path()).unwrap();
    contents.planned.sort();
    assert_eq!(
        (contents.records, contents.planned, contents.damaged),
        (vec![unfinished], [1, 2, 3].map(job).into(), vec![])
    );
}

#[test]
fn what_the_system_refuses_is_an_error_and_not_an_absence() {
    let dir = tempfile::tempdir().unwrap();
    let (inner, finished) = (dir.path().join("results"), record(State::Finished, &[]));
    let folder = Folder::create(&inner).unwrap();
    fs::create_dir(inner.join(finished.job.file_stem() + ".json")).unwrap();
    assert!(matches!(folder.save(&finished), Err(StoreError::Io { .. })));
    fs::remove_dir_all(&inner).unwrap();
    assert!(matches!(folder.save(&finished), Err(StoreError::Io { .. })));
    fs::write(&inner, "").unwrap();
    assert!(matches!(folder.load(&finished.job), Err(StoreError::Io { .. })));
}

#[test]
fn a_file_too_large_to_be_ours_is_named_and_not_read() {
    let (file, mut contents) = (tempfile::NamedTempFile::new().unwrap(), Contents::default());
    file.as_file().set_len((1 << 30) + 1).unwrap();
    contents.add(file.path()).unwrap();
    assert!(contents.damaged[0].ends_with("no record or plan has more than 1 GiB"), "{:?}", contents.damaged);
}
