//! Deals a long list of values into buckets, each of which is small enough to work on in cache.
//!
//! The plain way appends each value to its bucket's list, which costs a read and a write of main memory for every cache
//! line. Here a bucket collects a block of values in cache. Full blocks leave for main memory in one sequential stream,
//! past the cache, and each bucket remembers which blocks are its own; so any skew fits in the same memory.

use bytemuck::Pod;

use crate::memory::{self, Buffer};

/// The values in a block.
pub(crate) const BLOCK: usize = 64;
/// How many keys have their buckets worked out at a time.
pub(crate) const BATCH: usize = 1024;
/// The size that buckets aim to stay under.
const BUCKET_LEN: usize = 1 << 14;
/// With more buckets than this, their open blocks would not stay in cache.
const MAX_BUCKETS: usize = 1 << 12;
/// How many blocks ahead a reader asks for memory.
const LOOK_AHEAD: usize = 6;

pub(crate) struct Partition<T> {
    /// One unfinished block for each bucket.
    open: Buffer<T>,
    /// For each bucket, the place in `open` of its next value.
    cursors: Box<[u32; MAX_BUCKETS]>,
    full: Buffer<T>,
    full_blocks: usize,
    /// For each bucket, the numbers of its blocks in `full`.
    owned: Vec<Vec<u32>>,
}

impl<T: Pod> Partition<T> {
    /// Room for `capacity` values, in a number of buckets that suits them.
    pub fn new(capacity: usize) -> Self {
        let buckets = capacity.div_ceil(BUCKET_LEN).next_power_of_two().min(MAX_BUCKETS);
        Self {
            open: Buffer::zeroed(buckets * BLOCK),
            cursors: Box::new(std::array::from_fn(|bucket| (bucket * BLOCK) as u32)),
            full: Buffer::zeroed(capacity),
            full_blocks: 0,
            owned: vec![Vec::new(); buckets],
        }
    }

    /// The number of buckets, a power of two.
    pub fn buckets(&self) -> usize {
        self.owned.len()
    }

    pub fn clear(&mut self) {
        self.cursors.iter_mut().for_each(|cursor| *cursor -= *cursor % BLOCK as u32);
        self.owned.iter_mut().for_each(Vec::clear);
        self.full_blocks = 0;
    }

    /// Adds each value to the bucket at the same place in `buckets`.
    #[inline(never)]
    pub fn scatter(&mut self, buckets: &[u32], values: &[T]) {
        let (open, cursors, full) = (&mut *self.open, &mut *self.cursors, &mut *self.full);
        for (&bucket, &value) in buckets.iter().zip(values) {
            let cursor = &mut cursors[bucket as usize % MAX_BUCKETS];
            let place = *cursor as usize;
            open[place] = value;
            *cursor += 1;
            if (place + 1).is_multiple_of(BLOCK) {
                std::hint::cold_path();
                *cursor -= BLOCK as u32;
                let block = &open[place + 1 - BLOCK..][..BLOCK];
                // SAFETY: the block is not touched again before `finish_streaming`, below.
                unsafe { memory::stream(block, &mut full[self.full_blocks * BLOCK..][..BLOCK]) };
                self.owned[place / BLOCK].push(self.full_blocks as u32);
                self.full_blocks += 1;
            }
        }
        memory::finish_streaming();
    }

    pub fn len(&self, bucket: usize) -> usize {
        self.owned[bucket].len() * BLOCK + self.cursors[bucket] as usize % BLOCK
    }

    /// The values of a bucket, at most [`BLOCK`] at a time.
    #[inline(always)]
    pub fn blocks(&self, bucket: usize) -> impl Iterator<Item = &[T]> {
        let (full, owned) = (self.full.as_chunks::<BLOCK>().0, &self.owned[bucket][..]);
        let open = &self.open[bucket * BLOCK..self.cursors[bucket] as usize];
        owned.iter().take(LOOK_AHEAD).for_each(|&number| memory::prefetch(&full[number as usize]));
        (0..=owned.len()).map(
            #[inline(always)]
            move |index| {
                if let Some(&number) = owned.get(index + LOOK_AHEAD) {
                    memory::prefetch(&full[number as usize]);
                }
                owned.get(index).map_or(open, |&number| &full[number as usize][..])
            },
        )
    }
}
