//! Sixteen single-precision transforms at once, one in each lane, of a length whose prime factors are 2, 3 and 5.
//!
//! The points are the coefficients of a polynomial, which each stage reduces modulo smaller factors. All the
//! butterflies of one remainder share their twiddles, and the results come out in a scrambled order.

use fearless_simd::prelude::*;
use realfft::num_complex::Complex;

use super::point::{LANES, Point, Vector, root};
use crate::dispatch;

/// So many points fit the first-level cache, and go through their remaining stages together.
const IN_CACHE: usize = 200;

/// Splits each remainder into `radix` remainders of `part` points.
struct Stage {
    radix: usize,
    part: usize,
    /// `radix - 1` for each remainder.
    twiddles: Vec<Complex<f32>>,
}

pub(super) struct Transform {
    stages: Vec<Stage>,
}

/// The stages that `points` points need, if it has no prime factor above 5.
pub(super) fn radices(mut points: usize) -> Option<Vec<usize>> {
    let mut radices = Vec::new();
    for radix in [5, 4, 3, 2] {
        while points > 0 && points.is_multiple_of(radix) {
            radices.push(radix);
            points /= radix;
        }
    }
    (points == 1).then_some(radices)
}

impl Transform {
    /// Plans the values of a polynomial of `points` coefficients at the `order`-th roots of unity with the exponents
    /// `offset + j * order / points`. Also gives the `j` of each result.
    pub fn new(points: usize, offset: usize, order: usize) -> (Self, Vec<usize>) {
        let (mut lowest, mut size, mut stages) = (vec![0], points, Vec::new());
        for radix in radices(points).expect("a length of small factors") {
            let part = size / radix;
            let powers = |&j: &usize| (1..radix).map(move |q| root((offset + j * (order / points)) * part * q, order));
            let twiddles = lowest.iter().flat_map(powers).map(|z| Complex::new(z.re as f32, z.im as f32)).collect();
            stages.push(Stage { radix, part, twiddles });
            lowest = lowest.iter().flat_map(|&j| (0..radix).map(move |i| j + i * (points / size))).collect();
            size = part;
        }
        (Self { stages }, lowest)
    }

    pub fn apply(&self, points: &mut [Point]) {
        descend(&self.stages, points, 0);
    }
}

/// Transforms the remainder that starts at point number `start`.
fn descend(stages: &[Stage], points: &mut [Point], start: usize) {
    if points.len() <= IN_CACHE {
        stages.iter().for_each(|stage| stage.apply(points, start));
    } else {
        stages[0].apply(points, start);
        for (i, part) in points.chunks_exact_mut(stages[0].part).enumerate() {
            descend(&stages[1..], part, start + i * part.len());
        }
    }
}

impl Stage {
    fn apply(&self, points: &mut [Point], start: usize) {
        let twiddles = &self.twiddles[start / (self.radix * self.part) * (self.radix - 1)..];
        dispatch!(simd => match self.radix {
            2 => split::<_, 2>(simd, points, self.part, twiddles),
            3 => split::<_, 3>(simd, points, self.part, twiddles),
            4 => split::<_, 4>(simd, points, self.part, twiddles),
            _ => split::<_, 5>(simd, points, self.part, twiddles),
        });
    }
}

#[inline(always)]
fn split<S: Simd, const RADIX: usize>(simd: S, points: &mut [Point], part: usize, twiddles: &[Complex<f32>]) {
    let zero = Vector::splat(simd, Complex::default());
    for (remainder, twiddles) in points.chunks_exact_mut(RADIX * part).zip(twiddles.chunks_exact(RADIX - 1)) {
        let mut turns = [zero; RADIX];
        for q in 1..RADIX {
            turns[q] = Vector::splat(simd, twiddles[q - 1]);
        }
        for j in 0..part {
            for lane in (0..LANES).step_by(S::f32s::LEN) {
                let mut values = [remainder[j].load(simd, lane); RADIX];
                for q in 1..RADIX {
                    values[q] = remainder[q * part + j].load(simd, lane).fused_times(turns[q]);
                }
                butterfly(&mut values);
                for q in 0..RADIX {
                    remainder[q * part + j].store(lane, values[q]);
                }
            }
        }
    }
}

/// The discrete Fourier transform of two to five values.
#[inline(always)]
fn butterfly<S: Simd>(values: &mut [Vector<S>]) {
    const SIN_THIRD: f32 = 0.866_025_4;
    const COS_FIFTHS: [f32; 2] = [0.309_017, -0.809_017];
    const SIN_FIFTHS: [f32; 2] = [0.951_056_54, 0.587_785_24];
    match values {
        [a, b] => (*a, *b) = a.plus_minus(*b),
        [a, b, c] => {
            let (sum, difference) = b.plus_minus(*c);
            (*c, *b) = sum.scaled_plus(-0.5, *a).plus_minus_i(difference.scaled(SIN_THIRD));
            *a = a.plus_minus(sum).0;
        }
        [a, b, c, d] => {
            let ((even_sum, even_difference), (odd_sum, odd_difference)) = (a.plus_minus(*c), b.plus_minus(*d));
            (*a, *c) = even_sum.plus_minus(odd_sum);
            (*d, *b) = even_difference.plus_minus_i(odd_difference);
        }
        [a, b, c, d, e] => {
            let ((outer_sum, outer), (inner_sum, inner)) = (b.plus_minus(*e), c.plus_minus(*d));
            let first = inner_sum.scaled_plus(COS_FIFTHS[1], outer_sum.scaled_plus(COS_FIFTHS[0], *a));
            let second = inner_sum.scaled_plus(COS_FIFTHS[0], outer_sum.scaled_plus(COS_FIFTHS[1], *a));
            (*e, *b) = first.plus_minus_i(inner.scaled_plus(SIN_FIFTHS[1], outer.scaled(SIN_FIFTHS[0])));
            (*d, *c) = second.plus_minus_i(inner.scaled_plus(-SIN_FIFTHS[0], outer.scaled(SIN_FIFTHS[1])));
            *a = a.plus_minus(outer_sum.plus_minus(inner_sum).0).0;
        }
        _ => unreachable!("radices go from 2 to 5"),
    }
}
