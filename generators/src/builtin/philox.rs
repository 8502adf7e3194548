//! Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011). The key is the seed, and the counter starts at 1: this is
//! numpy's `Philox(key=seed)`.

use crate::answers::{Answers, NUMPY};
use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Philox {
    key: [u64; 2],
}

impl Cipher for Philox {
    const BLOCK_WORDS: usize = 8;

    fn blocks(&self, mut count: u64, words: &mut [u32]) {
        for slot in words.chunks_exact_mut(Self::BLOCK_WORDS) {
            count = count.wrapping_add(1);
            let (mut x, mut key) = ([count, 0, 0, 0], self.key);
            for _ in 0..10 {
                let (low0, high0) = x[0].carrying_mul(0xD2E7_470E_E14C_6C93, 0);
                let (low2, high2) = x[2].carrying_mul(0xCA5A_8263_9512_1157, 0);
                x = [high2 ^ x[1] ^ key[0], low2, high0 ^ x[3] ^ key[1], low0];
                key = [key[0].wrapping_add(0x9E37_79B9_7F4A_7C15), key[1].wrapping_add(0xBB67_AE85_84CA_A73B)];
            }
            slot.copy_from_slice(bytemuck::cast_slice(&x));
        }
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "philox".into(),
        width: 64,
        state_bits: 384,
        jump: Jump::Counter,
        weakness: "none known",
        nanos_per_word: 1.0,
        seeding: seeding(|seed| counter_mode::<_, u64>(Philox { key: [seed, 0] })),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("philox", NUMPY, &[0xB90D_82E0_BD58_E7AA, 0xD9C1_FA7A_2F53_BB6D, 0x489F_044B_CEA7_3C77])];
