//! The ways of showing a generator's outputs to a test.

use std::fmt;
use std::str::FromStr;

use rngcrush_math::dispatch;
use rngcrush_math::simd::fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::reader::LINE;
use crate::{BLOCK, ReadError, Source};

/// Which bits of each output a test sees, and in which order. Tests weigh a word's high bits most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// The low 32 bits.
    Lsb,
    /// The low 32 bits, bit-reversed.
    LsbBitrev,
    /// The low 32 bits, byte-reversed.
    LsbByterev,
    /// The high 32 bits.
    Msb,
    /// The high 32 bits, bit-reversed.
    MsbBitrev,
    /// The high 32 bits, byte-reversed.
    MsbByterev,
    /// Whole outputs, end to end, lowest bit first.
    Full,
}

impl View {
    /// Every view.
    pub const ALL: [Self; 7] =
        [Self::Lsb, Self::LsbBitrev, Self::LsbByterev, Self::Msb, Self::MsbBitrev, Self::MsbByterev, Self::Full];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["lsb", "lsb-bitrev", "lsb-byterev", "msb", "msb-bitrev", "msb-byterev", "full"][self as usize]
    }

    /// The views that the Crush batteries take by default, for outputs of `width` bits.
    pub fn of_words(width: u32) -> &'static [Self] {
        match width {
            64 => &Self::ALL[..6],
            32 => &Self::ALL[..3],
            _ => &[Self::Full],
        }
    }

    /// Whether outputs of `width` bits have this view.
    pub fn fits(self, width: u32) -> bool {
        self == Self::Full || Self::of_words(width).contains(&self)
    }

    /// Whether this view takes the high half of a 64-bit output.
    pub fn is_high(self) -> bool {
        matches!(self, Self::Msb | Self::MsbBitrev | Self::MsbByterev)
    }

    /// Reverses the bits or bytes of each word, if this view does so.
    pub fn reorder(self, words: &mut [u32]) {
        match self {
            Self::LsbBitrev | Self::MsbBitrev => dispatch!(_ => for word in words {
                *word = word.reverse_bits();
            }),
            Self::LsbByterev | Self::MsbByterev => dispatch!(_ => for word in words {
                *word = word.swap_bytes();
            }),
            Self::Lsb | Self::Msb | Self::Full => {}
        }
    }

    /// [`reorder`](Self::reorder) for words that a kernel holds in registers.
    #[inline(always)]
    pub fn reorder_vectors<S: Simd>(self, vectors: &mut [S::u32s]) {
        match self {
            Self::LsbBitrev | Self::MsbBitrev => {
                for words in vectors {
                    *words = words.reverse_bits();
                }
            }
            Self::LsbByterev | Self::MsbByterev => {
                for words in vectors {
                    *words = words.swap_bytes();
                }
            }
            Self::Lsb | Self::Msb | Self::Full => {}
        }
    }

    /// Writes this view of 64-bit `outputs`, each as two words, to `words`.
    #[inline(always)]
    fn pick_halves<S: Simd>(self, simd: S, outputs: &[u32], words: &mut [u32]) {
        const VECTORS: usize = 4;
        let len = S::u32s::LEN;
        let (mut slots, mut pairs) = (words.chunks_exact_mut(VECTORS * len), outputs.chunks_exact(2 * VECTORS * len));
        for (slot, pairs) in (&mut slots).zip(&mut pairs) {
            let mut vectors = [S::u32s::splat(simd, 0); VECTORS];
            for (vector, pairs) in vectors.iter_mut().zip(pairs.chunks_exact(2 * len)) {
                let (first, second) =
                    (S::u32s::from_slice(simd, &pairs[..len]), S::u32s::from_slice(simd, &pairs[len..]));
                *vector = if self.is_high() { first.unzip_high(second) } else { first.unzip_low(second) };
            }
            self.reorder_vectors::<S>(&mut vectors);
            for (vector, slot) in vectors.iter().zip(slot.chunks_exact_mut(len)) {
                vector.store_slice(slot);
            }
        }
        let rest = slots.into_remainder();
        for (word, pair) in rest.iter_mut().zip(pairs.remainder().chunks_exact(2)) {
            *word = pair[usize::from(self.is_high())];
        }
        self.reorder(rest);
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for View {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|view| view.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("the views are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// A view of a source that delivers whole outputs.
pub struct Viewed {
    outputs: Box<dyn Source>,
    halves: Option<Vec<u32>>,
    view: View,
    step: usize,
}

impl Viewed {
    /// Shows `outputs`, each of `width` bits, in `view`.
    ///
    /// # Panics
    /// If the view does not [fit](View::fits) the width.
    pub fn wrap(outputs: Box<dyn Source>, width: u32, view: View) -> Box<dyn Source> {
        Self::wrap_in_steps(outputs, width, view, BLOCK)
    }

    /// Like [`wrap`](Self::wrap), asking for at most `step` outputs at once. Small steps stay in the nearest cache.
    pub fn wrap_in_steps(outputs: Box<dyn Source>, width: u32, view: View, step: usize) -> Box<dyn Source> {
        assert!(view.fits(width), "{width}-bit outputs have no view {view}");
        if view == View::Full || (view, width) == (View::Lsb, 32) {
            return outputs;
        }
        Box::new(Self { outputs, halves: (width == 64).then(|| vec![0; 2 * step + LINE]), view, step })
    }
}

impl Source for Viewed {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let mut filled = 0;
        for block in words.chunks_mut(self.step) {
            let count = if let Some(halves) = &mut self.halves {
                let to_line = halves.as_ptr().addr().wrapping_neg() / size_of::<u32>() % LINE;
                let halves = &mut halves[to_line..][..2 * block.len()];
                let count = self.outputs.fill(halves)? / 2;
                dispatch!(simd => self.view.pick_halves(simd, &halves[..2 * count], &mut block[..count]));
                count
            } else {
                let count = self.outputs.fill(block)?;
                self.view.reorder(&mut block[..count]);
                count
            };
            filled += count;
            if count < block.len() {
                break;
            }
        }
        Ok(filled)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.outputs.skip(count)?;
        if self.halves.is_some() { self.outputs.skip(count) } else { Ok(()) }
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { outputs: self.outputs.fork()?, halves: self.halves.clone(), ..*self }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::from_fn;

    #[test]
    fn views_take_the_right_bits() {
        let expected = [0x1234_5678, 0x1E6A_2C48, 0x7856_3412, 0x0000_00F1, 0x8F00_0000, 0xF100_0000, 0x1234_5678];
        rngcrush_math::simd::for_each_level(|level| {
            for (view, word) in View::ALL.into_iter().zip(expected) {
                let mut source = Viewed::wrap(from_fn(|i| [0x1234_5678, 0xF1][i as usize % 2]), 64, view);
                source.skip(2).unwrap();
                let mut words = vec![0; BLOCK + 3];
                assert_eq!(source.fill(&mut words), Ok(BLOCK + 3));
                assert_eq!([words[0], words[BLOCK + 2]], [word; 2], "{view} at {level}");
            }
        });
    }
}
