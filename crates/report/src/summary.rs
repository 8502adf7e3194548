//! Pools records into verdicts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use rngcrush_core::{Outcome, PValue, SUSPECT_BELOW, Statistic, View};
use rngcrush_store::{Contents, JobKey, Record};
use serde::Serialize;

use crate::pool::{Runs, statistics};
use crate::verdict::sides;
use crate::{Lengths, Retest, Settled, Verdict, practrand};

/// A record's note that begins so explains its failures, and goes into the summary.
pub const PLAIN_FAULT: &str = "Plain fault";

/// A statistic that was ever suspect, in one view of one source.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The view.
    pub view: View,
    /// The test's number or name.
    pub test: String,
    /// The statistic's name.
    pub statistic: String,
    /// The different streams on which it was judged.
    pub runs: usize,
    /// Those on which it failed.
    pub failures: usize,
    /// Those on which it was suspect but did not fail.
    pub suspects: usize,
    /// What they amount to.
    pub verdict: Verdict,
    /// The most extreme p-value, if any run had one.
    pub worst: Option<PValue>,
    /// What a failing run said of itself.
    pub note: Option<String>,
    /// What fresh seeds said of it, if it was retested. The counts above leave those out.
    pub retest: Option<Retest>,
}

/// A source's overall result, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// It fails some test on nearly every seed.
    Systematic,
    /// It fails some test.
    Fail,
    /// Nothing failed, but not all the work was done.
    Incomplete,
    /// Nothing failed, but something deserves more seeds.
    Investigate,
    /// Nothing but blips.
    Pass,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["FAILS systematically", "FAILS", "incomplete", "investigate", "passes"][*self as usize])
    }
}

/// One source under one battery.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceSummary {
    /// The battery's command.
    pub battery: String,
    /// The source's name, with its hash if another source has had the same name.
    pub generator: String,
    /// Its name and hash as its jobs have them.
    pub(crate) identity: (String, Option<String>),
    /// The different streams that were tested.
    pub runs: usize,
    /// How many tests ran, if no job was the whole battery.
    pub only_tests: Option<usize>,
    /// Worst first, then in the battery's order.
    pub findings: Vec<Finding>,
    /// How many suspect values chance alone predicts.
    pub expected_suspects: f64,
    /// Each job that did not do all its work, and why.
    pub incomplete: Vec<(JobKey, String)>,
    /// Where it first failed, in an open-ended battery.
    pub lengths: Option<Lengths>,
    /// A constant bit or a repeated block behind its failures, in a battery that has no test for them.
    pub plain_fault: Option<String>,
}

impl SourceSummary {
    /// Whether the job is one of this source's.
    pub fn covers(&self, job: &JobKey) -> bool {
        pool(job) == (&*self.battery, &*self.identity.0, self.identity.1.as_deref())
    }

    /// The overall result.
    pub fn standing(&self) -> Standing {
        match self.findings.first().map(|finding| finding.verdict) {
            Some(Verdict::Systematic) => Standing::Systematic,
            Some(Verdict::Fail) => Standing::Fail,
            _ if !self.incomplete.is_empty() => Standing::Incomplete,
            Some(Verdict::Investigate) => Standing::Investigate,
            Some(Verdict::Blip) | None => Standing::Pass,
        }
    }

    /// How many suspect values chance explains.
    pub fn blips(&self) -> usize {
        self.findings.iter().filter(|finding| finding.verdict == Verdict::Blip).map(|finding| finding.suspects).sum()
    }
}

/// The verdicts on a set of records.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// By battery; within one, worst first.
    pub sources: Vec<SourceSummary>,
    /// One message for each file that could not be read.
    pub damaged: Vec<String>,
}

/// Battery, name and hash: what must be equal for records to be pooled.
type Pool<'a> = (&'a str, &'a str, Option<&'a str>);

fn pool(job: &JobKey) -> Pool<'_> {
    (&job.battery, &job.generator, job.source_hash.as_deref())
}

impl Summary {
    /// Judges the records, and names the planned jobs that have none.
    pub fn new(contents: &Contents) -> Self {
        let mut pools: BTreeMap<Pool, (Vec<&Record>, BTreeSet<&JobKey>)> = BTreeMap::new();
        for record in &contents.records {
            pools.entry(pool(&record.job)).or_default().0.push(record);
        }
        for job in &contents.planned {
            pools.entry(pool(job)).or_default().1.insert(job);
        }
        let mut versions: HashMap<_, usize> = HashMap::new();
        pools.keys().for_each(|&(battery, name, _)| *versions.entry((battery, name)).or_default() += 1);
        let summarise = |((battery, name, hash), (records, planned)): (Pool, (Vec<_>, _))| {
            let generator = match hash {
                Some(hash) if versions[&(battery, name)] > 1 => format!("{name} ({hash:.8})"),
                _ => name.into(),
            };
            let incomplete = incomplete(&records, planned);
            let tested = records.iter().filter(|record| !record.results.is_empty() && record.job.retest().is_none());
            let runs = tested.map(|record| (record.job.view, &record.fingerprint)).collect::<BTreeSet<_>>().len();
            let only_tests = only_tests(&records);
            let lengths = Lengths::of(&records);
            let notes = records.iter().flat_map(|record| &record.notes);
            let plain_fault = notes.filter(|note| note.starts_with(PLAIN_FAULT)).min().cloned();
            let (findings, expected_suspects) =
                if battery == "practrand" { practrand::findings(&records) } else { findings(records) };
            let identity = (name.into(), hash.map(String::from));
            SourceSummary {
                battery: battery.into(),
                generator,
                identity,
                runs,
                only_tests,
                findings,
                expected_suspects,
                incomplete,
                lengths,
                plain_fault,
            }
        };
        let mut sources: Vec<_> = pools.into_iter().map(summarise).collect();
        sources.sort_by_cached_key(|source| (source.battery.clone(), source.standing()));
        Self { sources, damaged: contents.damaged.clone() }
    }

