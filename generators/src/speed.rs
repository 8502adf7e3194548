//! How fast generators are, in nanoseconds and in core cycles a byte.

use std::fmt;
use std::hint::black_box;
// Windows counts a thread's time in steps of 16 ms, far longer than a timing.
#[cfg(windows)]
use std::time::Instant as ThreadTime;

#[cfg(not(windows))]
use cpu_time::ThreadTime;
use rngcrush_core::{BLOCK, Source, View};
use rngcrush_math::memory::Buffer;
use serde::{Deserialize, Serialize};

use crate::{Entry, OpenError};

/// The timings behind each figure.
pub const SAMPLES: usize = 31;
/// The least CPU time of one timing: long beside the cost of reading the clock.
const SAMPLE_SECONDS: f64 = 1e-3;
/// The seed that generators are timed at.
pub const SEED: u64 = 12345678;

/// The speed of one generator in one mode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speed {
    /// The median CPU time.
    pub ns_per_byte: f64,
    /// The median count of core cycles.
    pub cycles_per_byte: f64,
    /// The distance between the quartiles of the time, as a fraction of its median.
    pub spread: f64,
}

/// The speed of one generator in both modes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speeds {
    /// One output a call.
    pub single: Speed,
    /// Filling a buffer with whole outputs.
    pub bulk: Speed,
}

/// Where cycles come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The processor counts them.
    Counter,
    /// They are CPU time, times the clock rate that a chain of one-cycle instructions shows.
    Clock,
}

impl Method {
    /// A word for it in machine-readable output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counter => "counter",
            Self::Clock => "clock",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Counter => "the processor's cycle counter",
            Self::Clock => "CPU time times the core's measured clock rate, as no cycle counter is available",
        })
    }
}

/// Times generators on the calling thread.
pub struct Meter {
    counter: Option<CycleCounter>,
    buffer: Buffer<u64>,
}

impl Default for Meter {
    fn default() -> Self {
        Self { counter: CycleCounter::open(), buffer: Buffer::zeroed(BLOCK / 2) }
    }
}

impl Meter {
    /// Where this meter's cycles come from.
    pub fn method(&self) -> Method {
        if self.counter.is_some() { Method::Counter } else { Method::Clock }
    }

    /// Times a built-in generator, whose single calls are inlined.
    pub fn built_in(&mut self, entry: &Entry) -> Result<Speeds, OpenError> {
        let (mut generator, mut source) = (entry.seeded(SEED)?, entry.open(SEED, View::Full)?);
        // The counter misses the kernel's work, which is all that the operating system's source does.
        let mut counter = self.counter.as_mut().filter(|_| entry.is_repeatable());
        let buffer = bytemuck::cast_slice_mut(&mut self.buffer);
        Ok(Speeds {
            single: measure(counter.as_deref_mut(), 4.0, &mut |words| generator.draw(4 * words)),
            bulk: measure(counter, 4.0, &mut |words| drain(&mut *source, buffer, words)),
        })
    }

    /// Times a function that fills a slice with outputs of `width` bits.
    pub fn filler(&mut self, width: u32, mut fill: impl FnMut(&mut [u64])) -> Speeds {
        let [single, bulk] = [1, self.buffer.len()].map(|outputs_a_call| {
            let buffer = &mut self.buffer[..outputs_a_call];
            let bytes_a_call = f64::from(width) / 8.0 * outputs_a_call as f64;
            measure(self.counter.as_mut(), bytes_a_call, &mut |calls| (0..calls).for_each(|_| fill(buffer)))
        });
        Speeds { single, bulk }
    }
}

fn drain(source: &mut dyn Source, buffer: &mut [u32], words: usize) {
    for done in (0..words).step_by(buffer.len()) {
        let wanted = buffer.len().min(words - done);
        source.fill(&mut buffer[..wanted]).expect("a built-in generator does not break");
        black_box(&mut *buffer);
    }
}

