//! De Cannière and Preneel's Trivium stream cipher (2005). As in testingRNG, the seed fills the first 64 bits of the
//! key, the rest of the key and the nonce are zero, and a word's earliest bit is its highest.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

/// The three shift registers, each with its latest bit lowest.
#[derive(Clone)]
struct Trivium([u128; 3]);

impl Generator for Trivium {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        // No tap is among a register's latest 64 bits, so 64 clocks can be made at once.
        let tap = |register: usize, place: u32| (self.0[register] >> (place - 64)) as u64;
        let (u, v, w) = (tap(0, 66) ^ tap(0, 93), tap(1, 69) ^ tap(1, 84), tap(2, 66) ^ tap(2, 111));
        let fed = [
            w ^ (tap(2, 109) & tap(2, 110)) ^ tap(0, 69),
            u ^ (tap(0, 91) & tap(0, 92)) ^ tap(1, 78),
            v ^ (tap(1, 82) & tap(1, 83)) ^ tap(2, 87),
        ];
        for (register, bits) in self.0.iter_mut().zip(fed) {
            *register = *register << 64 | u128::from(bits);
        }
        u ^ v ^ w
    }
}

fn seeded(seed: u64) -> Trivium {
    Trivium([seed.into(), 0, 0b111 << 108]).after(1152 / 64)
}

#[derive(Clone)]
struct Trivium32 {
    cipher: Trivium,
    low_half: Option<u32>,
}

impl Generator for Trivium32 {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.low_half.take().unwrap_or_else(|| {
            let word = self.cipher.next();
            self.low_half = Some(word as u32);
            (word >> 32) as u32
        })
    }
}

pub fn entry32() -> Entry {
    Entry {
        name: "trivium32".into(),
        width: 32,
        state_bits: 288,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 4.0,
        seeding: seeding(|seed| Trivium32 { cipher: seeded(seed), low_half: None }),
    }
}

pub fn entry64() -> Entry {
    Entry {
        name: "trivium64".into(),
        width: 64,
        state_bits: 288,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 7.0,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("trivium32", TESTINGRNG, &[0x200E_0819, 0xB0CF_93FF, 0x438D_D67A]),
    Answers::outputs("trivium64", TESTINGRNG, &[0x200E_0819_B0CF_93FF, 0x5C3F_D2A6_1B43_0716, 0x7673_3955_E797_76AE]),
];
