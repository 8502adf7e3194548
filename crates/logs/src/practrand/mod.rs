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
pub(crate) fn records(mut lines: &str, ends_in_blank: bool, path: &Path) -> impl ExactSizeIterator<Item = Record> {
    let mut runs = Vec::new();
    while !lines.is_empty() {
        let own = lines.split_inclusive('\n').enumerate().take_while(|(at, line)| *at == 0 || !line.contains(BANNER));
        let (run, rest) = lines.split_at(own.map(|(_, line)| line.len()).sum());
        runs.extend(run.lines().any(is_sign).then_some(run));
        lines = rest;
    }
    runs.into_iter().enumerate().map(move |(index, run)| record(run, ends_in_blank, path, index))
}

fn record(lines: &str, ends_in_blank: bool, path: &Path, index: usize) -> Record {
    let mut transcript = Transcript::default();
    let lines_and_end = lines.lines().chain(ends_in_blank.then_some(""));
    let mut checkpoints: Vec<_> = lines_and_end.filter_map(|line| transcript.push(line)).collect();
    let is_cut = transcript.is_within_checkpoint();
    // A FAIL that was printed stands, whatever came after it.
    checkpoints.extend(transcript.take_unfinished().filter(Checkpoint::failed));
    let tested = match transcript.built_in() {
        Some((name, seed)) => Tested { generator: name.into(), view: View::Full, seed },
        None => Tested::from_file_name(path),
    };
    let mut record = tested.record(NAME, NAME, path, index);
    record.fingerprint = record.job.seed.map_or_else(|| digest(lines.as_bytes()), |seed| format!("seed {seed}"));
    record.notes.extend(transcript.setup());
    record.results = (0..).zip(&checkpoints).flat_map(|(index, checkpoint)| checkpoint.results(index, 0)).collect();
    let reached =
        checkpoints.last().map_or("before its first checkpoint".into(), |last| format!("after {}", size(last.bytes)));
    let ran_dry = transcript.remark().is_some_and(|remark| remark.starts_with("error"));
    let failed = checkpoints.iter().any(Checkpoint::failed);
    record.state = if !failed && lines.split(|c: char| !c.is_ascii_uppercase()).any(|word| word == "FAIL") {
        State::Error(format!("{} has a FAIL in a row that cannot be read", path.display()))
    } else if failed || !(is_cut || ran_dry || checkpoints.is_empty()) {
        State::Finished
    } else {
        let said = transcript.remark().filter(|_| !is_cut).map_or_else(String::new, |remark| format!(": {remark}"));
        State::Error(format!("{} is cut short {reached}{said}", path.display()))
    };
    record
}
