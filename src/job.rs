//! One battery on one stream.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use rngcrush_core::{BLOCK, ReadError, Statistic, Stream, TestResult, View};
use rngcrush_sources::command::Ending;
use rngcrush_store::{JobKey, Record, State, digest};

use crate::batteries::{Estimate, plain_faults};
use crate::{Battery, Error, Subject, machine, plugin};

/// One battery on one view and seed of one subject.
#[derive(Clone)]
pub struct Job {
    /// The battery, with its options.
    pub battery: Battery,
    /// What is tested.
    pub subject: Arc<Subject>,
    /// The view.
    pub view: View,
    /// Files have no seed.
    pub seed: Option<u64>,
    /// The words of the view that are dropped first.
    pub skip: u64,
    /// Its round, if it is a retest.
    pub retest: Option<u32>,
}

/// Whoever runs a job: it grants threads, and hears of progress.
pub trait Watch: Sync {
    /// How many threads the next test may use.
    fn threads(&self) -> usize;

    /// The job has done this `share` of its work, from 0 to 1. An error stops it.
    fn advanced(&self, record: &Record, share: f64) -> Result<(), Error>;

    /// The job has results that are too many for its record, such as those of each sequence.
    fn passing(&self, job: &JobKey, results: &[TestResult]);
}

/// A job in progress, as its battery sees it.
pub struct Run<'a> {
    /// The job.
    pub job: &'a Job,
    /// Its words, after any that the job skips.
    pub stream: Stream,
    /// Its record. It starts with the results of an interrupted run, which a battery goes on from or clears.
    pub record: &'a mut Record,
    pub(crate) watch: &'a dyn Watch,
}

impl Run<'_> {
    /// Runs one test on the stream, with the threads that are free now, and notes where it began and what it took.
    pub fn timed(
        &mut self,
        test: impl Into<String>,
        run: impl FnOnce(&mut Stream) -> Result<Vec<Statistic>, Error>,
    ) -> Result<TestResult, Error> {
        self.stream.set_threads(self.watch.threads());
        let (first_word, start) = (self.stream.position(), Instant::now());
        let statistics = run(&mut self.stream)?;
        let (words, seconds) = (self.stream.position() - first_word, start.elapsed().as_secs_f64());
        Ok(TestResult { test: test.into(), sequence: 0, first_word, words, seconds, statistics })
    }

    /// Adds results to the record; with them the job has done this `share` of its work.
    pub fn finish(&mut self, results: impl IntoIterator<Item = TestResult>, share: f64) -> Result<(), Error> {
        self.record.results.extend(results);
        self.watch.advanced(self.record, share)
    }
}

impl Job {
    /// Everything that decides its results.
    pub fn key(&self) -> JobKey {
        let suite = self.battery.suite();
        let mut settings = suite.settings();
        settings.extend((self.skip > 0).then(|| ("skip".into(), self.skip.to_string())));
        settings.extend(self.retest.map(|round| (JobKey::RETEST.into(), round.to_string())));
        JobKey {
            battery: suite.name().into(),
            engine: suite.engine().into(),
            generator: self.subject.name().into(),
            source_hash: self.subject.hash(),
            view: self.view,
            seed: self.seed,
            settings,
        }
    }

    /// How many bits the battery can read, if the subject is known to end.
    pub fn bits(&self) -> Option<u64> {
        self.subject.bits(self.view).map(|bits| bits.saturating_sub(self.skip.saturating_mul(32)))
    }

    /// What it will take, the subject's own time included.
    pub fn estimate(&self) -> Estimate {
        let estimate = self.battery.suite().estimate(self.bits());
        // A battery's own estimate allows for a generator this fast.
        let extra = (self.subject.seconds_per_word() - 0.2e-9).max(0.0) * estimate.words as f64;
        let skipping =
            if self.subject.skips_at_once() { 0.0 } else { self.subject.seconds_per_word() * self.skip as f64 };
        Estimate { seconds: estimate.seconds + extra + skipping, ..estimate }
    }

