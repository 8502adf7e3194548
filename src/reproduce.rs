//! The table of Lemire and O'Neill, "Xorshift1024*, xorshift1024+, xorshift128+ and xoroshiro128+ fail statistical
//! tests for linearity" (arXiv 1810.05313), made anew.

use std::collections::BTreeSet;

use rngcrush_core::{Outcome, View};
use rngcrush_report::Verdict;
use rngcrush_store::Record;
use serde::Serialize;

use crate::batteries::{Crush, Size};
use crate::{Battery, Error, Subject, Summary};

/// The view of the paper's table.
pub const VIEW: View = View::LsbBitrev;
/// The paper's seeds for each generator.
pub const PAPER_SEEDS: usize = 100;
/// The good generator that we add, which must fail nothing.
pub const CONTROL: &str = "splitmix64";

/// MatrixRank at two sizes, and LinearComp.
const DECISIVE: &[usize] = &[68, 71, 80];

/// The tests of BigCrush that each generator failed on every seed, as counted from the paper's logs.
const PAPER: [(&str, &[usize]); 6] = [
    ("xorshift1024star", &[80]),
    ("xorshift1024plus", &[80]),
    ("xorshift128plus", DECISIVE),
    ("v8xorshift128plus", DECISIVE),
    ("xoroshiro128plus", DECISIVE),
    (CONTROL, &[]),
];

/// The decisive tests, or the `full` BigCrush.
pub fn battery(full: bool) -> Result<Battery, Error> {
    let whole = Crush::new(Size::Big);
    Ok(if full { whole } else { whole.only(DECISIVE)? }.into())
}

/// The paper's five generators, and the control.
pub fn subjects() -> Result<Vec<Subject>, Error> {
    PAPER.iter().map(|(name, _)| Subject::generator(name)).collect()
}

/// One test of one generator, in the paper and here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Comparison {
    /// The generator.
    pub generator: &'static str,
    /// The test's number in BigCrush.
    pub test: usize,
    /// Whether it should fail on every seed; if not, on none.
    pub expected_to_fail: bool,
    /// The seeds on which we ran it.
    pub runs: usize,
    /// Those on which it failed.
    pub failures: usize,
    /// Whether that is as expected.
    pub agrees: bool,
}

/// Compares the decisive tests, and any other that fails in the paper's view.
pub fn compare(records: &[Record], summary: &Summary) -> Vec<Comparison> {
    let mut rows = Vec::new();
    for (generator, failing) in PAPER {
        let sources = summary.sources.iter().filter(|source| source.generator == generator);
        let findings = sources.flat_map(|source| &source.findings).filter(|finding| finding.view == VIEW);
        let failures = findings.filter(|finding| finding.verdict <= Verdict::Fail);
        let failed: BTreeSet<usize> = failures.filter_map(|finding| finding.test.parse().ok()).collect();
        for test in failed.iter().chain(DECISIVE).copied().collect::<BTreeSet<_>>() {
            let own = records.iter().filter(|record| record.job.generator == generator && record.job.view == VIEW);
            let results: Vec<_> =
                own.flat_map(|record| &record.results).filter(|result| result.test == test.to_string()).collect();
            let fails =
                results.iter().filter(|result| result.statistics.iter().any(|one| one.outcome == Outcome::Fail));
            let (runs, failures, expected_to_fail) = (results.len(), fails.count(), failing.contains(&test));
            // The paper lists only what fails on every seed, so it does not rule out a failure on a few.
            let is_listed = failures == runs;
            let agrees = runs > 0 && is_listed == expected_to_fail && !(generator == CONTROL && failed.contains(&test));
            rows.push(Comparison { generator, test, expected_to_fail, runs, failures, agrees });
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use rngcrush_core::{PValue, Statistic, Tails, TestResult};
    use rngcrush_store::{Contents, Origin, State};

    use super::*;
    use crate::{Campaign, Plan};

    /// The rows that disagree, if the tests that `fails` picks by generator, seed and number fail.
    fn disagreements(fails: impl Fn(&str, u64, usize) -> bool) -> Vec<(&'static str, usize)> {
        let campaign = Campaign { views: vec![VIEW], seeds: vec![1, 2], ..Campaign::default() };
        let plan = Plan::within(battery(true).unwrap(), subjects().unwrap(), campaign, u64::MAX).unwrap();
        let record = |job: &crate::Job| {
            let result = |test: usize| {
                let p = if fails(job.subject.name(), job.seed.unwrap(), test) { PValue::ZERO } else { PValue::HALF };
                let statistics = vec![Statistic::new("x", 0.0, p, Tails::Both)];
                TestResult { test: test.to_string(), sequence: 0, first_word: 0, words: 1, seconds: 0.0, statistics }
            };
            let (results, fingerprint) = ((1..=106).map(result).collect(), format!("{:?}", job.seed));
            Record { results, fingerprint, state: State::Finished, ..Record::new(job.key(), Origin::default()) }
        };
        let contents = Contents { records: plan.jobs.iter().map(record).collect(), ..Contents::default() };
        let rows = compare(&contents.records, &Summary::new(&contents));
        rows.into_iter().filter(|row| !row.agrees).map(|row| (row.generator, row.test)).collect()
    }

    #[test]
    fn any_departure_from_the_paper_shows() {
        let paper =
            |name: &str, test| test == 80 && name != CONTROL || name.contains("128") && [68, 71].contains(&test);
        assert_eq!(disagreements(|name, _, test| paper(name, test)), []);
        let once = |generator, number| {
            disagreements(|name, seed, test| paper(name, test) != ((name, seed, test) == (generator, 1, number)))
        };
        assert_eq!(once("xoroshiro128plus", 71), [("xoroshiro128plus", 71)]);
        assert_eq!(once(CONTROL, 5), [(CONTROL, 5)]);
        let always = disagreements(|name, _, test| paper(name, test) || (name, test) == ("xorshift1024star", 5));
        assert_eq!(always, [("xorshift1024star", 5)]);
    }
}
