//! A list of numbers below a modulus, such as keys or nonces.

use std::f64::consts::LN_2;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rngcrush_core::{PValue, ReadError, SUSPECT_BELOW, Source, Stream};

use super::Rule;
use super::bias::{LEAST_NUMBERS, find_bias};
use super::lattice::{Fraction, ONE};
use super::measure::{Measured, exact};

/// The tests of numbers take no more of a list than this. The tests of bits take it all.
const MOST_NUMBERS: usize = 1 << 18;
/// Below this modulus no multiplier tells more than the tests of bits do.
const LEAST_MODULUS_BITS: usize = 17;

/// The start of a list, for the tests that take whole numbers.
pub struct Numbers {
    modulus: UBig,
    /// The 64-bit limbs of each number.
    size: usize,
    limbs: Vec<u64>,
}

impl Numbers {
    /// Takes a stream of numbers below `modulus`, each in as many 64-bit limbs as the largest needs. Gives the start
    /// of the list, and the bits of all of it, which are fair if the numbers are uniform.
    ///
    /// # Panics
    /// If the modulus is below 2.
    pub fn read<'a>(stream: &'a mut Stream, modulus: &UBig) -> Result<(Self, impl Source + use<'a>), ReadError> {
        assert!(*modulus > UBig::ONE, "a modulus is at least 2");
        let size = (modulus - 1u8).bit_len().div_ceil(64);
        let limbs = stream.peek(2 * size * MOST_NUMBERS)?.as_chunks().0.iter().map(join).collect();
        let numbers = Self { modulus: modulus.clone(), size, limbs };
        let kept = numbers.fair_bits() as usize;
        Ok((numbers, FairBits { stream, size, kept, words: Vec::new(), partial: (0, 0) }))
    }

    /// How many bits the tests of bits take of a number.
    pub fn fair_bits(&self) -> u32 {
        self.modulus.bit_len() as u32 - 1
    }

    fn count(&self) -> usize {
        self.limbs.len() / self.size
    }

    fn get(&self, index: usize) -> impl ExactSizeIterator<Item = u64> {
        self.limbs[index * self.size..][..self.size].iter().copied()
    }

    fn require(&self, least: usize) -> Result<(), String> {
        if self.count() < least { Err(format!("needs {least} numbers, and has {}", self.count())) } else { Ok(()) }
    }

    /// Kolmogorov's distance from the uniform law. Massart's bound holds for every count and every modulus.
    pub(super) fn range(&self) -> Result<Measured, String> {
        self.require(2)?;
        let unit = Fraction::new(&UBig::ONE, &self.modulus, self.size);
        let mut places: Vec<_> = (0..self.count()).map(|i| unit.times(self.get(i)) as f64 / ONE).collect();
        places.sort_unstable_by(f64::total_cmp);
        let (n, cell) = (places.len() as f64, self.modulus.to_f64().value().recip());
        let gap = |(i, place): (usize, &f64)| (place - i as f64 / n).max((i + 1) as f64 / n - place - cell);
        let distance = places.iter().enumerate().map(gap).fold(0.0, f64::max);
        let remark = format!("they run from {:.4} to {:.4} of their range", places[0], places[places.len() - 1]);
        let value = exact(distance, PValue::from_ln(LN_2 - 2.0 * n * distance * distance));
        Ok(Measured { remark: Some(remark), ..Measured::new("result", value) })
    }

    /// The numbers that equal an earlier one. Number i does so with chance at most i / N whatever came before, so
    /// Chernoff's bound for a Poisson count holds.
    pub(super) fn repeats(&self) -> Result<Measured, String> {
        self.require(2)?;
        let mut sorted: Vec<_> = self.limbs.chunks(self.size).zip(1usize..).collect();
        sorted.sort_unstable();
        let repeats = || sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[1].1, pair[0].1));
        let (n, count) = (sorted.len() as f64, repeats().count() as f64);
        let ln_mean = (n * (n - 1.0) / 2.0).ln() - self.modulus.to_f64().value().min(f64::MAX).ln();
        let excess = count - ln_mean.exp();
        let p = if excess > 0.0 { PValue::from_ln(excess - count * (count.ln() - ln_mean)) } else { PValue::ONE };
        let first = repeats().min().filter(|_| p.value() < SUSPECT_BELOW);
        let remark = first.map(|(later, earlier)| format!("numbers {earlier} and {later} are equal, counting from 1"));
        Ok(Measured { remark, ..Measured::new("result", exact(count, p)) })
    }

    /// FindBias, modulo the list's own modulus.
    pub(super) fn bias(&self, rule: &Rule) -> Result<Measured, String> {
        self.require(LEAST_NUMBERS)?;
        if self.modulus.bit_len() < LEAST_MODULUS_BITS {
            return Err(format!("needs a modulus of {LEAST_MODULUS_BITS} bits"));
        }
        Ok(find_bias((self.count(), |i| self.get(i)), &self.modulus, None, rule))
    }
}

fn join(&[low, high]: &[u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The numbers below the largest power of two that the modulus reaches, end to end.
struct FairBits<'a> {
    stream: &'a mut Stream,
    size: usize,
    /// The exponent of that power.
    kept: usize,
    /// Words that are ready.
    words: Vec<u32>,
    /// The bits after them, and how many they are.
    partial: (u64, usize),
}

impl Source for FairBits<'_> {
    fn fill(&mut self, out: &mut [u32]) -> Result<usize, ReadError> {
        let step = 2 * self.size;
        while self.words.len() < out.len() {
            let available = self.stream.peek(1024 * step)?.len() / step;
            if available == 0 {
                break;
            }
            for number in self.stream.read(available * step)?.chunks(step) {
                if number.get(self.kept / 32).is_some_and(|top| top >> (self.kept % 32) != 0) {
                    continue;
                }
                for (&word, start) in number.iter().zip((0..self.kept).step_by(32)) {
                    let (bits, count) = self.partial;
                    self.partial = (bits | u64::from(word) << count, count + (self.kept - start).min(32));
                    if self.partial.1 >= 32 {
                        self.words.push(self.partial.0 as u32);
                        self.partial = (self.partial.0 >> 32, self.partial.1 - 32);
                    }
                }
            }
        }
        let count = out.len().min(self.words.len());
        out[..count].copy_from_slice(self.words.drain(..count).as_slice());
        Ok(count)
    }

    fn leftover(&self) -> (u32, u32) {
        (self.partial.0 as u32, self.partial.1 as u32)
    }
}
