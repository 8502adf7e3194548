//! The output of PractRand's `RNG_test`, versions 0.93 to 0.96.

mod row;
mod transcript;

use std::path::Path;

use rngcrush_core::View;
use rngcrush_report::size;
use rngcrush_store::{Record, State, digest};
pub use row::meaning;
use transcript::{BANNER, LENGTH};
pub use transcript::{Checkpoint, Transcript};

use crate::Tested;

/// The name of the battery, and of its engine.
pub const NAME: &str = "practrand";

/// Whether only `RNG_test` prints such a line.
pub(crate) fn is_sign(line: &str) -> bool {
    line.contains(BANNER) || (line.starts_with(LENGTH) && line.contains("(2^"))
}

/// A record for each run in a log.
pub(crate) fn records(lines: &[String], ends_in_blank: bool, path: &Path) -> Vec<Record> {
    let runs = lines.chunk_by(|_, next| !next.contains(BANNER)).filter(|run| run.iter().any(|line| is_sign(line)));
    runs.enumerate().map(|(index, run)| record(run, ends_in_blank, path, index)).collect()
}

fn record(lines: &[String], ends_in_blank: bool, path: &Path, index: usize) -> Record {
    let mut transcript = Transcript::default();
    let lines_and_end = lines.iter().map(String::as_str).chain(ends_in_blank.then_some(""));
    let mut checkpoints: Vec<_> = lines_and_end.filter_map(|line| transcript.push(line)).collect();
    let is_cut = transcript.is_within_checkpoint();
    // A FAIL that was printed stands, whatever came after it.
    checkpoints.extend(transcript.take_unfinished().filter(Checkpoint::failed));
    let tested = match transcript.built_in() {
        Some((name, seed)) => Tested { generator: name.into(), view: View::Full, seed },
        None => Tested::from_file_name(path),
    };
    let mut record = tested.record(NAME, NAME, path, index);
    record.fingerprint =
        record.job.seed.map_or_else(|| digest(lines.concat().as_bytes()), |seed| format!("seed {seed}"));
    record.notes.extend(transcript.setup());
    record.results = (0..).zip(&checkpoints).flat_map(|(index, checkpoint)| checkpoint.results(index, 0)).collect();
    let reached =
        checkpoints.last().map_or("before its first checkpoint".into(), |last| format!("after {}", size(last.bytes)));
    let ran_dry = transcript.remark().is_some_and(|remark| remark.starts_with("error"));
    record.state = if checkpoints.iter().any(Checkpoint::failed) || !(is_cut || ran_dry || checkpoints.is_empty()) {
        State::Finished
    } else {
        let said = transcript.remark().filter(|_| !is_cut).map_or_else(String::new, |remark| format!(": {remark}"));
        State::Error(format!("{} is cut short {reached}{said}", path.display()))
    };
    record
}
