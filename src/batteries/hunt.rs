//! Our own open-ended battery.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use rngcrush_core::{Outcome, PIECE, Statistic, TestResult};
use rngcrush_report::{About, size};
use rngcrush_suites::hunt::{Hunter, LEAST_BYTES, LEAST_MEMORY, MOST_BYTES, Test};
use serde::{Deserialize, Serialize};

use super::{Battery, Estimate, Suite};
use crate::{Error, Run, Subject, machine};

const NAME: &str = "hunt";
const DEFAULT_MEMORY: u64 = 1 << 30;
/// What a thread takes for its piece of the stream and its own counters.
const THREAD_MEMORY: u64 = 16 << 20;
const SECONDS_A_BYTE: f64 = 0.8e-9;
/// Reads grow until one takes this long, so that the clock is seen often and threads seldom wait for each other.
const READ_TIME: Duration = Duration::from_millis(200);
/// The longest read, and the longest from a source that may end, which must be held to learn whether it does.
const LONGEST_READ: u64 = 1 << 30;
const LONGEST_HELD_READ: u64 = 16 << 20;

/// Reads more and more, judges at each doubling, and stops at the first failure or at a limit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hunt {
    tests: BTreeSet<Test>,
    max_bytes: Option<u64>,
    max_time: Option<Duration>,
    memory: u64,
}

/// Why a job ended.
enum Stop {
    Failure,
    Bytes,
    Time,
    EndOfInput,
}

/// Every test, in 1 GiB, for [`Hunt::DEFAULT_TIME`].
impl Default for Hunt {
    fn default() -> Self {
        Self { tests: Test::all().collect(), max_bytes: None, max_time: None, memory: DEFAULT_MEMORY }
    }
}

impl Hunt {
    /// How long a job runs if it is given neither limit.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(60);

    /// Only these tests. Each sees the same bytes, and gives the same p-value, as in the whole battery.
    pub fn only(self, tests: &[Test]) -> Result<Self, Error> {
        require(!tests.is_empty(), "no test was chosen")?;
        Ok(Self { tests: tests.iter().copied().collect(), ..self })
    }

    /// Stops after this many bytes, rounded down to whole KiB.
    pub fn with_max_bytes(self, bytes: u64) -> Result<Self, Error> {
        require((LEAST_BYTES..=MOST_BYTES).contains(&bytes), "--max-bytes must be from 1 KiB to 1 PiB")?;
        Ok(Self { max_bytes: Some(bytes / LEAST_BYTES * LEAST_BYTES), ..self })
    }

    /// Stops after this long by the clock.
    pub fn with_max_time(self, time: Duration) -> Result<Self, Error> {
        require(time.as_millis() > 0, "--max-time must be at least 1ms")?;
        Ok(Self { max_time: Some(time), ..self })
    }

    /// Takes up to this much memory a job, most of it to find 64-bit collisions in.
    pub fn with_memory(self, memory: u64) -> Result<Self, Error> {
        require((LEAST_MEMORY..=MOST_BYTES).contains(&memory), "--memory must be from 384 MiB to 1 PiB")?;
        Ok(Self { memory, ..self })
    }

    /// The most bytes to read of an input of this many `bits`, or of an endless one.
    fn byte_limit(&self, bits: Option<u64>) -> u64 {
        self.max_bytes.unwrap_or(MOST_BYTES).min(bits.map_or(u64::MAX, |bits| bits / 8 / LEAST_BYTES * LEAST_BYTES))
    }

    /// Reads and judges until there is a reason to stop.
    fn drive(&self, run: &mut Run, hunter: &mut Hunter) -> Result<Stop, Error> {
        let (begun, mut limit) = (Instant::now(), self.byte_limit(run.job.bits()));
        let may_end = run.job.bits().is_none() && !matches!(*run.job.subject, Subject::Generator(_));
        let (mut read, mut judged) = (4 * PIECE, 0);
        loop {
            let (start, before) = (Instant::now(), hunter.bytes());
            run.stream.set_threads(run.watch.threads());
            let mut stop = hunter.next_stop(read).min(limit);
            if may_end {
                let there = 4 * run.stream.peek((stop - before) as usize / 4)?.len() as u64;
                if before + there < stop {
                    limit = before + there / LEAST_BYTES * LEAST_BYTES;
                    stop = limit;
                }
            }
            hunter.read_to(&mut run.stream, stop)?;
            if start.elapsed() < READ_TIME && stop - before == read {
                read = (2 * read).min(if may_end { LONGEST_HELD_READ } else { LONGEST_READ });
            }
            let spent = self.time_limit().map_or(0.0, |time| begun.elapsed().div_duration_f64(time));
            let is_checkpoint = (stop.is_power_of_two() || stop == limit || spent >= 1.0) && stop > judged;
            let mut results = Vec::new();
            if is_checkpoint {
                (results, judged) = (hunter.look(run.job.skip, run.stream.threads()), stop);
            }
            let failed = results.iter().flat_map(|result| &result.statistics).any(|each| each.outcome == Outcome::Fail);
            run.finish(results, spent.max(stop as f64 / limit.max(1) as f64))?;
            if failed {
                return Ok(Stop::Failure);
            } else if stop == limit {
                return Ok(if limit == self.byte_limit(None) { Stop::Bytes } else { Stop::EndOfInput });
            } else if spent >= 1.0 {
                return Ok(Stop::Time);
            }
        }
    }
}

