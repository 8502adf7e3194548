//! Jenkins's 32-bit small fast generator, weakened to one rotation.

use super::seed_u32s;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Jsf([u32; 4]);

impl Generator for Jsf {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let [a, b, c, d] = self.0;
        let t = a.wrapping_sub(b.rotate_left(27));
        self.0 = [b ^ c, c.wrapping_add(d), d.wrapping_add(t), t.wrapping_add(b ^ c)];
        self.0[3]
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "jsf32-1rot".into(),
        width: 32,
        state_bits: 128,
        jump: Jump::None,
        weakness: "mixes too little: fails PractRand at 512 MiB",
        nanos_per_word: 0.56,
        seeding: seeding(|seed| Jsf(seed_u32s(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("jsf32-1rot", MODEL, &[0xD5C3_E2EA, 0xC372_5741, 0x1EA4_9471])];
