//! Work on a number of words that depends on the words themselves.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rngcrush_math::memory::Buffer;

use super::{Stream, await_turn, on_threads};
use crate::ReadError;
use crate::reader::Reader;

/// A stretch that has been read, and waits for its turn.
struct Stretch<Summary> {
    words: Buffer<u32>,
    /// Its length and summary, or why it has none.
    read: Result<(usize, Summary), ReadError>,
}

struct Queue<Summary, Absorb> {
    absorb: Absorb,
    waiting: BTreeMap<u64, Stretch<Summary>>,
    spare: Vec<Buffer<u32>>,
    absorbed: u64,
    /// Stretches that threads have set out to read.
    begun: u64,
    /// Set by the stretch `absorbed`, which stays in `waiting`: how many of its words the test used.
    end: Option<Result<usize, ReadError>>,
    abandoned: bool,
}

/// Wakes the other threads if this one panics.
struct Alarm<'a, Summary, Absorb>(&'a Mutex<Queue<Summary, Absorb>>, &'a Condvar);

impl<Summary, Absorb> Drop for Alarm<'_, Summary, Absorb> {
    fn drop(&mut self) {
        lock(self.0).abandoned |= std::thread::panicking();
        self.1.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a scan stands after a stretch of `len` words, out of the `full` that it asked for.
fn verdict(flow: ControlFlow<usize>, len: usize, full: usize) -> Option<Result<usize, ReadError>> {
    match flow {
        ControlFlow::Break(used) => Some(Ok(used)),
        ControlFlow::Continue(()) => (len < full).then_some(Err(ReadError::Ended)),
    }
}

impl Stream {
    /// Reads stretches of `stretch` words until `absorb` has had enough, or about `cap` words have gone by.
    ///
    /// `summarise` runs on all threads, each with scratch from `init`, and knows nothing of what came before its
    /// stretch. `absorb` gets each summary with its words, in stream order, and breaks with the number of those words
    /// that the test used. It is the serial part, so it should only mend the stretch's start, and redo the last one.
    /// Where the input ends the last stretch is short, or empty. Returns whether `absorb` broke before the cap.
    ///
    /// `stretch` is best a few times [`BLOCK`](crate::BLOCK).
    pub fn scan<Scratch, Summary: Send>(
        &mut self,
        stretch: usize,
        cap: u64,
        init: impl Fn() -> Scratch + Sync,
        summarise: impl Fn(&mut Scratch, &[u32]) -> Summary + Sync,
        mut absorb: impl FnMut(Summary, &[u32]) -> ControlFlow<usize> + Send,
    ) -> Result<bool, ReadError> {
        let count = cap.div_ceil(stretch as u64);
        if self.threads > 1 {
            return self.scan_on_threads(stretch, count, init, summarise, absorb);
        }
        let mut scratch = init();
        for _ in 0..count {
            let words = self.reader.peek(stretch)?;
            if let Some(used) = verdict(absorb(summarise(&mut scratch, words), words), words.len(), stretch) {
                return self.skip(used? as u64).map(|()| true);
            }
            self.skip(stretch as u64)?;
        }
        Ok(false)
    }

    fn scan_on_threads<Scratch, Summary: Send>(
        &mut self,
        stretch: usize,
        count: u64,
        init: impl Fn() -> Scratch + Sync,
        summarise: impl Fn(&mut Scratch, &[u32]) -> Summary + Sync,
        absorb: impl FnMut(Summary, &[u32]) -> ControlFlow<usize> + Send,
    ) -> Result<bool, ReadError> {
        let start = self.position();
        let window = 3 * self.threads as u64;
        let forks: Vec<Option<Reader>> = (0..self.threads).map(|_| self.reader.fork()).collect();
        let forked = forks[0].is_some();
        let deck = Mutex::new((&mut self.reader, 0u64));
        let (waiting, spare) = (BTreeMap::new(), Vec::new());
        let queue = Mutex::new(Queue { absorb, waiting, spare, absorbed: 0, begun: 0, end: None, abandoned: false });
        let moved = Condvar::new();

        on_threads(forks, |mut fork| {
            let _alarm = Alarm(&queue, &moved);
            let mut scratch = init();
            while let Some(spare) = next_turn(&queue, &moved, count, window) {
                let mut words = spare.unwrap_or_else(|| Buffer::zeroed(stretch));
                let mut deck = await_turn(&deck).unwrap_or_else(PoisonError::into_inner);
                let index = deck.1;
                deck.1 += 1;
                let len = if let Some(fork) = &mut fork {
                    drop(deck);
                    fork.seek(start + index * stretch as u64).and_then(|()| fork.read_into(&mut words))
                } else {
                    let len = deck.0.read_into(&mut words);
                    drop(deck);
                    len
                };
                let read = len.map(|len| (len, Some(summarise(&mut scratch, &words[..len]))));
                lock(&queue).offer(index, Stretch { words, read });
                moved.notify_all();
            }
        });

        let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !forked {
            for later in queue.waiting.values().rev() {
                self.reader.unread(&later.words[..later.read.as_ref().map_or(0, |(len, _)| *len)]);
            }
        }
        let used = queue.end.transpose()?;
        if let Some(Err(broken)) =
            queue.waiting.into_values().map(|later| later.read).find(Result::is_err).filter(|_| !forked)
        {
            return Err(broken);
        }
        self.reader.seek(start + queue.absorbed * stretch as u64 + used.unwrap_or(0) as u64)?;
        Ok(used.is_some())
    }
}

/// Waits until another stretch may be begun, and gives a spare buffer if there is one; `None` when the scan is over.
fn next_turn<Summary, Absorb>(
    queue: &Mutex<Queue<Summary, Absorb>>,
    moved: &Condvar,
    count: u64,
    window: u64,
) -> Option<Option<Buffer<u32>>> {
    let over = |queue: &Queue<_, _>| queue.end.is_some() || queue.abandoned || queue.begun == count;
    let waited = moved.wait_while(lock(queue), |queue| !over(queue) && queue.begun >= queue.absorbed + window);
    let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
    (!over(&queue)).then(|| {
        queue.begun += 1;
        queue.spare.pop()
    })
}

impl<Summary, Absorb: FnMut(Summary, &[u32]) -> ControlFlow<usize>> Queue<Option<Summary>, Absorb> {
    /// Adds a stretch, and absorbs all whose turn has come.
    fn offer(&mut self, index: u64, stretch: Stretch<Option<Summary>>) {
        self.waiting.insert(index, stretch);
        while self.end.is_none()
            && let Some(next) = self.waiting.get_mut(&self.absorbed)
        {
            self.end = match &mut next.read {
                Err(error) => Some(Err(error.clone())),
                Ok((len, summary)) => {
                    let flow = (self.absorb)(summary.take().expect("absorbed once"), &next.words[..*len]);
                    verdict(flow, *len, next.words.len())
                }
            };
            if self.end.is_none() {
                self.spare.extend(self.waiting.remove(&self.absorbed).map(|done| done.words));
                self.absorbed += 1;
            }
        }
    }
}
