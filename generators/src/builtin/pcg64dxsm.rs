//! O'Neill's PCG DXSM 128/64 (2019) with its 64-bit multiplier, which is numpy's `PCG64DXSM`, with the reference's
//! seeding procedure.

use super::seed_u128s;
use crate::answers::{Answers, RAND_CRATES};
use crate::engine::Word64;
use crate::engine::congruential::{Congruence, Lcg};
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u64 = 0xDA94_2042_E4DD_58B5;

#[derive(Clone)]
struct Dxsm {
    increment: u128,
}

impl Congruence for Dxsm {
    type State = u128;
    type Output = u64;
    const MULTIPLIER: u128 = MULTIPLIER as u128;

    fn increment(&self) -> u128 {
        self.increment
    }

    #[inline(always)]
    fn output<W: Word64>(high: W, low: W) -> W {
        let x = (high ^ (high >> 32)) * MULTIPLIER;
        (x ^ (x >> 48)) * (low | 1)
    }
}

fn seeded(seed: u64) -> Lcg<Dxsm> {
    let [start, stream] = seed_u128s(seed);
    let increment = stream << 1 | 1;
    Lcg::step_first(Dxsm { increment }, start.wrapping_add(increment))
}

pub fn entry() -> Entry {
    Entry {
        name: "pcg64dxsm".into(),
        width: 64,
        state_bits: 255,
        jump: Jump::Power,
        weakness: "none known",
        nanos_per_word: 0.3,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "pcg64dxsm",
    RAND_CRATES,
    &[0x6E3C_A60C_786A_8480, 0xB0E5_B1C3_6205_2A09, 0x7BEE_5430_9840_32E6],
)];

#[cfg(test)]
mod tests {
    use rand_pcg::rand_core::Rng;

    use crate::testing::{SEED, agrees_with};

    #[test]
    fn agrees_with_rand_pcg() {
        let [start, stream] = super::seed_u128s(SEED);
        let mut oracle = rand_pcg::Lcg128CmDxsm64::new(start, stream);
        agrees_with("pcg64dxsm", || oracle.next_u64());
    }
}
