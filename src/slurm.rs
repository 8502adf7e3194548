//! A plan as a Slurm job array. Task I runs shard I + 1, and all share the results folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rngcrush_store::{Contents, Folder, Record, State, digest};

use crate::{Error, Job, Plan, machine};

/// The flag by which a task learns its shard.
pub const TASK_FLAG: &str = "slurm-task";

/// A task asks for this many times the estimate, which is for a recent core that has the memory bus to itself.
const TIME_MARGIN: f64 = 4.0;
/// A job that the clock stops still finishes its last read and judges it.
const LIMIT_MARGIN: f64 = 1.25;
const SPARE_MINUTES: u64 = 5;
const SPARE_MEBIBYTES: u64 = 256;
/// While waiting, a controller that does not answer is asked this many more times.
const MOST_RETRIES: u32 = 10;

/// How to submit.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The command that runs the whole plan: an executable, a subcommand and its arguments.
    pub command: Vec<OsString>,
    /// The site's own options for `sbatch`, which override ours.
    pub options: Vec<String>,
    /// The most tasks to have, where that is below the cluster's limit for an array.
    pub most_tasks: Option<usize>,
}

/// A plan, packed into tasks.
pub struct Array {
    /// Slurm's name for it, the same whenever the same campaign is submitted.
    pub name: String,
    /// The tasks in all.
    pub tasks: usize,
    /// The tasks that have unfinished jobs and are not in the queue.
    pub due: BTreeSet<usize>,
    /// The tasks that are in the queue from an earlier submission.
    pub queued: BTreeSet<usize>,
    /// The batch script for the tasks that are due.
    pub script: Vec<u8>,
    /// The folder for the tasks' output.
    pub logs: PathBuf,
    options: Vec<String>,
    folder: Folder,
    /// For each job, any finished record that does not count for it.
    outdated: Vec<Option<Record>>,
}

impl Array {
    /// Packs a plan whose threads are those of one task, and finds out what is left to do.
    pub fn new(plan: &Plan, submission: Submission) -> Result<Self, Error> {
        let Some(results) = plan.campaign.results.as_deref() else {
            return Err(Error::Usage("Slurm's tasks need a results folder".into()));
        };
        if plan.jobs.iter().any(|job| job.subject.is_read_once()) {
            return Err(Error::Usage("Slurm's tasks cannot read this pipe; write it to a file".into()));
        }
        let limit = array_limit(&ask(Command::new("scontrol").args(["show", "config"]), b"")?)?;
        let tasks = plan.jobs.len().min(limit).min(submission.most_tasks.unwrap_or(limit));
        let folder = Folder::create(results)?;
        let results = results.canonicalize().map_err(|error| at(results, error))?;
        let identity = serde_json::to_vec(&(results.as_os_str(), tasks, &plan.promised)).expect("keys are plain data");
        let name = format!("rngcrush-{}", digest(&identity));
        // Asked first, so that a task that ends meanwhile is not taken for lost.
        let queued = queue(&name, &["--states=PENDING,CONFIGURING,RUNNING,SUSPENDED"])?;

        let (mut seconds, mut due, mut outdated) = (vec![0.0; tasks], BTreeSet::new(), Vec::new());
        for (index, job) in plan.jobs.iter().enumerate() {
            let finished = folder.load(&job.key())?.records.into_iter().find(|record| record.state == State::Finished);
            let is_done = !plan.campaign.fresh && finished.as_ref().is_some_and(|record| job.is_done_by(record));
            outdated.push(finished.filter(|_| !is_done));
            if !is_done && !queued.contains(&(index % tasks)) {
                seconds[index % tasks] += seconds_to_ask(job, plan.threads);
                due.insert(index % tasks);
            }
        }
        let longest = seconds.into_iter().fold(0.0, f64::max);
        let directives = [
            format!("--job-name={name}"),
            format!("--array={}", ranges(&due)),
            format!("--cpus-per-task={}", plan.threads),
            format!("--mem={}M", (plan.memory >> 20) + SPARE_MEBIBYTES),
            format!("--time={}", (longest / 60.0).min(1e6) as u64 + SPARE_MINUTES),
        ];
        let here = std::env::current_dir().map_err(|error| at(Path::new("."), error))?;
        let script = script(&directives, &here, &submission.command, tasks);
        let (logs, options) = (results.join("slurm"), submission.options);
        Ok(Self { name, tasks, due, queued, script, logs, options, folder, outdated })
    }

