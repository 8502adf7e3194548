//! A histogram of up to many millions of cells.
//!
//! Counting goes as fast as the counters' cache, so each is one byte, and carries go to a second table that is seldom
//! touched. A histogram of few cells has several counters for each, so that an increment need not wait for the last.
//! One too large for a core's share of the cache queues its cells by stretch, and counts a stretch at a time.

use std::ops::Range;

use crate::dispatch;
use crate::memory::{self, Aligned, Buffer};
use crate::partition::{BATCH, Partition};

/// How many counters fit in the first-level cache with room to spare.
const NEAR: usize = 1 << 13;
const MAX_COPIES: usize = 64;
/// More cells than this are queued.
const FAR: usize = 1 << 22;

/// How often each cell was met, up to 2⁴⁰ times.
pub struct Tally {
    counters: Counters,
    /// The base-2 logarithm of the number of counters for each cell.
    copy_bits: u32,
    queue: Option<Queue>,
}

struct Counters {
    low: Buffer<u8>,
    high: Buffer<u32>,
}

impl Counters {
    #[inline(always)]
    fn count(&mut self, counters: impl Iterator<Item = usize>) {
        let (low, high) = (&mut *self.low, &mut *self.high);
        for counter in counters {
            low[counter] = low[counter].wrapping_add(1);
            if low[counter] == 0 {
                std::hint::cold_path();
                high[counter] += 1;
            }
        }
    }
}

/// Cells met but not yet counted, in one bucket for each stretch of 2^`stretch_bits` cells.
struct Queue {
    cells: Partition<u32>,
    stretch_bits: u32,
    len: usize,
    capacity: usize,
    /// The buckets and the cells of one batch.
    batch: Aligned<[[u32; BATCH]; 2]>,
}

impl Queue {
    /// With room for half as many as there are cells, each cache line of counters is fetched once for 32 counts.
    fn new(cells: usize) -> Self {
        let capacity = cells / 2;
        let partition = Partition::new(capacity);
        let stretch_bits = (cells.next_power_of_two() / partition.buckets()).ilog2();
        Self { cells: partition, stretch_bits, len: 0, capacity, batch: Aligned([[0; BATCH]; 2]) }
    }

    fn push(&mut self, cells: &[u64]) {
        let ([buckets, narrow], stretch_bits) = (&mut self.batch.0, self.stretch_bits);
        dispatch!(_ => {
            for ((&cell, bucket), narrow) in cells.iter().zip(&mut *buckets).zip(&mut *narrow) {
                (*bucket, *narrow) = (cell as u32 >> stretch_bits, cell as u32);
            }
        });
        self.cells.scatter(buckets, &narrow[..cells.len()]);
        self.len += cells.len();
    }

    fn drain_into(&mut self, counters: &mut Counters) {
        for bucket in 0..self.cells.buckets() {
            memory::prefetch(counters.low.chunks(1 << self.stretch_bits).nth(bucket).unwrap_or_default());
            for block in self.cells.blocks(bucket) {
                counters.count(block.iter().map(|&cell| cell as usize));
            }
        }
        self.cells.clear();
        self.len = 0;
    }
}

impl Tally {
    /// The most bytes that a cell takes, in a tally of many.
    pub const BYTES_A_CELL: u64 = 8;

    /// All zero. There may be up to 2³² cells.
    pub fn new(cells: usize) -> Self {
        assert!((1..=1 << 32).contains(&(cells as u64)), "a tally has from 1 to 2^32 cells, not {cells}");
        let copy_bits = (NEAR / cells).clamp(1, MAX_COPIES).ilog2();
        let counters = Counters { low: Buffer::zeroed(cells << copy_bits), high: Buffer::zeroed(cells << copy_bits) };
        Self { counters, copy_bits, queue: (cells > FAR).then(|| Queue::new(cells)) }
    }

    /// Counts one for each of `cells`.
    pub fn add(&mut self, cells: &[u64]) {
        let copies = 1 << self.copy_bits;
        if let Some(queue) = &mut self.queue {
            for cells in cells.chunks(BATCH) {
                if queue.len + cells.len() > queue.capacity {
                    queue.drain_into(&mut self.counters);
                }
                queue.push(cells);
            }
        } else if copies == 1 {
            self.counters.count(cells.iter().map(|&cell| cell as usize));
        } else {
            let counter = |(turn, &cell): (usize, &u64)| cell as usize * copies + (turn & (copies - 1));
            self.counters.count(cells.iter().enumerate().map(counter));
        }
    }

    /// The counts of these cells, summed over `tallies`.
    pub fn total(tallies: &[Self], cells: Range<usize>) -> Vec<u64> {
        let mut totals = vec![0; cells.len()];
        for tally in tallies {
            let counters = cells.start << tally.copy_bits..cells.end << tally.copy_bits;
            let counts = tally.counters.low[counters.clone()].iter().zip(&tally.counters.high[counters]);
            let counts = counts.map(|(&low, &high)| u64::from(high) << 8 | u64::from(low));
            if tally.copy_bits == 0 {
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            } else {
                counts.enumerate().for_each(|(counter, count)| totals[counter >> tally.copy_bits] += count);
            }
            if let Some(queue) = &tally.queue {
                let buckets = cells.start >> queue.stretch_bits..cells.end.div_ceil(1 << queue.stretch_bits);
                for &cell in buckets.flat_map(|bucket| queue.cells.blocks(bucket)).flatten() {
                    if let Some(total) = totals.get_mut((cell as usize).wrapping_sub(cells.start)) {
                        *total += 1;
                    }
                }
            }
        }
        totals
    }
}
