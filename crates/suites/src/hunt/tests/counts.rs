//! The kernels against plain twins, at every SIMD level.

use std::collections::HashSet;

use rngcrush_core::PIECE;
use rngcrush_math::dispatch;
use rngcrush_math::simd::for_each_level;
use rngcrush_math::sort::Sorter;
use rngcrush_math::tally::Tally;

use super::{EVERYTHING, good_words};
use crate::hunt::collisions::Collisions;
use crate::hunt::evidence::Events;
use crate::hunt::field::Field;
use crate::hunt::gaps::{self, Table};
use crate::hunt::probe::{Probe, Share};
use crate::hunt::spacings::count_repeats;
use crate::hunt::tuples::{Symbols, Tuples};

#[test]
fn tuples_are_counted_as_bit_by_bit() {
    let words = good_words(1, 24 * 1024 + 256);
    let bit = |at: usize| u64::from(words[at / 32] >> (at % 32) & 1);
    let numbers = |unit: usize, low: usize, bits: usize| -> Vec<u64> {
        (0..words.len() * 32 / unit).map(|n| (0..bits).map(|at| bit(n * unit + low + at) << at).sum()).collect()
    };
    // The middle classes are the widest that binomial tables put under 0.56.
    let classes = |unit: usize, reach: u64, delay: usize| -> Vec<u64> {
        let usable = words.len() - if delay > 0 { 4 } else { 0 };
        let weight =
            |n| (n * unit..(n + 1) * unit).map(|at| bit(at) ^ if delay > 0 { bit(at + delay) } else { 0 }).sum();
        let half = unit as u64 / 2;
        let class = |weight: u64| u64::from(weight < half - reach) + 2 * u64::from(weight > half + reach);
        (0..usable * 32 / unit).map(weight).map(class).collect()
    };
    let modulo = |unit, modulus| numbers(unit, 0, unit).iter().map(|number| number % modulus).collect::<Vec<_>>();
    let cases = [
        (Symbols::Bits(Field::whole(8)), 256, 2, numbers(8, 0, 8)),
        (Symbols::Bits(Field::low(1, 32)), 2, 16, numbers(32, 0, 1)),
        (Symbols::Bits(Field::high(2, 16)), 4, 8, numbers(16, 14, 2)),
        (Symbols::Bits(Field::high(4, 64)), 16, 4, numbers(64, 60, 4)),
        (Symbols::Modulo3(Field::whole(64)), 3, 10, modulo(64, 3)),
        (Symbols::Modulo5(Field::whole(32)), 5, 6, modulo(32, 5)),
        (Symbols::Weights(Field::whole(8)), 3, 10, classes(8, 0, 0)),
        (Symbols::Weights(Field::whole(64)), 3, 10, classes(64, 2, 0)),
        (Symbols::Changes(Field::whole(32), 1), 3, 10, classes(32, 1, 1)),
        (Symbols::Changes(Field::whole(64), 64), 3, 10, classes(64, 2, 64)),
        (Symbols::BlockWeights(4), 3, 10, classes(128, 3, 0)),
    ];
    for (symbols, radix, length, plain) in cases {
        let mut expected = vec![0; usize::pow(radix, length)];
        for tuple in plain.windows(length as usize) {
            expected[tuple.iter().fold(0, |cell, &symbol| cell * radix + symbol as usize)] += 1;
        }
        for_each_level(|level| {
            let tuples = Tuples::new(symbols, EVERYTHING);
            tuples.scan(0, &words);
            assert!(tuples.counts() == expected, "{symbols} at {level}");
        });
    }
}

#[test]
fn gaps_are_counted_as_by_following_each_value() {
    let values: Vec<u16> = good_words(2, 5000).iter().map(|word| (word % 300) as u16).collect();
    let mut expected = [(); 3].map(|()| vec![(0, 0.0); values.len()]);
    for (at, value) in values.iter().enumerate() {
        for (table, ends_at_zero) in [(0, false), (1, true)] {
            for (distance, later) in values[at..].iter().enumerate().skip(1) {
                expected[table][distance].0 += u64::from(later == value);
                expected[table][distance].1 += 1.0 / 65536.0;
                if later == value || ends_at_zero && *later == 0 {
                    break;
                }
            }
        }
        if let Some(between) = values[at + 1..].iter().position(|&later| later == 0) {
            expected[2][between + 1].0 += u64::from(values[at + 1..][..between].contains(value));
            expected[2][between + 1].1 += (between + 1) as f64 / 65536.0;
        }
    }
    for_each_level(|level| {
        let mut tallies = [Tally::new(gaps::CELLS)];
        dispatch!(_ => gaps::count(&values, &mut tallies[0]));
        for (table, expected) in [Table::Gaps, Table::GapsWithoutZero, Table::BeforeZero].iter().zip(&expected) {
            let found = table.events(&tallies).into_iter().map(|events| (events.count, events.most));
            assert!(found.take(values.len()).eq(expected.iter().copied()), "{level}");
        }
    });
}

#[test]
fn equal_spacings_are_counted_as_by_a_set() {
    let mut points: Vec<u64> = good_words(3, 4096).iter().map(|word| u64::from(word >> 6)).collect();
    let mut found = Events::default();
    count_repeats(points.clone(), 26, &mut Sorter::default(), &mut found);
    points.sort_unstable();
    let distinct: HashSet<_> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(found.count > 100 && found.count == 4095 - distinct.len() as u64);
}

#[test]
fn every_kept_value_that_comes_again_is_a_repeat() {
    let words = good_words(4, 1 << 18);
    for_each_level(|level| {
        let mut collisions = Collisions::new(Field::whole(64), 1 << 16, u64::MAX);
        let repeats = [0, 1, 2].map(|round| {
            collisions.scan(round << 18, &words);
            collisions.settle();
            collisions.judge();
            collisions.repeats.count
        });
        // One of 2¹⁷ values in 256 is kept: 512, give or take 23.
        assert!(repeats[0] == 0 && repeats[1].abs_diff(512) < 90 && repeats[2] == 2 * repeats[1], "{level}");
    });
}

#[test]
fn a_share_is_whole_at_first_and_then_falls_to_its_floor() {
    let share = Share { whole_until: 8 * PIECE, one_in: 16, phase: 5 };
    let taken = |pieces: std::ops::Range<u64>| pieces.filter(|piece| share.takes(piece * PIECE, PIECE)).count();
    assert_eq!([0..8, 8..16, 32..64, 1024..2048].map(taken), [8, 4, 4, 64]);
}
