//! Plug-ins, each job in a worker process.
//!
//! The worker loads the plug-in and runs the whole battery itself, so the words never cross a pipe and a crash costs
//! one job. The two sides exchange lines of JSON.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rngcrush_core::{TestResult, View};
use rngcrush_generators::speed::{self, Meter, Speeds};
use rngcrush_sources::child::Child;
use rngcrush_sources::digest::sha256;
use rngcrush_sources::interleave::Interleave;
use rngcrush_sources::os::{is_crash, private_stdout};
use rngcrush_sources::plugin::Plugin;
use rngcrush_store::{JobKey, Record, State};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Battery, Error, Job, Subject, Watch, machine, seeds};

/// The argument that makes a worker call [`serve`].
pub const WORKER_COMMAND: &str = "plugin-worker";

/// How long a worker gets to exit once it has closed its output.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// A plug-in that a worker has loaded once, to learn what it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PluginFile {
    pub(crate) name: String,
    pub(crate) hash: String,
    pub(crate) width: u32,
    pub(crate) can_jump: bool,
    path: PathBuf,
    worker: PathBuf,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Examine(PathBuf),
    Time(PathBuf),
    Run(Box<Order>),
}

/// A job, as plain data.
#[derive(Serialize, Deserialize)]
struct Order {
    file: PluginFile,
    interleave: Option<Interleave>,
    battery: Battery,
    view: View,
    seed: Option<u64>,
    skip: u64,
    retest: Option<u32>,
    earlier: Option<Record>,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Examined {
        width: u32,
        can_jump: bool,
    },
    Timed(Speeds),
    Refused(String),
    /// Asks for [`Watch::threads`].
    Threads,
    Advanced(Record, f64),
    Passing(JobKey, Vec<TestResult>),
    Done {
        record: Record,
        reused: bool,
    },
}

impl PluginFile {
    pub(crate) fn examine(path: &Path, worker: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let examine = || {
            let hash = hash(path)?;
            match Worker::start(worker, &Request::Examine(path.into()))?.receive()? {
                Message::Examined { width, can_jump } => {
                    Ok(Self { name: name.clone(), hash, width, can_jump, path: path.into(), worker: worker.into() })
                }
                _ => Err(out_of_turn()),
            }
        };
        examine().map_err(Error::Plugin)
    }
}

/// Times the plug-in at `path`, in a process of the executable `worker`.
pub fn time(path: &Path, worker: &Path) -> Result<Speeds, Error> {
    let time = || match Worker::start(worker, &Request::Time(path.into()))?.receive()? {
        Message::Timed(speeds) => Ok(speeds),
        _ => Err(out_of_turn()),
    };
    time().map_err(Error::Plugin)
}

/// Runs `job` in a worker, as [`Job::run`] does here, if its subject is a plug-in.
pub(crate) fn run_apart(job: &Job, earlier: &mut Option<Record>, watch: &dyn Watch) -> Option<(Record, bool)> {
    let (subject, interleave) = match &*job.subject {
        Subject::Interleaved { inner, interleave, .. } => (&**inner, Some(*interleave)),
        subject => (subject, None),
    };
    let Subject::Plugin(file) = subject else { return None };
    let Job { view, seed, skip, retest, .. } = *job;
    let order = Order {
        file: file.clone(),
        interleave,
        battery: job.battery.clone(),
        view,
        seed,
        skip,
        retest,
        earlier: earlier.take(),
    };
    let mut latest = Record::new(job.key(), machine::origin());
    let follow = || {
        let mut worker = Worker::start(&file.worker, &Request::Run(Box::new(order)))?;
        loop {
            match worker.receive()? {
                Message::Threads => worker.send(&watch.threads()),
                Message::Advanced(record, share) => {
                    latest = record;
                    watch.advanced(&latest, share).map_err(|error| error.to_string())?;
                }
                Message::Passing(job, results) => watch.passing(&job, &results),
                Message::Done { record, reused } => return Ok((record, reused)),
                _ => return Err(out_of_turn()),
            }
        }
    };
    Some(follow().unwrap_or_else(|cause| (Record { state: State::Error(cause), ..latest }, false)))
}

fn hash(path: &Path) -> Result<String, String> {
    File::open(path).and_then(sha256).map(|hash| hash[..16].into()).map_err(|error| error.to_string())
}

fn out_of_turn() -> String {
    "the plug-in's worker answered out of turn".into()
}

