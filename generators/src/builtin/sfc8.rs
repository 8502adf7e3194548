//! Doty-Humphrey's Small Fast Chaotic generator, scaled down to 8-bit words.

use super::seed_words;
use crate::Packer;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Sfc8([u8; 4]);

impl Generator for Sfc8 {
    type Output = u8;

    #[inline(always)]
    fn next(&mut self) -> u8 {
        let [a, b, c, counter] = self.0;
        let t = a.wrapping_add(b).wrapping_add(counter);
        self.0 = [b ^ (b >> 2), c.wrapping_mul(3), c.rotate_left(3).wrapping_add(t), counter.wrapping_add(1)];
        t
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "sfc8".into(),
        width: 8,
        state_bits: 32,
        jump: Jump::None,
        weakness: "a tiny state: fails PractRand at 128 MiB",
        nanos_per_word: 5.0,
        seeding: seeding(|seed| {
            let [a, b, c] = seed_words(seed).map(|word| word as u8);
            Packed::new(Sfc8([a, b, c, 0]), Packer::new(8))
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("sfc8", MODEL, &[0x33, 0xD9, 0x88])];
