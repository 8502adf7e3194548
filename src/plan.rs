//! From a request to a list of jobs that fits the machine.

use std::collections::HashSet;
use std::hash::Hash;
use std::mem::discriminant;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use rngcrush_core::View;
use rngcrush_store::JobKey;

use crate::{Battery, Error, Job, Subject, machine, seeds};

/// What a thread takes beyond its test's tables: stack, generator and read buffers.
const THREAD_OVERHEAD: u64 = 48 << 20;
/// A campaign's jobs, and then their records, are all held in memory.
const MOST_JOBS: usize = 1_000_000;

/// Which streams of each subject to test, and how. No p-value depends on anything but the views, seeds and skip.
#[derive(Clone, Debug, Default)]
pub struct Campaign {
    /// The views; if empty, the battery's default for each subject.
    pub views: Vec<View>,
    /// The seeds; if empty, [`seeds::DEFAULT`].
    pub seeds: Vec<u64>,
    /// The words of each view to drop first.
    pub skip: u64,
    /// Whether to run several jobs at once, rather than one on all threads.
    pub parallel: bool,
    /// The most threads to use; all cores if not given.
    pub threads: Option<usize>,
    /// The folder that keeps one record a job; nothing is kept if not given.
    pub results: Option<PathBuf>,
    /// Whether to ignore the records that are there.
    pub fresh: bool,
    /// The share of the jobs to run; all if not given.
    pub shard: Option<Shard>,
}

/// Every N-th job of a campaign from the I-th on, parsed from `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: usize,
    stride: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse::<usize>(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { first: index - 1, stride: count })
            }
            _ => Err("give I/N with I from 1 to N, such as 2/8"),
        }
    }
}

/// The jobs of a campaign, and the share of the machine that they get. Nothing has run yet.
pub struct Plan {
    /// The jobs, in the order in which they start. A shard may have none.
    pub jobs: Vec<Job>,
    /// The jobs of every shard, which the results folder notes so that a missing one can be named.
    pub(crate) promised: Vec<JobKey>,
    /// The threads in all, lowered to what the memory allows.
    pub threads: usize,
    /// How many jobs run at once.
    pub jobs_at_once: usize,
    /// The most bytes that the jobs take together.
    pub memory: u64,
    /// The request.
    pub campaign: Campaign,
}

fn distinct<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(key(item))).collect()
}

impl Plan {
    /// Crosses the subjects with the campaign's views and seeds, and refuses what could not run.
    pub fn new(battery: Battery, subjects: Vec<Subject>, campaign: Campaign) -> Result<Self, Error> {
        Self::within(battery, subjects, campaign, machine::memory())
    }

    /// The same, for a machine with `memory` bytes free.
    pub fn within(battery: Battery, subjects: Vec<Subject>, campaign: Campaign, memory: u64) -> Result<Self, Error> {
        let mut jobs = cross(&battery, subjects, &campaign)?;
        // A pipe's job has no name until it is read, and cannot be taken up again.
        let promised: Vec<_> = jobs.iter().filter(|job| !job.subject.is_read_once()).map(Job::key).collect();
        if let Some(Shard { first, stride }) = campaign.shard {
            if promised.len() < jobs.len() {
                return Err(Error::Usage("a pipe is read once, so shards cannot share it; write it to a file".into()));
            }
            jobs = jobs.into_iter().skip(first).step_by(stride).collect();
        }
        Ok(Self { promised, ..Self::fit(jobs, campaign, memory)? })
    }

    /// Further jobs, which run as this plan's do.
    pub(crate) fn follow_up(&self, jobs: Vec<Job>) -> Result<Self, Error> {
        Self::fit(jobs, self.campaign.clone(), machine::memory())
    }

    fn fit(jobs: Vec<Job>, campaign: Campaign, memory: u64) -> Result<Self, Error> {
        let each = jobs.iter().map(|job| job.estimate().memory).max().unwrap_or(0) + THREAD_OVERHEAD;
        let shared = jobs.iter().map(|job| job.battery.suite().job_memory(job.bits())).max().unwrap_or(0);
        if let Some(job) = jobs.first().filter(|_| each + shared > memory) {
            let (name, needed, free) = (job.battery.suite().name(), (each + shared) >> 20, memory >> 20);
            return Err(Error::Usage(format!(
                "{name} needs {needed} MiB of memory here, and only {free} MiB are free"
            )));
        }
        let threads = campaign.threads.unwrap_or_else(machine::cores);
        let jobs_at_once = if campaign.parallel { threads.min(jobs.len()) } else { 1 };
        let jobs_at_once = jobs_at_once.min((memory / (each + shared)) as usize).max(1);
        let shared = shared * jobs_at_once as u64;
        let threads = threads.min(((memory - shared) / each) as usize).max(1);
        let threads = if jobs.iter().any(|job| job.battery.suite().uses_threads()) { threads } else { jobs_at_once };
        Ok(Self { jobs, promised: Vec::new(), threads, jobs_at_once, memory: shared + each * threads as u64, campaign })
    }

