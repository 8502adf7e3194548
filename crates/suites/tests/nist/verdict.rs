//! Good streams pass where the standard's rules fail them, and bad ones fail.

use rngcrush_core::testing::{degenerate, from_fn, good, good_word};
use rngcrush_core::{Outcome, Source, Statistic};
use rngcrush_suites::nist::{Extent, Finding, Parameters, Request, Rule, Test};

use crate::{request, run};

fn judge(request: &Request, source: Box<dyn Source>) -> Finding {
    run(request, source, Extent::Endless, 1).0
}

fn failures(finding: &Finding) -> Vec<(&str, &str)> {
    let all =
        finding.results.iter().flat_map(|result| result.statistics.iter().map(move |statistic| (result, statistic)));
    let failed = all.filter(|(_, statistic)| statistic.outcome == Outcome::Fail);
    failed.map(|(result, statistic)| (&result.test[..], &statistic.name[..])).collect()
}

fn only(test: Test, length: u64, sequences: u64) -> Request {
    Request { tests: [test].into(), ..request(length, sequences) }
}

#[test]
fn discrete_p_values_break_the_standards_rule_but_not_ours() {
    for (test, length) in [(Test::Fft, 1000), (Test::Frequency, 100), (Test::CumulativeSums, 100)] {
        let finding = judge(&only(test, length, 20_000), good(1));
        let uniformity = &finding.results[0].statistics[2];
        assert!(Rule::Standard.stars_uniformity(&finding.assessment.tests[0].1[0].reported));
        assert!(uniformity.p.unwrap().value() < 1e-20 && uniformity.outcome == Outcome::Pass, "{uniformity:?}");
    }
}

#[test]
fn good_streams_are_seldom_even_suspect() {
    let (mut judged, mut suspects) = (0, 0);
    for seed in 0..200 {
        let parameters =
            Parameters { non_overlapping_template: 4, approximate_entropy: 4, serial: 7, ..Parameters::default() };
        let shape = request(1000 + u64::from(good_word(seed, 0) % 50_000), 1 + seed % 4 * 10);
        let finding = judge(&Request { parameters, ..shape }, good(seed + 1000));
        assert_eq!(failures(&finding), []);
        let statistics = || finding.results.iter().flat_map(|result| &result.statistics);
        judged += statistics().filter_map(Statistic::tail).count();
        suspects += statistics().filter(|statistic| statistic.outcome == Outcome::Suspect).count();
    }
    assert!(judged > 5000 && suspects <= judged / 1000, "{suspects} of {judged}");
}

#[test]
fn degenerate_streams_fail_the_standards_own_tests() {
    for length in [1000, 400_000] {
        // A period of 32,000 bits does not show in 1000.
        for (name, source) in degenerate().into_iter().filter(|(name, _)| length > 1000 || *name != "period 1000") {
            let finding = judge(&request(length, if length == 1000 { 100 } else { 1 }), source);
            assert!(failures(&finding).iter().any(|(test, _)| test.parse::<Test>().is_ok()), "{name} at {length}");
        }
    }
}

#[test]
fn each_test_can_fail_a_single_sequence() {
    let biased = || from_fn(|index| good_word(1, index) | 0x0f0f);
    // Every two words are balanced, so the walk keeps returning to zero.
    let balanced = || from_fn(|index| good_word(1, index / 2) ^ (index as u32 % 2).wrapping_neg());
    let rising = || from_fn(|index| [0xcccc_cccc, good_word(1, index) & 1 | 0xd4d4_d4d4][usize::from(index == 9)]);
    for test in Test::all() {
        let source = match test {
            Test::RandomExcursions | Test::Rank => balanced(),
            Test::RandomExcursionsVariant | Test::LinearComplexity => rising(),
            _ => biased(),
        };
        assert!(
            failures(&judge(&only(test, 1_000_000, 1), source)).iter().any(|(name, _)| *name == test.name()),
            "{test}"
        );
    }
}

/// One bit in 256 is forced to 1, which is 3.9 standard deviations. Hoeffding's bound would pass many of these.
#[test]
fn a_lone_sequence_is_suspect_where_its_law_says_so() {
    let mut suspects = 0;
    for seed in 0..20 {
        let biased = from_fn(move |index| good_word(seed, index) | u32::from(index % 8 == 0));
        let worst = &judge(&only(Test::Frequency, 1_000_000, 1), biased).results[0].statistics[0];
        let p = worst.p.unwrap().value();
        assert_eq!(worst.outcome == Outcome::Suspect, p < 1e-3, "{worst:?}");
        suspects += usize::from((1e-4..1e-3).contains(&p));
    }
    assert!(suspects > 0);
}

/// One bit in 128 is forced to 1, which moves each sequence by less than one standard deviation.
#[test]
fn a_bias_too_weak_for_any_one_sequence_fails_them_together() {
    let biased = from_fn(|index| good_word(2, index) | u32::from(index % 4 == 0));
    let finding = judge(&only(Test::Frequency, 10_000, 5000), biased);
    assert_eq!(failures(&finding)[..2], [("Frequency", "proportion"), ("Frequency", "uniformity")]);
}

#[test]
fn one_bad_sequence_among_many_fails() {
    let stuck = from_fn(|index| if (100_000..100_040).contains(&index) { 0 } else { good_word(3, index) });
    let finding = judge(&only(Test::BlockFrequency, 10_000, 1000), stuck);
    assert_eq!(failures(&finding)[0], ("BlockFrequency", "worst sequence"));
    assert_eq!(finding.results[0].statistics[0].value, Some(320.0));
}

/// 1000 bits hold two blocks of LinearComplexity, far too few for its chi-square law.
#[test]
fn outside_its_range_a_test_does_not_apply_unless_it_proves_a_failure() {
    let request = only(Test::LinearComplexity, 1000, 200);
    assert!(judge(&request, good(4)).results[0].statistics.iter().all(|shown| shown.outcome == Outcome::NotApplicable));
    let (finding, each) = run(&request, from_fn(|index| good_word(4, index % 3)), Extent::Endless, 1);
    assert_eq!(failures(&finding)[0], ("LinearComplexity", "proportion"));
    assert!(each.iter().all(|result| result.statistics[0].outcome == Outcome::NotApplicable));
}
