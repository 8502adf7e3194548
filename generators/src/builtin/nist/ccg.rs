//! NIST's cubic congruential generator: x' = x³ modulo 2^512. The seed is added eightfold, which keeps the period.

use dashu_int::UBig;

use super::{H, append_512, hex};
use crate::answers::{Answers, STS};
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Cubic(UBig);

impl BlockGenerator for Cubic {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        self.0 = self.0.cubic().split_bits(512).0;
        append_512(bytes, &self.0);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-ccg".into(),
        width: 8,
        state_bits: 512,
        jump: Jump::None,
        weakness: "the low bits of each 512 are constant or have short periods",
        nanos_per_word: 10.0,
        seeding: seeding(|seed| Blocks::new(Cubic(hex(H) + 8 * u128::from(seed)))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-ccg", STS, 0, "ed2aacb681147abbacea9e69d63ca3f4d2897ab782e3f7463775fb91155b50dc")];
