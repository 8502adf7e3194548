//! Wang Yi's wyrand with its constants of 2019, and w1rand, which has one constant in both roles. The counter starts
//! at the seed.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word64;
use crate::engine::weyl::{Mixer, Weyl};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Wyrand<const INCREMENT: u64, const MASK: u64>;

impl<const INCREMENT: u64, const MASK: u64> Mixer for Wyrand<INCREMENT, MASK> {
    const INCREMENT: u64 = INCREMENT;
    const WIDE_PRODUCTS: bool = true;

    #[inline(always)]
    fn mix<W: Word64>(x: W) -> W {
        x.folded_mul(x ^ MASK)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "wyrand".into(),
        width: 64,
        state_bits: 64,
        jump: Jump::Counter,
        weakness: "its hash is not one-to-one: a collision test sees too many repeats after terabytes",
        nanos_per_word: 0.2,
        seeding: seeding(Weyl::<Wyrand<0xA076_1D64_78BD_642F, 0xE703_7ED1_A0B4_28DB>>::new),
    }
}

pub fn w1rand_entry() -> Entry {
    Entry {
        name: "w1rand".into(),
        width: 64,
        state_bits: 64,
        jump: Jump::Counter,
        weakness: "only 64 bits of state, behind a hash that is not one-to-one",
        nanos_per_word: 0.2,
        seeding: seeding(Weyl::<Wyrand<0xD07E_BC63_2746_54C7, 0xD07E_BC63_2746_54C7>>::new),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("wyrand", TESTINGRNG, &[0x2D19_DC46_6CE1_D7E8, 0xDCEA_B393_1AEA_154E, 0xA59B_D66A_F833_6AF3]),
    Answers::outputs("w1rand", TESTINGRNG, &[0xC3F4_DC0C_C3E4_6054, 0xC320_8DB1_94E5_3B8A, 0x89AD_4A06_F10C_6FC9]),
];
