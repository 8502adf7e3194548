//! The tests, and the probes of each.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::collisions::Collisions;
use super::field::Field;
use super::gaps::Gaps;
use super::linear::{Linear, Measure};
use super::probe::{Probe, Share};
use super::spacings::{Points, Spacings};
use super::tuples::{Symbols, Tuples};

/// Tuples and gaps see every word of the first 16 MiB.
const WHOLE_UNTIL: u64 = 1 << 22;

/// One family of detectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Test {
    /// Berlekamp-Massey on single bit positions.
    LinearComplexity,
    /// Ranks of matrices of single bits, bytes and whole words.
    Rank,
    /// Hamming weights of neighbouring words.
    Weights,
    /// Hamming weights of neighbouring blocks.
    BlockWeights,
    /// Overlapping tuples of words modulo 3 and 5.
    Residues,
    /// Overlapping tuples of low bits and of high bits.
    Patterns,
    /// Gaps between equal 16-bit values.
    Gaps,
    /// Birthday spacings.
    Spacings,
    /// Birthday spacings of one word in many.
    DecimatedSpacings,
    /// Repeats of 32-bit and 64-bit values.
    Collisions,
}

/// Each test with its name, and what a failure suggests.
const TESTS: [(Test, &str, &str); 10] = [
    (
        Test::LinearComplexity,
        "linear-complexity",
        "a bit follows a linear recurrence, as in xorshift, the Mersenne Twister and the low bits of sums and products",
    ),
    (Test::Rank, "rank", "some bits are XORs of others: a linear generator with too little scrambling"),
    (
        Test::Weights,
        "weights",
        "the number of ones is biased or carries over between words: each step mixes the state too little",
    ),
    (
        Test::BlockWeights,
        "block-weights",
        "the number of ones carries over long distances: a large state that mixes slowly, or a drifting source",
    ),
    (Test::Residues, "residues", "words are nearly sums of rotated earlier words: too few rounds of add and rotate"),
    (Test::Patterns, "patterns", "these bits are biased, or partly predictable from the same bits of earlier words"),
    (Test::Gaps, "gaps", "values recur at favoured distances, as in lagged Fibonacci and subtract-with-borrow designs"),
    (Test::Spacings, "spacings", "successive outputs lie on a lattice, as those of congruential generators do"),
    (
        Test::DecimatedSpacings,
        "decimated-spacings",
        "outputs a power of two apart lie on a lattice: a truncated congruential generator, or a poorly mixed counter",
    ),
    (
        Test::Collisions,
        "collisions",
        "too few repeats mean a permutation of a state no wider than the output; too many, a small state, a short \
         cycle or a mixer that loses values",
    ),
];

