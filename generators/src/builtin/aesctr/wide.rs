//! Counter mode with the vector AES instructions, which keeps the counts in registers. The `aes` crate passes them
//! through memory, and takes three times as long.

use std::arch::x86_64::*;
use std::mem::transmute;

use aes::Block;
use aes::hazmat::{cipher_round, inv_mix_columns};
use bytemuck::cast;

#[derive(Clone)]
pub struct RoundKeys([[u32; 4]; 11]);

impl RoundKeys {
    /// The key expansion of FIPS 197.
    pub fn new(key: [u8; 16]) -> Self {
        let mut keys = [cast::<_, [u32; 4]>(key); 11];
        for (round, constant) in [1, 2, 4, 8, 16, 32, 64, 128, 0x1B, 0x36].into_iter().enumerate() {
            let mut word = substituted(keys[round][3].rotate_right(8)) ^ constant;
            keys[round + 1] = keys[round].map(|previous| {
                word ^= previous;
                word
            });
        }
        Self(keys)
    }

    /// Encrypts `first`, `first + 1` and so on into as many of `blocks` as it can do fast, and says how many.
    pub fn encrypt_counts(&self, first: u64, blocks: &mut [[u8; 16]]) -> usize {
        let level = rngcrush_math::simd::level();
        if !is_x86_feature_detected!("vaes") {
            0
        } else if level.as_avx512().is_some() {
            // SAFETY: the processor has VAES and AVX-512.
            unsafe { encrypt_512(self, first, blocks) }
        } else if level.as_avx2().is_some() {
            // SAFETY: the processor has VAES and AVX2.
            unsafe { encrypt_256(self, first, blocks) }
        } else {
            0
        }
    }
}

/// The S-box of each byte. With four equal columns, a round is SubBytes and MixColumns alone.
fn substituted(word: u32) -> u32 {
    let mut block = Block::from(cast::<_, [u8; 16]>([word; 4]));
    cipher_round(&mut block, &Block::default());
    inv_mix_columns(&mut block);
    cast::<_, [u32; 4]>(block.0)[0]
}

/// Enough independent vectors to hide the latency of a round.
const VECTORS: usize = 8;

macro_rules! encrypt {
    ($name:ident, $features:literal, $vector:ty, $add:ident, $xor:ident, $round:ident, $last_round:ident) => {
        #[target_feature(enable = $features)]
        fn $name(keys: &RoundKeys, first: u64, blocks: &mut [[u8; 16]]) -> usize {
            const BLOCKS: usize = size_of::<$vector>() / 16;
            type Blocks = [[u8; 16]; BLOCKS];
            // SAFETY: both types are plain bytes, of one size.
            let vector = |blocks| unsafe { transmute::<Blocks, $vector>(blocks) };
            // SAFETY: likewise.
            let bytes = |vector| unsafe { transmute::<$vector, Blocks>(vector) };

            let stride = vector([(BLOCKS as u128).to_le_bytes(); BLOCKS]);
            let mut counts = vector(std::array::from_fn(|i| u128::from(first.wrapping_add(i as u64)).to_le_bytes()));
            let groups = blocks.as_chunks_mut::<{ VECTORS * BLOCKS }>().0;
            for group in groups.iter_mut() {
                let key = |round: usize| vector([cast(keys.0[round]); BLOCKS]);
                let mut states = [counts; VECTORS];
                for state in &mut states {
                    *state = $xor(counts, key(0));
                    counts = $add(counts, stride);
                }
                for round in 1..10 {
                    for state in &mut states {
                        *state = $round(*state, key(round));
                    }
                }
                for (slot, state) in group.as_chunks_mut().0.iter_mut().zip(states) {
                    *slot = bytes($last_round(state, key(10)));
                }
            }
            groups.as_flattened().len()
        }
    };
}

encrypt!(
    encrypt_512,
    "vaes,avx512f",
    __m512i,
    _mm512_add_epi64,
    _mm512_xor_si512,
    _mm512_aesenc_epi128,
    _mm512_aesenclast_epi128
);
encrypt!(
    encrypt_256,
    "vaes,avx2",
    __m256i,
    _mm256_add_epi64,
    _mm256_xor_si256,
    _mm256_aesenc_epi128,
    _mm256_aesenclast_epi128
);