    /// Runs it, going on from an `earlier` record of the same job if the build and the stream are unchanged. Says too
    /// whether that record was whole, so that nothing ran. What goes wrong is in the record's state.
    pub fn run(&self, mut earlier: Option<Record>, watch: &dyn Watch) -> (Record, bool) {
        let source = self.subject.arguments();
        if let Some((record, reused)) = plugin::run_apart(self, &mut earlier, watch) {
            return (Record { source, ..record }, reused);
        }
        let (mut record, ending) = (Record { source, ..Record::new(self.key(), machine::origin()) }, Ending::default());
        let ran = catch_unwind(AssertUnwindSafe(|| self.fill(&mut record, earlier, watch, &ending)));
        let ran = ran.map_err(|panic| panicked(&*panic)).and_then(|ran| ran.map_err(|error| error.to_string()));
        let reused = record.state == State::Finished;
        record.state = ran.map_or_else(State::Error, |()| State::Finished);
        if let (Some(account), Some(shortfall)) = (ending.account(), record.shortfall()) {
            record.state = State::Error(format!("{shortfall}; {account}"));
        }
        (record, reused)
    }

    /// Whether running it would only reuse this record. It may read the stream's start to find out.
    pub fn is_done_by(&self, record: &Record) -> bool {
        // Only a worker may load a plug-in, so its hash has to do.
        let is_same_stream = || self.subject.is_plugin() || self.starts_as(record);
        record.state == State::Finished && self.may_reuse(record) && is_same_stream()
    }

    /// Whether this record holds for a stream that starts as its own did.
    fn may_reuse(&self, record: &Record) -> bool {
        machine::made(record) && self.subject.is_vouched_for(self.seed)
    }

    /// Whether its stream, opened anew, starts as that of this record did.
    pub(crate) fn starts_as(&self, record: &Record) -> bool {
        let start = self.subject.open(self.seed, self.view).and_then(|source| fingerprint(&mut Stream::new(source, 1)));
        start.is_ok_and(|start| start == record.fingerprint)
    }

    fn fill(
        &self,
        record: &mut Record,
        earlier: Option<Record>,
        watch: &dyn Watch,
        ending: &Ending,
    ) -> Result<(), Error> {
        self.battery.check_range(self.subject.modulus())?;
        let mut stream = Stream::new(self.subject.open_watched(self.seed, self.view, ending)?, watch.threads());
        record.fingerprint = fingerprint(&mut stream)?;
        if self.subject.is_read_once() {
            // Nothing but its start tells one pipe's stream from another's.
            record.job.source_hash = Some(record.fingerprint.clone());
        }
        if let Subject::Program { program, .. } = &*self.subject {
            record.notes.extend(program.decoding().map(|form| format!("The program's output was read as {form}.")));
        }
        let unchanged = |earlier: &Record| self.may_reuse(earlier) && earlier.fingerprint == record.fingerprint;
        if let Some(earlier) = earlier.filter(unchanged) {
            *record = earlier;
            if record.state == State::Finished {
                return Ok(());
            }
            record.state = State::Unfinished;
        }
        let start = stream.peek(BLOCK)?.to_vec();
        match stream.skip(self.skip) {
            // The battery will find no words, and say what it needs.
            Ok(()) | Err(ReadError::Ended) => {
                self.battery.suite().run(&mut Run { job: self, stream, record, watch })?
            }
            Err(broken) => return Err(broken.into()),
        }
        plain_faults::explain(self, &start, record);
        Ok(())
    }
}

fn fingerprint(stream: &mut Stream) -> Result<String, Error> {
    Ok(digest(bytemuck::cast_slice(stream.peek(BLOCK)?)))
}

/// A panic, in a test or in the caller's generator, costs one job and not the campaign.
fn panicked(panic: &(dyn Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("the job panicked: {}", message.unwrap_or("no message"))
}
