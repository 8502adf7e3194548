//! NIST's linear congruential generator: x' = 950706376·x modulo 2^31 − 1 (Fishman and Moore, 1986), giving the top
//! bit of x.

use crate::Packer;
use crate::answers::{Answers, STS};
use crate::engine::Generator;
use crate::engine::congruential::{Ring, advance};
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u64 = 950_706_376;
const MODULUS: u64 = (1 << 31) - 1;
const START: u64 = 23_482_349;
const WEAKNESS: &str = "a period below 2^31 bits; the spectral test sees it in ten million bits";

#[derive(Clone, Copy)]
struct Residue(u64);

impl Ring for Residue {
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self((self.0 * factor.0 + term.0) % MODULUS)
    }

    fn zero() -> Self {
        Self(0)
    }
}

/// Gives eight bits a call, the first highest if `NIST_ORDER` and else lowest.
#[derive(Clone)]
struct Bytes<const NIST_ORDER: bool>(Residue);

impl<const NIST_ORDER: bool> Generator for Bytes<NIST_ORDER> {
    type Output = u8;

    #[inline(always)]
    fn next(&mut self) -> u8 {
        // The eight products do not wait for each other.
        let (x, mut power, mut byte) = (self.0, Residue(1), 0);
        for _ in 0..8 {
            power = power.mul_add(Residue(MULTIPLIER), Residue(0));
            self.0 = x.mul_add(power, Residue(0));
            byte = byte << 1 | (self.0.0 >> 30) as u8;
        }
        if NIST_ORDER { byte } else { byte.reverse_bits() }
    }

    fn jump(&mut self, outputs: u128) {
        self.0 = advance(self.0, Residue(MULTIPLIER), Residue(0), 8 * outputs);
    }
}

fn seeded<const NIST_ORDER: bool>(seed: u64) -> impl Generator {
    let x = 1 + (START - 1 + seed % (MODULUS - 1)) % (MODULUS - 1);
    Packed::new(Bytes::<NIST_ORDER>(Residue(x)), Packer::new(8))
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-lcg".into(),
        width: 8,
        state_bits: 31,
        jump: Jump::Power,
        weakness: WEAKNESS,
        nanos_per_word: 20.0,
        seeding: seeding(seeded::<true>),
    }
}

/// The same bits as a 1-bit generator, which is how Paranoid has them.
pub fn bit_entry() -> Entry {
    Entry { name: "lcgnist".into(), width: 1, seeding: seeding(seeded::<false>), ..entry() }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-lcg", STS, 0, "88d2bb06a666a4391bfb0ef600dd02a8db651ae9df6f617062d0b96ddd1dfa6d")];

#[cfg(test)]
mod tests {

    #[test]
    fn the_two_orders_mirror_each_other() {
        let mirrored: Vec<_> = crate::testing::bytes("nist-lcg", 5, 64).into_iter().map(u8::reverse_bits).collect();
        assert_eq!(crate::testing::bytes("lcgnist", 5, 64), mirrored);
    }
}