/// `make(count)` makes `count` units of `unit_bytes` bytes.
fn measure(mut counter: Option<&mut CycleCounter>, unit_bytes: f64, make: &mut dyn FnMut(usize)) -> Speed {
    let mut units = 16;
    // Twice, so that work done only at the start, such as filling a buffer, does not end the search early.
    for _ in 0..2 {
        loop {
            let start = ThreadTime::now();
            make(units);
            if start.elapsed().as_secs_f64() >= SAMPLE_SECONDS {
                break;
            }
            units *= 2;
        }
    }
    let bytes = units as f64 * unit_bytes;
    let (mut nanos, mut cycles) = ([0.0; SAMPLES], [0.0; SAMPLES]);
    for (nanos, cycles) in nanos.iter_mut().zip(&mut cycles) {
        let mut count = || counter.as_mut().and_then(|counter| counter.read());
        let (start, before) = (ThreadTime::now(), count());
        make(units);
        let (after, elapsed) = (count(), start.elapsed().as_secs_f64() * 1e9);
        let counted = after.zip(before).map(|(after, before)| (after - before) as f64);
        *cycles = counted.unwrap_or_else(|| elapsed * gigahertz_now()) / bytes;
        *nanos = elapsed / bytes;
    }
    let [low, median, high] = quartiles(nanos);
    Speed { ns_per_byte: median, cycles_per_byte: quartiles(cycles)[1], spread: (high - low) / median }
}

fn quartiles(mut values: [f64; SAMPLES]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[quarter * SAMPLES / 4])
}

/// The core's clock rate. It is seldom the rate of the time-stamp counter.
pub fn gigahertz() -> f64 {
    quartiles(std::array::from_fn(|_| gigahertz_now()))[1]
}

/// Times a chain of additions and exclusive ors, each of which takes one cycle and waits for the one before.
fn gigahertz_now() -> f64 {
    const PAIRS: u32 = 1 << 18;
    let start = ThreadTime::now();
    let (mut x, a, b) = black_box((1u64, 3, 5));
    for _ in 0..PAIRS {
        x = x.wrapping_add(a) ^ b;
    }
    black_box(x);
    f64::from(2 * PAIRS) / (start.elapsed().as_secs_f64() * 1e9)
}

#[cfg(target_os = "linux")]
struct CycleCounter(perf_event::Counter);

#[cfg(target_os = "linux")]
impl CycleCounter {
    /// Some virtual machines offer a counter that stands still.
    fn open() -> Option<Self> {
        let mut counter = perf_event::Builder::new().kind(perf_event::events::Hardware::CPU_CYCLES).build().ok()?;
        counter.enable().ok()?;
        let mut counter = Self(counter);
        (counter.read()? < counter.read()?).then_some(counter)
    }

    fn read(&mut self) -> Option<u64> {
        self.0.read().ok()
    }
}

#[cfg(not(target_os = "linux"))]
enum CycleCounter {}

#[cfg(not(target_os = "linux"))]
impl CycleCounter {
    fn open() -> Option<Self> {
        None
    }

    fn read(&mut self) -> Option<u64> {
        match *self {}
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::from_fn;

    use super::*;

    #[test]
    fn draining_takes_exactly_the_words_that_are_timed() {
        let mut source = from_fn(|index| index as u32);
        drain(&mut *source, &mut [0; 32], 100);
        assert_eq!(crate::testing::read(&mut *source, 1), [100]);
    }

    #[test]
    fn drawing_advances_the_generator_by_the_bytes_that_are_timed() {
        for name in ["pcg32", "splitmix64", "aesctr", "rand"] {
            let (mut generator, mut next) = (crate::find(name).unwrap().seeded(SEED).unwrap(), [0; 2]);
            generator.draw(4000);
            generator.step_into(&mut next);
            assert_eq!(bytemuck::bytes_of(&next), &crate::testing::bytes(name, SEED, 4008)[4000..], "{name}");
        }
    }

    #[test]
    fn quartiles_are_order_statistics() {
        assert_eq!(quartiles(std::array::from_fn(|i| (SAMPLES - i) as f64)), [8.0, 16.0, 24.0]);
    }
}
