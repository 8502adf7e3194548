//! Runs a plan's jobs, and keeps their records.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rngcrush_core::TestResult;
use rngcrush_store::{Contents, Folder, JobKey, Record, StoreError};

use crate::{Error, Job, Plan, Watch};

/// An unfinished record is written at most this often, since each write waits for the disk.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// News of a running plan. A job is known by its index in [`Plan::jobs`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The job has done this share of its work, from 0 to 1.
    Advanced(usize, f64),
    /// A job has these results, which its record will not keep.
    Passing(&'a JobKey, &'a [TestResult]),
    /// The job has ended, well or not.
    Finished(usize, &'a Record),
    /// The job had a whole record already.
    Reused(usize),
    /// The job's record was damaged, as the text says, so the job is done again.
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
    pub fn run(&self, tell: &(dyn Fn(Event) + Sync)) -> Result<Contents, Error> {
        let folder = self.campaign.results.as_deref().map(Folder::create).transpose()?;
        // A pipe's job has no name until it is read, and cannot be taken up again.
        let planned: Vec<_> = self.jobs.iter().filter(|job| !job.subject.is_read_once()).map(Job::key).collect();
        if let Some(folder) = folder.as_ref().filter(|_| planned.len() > 1) {
            folder.save_plan(planned)?;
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
        let earlier =
            match self.folder.as_ref().filter(|_| !self.plan.campaign.fresh).map(|folder| folder.load(&job.key())) {
                Some(Err(damage @ StoreError::Damaged { .. })) => {
                    (self.tell)(Event::Redone(index, &damage.to_string()));
                    None
                }
                loaded => loaded.transpose()?.flatten(),
            };
        let (record, reused) = job.run(earlier, &Overseer { schedule: self, index, saved: Mutex::new(Instant::now()) });
        if reused {
            (self.tell)(Event::Reused(index));
        } else {
            self.save(&record)?;
            (self.tell)(Event::Finished(index, &record));
        }
        Ok(record)
    }

    fn save(&self, record: &Record) -> Result<(), StoreError> {
        self.folder.as_ref().map_or(Ok(()), |folder| folder.save(record))
    }
}

/// Watches one job.
struct Overseer<'a> {
    schedule: &'a Schedule<'a>,
    index: usize,
    saved: Mutex<Instant>,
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
        let mut saved = self.saved.lock().expect("only its own job locks this");
        if saved.elapsed() >= SAVE_EVERY {
            self.schedule.save(record)?;
            *saved = Instant::now();
        }
        Ok(())
    }
}
