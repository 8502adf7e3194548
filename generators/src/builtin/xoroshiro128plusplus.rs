//! Blackman and Vigna's xoroshiro128++ (2019).

use super::seed_words;
use crate::answers::{Answers, RAND_CRATES};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xoroshiro128PlusPlus;

impl Recurrence<u64, 2> for Xoroshiro128PlusPlus {
    #[inline(always)]
    fn step<W: Word<u64>>([a, b]: [W; 2]) -> ([W; 2], W) {
        let t = a ^ b;
        ([a.rotate_left(49) ^ t ^ (t << 21), t.rotate_left(28)], (a + b).rotate_left(17) + a)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xoroshiro128plusplus".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Polynomial,
        weakness: "none known",
        nanos_per_word: 0.12,
        seeding: seeding(|seed| Linear::new(Xoroshiro128PlusPlus, seed_words(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "xoroshiro128plusplus",
    RAND_CRATES,
    &[0xBA6A_A396_4171_D07C, 0xA7FE_FCAF_85C0_F859, 0x783F_83A2_0DD1_2611],
)];

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use crate::testing::{SEED, agrees_with};

    #[test]
    fn agrees_with_rand_xoshiro() {
        let mut oracle = rand_xoshiro::Xoroshiro128PlusPlus::seed_from_u64(SEED);
        agrees_with("xoroshiro128plusplus", || oracle.next_u64());
    }
}
