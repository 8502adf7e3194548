//! The tests for relations over GF(2), and the search for the relation behind a failure.

use std::f64::consts::LN_2;

use rngcrush_core::PValue;
use rngcrush_math::bits::window;
use rngcrush_math::dispatch;
use rngcrush_math::gf2::{Profile, Shape, linear_complexities, rank_probabilities, ranks};
use rngcrush_math::laws::binomial_at_least;

use super::measure::{Measured, exact};
use super::{Distinguisher, Rule};
use crate::nist::blocks::{complexity_classes, count_classes};
use crate::nist::value::Value;

/// A relation counts only if it holds for this many bits that the search did not see.
const HELD_BACK: usize = 64;
/// A relation is tried on no more bits or rows than this.
const MOST_CONFIRMED: usize = 10_000;
/// The search for a relation is plain elimination, which takes seconds beyond this size.
const LARGEST_EXPLAINED: usize = 8192;

/// The ranks of 32 × 32 matrices, in four classes. Paranoid's eight decimals are close enough at any length.
pub(super) fn small_ranks(bits: &[u64], length: usize) -> Value {
    let counts = count_classes::<4>(ranks(bits, Shape::square(32), length / 1024).into_iter().map(|rank| 32 - rank));
    Value::of_classes(&counts, &[0.288_788_09, 0.577_576_19, 0.128_350_26, 0.005_285_46], None)
}

/// The rank of one square matrix of each size from 64 up, made of the first bits.
pub(super) fn large_ranks(bits: &[u64], length: usize, rule: &Rule) -> Vec<Measured> {
    let (mut measured, mut is_explained) = (Vec::new(), false);
    for size in (6..).map(|power| 1 << power).take_while(|size| size * size <= length) {
        let deficit = size - ranks(bits, Shape::square(size), 1)[0];
        let value = Measured::new(format!("{size} * {size}"), exact((size - deficit) as f64, deficit_tail(deficit)));
        let wanted = !is_explained && size <= LARGEST_EXPLAINED;
        let value = value.explained(rule, || wanted.then(|| dependence(bits, length, size))?);
        is_explained |= value.distinguisher.is_some();
        measured.push(value);
    }
    measured
}

/// The chance of a deficit this large or larger, to the six digits that Paranoid has.
fn deficit_tail(deficit: usize) -> PValue {
    let chances = rank_probabilities(64, 64);
    if deficit > 30 {
        return PValue::from_ln(-chances[64].ln() - (deficit * deficit) as f64 * LN_2);
    }
    PValue::new(format!("{:.5e}", chances[..=64 - deficit].iter().sum::<f64>()).parse().expect("it is a number"))
}

/// Rows that sum to zero wherever they start, or else columns that sum to zero in every row.
fn dependence(bits: &[u64], length: usize, width: usize) -> Option<Distinguisher> {
    let (words, available) = (width / 64, length / width);
    let row = |index: usize| &bits[index * words..][..words];
    let rows = first_dependence((0..width).map(|index| row(index).to_vec())).and_then(|rows| {
        let confirmed = (available - 1 - rows.last()?).min(HELD_BACK);
        let vanishes = |shift| (0..words).all(|i| rows.iter().fold(0, |sum, index| sum ^ row(index + shift)[i]) == 0);
        (confirmed > 0 && (1..=confirmed).all(vanishes)).then_some(Distinguisher::Rows { width, rows, confirmed })
    });
    rows.or_else(|| {
        let searched = (available - HELD_BACK).min(width + HELD_BACK);
        let columns = first_dependence((0..width).map(|column| gather(bits, [column], width, searched)))?;
        let confirmed = (available - searched).min(MOST_CONFIRMED);
        let vanishes = |index| columns.iter().fold(0, |sum, &column| sum ^ bit(row(index), column)) == 0;
        let holds = (searched..searched + confirmed).all(vanishes);
        holds.then_some(Distinguisher::Columns { width, columns, confirmed })
    })
}

