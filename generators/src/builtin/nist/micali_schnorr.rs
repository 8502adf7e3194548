//! The generator of Micali and Schnorr (1991) with NIST's 1024-bit modulus: it gives the low 837 bits of x^11, and
//! the top 187 are the next x. NIST's program misreads the start and computes the power in an uncleared buffer, so
//! its stream depends on the compiler.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use std::sync::Arc;

use super::{append_number, blum_modulus, hex};
use crate::answers::{Answers, MODEL};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

const START: &str = "237c5f791c2cfe47bfb16d2d54a0d60665b20904ec822a6";
const OUTPUT_BITS: usize = 837;

#[derive(Clone)]
struct MicaliSchnorr {
    x: UBig,
    modulus: Arc<ConstDivisor>,
}

impl BlockGenerator for MicaliSchnorr {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        // Eight steps fill whole bytes.
        let mut bits = UBig::ZERO;
        for _ in 0..8 {
            let output;
            (output, self.x) = (self.x.pow(11) % &*self.modulus).split_bits(OUTPUT_BITS);
            bits = bits << OUTPUT_BITS | output;
        }
        append_number(bytes, &bits, OUTPUT_BITS);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-micali-schnorr".into(),
        width: 8,
        state_bits: 187,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 20.0,
        seeding: seeding(|seed| Blocks::new(MicaliSchnorr { x: hex(START) + seed, modulus: blum_modulus() })),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::bytes(
    "nist-micali-schnorr",
    MODEL,
    0,
    "9577521780fb5aa609a65457527d7cfbd8fda47eccb0f1abca3dd2e4c1f1e901",
)];
