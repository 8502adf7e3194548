//! Jump polynomials of a recurrence over GF(2).
//!
//! If the step T has the characteristic polynomial P, and t^n mod P = Σ cᵢtⁱ, then Tⁿs = Σ cᵢTⁱs: the
//! state n steps ahead is a sum of some of the next deg P states (Haramoto, Matsumoto, Nishimura,
//! Panneton and L'Ecuyer, 2008).

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rngcrush_math::gf2::Profile;

use super::Word;

/// Coefficients, the constant term in the lowest bit of the first word.
pub type Polynomial = Arc<[u64]>;

/// How many distances are remembered. Threads jump by the same few again and again.
const REMEMBERED: usize = 512;

pub struct Jumps {
    degree: usize,
    /// For each byte, the multiple of P that has this byte from t^degree up, and nothing above.
    multiples: Vec<Vec<u8>>,
    known: Mutex<HashMap<u128, Polynomial>>,
}

impl Jumps {
    /// `bits` is one bit of each successive state of a recurrence with an irreducible P of this degree.
    pub fn new(degree: usize, bits: impl Iterator<Item = bool>) -> Self {
        let modulus = characteristic_polynomial(degree, bits);
        let mut multiples = vec![Vec::new(); 256];
        let mut shifted = vec![modulus];
        for i in 0..7 {
            let mut next = shifted[i].clone();
            times_t(&mut next);
            shifted.push(next);
        }
        // A Gray code reaches every multiple with one addition each.
        let mut multiple = vec![0; shifted[0].len()];
        for count in 1..=256u32 {
            let bytes = &bytemuck::cast_slice::<u64, u8>(&multiple)[..degree / 8 + 2];
            multiples[byte_at(bytes, degree)] = bytes.to_vec();
            add(&mut multiple, &shifted[count.trailing_zeros() as usize % 8]);
        }
        Self { degree, multiples, known: Mutex::default() }
    }

    /// t^distance mod P.
    pub fn polynomial(&self, distance: u128) -> Polynomial {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(polynomial) = known().get(&distance) {
            return polynomial.clone();
        }
        let polynomial = self.power(distance);
        let mut known = known();
        if known.len() == REMEMBERED {
            known.clear();
        }
        known.insert(distance, polynomial.clone());
        polynomial
    }

    fn power(&self, exponent: u128) -> Polynomial {
        let words = self.degree.div_ceil(64);
        let mut power = vec![0u64; 2 * words + 1];
        power[0] = 1;
        for place in (0..128 - exponent.leading_zeros()).rev() {
            let times_t = (exponent >> place) as u32 & 1;
            for i in (0..words).rev() {
                let square = spread(power[i]) << times_t;
                (power[2 * i], power[2 * i + 1]) = (square as u64, (square >> 64) as u64);
            }
            self.reduce(bytemuck::cast_slice_mut(&mut power));
        }
        power[..words].into()
    }

    /// Long division, a byte at a time, of a polynomial whose degree is below twice that of P.
    fn reduce(&self, bytes: &mut [u8]) {
        for offset in (0..self.degree.div_ceil(8)).rev() {
            let top = byte_at(&bytes[offset..], self.degree);
            if top != 0 {
                add(&mut bytes[offset..], &self.multiples[top]);
            }
        }
    }
}

/// The result has a spare word on top.
fn characteristic_polynomial(degree: usize, bits: impl Iterator<Item = bool>) -> Vec<u64> {
    let mut sequence = vec![0u64; (2 * degree).div_ceil(64)];
    for (n, bit) in bits.take(2 * degree).enumerate() {
        sequence[n / 64] |= u64::from(bit) << (63 - n % 64);
    }
    let profile = Profile::of(&sequence, 2 * degree);
    assert_eq!(profile.complexity(), degree, "the recurrence is not of full degree");
    let mut reversed = vec![0; degree / 64 + 2];
    for (index, &word) in profile.recurrence.iter().enumerate() {
        for power in ones(word).map(|place| degree - 64 * index - place) {
            reversed[power / 64] |= 1 << (power % 64);
        }
    }
    reversed
}

fn add<T: Copy + std::ops::BitXorAssign>(sum: &mut [T], term: &[T]) {
    for (sum, &term) in sum.iter_mut().zip(term) {
        *sum ^= term;
    }
}

fn times_t(polynomial: &mut [u64]) {
    let mut carry = 0;
    for word in polynomial {
        (*word, carry) = (*word << 1 | carry, *word >> 63);
    }
}

/// The eight coefficients from t^place up.
fn byte_at(bytes: &[u8], place: usize) -> usize {
    usize::from(u16::from_le_bytes([bytes[place / 8], bytes[place / 8 + 1]]) >> (place % 8)) & 0xFF
}

/// The square: bit i moves to place 2i.
fn spread(word: u64) -> u128 {
    [32, 16, 8, 4, 2, 1]
        .into_iter()
        .fold(word.into(), |bits: u128, gap| (bits | bits << gap) & (u128::MAX / ((1 << gap) + 1)))
}

/// The places of the ones in `word`, rising.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Adds to `sum` the window of `sequence` that starts at word `i * stride`, for each term tⁱ of
/// `polynomial`. It keeps `HELD` vectors of the sum in registers; they must divide its length.
#[inline(always)]
pub fn sum_windows<W: Word<E>, E, const HELD: usize>(
    kind: W,
    polynomial: &[u64],
    sequence: &[u32],
    stride: usize,
    sum: &mut [u32],
) {
    let span = HELD * W::WORDS;
    for (part, sum) in sum.chunks_exact_mut(span).enumerate() {
        let mut held = [kind; HELD];
        for (i, word) in held.iter_mut().enumerate() {
            *word = kind.load(&sum[i * W::WORDS..]);
        }
        for (index, &coefficients) in polynomial.iter().enumerate() {
            for place in ones(coefficients) {
                let window = &sequence[(64 * index + place) * stride + part * span..][..span];
                for (i, word) in held.iter_mut().enumerate() {
                    *word = *word ^ kind.load(&window[i * W::WORDS..]);
                }
            }
        }
        for (i, word) in held.iter().enumerate() {
            word.store(&mut sum[i * W::WORDS..]);
        }
    }
}
