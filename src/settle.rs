//! Further jobs that settle what a campaign found: retests of its suspects, and TestU01's word on its failures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rngcrush_core::{Outcome, Statistic, TestResult};
use rngcrush_report::{Finding, Settled, Verdict};
use rngcrush_store::{Contents, JobKey, Record};

use crate::batteries::Engine;
use crate::{Battery, Error, Job, Plan, Summary, seeds};

/// A retest gives up on a source once this many more of its seeds have repeated a stream than have not.
const MOST_REPEATS: usize = 8;

/// Runs a further plan, as [`Plan::run`] does.
pub type Runner<'a> = &'a dyn Fn(&Plan) -> Result<Contents, Error>;

/// One failing statistic, in both engines.
#[derive(Clone, Debug)]
pub struct Confirmation {
    /// The job that failed.
    pub job: JobKey,
    /// The test.
    pub test: String,
    /// Our result.
    pub native: Statistic,
    /// TestU01's on the same words, or why there is none.
    pub testu01: Result<Statistic, String>,
}

impl Confirmation {
    /// Whether TestU01's result is at least as bad as ours.
    pub fn holds(&self) -> bool {
        self.testu01.as_ref().is_ok_and(|theirs| [Outcome::Fail, self.native.outcome].contains(&theirs.outcome))
    }
}

/// Whether a finding needs more runs. Once one statistic has failed, its test needs none.
fn is_open(finding: &Finding, all: &[Finding]) -> bool {
    let fails_it =
        |other: &Finding| other.verdict <= Verdict::Fail && (other.view, &other.test) == (finding.view, &finding.test);
    finding.retest.is_none_or(|retest| retest.settled == Settled::NotYet) && !all.iter().any(fails_it)
}

impl Plan {
    fn each_test(&self) -> BTreeMap<String, Battery> {
        self.jobs.first().into_iter().flat_map(|job| job.battery.suite().each_test()).collect()
    }

    /// One of its jobs with the source and the view of `key`.
    fn job_like(&self, key: &JobKey) -> Option<&Job> {
        self.jobs.iter().find(|job| {
            job.view == key.view && job.subject.name() == key.generator && job.subject.hash() == key.source_hash
        })
    }

    /// Refuses a plan that [`retest`](Self::retest) could do nothing for.
    pub fn check_retest(&self) -> Result<(), Error> {
        let refuse = |reason: String| Err(Error::Usage(format!("--retest {reason}")));
        match self.jobs.first().map(|job| job.battery.suite()) {
            Some(suite) if suite.each_test().is_empty() => {
                refuse(format!("repeats single tests, which {} cannot; give more --seeds", suite.name()))
            }
            Some(_) if self.jobs.iter().all(|job| job.seed.is_none()) => {
                refuse("needs fresh seeds, which files and commands without {seed} lack".into())
            }
            _ => Ok(()),
        }
    }

    /// Repeats each test that is suspect in `contents`, this plan's results, on one fresh seed after another until it
    /// has failed or cleared. Adds the new records to `contents`.
    pub fn retest(&self, contents: &mut Contents, run: Runner) -> Result<(), Error> {
        let (tests, used) = (self.each_test(), self.jobs.iter().filter_map(|job| job.seed).collect::<Vec<_>>());
        // One job stands for each source and view.
        let streams = self.jobs.chunk_by(|a, b| a.view == b.view && Arc::ptr_eq(&a.subject, &b.subject));
        let streams: Vec<_> =
            streams.map(|jobs| (jobs[0].key(), &jobs[0])).filter(|(key, _)| key.seed.is_some()).collect();
        let mut broken = BTreeSet::new();
        for (round, seed) in seeds::fresh(&used).enumerate() {
            let (summary, mut open) = (Summary::new(contents), BTreeSet::new());
            for source in &summary.sources {
                for finding in source.findings.iter().filter(|finding| is_open(finding, &source.findings)) {
                    let runs = finding.retest.map_or(0, |retest| retest.runs);
                    let stream = streams.iter().position(|(key, _)| key.view == finding.view && source.covers(key));
                    let goes_on = tests.contains_key(&finding.test) && round < 2 * runs + MOST_REPEATS;
                    open.extend(stream.filter(|stream| goes_on && !broken.contains(stream)).zip(Some(&finding.test)));
                }
            }
            if open.is_empty() {
                break;
            }
            let job = |(stream, test): (usize, &String)| {
                let (battery, retest) = (tests[test].clone(), Some(round as u32));
                let job = Job { battery, seed: Some(seed), retest, ..streams[stream].1.clone() };
                job.subject.check(job.seed, job.view).is_ok().then_some((stream, job))
            };
            let (places, jobs): (Vec<_>, _) = open.into_iter().filter_map(job).unzip();
            let ran = run(&self.follow_up(jobs)?)?;
            let ends = places.into_iter().zip(&ran.records);
            broken.extend(ends.filter(|(_, record)| record.shortfall().is_some()).map(|(stream, _)| stream));
            contents.merge(ran);
        }
        Ok(())
    }

