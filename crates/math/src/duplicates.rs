//! Counts the keys that repeat an earlier key, without sorting.
//!
//! Keys are dealt by a hash into buckets that fit in cache. The bucket stands for a key's high bits, so only the low 32
//! are stored. Each bucket then goes through a Bloom filter, which raises a suspect for every repeat and for about one
//! other key in ten thousand, and each suspect is counted by a scan. A bucket with many suspects is sorted instead.

use crate::dispatch;
use crate::memory::Aligned;
use crate::partition::{BATCH, BLOCK, Partition};

/// Odd multipliers for two unrelated hashes: 2³² over the golden ratio, and one of MurmurHash3's.
const BUCKET_HASH: u32 = 0x9E37_79B1;
const FILTER_HASH: u32 = 0x85EB_CA6B;
const FILTER_WORDS: usize = 1 << 13;
/// Past this many suspects, sorting a bucket costs less than a scan for each.
const MAX_SUSPECTS: usize = 256;

/// Keys in buckets, with equal keys in the same one. Each thread that collects keys has its own.
///
/// It is fastest, and takes 4 bytes a key, for keys under 2³² times the number of buckets, which is one for every
/// 2¹⁴ keys of capacity or so. Wider keys take 8 bytes, and a comparison sort.
pub struct HashPartition {
    narrow: Partition<u32>,
    wide: Vec<u64>,
    /// The buckets and the low halves of one batch.
    batch: Aligned<[[u32; BATCH]; 2]>,
}

impl HashPartition {
    /// Room for `capacity` keys.
    pub fn new(capacity: usize) -> Self {
        Self { narrow: Partition::new(capacity), wide: Vec::new(), batch: Aligned([[0; BATCH]; 2]) }
    }

    /// The number of buckets, which depends only on the capacity. The first holds the wide keys.
    pub fn buckets(&self) -> usize {
        self.narrow.buckets() + 1
    }

    /// Adds keys.
    pub fn add(&mut self, keys: &[u64]) {
        let count = self.narrow.buckets() as u32;
        let [buckets, lows] = &mut self.batch.0;
        for keys in keys.chunks(BATCH) {
            let mut len = keys.len();
            if dispatch!(_ => split(keys, count, buckets, lows)) >= count {
                len = 0;
                for (index, &key) in keys.iter().enumerate() {
                    if buckets[index] < count {
                        (buckets[len], lows[len]) = (buckets[index], lows[index]);
                        len += 1;
                    } else {
                        self.wide.push(key);
                    }
                }
            }
            self.narrow.scatter(buckets, &lows[..len]);
        }
    }

    /// Forgets the keys and keeps the memory.
    pub fn clear(&mut self) {
        self.narrow.clear();
        self.wide.clear();
    }
}

/// Splits each key into its low half and a bucket, which together determine it. A wide key gets a bucket past the last.
/// Returns all the buckets, or-ed together.
#[inline(always)]
fn split(keys: &[u64], count: u32, buckets: &mut [u32], lows: &mut [u32]) -> u32 {
    let shift = 31 - count.ilog2();
    let mut all = 0;
    for ((&key, bucket), low) in keys.iter().zip(buckets).zip(lows) {
        *low = key as u32;
        *bucket = (low.wrapping_mul(BUCKET_HASH) >> 1 >> shift) ^ (key >> 32) as u32;
        all |= *bucket;
    }
    all
}

/// Scratch memory for counting in the buckets of [`HashPartition`]s.
pub struct DuplicateCounter {
    filter: Box<[u64; FILTER_WORDS]>,
    keys: Vec<u32>,
    suspects: Vec<u32>,
}

impl Default for DuplicateCounter {
    fn default() -> Self {
        Self { filter: Box::new([0; FILTER_WORDS]), keys: Vec::new(), suspects: Vec::new() }
    }
}

impl DuplicateCounter {
    /// The number of keys, less the number of distinct keys, in this bucket of all the `partitions`. These must have the
    /// same capacity.
    pub fn count(&mut self, partitions: &[HashPartition], bucket: usize) -> u64 {
        let Some(bucket) = bucket.checked_sub(1) else {
            return count_by_sorting(&mut partitions.iter().flat_map(|each| &each.wide).copied().collect::<Vec<_>>());
        };
        self.filter.fill(0);
        self.suspects.clear();
        self.keys.clear();
        self.keys.reserve_exact(partitions.iter().map(|each| each.narrow.len(bucket)).sum());
        for partition in partitions {
            dispatch!(_ => self.sift(&partition.narrow, bucket));
        }
        if self.suspects.len() > MAX_SUSPECTS {
            return count_by_sorting(&mut self.keys);
        }
        self.suspects.sort_unstable();
        self.suspects.dedup();
        self.suspects.iter().map(|&suspect| dispatch!(_ => occurrences(&self.keys, suspect)) - 1).sum()
    }

    /// Gathers the keys of a bucket, and notes those that the filter may have seen before.
    #[inline(always)]
    fn sift(&mut self, from: &Partition<u32>, bucket: usize) {
        let filter = &mut *self.filter;
        let (words, masks) = (&mut Aligned([0; BLOCK]).0, &mut Aligned([0; BLOCK]).0);
        for keys in from.blocks(bucket) {
            self.keys.extend_from_slice(keys);
            if self.suspects.len() > MAX_SUSPECTS {
                continue;
            }
            for ((&key, word), mask) in keys.iter().zip(&mut *words).zip(&mut *masks) {
                let hash = key.wrapping_mul(FILTER_HASH);
                *word = hash >> (32 - FILTER_WORDS.ilog2());
                // Three pairs of bits, each pair a different distance apart, at places that the hash chooses.
                *mask = 0x81u64.rotate_left(hash)
                    | 0x8_0001u64.rotate_left(hash >> 6)
                    | 0x1000_0001u64.rotate_left(hash >> 12);
            }
            for ((key, &word), &mask) in keys.iter().zip(&*words).zip(&*masks) {
                let word = &mut filter[word as usize % FILTER_WORDS];
                if !*word & mask == 0 {
                    std::hint::cold_path();
                    self.suspects.push(*key);
                }
                *word |= mask;
            }
        }
    }
}

#[inline(always)]
fn occurrences(keys: &[u32], wanted: u32) -> u64 {
    let mut count = 0u32;
    for &key in keys {
        count += u32::from(key == wanted);
    }
    count.into()
}

fn count_by_sorting<T: Ord>(keys: &mut [T]) -> u64 {
    keys.sort_unstable();
    keys.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64
}
