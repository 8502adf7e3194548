//! NIST's first quadratic congruential generator: x' = x² modulo a 512-bit prime.

use dashu_int::UBig;

use super::{G, PRIME, append_512, hex};
use crate::answers::{Answers, STS};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Quadratic {
    x: UBig,
    prime: UBig,
}

impl BlockGenerator for Quadratic {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        self.x = self.x.sqr() % &self.prime;
        append_512(bytes, &self.x);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-qcg1".into(),
        width: 8,
        state_bits: 512,
        jump: Jump::None,
        weakness: "its values stay below 0.6·2^512, so the top bits of each 512 are biased",
        nanos_per_word: 10.0,
        seeding: seeding(|seed| Blocks::new(Quadratic { x: hex(G) + seed, prime: hex(PRIME) })),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-qcg1", STS, 0, "7c45bc2ad181c92ebbcda09d6753a09e74a2bbdc0501d112b0c515748e9b1fb9")];
