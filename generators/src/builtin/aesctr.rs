//! AES-128 (FIPS 197) in counter mode. The key is the seed and block n is the encryption of n, both little-endian and
//! padded with zeros.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Block};

use crate::engine::counter::count_into;
use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

impl Cipher for Aes128Enc {
    const BLOCK_WORDS: usize = 4;

    fn blocks(&self, first: u64, words: &mut [u32]) {
        count_into(words, first);
        self.encrypt_blocks(Block::slice_as_chunks_mut(bytemuck::cast_slice_mut(words)).0);
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "aesctr".into(),
        width: 64,
        state_bits: 192,
        jump: Jump::Counter,
        weakness: "none known",
        nanos_per_word: 1.0,
        seeding: seeding(|seed| counter_mode::<_, u64>(Aes128Enc::new(&u128::from(seed).to_le_bytes().into()))),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::known_answers;

    /// From compiling the header in Daniel Lemire's testingRNG, commit 2794294.
    #[test]
    fn agrees_with_testingrng() {
        known_answers("aesctr", [0x5E5B_549E_6233_5181, 0xA039_FFE3_1CD4_019C, 0x8D1D_A084_F2BA_8132]);
    }
}
