//! Against paranoid_crypto itself. `p-values.txt` is what its tests gave for prefixes of [`good`]`(1, ..)`.

use rngcrush_math::simd::for_each_level;

use super::*;

#[test]
fn p_values_are_paranoids() {
    let tests: Vec<_> =
        Test::ALL.into_iter().filter(|test| !matches!(test, Test::FindBias(_) | Test::StridedBias)).collect();
    let lines: Vec<Vec<_>> = include_str!("p-values.txt").lines().map(|line| line.split('\t').collect()).collect();
    let bytes = good(1, 1 << 18);
    for lines in lines.chunk_by(|a, b| a[0] == b[0]) {
        let rule = Rule { most_rounds: 1, ..Rule::USUAL };
        let plan = Plan { length: Some(lines[0][0].parse().unwrap()), rule, ..plan(&tests) };
        for_each_level(|_| {
            let finding = run(plan, &bytes);
            for line in lines {
                let result = finding.results.iter().find(|result| result.test == line[1]).unwrap();
                let expected: Vec<f64> = line[2].split(' ').map(|p| p.parse().unwrap()).collect();
                assert_eq!(result.statistics.len(), expected.len(), "{line:?}");
                for (found, expected) in result.statistics.iter().zip(expected) {
                    assert!((found.p.unwrap().value() - expected).abs() < 1e-6, "{line:?}: {found:?}");
                }
            }
        });
    }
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
