//! Against paranoid_crypto itself.

use rngcrush_math::simd::for_each_level;

use super::*;

#[test]
fn p_values_are_paranoids() {
    for_each_level(|level| assert_eq!(rngcrush_suites::reference::paranoid(), Ok(769), "at {level}"));
}

#[test]
fn its_three_slips_are_corrected() {
    let tests = [Test::Frequency, Test::LongestRuns, Test::Spectral, Test::Universal];
    let results = run(plan(&tests), &good(1, 125_000)).results;
    let is_corrected = |index: usize| results[index].statistics[0].p_corrected.is_some();
    assert_eq!([0, 1, 2, 3].map(is_corrected), [false, true, true, true]);
}

#[test]
fn threads_and_simd_levels_change_nothing() {
    let bytes = good(2, 20_000);
    let statistics = |threads| {
        let results = run(Plan { threads, ..plan(&Test::ALL) }, &bytes).results;
        results.into_iter().map(|result| result.statistics).collect::<Vec<_>>()
    };
    let expected = statistics(1);
    for_each_level(|_| assert_eq!(statistics(3), expected));
}
