//! Działa's Collatz-Weyl generator with 128-bit outputs and 64-bit accumulators (2023).

use super::seed_u128s;
use super::splitmix63::odd_increment;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct CollatzWeyl {
    x: u128,
    sum: u64,
    weyl: u64,
    increment: u64,
}

impl Generator for CollatzWeyl {
    type Output = u128;

    #[inline(always)]
    fn next(&mut self) -> u128 {
        self.sum = self.sum.wrapping_add(self.x as u64);
        self.weyl = self.weyl.wrapping_add(self.increment);
        self.x = (self.x | 1).wrapping_mul((self.sum >> 1).into()) ^ u128::from(self.weyl);
        u128::from(self.sum >> 48) ^ self.x
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "CG128_64".into(),
        width: 128,
        state_bits: 319,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 0.39,
        seeding: seeding(|seed| CollatzWeyl {
            x: seed_u128s::<1>(seed)[0] | 1,
            sum: 0,
            weyl: 0,
            increment: odd_increment(seed, 2),
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "CG128_64",
    TESTINGRNG,
    &[
        0x89DE_F110_E663_F0C9_2B1C_1C21_6DF0_86C4,
        0xA9AC_E323_D747_4B15_4F0E_3C94_78D8_D9FF,
        0x7F3C_C1C8_C21E_924D_204F_88B6_67F5_BD81,
    ],
)];