    /// Submits the tasks that are due, and gives Slurm's number for the array.
    pub fn submit(&self, plan: &Plan) -> Result<String, Error> {
        self.folder.save_plan(plan.promised.clone())?;
        std::fs::create_dir_all(&self.logs).map_err(|error| at(&self.logs, error))?;
        // Slurm has no way to quote a backslash there, so such a folder's logs go to its default place.
        let logs = self.logs.to_str().filter(|logs| !logs.contains('\\'));
        let output = logs.map(|logs| format!("--output={}/%A_%a.out", logs.replace('%', "%%")));
        let answer = ask(Command::new("sbatch").arg("--parsable").args(output).args(&self.options), &self.script)?;
        Ok(answer.trim().split(';').next().unwrap_or_default().into())
    }

    /// Returns when no task is left in the queue, telling `left` how many there are whenever that changes.
    pub fn wait(&self, left: impl Fn(usize)) -> Result<(), Error> {
        let (mut pause, mut retries, mut before) = (Duration::from_millis(200), 0, 0);
        loop {
            match queue(&self.name, &[]).map(|tasks| tasks.len()) {
                Ok(0) => return Ok(()),
                Ok(count) => {
                    retries = 0;
                    if std::mem::replace(&mut before, count) != count {
                        left(count);
                    }
                }
                Err(error) if retries == MOST_RETRIES => return Err(error),
                Err(_) => retries += 1,
            }
            std::thread::sleep(pause);
            pause = pause.mul_f64(1.2).min(Duration::from_secs(60));
        }
    }

    /// One record for each of the plan's jobs, as the tasks have left them.
    pub fn collect(&self, plan: &Plan) -> Result<Contents, Error> {
        let record = |(job, outdated): (&Job, &Option<Record>)| {
            let stored = self.folder.load(&job.key())?.records;
            Ok(stored.into_iter().find(|record| Some(record) != outdated.as_ref()).unwrap_or_else(|| {
                let state = State::Error(format!("missing; the tasks' output is in {}", self.logs.display()));
                Record { state, ..Record::new(job.key(), machine::origin()) }
            }))
        };
        let records = plan.jobs.iter().zip(&self.outdated).map(record).collect::<Result<_, Error>>()?;
        Ok(Contents { records, ..Contents::default() })
    }
}

/// The time by the clock to allow for a job, in a task with so many `threads`.
fn seconds_to_ask(job: &Job, threads: usize) -> f64 {
    let suite = job.battery.suite();
    match suite.time_limit() {
        Some(limit) => LIMIT_MARGIN * limit.as_secs_f64(),
        None => TIME_MARGIN * job.estimate().seconds / if suite.uses_threads() { threads as f64 } else { 1.0 },
    }
}

fn at(path: &Path, error: std::io::Error) -> Error {
    Error::Slurm(format!("{}: {error}", path.display()))
}

