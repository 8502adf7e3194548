//! The generator of Blum, Blum and Shub (1986) with NIST's 1024-bit modulus: x' = x², giving the lowest bit. NIST's
//! program squares into the buffer that it is reading, and so gives another stream.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use std::sync::Arc;

use super::{blum_modulus, hex};
use crate::answers::{Answers, MODEL};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

const START: &str = "10d6333cfac8e30e808d2192f7c0439480da79db9bbca1667d73be9a677ed313\
                     11f3b830937763837cb7b1b1dc75f14eea417f84d9625628750de99e7ef1e976";

#[derive(Clone)]
struct BlumBlumShub {
    x: UBig,
    modulus: Arc<ConstDivisor>,
}

impl BlockGenerator for BlumBlumShub {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        let mut byte = 0;
        for _ in 0..8 {
            self.x = self.x.sqr() % &*self.modulus;
            byte = byte << 1 | u8::from(self.x.bit(0));
        }
        bytes.push(byte);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-bbs".into(),
        width: 8,
        state_bits: 1024,
        jump: Jump::None,
        weakness: "none known; it is very slow",
        nanos_per_word: 10_000.0,
        seeding: seeding(|seed| Blocks::new(BlumBlumShub { x: (hex(START) + seed).sqr(), modulus: blum_modulus() })),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-bbs", MODEL, 0, "1b260c795fae8bf4a8f2512aa29d986af1bf26cf40de0626aa174ecc4fe0e95c")];
