//! Runs a plan's jobs, and keeps their records.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use rngcrush_core::{Outcome, TestResult};
use rngcrush_store::{Contents, Folder, JobKey, Record, State, StoreError};

use crate::{Error, Plan, Watch, machine};

/// An unfinished record is written at most this often.
const SAVE_EVERY: Duration = Duration::from_millis(100);
/// Each write waits for the disk, so on a slow one a job works this many times as long before the next.
const WORK_PER_SAVE: u32 = 100;

/// News of a running plan. A job is known by its index in [`Plan::jobs`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The job has done this share of its work, from 0 to 1.
    Advanced(usize, f64),
    /// The job has this record so far.
    Reached(usize, &'a Record),
    /// A job has these results, which its record will not keep.
    Passing(&'a JobKey, &'a [TestResult]),
    /// The job has ended, well or not.
    Finished(usize, &'a Record),
    /// The job had a whole record already.
    Reused(usize),
    /// The job cannot go on from its record, for this reason, so it is done again.
    Redone(usize, &'a str),
}

struct Schedule<'a> {
    plan: &'a Plan,
    folder: Option<Folder>,
    tell: &'a (dyn Fn(Event) + Sync),
    next: AtomicUsize,
    /// The threads that still take jobs.
    busy: AtomicUsize,
}

impl Plan {
    /// Runs every job, telling `tell` of progress, and gives the records in the plan's order.
    ///
    /// A job that goes wrong says so in its record, and the others go on. Only the results folder can stop them all.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    ///
    /// use rngcrush::batteries::{Crush, Size};
    /// use rngcrush::{Campaign, Event, Outcome, Plan, Subject, View};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let results = Some(folder.path().into());
    /// let campaign = Campaign { views: vec![View::Lsb], seeds: vec![1, 2], results, ..Campaign::default() };
    /// let matrix_rank = Crush::new(Size::Small).only(&[8])?;
    /// let plan = Plan::new(matrix_rank.into(), vec![Subject::generator("xorshift32")?], campaign)?;
    /// for record in plan.run(&|_| ())?.records {
    ///     assert_eq!(record.results[0].statistics[0].outcome, Outcome::Fail);
    /// }
    ///
    /// // A second run finds the records in the results folder.
    /// let reused = AtomicUsize::new(0);
    /// plan.run(&|event| {
    ///     if let Event::Reused(_) = event {
    ///         reused.fetch_add(1, Relaxed);
    ///     }
    /// })?;
    /// assert_eq!(reused.into_inner(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&self, tell: &(dyn Fn(Event) + Sync)) -> Result<Contents, Error> {
        let folder = self.campaign.results.as_deref().map(Folder::create).transpose()?;
        // Whenever the run is stopped, the folder must show what is missing.
        match (&folder, &self.promised[..]) {
            (Some(folder), [only]) => folder.begin(Record::new(only.clone(), machine::origin()))?,
            (Some(folder), [_, ..]) => folder.save_plan(self.promised.clone())?,
            _ => {}
        }
        let schedule = Schedule { plan: self, folder, tell, next: 0.into(), busy: self.jobs_at_once.into() };
        let shares = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs_at_once).map(|_| scope.spawn(|| schedule.work())).collect();
            let join = |worker: std::thread::ScopedJoinHandle<_>| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().map(join).collect::<Result<Vec<_>, Error>>()
        })?;
        let mut records: Vec<_> = shares.into_iter().flatten().collect();
        records.sort_by_key(|(index, _)| *index);
        Ok(Contents { records: records.into_iter().map(|(_, record)| record).collect(), ..Contents::default() })
    }
}

