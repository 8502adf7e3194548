//! Sorts keys that are spread about evenly over a known range, several times as fast as a comparison sort.
//!
//! A key's place in the range says nearly where it belongs. So keys are dealt by their leading bits into buckets that fit
//! in cache ([`RangePartition`]), and each bucket into columns of a few keys, which a sorting network orders side by side
//! ([`BucketSorter`]). Keys that crowd together go to a comparison sort, which bounds the time on any input.

mod columns;

pub use columns::BucketSorter;

use crate::dispatch;
use crate::memory::Aligned;
use crate::partition::{BATCH, Partition};

/// The range that keys lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Integers of this many bits, from 1 to 64.
    Bits(u32),
    /// The bit patterns of `f64`s from +0 to 1.
    Fractions,
}

impl Spread {
    /// Cuts the range into 2^`skip` equal buckets, and each of those into `slots`; finds the slot of each key.
    #[inline(always)]
    fn find_slots(self, keys: &[u64], skip: u32, slots: u32, found: &mut [u32]) {
        let slot = |place: u64| (((place >> 32) * u64::from(slots)) >> 32) as u32;
        match self {
            Self::Bits(bits) => {
                let shift = (64 - bits + skip).min(63);
                let live = if skip < bits { u64::MAX } else { 0 };
                for (found, key) in found.iter_mut().zip(keys) {
                    *found = slot(key << shift & live);
                }
            }
            Self::Fractions => {
                for (found, &key) in found.iter_mut().zip(keys) {
                    // Between 1 and 2, the 52 low bits of a float are its fraction.
                    let shifted = f64::from_bits(key) + 1.0;
                    let below_two = if shifted < 2.0 { shifted } else { 2f64.next_down() };
                    *found = slot(below_two.to_bits() << (12 + skip));
                }
            }
        }
    }
}

/// Keys in buckets, all of one bucket below all of the next. Each thread that collects keys has its own.
pub struct RangePartition {
    partition: Partition<u64>,
    spread: Spread,
    buckets: Aligned<[u32; BATCH]>,
}

impl RangePartition {
    /// Room for `capacity` keys, at 8 bytes each.
    pub fn new(spread: Spread, capacity: usize) -> Self {
        Self { partition: Partition::new(capacity), spread, buckets: Aligned([0; BATCH]) }
    }

    /// The number of buckets, which depends only on the capacity.
    pub fn buckets(&self) -> usize {
        self.partition.buckets()
    }

    /// Adds keys, which must lie in the range.
    pub fn add(&mut self, keys: &[u64]) {
        let (spread, count) = (self.spread, self.buckets() as u32);
        let buckets = &mut self.buckets.0;
        for keys in keys.chunks(BATCH) {
            dispatch!(_ => spread.find_slots(keys, 0, count, buckets));
            self.partition.scatter(buckets, keys);
        }
    }

    /// Forgets the keys and keeps the memory.
    pub fn clear(&mut self) {
        self.partition.clear();
    }
}

/// Sorts whole slices on one thread. It keeps its scratch memory, 8 bytes a key (16 if they crowd), between calls.
#[derive(Default)]
pub struct Sorter {
    partition: Option<(usize, RangePartition)>,
    bucket_sorter: BucketSorter,
}

impl Sorter {
    /// Sorts integers below 2^`bits`.
    pub fn sort(&mut self, keys: &mut [u64], bits: u32) {
        self.sort_spread(keys, Spread::Bits(bits));
    }

    /// Sorts values from +0 to 1.
    pub fn sort_fractions(&mut self, values: &mut [f64]) {
        self.sort_spread(bytemuck::cast_slice_mut(values), Spread::Fractions);
    }

    fn sort_spread(&mut self, mut keys: &mut [u64], spread: Spread) {
        if keys.len() < 256 {
            return keys.sort_unstable();
        }
        let capacity = keys.len().next_power_of_two();
        self.partition.take_if(|(known, _)| *known != capacity);
        let (_, partition) = self.partition.get_or_insert_with(|| (capacity, RangePartition::new(spread, capacity)));
        partition.spread = spread;
        partition.clear();
        partition.add(keys);
        for bucket in 0..partition.buckets() {
            let sorted = self.bucket_sorter.sort(std::slice::from_ref(partition), bucket);
            keys.split_off_mut(..sorted.len()).expect("the buckets hold just these keys").copy_from_slice(sorted);
        }
    }
}
