//! Which runs of one source count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use rngcrush_core::{Outcome, Statistic, TestResult, View};
use rngcrush_store::Record;

/// One statistic on one stream.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub record: &'a Record,
    pub result: &'a TestResult,
    pub statistic: &'a Statistic,
}

/// One statistic in one view, once for each stream on which it was judged.
pub(crate) struct Runs<'a> {
    pub view: View,
    pub test: &'a str,
    /// The runs that a campaign set out to make.
    pub planned: Vec<Run<'a>>,
    /// Those that were made because of what the others showed, in the order of their rounds.
    pub retests: Vec<Run<'a>>,
}

/// The judged statistics of one source's records, in the battery's order and then by view.
pub(crate) fn statistics<'a>(mut records: Vec<&'a Record>) -> Vec<Runs<'a>> {
    // The fullest record of a stream speaks for it, and gives the battery's order of statistics.
    records.sort_by_cached_key(|record| (record.job.retest(), Reverse(record.results.len())));
    let (mut order, mut streams) = (HashMap::new(), HashMap::new());
    let mut by_stream: BTreeMap<(usize, View), BTreeMap<usize, Run>> = BTreeMap::new();
    for record in records {
        let next = streams.len();
        let stream = *streams.entry(&record.fingerprint).or_insert(next);
        // Of a test's repeats or checkpoints the last one counts.
        for (result, statistic) in record.statistics().collect::<Vec<_>>().into_iter().rev() {
            if matches!(statistic.outcome, Outcome::NotApplicable | Outcome::NotRun) {
                continue;
            }
            let next = usize::MAX - order.len();
            let place = *order.entry((&result.test, &statistic.name)).or_insert(next);
            let run = Run { record, result, statistic };
            let counted = by_stream.entry((place, record.job.view)).or_default().entry(stream).or_insert(run);
            // A failure is never hidden by another look at the same stream.
            if statistic.outcome == Outcome::Fail && counted.statistic.outcome != Outcome::Fail {
                *counted = run;
            }
        }
    }
    let pool = |((_, view), runs): ((usize, View), BTreeMap<usize, Run<'a>>)| {
        let result = runs.values().next().expect("an entry is made for a run").result;
        let (planned, mut retests): (_, Vec<_>) = runs.into_values().partition(|run| run.record.job.retest().is_none());
        retests.sort_by_cached_key(|run| run.record.job.retest());
        Runs { view, test: &result.test, planned, retests }
    };
    by_stream.into_iter().map(pool).collect()
}
