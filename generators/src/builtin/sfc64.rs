//! Doty-Humphrey's Small Fast Chaotic generator, seeded from three words as in PractRand and numpy.

use super::seed_words;
use crate::answers::{Answers, NUMPY};
use crate::engine::Word;
use crate::engine::{Generator, Scalar};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Sfc64([u64; 4]);

impl Generator for Sfc64 {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        let [a, b, c, counter] = self.0.map(Scalar);
        let output = ((a + counter).grouped() + b).grouped();
        self.0 = [b ^ (b >> 11), c * 9, c.rotate_left(24) + output, counter + 1].map(|word| word.0);
        output.0
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "sfc64".into(),
        width: 64,
        state_bits: 256,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 0.83,
        seeding: seeding(|seed| {
            let [a, b, c] = seed_words(seed);
            Sfc64([a, b, c, 1]).after(12)
        }),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("sfc64", NUMPY, &[0xB2AF_1BE1_F712_C5CE, 0xAE00_8A6D_3764_50C2, 0xCD14_ACA6_0A5E_B3F7])];
