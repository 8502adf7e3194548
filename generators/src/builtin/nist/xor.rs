//! NIST's exclusive-or generator: b(i) = b(i − 1) ⊕ b(i − 127), beginning with its 127 starting bits. NIST's program
//! loses those bits, and opens with 254 ones.

use crate::answers::{Answers, MODEL};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

const START: u128 = 0x0B6C_8BC9_4DDA_2057_F521_5B00_2617_3FE7;

/// The next 127 bits, the first highest.
#[derive(Clone)]
struct Xor(u128);

impl Generator for Xor {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let output = (self.0 >> 95) as u32;
        // Each new bit is the latest old one plus the oldest bits so far.
        let sums = [1, 2, 4, 8, 16].into_iter().fold(output, |bits, gap| bits ^ (bits >> gap));
        let latest = (self.0 as u32 & 1).wrapping_neg();
        self.0 = (self.0 << 32 | u128::from(sums ^ latest)) & (u128::MAX >> 1);
        output.swap_bytes()
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "nist-xor".into(),
        width: 8,
        state_bits: 127,
        jump: Jump::None,
        weakness: "linear with three terms: fails rank, linear complexity and many other tests",
        nanos_per_word: 2.0,
        seeding: seeding(|seed| Xor(START ^ u128::from(seed))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::bytes("nist-xor", MODEL, 0, "16d917929bb440afea42b6004c2e7fcfc923ca39da4f019567064800ef975515")];
