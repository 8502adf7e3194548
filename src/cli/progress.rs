//! The plan and the progress of a campaign, on stderr.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use rngcrush::report::text::{counted, listed, printable};
use rngcrush::report::{Lengths, size};
use rngcrush::store::{Contents, JobKey};
use rngcrush::{Error, Event, Outcome, Plan, Record, TestResult};

/// Work that should take less than this says nothing unless something goes wrong.
const QUIET_BELOW: f64 = 1.0;
/// Where there is no terminal to draw a bar on, a line tells the progress this often.
const LINE_EVERY: Duration = Duration::from_secs(60);
/// Shorter checkpoints pass too quickly to be told of as they come.
const TELL_FROM_BYTES: u64 = 64 << 20;

pub struct Progress<'a> {
    plan: &'a Plan,
    /// Each job's estimate, in the bar's units.
    weights: Vec<u64>,
    bar: ProgressBar,
    quiet: bool,
    state: Mutex<State>,
}

struct State {
    /// The units done by each running job.
    running: HashMap<usize, u64>,
    /// The last checkpoint that was told of, in each open-ended job.
    lengths: HashMap<usize, u64>,
    finished: usize,
    reused: usize,
    last_line: Instant,
}

impl<'a> Progress<'a> {
    /// Prints the plan if the work is long, or if `asked`.
    pub fn announce(plan: &'a Plan, asked: bool) -> Self {
        let quiet = plan.seconds() < QUIET_BELOW && !asked;
        let weights: Vec<_> = plan.jobs.iter().map(|job| (job.estimate().seconds * 1e3) as u64 + 1).collect();
        let bar = if quiet || asked { ProgressBar::hidden() } else { ProgressBar::no_length() };
        bar.set_length(weights.iter().sum());
        bar.set_style(ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}").expect("the template is valid"));
        let state = Mutex::new(State {
            running: HashMap::new(),
            lengths: HashMap::new(),
            finished: 0,
            reused: 0,
            last_line: Instant::now(),
        });
        let progress = Self { plan, weights, bar, quiet, state };
        // A retest has many small plans.
        if !quiet && plan.jobs.iter().any(|job| job.retest.is_none()) {
            describe(plan).iter().for_each(|line| progress.line(line));
        }
        progress
    }

    /// Runs the plan. Results that no record keeps go to `passing`.
    pub fn run(self, passing: &(dyn Fn(&JobKey, &[TestResult]) + Sync)) -> Result<Contents, Error> {
        let contents = self.plan.run(&|event| match event {
            Event::Passing(job, results) => passing(job, results),
            event => self.show(event),
        });
        self.finish();
        contents
    }

    fn show(&self, event: Event) {
        let mut state = self.state.lock().expect("printing does not panic");
        match event {
            Event::Advanced(index, share) => self.advance(&mut state, index, share),
            Event::Reached(index, record) => {
                let length = Lengths::of(&[record]).and_then(|lengths| lengths.passed).unwrap_or(0);
                if !self.quiet && length >= TELL_FROM_BYTES && state.lengths.insert(index, length) != Some(length) {
                    self.line(&format!("{}: no failure in {}", record.job, size(length)));
                }
            }
            Event::Finished(index, record) => {
                self.advance(&mut state, index, 1.0);
                state.running.remove(&index);
                state.finished += 1;
                if !self.quiet || record.shortfall().is_some() {
                    let (count, jobs) = (state.finished + state.reused, self.plan.jobs.len());
                    self.line(&format!("[{count}/{jobs}] {}: {}", record.job, outcome(record)));
                    state.last_line = Instant::now();
                }
            }
            Event::Reused(index) => {
                state.reused += 1;
                self.bar.dec_length(self.weights[index]);
            }
            Event::Redone(_, damage) => self.line(&format!("{damage}; doing that job again")),
            _ => {}
        }
        let left = self.bar.length().unwrap_or(0).saturating_sub(self.bar.position());
        let left = self.bar.elapsed().mul_f64(left as f64 / self.bar.position().max(1) as f64);
        let message = format!(
            "{} of {} done, about {} left",
            state.finished + state.reused,
            counted(self.plan.jobs.len(), "job"),
            HumanDuration(left)
        );
        if self.bar.is_hidden() && state.last_line.elapsed() >= LINE_EVERY {
            self.line(&message);
            state.last_line = Instant::now();
        }
        if self.bar.position() > 0 {
            self.bar.set_message(message);
        }
    }

    fn finish(&self) {
        self.bar.finish_and_clear();
        let reused = self.state.lock().expect("printing does not panic").reused;
        if reused > 0 && self.plan.jobs[0].retest.is_none() {
            self.line(&format!(
                "Reused {} of {} from earlier results; --fresh runs them anew.",
                reused,
                counted(self.plan.jobs.len(), "job")
            ));
        }
    }

    fn advance(&self, state: &mut State, index: usize, share: f64) {
        let units = (share.clamp(0.0, 1.0) * self.weights[index] as f64) as u64;
        let before = state.running.entry(index).or_default();
        self.bar.inc(units.saturating_sub(*before));
        *before = units.max(*before);
    }

    /// Hours of work do not stop because stderr has gone.
    fn line(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{}", printable(line)));
    }
}

fn describe(plan: &Plan) -> [String; 2] {
    let jobs = &plan.jobs;
    let suite = jobs[0].battery.suite();
    let subjects = jobs.iter().map(|job| job.subject.name()).collect::<BTreeSet<_>>().len();
    let views = jobs.iter().map(|job| job.view).collect::<BTreeSet<_>>().len();
    let seeds = jobs.iter().filter_map(|job| job.seed).collect::<BTreeSet<_>>().len();
    let mut parts = vec![counted(subjects, "source"), counted(views, "view")];
    parts.extend((seeds > 0).then(|| counted(seeds, "seed")));
    let (name, engine, threads) = (suite.name(), suite.engine(), counted(plan.threads, "thread"));
    [
        format!(
            "Plan: {} of {name} ({}), engine {engine}, {} at a time on {threads}.",
            counted(jobs.len(), "job"),
            parts.join(", "),
            plan.jobs_at_once
        ),
        format!(
            "Estimate: {}, and up to {} of memory.",
            HumanDuration(Duration::from_secs_f64(plan.seconds().clamp(1.0, 1e12))),
            ByteSize(plan.memory)
        ),
    ]
}

/// One job in a few words.
fn outcome(record: &Record) -> String {
    let tests = |outcome| {
        let has = |result: &&TestResult| result.statistics.iter().any(|statistic| statistic.outcome == outcome);
        let mut tests: Vec<_> = record.results.iter().filter(has).map(|result| &result.test).collect();
        tests.dedup();
        (!tests.is_empty()).then(|| listed(tests, ", "))
    };
    let failed = tests(Outcome::Fail).map(|tests| format!("fails {tests}"));
    let suspect = tests(Outcome::Suspect).map(|tests| format!("suspect on {tests}"));
    let parts: Vec<_> = [failed, suspect, record.shortfall()].into_iter().flatten().collect();
    if parts.is_empty() { "passes".into() } else { parts.join("; ") }
}
