//! O'Neill's PCG XSH-RR 64/32 (2014). As in testingRNG, the state and the increment are set directly, without the
//! reference's seeding procedure.

use super::seed_words;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word64;
use crate::engine::congruential::{Congruence, Lcg};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct XshRr {
    increment: u64,
}

impl Congruence for XshRr {
    type State = u64;
    type Output = u32;
    const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    fn increment(&self) -> u64 {
        self.increment
    }

    #[inline(always)]
    fn output<W: Word64>(_: W, x: W) -> W {
        ((x ^ (x >> 18)) >> 27).rotate_low_half_right_by(x >> 59)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "pcg32".into(),
        width: 32,
        state_bits: 127,
        jump: Jump::Power,
        weakness: "fails PractRand at 64 TiB; streams that differ only in the increment are related",
        nanos_per_word: 0.098,
        seeding: seeding(|seed| {
            let [x, increment] = seed_words(seed);
            Lcg::output_first(XshRr { increment: increment | 1 }, x)
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("pcg32", TESTINGRNG, &[0x4EAE_5871, 0xC3F0_53F4, 0x7EA6_0F6D])];