impl Test {
    /// Every test, in the battery's order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        TESTS.iter().map(|row| row.0)
    }

    /// Its name in `--tests` and in records.
    pub fn name(self) -> &'static str {
        TESTS[self as usize].1
    }

    /// What a failure suggests about the generator.
    pub fn meaning(self) -> &'static str {
        TESTS[self as usize].2
    }

    /// Its probes, with room for `keys` 64-bit values to find collisions among.
    pub(super) fn probes(self, keys: usize) -> Vec<Box<dyn Probe>> {
        let (whole, low, high) = (Field::whole, Field::low, Field::high);
        match self {
            Self::LinearComplexity => {
                boxed([Measure::EveryBit(2), Measure::EveryBit(4), Measure::LongSequences].map(Linear::new))
            }
            Self::Rank => {
                let fields = [whole(32), low(1, 32), high(1, 32), low(8, 32), low(1, 64), low(8, 64), high(8, 64)];
                boxed(fields.map(|field| Linear::new(Measure::Rank(field))))
            }
            Self::Weights => self.tuples(&[
                (Symbols::Weights(whole(8)), 64),
                (Symbols::Weights(whole(16)), 32),
                (Symbols::Weights(whole(32)), 8),
                (Symbols::Weights(whole(64)), 4),
                (Symbols::Weights(low(8, 32)), 4),
                (Symbols::Weights(low(8, 64)), 8),
                (Symbols::Changes(whole(32), 1), 16),
                (Symbols::Changes(whole(64), 1), 4),
                (Symbols::Changes(whole(32), 32), 32),
                (Symbols::Changes(whole(64), 64), 32),
            ]),
            Self::BlockWeights => self.tuples(
                &[(4, 16), (16, 4), (64, 2), (256, 2), (1024, 2)]
                    .map(|(words, one_in)| (Symbols::BlockWeights(words), one_in)),
            ),
            Self::Residues => self.tuples(&[
                (Symbols::Modulo3(whole(8)), 64),
                (Symbols::Modulo3(whole(16)), 64),
                (Symbols::Modulo3(whole(32)), 8),
                (Symbols::Modulo3(whole(64)), 16),
                (Symbols::Modulo5(whole(8)), 64),
                (Symbols::Modulo5(whole(32)), 16),
            ]),
            Self::Patterns => self.tuples(&[
                (Symbols::Bits(whole(8)), 128),
                (Symbols::Bits(low(2, 8)), 128),
                (Symbols::Bits(low(2, 16)), 64),
                (Symbols::Bits(low(1, 32)), 32),
                (Symbols::Bits(low(2, 32)), 32),
                (Symbols::Bits(low(4, 32)), 32),
                (Symbols::Bits(high(2, 32)), 32),
                (Symbols::Bits(high(4, 32)), 32),
                (Symbols::Bits(low(1, 64)), 32),
                (Symbols::Bits(low(4, 64)), 32),
                (Symbols::Bits(high(4, 64)), 32),
            ]),
            Self::Gaps => boxed(
                [(whole(16), 256, 3), (high(16, 32), 128, 23), (high(16, 64), 128, 43)]
                    .map(|(field, one_in, phase)| Gaps::new(field, Share { whole_until: WHOLE_UNTIL, one_in, phase })),
            ),
            Self::Spacings => spacings(),
            Self::DecimatedSpacings => decimated_spacings(),
            // A flaw in the repeats of 32-bit values shows long before 1 GiB.
            Self::Collisions => {
                boxed([Collisions::new(whole(32), 1 << 18, 1 << 28), Collisions::new(whole(64), keys, u64::MAX)])
            }
        }
    }

    /// A probe for each kind of symbol, which in the long run sees one piece in so many.
    fn tuples(self, rows: &[(Symbols, u64)]) -> Vec<Box<dyn Probe>> {
        let probe = |(&(symbols, one_in), row): (&(Symbols, u64), u64)| {
            Tuples::new(symbols, Share { whole_until: WHOLE_UNTIL, one_in, phase: 7 * self as u64 + row })
        };
        boxed(rows.iter().zip(0..).map(probe))
    }
}

fn boxed<P: Probe + 'static>(probes: impl IntoIterator<Item = P>) -> Vec<Box<dyn Probe>> {
    probes.into_iter().map(|probe| Box::new(probe) as _).collect()
}

/// Points of 32 and 48 bits, in samples where chance gives 4 and 2 equal spacings, and points of 64 bits.
fn spacings() -> Vec<Box<dyn Probe>> {
    let mut probes = Vec::new();
    let mut add = |field: Field, dimensions: usize, count: usize, words_a_point: u64| {
        // One sample in each doubling, until that is less than the share.
        let point = dimensions as u64 * u64::from(field.unit / 32);
        let share = Share { whole_until: point * count as u64, one_in: words_a_point / point, phase: 0 };
        probes.push(Spacings::new(Points { field, dimensions, step: 1, count }, share));
    };
    for field in [Field::low, Field::high] {
        for (dimensions, unit) in [(2, 32), (4, 32), (8, 32), (1, 64), (2, 64), (4, 64), (8, 64)] {
            add(field(32 / dimensions as u32, unit), dimensions, 1 << 12, 4096);
        }
        for (dimensions, unit) in [(2, 32), (4, 32), (8, 32), (2, 64), (4, 64)] {
            add(field(48 / dimensions as u32, unit), dimensions, 1 << 17, 1024);
        }
    }
    for (count, words_a_point) in [(1 << 18, 2048), (1 << 22, 256)] {
        add(Field::whole(64), 1, count, words_a_point);
        add(Field::high(32, 64), 2, count, words_a_point);
    }
    boxed(probes)
}

/// A power of two as the step freezes the low bits of a congruential generator or a counter, and so exposes the rest.
fn decimated_spacings() -> Vec<Box<dyn Probe>> {
    let mut probes = Vec::new();
    let mut add = |field, dimensions: usize, step: u64, count: usize| {
        let point = 2 * step * dimensions as u64;
        let share = Share { whole_until: point * count as u64, one_in: (8192 / point).max(1), phase: 0 };
        probes.push(Spacings::new(Points { field, dimensions, step, count }, share));
    };
    for field in [Field::low, Field::high] {
        (2..=24).step_by(2).for_each(|power| add(field(4, 64), 8, 1 << power, 1 << 12));
        (3..=19).step_by(4).for_each(|power| add(field(40, 64), 1, 1 << power, 1 << 14));
    }
    boxed(probes)
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Test {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all()
            .find(|test| test.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| format!("hunt has no test {name:?}; its tests are {}", TESTS.map(|row| row.1).join(", ")))
    }
}
