//! The flags that say where and how a campaign runs.

use std::num::NonZeroUsize;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use rngcrush::slurm::Array;
use rngcrush::{Battery, Campaign, Plan, Shard, Subject};

use super::progress::Progress;
use super::{settle, slurm};

/// Where records go unless the user says otherwise.
pub const DEFAULT_RESULTS: &str = "rngcrush-results";

#[derive(clap::Args)]
#[group(id = "running")]
#[command(next_help_heading = "How it runs")]
pub struct Arguments {
    /// Run several jobs at once, rather than one at a time on all cores
    #[arg(long)]
    parallel: bool,
    /// Use at most this many threads [default: one a core; with --slurm, one a task]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The folder that keeps one record a job; the same command resumes from it
    #[arg(long, value_name = "DIR", default_value = DEFAULT_RESULTS)]
    results: PathBuf,
    /// Reuse no earlier record
    #[arg(long)]
    fresh: bool,
    /// Print the plan and stop
    #[arg(long)]
    dry_run: bool,
    /// Run only every N-th job, from the I-th on; `summarize` joins the shards
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub slurm: slurm::Arguments,
}

/// A plan, and what else the flags ask of its run.
pub struct Planned {
    plan: Plan,
    pub settle: settle::Arguments,
    /// The array that has run it, if Slurm has.
    pub array: Option<Array>,
    pub is_slurm_task: bool,
}

impl Deref for Planned {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.plan
    }
}

impl DerefMut for Planned {
    fn deref_mut(&mut self) -> &mut Plan {
        &mut self.plan
    }
}

impl Arguments {
    /// Plans the views, seeds and skip of `streams`. Gives nothing if this process has no more to do.
    pub fn plan(
        self,
        battery: Battery,
        subjects: Vec<Subject>,
        streams: Campaign,
        settle: settle::Arguments,
    ) -> Result<Option<Planned>, Box<dyn std::error::Error>> {
        let Self { parallel, threads, results, fresh, dry_run, shard, slurm } = self;
        let (threads, shard) = (threads.map(usize::from), slurm.task.or(shard));
        let campaign = Campaign { parallel, threads, results: Some(results), fresh, shard, ..streams };
        let is_slurm_task = slurm.task.is_some();
        if slurm.is_asked() && !is_slurm_task {
            // The tasks run on other machines, whose memory Slurm sees to.
            let plan =
                Plan::within(battery, subjects, Campaign { threads: threads.or(Some(1)), ..campaign }, u64::MAX)?;
            let ended = slurm.run(&plan, dry_run)?;
            return Ok(ended.map(|array| Planned { plan, settle, array: Some(array), is_slurm_task }));
        }
        let plan = Plan::new(battery, subjects, campaign)?;
        if plan.jobs.is_empty() {
            eprintln!("This shard has no job: there are more shards than jobs.");
            return Ok(None);
        }
        settle.check(&plan)?;
        if dry_run {
            Progress::announce(&plan, true);
        }
        Ok((!dry_run).then_some(Planned { plan, settle, array: None, is_slurm_task }))
    }
}
