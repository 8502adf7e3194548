//! O'Neill's PCG XSL-RR 128/64 (2014), with the reference's seeding procedure. As in testingRNG, the stream number is
//! made odd.

use super::seed_u128s;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::engine::Word64;
use crate::engine::congruential::{Congruence, Lcg};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct XslRr {
    increment: u128,
}

impl Congruence for XslRr {
    type State = u128;
    type Output = u64;
    const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;

    fn increment(&self) -> u128 {
        self.increment
    }

    #[inline(always)]
    fn output<W: Word64>(high: W, low: W) -> W {
        (high ^ low).rotate_right_by(high >> 58)
    }
}

fn seeded(seed: u64) -> Lcg<XslRr> {
    let [start, stream] = seed_u128s(seed);
    let increment = (stream | 1) << 1 | 1;
    Lcg::step_first(XslRr { increment }, start.wrapping_add(increment)).after(1)
}

pub fn entry() -> Entry {
    Entry {
        name: "pcg64".into(),
        width: 64,
        state_bits: 255,
        jump: Jump::Power,
        weakness: "streams whose states share their low bits are related",
        nanos_per_word: 0.25,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("pcg64", TESTINGRNG, &[0xEC86_C2B3_602D_4E4A, 0xDF5D_F04F_EC44_C436, 0xA43C_6CF8_79DB_4722])];
