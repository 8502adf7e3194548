//! Marsaglia's multiply-with-carry generator with base b = 2^k and Paranoid's multipliers a = b − d. A step splits ax
//! + c into the next carry c and the next output x. That multiplies cb + x by a modulo ab − 1.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use std::array::from_fn;

use super::{Family, seed_words};
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

pub const FAMILY: Family =
    Family { prefix: "mwc", members: "mwc64, mwc128, mwc256 and mwc512", listed: &["64", "128", "256", "512"], member };

fn member(parameters: &str) -> Option<Entry> {
    let k = parameters.parse().ok()?;
    let seeding = match k {
        64 => seeding(Mwc::<1, 742>::seeded),
        128 => seeding(Mwc::<2, 10_480>::seeded),
        256 => seeding(Mwc::<4, 9166>::seeded),
        512 => seeding(Mwc::<8, 150_736>::seeded),
        _ => return None,
    };
    let weakness = "a Lehmer generator in disguise, whose lattice shows in a few hundred outputs";
    Some(Entry {
        name: format!("mwc{k}"),
        width: k,
        state_bits: 2 * k,
        jump: Jump::Power,
        weakness,
        nanos_per_word: 0.6,
        seeding,
    })
}

/// Numbers are `N` limbs, lowest first.
#[derive(Clone)]
struct Mwc<const N: usize, const D: u64> {
    x: [u64; N],
    carry: [u64; N],
}

impl<const N: usize, const D: u64> Mwc<N, D> {
    fn from_limbs(limbs: &[u64]) -> Self {
        Self { x: from_fn(|i| limbs[i]), carry: from_fn(|i| limbs[N + i]) }
    }

    fn seeded(seed: u64) -> Self {
        let mut seeded = Self::from_limbs(&seed_words::<16>(seed));
        // The carry must be below the multiplier.
        seeded.carry[N - 1] &= u64::MAX >> 1;
        seeded
    }
}

impl<const N: usize, const D: u64> Generator for Mwc<N, D>
where
    [u64; N]: bytemuck::Pod,
{
    type Output = [u64; N];

    /// ax + c = bx + (c − dx)
    #[inline(always)]
    fn next(&mut self) -> [u64; N] {
        let (x, mut excess) = (self.x, 0i128);
        for ((next, x), carry) in self.x.iter_mut().zip(x).zip(self.carry) {
            excess += i128::from(carry) - i128::from(D) * i128::from(x);
            (*next, excess) = (excess as u64, excess >> 64);
        }
        for (next, x) in self.carry.iter_mut().zip(x) {
            excess += i128::from(x);
            (*next, excess) = (excess as u64, excess >> 64);
        }
        self.x
    }

    fn jump(&mut self, outputs: u128) {
        let a = (UBig::ONE << (64 * N)) - D;
        let modulus = ConstDivisor::new((&a << (64 * N)) - 1u8);
        let state = UBig::from_le_bytes(bytemuck::cast_slice([self.x, self.carry].as_flattened()));
        let bytes = (modulus.reduce(a).pow(&outputs.into()) * modulus.reduce(state)).residue().to_le_bytes();
        let mut limbs = [0u64; 16];
        bytemuck::cast_slice_mut(&mut limbs)[..bytes.len()].copy_from_slice(&bytes);
        *self = Self::from_limbs(&limbs);
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("mwc64", MODEL, &[0xB174_A545_2D6A_8A04, 0xB9BE_C8F9_B83E_DEAD, 0x5978_22C6_12AF_80AB]),
    Answers::outputs(
        "mwc128",
        MODEL,
        &[
            0x3D7E_4424_17AD_7404_7BBA_17A2_35F8_A2FC,
            0x0226_7F45_C245_1530_FFAE_4EF9_E87A_AA5D,
            0x6E0D_0F8B_028F_66E2_1A6B_0CA7_59F9_ABC5,
        ],
    ),
    Answers::outputs(
        "mwc256",
        MODEL,
        &[
            0x349C_B9E9_F8C0_36BC_6463_835D_13A0_33AD,
            0x9FA3_6D86_9CDA_BF67_AECC_60E6_A910_A6F9,
            0x82E5_6D2A_DD35_26E1_1705_B244_B23D_A527,
        ],
    ),
    Answers::outputs(
        "mwc512",
        MODEL,
        &[
            0x7002_92D9_123A_32D3_6D20_AA61_63E4_121D,
            0x77CA_1E92_92FB_A24A_5FF3_AEEA_5820_CD2F,
            0xFBC0_DA02_2D44_FAC7_FAED_2E94_41F8_B3BD,
        ],
    ),
];
