//! `--slurm`.

use std::num::NonZeroUsize;

use rngcrush::report::text::{counted, printable};
use rngcrush::slurm::{Array, Submission, TASK_FLAG};
use rngcrush::{Plan, Shard};

use super::print;

const HEADING: &str = "On a cluster";

#[derive(clap::Args)]
#[group(id = "cluster")]
pub struct Arguments {
    /// Submit the unfinished jobs to Slurm, as a job array
    #[arg(long, help_heading = HEADING)]
    slurm: bool,
    /// Wait for the array to end, and print the results
    #[arg(long, requires = "slurm", help_heading = HEADING)]
    wait: bool,
    /// An option for sbatch, such as --sbatch=--partition=short; it overrides ours, and may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true, help_heading = HEADING)]
    sbatch: Vec<String>,
    /// Pack the jobs into at most this many tasks [default: the cluster's limit for an array]
    #[arg(long, value_name = "N", requires = "slurm", help_heading = HEADING)]
    max_tasks: Option<NonZeroUsize>,
    /// The batch script adds this to the command that was submitted.
    #[arg(long = TASK_FLAG, hide = true, requires = "slurm")]
    pub task: Option<Shard>,
}

impl Arguments {
    pub fn is_asked(&self) -> bool {
        self.slurm
    }

    /// Submits what is left of the plan. Gives the array if it has ended, so that there are results to print.
    pub fn run(self, plan: &Plan, dry_run: bool) -> Result<Option<Array>, Box<dyn std::error::Error>> {
        // A dry run shows the script that would be submitted.
        let arguments = std::env::args_os().skip(1).filter(|argument| argument != "--dry-run");
        let command = [std::env::current_exe()?.into()].into_iter().chain(arguments).collect();
        let submission = Submission { command, options: self.sbatch, most_tasks: self.max_tasks.map(usize::from) };
        let array = Array::new(plan, submission)?;
        let (due, queued) = (array.due.len(), array.queued.len());
        eprintln!(
            "Plan: {} in {}: {} done, {queued} in the queue, {due} to submit.",
            counted(plan.jobs.len(), "job"),
            counted(array.tasks, "task"),
            array.tasks.saturating_sub(due + queued),
        );
        if dry_run {
            print(|out| if due > 0 { out.write_all(&array.script) } else { Ok(()) })?;
            return Ok(None);
        }
        if due > 0 {
            let (number, logs) = (array.submit(plan)?, printable(&array.logs.to_string_lossy()));
            eprintln!("Submitted array {number}, named {}; its output goes to {logs}.", array.name);
        }
        if due + queued > 0 && !self.wait {
            eprintln!("The same command submits what is then unfinished, or prints the results.");
            return Ok(None);
        }
        array.wait(|left| eprintln!("Waiting for {}.", counted(left, "task")))?;
        Ok(Some(array))
    }
}
