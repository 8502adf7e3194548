//! One stream of words, shared out among threads so that the result never depends on how many there are.

mod pieces;
mod scan;
#[cfg(test)]
mod tests;

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LockResult, Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

pub use pieces::{Cuts, PIECE, Piece};

use crate::reader::Reader;
use crate::{ReadError, Source};

/// The words that a battery reads, and the threads that it may use.
pub struct Stream {
    reader: Reader,
    threads: usize,
}

impl Stream {
    /// Reads `source` from where it stands, with up to `threads` threads.
    pub fn new(source: Box<dyn Source>, threads: usize) -> Self {
        Self { reader: Reader::new(Some(source)), threads: threads.max(1) }
    }

    /// How many words have been consumed.
    pub fn position(&self) -> u64 {
        self.reader.position()
    }

    /// How many threads a test may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Changes how many threads the next tests may use.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
    }

    /// The next `count` words, or all that are left, without consuming them.
    pub fn peek(&mut self, count: usize) -> Result<&[u32], ReadError> {
        self.reader.peek(count)
    }

    /// Consumes exactly `count` words, on this thread.
    pub fn read(&mut self, count: usize) -> Result<&[u32], ReadError> {
        self.reader.take(count, 0)
    }

    /// Drops exactly `count` words.
    pub fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.reader.seek(self.position() + count)
    }
}

/// A stream passes its words on, so that its start can be looked at before another program takes it.
impl Source for Stream {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        self.reader.read_into(words)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        Stream::skip(self, count)
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { reader: self.reader.fork()?, threads: self.threads }))
    }

    fn leftover(&self) -> (u32, u32) {
        self.reader.leftover()
    }
}

/// Does the jobs numbered `0..jobs`, which need no words, with one thread for each of `workers` (at least one).
/// Which worker gets which job varies. Returns the results in the jobs' order.
pub fn share_out<Worker: Send, T: Send>(
    workers: impl IntoIterator<Item = Worker>,
    jobs: usize,
    work: impl Fn(&mut Worker, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let done = on_threads(workers.into_iter().take(jobs).collect(), |mut worker| {
        let own = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&job| job < jobs);
        own.map(|job| (job, work(&mut worker, job))).collect::<Vec<_>>()
    });
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|(job, _)| *job);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Locks the source that threads take turns at. It stands idle for as long as the next thread takes to wake, so that
/// one stays awake for about as long as a turn lasts.
fn await_turn<T>(deck: &Mutex<T>) -> LockResult<MutexGuard<'_, T>> {
    let mut since = None;
    loop {
        match deck.try_lock() {
            Ok(turn) => return Ok(turn),
            Err(TryLockError::Poisoned(poisoned)) => return Err(poisoned),
            Err(_) if since.get_or_insert_with(Instant::now).elapsed() > Duration::from_micros(500) => {
                return deck.lock();
            }
            Err(_) => std::thread::yield_now(),
        }
    }
}

/// Runs `work` on each input at once: the first on this thread, the others on threads of their own.
fn on_threads<I: Send, T: Send>(inputs: Vec<I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let mut inputs = inputs.into_iter();
        let first = inputs.next();
        let others: Vec<_> = inputs.map(|input| scope.spawn(|| work(input))).collect();
        let first = first.map(&work);
        first
            .into_iter()
            .chain(others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic))))
            .collect()
    })
}
