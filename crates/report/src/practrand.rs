//! Verdicts on PractRand's records, which list only the rows that stood out.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rngcrush_core::{Outcome, PValue, SUSPECT_BELOW, Statistic, Tails, View};
use rngcrush_store::Record;

use crate::summary::finding;
use crate::{Finding, Verdict};

/// The test that stands for a whole checkpoint, with the outcome of its worst row.
pub const OVERALL: &str = "overall";

/// The findings of one source, and the number of suspect rows that chance predicts.
pub(crate) fn findings(records: &[&Record]) -> (Vec<Finding>, f64) {
    let mut furthest: BTreeMap<View, HashMap<&str, u64>> = BTreeMap::new();
    for record in records {
        for (result, _) in record.statistics().filter(|(_, row)| row.outcome != Outcome::NotRun) {
            let words = furthest.entry(record.job.view).or_default().entry(&record.fingerprint).or_default();
            *words = result.words.max(*words);
        }
    }
    let mut shown: BTreeMap<(&str, &str, View), HashMap<&str, &Statistic>> = BTreeMap::new();
    for record in records {
        let (view, stream) = (record.job.view, &*record.fingerprint);
        for (result, row) in record.statistics() {
            // A real flaw grows with the length, so more data clears a suspect row.
            let stands = row.outcome == Outcome::Suspect && result.words == furthest[&view][stream];
            if stands || row.outcome == Outcome::Fail {
                let counted = shown.entry((&result.test, &row.name, view)).or_default().entry(stream).or_insert(row);
                if counted.outcome != Outcome::Fail {
                    *counted = row;
                }
            }
        }
    }
    let normal = Statistic::new("", 0.0, PValue::HALF, Tails::Both);
    let judge = |(&(test, _, view), rows): (&(&str, &str, View), &HashMap<&str, &Statistic>)| {
        let mut runs: Vec<_> = rows.values().copied().collect();
        runs.resize(furthest[&view].len(), &normal);
        // A row's corrected p-value already allows for the other rows of its checkpoint.
        let mut found = finding(view, test, &runs, &[], furthest.len())?;
        // PractRand's laws are rough, so only its own FAIL is a failure.
        if found.failures == 0 {
            found.verdict = found.verdict.max(Verdict::Investigate);
        }
        Some(found)
    };
    let (overall, mut findings): (Vec<_>, Vec<_>) =
        shown.iter().filter_map(judge).partition(|found| found.test == OVERALL);
    // Seeds may fail on different rows; only then does the whole say more than its parts.
    let told: BTreeSet<_> = findings.iter().map(|found| (found.view, found.verdict)).collect();
    let adds = |whole: &Finding| !told.iter().any(|&(view, verdict)| view == whole.view && verdict <= whole.verdict);
    findings.extend(overall.into_iter().filter(adds));
    findings.sort_by_key(|found| found.verdict);
    (findings, furthest.values().map(HashMap::len).sum::<usize>() as f64 * SUSPECT_BELOW)
}
