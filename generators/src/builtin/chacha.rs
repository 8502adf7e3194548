//! Bernstein's ChaCha (2008) with 8, 12 or 20 rounds, a 64-bit block counter and a zero nonce. The key is four seed
//! words. ChaCha12 is the `rand` crate's `StdRng`.

use chacha20::rand_core::SeedableRng;
use chacha20::rand_core::block::Generator as _;
use chacha20::variants::Legacy;
use chacha20::{ChaChaCore, Rounds};
use std::marker::PhantomData;

use super::seed_words;
use crate::answers::{Answers, RAND_CRATES};
use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct ChaCha<R> {
    key: [u8; 32],
    rounds: PhantomData<fn() -> R>,
}

/// The cipher blocks that the `chacha20` crate makes at once.
const BLOCKS: usize = 4;

impl<R: Rounds + 'static> Cipher for ChaCha<R> {
    const BLOCK_WORDS: usize = 16 * BLOCKS;

    fn blocks(&self, first: u64, words: &mut [u32]) {
        let mut core = ChaChaCore::<R, Legacy>::from_seed(self.key);
        core.set_block_pos(first.wrapping_mul(BLOCKS as u64));
        for slot in words.as_chunks_mut().0 {
            core.generate(slot);
        }
    }
}

pub fn entry<R: Rounds + 'static>() -> Entry {
    let rounds = 2 * R::COUNT;
    Entry {
        name: format!("chacha{rounds}"),
        width: 32,
        state_bits: 320,
        jump: Jump::Counter,
        weakness: "none known",
        nanos_per_word: 0.12 * rounds as f64,
        seeding: seeding(|seed| {
            counter_mode::<_, u32>(ChaCha::<R> { key: bytemuck::cast(seed_words::<4>(seed)), rounds: PhantomData })
        }),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("chacha8", RAND_CRATES, &[0xBF71_5DFD, 0x4ED4_40E8, 0xFC5C_3092]),
    Answers::outputs("chacha12", RAND_CRATES, &[0xEA1D_6E23, 0x1008_81EE, 0x74E4_6EA9]),
    Answers::outputs("chacha20", RAND_CRATES, &[0x3C37_9339, 0x3D0B_6117, 0x4FED_FDF3]),
];

#[cfg(test)]
mod tests {
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use crate::testing::{SEED, agrees_with};

    #[test]
    fn agrees_with_rand_chacha() {
        let key = bytemuck::cast(super::seed_words::<4>(SEED));
        let mut oracle = rand_chacha::ChaCha8Rng::from_seed(key);
        agrees_with("chacha8", || oracle.next_u64());
        let mut oracle = rand_chacha::ChaCha12Rng::from_seed(key);
        agrees_with("chacha12", || oracle.next_u64());
        let mut oracle = rand_chacha::ChaCha20Rng::from_seed(key);
        agrees_with("chacha20", || oracle.next_u64());
    }
}