/// The first of the `vectors` that is a sum of earlier ones, with those.
fn first_dependence(vectors: impl ExactSizeIterator<Item = Vec<u64>>) -> Option<Vec<usize>> {
    let count = vectors.len();
    let mut pivots: Vec<(usize, Vec<u64>)> = Vec::new();
    for (index, mut vector) in vectors.enumerate() {
        // The vector is followed by the set of the given ones whose sum it is.
        let words = vector.len();
        vector.resize(words + count.div_ceil(64), 0);
        vector[words + index / 64] = 1 << (63 - index % 64);
        dispatch!(_ => for (place, pivot) in &pivots {
            if bit(&vector, *place) == 1 {
                vector.iter_mut().zip(pivot).for_each(|(word, other)| *word ^= other);
            }
        });
        match vector[..words].iter().position(|&word| word != 0) {
            Some(word) => pivots.push((64 * word + vector[word].leading_zeros() as usize, vector)),
            None => return Some((0..=index).filter(|&i| bit(&vector[words..], i) == 1).collect()),
        }
    }
    None
}

/// The linear complexities of blocks: by classes, and by how rare they are together.
pub(super) fn block_complexities(bits: &[u64], length: usize, block: usize) -> Vec<Measured> {
    let complexities = linear_complexities(bits, block, length / block);
    let classes = complexity_classes(&complexities, block);
    let extremes = extremes(complexities.iter().map(|&complexity| rarity(block, complexity)));
    vec![Measured::new("distribution", classes.without_slip()), Measured::new("extreme values", extremes)]
}

/// The linear complexities of the `step` sequences of every `step`th bit, each of at most `most` bits.
pub(super) fn scatter(bits: &[u64], length: usize, (step, most): (usize, usize), rule: &Rule) -> Measured {
    let kept = length.min(step * most);
    let (size, longer) = (kept / step, kept % step);
    let complexities = |positions: std::ops::Range<usize>, size| {
        linear_complexities(&gather(bits, positions.clone(), step, size), size, positions.len())
    };
    let rarities = |positions, size| complexities(positions, size).into_iter().map(move |found| rarity(size, found));
    let value = extremes(rarities(0..longer, size + 1).chain(rarities(longer..step, size)));
    Measured::new("result", value).explained(rule, || {
        let searched = size.checked_sub(HELD_BACK).filter(|&searched| searched > 0)?;
        let (position, _) = complexities(0..step, searched).into_iter().enumerate().min_by_key(|&(_, found)| found)?;
        let all = (length / step).min(searched + MOST_CONFIRMED);
        let sequence = gather(bits, [position], step, all);
        let profile = Profile::of(&sequence, searched);
        let has_term = |&lag: &usize| profile.recurrence[lag / 64] >> (lag % 64) & 1 == 1;
        let lags: Vec<_> = (0..64 * profile.recurrence.len()).filter(has_term).collect();
        let sums = |k: usize| lags.iter().fold(0, |sum, lag| sum ^ window(&sequence, k - lag));
        let holds = (searched..all).step_by(64).all(|k| sums(k).leading_zeros() as usize >= (all - k).min(64));
        let (start, confirmed) = (profile.complexity(), all - searched);
        holds.then_some(Distinguisher::Recurrence { position, step, lags, start, confirmed })
    })
}

/// The x for which a block of `length` bits has this complexity with chance 2⁻ˣ. It is geometric.
fn rarity(length: usize, complexity: usize) -> u64 {
    (if complexity == 0 {
        length
    } else if 2 * complexity <= length {
        length + 1 - 2 * complexity
    } else {
        2 * complexity - length
    }) as u64
}

/// The sum of the rarities is the number of tosses of a coin that give one head for each block.
fn extremes(rarities: impl Iterator<Item = u64>) -> Value {
    let (blocks, tosses) = rarities.fold((0, 0), |(blocks, tosses), rarity| (blocks + 1, tosses + rarity));
    exact(tosses as f64, binomial_at_least(tosses - 1, 0.5, tosses - blocks))
}

#[inline(always)]
fn bit(bits: &[u64], position: usize) -> u64 {
    bits[position / 64] >> (63 - position % 64) & 1
}

/// For each of the `starts`, `count` bits that are `step` apart; all end to end.
fn gather(bits: &[u64], starts: impl IntoIterator<Item = usize>, step: usize, count: usize) -> Vec<u64> {
    let (mut gathered, mut word, mut filled) = (Vec::new(), 0, 0);
    for start in starts {
        for k in 0..count {
            (word, filled) = (word << 1 | bit(bits, start + k * step), filled + 1);
            if filled == 64 {
                gathered.push(word);
                filled = 0;
            }
        }
    }
    gathered.extend((filled > 0).then(|| word << (64 - filled)));
    gathered
}
