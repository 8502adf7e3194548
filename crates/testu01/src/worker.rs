//! The parent's side: one child process a test.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_crush::{Family, Words};

use crate::channel::{self, Channel};
use crate::protocol::{Header, Reply, Request, Task, kind, receive_body, send_body};
use crate::{Battery, Call, Error, findings};

/// The address space that a child may take. No test of the batteries needs half of it, up to 10¹¹ bits of Rabbit.
const MOST_BYTES: u64 = 4 << 30;
/// CPU seconds that every test gets, however small.
const LEAST_SECONDS: f64 = 5.0;

/// How to start a process that calls [`serve`](crate::serve).
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
    arguments: Vec<OsString>,
    most_seconds: Option<f64>,
}

/// One test, as TestU01 ran it.
#[derive(Clone, Debug)]
pub struct Run {
    /// What [`Family::statistics`] names.
    pub statistics: Vec<Statistic>,
    /// How many words it read; the stream has moved on by as many.
    pub words: u64,
    /// The child's CPU time; 0 if it was cut off for reading too much.
    pub cpu_seconds: f64,
}

/// What a battery would do for one of its tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Planned {
    /// The call that it would make.
    pub call: Call,
    /// How many p-values it would report.
    pub p_values: usize,
}

/// How a child ended.
enum End {
    Done(Reply),
    Aborted(String),
    /// Stopped by one of our limits, for this reason.
    Stopped(String),
}

impl Worker {
    /// A worker that is started as `program` with `arguments`.
    pub fn new(program: impl Into<PathBuf>, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { program: program.into(), arguments, most_seconds: None }
    }

    /// The same, with a fixed limit on each test's CPU time in place of one that follows the test's size.
    pub fn with_cpu_limit(self, seconds: f64) -> Self {
        Self { most_seconds: Some(seconds), ..self }
    }

    /// Runs TestU01's function for `family` on the next words of `stream`.
    pub fn run_family(&self, family: &dyn Family, stream: &mut Stream) -> Result<Run, Error> {
        self.run(Task::Family(Call::of(family)), family, stream)
    }

    /// Has `battery`'s own code run its test `number` (from 1) on the next words of `stream`.
    ///
    /// `family` is that test in our tables. It names the statistics, and it is an error if TestU01 runs another.
    pub fn run_test(
        &self,
        battery: Battery,
        number: u32,
        family: &dyn Family,
        stream: &mut Stream,
    ) -> Result<Run, Error> {
        self.run(Task::Test { battery, number, dry: false }, family, stream)
    }

    /// What `battery` would do for its test `number`; `None` if it has no such test, or leaves it out at that length.
    pub fn plan(&self, battery: Battery, number: u32) -> Result<Option<Planned>, Error> {
        let reply = self.ask(Task::Test { battery, number, dry: true })?;
        Ok(reply.call.map(|call| Planned { call, p_values: reply.battery.len() }))
    }

    /// The p-values of `bbattery_RabbitFile` or `bbattery_AlphabitFile`, which read the file themselves.
    pub fn run_file(&self, battery: Battery, path: &Path) -> Result<Vec<Option<f64>>, Error> {
        assert!(matches!(battery, Battery::Rabbit(_) | Battery::Alphabit(_)), "{battery:?} has no file form");
        Ok(self.ask(Task::File { battery, path: path.into() })?.battery)
    }

    /// Does a task that takes no words from us.
    fn ask(&self, task: Task) -> Result<Reply, Error> {
        let request = Request { task, most_seconds: self.most_seconds.unwrap_or(f64::MAX), most_bytes: MOST_BYTES };
        let mut child = self.start(&request)?;
        let header = child.header()?;
        match child.end(header)? {
            End::Done(reply) => Ok(reply),
            End::Aborted(reason) | End::Stopped(reason) => Err(Error::Worker(format!("gave up: {reason}"))),
        }
    }

    fn run(&self, task: Task, family: &dyn Family, stream: &mut Stream) -> Result<Run, Error> {
        let (call, demand, first) = (Call::of(family), family.demand(), stream.position());
        let most_seconds = self.most_seconds.unwrap_or_else(|| cpu_limit(family));
        let mut child = self.start(&Request { task, most_seconds, most_bytes: MOST_BYTES + 4 * demand.memory })?;
        let (end, cpu_seconds) = match (child.feed(stream, demand.words.cap())?, demand.words) {
            (Some(header), _) => (child.end(header)?, header.cpu_nanoseconds as f64 * 1e-9),
            (None, Words::About { cap, .. }) => (End::Stopped(format!("TestU01 had not ended after {cap} words")), 0.0),
            (None, Words::Exactly(count)) => {
                return Err(Error::Worker(format!("wanted more than the {count} words of {call}")));
            }
        };
        let words = stream.position() - first;
        let statistics = match end {
            End::Done(reply) => findings::statistics(family, checked(reply, call)?, words),
            End::Aborted(reason) if words == 0 => return Err(Error::Refused { call, reason }),
            End::Aborted(reason) => findings::all_failed(family, &format!("TestU01 aborted: {reason}")),
            End::Stopped(reason) => findings::all_failed(family, &reason),
        };
        Ok(Run { statistics, words, cpu_seconds })
    }

