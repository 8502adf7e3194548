//! Cuts a stream into sequences, and tests them on all threads in bounded memory.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use rngcrush_core::{ReadError, Source, Stream};
use rngcrush_math::bits::window;

use super::Test;
use super::plan::{Plan, Scratch};
use super::value::Value;

/// A thread takes about this many bits at a time, in at most this many sequences.
const BATCH: (usize, usize) = (1 << 20, 64);
/// More threads would only wait for the one that reads, and each takes memory.
const MOST_THREADS: usize = 16;

/// One sequence's value for each row, and the seconds that they took.
pub(super) type Tested = (Vec<Option<Value>>, f64);

/// Sequences that lie end to end from bit `start`.
struct Batch {
    bits: Vec<u64>,
    start: usize,
    count: usize,
}

/// A batch to test, and where its values go.
type Order = (Batch, Sender<Vec<Tested>>);

/// Reads a stream from the top bit of each byte. A sequence may end within a word.
pub(super) struct Cutter<'a> {
    stream: &'a mut Stream,
    /// The bits of the next word that have been used.
    used: usize,
    /// Sees every word once it is used up.
    watch: &'a mut dyn FnMut(&[u32]),
}

impl<'a> Cutter<'a> {
    pub fn new(stream: &'a mut Stream, watch: &'a mut dyn FnMut(&[u32])) -> Self {
        Self { stream, used: 0, watch }
    }

    /// How many bits are left, if they are no more than `most`.
    pub fn left(&mut self, most: u64) -> Result<Option<u64>, ReadError> {
        let wanted = (self.used + most as usize) / 32 + 1;
        let words = self.stream.peek(wanted)?.len();
        Ok((words < wanted).then(|| (32 * words + self.stream.leftover().1 as usize - self.used) as u64))
    }

    /// Up to `count` sequences, unless there is none.
    fn take(&mut self, length: usize, count: usize) -> Result<Option<Batch>, ReadError> {
        let count = self.left((length * count) as u64)?.map_or(count, |left| count.min(left as usize / length));
        let (start, end) = (self.used, self.used + length * count);
        let leftover = self.stream.leftover().0;
        let (pairs, rest) = self.stream.peek(end.div_ceil(32))?.as_chunks::<2>();
        let join = |[first, second]: [u32; 2]| (u64::from(second) << 32 | u64::from(first)).swap_bytes();
        let last = rest.first().map_or([leftover, 0], |&word| [word, leftover]);
        let bits = pairs.iter().copied().chain([last]).map(join).collect();
        (self.watch)(self.stream.read(end / 32)?);
        self.used = end % 32;
        Ok((count > 0).then_some(Batch { bits, start, count }))
    }

    /// Gives `deliver` the values of the `tests` on each of the next `count` sequences in order, or on all that are left.
    pub fn test<E: From<ReadError>>(
        &mut self,
        (plan, tests): (&Plan, &BTreeSet<Test>),
        mut count: u64,
        deliver: &mut dyn FnMut(Tested) -> Result<(), E>,
    ) -> Result<(), E> {
        let size = (BATCH.0 / plan.length).clamp(1, BATCH.1) as u64;
        let threads = self.stream.threads().min(MOST_THREADS).min(count.div_ceil(size) as usize).max(1);
        let mut next = || {
            let batch = self.take(plan.length, count.min(size) as usize)?;
            count -= batch.as_ref().map_or(0, |batch| batch.count as u64);
            Ok::<_, ReadError>(batch)
        };
        let (orders, queue) = channel::<Order>();
        let queue = Mutex::new(queue);
        // After an error nobody waits for the answer.
        let serve = |(batch, answer): Order, scratch: &mut Scratch| drop(answer.send(batch.test(plan, tests, scratch)));
        std::thread::scope(|scope| {
            let orders = orders;
            for _ in 1..threads {
                scope.spawn(|| {
                    let mut scratch = Scratch::default();
                    while let Some(order) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                        serve(order, &mut scratch);
                    }
                });
            }
            let (mut awaited, mut scratch) = (VecDeque::new(), Scratch::default());
            loop {
                while awaited.len() + 3 <= 3 * threads
                    && let Some(batch) = next()?
                {
                    let (answer, answered) = channel();
                    orders.send((batch, answer)).expect("the queue outlives the orders");
                    awaited.push_back(answered);
                }
                let Some(answered) = awaited.pop_front() else { return Ok(()) };
                // This thread tests too while it waits: one more thread than cores would push the others about.
                let tested = loop {
                    if let Ok(tested) = answered.try_recv() {
                        break tested;
                    }
                    match queue.try_lock().ok().and_then(|queue| queue.try_recv().ok()) {
                        Some(order) => serve(order, &mut scratch),
                        None => break answered.recv().expect("a test panicked"),
                    }
                };
                tested.into_iter().try_for_each(&mut *deliver)?;
            }
        })
    }
}

impl Batch {
    fn test(&self, plan: &Plan, tests: &BTreeSet<Test>, scratch: &mut Scratch) -> Vec<Tested> {
        let test = |index: usize| {
            let (began, start) = (Instant::now(), self.start + index * plan.length);
            let values = if start.is_multiple_of(64) {
                plan.values(&self.bits[start / 64..][..plan.length.div_ceil(64)], tests, scratch)
            } else {
                let words = (start..start + plan.length).step_by(64).map(|position| window(&self.bits, position));
                plan.values(&words.collect::<Vec<_>>(), tests, scratch)
            };
            (values, began.elapsed().as_secs_f64())
        };
        (0..self.count).map(test).collect()
    }
}
