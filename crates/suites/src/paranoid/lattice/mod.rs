//! Finds a multiplier that brings some numbers close together modulo N.
//!
//! The lattice has a vector for each multiplier c: c times 2⁻ˢ, and then each c·x / N less any whole number and less
//! their mean. At s = 0 it is reduced already, and at s = log₂ N its short vectors are the answers. Raising s by a few
//! bits at a time keeps it so nearly reduced that doubles suffice (van Hoeij and Novocin's gradual feeding). Only the
//! multipliers are kept exactly; the other coordinates are computed afresh from them after each step.

mod fraction;
mod lll;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
pub use fraction::{Fraction, ONE, number};
pub use lll::RANK;
use lll::{Basis, Vector, WIDTH};
use rngcrush_math::dispatch;

/// The bits that one step feeds in. A double must also hold the spread of the heights, and a margin.
const STEP: usize = 24;
/// Coordinates shrink by 2^(-s / rank), and are known to 2^-120.
const MOST_BITS_A_NUMBER: usize = 64;
/// The steps need only keep the basis well conditioned. The last reduction decides how short its vectors are.
const DELTAS: (f64, f64) = (0.7, 0.99);
/// No chance vector is this much shorter than the others.
const PLAINLY_SHORT: f64 = 1.0 / 1024.0;
/// A multiplier that leaves fewer values than this shows a plain fault at most, which other tests find.
const LEAST_ORDER: u32 = 1 << 16;

/// The multiplier for from 2 to [`RANK`] `numbers`, or 1 if the lattice has none to offer.
pub fn multiplier(numbers: &[UBig], modulus: &UBig) -> UBig {
    let mut lattice = Lattice::new(numbers, modulus);
    let bits = modulus.bit_len();
    let last = (bits + bits / (numbers.len() - 1) + 2).min(MOST_BITS_A_NUMBER * numbers.len());
    let steps = last.div_ceil(STEP);
    for step in 1..=steps {
        let vectors = dispatch!(_ => lattice.vectors(last * step / steps));
        let basis = Basis::reduce(vectors, if step < steps { DELTAS.0 } else { DELTAS.1 });
        dispatch!(_ => lattice.recombine(&basis));
        let heights = basis.heights();
        if heights[0] < PLAINLY_SHORT * heights[heights.len() - 1]
            && let Some(found) = lattice.useful(0)
        {
            return found;
        }
    }
    (0..numbers.len()).find_map(|k| lattice.useful(k)).unwrap_or(UBig::ONE)
}

/// How many different values the multiples of `multiplier` take.
pub fn order(multiplier: &UBig, modulus: &UBig) -> UBig {
    modulus / multiplier.gcd(modulus)
}

struct Lattice<'a> {
    modulus: &'a UBig,
    /// Each number less the first, over the modulus.
    fractions: Vec<Fraction>,
    /// Each vector's c, which is kept positive.
    multipliers: Vec<Vec<u64>>,
    /// Each vector's c·x / N less whole numbers, closely enough to tell which whole numbers.
    remainders: Vec<Vector>,
}

impl<'a> Lattice<'a> {
    fn new(numbers: &[UBig], modulus: &'a UBig) -> Self {
        let (rank, limbs) = (numbers.len(), (modulus.bit_len() + MOST_BITS_A_NUMBER + 32).div_ceil(64));
        let fractions = numbers.iter().map(|x| Fraction::new(&(x + modulus - &numbers[0]), modulus, limbs)).collect();
        let (mut multipliers, mut remainders) = (vec![vec![0; limbs]; rank], vec![Vector::ZERO; rank]);
        (1..rank).for_each(|i| remainders[i - 1].0[i] = 1.0);
        multipliers[rank - 1][0] = 1;
        Self { modulus, fractions, multipliers, remainders }
    }