    fn start(&self, request: &Request) -> Result<Process, Error> {
        let start = || -> io::Result<_> {
            let (channel, theirs) = channel::pair()?;
            let mut command = Command::new(&self.program);
            let child = command.args(&self.arguments).stdin(theirs).stdout(Stdio::null()).spawn()?;
            let process = Process { child, channel };
            process.send(&serde_json::to_vec(request)?);
            Ok(process)
        };
        start().map_err(|error| Error::Worker(format!("{} did not start: {error}", self.program.display())))
    }
}

/// Over ten times what TestU01 takes on a good stream, since a test that meets this limit fails.
fn cpu_limit(family: &dyn Family) -> f64 {
    let words = family.demand().words.expected() as f64;
    let value = |name| family.parameters().iter().find(|(known, _)| *known == name).map_or(1.0, |(_, value)| *value);
    let seconds = match family.name() {
        "LinearComp" => 1e-8 * value("reps") * value("n").powi(2),
        "ClosePairs" | "Fourier1" | "Fourier3" | "LempelZiv" | "MatrixRank" | "MultinomialBitsOver" => 1e-4 * words,
        _ => 1e-5 * words,
    };
    LEAST_SECONDS + seconds
}

/// Makes sure that TestU01 ran `call`, and that every p-value of its battery is among the statistics.
fn checked(reply: Reply, call: Call) -> Result<Reply, Error> {
    match &reply.call {
        None => Err(Error::Refused { call, reason: "it has no such test".into() }),
        Some(made) if *made != call => Err(Error::Worker(format!("ran {made} in place of {call}"))),
        Some(_) if reply.battery.iter().any(|&p| reply.findings.iter().all(|finding| finding.p != p)) => {
            Err(Error::Worker(format!("took other statistics from {call} than its battery does")))
        }
        Some(_) => Ok(reply),
    }
}

/// A child, which is killed when this is dropped.
struct Process {
    child: Child,
    channel: Channel,
}

impl Process {
    /// A child that has gone shows at the next read, where its last message may be waiting.
    fn send(&self, body: &[u8]) {
        let _ = send_body(&self.channel, body);
    }

    fn header(&mut self) -> Result<Header, Error> {
        Header::receive(&self.channel).map_err(|_| self.died())
    }

    /// Gives words until the child ends, and leaves `stream` after the last one that it used. `None` if it wants more
    /// than `cap`.
    fn feed(&mut self, stream: &mut Stream, cap: u64) -> Result<Option<Header>, Error> {
        // Words that are `lent` have been sent, but stay in the stream until they are known to be used.
        let (mut used, mut lent) = (0, 0);
        loop {
            let header = self.header()?;
            if header.kind != kind::MORE {
                stream.skip(header.words.saturating_sub(used).min(lent))?;
                return Ok(Some(header));
            }
            stream.skip(lent)?;
            used += lent;
            if used == cap {
                return Ok(None);
            }
            let words = stream.peek(header.words.min(cap - used) as usize)?;
            if words.is_empty() {
                return Err(ReadError::Ended.into());
            }
            lent = words.len() as u64;
            self.send(bytemuck::cast_slice(words));
        }
    }

    fn end(&mut self, header: Header) -> Result<End, Error> {
        let mut body = Vec::new();
        receive_body(&self.channel, &mut body).map_err(|_| self.died())?;
        let garbled = || Error::Worker("sent a garbled answer".into());
        match header.kind {
            kind::DONE => serde_json::from_slice(&body).map(End::Done).map_err(|_| garbled()),
            kind::ABORTED => Ok(End::Aborted(findings::one_line(&String::from_utf8_lossy(&body)))),
            kind::OUT_OF_TIME => Ok(End::Stopped(format!(
                "TestU01 had not ended after {:.0} CPU s",
                header.cpu_nanoseconds as f64 * 1e-9
            ))),
            kind::TOO_MANY_PAIRS => Ok(End::Stopped("more close pairs than TestU01's cap of 50,000".into())),
            kind::EXITED => Err(Error::Worker("was refused memory or a file".into())),
            kind::NOT_LINKED => Err(Error::NotLinked),
            _ => Err(garbled()),
        }
    }

    fn died(&mut self) -> Error {
        // A child that is already exiting keeps its own status.
        let _ = self.child.kill();
        Error::Worker(match self.child.wait() {
            Ok(status) => format!("ended without a result ({status})"),
            Err(error) => format!("was lost: {error}"),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
