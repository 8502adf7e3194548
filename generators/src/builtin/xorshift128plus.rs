//! Vigna's xorshift128+ (2017), with his later shifts, and with the earlier ones that the V8 JavaScript engine took.
//! As in testingRNG, the sum is of the new state; V8's seeding and its conversion to a double are not used.

use super::seed_words;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xorshift128Plus<const P: u32, const Q: u32>;

impl<const P: u32, const Q: u32> Recurrence<u64, 2> for Xorshift128Plus<P, Q> {
    #[inline(always)]
    fn step<W: Word<u64>>([a, b]: [W; 2]) -> ([W; 2], W) {
        let t = a ^ (a << 23);
        let next = t ^ (t >> P) ^ b ^ (b >> Q);
        ([b, next], b + next)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorshift128plus".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.12,
        seeding: seeding(|seed| Linear::new(Xorshift128Plus::<18, 5>, seed_words(seed))),
    }
}

pub fn v8_entry() -> Entry {
    Entry {
        name: "v8xorshift128plus".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.12,
        seeding: seeding(|seed| Linear::new(Xorshift128Plus::<17, 26>, seed_words(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs(
        "xorshift128plus",
        TESTINGRNG,
        &[0x2F79_0ACE_1174_F3FE, 0x9AD1_EF72_4B73_9388, 0x11A8_A997_CC84_8C39],
    ),
    Answers::outputs(
        "v8xorshift128plus",
        TESTINGRNG,
        &[0x3280_1DB2_958F_F77F, 0x9B53_B7F0_49DA_E264, 0x0D83_6FFB_E803_C6CE],
    ),
];
