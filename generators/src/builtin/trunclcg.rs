//! Truncated linear congruential generators, with Paranoid's multipliers: x' = ax + 1 modulo 2^2k, giving the top k
//! bits. Paranoid pads each output to whole bytes; these are packed.

use super::{Family, seed_words};
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::engine::congruential::{Lcg, Ring, Top32, Top64, advance};
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

pub const FAMILY: Family = Family {
    prefix: "trunclcg",
    members: "trunclcg16, trunclcg20, trunclcg28, trunclcg32, trunclcg64 and trunclcg128",
    listed: &["16", "20", "28", "32", "64", "128"],
    member,
};

fn member(parameters: &str) -> Option<Entry> {
    let k = parameters.parse().ok()?;
    let (seeding, nanos_per_word) = match k {
        16 => (seeding(narrow::<2_891_336_453, { 1 << 32 }>), 2.0),
        20 => (seeding(narrow::<330_169_576_829, { 1 << 24 }>), 2.0),
        28 => (seeding(narrow::<454_339_144_066_433_781, { 1 << 8 }>), 1.5),
        32 => (seeding(at_top::<2_862_933_555_777_941_757, 1>), 0.15),
        64 => (seeding(wide::<47_026_247_687_942_121_848_144_207_491_837_418_733>), 0.25),
        128 => (seeding(|seed| U256::from_words(seed_words(seed))), 1.0),
        _ => return None,
    };
    let weakness = "lattice structure, which lattice reduction finds in a few hundred outputs";
    Some(Entry {
        name: format!("trunclcg{k}"),
        width: k,
        state_bits: 2 * k,
        jump: Jump::Power,
        weakness,
        nanos_per_word,
        seeding,
    })
}

/// The generator with its state at the top of 64 bits, where `ONE` is its lowest bit.
fn at_top<const A: u64, const ONE: u64>(seed: u64) -> Lcg<Top32<A, ONE>> {
    Lcg::step_first(Top32, seed_words::<1>(seed)[0].wrapping_mul(ONE))
}

fn narrow<const A: u64, const ONE: u64>(seed: u64) -> impl Generator {
    Packed::top_bits(at_top::<A, ONE>(seed), (64 - ONE.ilog2()) / 2)
}

fn wide<const A: u128>(seed: u64) -> impl Generator {
    Lcg::step_first(Top64::<A, 1>, U256::from_words(seed_words(seed)).low)
}

/// A number modulo 2^256; as a generator, the state of trunclcg128.
#[derive(Clone, Copy)]
struct U256 {
    high: u128,
    low: u128,
}

impl U256 {
    const ONE: Self = Self { high: 0, low: 1 };
    const MULTIPLIER: Self =
        Self { high: 0xCC95_6816_624A_BB6F_82BE_3354_2A74_0C9C, low: 0x2796_B4E8_7FF1_53D6_BFBA_8BB7_22A6_6455 };

    fn from_words(lowest_first: [u64; 4]) -> Self {
        let [low, high] = bytemuck::cast(lowest_first);
        Self { high, low }
    }
}

impl Ring for U256 {
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        let (low, carry) = self.low.carrying_mul(factor.low, term.low);
        Self { high: self.high.mul_add(factor.low, self.low.mul_add(factor.high, carry.wrapping_add(term.high))), low }
    }

    fn zero() -> Self {
        Self { high: 0, low: 0 }
    }
}

impl Generator for U256 {
    type Output = u128;

    #[inline(always)]
    fn next(&mut self) -> u128 {
        *self = self.mul_add(Self::MULTIPLIER, Self::ONE);
        self.high
    }

    fn jump(&mut self, outputs: u128) {
        *self = advance(*self, Self::MULTIPLIER, Self::ONE, outputs);
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("trunclcg16", MODEL, &[0xB161, 0x12CA, 0xC88D]),
    Answers::outputs("trunclcg20", MODEL, &[0x0002_4B1B, 0x0002_E0D2, 0x0002_29C2]),
    Answers::outputs("trunclcg28", MODEL, &[0x08B0_E829, 0x043A_FA7C, 0x0E4E_DDEE]),
    Answers::outputs("trunclcg32", MODEL, &[0xDB5C_013E, 0x8F35_7595, 0x32E1_D655]),
    Answers::outputs("trunclcg64", MODEL, &[0x4AA5_9DEA_7506_5911, 0x4C6E_5734_21B1_81A4, 0xF437_8D03_F312_F4B6]),
    Answers::outputs(
        "trunclcg128",
        MODEL,
        &[
            0x320E_E14E_7E83_7E1A_51D6_EFD0_B441_D07F,
            0xE75A_5FDD_ECA6_07AE_F781_9F6E_FB22_3A40,
            0x0A30_1005_923A_204E_7FC5_BC99_860E_9290,
        ],
    ),
];
