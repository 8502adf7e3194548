//! Linear complexity and rank over GF(2).
//!
//! A linear relation holds everywhere or nowhere, so these probes read only the first piece of each doubling.

use std::f64::consts::LN_2;

use rngcrush_math::gf2::{Shape, linear_complexities, ranks};

use super::evidence::Evidence;
use super::field::Field;
use super::probe::{Inbox, Probe};

/// The bits of 64 where sums and products leave linear structure: the ends of each half.
const EDGES: [usize; 8] = [0, 1, 2, 31, 32, 33, 62, 63];
/// From this word on, long sequences take the other bits in turn.
const EDGES_UNTIL: u64 = 1 << 21;
const SHORT: usize = 1 << 12;
/// With this many more rows than columns, one linear relation among the columns is a failure.
const SPARE_ROWS: usize = 64;
const MOST_COLUMNS: usize = 2048;

/// What a [`Linear`] probe computes.
#[derive(Clone, Copy)]
pub enum Measure {
    /// The linear complexity of short sequences, at every bit of numbers of this many words.
    EveryBit(usize),
    /// That of ever longer sequences, at eight bits of 64.
    LongSequences,
    /// The rank of a matrix filled with this field.
    Rank(Field),
}

pub struct Linear {
    measure: Measure,
    inbox: Inbox<Evidence>,
    found: Vec<Evidence>,
}

impl Linear {
    pub fn new(measure: Measure) -> Self {
        Self { measure, inbox: Inbox::new(), found: Vec::new() }
    }
}

impl Probe for Linear {
    fn scan(&self, start: u64, words: &[u32]) {
        if start.count_ones() > 1 {
            return;
        }
        let evidence = match self.measure {
            Measure::EveryBit(stride) => complexity(words, stride, &Vec::from_iter(0..32 * stride), SHORT),
            Measure::LongSequences => {
                let turn = |bit| 8 * bit + start.ilog2() as usize % 8;
                let positions = if start < EDGES_UNTIL { EDGES } else { std::array::from_fn(turn) };
                let longest = (start / 4).min(words.len() as u64) as usize;
                (longest > SHORT).then(|| complexity(words, 2, &positions, longest)).flatten()
            }
            Measure::Rank(field) => rank(words, field),
        };
        evidence.into_iter().for_each(|evidence| self.inbox.put(start, evidence));
    }

    fn judge(&mut self) -> Option<Evidence> {
        self.found.extend(self.inbox.take());
        Some(Evidence::strongest(self.found.iter().cloned())?.out_of(self.found.len()))
    }
}

/// Of the sequences of n bits, 2^min(2L − 1, 2n − 2L) have complexity L > 0 (Rueppel), so |2L − n| reaches d with
/// chance under 2^(2 − d).
pub fn complexity_ln_p(length: usize, complexity: usize) -> f64 {
    (2.0 - (2 * complexity).abs_diff(length) as f64) * LN_2
}

/// With c columns there are under 4 × 2^(d (c − d)) spaces of dimension d, and r rows annul each with chance 2^(−r d).
pub fn rank_ln_p(shape: Shape, rank: usize) -> f64 {
    (2.0 - ((shape.columns - rank) * (shape.rows - rank)) as f64) * LN_2
}

fn complexity(words: &[u32], stride: usize, positions: &[usize], longest: usize) -> Option<Evidence> {
    let length = (words.len() / stride).min(longest) / 64 * 64;
    if length == 0 {
        return None;
    }
    let mut bits = Vec::with_capacity(positions.len() * length / 64);
    for position in positions {
        let add = |packed: u64, number: &[u32]| packed << 1 | u64::from(number[position / 32] >> (position % 32) & 1);
        let runs = words[..length * stride].chunks(64 * stride);
        bits.extend(runs.map(|run| run.chunks_exact(stride).fold(0, add)));
    }
    let complexities = linear_complexities(&bits, length, positions.len());
    let distance = |index: usize| (2 * complexities[index]).abs_diff(length);
    let worst = (0..positions.len()).rev().max_by_key(|&index| distance(index))?;
    let finding = format!(
        "bit {} of {}-bit words: linear complexity {} in {length} bits, where chance gives {}",
        positions[worst],
        32 * stride,
        complexities[worst],
        length / 2
    );
    Some(Evidence { ln_p: complexity_ln_p(length, complexities[worst]), finding }.out_of(positions.len()))
}

fn rank(words: &[u32], field: Field) -> Option<Evidence> {
    let (width, per_word) = (field.bits as usize, 64 / field.bits as usize);
    let available = field.count(words.len()) * width;
    let columns = (64..=MOST_COLUMNS).rev().find(|&c| c % 64 == 0 && c * (c + SPARE_ROWS) <= available)?;
    let shape = Shape { rows: columns + SPARE_ROWS, columns, stride: columns };
    let pack = |word: usize| {
        (0..per_word).fold(0, |packed, at| packed | field.get(words, word * per_word + at) << (at * width))
    };
    let bits: Vec<u64> = (0..shape.rows * columns / 64).map(pack).collect();
    let rank = ranks(&bits, shape, 1)[0];
    let finding = format!("{field}: {columns} successive bits span only {rank} dimensions");
    Some(Evidence { ln_p: rank_ln_p(shape, rank), finding })
}