    /// Roughly the seconds that all the jobs will take together.
    pub fn seconds(&self) -> f64 {
        let seconds = |job: &Job| {
            let limit = job.battery.suite().time_limit().map_or(f64::MAX, |limit| limit.as_secs_f64());
            (job.estimate().seconds / self.threads.min(machine::cores()) as f64).min(limit / self.jobs_at_once as f64)
        };
        self.jobs.iter().map(seconds).sum()
    }
}

fn cross(battery: &Battery, subjects: Vec<Subject>, campaign: &Campaign) -> Result<Vec<Job>, Error> {
    let subjects =
        distinct(subjects.into_iter().map(Arc::new), |subject| (discriminant(&**subject), subject.name().to_string()));
    let usage = |message: String| Err(Error::Usage(message));
    if subjects.is_empty() {
        return usage("nothing to test: name a generator or a file, or give --all".into());
    }
    if !campaign.seeds.is_empty() && !subjects.iter().any(|subject| subject.is_seeded()) {
        return usage("files have no seeds, nor have commands without {seed}; leave out --seed and --seeds".into());
    }
    let seeds = if campaign.seeds.is_empty() { &seeds::DEFAULT[..] } else { &campaign.seeds };
    let seeds = distinct(seeds.iter().copied().map(Some), |seed| *seed);
    let seeds_of = |subject: &Subject| if subject.is_seeded() { &seeds[..] } else { &[None] };
    let mut viewed = Vec::new();
    for subject in subjects {
        let is_of_unknown_width = matches!(*subject, Subject::Program { .. }) && subject.width().is_none();
        if is_of_unknown_width && campaign.views.is_empty() && battery.suite().default_views(Some(64)) != [View::Full] {
            return usage(format!(
                "give the --width of the outputs of `{}`, such as 32 or 64; --view full would do without, but hides \
                 flaws in the low bits",
                subject.name()
            ));
        }
        let views =
            if campaign.views.is_empty() { battery.suite().default_views(subject.width()) } else { &campaign.views };
        let views = distinct(views.iter().copied(), |view| *view);
        if subject.is_read_once() && views.len() > 1 {
            let name = subject.name();
            return usage(format!(
                "{name} is read once, so it takes one view; choose it, such as with --view {}",
                views[0]
            ));
        }
        viewed.extend(views.into_iter().map(|view| (subject.clone(), view)));
    }
    let count = viewed.iter().map(|(subject, _)| seeds_of(subject).len()).sum();
    if count > MOST_JOBS {
        return usage(format!("these sources, views and seeds make {count} jobs, and a campaign may have {MOST_JOBS}"));
    }
    let mut jobs = Vec::with_capacity(count);
    for (subject, view) in viewed {
        for &seed in seeds_of(&subject) {
            subject.check(seed, view)?;
            let (battery, subject) = (battery.clone(), subject.clone());
            jobs.push(Job { battery, subject, view, seed, skip: campaign.skip, retest: None });
        }
    }
    Ok(jobs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batteries::{Crush, Size};

    fn contenders(memory: u64) -> Result<Plan, Error> {
        let subjects = rngcrush_generators::contenders().into_iter().map(Subject::Generator).collect();
        let campaign = Campaign { parallel: true, threads: Some(64), ..Campaign::default() };
        Plan::within(Crush::new(Size::Big).into(), subjects, campaign, memory)
    }

    /// Eleven 64-bit generators in six views and three 32-bit ones in three, on four seeds.
    #[test]
    fn the_main_job_has_300_parts() {
        let plan = contenders(u64::MAX).unwrap();
        assert_eq!((plan.jobs.len(), plan.jobs_at_once), ((11 * 6 + 3 * 3) * 4, 64));
        assert!(plan.memory <= 64 << 30);
    }

    #[test]
    fn a_skip_is_planned_for_where_the_words_must_be_made() {
        let seconds = |name, skip| {
            let (subjects, campaign) =
                (vec![Subject::generator(name).unwrap()], Campaign { skip, ..Campaign::default() });
            Plan::new(Crush::new(Size::Small).into(), subjects, campaign).unwrap().jobs[0].estimate().seconds
        };
        assert_eq!(seconds("pcg32", 1 << 50), seconds("pcg32", 0));
        assert!(seconds("sfc64", 1 << 50) > 3600.0 && seconds("sfc64", 0) < 60.0);
    }

    #[test]
    fn little_memory_lowers_the_parallelism_or_is_refused() {
        let each = contenders(u64::MAX).unwrap().memory / 64;
        let plan = contenders(4 * each - 1).unwrap();
        assert_eq!((plan.threads, plan.jobs_at_once), (3, 3));
        assert!(contenders(each - 1).err().unwrap().to_string().contains("MiB of memory"));
    }
}
