//! Lemire's generator of 2019, built on the multiply-and-fold of Wang Yi's hash. The counter starts at the seed.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word64;
use crate::engine::weyl::{Mixer, Weyl};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Wyhash64;

impl Mixer for Wyhash64 {
    const INCREMENT: u64 = 0x60BE_E2BE_E120_FC15;
    const WIDE_PRODUCTS: bool = true;

    #[inline(always)]
    fn mix<W: Word64>(x: W) -> W {
        x.folded_mul(x.splat(0xA3B1_9535_4A39_B70D)).folded_mul(x.splat(0x1B03_7387_12FA_D5C9))
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "wyhash64".into(),
        width: 64,
        state_bits: 64,
        jump: Jump::Counter,
        weakness: "only 64 bits of state, behind a hash that is not one-to-one",
        nanos_per_word: 0.35,
        seeding: seeding(Weyl::<Wyhash64>::new),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("wyhash64", TESTINGRNG, &[0x6CF0_A950_AC56_D0F8, 0x4108_A352_A85D_27A6, 0x5962_08CB_0218_7093])];
