//! Paranoid's subset sums: each output is the sum, modulo 2^B, of a random subset of k fixed B-bit numbers, and zero
//! sums are passed over. Paranoid's cannot be seeded; here splitmix64 gives the numbers, and then the subsets.

use super::Family;
use super::splitmix64::SplitMix64;
use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::engine::polynomial::ones;
use crate::engine::weyl::Weyl;
use crate::entry::{Entry, Jump, seeding};

pub const FAMILY: Family = Family {
    prefix: "subsetsum",
    members: "subsetsumB/K, where B is a multiple of 64 up to 4096 and K is from 1 to 64",
    listed: &["256/16", "256/24", "256/32", "256/40", "256/48", "512/56", "512/64", "1024/64"],
    member,
};

fn member(parameters: &str) -> Option<Entry> {
    let (width, k) = parameters.split_once('/')?;
    let width = width.parse().ok().filter(|width: &u32| (64..=4096).contains(width) && width.is_multiple_of(64))?;
    let k = k.parse().ok().filter(|k| (1..=64).contains(k))?;
    Some(Entry {
        name: format!("subsetsum{width}/{k}"),
        width,
        state_bits: width * k + 64,
        jump: Jump::None,
        weakness: "its outputs lie in a small lattice, which is harder to find the more numbers it adds",
        nanos_per_word: 0.15 * f64::from(k),
        seeding: seeding(move |seed| Blocks::new(SubsetSum::seeded(seed, width as usize / 64, k))),
    })
}

#[derive(Clone)]
struct SubsetSum {
    /// Limbs, lowest first.
    numbers: Vec<Vec<u64>>,
    subsets: Weyl<SplitMix64>,
    sum: Vec<u64>,
}

impl SubsetSum {
    fn seeded(seed: u64, limbs: usize, k: u32) -> Self {
        let mut words = Weyl::new(seed);
        let numbers = (0..k).map(|_| (0..limbs).map(|_| words.next()).collect()).collect();
        Self { numbers, subsets: words, sum: vec![0; limbs] }
    }
}

impl BlockGenerator for SubsetSum {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        self.sum.fill(0);
        for chosen in ones(self.subsets.next() & (u64::MAX >> (64 - self.numbers.len()))) {
            let mut carry = false;
            for (sum, &limb) in self.sum.iter_mut().zip(&self.numbers[chosen]) {
                (*sum, carry) = sum.carrying_add(limb, carry);
            }
        }
        if self.sum.iter().any(|&limb| limb != 0) {
            bytes.extend(bytemuck::cast_slice(&self.sum));
        }
    }

    fn is_dead(&self) -> bool {
        self.numbers.iter().flatten().all(|&limb| limb == 0)
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "subsetsum256/16",
    MODEL,
    &[0x3E31_7E76_B2AC_BEB4_E2C3_C8BA_D740_EC05, 0xC506_F030_3846_ED0B_861D_440C_068F_DB96],
)];
