//! Deals a long list of values into buckets, each of which is small enough to work on in cache.
//!
//! The plain way appends each value to its bucket's list, which costs a read and a write of main memory for every cache
//! line. Here a bucket collects a block of values in cache. Full blocks go to main memory past the cache, into one
//! pool, and each bucket remembers which blocks are its own; so any skew fits in the same memory.

use bytemuck::Pod;

use crate::memory::{self, Buffer};

/// The values in a block.
pub(crate) const BLOCK: usize = 64;
/// A bucket claims this many adjacent blocks at a time, so that reading it back does not change page at every block.
const EXTENT: u32 = 8;
/// How many keys have their buckets worked out at a time.
pub(crate) const BATCH: usize = 1024;
/// The size that buckets aim to stay under.
const BUCKET_LEN: usize = 1 << 14;
/// With more buckets than this, their open blocks would not stay in cache.
const MAX_BUCKETS: usize = 1 << 12;
/// How many blocks ahead a reader asks for memory.
const LOOK_AHEAD: u32 = 6;

pub(crate) struct Partition<T> {
    /// One unfinished block for each bucket.
    open: Buffer<T>,
    /// For each bucket, the place in `open` of its next value.
    cursors: Box<[u32; MAX_BUCKETS]>,
    full: Buffer<T>,
    /// For each bucket, the first blocks of its extents in `full`.
    extents: Vec<Vec<u32>>,
    /// For each bucket, the block after its last full one.
    ends: Vec<u32>,
    /// The first block of no extent.
    unclaimed: u32,
}

impl<T: Pod> Partition<T> {
    /// Room for `capacity` values, in a number of buckets that suits them.
    pub fn new(capacity: usize) -> Self {
        let buckets = capacity.div_ceil(BUCKET_LEN).next_power_of_two().min(MAX_BUCKETS);
        Self {
            open: Buffer::zeroed(buckets * BLOCK),
            cursors: Box::new(std::array::from_fn(|bucket| (bucket * BLOCK) as u32)),
            full: Buffer::zeroed(capacity + buckets * EXTENT as usize * BLOCK),
            extents: vec![Vec::new(); buckets],
            ends: vec![0; buckets],
            unclaimed: 0,
        }
    }

    /// The number of buckets, a power of two.
    pub fn buckets(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.cursors.iter_mut().for_each(|cursor| *cursor -= *cursor % BLOCK as u32);
        self.extents.iter_mut().for_each(Vec::clear);
        self.ends.fill(0);
        self.unclaimed = 0;
    }

    /// Adds each value to the bucket at the same place in `buckets`.
    #[inline(never)]
    pub fn scatter(&mut self, buckets: &[u32], values: &[T]) {
        let (open, cursors) = (&mut *self.open, &mut *self.cursors);
        for (&bucket, &value) in buckets.iter().zip(values) {
            let cursor = &mut cursors[bucket as usize % MAX_BUCKETS];
            let mut place = *cursor as usize;
            open[place] = value;
            place += 1;
            if place.is_multiple_of(BLOCK) {
                std::hint::cold_path();
                place -= BLOCK;
                let end = &mut self.ends[place / BLOCK];
                if end.is_multiple_of(EXTENT) {
                    *end = self.unclaimed;
                    self.extents[place / BLOCK].push(*end);
                    self.unclaimed += EXTENT;
                }
                let block = &mut self.full[*end as usize * BLOCK..][..BLOCK];
                *end += 1;
                // SAFETY: the block is not touched again before `finish_streaming`, below.
                unsafe { memory::stream(&open[place..][..BLOCK], block) };
            }
            *cursor = place as u32;
        }
        memory::finish_streaming();
    }

    pub fn len(&self, bucket: usize) -> usize {
        self.full_blocks(bucket) as usize * BLOCK + self.cursors[bucket] as usize % BLOCK
    }

    fn full_blocks(&self, bucket: usize) -> u32 {
        self.extents[bucket].len() as u32 * EXTENT - self.ends[bucket].wrapping_neg() % EXTENT
    }

    /// The values of a bucket, at most [`BLOCK`] at a time.
    #[inline(always)]
    pub fn blocks(&self, bucket: usize) -> impl Iterator<Item = &[T]> {
        let (full, extents, count) =
            (self.full.as_chunks::<BLOCK>().0, &self.extents[bucket][..], self.full_blocks(bucket));
        let open = &self.open[bucket * BLOCK..self.cursors[bucket] as usize];
        let block = move |index: u32| &full[(extents[(index / EXTENT) as usize] + index % EXTENT) as usize][..];
        (0..count.min(LOOK_AHEAD)).for_each(|index| memory::prefetch(block(index)));
        (0..count + 1).map(
            #[inline(always)]
            move |index| {
                if index + LOOK_AHEAD < count {
                    memory::prefetch(block(index + LOOK_AHEAD));
                }
                if index < count { block(index) } else { open }
            },
        )
    }
}
