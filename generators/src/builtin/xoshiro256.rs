//! Blackman and Vigna's xoshiro256++ and xoshiro256** (2018 and 2019).

use super::seed_words;
use crate::answers::{Answers, RAND_CRATES};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[inline(always)]
fn next_state<W: Word<u64>>([a, b, c, d]: [W; 4]) -> [W; 4] {
    let (c, d) = (c ^ a, d ^ b);
    [a ^ d, b ^ c, c ^ (b << 17), d.rotate_left(45)]
}

#[derive(Clone)]
struct PlusPlus;

impl Recurrence<u64, 4> for PlusPlus {
    #[inline(always)]
    fn step<W: Word<u64>>(state @ [a, _, _, d]: [W; 4]) -> ([W; 4], W) {
        (next_state(state), (a + d).rotate_left(23) + a)
    }
}

#[derive(Clone)]
struct StarStar;

impl Recurrence<u64, 4> for StarStar {
    #[inline(always)]
    fn step<W: Word<u64>>(state @ [_, b, _, _]: [W; 4]) -> ([W; 4], W) {
        (next_state(state), (b * 5).rotate_left(7) * 9)
    }
}

pub fn plusplus_entry() -> Entry {
    Entry {
        name: "xoshiro256plusplus".into(),
        width: 64,
        state_bits: 256,
        jump: Jump::Polynomial,
        weakness: "none known",
        nanos_per_word: 0.17,
        seeding: seeding(|seed| Linear::new(PlusPlus, seed_words(seed))),
    }
}

pub fn starstar_entry() -> Entry {
    Entry {
        name: "xoshiro256starstar".into(),
        width: 64,
        state_bits: 256,
        jump: Jump::Polynomial,
        weakness: "multiplying its outputs by 57 undoes the scrambler and lays bare linear bits",
        nanos_per_word: 0.19,
        seeding: seeding(|seed| Linear::new(StarStar, seed_words(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs(
        "xoshiro256plusplus",
        RAND_CRATES,
        &[0x1CCB_5C29_369F_92F1, 0x47CF_3398_B308_75B9, 0x8CDE_43BB_9534_D242],
    ),
    Answers::outputs(
        "xoshiro256starstar",
        RAND_CRATES,
        &[0x5E6C_32D1_B95E_5D2F, 0xAEB5_A9ED_452E_6474, 0x07A8_E4A5_A0B7_B93D],
    ),
];

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use crate::testing::{SEED, agrees_with};

    #[test]
    fn agrees_with_rand_xoshiro() {
        let mut oracle = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(SEED);
        agrees_with("xoshiro256plusplus", || oracle.next_u64());
        let mut oracle = rand_xoshiro::Xoshiro256StarStar::seed_from_u64(SEED);
        agrees_with("xoshiro256starstar", || oracle.next_u64());
    }
}
