//! SplitMix64 (Steele, Lea and Flood, 2014) in Vigna's form with a fixed increment. The counter starts at the seed.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word64;
use crate::engine::weyl::{Mixer, Weyl};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
pub struct SplitMix64;

impl Mixer for SplitMix64 {
    const INCREMENT: u64 = 0x9E37_79B9_7F4A_7C15;
    const WIDE_PRODUCTS: bool = false;

    #[inline(always)]
    fn mix<W: Word64>(x: W) -> W {
        let x = (x ^ (x >> 30)) * 0xBF58_476D_1CE4_E5B9;
        let x = (x ^ (x >> 27)) * 0x94D0_49BB_1331_11EB;
        x ^ (x >> 31)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "splitmix64".into(),
        width: 64,
        state_bits: 64,
        jump: Jump::Counter,
        weakness: "never repeats an output, which a collision test sees after terabytes",
        nanos_per_word: 0.11,
        seeding: seeding(Weyl::<SplitMix64>::new),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "splitmix64",
    TESTINGRNG,
    &[0x11D5_CF7B_5B0A_E679, 0x632C_04CF_0F02_8CBA, 0x55DA_6114_407A_8158],
)];