    /// The basis when `bits` have been fed in.
    #[inline(always)]
    fn vectors(&mut self, bits: usize) -> Vec<Vector> {
        let rank = self.fractions.len();
        let mut vectors = Vec::with_capacity(rank);
        for (multiplier, remainders) in self.multipliers.iter().zip(&mut self.remainders) {
            let limbs = significant(multiplier);
            for (remainder, fraction) in remainders.0.iter_mut().zip(&self.fractions) {
                let exact = signed_fraction(fraction.times(limbs.iter().copied()));
                *remainder = exact + (*remainder - exact).round_ties_even();
            }
            let (mut vector, mean) = (*remainders, remainders.0.iter().sum::<f64>() / rank as f64);
            vector.0[..rank].iter_mut().for_each(|coordinate| *coordinate -= mean);
            let scaled = |(i, &limb): (usize, &u64)| libm::ldexp(limb as f64, 64 * i as i32 - bits as i32);
            vector.0[rank] = limbs.iter().enumerate().map(scaled).sum();
            vectors.push(vector);
        }
        vectors
    }

    #[inline(always)]
    fn recombine(&mut self, basis: &Basis) {
        let (mut multipliers, mut remainders) = (Vec::new(), Vec::new());
        let limbs = self.multipliers[0].len();
        let used = self.multipliers.iter().map(|multiplier| significant(multiplier).len()).fold(0, usize::max);
        for recipe in basis.recipes() {
            let (mut sums, mut remainder) = (vec![0i128; limbs], Vector::ZERO);
            for ((&factor, multiplier), other) in recipe.iter().zip(&self.multipliers).zip(&self.remainders) {
                remainder.subtract(-factor, other, WIDTH);
                for (sum, &limb) in sums.iter_mut().zip(&multiplier[..used]) {
                    *sum = sum.wrapping_add(i128::from(factor as i64) * i128::from(limb));
                }
            }
            let (mut multiplier, is_negative) = carried(&sums, 1);
            if is_negative {
                (multiplier, remainder) = (carried(&sums, -1).0, Vector(remainder.0.map(|x| -x)));
            }
            multipliers.push(multiplier);
            remainders.push(remainder);
        }
        (self.multipliers, self.remainders) = (multipliers, remainders);
    }

    fn useful(&self, k: usize) -> Option<UBig> {
        let multiplier = number(&self.multipliers[k]) % self.modulus;
        (order(&multiplier, self.modulus) >= LEAST_ORDER.into()).then_some(multiplier)
    }
}

fn significant(limbs: &[u64]) -> &[u64] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)]
}

/// A fraction as a number in [-1/2, 1/2). Converting all 128 bits at once is a slow library call.
fn signed_fraction(fraction: u128) -> f64 {
    let (high, low) = ((fraction >> 64) as i64, fraction as i64);
    (high.wrapping_add(i64::from(low < 0)) as f64 * ONE.sqrt() + low as f64) / ONE
}

/// The limbs of `sign` times the number whose limbs have these sums, and whether it is negative.
fn carried(sums: &[i128], sign: i128) -> (Vec<u64>, bool) {
    let mut carry = 0i128;
    let limb = |sum: &i128| {
        let total = carry.wrapping_add(sum.wrapping_mul(sign));
        carry = total >> 64;
        total as u64
    };
    (sums.iter().map(limb).collect(), carry < 0)
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;

    use super::*;

    /// On random numbers the multiples must come about as close as LLL is known to bring them: a root Hermite factor
    /// of 1.02 (Gama and Nguyen). A basis that lost its precision on the way would be far off.
    #[test]
    fn random_numbers_are_brought_as_close_as_lll_can() {
        for (bits, count) in [(64, 72), (256, 72), (256, 6), (521, 20), (1024, 72)] {
            let modulus = (UBig::ONE << bits) - 1u8;
            let draw = |seed| (0..33).fold(UBig::ZERO, |x, i| (x << 32) + good_word(seed, i)) % &modulus;
            let numbers: Vec<_> = (0..count).map(draw).collect();
            let multiplier = multiplier(&numbers, &modulus);
            let place = |x: &UBig| (((x + &modulus - &numbers[0]) * &multiplier % &modulus) << 128) / &modulus;
            let places = numbers.iter().map(|x| u128::try_from(place(x)).unwrap() as i128 as f64 / ONE);
            let (places, n) = (places.collect::<Vec<_>>(), count as f64);
            let mean = places.iter().sum::<f64>() / n;
            let length = places.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt();
            assert!(length < 1.5 * 1.02f64.powf(n) * (-(bits as f64) / (n - 1.0)).exp2(), "{bits} {count} {length}");
        }
    }
}
