//! Logs and records, and every way of showing them.

use std::io::sink;

use rngcrush_core::Outcome;
use rngcrush_report::html::{Page, Speeds};
use rngcrush_report::{About, Summary, rows, text};
use rngcrush_store::{Contents, Record, State};

use crate::file_of;

/// Reads `bytes` as a log, and shows it.
pub fn logs(bytes: &[u8]) -> bool {
    let mut contents = Contents::default();
    rngcrush_logs::add(&mut contents, file_of(bytes, "run", ".log").path()).expect("the file can be read");
    assert!(contents.records.len() + contents.damaged.len() > 0, "a log is counted or named");
    show(&contents);
    contents.records.iter().any(|record| record.state == State::Finished)
}

/// Reads each line of `bytes` as a record, or as a plan if it lists jobs, and shows them together.
pub fn records(bytes: &[u8]) -> bool {
    let mut contents = Contents::default();
    for line in bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).take(16) {
        let prefix = if line.windows(6).any(|key| key == b"\"jobs\"") { "plan-" } else { "job-" };
        if contents.add(file_of(line, prefix, ".json").path()).is_err() {
            return false;
        }
    }
    for record in &contents.records {
        let again: Record = serde_json::from_slice(&serde_json::to_vec(record).unwrap()).unwrap();
        assert_eq!(again, *record, "a record that is written again stays the same");
    }
    show(&contents);
    !contents.records.is_empty() && contents.damaged.is_empty()
}

fn show(contents: &Contents) {
    let (summary, describe) = (Summary::new(contents), &|_: &str, _: &str| About::default());
    let has_failure = contents.records.iter().any(|record| record.count(Outcome::Fail) > 0);
    assert!(summary.failed() || !has_failure, "a failure is never lost");
    assert!(contents.damaged.is_empty() || !summary.is_complete(), "damage is never a pass");

    text::summary(&summary, describe);
    rows::write_summary_csv(sink(), &summary).unwrap();
    let mut json = Vec::new();
    rows::write_json(&mut json, &summary, &[]).unwrap();
    serde_json::from_slice::<serde_json::Value>(&json).expect("the summary is JSON");

    let cycles_per_byte = summary.sources.iter().map(|source| (source.generator.clone(), 1.0)).collect();
    let speeds = &Speeds { cycles_per_byte, cpu: String::new() };
    let page = Page { contents, summary: &summary, speeds, describe, repeat: &|_, _| None }.render();
    assert_eq!(page.matches("<script").count(), 2, "no text of a record becomes markup");
}
