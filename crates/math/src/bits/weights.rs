//! Hamming weights of blocks of bits that are drawn from a field of each word.

use fearless_simd::prelude::*;

use super::Field;
use crate::dispatch;

/// Bytes in the widest vector.
const VECTOR: usize = 64;

/// Weighs successive blocks of a given length, cut from the words as TestU01 cuts them.
///
/// A block at least as long as the field takes whole words, and only the leading bits of its last
/// field. Shorter blocks share a field, which is cut from its low end; left-over bits are dropped.
#[derive(Clone, Debug)]
pub struct BlockWeigher {
    field: Field,
    length: usize,
    /// The fields, each in 1, 2 or 4 bytes.
    narrowed: Vec<u8>,
    weights: Vec<u32>,
}

impl BlockWeigher {
    /// A weigher of blocks of `length` bits.
    ///
    /// # Panics
    /// If the field is not valid or the length is zero.
    pub fn new(field: Field, length: usize) -> Self {
        assert!(field.is_valid(), "{field:?} does not lie within a word");
        assert!(length > 0, "a block needs at least one bit");
        Self { field, length, narrowed: Vec::new(), weights: Vec::new() }
    }

    /// The weights of the whole blocks in `words`.
    pub fn weigh(&mut self, words: &[u32]) -> &[u32] {
        let (field, length) = (self.field, self.length);
        let s = field.s as usize;
        let blocks = words.len() / length.div_ceil(s) * (s / length).max(1);
        self.weights.resize(blocks, 0);
        dispatch!(simd => if length <= s {
            weigh_within_words(words, field, length, &mut self.weights);
        } else {
            // The fast packs saturate as signed numbers, so a field needs a spare bit.
            let size = (s + 1).div_ceil(8).next_power_of_two().min(4);
            self.narrowed.resize(size * words.len() + 2 * VECTOR, 0);
            match size {
                1 => narrow::<_, 1>(simd, words, field, &mut self.narrowed),
                2 => narrow::<_, 2>(simd, words, field, &mut self.narrowed),
                _ => narrow::<_, 4>(simd, words, field, &mut self.narrowed),
            }
            self.weigh_narrowed(simd, size);
        });
        &self.weights
    }

    /// Counts each block's bytes, a register at a time, under a mask for the last register.
    #[inline(always)]
    fn weigh_narrowed<S: Simd>(&mut self, simd: S, size: usize) {
        let s = self.field.s as usize;
        let stride = size * self.length.div_ceil(s);
        let lanes = S::u8s::LEN;
        let whole = (stride - 1) / lanes * lanes;
        let last_field = u32::MAX << (self.length.next_multiple_of(s) - self.length);
        let mut mask = [0; VECTOR];
        let (before, last) = mask[..stride - whole].split_at_mut(stride - whole - size);
        before.fill(u8::MAX);
        last.copy_from_slice(&last_field.to_le_bytes()[..size]);

        let bytes = self.narrowed.as_slice();
        if stride <= 16 && lanes == VECTOR {
            weigh_in_lanes(simd, bytes, &mask[..stride], &mut self.weights);
        } else if stride <= 8 {
            let mask = u64::from_ne_bytes(bytes_at(&mask, 0));
            for (i, weight) in self.weights.iter_mut().enumerate() {
                *weight = (u64::from_ne_bytes(bytes_at(bytes, i * stride)) & mask).count_ones();
            }
        } else if stride <= 16 {
            let mask = u128::from_ne_bytes(bytes_at(&mask, 0));
            for (i, weight) in self.weights.iter_mut().enumerate() {
                *weight = (u128::from_ne_bytes(bytes_at(bytes, i * stride)) & mask).count_ones();
            }
        } else {
            let mask = S::u8s::from_slice(simd, &mask[..lanes]);
            for (i, weight) in self.weights.iter_mut().enumerate() {
                let (body, end) = bytes[i * stride..][..whole + lanes].split_at(whole);
                let mut ones = (S::u8s::from_slice(simd, end) & mask).bitcast::<S::u64s>().count_ones();
                for vector in body.chunks_exact(lanes) {
                    ones += S::u8s::from_slice(simd, vector).bitcast::<S::u64s>().count_ones();
                }
                *weight = ones.reduce_sum() as u32;
            }
        }
    }
}

