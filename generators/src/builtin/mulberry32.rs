//! Ettinger's Mulberry32 (2017), common in JavaScript. The counter starts at the low half of the seed.

use crate::answers::{Answers, MODEL};
use crate::engine::{Generator, Scalar};
use crate::entry::{Entry, Jump, seeding};

const INCREMENT: u32 = 0x6D2B_79F5;

#[derive(Clone)]
struct Mulberry32(u32);

impl Generator for Mulberry32 {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.jump(1);
        let a = Scalar(self.0);
        let t = (a ^ (a >> 15)) * (a | 1);
        let t = t ^ (t + (t ^ (t >> 7)) * (t | 61));
        (t ^ (t >> 14)).0
    }

    #[inline(always)]
    fn jump(&mut self, outputs: u128) {
        self.0 = self.0.wrapping_add(INCREMENT.wrapping_mul(outputs as u32));
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "mulberry32".into(),
        width: 32,
        state_bits: 32,
        jump: Jump::Counter,
        weakness: "a period of 2^32, and many values never come: fails PractRand at 1 GiB",
        nanos_per_word: 0.54,
        seeding: seeding(|seed| Mulberry32(seed as u32)),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("mulberry32", MODEL, &[0xCFFD_1B59, 0x5873_58AB, 0x21D9_B293])];
