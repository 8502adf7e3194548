use std::f64::consts::PI;

use fearless_simd::{Simd, prelude::*};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::goodness::{Classes, MIN_EXPECTED, total};
use crate::reals::{Counted, count_samples, open_ended, replicate};
use crate::{Demand, Family};

/// The greatest common divisor test (Marsaglia and Tsang, 2002).
///
/// Takes `n` pairs of `s`-bit integers, passing over pairs with a zero. A chi-square test compares their greatest
/// common divisors with the limit law P(j) = 6 / (π j)², which holds while n ≤ 2^(1.5 s).
#[derive(Clone, Copy, Debug)]
pub struct Gcd {
    /// Replications.
    pub reps: u64,
    /// Pairs.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(Gcd: reps, n, r, s);

const NAME: &str = "chi-square";
/// Vectors of pairs that are worked on together, to hide the latency of a step.
const ABREAST: usize = 4;

impl Gcd {
    fn classes(&self) -> Classes {
        let coprime = self.n as f64 * 6.0 / (PI * PI);
        let mut expected = vec![0.0];
        expected.extend((1..=(coprime / MIN_EXPECTED).sqrt() as u64).map(|j| coprime / (j * j) as f64));
        expected.push(self.n as f64 - expected.iter().sum::<f64>());
        Classes::merged(expected)
    }

    /// Pairs with a zero fall in cell 0, and as many pairs are read again.
    fn count(&self, stream: &mut Stream, last: usize) -> Result<Counted, ReadError> {
        let classify = |words: &[u32], cells: &mut [u32]| {
            let (blocks, rest) = words.as_chunks::<128>();
            let mut padded = [0; 128];
            padded[..rest.len()].copy_from_slice(rest);
            dispatch!(simd => for (block, cells) in blocks.iter().chain([&padded]).zip(cells.chunks_mut(64)) {
                self.classify(simd, last as u32, block, cells);
            });
        };
        let mut budget = open_ended(2.0 * self.n as f64).cap();
        let mut cells = vec![0; last + 1];
        cells[0] = self.n;
        while cells[0] > 0 {
            let missing = std::mem::take(&mut cells[0]);
            // A round costs something for each cell too, which bounds the time that many short rounds can take.
            let Some(rest) = budget.checked_sub(2 * missing + last as u64) else {
                return Ok(Err("nearly every pair holds a zero"));
            };
            budget = rest;
            cells = total([cells, count_samples(stream, (missing, 2), last + 1, &classify)?]);
        }
        Ok(Ok(cells))
    }

    /// Stein's binary algorithm in every lane: the larger of two odd numbers becomes the odd part of their difference.
    /// A lane that has finished holds 0 and the divisor, and stays so.
    #[inline(always)]
    fn classify<S: Simd>(self, simd: S, last: u32, words: &[u32; 128], cells: &mut [u32]) {
        let (lanes, zero) = (S::u32s::LEN, S::u32s::splat(simd, 0));
        for (words, cells) in words.chunks(2 * ABREAST * lanes).zip(cells.chunks_mut(ABREAST * lanes)) {
            let (mut small, mut other, mut twos) = ([zero; ABREAST], [zero; ABREAST], [zero; ABREAST]);
            for (i, words) in words.chunks(2 * lanes).enumerate() {
                let (a, b) =
                    S::u32s::from_slice(simd, &words[..lanes]).deinterleave(S::u32s::from_slice(simd, &words[lanes..]));
                let (a, b) = (a << self.r >> (32 - self.s), b << self.r >> (32 - self.s));
                let unusable = a.min(b).simd_eq(zero);
                let (a, b) = (unusable.select(zero, a), unusable.select(zero, b));
                (small[i], other[i]) = (a >> trailing_zeros(simd, a), b >> trailing_zeros(simd, b));
                twos[i] = trailing_zeros(simd, a | b);
            }
            while small
                .iter()
                .fold(
                    zero,
                    #[inline(always)]
                    |any, &small| any | small,
                )
                .simd_eq(zero)
                .any_false()
            {
                for _ in 0..2 {
                    for (small, other) in small.iter_mut().zip(&mut other) {
                        let difference = small.max(*other) - small.min(*other);
                        (*small, *other) = (small.min(*other), difference >> trailing_zeros(simd, difference));
                    }
                }
            }
            for (i, cells) in cells.chunks_mut(lanes).enumerate() {
                (other[i] << twos[i]).min(last).store_slice(cells);
            }
        }
    }
}

/// The exponent of the lowest set bit as a float; some number below 32 for 0.
#[inline(always)]
fn trailing_zeros<S: Simd>(simd: S, x: S::u32s) -> S::u32s {
    let lowest = x & (S::u32s::splat(simd, 0) - x);
    let float: S::f32s = lowest.bitcast::<S::i32s>().to_float();
    ((float.bitcast::<S::u32s>() >> 23) + 1) & 31
}

impl Family for Gcd {
    fn meaning(&self) -> &'static str {
        "successive values share divisors too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let pairs = (self.reps * self.n) as f64;
        let usable = (1.0 - 0.5f64.powi(self.s as i32)).powi(2);
        Demand { words: open_ended(2.0 * pairs / usable), memory: 1 << 20, seconds: pairs * 2.8e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if self.s > 32 || self.n < 30 || self.n as f64 > (1.5 * f64::from(self.s)).exp2() {
            return Ok(vec![Statistic::not_applicable(NAME, "n must be from 30 to 2^(1.5 s), and s at most 32")]);
        }
        let classes = self.classes();
        replicate(NAME, self.reps, &classes, || self.count(stream, classes.first_cell_of_last()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_euclid() {
        for (n, r, s) in [(20_001, 0, 30), (5000, 0, 32), (4000, 4, 8)] {
            let test = Gcd { reps: 1, n, r, s };
            check_cells(&test, n, &test.classes(), |draw| {
                loop {
                    let [mut a, mut b] = [draw(), draw()].map(|u| (u * f64::from(s).exp2()) as usize);
                    if a > 0 && b > 0 {
                        while b > 0 {
                            (a, b) = (b, a % b);
                        }
                        break a;
                    }
                }
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&Gcd { reps: 1, n: 50_000, r: 0, s: 30 });
    }
}
