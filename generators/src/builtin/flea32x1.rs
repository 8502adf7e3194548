//! A one-round form of Jenkins's FLEA, a forerunner of his small fast generator.

use super::seed_u32s;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Flea([u32; 4]);

impl Generator for Flea {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let [t, b, c, d] = self.0;
        let a = b.rotate_left(15);
        let output = d.wrapping_add(a);
        self.0 = [a, c.wrapping_add(d.rotate_left(27)), output, t.wrapping_add(output)];
        output
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "flea32x1".into(),
        width: 32,
        state_bits: 128,
        jump: Jump::None,
        weakness: "only adds and rotates, which shows modulo 3: fails PractRand at 8 MiB",
        nanos_per_word: 0.61,
        seeding: seeding(|seed| Flea(seed_u32s(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("flea32x1", MODEL, &[0xD66B_7CBF, 0x3980_FF92, 0xD258_6EE2])];
