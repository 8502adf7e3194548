//! L'Ecuyer's combined multiple recursive generator (1999). Its values run from 1 to 2^32 − 209, which is no power of
//! two: the stream has those up to 2^31, less one.

use super::seed_words;
use crate::Packer;
use crate::engine::Generator;
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

const M1: i64 = 4_294_967_087;
const M2: i64 = 4_294_944_443;

#[derive(Clone)]
struct Mrg32k3a {
    x: [i64; 3],
    y: [i64; 3],
}

impl Generator for Mrg32k3a {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let Self { x: [x0, x1, x2], y: [y0, y1, y2] } = *self;
        let x3 = (1_403_580 * x1 - 810_728 * x0).rem_euclid(M1);
        let y3 = (527_612 * y2 - 1_370_589 * y0).rem_euclid(M2);
        *self = Self { x: [x1, x2, x3], y: [y1, y2, y3] };
        (x3 - y3 - 1).rem_euclid(M1) as u32
    }
}

fn seeded(seed: u64) -> Packed<Mrg32k3a> {
    let [a, b, c, d, e, f] = seed_words(seed);
    let nonzero = |words: [u64; 3], modulus: i64| words.map(|word| 1 + (word % (modulus as u64 - 1)) as i64);
    Packed::new(Mrg32k3a { x: nonzero([a, b, c], M1), y: nonzero([d, e, f], M2) }, Packer::with_range(M1 as u64))
}

pub fn entry() -> Entry {
    Entry {
        name: "mrg32k3a".into(),
        width: 31,
        state_bits: 192,
        jump: Jump::None,
        weakness: "none known; its range is no power of two, so half of its values are rejected",
        nanos_per_word: 20.0,
        seeding: seeding(seeded),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first values of the default stream of L'Ecuyer's RngStreams package.
    #[test]
    fn agrees_with_rngstreams() {
        let mut generator = Mrg32k3a { x: [12345; 3], y: [12345; 3] };
        for expected in [0.127_011_122_0, 0.318_527_565_4, 0.309_186_015_6] {
            let value = f64::from(generator.next() + 1) / (M1 + 1) as f64;
            assert!((value - expected).abs() < 1e-10, "{value}");
        }
    }
}