    /// Refuses a plan that [`confirm`](Self::confirm) could not repeat in `testu01`.
    pub fn check_confirm(&self, testu01: &Engine) -> Result<(), Error> {
        let refuse = |reason: String| Err(Error::Usage(format!("--confirm {reason}")));
        match self.jobs.first().map(|job| job.battery.suite()) {
            Some(suite) if suite.in_engine(testu01.clone()).is_none() => {
                refuse(format!("reruns failures in TestU01, which has no {}", suite.name()))
            }
            Some(suite) if suite.engine() != "native" => refuse("checks the native engine; leave out --engine".into()),
            _ if self.jobs.iter().any(|job| job.subject.is_read_once()) => {
                refuse("reads the stream again, which a pipe does not allow; write it to a file".into())
            }
            _ => Ok(()),
        }
    }

    /// Runs again in `testu01`, from the same word, each test that is behind a failure in `contents`, this plan's
    /// results. Gives both engines' statistics, and TestU01's records.
    pub fn confirm(
        &self,
        contents: &Contents,
        testu01: &Engine,
        run: Runner,
    ) -> Result<(Vec<Confirmation>, Vec<Record>), Error> {
        let (tests, summary) = (self.each_test(), Summary::new(contents));
        let (mut failures, mut jobs) = (Vec::new(), Vec::new());
        for record in &contents.records {
            for result in &record.results {
                let failing = behind_failure(&summary, record, result);
                if !failing.is_empty()
                    && let Some(job) = self.job_like(&record.job)
                    && let Some(battery) =
                        tests.get(&result.test).and_then(|test| test.suite().in_engine(testu01.clone()))
                {
                    jobs.push(Job {
                        battery,
                        seed: record.job.seed,
                        skip: result.first_word,
                        retest: record.job.retest(),
                        ..job.clone()
                    });
                    failures.push((record, result, failing));
                }
            }
        }
        let reruns = if jobs.is_empty() { Vec::new() } else { run(&self.follow_up(jobs)?)?.records };
        let mut confirmations = Vec::new();
        for ((record, result, failing), rerun) in failures.into_iter().zip(&reruns) {
            confirmations.extend(failing.into_iter().map(|native| Confirmation {
                job: record.job.clone(),
                test: result.test.clone(),
                native: native.clone(),
                testu01: counterpart(record, result, native, rerun),
            }));
        }
        Ok((confirmations, reruns))
    }
}

/// The statistics of `result` that failed, or are among suspects that together amount to a failure.
fn behind_failure<'a>(summary: &Summary, record: &Record, result: &'a TestResult) -> Vec<&'a Statistic> {
    let adds_up = |statistic: &Statistic| {
        let sources = summary.sources.iter().filter(|source| source.covers(&record.job));
        sources.flat_map(|source| &source.findings).any(|finding| {
            (finding.view, &finding.test, &finding.statistic) == (record.job.view, &result.test, &statistic.name)
                && (finding.verdict, finding.failures) == (Verdict::Fail, 0)
        })
    };
    let counts = |statistic: &&Statistic| {
        statistic.outcome == Outcome::Fail || (statistic.outcome == Outcome::Suspect && adds_up(statistic))
    };
    result.statistics.iter().filter(counts).collect()
}

fn counterpart(record: &Record, result: &TestResult, native: &Statistic, rerun: &Record) -> Result<Statistic, String> {
    rerun.shortfall().map_or(Ok(()), Err)?;
    if rerun.fingerprint != record.fingerprint {
        return Err("the source gave another stream this time".into());
    }
    let theirs =
        rerun.statistics().find(|(theirs, statistic)| theirs.test == result.test && statistic.name == native.name);
    theirs.map(|(_, statistic)| statistic.clone()).ok_or_else(|| "TestU01 gave no such statistic".into())
}
