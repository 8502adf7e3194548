//! Our p-values against those that the reference programs gave. The tests and `rngcrush selftest` run these checks.

use rngcrush_core::testing::good;
use rngcrush_core::{ReadError, Stream, TestResult};

use crate::faults::Layout;
use crate::nist::{Extent, Parameters, Request, assess};
use crate::paranoid::{Plan, Rule, Test, fill_from};

/// Checks against NIST's sts 2.1.2 at the SIMD level in force, and says how many p-values agree.
pub fn nist() -> Result<usize, String> {
    let mut agreeing = 0;
    for case in include_str!("sts.txt").replace('\r', "").split("\n\n").skip(1) {
        let (heading, tests) = case.split_once('\n').expect("a case has a heading");
        let numbers: Vec<usize> = heading.split(' ').map(|number| number.parse().expect("it has numbers")).collect();
        let parameters = Parameters {
            block_frequency: numbers[2],
            non_overlapping_template: numbers[3],
            overlapping_template: numbers[4],
            approximate_entropy: numbers[5],
            serial: numbers[6],
            linear_complexity: numbers[7],
        };
        let request = Request { parameters, length: Some(numbers[1] as u64), sequences: Some(1), ..Request::default() };
        let mut results = Vec::new();
        let input = (&mut Stream::new(good(numbers[0] as u64), 1), Extent::Endless, Layout::default());
        let assessed = assess::<ReadError>(&request, input, &mut |sequence| {
            results = sequence.results();
            Ok(())
        });
        assessed.map_err(|error| error.to_string())?;
        if !results.iter().map(|result| &*result.test).eq(tests.lines().flat_map(|line| line.split(' ').next())) {
            return Err(format!("on {} bits the tests are not NIST's", numbers[1]));
        }
        for (result, line) in results.iter().zip(tests.lines()) {
            agreeing += compare(result, numbers[1] as u64, line.split(' ').skip(1), 6e-7)?;
        }
    }
    Ok(agreeing)
}

/// The same against Google's paranoid_crypto. Its table has a length, a test and the p-values for the start of
/// [`good`]`(1)`.
pub fn paranoid() -> Result<usize, String> {
    let tests: Vec<_> =
        Test::ALL.into_iter().filter(|test| !matches!(test, Test::FindBias(_) | Test::StridedBias)).collect();
    let lines: Vec<Vec<_>> = include_str!("paranoid.txt").lines().map(|line| line.split('\t').collect()).collect();
    let mut agreeing = 0;
    for lines in lines.chunk_by(|a, b| a[0] == b[0]) {
        let bits = lines[0][0].parse().expect("a line begins with a length");
        let plan = Plan {
            tests: &tests,
            rule: Rule { most_rounds: 1, ..Rule::USUAL },
            length: Some(bits),
            numbers: None,
            layout: Layout::default(),
            first_word: 0,
            threads: 1,
        };
        let finding = plan.run(&mut fill_from(&mut *good(1)), &mut |_| Ok::<_, ReadError>(()));
        let results = finding.map_err(|error| error.to_string())?.results;
        for line in lines {
            let expected = line[2].split(' ');
            let is_whole = |result: &&TestResult| result.statistics.len() == expected.clone().count();
            let result = results.iter().find(|result| result.test == line[1]).filter(is_whole);
            let result = result.ok_or_else(|| format!("{} on {bits} bits has other statistics", line[1]))?;
            agreeing += compare(result, bits, expected, 1e-6)?;
        }
    }
    Ok(agreeing)
}

fn compare<'a>(
    result: &TestResult,
    bits: u64,
    expected: impl Iterator<Item = &'a str>,
    tolerance: f64,
) -> Result<usize, String> {
    let expected: Vec<f64> = expected.map(|p| p.parse().expect("the table has p-values")).collect();
    let found: Vec<_> = result.statistics.iter().filter_map(|statistic| Some(statistic.p?.value())).collect();
    let gives = format!("{} on {bits} bits gives", result.test);
    match found.iter().zip(&expected).find(|(found, expected)| (*found - *expected).abs() >= tolerance) {
        _ if found.len() != expected.len() => Err(format!("{gives} {} p-values, not {}", found.len(), expected.len())),
        Some((found, expected)) => Err(format!("{gives} p = {found:.7}, not {expected}")),
        None => Ok(found.len()),
    }
}
