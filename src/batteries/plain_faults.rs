//! The tests for a constant bit and a repeated block, as the batteries share them.

use rngcrush_core::{Outcome, View};
use rngcrush_report::PLAIN_FAULT;
use rngcrush_store::Record;
use rngcrush_suites::faults::{FaultScanner, Layout, NAMES};

use crate::{Job, Subject};

/// How numbers lie in the job's stream.
pub(super) fn layout(job: &Job) -> Layout {
    let (subject, top_first) = (&*job.subject, job.subject.is_top_first());
    match subject {
        _ if job.view != View::Full => Layout { width: Some(32), top_first, lowest_bit: None },
        Subject::File { options, .. } | Subject::Program { options, .. } => {
            Layout { width: subject.width(), top_first, lowest_bit: Some(options.bits.map_or(0, |bits| bits.low)) }
        }
        _ => Layout { width: subject.width().filter(|&width| width <= 64), ..Layout::default() },
    }
}

/// These tests come unasked, so their passes alone must not pass a job. Drops them if no other test was judged, and
/// says whether one was.
pub(super) fn drop_lone_passes(record: &mut Record) -> bool {
    let is_ours = |test: &str| NAMES.contains(&test);
    let has_judged = record.statistics().any(|(result, one)| one.tail().is_some() && !is_ours(&result.test));
    record.results.retain(|result| {
        has_judged || !is_ours(&result.test) || result.statistics.iter().any(|one| one.outcome == Outcome::Fail)
    });
    has_judged
}

/// Where a battery without these tests has failed a job, notes any such fault in the `start` of its stream. No verdict
/// depends on it.
pub(crate) fn explain(job: &Job, start: &[u32], record: &mut Record) {
    let has_bits_in_place = job.skip == 0 && [View::Full, View::Lsb, View::Msb].contains(&job.view);
    let has_them = record.results.iter().any(|result| NAMES.contains(&&*result.test));
    if has_bits_in_place && !has_them && record.count(Outcome::Fail) > 0 {
        let mut scanner = FaultScanner::new(layout(job), 0);
        scanner.add(start);
        let failure = scanner.finish().into_iter().find(|(_, found)| found.outcome == Outcome::Fail);
        let fault = failure.and_then(|(_, found)| found.note);
        record.notes.extend(fault.map(|fault| format!("{PLAIN_FAULT} at the start of view {}: {fault}.", job.view)));
    }
}
