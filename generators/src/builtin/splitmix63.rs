//! SplitMix64 with each stage reduced modulo 2^63, which Działa uses to seed the Collatz-Weyl generators.

use super::splitmix64::SplitMix64;
use crate::Packer;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::engine::Word64;
use crate::engine::packed::Packed;
use crate::engine::weyl::{Mixer, Weyl};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct SplitMix63;

impl Mixer for SplitMix63 {
    const INCREMENT: u64 = SplitMix64::INCREMENT;
    const WIDE_PRODUCTS: bool = false;

    #[inline(always)]
    fn mix<W: Word64>(x: W) -> W {
        const MASK: u64 = u64::MAX >> 1;
        let x = x & MASK;
        let x = ((x ^ (x >> 30)) * 0xBF58_476D_1CE4_E5B9) & MASK;
        let x = ((x ^ (x >> 27)) * 0x94D0_49BB_1331_11EB) & MASK;
        x ^ (x >> 31)
    }
}

/// Output number `index` from `seed`, made into an odd 64-bit increment.
pub fn odd_increment(seed: u64, index: u128) -> u64 {
    let mut generator = Weyl::<SplitMix63>::new(seed);
    generator.jump(index);
    generator.next() << 1 | 1
}

pub fn entry() -> Entry {
    Entry {
        name: "splitmix63".into(),
        width: 63,
        state_bits: 63,
        jump: Jump::Counter,
        weakness: "never repeats an output; only 63 bits wide",
        nanos_per_word: 0.88,
        seeding: seeding(|seed| Packed::new(Weyl::<SplitMix63>::new(seed), Packer::new(63))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "splitmix63",
    TESTINGRNG,
    &[0x73F2_E27A_E4BE_8F3B, 0x632C_04CF_0F02_8CBA, 0x1A3C_DB80_10CA_4FB1],
)];
