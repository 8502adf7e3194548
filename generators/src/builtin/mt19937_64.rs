//! Nishimura's 64-bit Mersenne Twister (2000), with its integer seeding. That is C++'s `std::mt19937_64`.

use crate::answers::{Answers, RAND_CRATES};
use crate::engine::twister::{Twist, Twister};
use crate::engine::{Generator, Word};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Mt19937_64;

impl Twist for Mt19937_64 {
    type Element = u64;
    const MIDDLE: usize = 156;

    #[inline(always)]
    fn twist<W: Word<u64>>(first: W, second: W, middle: W) -> W {
        let y = (first & !0x7FFF_FFFF) | (second & 0x7FFF_FFFF);
        let if_odd = second.splat(0) - (second & 1);
        middle ^ (y >> 1) ^ (if_odd & 0xB502_6F5A_A966_19E9)
    }

    #[inline(always)]
    fn temper<W: Word<u64>>(y: W) -> W {
        let y = y ^ ((y >> 29) & 0x5555_5555_5555_5555);
        let y = y ^ ((y << 17) & 0x71D6_7FFF_EDA6_0000);
        let y = y ^ ((y << 37) & 0xFFF7_EEE0_0000_0000);
        y ^ (y >> 43)
    }
}

fn seeded(seed: u64) -> impl Generator {
    let state = (1..).scan(seed, |x, i| {
        let next = (*x ^ (*x >> 62)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(i);
        Some(std::mem::replace(x, next))
    });
    Twister::<Mt19937_64>::generator(state)
}

pub fn entry() -> Entry {
    Entry {
        name: "mt19937-64".into(),
        width: 64,
        state_bits: 19937,
        jump: Jump::Polynomial,
        weakness: "every bit is linear: fails linear complexity tests",
        nanos_per_word: 0.22,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "mt19937-64",
    RAND_CRATES,
    &[0x6739_2CB3_10FF_6334, 0xFB3F_4B57_6FE2_5A14, 0x6D40_5AD7_7268_DA43],
)];

#[cfg(test)]
mod tests {
    use crate::testing::{SEED, agrees_with};

    #[test]
    fn agrees_with_rand_mt() {
        let mut oracle = rand_mt::Mt64::new(SEED);
        agrees_with("mt19937-64", || oracle.next_u64());
    }
}
