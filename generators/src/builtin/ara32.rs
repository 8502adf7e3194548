//! An add-rotate-add generator on three words, one of PractRand's examples of a weak design.

use super::seed_u32s;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Ara([u32; 3]);

impl Generator for Ara {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let [a, b, c] = &mut self.0;
        *a = a.wrapping_add(b.wrapping_add(*c).rotate_left(7));
        *b = b.wrapping_add(c.wrapping_add(*a).rotate_left(11));
        *c = c.wrapping_add(a.wrapping_add(*b).rotate_left(15));
        *a
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "ara32".into(),
        width: 32,
        state_bits: 96,
        jump: Jump::None,
        weakness: "only adds and rotates, which shows modulo 3: fails PractRand at 1 GiB",
        nanos_per_word: 2.0,
        seeding: seeding(|seed| Ara(seed_u32s(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("ara32", MODEL, &[0xF61F_79A2, 0xF514_6A35, 0xE8E7_B7F5])];
