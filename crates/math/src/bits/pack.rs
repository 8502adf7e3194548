//! Packing a field of each word into a dense bit string.

use fearless_simd::prelude::*;

use crate::dispatch;

/// The `s` bits of a 32-bit word that follow its `r` most significant ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Leading bits dropped.
    pub r: u32,
    /// Bits kept.
    pub s: u32,
}

impl Field {
    /// Whether the field is not empty and lies within a word.
    pub fn is_valid(self) -> bool {
        (1..=32).contains(&self.s) && self.r <= 32 - self.s
    }

    /// The field of `word`, as a number below `2^s`.
    #[inline(always)]
    pub fn of(self, word: u32) -> u32 {
        (word << self.r) >> (32 - self.s)
    }

    /// The fields of one vector of words.
    #[inline(always)]
    pub(super) fn load<S: Simd>(self, simd: S, words: &[u32], vector: usize) -> S::u32s {
        let lanes = S::u32s::LEN;
        let words = S::u32s::from_slice(simd, &words[vector * lanes..][..lanes]);
        // Shifts by a vector take one operation on Intel processors, shifts by a scalar two.
        (words >> S::u32s::splat(simd, 32 - self.r - self.s)) & self.of(u32::MAX)
    }
}

/// Words in the largest group: eight of the widest vectors.
const MAX_GROUP: usize = 128;

/// Replaces `out` with the fields of `words`, end to end, padded with zeros to a whole word.
///
/// Instead of appending one field at a time, neighbours are joined pairwise in vectors until a
/// 64-bit lane is over half full, and whole lanes are appended.
///
/// # Panics
/// If the field is not valid.
pub fn pack(words: &[u32], field: Field, out: &mut Vec<u64>) {
    assert!(field.is_valid(), "{field:?} does not lie within a word");
    let length = (words.len() * field.s as usize).div_ceil(64);
    // The last group writes a whole vector, wherever it starts.
    out.resize(length + 9, 0);
    dispatch!(simd => match field.s {
        ..=4 => pack_groups::<_, 8>(simd, words, field, out),
        5..=8 => pack_groups::<_, 4>(simd, words, field, out),
        9..=16 => pack_groups::<_, 2>(simd, words, field, out),
        _ => pack_groups::<_, 1>(simd, words, field, out),
    });
    out.truncate(length);
}

/// Packs `VECTORS` vectors of words at a time.
#[inline(always)]
fn pack_groups<S: Simd, const VECTORS: usize>(simd: S, words: &[u32], field: Field, out: &mut [u64]) {
    let group = VECTORS * S::u32s::LEN;
    let (whole, rest) = words.split_at(words.len() / group * group);
    let mut last = [0; MAX_GROUP];
    last[..rest.len()].copy_from_slice(rest);
    let parts = [whole, &last[..group]];
    let width = 2 * VECTORS * field.s as usize;

    if width.is_multiple_of(4) {
        // Two lanes hold whole bytes. Once the first has taken any half byte from the second, so does each, and one
        // shuffle lays them out as a big-endian string.
        let odd = width % 8;
        let (mut order, mut used) = ([0; 64], 0);
        for lane in 0..S::u64s::LEN {
            for byte in (0..[width + odd, width - odd][lane % 2] / 8).rev() {
                order[used] = (8 * lane + byte) as u8;
                used += 1;
            }
        }
        let order = S::u8s::from_slice(simd, &order[..S::u8s::LEN]);
        let make_room = S::u64s::from_fn(simd, |lane| [4, 0][lane % 2]);
        let top_of_next = S::u64s::from_fn(simd, |lane| [width as u64 - 4, 63][lane % 2]);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(out);
        let mut end = 0;
        for part in parts {
            for words in part.chunks_exact(group) {
                let mut lanes = join_group::<S, VECTORS>(simd, words, field);
                if odd > 0 {
                    lanes = (lanes << make_room) | (lanes.slide_within_blocks::<1>(lanes) >> top_of_next);
                }
                lanes.to_bytes().swizzle_dyn(order).store_slice(&mut bytes[end..end + S::u8s::LEN]);
                end += used;
            }
        }
        bytes[end..][..8].fill(0);
        for word in out {
            *word = u64::from_be(*word);
        }
    } else {
        let (mut pending, mut filled, mut end) = (0, 0, 0);
        for part in parts {
            for words in part.chunks_exact(group) {
                let lanes = join_group::<S, VECTORS>(simd, words, field) << (64 - width) as u32;
                for &lane in lanes.as_slice() {
                    pending |= lane >> filled;
                    filled += width;
                    if filled >= 64 {
                        out[end] = pending;
                        end += 1;
                        filled -= 64;
                        pending = lane << (width - filled);
                    }
                }
            }
        }
        out[end] = pending;
    }
}

/// One vector whose 64-bit lanes each hold `2 * VECTORS` consecutive fields, right-aligned.
#[inline(always)]
fn join_group<S: Simd, const VECTORS: usize>(simd: S, words: &[u32], field: Field) -> S::u64s {
    let words = &words[..VECTORS * S::u32s::LEN];
    let mut vectors = [S::u32s::splat(simd, 0); VECTORS];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = field.load(simd, words, index);
    }
    for round in 0..VECTORS.ilog2() {
        for i in 0..VECTORS >> (round + 1) {
            vectors[i] = join(simd, vectors[2 * i], vectors[2 * i + 1], field.s << round);
        }
    }
    let pairs: S::u64s = vectors[0].bitcast();
    let width = S::u64s::splat(simd, u64::from(field.s) * VECTORS as u64);
    ((pairs & 0xffff_ffff) << width) | (pairs >> 32)
}

/// Joins neighbouring lanes of `width <= 16` bits each, the earlier one on top.
#[inline(always)]
fn join<S: Simd>(simd: S, first: S::u32s, second: S::u32s, width: u32) -> S::u32s {
    if width < 15 {
        let halves = (first.bitcast::<S::i32s>()).saturating_narrow(second.bitcast());
        let factors: S::i16s = S::u32s::splat(simd, (1 << width) | (1 << 16)).bitcast();
        halves.pairwise_dot_product(factors).bitcast()
    } else {
        let (earlier, later) = first.deinterleave(second);
        (earlier << width) | later
    }
}