    /// Whether any source failed.
    pub fn failed(&self) -> bool {
        self.sources.iter().any(|source| source.standing() <= Standing::Fail)
    }

    /// Whether there was work, and all of it was done.
    pub fn is_complete(&self) -> bool {
        !self.sources.is_empty()
            && self.damaged.is_empty()
            && self.sources.iter().all(|source| source.incomplete.is_empty())
    }
}

fn only_tests(records: &[&Record]) -> Option<usize> {
    let begun = || records.iter().filter(|record| !record.results.is_empty());
    let is_partial = |record: &&Record| {
        record.job.settings.contains_key("tests") || record.may_skip && record.count(Outcome::NotRun) > 0
    };
    (begun().next().is_some() && begun().all(is_partial)).then(|| {
        let ran = begun().flat_map(|record| record.statistics()).filter(|(_, one)| one.outcome != Outcome::NotRun);
        ran.map(|(result, _)| &result.test).collect::<BTreeSet<_>>().len()
    })
}

/// The jobs, planned or begun, of which no record is whole.
fn incomplete(records: &[&Record], planned: BTreeSet<&JobKey>) -> Vec<(JobKey, String)> {
    let mut jobs: BTreeMap<_, _> = planned.into_iter().map(|job| (job, Some("missing".to_string()))).collect();
    for record in records {
        let shortfall = jobs.entry(&record.job).or_insert_with(|| Some(String::new()));
        *shortfall = shortfall.as_ref().and_then(|_| record.shortfall());
    }
    jobs.into_iter().filter_map(|(job, shortfall)| Some((job.clone(), shortfall?))).collect()
}

/// The findings of one source, and the number of suspect values that chance predicts.
fn findings(records: Vec<&Record>) -> (Vec<Finding>, f64) {
    let statistics = statistics(records);
    let judged: f64 = statistics.iter().flat_map(|runs| &runs.planned).map(|run| sides(run.statistic)).sum();
    let judge = |runs: &Runs| {
        let [planned, fresh] =
            [&runs.planned, &runs.retests].map(|runs| Vec::from_iter(runs.iter().map(|run| run.statistic)));
        finding(runs.view, runs.test, &planned, &fresh, statistics.len())
    };
    let mut findings: Vec<_> = statistics.iter().filter_map(judge).collect();
    findings.sort_by_key(|finding| (finding.verdict, finding.test.parse::<u32>().ok()));
    (findings, judged * SUSPECT_BELOW)
}

/// Judges the planned `runs` of one statistic, out of so many `statistics`, and then any `fresh` ones of a retest.
pub(crate) fn finding(
    view: View,
    test: &str,
    runs: &[&Statistic],
    fresh: &[&Statistic],
    statistics: usize,
) -> Option<Finding> {
    let first = Verdict::of(runs, statistics);
    let retest = (!fresh.is_empty()).then(|| Retest::of(fresh, runs, first == Some(Verdict::Investigate)));
    let verdict = match (first, retest.map(|retest| retest.settled)) {
        (Some(failure @ (Verdict::Systematic | Verdict::Fail)), _) => failure,
        (_, Some(Settled::Failed)) => Verdict::Fail,
        (Some(_), Some(Settled::Cleared)) => Verdict::Blip,
        (Some(_), Some(Settled::Never)) => Verdict::Investigate,
        (first, _) => first?,
    };
    let count = |outcome| runs.iter().filter(|run| run.outcome == outcome).count();
    let with = |outcome| runs.iter().chain(fresh).filter(move |run| run.outcome == outcome);
    let unusual = with(Outcome::Fail).chain(with(Outcome::Suspect));
    let extremes = unusual.filter_map(|run| Some((run.tail()?, run.deciding_p()?)));
    Some(Finding {
        view,
        test: test.into(),
        statistic: runs.first().or(fresh.first())?.name.clone(),
        runs: runs.len(),
        failures: count(Outcome::Fail),
        suspects: count(Outcome::Suspect),
        verdict,
        worst: extremes.reduce(|worst, other| if other < worst { other } else { worst }).map(|(_, p)| p),
        note: with(Outcome::Fail).filter_map(|run| run.note.clone()).min(),
        retest,
    })
}
