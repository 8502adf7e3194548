//! What holds for every generator: the fast stream is the plain one, in every view, wherever it is cut or skipped.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use rngcrush_core::{BLOCK, View};
use rngcrush_math::simd::for_each_level;

use crate::answers::{SEED, read, stepped, views};
use crate::{Entry, Jump, OpenError, catalogue, find};

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 50,
        ..<_>::default()
    })
}

fn repeatable() -> impl Iterator<Item = Entry> {
    catalogue().into_iter().filter(Entry::is_repeatable)
}

/// Lengths of all sizes up to `most`, and beside powers of two.
fn lengths(most: usize) -> impl Strategy<Value = usize> {
    prop_oneof![0..40usize, 0..most, (0..=most.ilog2(), 0..3usize).prop_map(|(power, by)| (1 << power) + by - 1)]
}

#[test]
fn reading_skipping_and_forking_follow_the_single_outputs() {
    for_each_level(|level| {
        for entry in repeatable() {
            let most = (2 * BLOCK).min((2e5 / entry.nanos_per_word) as usize).max(16);
            let moves = prop::collection::vec((lengths(most), lengths(most)), 3);
            for view in views(&entry) {
                let result = runner(2).run(&(any::<u64>(), &moves), |(seed, moves)| {
                    let total = moves.iter().map(|(skipped, taken)| skipped + taken).sum();
                    let expected = stepped(&entry, seed, view, total);
                    let (mut source, mut position) = (entry.open(seed, view).unwrap(), 0);
                    for (skipped, taken) in moves {
                        source.skip(skipped as u64).unwrap();
                        position += skipped;
                        let fork = source.fork();
                        prop_assert_eq!(fork.is_some(), entry.jump != Jump::None);
                        for copy in fork.into_iter().collect::<Vec<_>>().iter_mut().chain([&mut source]) {
                            prop_assert!(read(&mut **copy, taken) == expected[position..][..taken], "at {position}");
                        }
                        position += taken;
                    }
                    Ok(())
                });
                result.unwrap_or_else(|error| panic!("{} {view} at {level}: {error}", entry.name));
            }
        }
    });
}

/// Long enough that the Mersenne Twisters jump instead of stepping.
#[test]
fn a_jump_of_millions_equals_stepping() {
    const DISTANCE: usize = 7_654_321;
    for entry in repeatable().filter(|entry| entry.jump == Jump::Polynomial) {
        let expected = stepped(&entry, SEED, View::Full, DISTANCE + 1000).split_off(DISTANCE);
        for_each_level(|level| {
            let mut source = entry.open(SEED, View::Full).unwrap();
            source.skip(DISTANCE as u64).unwrap();
            assert!(read(&mut *source, 1000) == expected, "{} at {level}", entry.name);
        });
    }
}

#[test]
fn two_long_jumps_equal_their_sum() {
    for entry in repeatable().filter(|entry| entry.jump != Jump::None) {
        let result = runner(2).run(&(0..1u64 << 62, 0..1u64 << 40), |(first, second)| {
            let mut twice = entry.open(SEED, View::Full).unwrap();
            let mut once = twice.fork().unwrap();
            twice.skip(first).and_then(|()| twice.skip(second)).and_then(|()| once.skip(first + second)).unwrap();
            prop_assert_eq!(read(&mut *twice, 50), read(&mut *once, 50));
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("{}: {error}", entry.name));
    }
}

#[test]
fn a_jump_by_the_period_comes_back() {
    let open = || find("xorshift32").unwrap().open(SEED, View::Full).unwrap();
    let mut source = open();
    source.skip(u32::MAX.into()).unwrap();
    assert_eq!(read(&mut *source, 100), read(&mut *open(), 100));
}

#[test]
fn seeds_matter() {
    for entry in repeatable() {
        assert_ne!(stepped(&entry, 2, View::Full, 16), stepped(&entry, 4, View::Full, 16), "{}", entry.name);
    }
}

#[test]
fn dead_states_and_missing_views_are_refused() {
    let error = |name, seed, view| find(name).unwrap().open(seed, view).err();
    let first_seed_word_is_zero = 0x9E37_79B9_7F4A_7C15u64.wrapping_neg();
    for (name, seed) in [
        ("xorshift32", 0),
        ("xorshift32", 7 << 32),
        ("xorshift64star", first_seed_word_is_zero),
        ("subsetsum64/1", first_seed_word_is_zero),
    ] {
        assert_eq!(error(name, seed, View::Full), Some(OpenError::DeadState { name: name.into(), seed }));
    }
    let message = error("rand", SEED, View::Lsb).unwrap().to_string();
    assert_eq!(message, "rand has 31-bit outputs, so it has no view lsb; its views are full");
    assert!(matches!(error("pcg32", SEED, View::Msb), Some(OpenError::NoSuchView { .. })));
}
