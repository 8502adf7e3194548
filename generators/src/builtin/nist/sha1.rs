//! The generator of FIPS 186 that NIST calls G-SHA1: G is one SHA-1 compression of a 160-bit key followed by zeros,
//! and the next key is key + G + 1. NIST's program takes words to be 32 bits wide, and on 64-bit Linux gives mostly
//! zeros.

use super::hex;
use crate::answers::Answers;
use crate::engine::Generator;
use crate::engine::blocks::{BlockGenerator, Blocks};
use crate::entry::{Entry, Jump, seeding};

const START: &str = "ec822a619d6ed5d9492218a7a4c5b15d57c61601";
const INITIAL_HASH: [u32; 5] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0];

/// The key, highest word first.
#[derive(Clone)]
struct GSha1([u32; 5]);

impl BlockGenerator for GSha1 {
    fn append(&mut self, bytes: &mut Vec<u8>) {
        let (mut hash, mut block) = (INITIAL_HASH, [0; 64]);
        block[..20].copy_from_slice(self.0.map(u32::to_be_bytes).as_flattened());
        sha1::block_api::compress(&mut hash, &[block]);
        bytes.extend(hash.map(u32::to_be_bytes).as_flattened());
        let mut carry = true;
        for (key, word) in self.0.iter_mut().zip(hash).rev() {
            (*key, carry) = key.carrying_add(word, carry);
        }
    }
}

fn seeded(seed: u64) -> impl Generator {
    let key = (hex(START) + seed).to_be_bytes();
    Blocks::new(GSha1(std::array::from_fn(|i| u32::from_be_bytes(key.as_chunks().0[i]))))
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-sha1".into(),
        width: 8,
        state_bits: 160,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 9.0,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::bytes(
    "nist-sha1",
    "NIST's sts 2.1.2, rebuilt with 32-bit words",
    0,
    "f1ebcadc0afaab5acddb42d438ba9258783d3f7b2c88bb42bdcac92f632fc077",
)];