/// The parent's end.
struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Worker {
    fn start(executable: &Path, request: &Request) -> Result<Self, String> {
        let mut command = Command::new(executable);
        let mut child = Child::spawn(command.arg(WORKER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()))
            .map_err(|error| format!("cannot start the worker {}: {error}", executable.display()))?;
        let (input, output) = child.take_stdin().zip(child.take_stdout()).expect("both are piped");
        let mut worker = Self { child, input, output: BufReader::new(output) };
        worker.send(request);
        Ok(worker)
    }

    /// A worker that does not listen has died, which the next [`receive`](Self::receive) explains.
    fn send(&mut self, value: &impl Serialize) {
        let _ = write_line(&mut self.input, value);
    }

    fn receive(&mut self) -> Result<Message, String> {
        match read_line(&mut self.output) {
            Ok(Message::Refused(cause)) => Err(cause),
            Ok(message) => Ok(message),
            Err(error) => {
                let event = match self.child.wait(EXIT_PATIENCE) {
                    Some(status) if is_crash(status) => format!("the plug-in crashed ({status})"),
                    Some(status) => format!("the plug-in's process ended early ({status})"),
                    None => format!("the plug-in's worker cannot be understood: {error}"),
                };
                Err(self.child.explain(&event))
            }
        }
    }
}

/// A worker's whole life: answers one request from the process that started this one.
pub fn serve() -> io::Result<()> {
    let parent = Parent { output: Mutex::new(private_stdout()?), quiet_until: Mutex::new(Instant::now()) };
    let request = read_line(&mut io::stdin().lock())?;
    let answer = match request {
        Request::Examine(path) => {
            load(&path).map(|plugin| Message::Examined { width: plugin.width(), can_jump: plugin.can_jump() })
        }
        Request::Time(path) => load(&path).and_then(|plugin| {
            let fill = plugin.filler(speed::SEED).map_err(|error| error.to_string())?;
            Ok(Message::Timed(Meter::default().filler(plugin.width(), fill)))
        }),
        Request::Run(order) => run_here(*order, &parent),
    };
    parent.send(&answer.unwrap_or_else(Message::Refused))
}

fn load(path: &Path) -> Result<Plugin, String> {
    // SAFETY: the user asked for this library to run, and this process exists to be lost to it.
    unsafe { Plugin::load(path) }
}

fn run_here(order: Order, parent: &Parent) -> Result<Message, String> {
    let Order { file, interleave, battery, view, seed, skip, retest, earlier } = order;
    if hash(&file.path)? != file.hash {
        return Err("the plug-in has changed since the run began".into());
    }
    let plugin = load(&file.path)?;
    if interleave.is_some() {
        plugin.check_states_are_apart(seed.unwrap_or(seeds::DEFAULT[0])).map_err(|error| error.to_string())?;
    }
    let open = Arc::new(move |seed| plugin.open(seed));
    let mut subject = Subject::Custom { name: file.name, width: file.width, hash: Some(file.hash), open };
    if let Some(interleave) = interleave {
        subject = subject.interleaved(interleave).map_err(|error| error.to_string())?;
    }
    let (record, reused) = Job { battery, subject: Arc::new(subject), view, seed, skip, retest }.run(earlier, parent);
    Ok(Message::Done { record, reused })
}

/// The worker's end.
struct Parent {
    output: Mutex<File>,
    quiet_until: Mutex<Instant>,
}

impl Parent {
    fn send(&self, message: &Message) -> io::Result<()> {
        write_line(&mut *self.output.lock().expect("writing does not panic"), message)
    }
}

impl Watch for Parent {
    fn threads(&self) -> usize {
        let mut input = io::stdin().lock();
        self.send(&Message::Threads).and_then(|()| read_line(&mut input)).unwrap_or(1)
    }

    /// If the parent has gone, [`advanced`](Self::advanced) finds out.
    fn passing(&self, job: &JobKey, results: &[TestResult]) {
        let _ = self.send(&Message::Passing(job.clone(), results.into()));
    }

    /// Sends the whole record, and so only as often as keeps that under a twentieth of the time.
    fn advanced(&self, record: &Record, share: f64) -> Result<(), Error> {
        let (mut quiet_until, start) = (self.quiet_until.lock().expect("writing does not panic"), Instant::now());
        if start >= *quiet_until {
            self.send(&Message::Advanced(record.clone(), share)).map_err(|error| Error::Plugin(error.to_string()))?;
            *quiet_until = start + (20 * start.elapsed()).min(Duration::from_secs(1));
        }
        Ok(())
    }
}

fn write_line(pipe: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

fn read_line<T: DeserializeOwned>(pipe: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    pipe.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