impl Schedule<'_> {
    /// Takes jobs until none is left.
    fn work(&self) -> Result<Vec<(usize, Record)>, Error> {
        let count = self.plan.jobs.len();
        let indices =
            std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed)).take_while(|index| *index < count);
        let records: Result<_, _> = indices.map(|index| Ok((index, self.run(index)?))).collect();
        self.next.fetch_max(count, Ordering::Relaxed);
        self.busy.fetch_sub(1, Ordering::Relaxed);
        records
    }

    fn run(&self, index: usize) -> Result<Record, Error> {
        let job = &self.plan.jobs[index];
        let folder = self.folder.as_ref().filter(|_| !self.plan.campaign.fresh);
        let Contents { records, damaged, .. } =
            folder.map(|folder| folder.load(&job.key())).transpose()?.unwrap_or_default();
        let earlier = furthest(records);
        let broken_off = earlier.clone().filter(|earlier| earlier.state != State::Finished);
        if earlier.is_none() {
            damaged.iter().for_each(|damage| (self.tell)(Event::Redone(index, damage)));
        }
        let next_save = Mutex::new((Instant::now() + SAVE_EVERY, 0));
        let overseer = Overseer { schedule: self, index, broken_off, starts_over: Once::new(), next_save };
        let (record, reused) = job.run(earlier, &overseer);
        if reused {
            folder.inspect(|folder| folder.drop_unfinished(&record.job));
            (self.tell)(Event::Reused(index));
            return Ok(record);
        }
        match overseer.ahead_of(&record) {
            Some(ahead) => self.save(&Record { state: record.state.clone(), ..ahead.clone() })?,
            None => self.save(&record)?,
        }
        (self.tell)(Event::Finished(index, &record));
        Ok(record)
    }

    fn save(&self, record: &Record) -> Result<(), StoreError> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save(record))
    }
}

/// Which of a job's stored records, the finished one first, to go on from.
fn furthest(records: Vec<Record>) -> Option<Record> {
    records.into_iter().filter(machine::made).reduce(|finished, later| {
        let stream_has_changed = later.fingerprint != finished.fingerprint && !later.results.is_empty();
        if stream_has_changed { later } else { finished }
    })
}

/// The results that a record need not find again.
fn progress(record: &Record) -> usize {
    let ran = |result: &&TestResult| result.statistics.iter().all(|statistic| statistic.outcome != Outcome::NotRun);
    record.results.iter().filter(ran).count()
}

/// Watches one job.
struct Overseer<'a> {
    schedule: &'a Schedule<'a>,
    index: usize,
    /// The record of an earlier run that did not finish.
    broken_off: Option<Record>,
    starts_over: Once,
    /// When the record may next be saved, and how many results it had when it last was.
    next_save: Mutex<(Instant, usize)>,
}

impl Overseer<'_> {
    /// The earlier run's record, while it has more than this one and so must not be replaced.
    fn ahead_of(&self, record: &Record) -> Option<&Record> {
        self.broken_off.as_ref().filter(|earlier| {
            let is_same_stream = record.fingerprint.is_empty() || record.fingerprint == earlier.fingerprint;
            record.state != State::Finished && is_same_stream && progress(earlier) > progress(record)
        })
    }
}

impl Watch for Overseer<'_> {
    /// The last jobs of a campaign inherit the threads of those that have ended.
    fn threads(&self) -> usize {
        self.schedule.plan.threads / self.schedule.busy.load(Ordering::Relaxed)
    }

    fn passing(&self, job: &JobKey, results: &[TestResult]) {
        (self.schedule.tell)(Event::Passing(job, results));
    }

    fn advanced(&self, record: &Record, share: f64) -> Result<(), Error> {
        (self.schedule.tell)(Event::Advanced(self.index, share));
        (self.schedule.tell)(Event::Reached(self.index, record));
        if self.ahead_of(record).is_some() {
            self.starts_over.call_once(|| {
                let reason = format!("{} cannot go on from where it stopped", record.job);
                (self.schedule.tell)(Event::Redone(self.index, &reason));
            });
            return Ok(());
        }
        let (mut next_save, start) = (self.next_save.lock().expect("only its own job locks this"), Instant::now());
        if start >= next_save.0 && record.results.len() > next_save.1 {
            self.schedule.save(record)?;
            let pause = (WORK_PER_SAVE * start.elapsed()).clamp(SAVE_EVERY, Duration::from_secs(10));
            *next_save = (start + pause, record.results.len());
        }
        Ok(())
    }
}
