//! The battery as a whole.

use rngcrush_core::testing::{degenerate, from_fn, good, good_word, read_once};
use rngcrush_core::{Outcome, Source, Statistic, Stream, View};
use rngcrush_math::simd::for_each_level;

use super::good_words;
use crate::hunt::{Hunter, LEAST_MEMORY, Test};

/// The statistics at the first failure, or at `limit` bytes, reading about `batch` bytes at a time.
fn hunt(tests: &[Test], mut stream: Stream, limit: u64, batch: u64) -> Vec<Statistic> {
    let mut hunter = Hunter::new(tests.iter().copied(), LEAST_MEMORY);
    loop {
        let stop = hunter.next_stop(batch).min(limit);
        hunter.read_to(&mut stream, stop).unwrap();
        if stop.is_power_of_two() || stop == limit {
            let looked = hunter.look(0, stream.threads());
            let statistics: Vec<_> = looked.into_iter().flat_map(|result| result.statistics).collect();
            if stop == limit || statistics.iter().any(|statistic| statistic.outcome == Outcome::Fail) {
                return statistics;
            }
        }
    }
}

#[track_caller]
fn assert_finds(test: Test, source: Box<dyn Source>, limit: u64, finding: &str) {
    let statistic = hunt(&[test], Stream::new(source, 1), limit, u64::MAX).remove(0);
    let names_it = statistic.note.as_ref().is_some_and(|note| note.contains(finding));
    assert!(statistic.outcome == Outcome::Fail && names_it, "{test}: {statistic:?}");
}

fn generator(name: &str) -> Box<dyn Source> {
    rngcrush_generators::find(name).unwrap().open(1, View::Full).unwrap()
}

/// The sequence x[n] = step(x[n − 1279], x[n − 418]), whose lags double when it is read as 16-bit words.
fn lagged(step: fn(u32, u32) -> u32) -> Box<dyn Source> {
    let mut words = good_words(6, 1279);
    (1279..1 << 24).for_each(|n| words.push(step(words[n - 1279], words[n - 418])));
    from_fn(move |index| words[index as usize % words.len()])
}

/// The degrees, 19937 and 128, are those of the generators' authors.
#[test]
fn linear_tests_name_the_bit_and_the_degree() {
    assert_finds(Test::LinearComplexity, generator("mersennetwister"), 2 << 20, "linear complexity 19937 ");
    let finding = "bit 0 of 64-bit words: linear complexity 128 ";
    assert_finds(Test::LinearComplexity, generator("xoroshiro128plus"), 8 << 10, finding);
    let one_relation = from_fn(|index| {
        let word = good_word(1, index);
        word & !(1 << 9) | ((word >> 20 ^ good_word(1, index + 3) >> 14) & 1) << 9
    });
    assert_finds(Test::Rank, one_relation, 64 << 10, "32-bit words: 128 successive bits span only 127 dimensions");
}

#[test]
fn tuple_tests_name_the_words_of_a_planted_relation() {
    // One word in `rarely` is made from the one `lag` before it, which is never such a word itself.
    let echo = |lag: u64, rarely: u64, make: fn(u32, u32) -> u32| {
        from_fn(move |index| match index % rarely == lag {
            true => make(good_word(2, index - lag), good_word(2, index)),
            false => good_word(2, index),
        })
    };
    let rotated = |earlier: u32, _| earlier.rotate_left(2);
    assert_finds(Test::Residues, echo(3, 17, rotated), 1 << 20, "32-bit words modulo 3: x[n] + 2 x[n-3] is uneven");
    assert_finds(Test::Weights, echo(5, 17, rotated), 1 << 20, "32-bit words: the product of x[n]², x[n-5]² is biased");
    let far_echo = from_fn(|index| good_word(2, if index % 1024 >= 896 { index - 768 } else { index }));
    assert_finds(Test::BlockWeights, far_echo, 32 << 20, "-bit blocks: the product of x[n]");
    let top_bit = |earlier: u32, own: u32| own >> 1 | earlier << 1 & 1 << 31;
    let finding = "of 32-bit words: the parity of x[n] & 0x80000000, x[n-6] & 0x40000000 is biased";
    assert_finds(Test::Patterns, echo(6, 17, top_bit), 16 << 20, finding);
}

#[test]
fn gaps_find_the_lags_of_sums_and_of_differences() {
    assert_finds(Test::Gaps, lagged(u32::wrapping_add), 64 << 20, "gaps of length 2558 with no zero inside");
    assert_finds(Test::Gaps, lagged(|far, near| near.wrapping_sub(far)), 64 << 20, "values at 2558 before a zero");
}

#[test]
fn lattices_and_lost_values_are_found() {
    assert_finds(Test::Spacings, generator("java"), 1 << 20, "equal spacings");
    assert_finds(Test::DecimatedSpacings, generator("lcg64"), 32 << 20, "one word in");
    assert_finds(Test::DecimatedSpacings, generator("sfc_v1_16"), 64 << 20, "1 to a point");
    assert_finds(Test::Collisions, generator("mulberry32"), 128 << 20, "32-bit words");
}

#[test]
fn every_test_fails_a_constant_and_the_battery_fails_every_degenerate_stream() {
    let all: Vec<_> = Test::all().collect();
    for &test in &all {
        assert_finds(test, from_fn(|_| 0), 4 << 20, "");
    }
    for (name, source) in degenerate() {
        let statistics = hunt(&all, Stream::new(source, 2), 64 << 10, u64::MAX);
        assert!(statistics.iter().any(|statistic| statistic.outcome == Outcome::Fail), "{name}");
    }
}

#[test]
fn results_depend_on_the_bytes_alone() {
    let (all, limit): (Vec<_>, _) = (Test::all().collect(), (15 << 20) + 3072);
    let to_the_limit = |source, threads, batch| {
        let (mut hunter, mut stream) = (Hunter::new(all.clone(), LEAST_MEMORY), Stream::new(source, threads));
        while hunter.bytes() < limit {
            hunter.read_to(&mut stream, hunter.next_stop(batch).min(limit)).unwrap();
        }
        hunter.evidence(threads)
    };
    let expected = to_the_limit(good(3), 1, 1);
    // Only the probes with the longest samples have yet to speak.
    assert!(expected.iter().flatten().count() > expected.len() / 2);
    assert!(to_the_limit(read_once(good(3), limit / 4), 3, u64::MAX) == expected);
    for_each_level(|level| assert!(to_the_limit(good(3), 2, u64::MAX) == expected, "{level}"));
}

#[test]
fn a_good_stream_passes_every_test() {
    let statistics = hunt(&Vec::from_iter(Test::all()), Stream::new(good(7), 2), 64 << 20, u64::MAX);
    assert!(statistics.iter().all(|statistic| statistic.outcome == Outcome::Pass), "{statistics:?}");
}
