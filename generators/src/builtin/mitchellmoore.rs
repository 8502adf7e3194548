//! testingRNG's additive generator on a table of 250 words. Despite its name it is not the (24, 55) generator in
//! Knuth's book: each step changes three entries.
//!
//! As there, the four positions are 32-bit counters taken modulo 250, so each leaps when it wraps, from about output
//! 2^32 on. That rules out a jump.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::engine::congruential::advance;
use crate::entry::{Entry, Jump, seeding};

const LENGTH: u32 = 250;

#[derive(Clone)]
struct MitchellMoore {
    table: Box<[u32; LENGTH as usize]>,
    steps: u32,
}

impl Generator for MitchellMoore {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.steps = self.steps.wrapping_add(1);
        let [a, b, c, d] = [250, 200, 103, 50].map(|start| (self.steps.wrapping_add(start) % LENGTH) as usize);
        for (to, from) in [(c, d), (b, c), (a, b)] {
            self.table[to] = self.table[to].wrapping_add(self.table[from]);
        }
        self.table[a]
    }
}

fn seeded(seed: u64) -> MitchellMoore {
    let value = |steps| advance(seed, 1_664_525, 1_013_904_223, steps) as u32;
    let mut table = Box::new(std::array::from_fn(|j| value(251 + j as u128)));
    table[0] <<= 1;
    table[1] |= 1;
    MitchellMoore { table, steps: 0 }
}

pub fn entry() -> Entry {
    Entry {
        name: "mitchellmoore".into(),
        width: 32,
        state_bits: 8032,
        jump: Jump::None,
        weakness: "additive, so its lowest bit is linear: fails PractRand at 1 KiB",
        nanos_per_word: 2.0,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("mitchellmoore", TESTINGRNG, &[0xE74B_A3F8, 0xD706_8B07, 0xE854_8ED0])];