fn require(holds: bool, complaint: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Usage(complaint.into())) }
}

impl From<Hunt> for Battery {
    fn from(hunt: Hunt) -> Self {
        Self::Hunt(hunt)
    }
}

impl Suite for Hunt {
    fn name(&self) -> &'static str {
        NAME
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let names = || self.tests.iter().map(|test| test.name()).collect::<Vec<_>>().join(",");
        let settings = [
            ("tests", (self.tests.len() < Test::all().len()).then(names)),
            ("max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
            ("max-time", self.max_time.map(|time| format!("{}ms", time.as_millis()))),
            ("memory", (self.memory != DEFAULT_MEMORY).then(|| self.memory.to_string())),
        ];
        settings.into_iter().filter_map(|(flag, value)| Some((flag.into(), value?))).collect()
    }

    fn each_test(&self) -> Vec<(String, Battery)> {
        self.tests
            .iter()
            .map(|&test| (test.name().into(), Self { tests: [test].into(), ..self.clone() }.into()))
            .collect()
    }

    fn time_limit(&self) -> Option<Duration> {
        self.max_time.or(self.max_bytes.is_none().then_some(Self::DEFAULT_TIME))
    }

    fn job_memory(&self, bits: Option<u64>) -> u64 {
        Hunter::memory(self.memory, self.byte_limit(bits))
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        let in_time = self.time_limit().map(|time| time.as_secs_f64() * machine::cores() as f64 / SECONDS_A_BYTE);
        let bytes = in_time.unwrap_or(f64::MAX).min(self.byte_limit(bits) as f64);
        // Up to 16 MiB every probe sees every word.
        let seconds = SECONDS_A_BYTE * (bytes + 25.0 * bytes.min(32e6));
        Estimate { seconds, words: bytes as u64 / 4, memory: THREAD_MEMORY }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        // The counters are too large to keep in a record, so an interrupted job starts over.
        run.record.results.clear();
        let mut hunter = Hunter::new(self.tests.iter().copied(), self.memory);
        let stop = self.drive(run, &mut hunter)?;
        let bytes = hunter.bytes();
        run.record.notes.push(match stop {
            Stop::Failure => format!("Stopped at the first failure, after {}.", size(bytes)),
            Stop::Bytes => format!("Stopped at the limit of {}.", size(bytes)),
            Stop::EndOfInput if bytes == 0 => format!("The input ended within its first {}.", size(LEAST_BYTES)),
            Stop::EndOfInput => format!("The input ended after {}.", size(bytes)),
            Stop::Time => {
                let limit = if self.max_time.is_some() { "time limit" } else { "default limit of one minute" };
                format!(
                    "Stopped at the {limit}, after {}; --max-bytes {}KiB repeats this run.",
                    size(bytes),
                    bytes >> 10
                )
            }
        });
        // A file or a pipe may be tested whole, but a generator that ends has broken.
        let is_data = run.job.bits().is_some() || run.job.subject.is_read_once();
        let needed = self.max_bytes.or(is_data.then_some(LEAST_BYTES));
        if matches!(stop, Stop::EndOfInput) && needed.is_none_or(|needed| bytes < needed) {
            let needed = needed.map_or_else(|| "output until the time limit".into(), size);
            let end = if bytes == 0 { "sooner".into() } else { format!("after {}", size(bytes)) };
            let need = format!("needs {needed}; the input ended {end}");
            let (sequence, first_word) = (run.record.results.last().map_or(0, |last| last.sequence + 1), run.job.skip);
            let not_run = |test: &Test| {
                let statistics = vec![Statistic::not_run(Hunter::STATISTIC, &need)];
                TestResult { test: test.name().into(), sequence, first_word, words: 0, seconds: 0.0, statistics }
            };
            run.finish(self.tests.iter().map(not_run), 1.0)?;
        }
        Ok(())
    }
}

pub(super) fn describe(battery: &str, test: &str) -> Option<About> {
    let test: Test = test.parse().ok().filter(|_| battery == NAME)?;
    Some(About { title: String::new(), meaning: test.meaning().into() })
}
