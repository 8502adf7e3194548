//! Checks that the families of real numbers share.

use rngcrush_core::testing::{degenerate, from_fn, good_word, read_once};
use rngcrush_core::{Outcome, Statistic, Stream};
use rngcrush_math::simd::for_each_level;

use super::WORDS;

use crate::Family;

/// A good stream, a coarse one, and one on which parses from different words seldom meet.
const STREAMS: [fn(u64) -> u32; 3] =
    [|i| good_word(7, i), |i| good_word(8, i) & 0xfff8_0f00, |i| good_word(9, i % 331)];

/// Checks `test` against a `plain` twin, which draws real numbers one by one, at every level and on several threads.
/// The twin's result goes to `agree`.
pub fn check<T>(test: &dyn Family, plain: impl Fn(&mut dyn FnMut() -> f64) -> T, agree: impl Fn(&[Statistic], &T)) {
    let r = test.parameters().iter().find(|(name, _)| *name == "r").expect("every family has r").1 as u32;
    for word in STREAMS {
        let mut drawn = 0;
        let expected = plain(&mut || {
            drawn += 1;
            f64::from(word(drawn - 1) << r) / WORDS
        });
        let mut first = None;
        for_each_level(|level| {
            for (source, threads) in [(from_fn(word), 1), (from_fn(word), 3), (read_once(from_fn(word), drawn), 2)] {
                let mut stream = Stream::new(source, threads);
                let statistics = test.run(&mut stream).expect("there are words enough");
                assert_eq!(stream.position(), drawn, "{test:?} at {level} on {threads} threads");
                assert!(*first.get_or_insert_with(|| statistics.clone()) == statistics, "{test:?} at {level}");
            }
        });
        agree(&first.expect("there is a level"), &expected);
    }
}

/// [`check`] for a chi-square test, whose twin gives the cell of each of `n` samples.
pub fn check_cells(
    test: &dyn Family,
    n: u64,
    classes: &crate::goodness::Classes,
    cell: impl Fn(&mut dyn FnMut() -> f64) -> usize,
) {
    let plain = |draw: &mut dyn FnMut() -> f64| {
        let mut cells = vec![0; 1 << 16];
        (0..n).for_each(|_| cells[cell(draw).min(0xffff)] += 1);
        classes.gather(&cells)
    };
    check(test, plain, |statistics, counts| assert_eq!(&statistics[0].counts, counts, "{test:?}"));
}

/// Checks that `statistic` is within a relative 10⁻⁵ of `expected`.
pub fn assert_value(statistic: &Statistic, expected: f64) {
    let value = statistic.value.expect("a value");
    assert!((value - expected).abs() < 1e-5 * expected.abs().max(1.0), "{value} and {expected}");
}

/// Checks that `test` passes a good stream, and ends with a failure on each degenerate one.
pub fn check_verdicts(test: &dyn Family) {
    let fails = |source| test.run(&mut Stream::new(source, 1)).unwrap().iter().any(|s| s.outcome == Outcome::Fail);
    assert!(!fails(from_fn(STREAMS[0])), "{test:?}");
    for (name, source) in degenerate() {
        assert!(fails(source), "{test:?} passes {name}");
    }
}
