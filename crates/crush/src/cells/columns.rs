//! Turns points that follow one another in the stream into vectors of like coordinates.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x16};
use rngcrush_math::memory::Aligned;

use super::BATCH;

/// The points in a vector.
pub const LANES: usize = 16;
/// The most words that a point may have.
pub const MAX_DIMENSION: usize = 64;
/// Words are read four at a time, and so up to this many past a point's end.
const OVERREAD: usize = 3;

/// Finds the cells of the points of `t` words in `words`, and passes them on in batches.
///
/// `find` gets [`LANES`] points at a time, as one vector for each coordinate, and fills in their cells.
#[inline(always)]
pub fn map_points<S: Simd>(
    simd: S,
    words: &[u32],
    t: usize,
    emit: &mut dyn FnMut(&[u64]),
    find: impl Fn(&mut [u32x16<S>], &mut [u64; LANES]),
) {
    let mut columns = [u32x16::splat(simd, 0); MAX_DIMENSION];
    let cells = &mut Aligned([[0; LANES]; BATCH / LANES]).0;
    let mut padded = [0; LANES * MAX_DIMENSION + OVERREAD];
    let mut rest = words;
    while rest.len() >= t {
        let count = BATCH.min(rest.len() / t);
        for cells in &mut cells[..count.div_ceil(LANES)] {
            let mut points = rest;
            if rest.len() < LANES * t + OVERREAD {
                padded[..rest.len()].copy_from_slice(rest);
                points = &padded;
            }
            transpose(simd, points, t, &mut columns);
            find(&mut columns[..t], cells);
            rest = rest.get(LANES * t..).unwrap_or_default();
        }
        emit(&cells.as_flattened()[..count]);
    }
}

/// Fills the first `t` columns from the first [`LANES`] points.
#[inline(always)]
fn transpose<S: Simd>(simd: S, words: &[u32], t: usize, columns: &mut [u32x16<S>; MAX_DIMENSION]) {
    assert!(t <= MAX_DIMENSION && words.len() >= LANES * t + OVERREAD);
    for (group, columns) in columns.as_chunks_mut::<4>().0[..t.div_ceil(4)].iter_mut().enumerate() {
        macro_rules! four_points {
            ($($point:literal)*) => {{
                let [a, b, c, d] = [$({
                    let start = $point * t + 4 * group;
                    // SAFETY: point < LANES and 4 × group < t, so the end is at most LANES × t + OVERREAD.
                    u32x4::from_slice(simd, unsafe { words.get_unchecked(start..start + 4) })
                }),*];
                a.combine(b).combine(c.combine(d))
            }};
        }
        let (even_low, odd_low) = four_points!(0 1 2 3).deinterleave(four_points!(4 5 6 7));
        let (even_high, odd_high) = four_points!(8 9 10 11).deinterleave(four_points!(12 13 14 15));
        (columns[0], columns[2]) = even_low.deinterleave(even_high);
        (columns[1], columns[3]) = odd_low.deinterleave(odd_high);
    }
}
