//! PractRand's `RNG_test`, fed through a pipe.
//!
//! It exits with 0 whatever happens, and 0.93 goes on testing stale bytes after its input ends. So we count what we
//! feed it, and believe only the checkpoints that lie within that.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rngcrush_core::{ReadError, Source, Statistic, TestResult, View};
use rngcrush_logs::practrand::{NAME, Transcript, meaning};
use rngcrush_report::{About, OVERALL, size};
use rngcrush_sources::child::Child;
use rngcrush_sources::{digest, enlarge_pipe};
use serde::{Deserialize, Serialize};

use super::{Battery, Estimate, Suite};
use crate::{Error, Job, Run};

/// Its names when built from source, in Fedora and in Nix.
const PROGRAMS: [&str; 3] = ["RNG_test", "practrand-RNG_test", "PractRand-RNG_test"];
const WHERE_TO_GET: &str = "PractRand's source is at https://pracrand.sourceforge.net, and Fedora and Nix package it; \
                            put RNG_test on the PATH, or name it with --program";
/// It tests whole blocks of this many bytes.
const KIB: u64 = 1024;
const DEFAULT_MAX_BYTES: u64 = 64 << 30;
const WORDS_A_WRITE: u64 = 1 << 15;
const BYTES_A_PROGRESS_STEP: u64 = 1 << 28;

/// An `RNG_test` program, and how to run it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PractRand {
    program: PathBuf,
    hash: String,
    max_bytes: Option<u64>,
    flags: Vec<String>,
}

impl PractRand {
    /// Uses `program`, or else the one on the PATH, on up to 64 GiB or a whole shorter file.
    pub fn find(program: Option<&Path>) -> Result<Self, Error> {
        let missing = |what| Error::PractRand(format!("{what}. {WHERE_TO_GET}"));
        let program = match program {
            Some(path) => which::which(path)
                .or_else(|_| which::which(Path::new(".").join(path)))
                .map_err(|_| missing(format!("{} is not an executable file", path.display())))?,
            None => PROGRAMS
                .iter()
                .find_map(|name| which::which(name).ok())
                .ok_or_else(|| missing("RNG_test is not on the PATH".into()))?,
        };
        let unreadable = |error| Error::PractRand(format!("{}: {error}", program.display()));
        let hash = File::open(&program).and_then(digest::sha256).map_err(unreadable)?[..16].into();
        Ok(Self { program, hash, max_bytes: None, flags: Vec::new() })
    }

    /// The start of the program's SHA-256. Another program's results are not reused.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Tests this many bytes, rounded down to whole KiB, unless a test fails first.
    pub fn with_max_bytes(self, bytes: u64) -> Result<Self, Error> {
        if !(KIB..=1 << 60).contains(&bytes) {
            return Err(Error::Usage("--max-bytes must be from 1 KiB to 1 EiB".into()));
        }
        Ok(Self { max_bytes: Some(bytes / KIB * KIB), ..self })
    }

    /// Passes `RNG_test` these flags of its own.
    pub fn with_flags(self, flags: Vec<String>) -> Result<Self, Error> {
        let objection = |flag: &String| match flag.as_str() {
            "-tlmax" => Some("give --max-bytes, before the --, in place of -tlmax".into()),
            _ if flag.starts_with("stdin") => Some(format!("leave out {flag}; it follows from --width and --view")),
            _ if flag.starts_with("-ttseed") || flag == "-ttep" => {
                Some(format!("{flag} cannot test a pipe; see --interleave"))
            }
            _ => None,
        };
        flags.iter().find_map(objection).map_or(Ok(Self { flags, ..self }), |objection| Err(Error::Usage(objection)))
    }

