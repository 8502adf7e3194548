//! The first version of Doty-Humphrey's Small Fast Chaotic generator, on 16-bit words.

use super::seed_words;
use crate::Packer;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Sfc {
    a: u16,
    b: u16,
    counter: u16,
}

impl Generator for Sfc {
    type Output = u16;

    #[inline(always)]
    fn next(&mut self) -> u16 {
        let t = self.a ^ self.counter;
        self.a = self.b.wrapping_mul(5);
        self.b = self.b.rotate_left(5).wrapping_add(t);
        self.counter = self.counter.wrapping_add(1);
        self.a
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "sfc_v1_16".into(),
        width: 16,
        state_bits: 48,
        jump: Jump::None,
        weakness: "mixes too little: fails PractRand at 16 MiB",
        nanos_per_word: 3.0,
        seeding: seeding(|seed| {
            let [a, b] = seed_words(seed).map(|word| word as u16);
            Packed::new(Sfc { a, b, counter: 0 }, Packer::new(16))
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("sfc_v1_16", MODEL, &[0xBFA2, 0x74F2, 0x72CF])];
