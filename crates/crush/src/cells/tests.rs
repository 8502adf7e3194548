//! The ways to find cells against plain twins, and the families on streams that they must fail.

use rngcrush_core::testing::{degenerate, good, good_word, read_once};
use rngcrush_core::{Outcome, PValue};
use rngcrush_math::simd::for_each_level;

use super::*;
use crate::Family;
use crate::families::{BirthdaySpacings, Collision, CollisionOver, CollisionPermut, Permutation, SerialOver};

/// Numbers of points on and beside a vector and a batch.
const COUNTS: [usize; 8] = [0, 1, 15, 16, 17, 1024, 1025, 2100];

fn words(len: usize) -> Vec<u32> {
    (0..len as u64).map(|index| good_word(3, index)).collect()
}

fn assert_cells(points: &impl Points, words: &[u32], expected: &[u64]) {
    for_each_level(|level| {
        let mut cells = Vec::new();
        points.find_cells(words, &mut |batch| cells.extend_from_slice(batch));
        assert!(cells == expected, "{} words in {} dimensions, {level}", words.len(), points.dimension());
    });
}

fn plain_cell(point: &[u32], r: u32, d: u64) -> u64 {
    point.iter().fold(0, |cell, &word| cell * d + ((u64::from(word << r) * d) >> 32))
}

#[test]
fn a_cell_has_one_digit_for_each_word() {
    let grids = [(0, 31, 2), (3, 21, 3), (14, 16, 4), (7, 9, 7), (26, 4, 16), (30, 3, 14), (28, 2, 21), (31, 1, 64)];
    for (r, bits, t) in grids {
        let grid = Grid::new(r, 1 << bits, t as u32);
        for count in COUNTS {
            let words = words(count * t);
            let cell = |point| plain_cell(point, r, 1 << bits);
            assert_cells(&grid, &words, &words.chunks(t).map(cell).collect::<Vec<_>>());
            if t.div_ceil(2) * bits <= 32 {
                assert_cells(&Windows::new(grid), &words, &words.windows(t).map(cell).collect::<Vec<_>>());
            }
        }
    }
}

/// Ranks the coordinates by Knuth's algorithm 3.3.2P, and gives the ranks' Lehmer code, in two parts from the 13th on.
fn plain_ordering(point: &[u32], r: u32) -> u64 {
    let (mut unranked, mut ranks): (Vec<usize>, _) = ((0..point.len()).collect(), vec![0; point.len()]);
    while let Some(largest) = unranked.iter().map(|&index| point[index] << r).max() {
        let place = unranked.iter().position(|&index| point[index] << r == largest).unwrap();
        let index = unranked.swap_remove(place);
        ranks[index] = unranked.len();
    }
    let larger = |index: usize| ranks[..index].iter().filter(|&&rank| rank > ranks[index]).count();
    (12..point.len()).chain(0..point.len().min(12)).fold(0, |cell, index| cell * (index + 1) + larger(index)) as u64
}

#[test]
fn orderings_are_numbered_ties_and_all() {
    for t in [2, 3, 5, 12, 13, 19] {
        for (r, count) in [0, 24, 29].into_iter().flat_map(|r| COUNTS.map(|count| (r, count))) {
            let words = words(count * t);
            let expected: Vec<u64> = words.chunks(t).map(|point| plain_ordering(point, r)).collect();
            assert_cells(&Orderings::new(r, t as u32), &words, &expected);
        }
    }
}

#[test]
fn the_mean_of_collisions_is_the_closed_form() {
    for (n, cells) in [(1 << 14, 1048576.0), (1000, 1000.0), (2, 6.0)] {
        let closed = n as f64 + cells * (n as f64 * (-1.0f64 / cells).ln_1p()).exp_m1();
        assert!((mean_collisions(n, cells) / closed - 1.0).abs() < 1e-10);
    }
}

const FAMILIES: [&dyn Family; 6] = [
    &SerialOver { reps: 1, n: 1_200_000, r: 0, d: 32, t: 3 },
    &Collision { reps: 2, n: 600_000, r: 0, d: 1 << 16, t: 2 },
    &CollisionOver { reps: 2, n: 1_200_000, r: 4, d: 4, t: 16 },
    &BirthdaySpacings { reps: 2, n: 400_000, r: 0, d: 1 << 17, t: 3 },
    &Permutation { reps: 1, n: 300_000, r: 5, t: 5 },
    &CollisionPermut { reps: 2, n: 200_000, r: 0, t: 13 },
];

#[test]
fn a_good_stream_passes_alike_on_any_threads_and_source() {
    for family in FAMILIES {
        let words = family.demand().words.expected();
        let run = |source, threads| {
            let mut stream = Stream::new(source, threads);
            family.run(&mut stream).inspect(|_| assert_eq!(stream.position(), words, "{family:?}"))
        };
        let expected = run(good(1), 1).unwrap();
        assert_eq!(expected[0].outcome, Outcome::Pass, "{family:?}");
        for threads in [2, 7] {
            assert_eq!(run(good(1), threads).unwrap(), expected, "{family:?}");
            assert_eq!(run(read_once(good(1), words), threads).unwrap(), expected, "{family:?}");
            assert_eq!(run(read_once(good(1), words - 1), threads), Err(ReadError::Ended), "{family:?}");
        }
    }
}

#[test]
fn degenerate_streams_fail() {
    for family in FAMILIES {
        for (name, source) in degenerate() {
            let statistics = family.run(&mut Stream::new(source, 2)).unwrap();
            assert_eq!(statistics[0].outcome, Outcome::Fail, "{family:?} on {name}");
        }
    }
}

/// 4000 replications expect 40 in each 1% tail, a little fewer since counts are discrete, with a deviation of 6.
#[test]
fn the_corrected_law_of_overlapping_collisions_has_the_right_tails() {
    let one = CollisionOver { reps: 1, n: 5000, r: 0, d: 2, t: 18 };
    let mut stream = Stream::new(good(2), 1);
    let mut counts: Vec<u64> = (0..4000).map(|_| one.run(&mut stream).unwrap()[0].counts[0]).collect();
    counts.sort_unstable();
    let in_tails = |p: &dyn Fn(u64) -> PValue| {
        let low = counts.partition_point(|&count| p(count).value() > 0.99);
        [low, counts.len() - counts.partition_point(|&count| p(count).value() >= 0.01)]
    };
    let corrected = in_tails(&|count| one.corrected(0, count as f64).unwrap());
    assert!(corrected.iter().all(|count| (18..=58).contains(count)), "{corrected:?}");
    let plain = in_tails(&|count| laws::poisson(mean_collisions(one.n, 2f64.powi(18)), count));
    assert!(plain.iter().all(|&count| count > 200), "{plain:?}");
}
