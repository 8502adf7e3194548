//! One way of looking at a stream, and how much of the stream it gets.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::evidence::Evidence;

/// One detector on some of the bits.
pub trait Probe: Send + Sync {
    /// Takes in the piece that begins at word `start`. Pieces come on any thread, in any order.
    fn scan(&self, start: u64, words: &[u32]);

    /// Does the work that needs stream order, once no piece so far is missing.
    fn settle(&mut self) {}

    /// What all the pieces so far amount to, if they are enough to judge.
    fn judge(&mut self) -> Option<Evidence>;
}

/// The part of the stream that a probe sees: all at first, then as much in each doubling, down to a fixed share.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// It sees every word before this one.
    pub whole_until: u64,
    /// In the long run it sees one stretch in this many, a power of two.
    pub one_in: u64,
    /// Spreads the probes over the stretches.
    pub phase: u64,
}

impl Share {
    /// Whether it sees the stretch that holds `word`, when the stream is cut into stretches of `span` words.
    pub fn takes(self, word: u64, span: u64) -> bool {
        let index = word / span;
        let period = (2 * index * span / self.whole_until).clamp(1, self.one_in);
        (index + self.phase).is_multiple_of(1 << period.ilog2())
    }
}

/// A panic on another thread reaches the caller by itself.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counters, one set for each thread that needs one at the same time.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn with(&self, new: impl FnOnce() -> T, work: impl FnOnce(&mut T)) {
        let spare = lock(&self.0).pop();
        let mut own = spare.unwrap_or_else(new);
        work(&mut own);
        lock(&self.0).push(own);
    }

    pub fn all(&self) -> MutexGuard<'_, Vec<T>> {
        lock(&self.0)
    }
}

/// What pieces have left for [`Probe::settle`].
pub struct Inbox<T>(Mutex<BTreeMap<u64, T>>);

impl<T> Inbox<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn put(&self, start: u64, item: T) {
        lock(&self.0).insert(start, item);
    }

    /// Empties it, in stream order.
    pub fn take(&self) -> impl Iterator<Item = T> + use<T> {
        std::mem::take(&mut *lock(&self.0)).into_values()
    }
}
