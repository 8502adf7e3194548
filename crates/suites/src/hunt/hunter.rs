//! Feeds the probes, and turns their evidence into results.

use std::f64::consts::LN_10;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rngcrush_core::{Cuts, Outcome, PIECE, PValue, ReadError, Statistic, Stream, Tails, TestResult, share_out};

use super::Test;
use super::collisions::FIRST_CUT;
use super::evidence::{Evidence, ln_look_allowance};
use super::probe::{Probe, lock};

/// The first checkpoint. Bytes are read in multiples of this.
pub const LEAST_BYTES: u64 = 1 << 10;
/// The last checkpoint, 1 PiB, well before any counter could overflow.
pub const MOST_BYTES: u64 = 1 << 50;
/// The least memory that the battery runs in.
pub const LEAST_MEMORY: u64 = 384 << 20;
/// What all but the 64-bit collisions take.
const FIXED_MEMORY: u64 = 320 << 20;

/// The battery, part of the way through a stream.
///
/// Its results depend on the bytes alone: not on the threads, nor on how the reading was divided among calls.
pub struct Hunter {
    probes: Vec<Timed>,
    words: u64,
    looks: u64,
}

struct Timed {
    test: Test,
    probe: Box<dyn Probe>,
    /// Since the last look, on all threads together.
    nanoseconds: AtomicU64,
}

fn timed<T>(nanoseconds: &AtomicU64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
    result
}

impl Hunter {
    /// The name of each test's one statistic.
    pub const STATISTIC: &str = "evidence";

    /// The most of its `memory` that it touches in reading `bytes`.
    pub fn memory(memory: u64, bytes: u64) -> u64 {
        memory.min(FIXED_MEMORY + (bytes >> (FIRST_CUT - 1)))
    }

    /// Runs these tests in `memory` bytes, or [`LEAST_MEMORY`] if that is more.
    pub fn new(tests: impl IntoIterator<Item = Test>, memory: u64) -> Self {
        // A part in 64 is for sorting.
        let keys = ((memory.max(LEAST_MEMORY) - FIXED_MEMORY) / 64 * 63 / 8) as usize;
        let of_test = |test: Test| {
            test.probes(keys).into_iter().map(move |probe| Timed { test, probe, nanoseconds: AtomicU64::new(0) })
        };
        Self { probes: tests.into_iter().flat_map(of_test).collect(), words: 0, looks: 0 }
    }

    /// How many bytes it has read.
    pub fn bytes(&self) -> u64 {
        4 * self.words
    }

    /// Where the next read should end, if it is to take about `bytes`: after whole pieces, and by the next doubling.
    pub fn next_stop(&self, bytes: u64) -> u64 {
        let doubling = (self.bytes() + 1).next_power_of_two().max(LEAST_BYTES);
        doubling.min(self.bytes() + bytes.clamp(1, MOST_BYTES).next_multiple_of(4 * PIECE))
    }

    /// Reads on to byte `stop`, which [`next_stop`](Self::next_stop) gave. The last read may end sooner, at any
    /// multiple of [`LEAST_BYTES`].
    pub fn read_to(&mut self, stream: &mut Stream, stop: u64) -> Result<(), ReadError> {
        assert!(stop.is_multiple_of(LEAST_BYTES) && stop <= self.next_stop(MOST_BYTES), "{stop} is no place to stop");
        let cuts = Cuts { total: stop / 4 - self.words, piece: PIECE, overlap: 0 };
        stream.pieces(
            cuts,
            || (),
            |(), mut piece| {
                let start = self.words + piece.index() * PIECE;
                let words = piece.read(piece.remaining() as usize)?;
                self.probes.iter().for_each(|each| timed(&each.nanoseconds, || each.probe.scan(start, words)));
                Ok(())
            },
        )?;
        self.words = stop / 4;
        self.on_each(stream.threads(), |probe| probe.settle());
        Ok(())
    }

    /// Judges all that it has read: one result for each test, as having begun at `first_word`.
    pub fn look(&mut self, first_word: u64, threads: usize) -> Vec<TestResult> {
        let mut found = self.evidence(threads).into_iter();
        let result = |probes: &[Timed]| {
            let evidence: Vec<_> = found.by_ref().take(probes.len()).flatten().collect();
            let nanoseconds: u64 = probes.iter().map(|each| each.nanoseconds.swap(0, Ordering::Relaxed)).sum();
            let statistic = match Evidence::strongest(evidence) {
                Some(evidence) => self.statistic(evidence.out_of(probes.len())),
                None => Statistic::not_applicable(Self::STATISTIC, "needs more bytes"),
            };
            let (test, seconds) = (probes[0].test.name().into(), nanoseconds as f64 * 1e-9);
            TestResult {
                test,
                sequence: self.looks,
                first_word,
                words: self.words,
                seconds,
                statistics: vec![statistic],
            }
        };
        let results = self.probes.chunk_by(|a, b| a.test == b.test).map(result).collect();
        self.looks += 1;
        results
    }

    /// What each probe has found.
    pub(super) fn evidence(&mut self, threads: usize) -> Vec<Option<Evidence>> {
        self.on_each(threads, |probe| probe.judge())
    }

    /// Its value is −log₁₀ of the test's bound at this length alone.
    fn statistic(&self, evidence: Evidence) -> Statistic {
        let value = (-evidence.ln_p / LN_10).max(0.0);
        let Evidence { ln_p, finding } = evidence.out_of(Test::all().len());
        let ln_p = ln_p + ln_look_allowance(self.bytes(), (MOST_BYTES / LEAST_BYTES).ilog2() + 1);
        let statistic = Statistic::new(Self::STATISTIC, value, PValue::from_ln(ln_p), Tails::Low);
        Statistic { note: (statistic.outcome != Outcome::Pass).then_some(finding), ..statistic }
    }

    fn on_each<T: Send>(&mut self, threads: usize, work: impl Fn(&mut dyn Probe) -> T + Sync) -> Vec<T> {
        // Starting threads would take longer than the work on a short stream.
        let threads = if self.words < PIECE { 1 } else { threads };
        let probes: Vec<_> = self.probes.iter_mut().map(Mutex::new).collect();
        share_out(0..threads, probes.len(), |_, index| {
            let Timed { probe, nanoseconds, .. } = &mut **lock(&probes[index]);
            timed(nanoseconds, || work(&mut **probe))
        })
    }
}
