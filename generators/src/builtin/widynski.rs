//! Widynski's middle-square Weyl sequence generator (2017). The paper asks for an irregular increment; as in
//! testingRNG, it is nearly the raw seed.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct MiddleSquare {
    x: u64,
    weyl: u64,
    increment: u64,
}

impl Generator for MiddleSquare {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.weyl = self.weyl.wrapping_add(self.increment);
        self.x = self.x.wrapping_mul(self.x).wrapping_add(self.weyl).rotate_left(32);
        self.x as u32
    }
}

fn seeded(seed: u64) -> MiddleSquare {
    let odd = seed | 1;
    MiddleSquare { x: 0, weyl: 0, increment: if odd >> 32 == 0 { odd << 32 | odd } else { odd } }
}

pub fn entry() -> Entry {
    Entry {
        name: "widynski".into(),
        width: 32,
        state_bits: 191,
        jump: Jump::None,
        weakness: "seeds 2k and 2k + 1 give one stream, and regular seeds begin with patterns",
        nanos_per_word: 1.0,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("widynski", TESTINGRNG, &[0x00BC_614F, 0x2383_39FF, 0xAB20_78D3])];