/// Runs one of Slurm's commands, and gives what it printed.
fn ask(command: &mut Command, input: &[u8]) -> Result<String, Error> {
    let program = command.get_program().display().to_string();
    let mut run = || {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // A command that does not read has refused, and says why.
        let _ = child.stdin.take().expect("stdin is piped").write_all(input);
        child.wait_with_output()
    };
    let output = run().map_err(|error| Error::Slurm(format!("cannot run Slurm's {program}: {error}")))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Slurm(format!("{program} failed ({}): {}", output.status, complaint.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The user's tasks of this name that are in the queue.
fn queue(name: &str, filters: &[&str]) -> Result<BTreeSet<usize>, Error> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--me", "--all", "--noheader", "--array", "--format=%K", "--name", name]).args(filters);
    // Such variables hold the user's taste in listings, and would hide tasks from us.
    for (variable, _) in std::env::vars_os().filter(|(variable, _)| variable.as_encoded_bytes().starts_with(b"SQUEUE_"))
    {
        squeue.env_remove(variable);
    }
    Ok(ask(&mut squeue, b"")?.lines().filter_map(|line| line.trim().parse().ok()).collect())
}

/// The most tasks in an array, from the output of `scontrol show config`.
fn array_limit(config: &str) -> Result<usize, Error> {
    let words: Vec<_> = config.split([' ', '\n', '=', ',']).filter(|word| !word.is_empty()).collect();
    let limits = words.windows(2).filter(|pair| ["MaxArraySize", "MaxJobCount", "max_array_tasks"].contains(&pair[0]));
    let limit = limits.filter_map(|pair| pair[1].parse().ok()).min().filter(|&limit| limit > 0);
    limit.ok_or_else(|| Error::Slurm("this cluster allows no job arrays; submit shards with --shard I/N".into()))
}

/// "0-2,5".
fn ranges(tasks: &BTreeSet<usize>) -> String {
    let tasks: Vec<_> = tasks.iter().collect();
    let range = |run: &[&usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    tasks.chunk_by(|a, b| **a + 1 == **b).map(range).collect::<Vec<_>>().join(",")
}

/// No text of the user's is in a directive, and `sbatch` reads none after the first command.
fn script(directives: &[String], folder: &Path, command: &[OsString], tasks: usize) -> Vec<u8> {
    let quoted = |words: &[OsString]| {
        shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
            .expect("arguments and paths have no NUL")
    };
    let directives: String = directives.iter().map(|directive| format!("#SBATCH {directive}\n")).collect();
    // The task's flag goes first, since what follows `--` is not ours.
    let (program, arguments) = command.split_at(command.len().min(2));
    let shard = format!(" --{TASK_FLAG} \"$((SLURM_ARRAY_TASK_ID + 1))/{tasks}\" ");
    let parts: [&[u8]; 9] = [
        b"#!/bin/sh\n",
        directives.as_bytes(),
        b"cd ",
        &quoted(&[folder.into()]),
        b" || exit\nexec ",
        &quoted(program),
        shard.as_bytes(),
        &quoted(arguments),
        b"\n",
    ];
    parts.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_of_the_clusters_limits_holds() {
        let config = "MaxArraySize            = 1001\nMaxJobCount             = 10000\n";
        assert_eq!(array_limit(config).unwrap(), 1001);
        assert_eq!(
            array_limit(&format!("{config}SchedulerParameters     = bf_continue,max_array_tasks=50\n")).unwrap(),
            50
        );
        assert!(array_limit("MaxArraySize            = 0\n").is_err());
    }

    /// A task that is killed first would start over at every submission.
    #[test]
    fn a_job_with_a_time_limit_gets_that_time_on_any_number_of_cores() {
        let hunt = crate::batteries::Hunt::default().with_max_time(Duration::from_secs(7200)).unwrap();
        let subjects = vec![crate::Subject::generator("pcg32").unwrap()];
        let plan = Plan::within(hunt.into(), subjects, crate::Campaign::default(), u64::MAX).unwrap();
        for threads in [1, 4096] {
            assert!((7200.0..10_000.0).contains(&seconds_to_ask(&plan.jobs[0], threads)));
        }
    }

    #[test]
    fn tasks_are_listed_in_ranges() {
        assert_eq!(ranges(&[0, 1, 2, 5, 7, 8].into()), "0-2,5,7-8");
    }

    #[test]
    fn the_shell_takes_names_and_paths_as_text() {
        let dir = tempfile::tempdir().unwrap();
        let name = "it's $(false) `false` \"a\" *;\n#SBATCH --hold \\";
        std::fs::create_dir(dir.path().join(name)).unwrap();
        let script = script(&[], &dir.path().join(name), &["printf", "[%s]", name].map(OsString::from), 7);
        let printed = ask(Command::new("/bin/sh").env("SLURM_ARRAY_TASK_ID", "2"), &script).unwrap();
        assert_eq!(printed, format!("[--slurm-task][3/7][{name}]"));
    }
}
