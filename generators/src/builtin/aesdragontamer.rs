//! Two AES rounds over a pair of Weyl counters, as in testingRNG. Each count gives 256 bits: one round of encryption,
//! then one more, and beside that one of decryption.

use aes::Block;
use aes::hazmat::{Block8, cipher_round_par, equiv_inv_cipher_round_par};

use super::seed_words;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

/// The round key, and the increments of the two counters.
const KEY: [u64; 2] = [0x110D_0B07_0503_0201, 0x2F2B_2925_1F1D_1713];

#[derive(Clone)]
struct DragonTamer([u64; 2]);

/// The counts that the `aes` crate's rounds take at once.
const COUNTS: usize = 8;

impl Cipher for DragonTamer {
    const BLOCK_WORDS: usize = 8 * COUNTS;

    fn blocks(&self, first: u64, words: &mut [u32]) {
        let block = |halves: [u64; 2]| Block::from(bytemuck::cast::<_, [u8; 16]>(halves));
        let keys = Block8::from_fn(|_| block(KEY));
        let mut count = first.wrapping_mul(COUNTS as u64);
        for slot in words.chunks_exact_mut(Self::BLOCK_WORDS) {
            let mut encrypted = Block8::from_fn(|_| {
                count = count.wrapping_add(1);
                block([0, 1].map(|half| self.0[half].wrapping_add(KEY[half].wrapping_mul(count))))
            });
            cipher_round_par(&mut encrypted, &keys);
            let mut decrypted = encrypted;
            cipher_round_par(&mut encrypted, &keys);
            equiv_inv_cipher_round_par(&mut decrypted, &keys);
            for (i, pair) in bytemuck::cast_slice_mut::<_, [[u8; 16]; 2]>(slot).iter_mut().enumerate() {
                *pair = [encrypted[i].0, decrypted[i].0];
            }
        }
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "aesdragontamer".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Counter,
        weakness: "two rounds only, so it is no cipher",
        nanos_per_word: 0.61,
        seeding: seeding(|seed| {
            let [high, low] = seed_words(seed);
            counter_mode::<_, u64>(DragonTamer([low, high]))
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "aesdragontamer",
    TESTINGRNG,
    &[0xB0C0_238F_47CD_AA10, 0x682B_5261_2410_C908, 0x2EE3_D570_6FCF_2286],
)];