/// The `N` bytes from `start` on, in a form that costs one bounds check.
#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    assert!(start <= bytes.len().checked_sub(N).expect("buffers are padded"));
    *bytes[start..].first_chunk().expect("just checked")
}

/// Weighs blocks of `mask.len() <= 16` bytes by shuffling each into a lane of its own, four bytes at a time.
///
/// It pays only where a shuffle spans 64 bytes; elsewhere a scalar count is as fast.
#[inline(always)]
fn weigh_in_lanes<S: Simd>(simd: S, bytes: &[u8], mask: &[u8], weights: &mut [u32]) {
    let (stride, size, lanes) = (mask.len(), S::u8s::LEN, S::u32s::LEN);
    let blocks = (2 * size / stride).min(lanes);
    let mut shuffles = [(S::u8s::splat(simd, 0), S::u32s::splat(simd, 0)); 4];
    let shuffles = &mut shuffles[..stride.div_ceil(4)];
    let starts = S::u32s::from_fn(simd, |lane| (lane.min(blocks - 1) * stride) as u32) * 0x0101_0101 + 0x0302_0100;
    for (round, (shuffle, mask)) in (0..).zip(shuffles.iter_mut().zip(mask.chunks(4))) {
        let mask = mask.iter().rev().fold(0, |word, &byte| (word << 8) | u32::from(byte));
        *shuffle = ((starts + round * 0x0404_0404).to_bytes(), S::u32s::splat(simd, mask));
    }
    for first in (0..weights.len()).step_by(blocks) {
        let (low, high) = bytes[first * stride..][..2 * size].split_at(size);
        let (low, high) = (S::u8s::from_slice(simd, low), S::u8s::from_slice(simd, high));
        let mut ones = S::u32s::splat(simd, 0);
        for &(order, mask) in &*shuffles {
            ones += (low.concat_swizzle_dyn(high, order).bitcast::<S::u32s>() & mask).count_ones();
        }
        match weights.get_mut(first..first + lanes) {
            Some(room) => ones.store_slice(room),
            None => weights[first..].iter_mut().zip(ones.to_array()).for_each(|(weight, ones)| *weight = ones),
        }
    }
}

#[inline(always)]
fn weigh_within_words(words: &[u32], field: Field, length: usize, weights: &mut [u32]) {
    let mask = u32::MAX >> (32 - length);
    let weigh = |word, block: usize| ((field.of(word) >> (block * length)) & mask).count_ones();
    match field.s as usize / length {
        1 => {
            for (weight, &word) in weights.iter_mut().zip(words) {
                *weight = weigh(word, 0);
            }
        }
        2 => {
            for (pair, &word) in weights.as_chunks_mut().0.iter_mut().zip(words) {
                *pair = [weigh(word, 0), weigh(word, 1)];
            }
        }
        blocks => {
            for (weights, &word) in weights.chunks_exact_mut(blocks).zip(words) {
                for (block, weight) in weights.iter_mut().enumerate() {
                    *weight = weigh(word, block);
                }
            }
        }
    }
}

/// Stores each word's field in `SIZE` little-endian bytes.
#[inline(always)]
fn narrow<S: Simd, const SIZE: usize>(simd: S, words: &[u32], field: Field, out: &mut [u8]) {
    let groups = words.chunks_exact(S::u8s::LEN / SIZE);
    let done = words.len() - groups.remainder().len();
    for (words, out) in groups.zip(out.chunks_exact_mut(S::u8s::LEN)) {
        let words = &words[..S::u8s::LEN / SIZE];
        let bytes = match SIZE {
            1 => {
                let first = halves(simd, words, field, 0);
                first.saturating_narrow(halves(simd, words, field, 2)).to_bytes()
            }
            2 => halves(simd, words, field, 0).to_bytes(),
            _ => field.load(simd, words, 0).to_bytes(),
        };
        bytes.store_slice(out);
    }
    for (&word, out) in words[done..].iter().zip(out[SIZE * done..].chunks_exact_mut(SIZE)) {
        out.copy_from_slice(&field.of(word).to_le_bytes()[..SIZE]);
    }
}

/// The fields of two vectors of words, in 16-bit lanes.
#[inline(always)]
fn halves<S: Simd>(simd: S, words: &[u32], field: Field, vector: usize) -> S::i16s {
    let first: S::i32s = field.load(simd, words, vector).bitcast();
    first.saturating_narrow(field.load(simd, words, vector + 1).bitcast())
}
