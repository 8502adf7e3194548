//! AES-128 (FIPS 197) in counter mode. The key is the seed and block n is the encryption of n, both little-endian and
//! padded with zeros.

#[cfg(target_arch = "x86_64")]
mod wide;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Block};

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct AesCtr {
    cipher: Aes128Enc,
    #[cfg(target_arch = "x86_64")]
    wide: wide::RoundKeys,
}

impl AesCtr {
    fn seeded(seed: u64) -> Self {
        let key = u128::from(seed).to_le_bytes();
        Self {
            cipher: Aes128Enc::new(&key.into()),
            #[cfg(target_arch = "x86_64")]
            wide: wide::RoundKeys::new(key),
        }
    }
}

impl Cipher for AesCtr {
    const BLOCK_WORDS: usize = 4;

    fn blocks(&self, first: u64, words: &mut [u32]) {
        let blocks: &mut [[u8; 16]] = bytemuck::cast_slice_mut(words);
        #[cfg(target_arch = "x86_64")]
        let done = self.wide.encrypt_counts(first, blocks);
        #[cfg(not(target_arch = "x86_64"))]
        let done = 0;
        for (i, block) in blocks.iter_mut().enumerate().skip(done) {
            *block = u128::from(first.wrapping_add(i as u64)).to_le_bytes();
        }
        self.cipher.encrypt_blocks(Block::cast_slice_from_core_mut(&mut blocks[done..]));
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "aesctr".into(),
        width: 64,
        state_bits: 192,
        jump: Jump::Counter,
        weakness: "none known",
        nanos_per_word: 0.2,
        seeding: seeding(|seed| counter_mode::<_, u64>(AesCtr::seeded(seed))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("aesctr", TESTINGRNG, &[0x5E5B_549E_6233_5181, 0xA039_FFE3_1CD4_019C, 0x8D1D_A084_F2BA_8132])];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::SEED;

    #[test]
    fn every_level_agrees_with_the_aes_crate() {
        let generator = AesCtr::seeded(SEED);
        rngcrush_math::simd::for_each_level(|level| {
            for (first, count) in [(0, 1), (5, 31), (u64::from(u32::MAX) - 9, 64), (u64::MAX - 20, 101)] {
                let mut words = vec![0; 4 * count];
                generator.blocks(first, &mut words);
                for (i, found) in words.chunks(4).enumerate() {
                    let mut block = Block::from(u128::from(first.wrapping_add(i as u64)).to_le_bytes());
                    generator.cipher.encrypt_block(&mut block);
                    assert_eq!(bytemuck::cast_slice::<_, u8>(found), block.0, "block {i} after {first} at {level}");
                }
            }
        });
    }
}
