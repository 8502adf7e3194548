//! Folds over groups of consecutive words, one group a SIMD lane.

use fearless_simd::{Simd, f64x8, prelude::*, u32x16, u64x8};

/// Groups folded side by side.
pub const LANES: usize = 16;

/// A real number a lane: the even lanes, then the odd ones.
pub type Reals<S> = [f64x8<S>; 2];

/// Sets `out[g]` to `finish` of the fold by `step` of the g-th group of `t` words.
///
/// `out` is a whole number of vectors long; lanes past the last group fold zeros. The words are
/// transposed four columns at a time, so `step` sees the j-th words of sixteen groups at once and
/// needs no horizontal operation, nor to be associative.
#[inline(always)]
pub fn fold_groups<S: Simd, A: Copy, T>(
    simd: S,
    (words, t): (&[u32], usize),
    out: &mut [T],
    start: A,
    step: impl Fn(A, u32x16<S>) -> A,
    finish: impl Fn(A, &mut [T; LANES]),
) {
    let reach = (LANES - 1) * t + t.next_multiple_of(4);
    let mut padded = Vec::new();
    for (batch, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut rows = words.get(batch * LANES * t..).unwrap_or_default();
        if rows.len() < reach {
            pad(rows, reach, &mut padded);
            rows = &padded;
        }
        let mut folded = start;
        for quad in 0..t / 4 {
            let [a, b, c, d] = four_columns(simd, &rows[4 * quad..], t);
            folded = step(step(step(step(folded, a), b), c), d);
        }
        if t % 4 > 0 {
            let [a, b, c, _] = four_columns(simd, &rows[t - t % 4..], t);
            folded = step(folded, a);
            if t % 4 > 1 {
                folded = step(folded, b);
            }
            if t % 4 > 2 {
                folded = step(folded, c);
            }
        }
        finish(folded, out);
    }
}

#[cold]
fn pad(rows: &[u32], len: usize, padded: &mut Vec<u32>) {
    rows.clone_into(padded);
    padded.resize(len, 0);
}

/// Each word over 2^32, exactly.
#[inline(always)]
pub fn to_reals<S: Simd>(words: u32x16<S>) -> Reals<S> {
    // The last place of this number is worth 2^-32.
    const ANCHOR: f64 = (1 << 20) as f64;
    let [even, odd] = even_and_odd(words);
    [(even | ANCHOR.to_bits()).bitcast::<f64x8<S>>() - ANCHOR, (odd | ANCHOR.to_bits()).bitcast::<f64x8<S>>() - ANCHOR]
}

/// The even lanes and the odd lanes, widened: cheaper than the two halves, and what processors multiply.
#[inline(always)]
pub fn even_and_odd<S: Simd>(words: u32x16<S>) -> [u64x8<S>; 2] {
    let pairs = words.bitcast::<u64x8<S>>();
    [pairs & u64::from(u32::MAX), pairs >> 32]
}

/// Stores a real number a lane.
#[inline(always)]
pub fn store_reals<S: Simd>(reals: Reals<S>, out: &mut [f64; LANES]) {
    let (low, high) = reals[0].interleave(reals[1]);
    low.store_slice(&mut out[..8]);
    high.store_slice(&mut out[8..]);
}

/// The first four columns of sixteen rows that start `stride` words apart.
#[inline(always)]
fn four_columns<S: Simd>(simd: S, rows: &[u32], stride: usize) -> [u32x16<S>; 4] {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_labels))]
    let [a, b, c, d] = 'columns: {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            break 'columns x86::four_columns_avx512(avx512, rows, stride);
        } else if let Some(avx2) = simd.level().as_avx2() {
            break 'columns x86::four_columns_avx2(avx2, rows, stride);
        }
        // Sixteen rows of four, laid end to end, are four interleaved columns.
        let mut packed = [[0; 4]; LANES];
        for (row, packed) in packed.iter_mut().enumerate() {
            packed.copy_from_slice(&rows[row * stride..][..4]);
        }
        let mut columns = [[0; LANES]; 4];
        for (quarter, packed) in packed.as_flattened().chunks_exact(16).enumerate() {
            let parts = fearless_simd::u32x4::load_four_interleaved(simd, packed);
            for (column, part) in columns.iter_mut().zip(parts) {
                part.store_slice(&mut column[4 * quarter..][..4]);
            }
        }
        columns
    };
    [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
}

/// Loads do the part of the transposition that crosses 128-bit blocks.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{kernel, prelude::*, u32x16};

    /// A loader of the first four words of row 0 to 15, which checks the bounds once for all.
    #[inline(always)]
    fn row_loader(rows: &[u32], stride: usize) -> impl Fn(usize) -> __m128i {
        assert!(stride <= u32::MAX as usize && 15 * stride + 4 <= rows.len());
        // SAFETY: the assertion puts the first four words of each of the 16 rows inside `rows`.
        move |row| unsafe { _mm_loadu_si128(rows.as_ptr().add(row % 16 * stride).cast()) }
    }

    kernel!(
        #[inline(always)]
        pub fn four_columns_avx512(avx512: Avx512, rows: &[u32], stride: usize) -> [[u32; 16]; 4] {
            let row = row_loader(rows, stride);
            let every_fourth = |first: usize| {
                let v = _mm512_castsi128_si512(row(first));
                let v = _mm512_mask_broadcast_i32x4(v, 0x00f0, row(first + 4));
                let v = _mm512_mask_broadcast_i32x4(v, 0x0f00, row(first + 8));
                _mm512_mask_broadcast_i32x4(v, 0xf000, row(first + 12))
            };
            let (a, b) = (every_fourth(0), every_fourth(1));
            let (c, d) = (every_fourth(2), every_fourth(3));
            let (ab0, ab1) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let (cd0, cd1) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let column = |lanes: __m512i| u32x16::simd_from(avx512, lanes).to_array();
            [
                column(_mm512_unpacklo_epi64(ab0, cd0)),
                column(_mm512_unpackhi_epi64(ab0, cd0)),
                column(_mm512_unpacklo_epi64(ab1, cd1)),
                column(_mm512_unpackhi_epi64(ab1, cd1)),
            ]
        }
    );

    kernel!(
        #[inline(always)]
        pub fn four_columns_avx2(avx2: Avx2, rows: &[u32], stride: usize) -> [[u32; 16]; 4] {
            let row = row_loader(rows, stride);
            let pair = |first: usize| _mm256_set_m128i(row(first + 4), row(first));
            let eight_rows = |first: usize| {
                let (a, b) = (pair(first), pair(first + 1));
                let (c, d) = (pair(first + 2), pair(first + 3));
                let (ab0, ab1) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (cd0, cd1) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                [
                    _mm256_unpacklo_epi64(ab0, cd0),
                    _mm256_unpackhi_epi64(ab0, cd0),
                    _mm256_unpacklo_epi64(ab1, cd1),
                    _mm256_unpackhi_epi64(ab1, cd1),
                ]
            };
            let ([a, b, c, d], [e, f, g, h]) = (eight_rows(0), eight_rows(8));
            bytemuck::cast([a, e, b, f, c, g, d, h])
        }
    );
}
