//! A single-precision transform of two bit sequences at once, for their summed power.
//!
//! The sequences are the real and imaginary parts of a polynomial z of degree below n, and
//! coefficient k is z(w^k), with w = exp(-2 pi i / n). A fast transform reduces z modulo ever
//! smaller factors of x^n - 1. The first reduction, to 16 remainders, is a table look-up on the
//! bits. Each remainder then has a lane to itself, so no value ever moves between lanes, and the
//! result is the same at every SIMD level. Powers are summed in the order that they come out in.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::point::{LANES, Point, Vector, root};
use crate::bits::window;
use crate::dispatch;

/// Pairs whose powers are summed in single precision before they join the total.
const PAIRS_IN_A_BATCH: usize = 16;

/// Splits the remainder at `start` into `radix` remainders of `part` points each.
struct Split {
    start: usize,
    part: usize,
    radix: usize,
}

pub(super) struct LanePlan {
    length: usize,
    /// The first reduction of eight bits that lie n / 16 apart.
    byte_remainders: Vec<Point>,
    /// Depth first, so that most of them work in the first-level cache.
    splits: Vec<Split>,
    twiddles: Vec<[Point; 3]>,
    /// For each output, its frequency up to n / 2 and its weight. The weight undoes the gain of
    /// the rounded constants: 1e-7 or so, but the same in every sequence, so it would add up.
    outputs: Vec<(usize, f64)>,
}

impl LanePlan {
    pub fn new(length: usize) -> Self {
        let byte_remainder = |byte: usize| {
            Point::from_fn(|lane| {
                let sign = |bit: usize| if byte >> bit & 1 == 1 { 1.0 } else { -1.0 };
                (0..8).map(|bit| root(lane * bit, LANES) * sign(bit)).sum()
            })
        };
        let byte_remainders: Vec<_> = (0..256).map(byte_remainder).collect();
        let gains = std::array::from_fn(|lane| {
            byte_remainders.iter().map(|point| point.power(lane)).sum::<f64>() / (256.0 * 8.0)
        });
        let mut plan = Self { length, byte_remainders, splits: Vec::new(), twiddles: Vec::new(), outputs: Vec::new() };
        plan.add_splits(0, length / LANES, 0, gains);
        plan
    }

    /// Plans the remainder of `points` points whose lowest frequency is `frequency + lane`.
    fn add_splits(&mut self, start: usize, points: usize, frequency: usize, gains: [f64; LANES]) {
        let n = self.length;
        if points == 1 {
            // The two sequences' powers at k sum to half of z's at k and -k.
            self.outputs.extend(
                (frequency..)
                    .zip(gains)
                    .map(|(k, gain)| (k.min(n - k), if k % (n / 2) == 0 { 1.0 } else { 0.5 } / gain)),
            );
            return;
        }
        let radix = if points.ilog2() % 2 == 1 { 2 } else { 4 };
        let part = points / radix;
        let twiddles = [1, 2, 3].map(|i| Point::from_fn(|lane| root((frequency + lane) * part * i, n)));
        let gains = std::array::from_fn(|lane| {
            let powers: f64 = twiddles[..radix - 1].iter().map(|w| w.power(lane)).sum();
            gains[lane] * (1.0 + powers) / radix as f64
        });
        self.splits.push(Split { start, part, radix });
        self.twiddles.push(twiddles);
        for i in 0..radix {
            self.add_splits(start + i * part, part, frequency + i * (n / points), gains);
        }
    }

    /// The summed powers of `pairs` pairs of sequences that start `stride` bits apart.
    pub fn power_sums(&self, bits: &[u64], stride: usize, pairs: usize) -> Vec<f64> {
        let totals = dispatch!(simd => self.unordered_sums(simd, bits, stride, pairs));
        let mut sums = vec![0.0; self.length / 2 + 1];
        for (total, &(frequency, weight)) in totals.iter().zip(&self.outputs) {
            sums[frequency] += total * weight;
        }
        sums
    }

    #[inline(always)]
    fn unordered_sums<S: Simd>(&self, simd: S, bits: &[u64], stride: usize, pairs: usize) -> Vec<f64> {
        let mut points = vec![Point::default(); self.length / LANES];
        let mut powers = vec![Powers([0.0; LANES]); points.len()];
        let mut totals = vec![0.0; self.length];
        for pair in 0..pairs {
            self.reduce_bits(simd, bits, [2 * pair * stride, (2 * pair + 1) * stride], &mut points);
            for (&Split { start, part, radix }, twiddles) in self.splits.iter().zip(&self.twiddles) {
                let remainder = &mut points[start..start + radix * part];
                if radix == 2 {
                    split_in_two(simd, remainder, &twiddles[0]);
                } else if part > 1 {
                    split_in_four(simd, remainder, twiddles);
                } else {
                    add_powers(simd, remainder, twiddles, &mut powers[start..start + 4]);
                }
            }
            if (pair + 1) % PAIRS_IN_A_BATCH == 0 || pair + 1 == pairs {
                for (totals, powers) in totals.as_chunks_mut::<LANES>().0.iter_mut().zip(&mut powers) {
                    for (total, power) in totals.iter_mut().zip(std::mem::take(&mut powers.0)) {
                        *total += f64::from(power);
                    }
                }
            }
        }
        totals
    }

