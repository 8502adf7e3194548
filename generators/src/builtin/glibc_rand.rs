//! glibc's `rand()` after `srand` of the seed's low half: r(i) = r(i − 3) + r(i − 31) modulo 2^32, less its lowest
//! bit.

use crate::answers::Answers;
use crate::engine::Generator;
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

#[derive(Clone)]
struct Additive {
    /// r(i) is at i mod 32.
    ring: [u32; 32],
    /// The next i.
    index: usize,
}

impl Generator for Additive {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let value = self.behind(SHORT_LAG).wrapping_add(self.behind(LONG_LAG));
        self.ring[self.index % 32] = value;
        self.index = self.index.wrapping_add(1);
        value
    }

    /// Reduces t^outputs modulo t^31 − t^28 − 1, and adds up later states with those weights.
    fn jump(&mut self, outputs: u128) {
        let mut weights = [0u32; LONG_LAG];
        weights[0] = 1;
        for place in (0..128 - outputs.leading_zeros()).rev() {
            weights = square(weights, (outputs >> place) as usize & 1);
        }
        let (index, mut sum) = (self.index, [0u32; 32]);
        for weight in weights {
            for lag in 1..=LONG_LAG {
                let slot = &mut sum[index.wrapping_sub(lag) % 32];
                *slot = slot.wrapping_add(weight.wrapping_mul(self.behind(lag)));
            }
            self.next();
        }
        *self = Self { ring: sum, index };
    }
}

impl Additive {
    #[inline(always)]
    fn behind(&self, lag: usize) -> u32 {
        self.ring[self.index.wrapping_sub(lag) % 32]
    }
}

/// The square of a polynomial, times t^`shift`, modulo the characteristic one.
fn square(polynomial: [u32; LONG_LAG], shift: usize) -> [u32; LONG_LAG] {
    let mut product = [0u32; 2 * LONG_LAG];
    for (i, a) in polynomial.into_iter().enumerate() {
        for (slot, b) in product[i + shift..].iter_mut().zip(polynomial) {
            *slot = slot.wrapping_add(a.wrapping_mul(b));
        }
    }
    for i in (LONG_LAG..2 * LONG_LAG).rev() {
        for lag in [SHORT_LAG, LONG_LAG] {
            product[i - lag] = product[i - lag].wrapping_add(product[i]);
        }
    }
    std::array::from_fn(|i| product[i])
}

fn seeded(seed: u64) -> Packed<Additive> {
    let mut ring = [0; 32];
    let mut value = i64::from((seed as u32).max(1) as i32);
    for i in 0..LONG_LAG {
        // r(0) to r(2) come again as r(31) to r(33), and are read only there.
        ring[if i < SHORT_LAG { (i + LONG_LAG) % 32 } else { i }] = value as u32;
        value = (16807 * value).rem_euclid(i32::MAX.into());
    }
    Packed::top_bits(Additive { ring, index: 34 }.after(310), 31)
}

pub fn entry() -> Entry {
    Entry {
        name: "rand".into(),
        width: 31,
        state_bits: 992,
        jump: Jump::Polynomial,
        weakness: "each output is nearly the sum of two earlier ones: fails birthday spacings and gap tests",
        nanos_per_word: 1.0,
        seeding: seeding(seeded),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("rand", "glibc 2.36", &[0x403C_927F, 0x6B05_F72D, 0x2CB8_CC35])];
