//! NIST's modular exponentiation generator: it gives g^y modulo a 512-bit prime, and the low 160 bits of that are the
//! next y.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use std::sync::Arc;

use super::{G, PRIME, append_512, hex};
use crate::answers::{Answers, STS};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

const START: &str = "7ab36982ce1adf832019cdfeb2393cabdf0214ec";

#[derive(Clone)]
struct ModExp {
    y: UBig,
    base: UBig,
    prime: Arc<ConstDivisor>,
}

impl BlockGenerator for ModExp {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        let power = self.prime.reduce(self.base.clone()).pow(&self.y).residue();
        append_512(bytes, &power);
        self.y = power.split_bits(160).0;
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-modexp".into(),
        width: 8,
        state_bits: 160,
        jump: Jump::None,
        weakness: "its values stay below 0.6·2^512, so the top bits of each 512 are biased",
        nanos_per_word: 1000.0,
        seeding: seeding(|seed| {
            Blocks::new(ModExp { y: hex(START) + seed, base: hex(G), prime: Arc::new(ConstDivisor::new(hex(PRIME))) })
        }),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-modexp", STS, 0, "82074c34cbab5448e6d3757221a61cb5289d6ed8a71f96a89a711d0097cf72a1")];