    /// The length of the last checkpoint, on an input of this many `bits` or an endless one.
    fn limit(&self, bits: Option<u64>) -> u64 {
        self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES).min(bits.map_or(u64::MAX, |bits| bits / 8 / KIB * KIB))
    }

    fn command(&self, job: &Job, limit: u64) -> Command {
        // The width tells it which bits are the low ones.
        let input = match if job.view == View::Full { job.subject.width() } else { Some(32) } {
            Some(width @ (8 | 16 | 32)) => format!("stdin{width}"),
            Some(width) if width % 64 == 0 => "stdin64".into(),
            _ => "stdin".into(),
        };
        // 0.93 holds its output back in a pipe, and loses it if it crashes as it exits.
        let mut command = which::which("stdbuf").map_or_else(
            |_| Command::new(&self.program),
            |stdbuf| {
                let mut command = Command::new(stdbuf);
                command.arg("-oL").arg(&self.program);
                command
            },
        );
        // Left to itself it chooses the first checkpoint by the clock.
        command.args([&input, "-tlmin", "1KB", "-tlmax", &format!("{}KB", limit / KIB)]).args(&self.flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    /// Runs the program to `limit` bytes, and says how it ended.
    fn drive(&self, run: &mut Run, limit: u64) -> Result<Ending, Error> {
        let name = self.program.display();
        let mut child = Child::spawn(&mut self.command(run.job, limit))
            .map_err(|error| Error::PractRand(format!("cannot start {name}: {error}")))?;
        let stops_on_failure = !self.flags.iter().any(|flag| flag == "-tlmaxonly");
        let lines = lines_of(&mut child);
        let (transcript, progress) = Default::default();
        let mut session = Session { run, limit, stops_on_failure, transcript, progress };
        let input = child.take_stdin().expect("stdin is piped");
        enlarge_pipe(&input);
        let fed = session.feed(input, &lines);
        while !session.progress.is_over
            && let Ok(line) = lines.recv()
        {
            session.hear(&line)?;
        }
        let Progress { failed, tested, fed: bytes, .. } = session.progress;
        match fed {
            Err(error @ Error::Store(_)) => Err(error),
            _ if failed => Ok(Ending::Failed),
            _ if tested == limit => Ok(Ending::Reached),
            Err(Error::Read(ReadError::Ended)) => Ok(Ending::InputEnded(bytes)),
            Err(error) => Err(error),
            Ok(()) => {
                let status =
                    child.wait(Duration::from_secs(2)).map_or_else(String::new, |status| format!(" ({status})"));
                let said = session.transcript.remark().map_or_else(String::new, |remark| format!(", saying: {remark}"));
                let event = format!("{name} ended{status} before its checkpoint at {}{said}", size(limit));
                Err(Error::PractRand(child.explain(&event)))
            }
        }
    }
}

enum Ending {
    Failed,
    /// It passed its last checkpoint.
    Reached,
    /// The input had only this many bytes.
    InputEnded(u64),
}

/// The child's lines, read on a thread of their own so that it never waits to print while we wait to write.
fn lines_of(child: &mut Child) -> Receiver<String> {
    let (output, (sender, lines)) = (child.take_stdout().expect("stdout is piped"), channel());
    std::thread::spawn(move || {
        let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

#[derive(Default)]
struct Progress {
    fed: u64,
    /// The length of the latest checkpoint.
    tested: u64,
    checkpoints: u64,
    failed: bool,
    /// Nothing that the program may still print counts.
    is_over: bool,
}

/// One run of the program.
struct Session<'a, 'job> {
    run: &'a mut Run<'job>,
    limit: u64,
    stops_on_failure: bool,
    transcript: Transcript,
    progress: Progress,
}

impl Session<'_, '_> {
    /// Writes until the limit, or until the program wants no more, and closes `input`.
    fn feed(&mut self, mut input: impl Write, lines: &Receiver<String>) -> Result<(), Error> {
        let mut words = vec![0; WORDS_A_WRITE as usize];
        while self.progress.fed < self.limit && !self.progress.is_over {
            let wanted = WORDS_A_WRITE.min((self.limit - self.progress.fed) / 4) as usize;
            let count = self.run.stream.fill(&mut words[..wanted])?;
            self.progress.fed += 4 * count as u64;
            if input.write_all(bytemuck::cast_slice(&words[..count])).is_err() {
                break;
            }
            if count < wanted {
                return Err(ReadError::Ended.into());
            }
            lines.try_iter().try_for_each(|line| self.hear(&line))?;
            if self.progress.fed.is_multiple_of(BYTES_A_PROGRESS_STEP) {
                self.run.finish([], self.progress.fed as f64 / self.limit as f64)?;
            }
        }
        Ok(())
    }

    fn hear(&mut self, line: &str) -> Result<(), Error> {
        let progress = &mut self.progress;
        let Some(mut checkpoint) = self.transcript.push(line).filter(|_| !progress.is_over) else { return Ok(()) };
        if checkpoint.is_at(self.limit) {
            checkpoint.bytes = self.limit;
        }
        if checkpoint.bytes > progress.fed {
            progress.is_over = true;
            return Ok(());
        }
        let results = checkpoint.results(progress.checkpoints, self.run.job.skip);
        (progress.tested, progress.checkpoints) = (checkpoint.bytes, progress.checkpoints + 1);
        progress.failed |= checkpoint.failed();
        progress.is_over = progress.tested == self.limit || (progress.failed && self.stops_on_failure);
        let notes = &mut self.run.record.notes;
        notes.extend(self.transcript.setup().filter(|setup| !notes.contains(setup)));
        self.run.finish(results, progress.tested as f64 / self.limit as f64)
    }
}

impl From<PractRand> for Battery {
    fn from(practrand: PractRand) -> Self {
        Self::PractRand(practrand)
    }
}

impl Suite for PractRand {
    fn name(&self) -> &'static str {
        NAME
    }

    fn engine(&self) -> &'static str {
        NAME
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let flags = shlex::try_join(self.flags.iter().map(String::as_str)).ok().filter(|flags| !flags.is_empty());
        let settings = [
            ("program", Some(self.program.display().to_string())),
            ("program-hash", Some(self.hash.clone())),
            ("max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
            ("program-flags", flags),
        ];
        settings.into_iter().filter_map(|(flag, value)| Some((flag.into(), value?))).collect()
    }

    fn uses_threads(&self) -> bool {
        false
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        let bytes = self.limit(bits);
        let checkpoints = f64::from((bytes / KIB).max(1).ilog2() + 1);
        Estimate { seconds: 7e-9 * bytes as f64 + 0.15 * checkpoints, words: bytes / 4, memory: 512 << 20 }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        // The program cannot save its state, so an interrupted job starts over.
        run.record.results.clear();
        run.finish([], 0.0)?;
        let limit = self.limit(run.job.bits());
        let (needed, had) = match if limit == 0 { Ending::Reached } else { self.drive(run, limit)? } {
            Ending::Failed => return Ok(()),
            Ending::Reached => {
                (self.max_bytes.unwrap_or(limit.max(KIB)), run.job.bits().map_or(limit, |bits| bits / 8))
            }
            Ending::InputEnded(bytes) => (limit, bytes),
        };
        if needed <= had {
            return Ok(());
        }
        let advice =
            if had >= KIB { format!("; --max-bytes {}KiB would test all of it", had / KIB) } else { String::new() };
        let need = format!("needs {}, and the input has {}{advice}", size(needed), size(had));
        let sequence = run.record.results.last().map_or(0, |last| last.sequence + 1);
        let (first_word, statistics) = (run.job.skip, vec![Statistic::not_run("results", need)]);
        run.finish([TestResult { test: OVERALL.into(), sequence, first_word, words: 0, seconds: 0.0, statistics }], 1.0)
    }
}

pub(super) fn describe(battery: &str, test: &str) -> Option<About> {
    (battery == NAME).then(|| About { title: String::new(), meaning: meaning(test).into() })
}
