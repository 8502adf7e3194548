//! Matsumoto and Nishimura's MT19937 (1998), with its integer seeding of 2002 from the low half of the seed. That is
//! C++'s `std::mt19937`; Python seeds it in another way.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::twister::{Twist, Twister};
use crate::engine::{Generator, Word};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Mt19937;

impl Twist for Mt19937 {
    type Element = u32;
    const MIDDLE: usize = 397;

    #[inline(always)]
    fn twist<W: Word<u32>>(first: W, second: W, middle: W) -> W {
        let y = (first & !0x7FFF_FFFF) | (second & 0x7FFF_FFFF);
        let if_odd = second.splat(0) - (second & 1);
        middle ^ (y >> 1) ^ (if_odd & 0x9908_B0DF)
    }

    #[inline(always)]
    fn temper<W: Word<u32>>(y: W) -> W {
        let y = y ^ (y >> 11);
        let y = y ^ ((y << 7) & 0x9D2C_5680);
        let y = y ^ ((y << 15) & 0xEFC6_0000);
        y ^ (y >> 18)
    }
}

fn seeded(seed: u64) -> impl Generator {
    let state = (1..).scan(seed as u32, |x, i| {
        let next = (*x ^ (*x >> 30)).wrapping_mul(1_812_433_253).wrapping_add(i);
        Some(std::mem::replace(x, next))
    });
    Twister::<Mt19937>::generator(state)
}

pub fn entry() -> Entry {
    Entry {
        name: "mersennetwister".into(),
        width: 32,
        state_bits: 19937,
        jump: Jump::Polynomial,
        weakness: "every bit is linear: fails linear complexity tests",
        nanos_per_word: 0.11,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("mersennetwister", TESTINGRNG, &[0x3EED_06B3, 0xCBF8_68E2, 0x4B8E_D41F])];
