//! NIST's second quadratic congruential generator: x' = 2x² + 3x + 1 modulo 2^512. NIST's program adds each carry
//! twice when it doubles x, and so gives another stream.

use dashu_int::UBig;

use super::{H, append_512, hex};
use crate::answers::{Answers, MODEL};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Quadratic(UBig);

impl BlockGenerator for Quadratic {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        self.0 = (&self.0 * (&self.0 * 2u8 + 3u8) + 1u8).split_bits(512).0;
        append_512(bytes, &self.0);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-qcg2".into(),
        width: 8,
        state_bits: 512,
        jump: Jump::None,
        weakness: "the low bits of each 512 have short periods",
        nanos_per_word: 10.0,
        seeding: seeding(|seed| Blocks::new(Quadratic(hex(H) + seed))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-qcg2", MODEL, 0, "8f4781601e803d09ef9416e6af5e4e6b3539087d17f1b9733da8cb3899671220")];