    /// Sets lane l of point j to the sum over q of z[j + q n / 16] exp(-2 pi i q l / 16).
    #[inline(always)]
    fn reduce_bits<S: Simd>(&self, simd: S, bits: &[u64], starts: [usize; 2], points: &mut [Point]) {
        let table: &[Point; 256] = self.byte_remainders.first_chunk().expect("one for each byte");
        let spacing = points.len();
        let alternating: [f32; LANES] = std::array::from_fn(|lane| [1.0, -1.0][lane % 2]);
        let signs = S::f32s::from_slice(simd, &alternating[..S::f32s::LEN]);
        for (group, points) in points.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let mut bytes = [[[0; 64]; 2]; 2];
            for (bytes, start) in bytes.iter_mut().zip(starts) {
                for (half, bytes) in bytes.iter_mut().enumerate() {
                    *bytes = bit_columns(simd, bits, start + 64 * group + 8 * half * spacing, spacing);
                }
            }
            for (j, point) in points.iter_mut().rev().enumerate() {
                for lane in (0..LANES).step_by(S::f32s::LEN) {
                    let real = join_halves(simd, table, [bytes[0][0][j], bytes[0][1][j]], lane, signs);
                    let imaginary = join_halves(simd, table, [bytes[1][0][j], bytes[1][1][j]], lane, signs);
                    point.store(lane, real.plus_minus_i(imaginary).0);
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Powers([f32; LANES]);

/// Bit q of byte 63 - j is the bit at `start + j + q * spacing`.
#[inline(always)]
fn bit_columns<S: Simd>(simd: S, bits: &[u64], start: usize, spacing: usize) -> [u8; 64] {
    let mut bytes = u8x64::splat(simd, 0);
    for q in 0..8 {
        let set = mask8x64::from_bitmask(simd, window(bits, start + q * spacing));
        bytes = set.select(bytes | 1 << q, bytes);
    }
    bytes.to_array()
}

/// The second eight of 16 bits have the roots of the first eight, negated in the odd lanes.
#[inline(always)]
fn join_halves<S: Simd>(simd: S, table: &[Point; 256], bytes: [u8; 2], lane: usize, signs: S::f32s) -> Vector<S> {
    let first = table[usize::from(bytes[0])].load(simd, lane);
    let second = table[usize::from(bytes[1])].load(simd, lane);
    Vector { re: first.re + second.re * signs, im: first.im + second.im * signs }
}

#[inline(always)]
fn split_in_two<S: Simd>(simd: S, remainder: &mut [Point], twiddle: &Point) {
    let (low, high) = remainder.split_at_mut(remainder.len() / 2);
    for (a, b) in low.iter_mut().zip(high) {
        for lane in (0..LANES).step_by(S::f32s::LEN) {
            let turned = b.load(simd, lane).times(twiddle.load(simd, lane));
            let (sum, difference) = a.load(simd, lane).plus_minus(turned);
            a.store(lane, sum);
            b.store(lane, difference);
        }
    }
}

#[inline(always)]
fn butterfly<S: Simd>(simd: S, points: [&Point; 4], twiddles: &[Point; 3], lane: usize) -> [Vector<S>; 4] {
    let a = points[0].load(simd, lane);
    let b = points[1].load(simd, lane).times(twiddles[0].load(simd, lane));
    let c = points[2].load(simd, lane).times(twiddles[1].load(simd, lane));
    let d = points[3].load(simd, lane).times(twiddles[2].load(simd, lane));
    let ((even_sum, even_difference), (odd_sum, odd_difference)) = (a.plus_minus(c), b.plus_minus(d));
    let (first, third) = even_sum.plus_minus(odd_sum);
    let (fourth, second) = even_difference.plus_minus_i(odd_difference);
    [first, second, third, fourth]
}

#[inline(always)]
fn split_in_four<S: Simd>(simd: S, remainder: &mut [Point], twiddles: &[Point; 3]) {
    let part = remainder.len() / 4;
    let (low, high) = remainder.split_at_mut(2 * part);
    let ((a, b), (c, d)) = (low.split_at_mut(part), high.split_at_mut(part));
    for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
        for lane in (0..LANES).step_by(S::f32s::LEN) {
            let results = butterfly(simd, [a, b, c, d], twiddles, lane);
            a.store(lane, results[0]);
            b.store(lane, results[1]);
            c.store(lane, results[2]);
            d.store(lane, results[3]);
        }
    }
}

/// The last split, whose results are only squared and summed.
#[inline(always)]
fn add_powers<S: Simd>(simd: S, points: &[Point], twiddles: &[Point; 3], powers: &mut [Powers]) {
    for lane in (0..LANES).step_by(S::f32s::LEN) {
        let results = butterfly(simd, [&points[0], &points[1], &points[2], &points[3]], twiddles, lane);
        for (powers, z) in powers.iter_mut().zip(results) {
            let powers = &mut powers.0[lane..lane + S::f32s::LEN];
            (S::f32s::from_slice(simd, powers) + (z.re * z.re + z.im * z.im)).store_slice(powers);
        }
    }
}
