//! Records to verdicts. Each expected value is worked out from the rules in `docs/verdicts.md`.

use rngcrush_core::{PValue, Statistic, Tails, TestResult, View};
use rngcrush_store::{Contents, JobKey, Origin, Record, State};

use crate::{Finding, Retest, Settled, SourceSummary, Standing, Summary, Verdict};

fn run(p: f64) -> Statistic {
    Statistic::new("x", 0.0, PValue::new(p), Tails::Both)
}

/// `count` runs, of which the first have these p-values and the rest 1/2.
fn runs(p_values: &[f64], count: usize) -> Vec<Statistic> {
    p_values.iter().copied().chain(std::iter::repeat(0.5)).take(count).map(run).collect()
}

fn each(runs: &[Statistic]) -> Vec<&Statistic> {
    runs.iter().collect()
}

fn result(test: usize, statistic: Statistic) -> TestResult {
    TestResult {
        test: test.to_string(),
        sequence: 0,
        first_word: 0,
        words: 1,
        seconds: 0.0,
        statistics: vec![statistic],
    }
}

/// A finished job whose tests 1, 2, … have these p-values. Each seed has a stream of its own.
fn record(seed: u64, p_values: &[f64]) -> Record {
    let job = JobKey {
        battery: "crush".into(),
        engine: "native".into(),
        generator: "mine".into(),
        source_hash: None,
        view: View::Lsb,
        seed: Some(seed),
        settings: [].into(),
    };
    let results = (1..).zip(p_values).map(|(test, &p)| result(test, run(p))).collect();
    Record { fingerprint: seed.to_string(), state: State::Finished, results, ..Record::new(job, Origin::default()) }
}

fn with(mut record: Record, change: impl FnOnce(&mut Record)) -> Record {
    change(&mut record);
    record
}

fn setting(record: Record, name: &str, value: impl ToString) -> Record {
    with(record, |record| record.job.settings = [(name.into(), value.to_string())].into())
}

fn summary(records: impl IntoIterator<Item = Record>) -> Summary {
    Summary::new(&Contents { records: records.into_iter().collect(), ..Contents::default() })
}

fn source(records: impl IntoIterator<Item = Record>) -> SourceSummary {
    let [source] = summary(records).sources.try_into().unwrap();
    source
}

/// Each finding's view, test, verdict, failures, suspects and runs.
fn told(source: &SourceSummary) -> Vec<String> {
    let tell = |Finding { view, test, verdict, failures, suspects, runs, .. }: &Finding| {
        format!("{view} {test} {verdict} {failures}+{suspects}/{runs}")
    };
    source.findings.iter().map(tell).collect()
}

#[test]
fn verdicts_change_where_the_bound_says() {
    use Verdict::*;
    // k of n runs have the p-value that solves C(n, k) (2 c p)^k = the level.
    for (k, n, p, below, above) in [
        (1, 4, 6.5104e-8, Investigate, Blip),
        (2, 4, 2.0412e-7, Fail, Investigate),
        (3, 10, 4.7052e-6, Fail, Investigate),
    ] {
        let verdict = |p| Verdict::of(&each(&runs(&vec![p; k], n)), 960);
        assert_eq!([verdict(0.999 * p), verdict(1.001 * p)], [Some(below), Some(above)], "{k} of {n}");
    }
    let one_sided = |p| Verdict::of(&[&Statistic { tails: Tails::Low, ..run(p) }], 1);
    assert_eq!([one_sided(4.99e-4), one_sided(5.01e-4)], [Some(Investigate), Some(Blip)]);
    let near_one = Statistic::new("x", 0.0, PValue::new(2.49e-4).complement(), Tails::Both);
    assert_eq!(Verdict::of(&[&near_one], 1), Some(Investigate));
}

#[test]
fn retests_settle_where_the_evidence_says() {
    use Settled::*;
    let settled =
        |fresh: &[Statistic], first: &[Statistic], alarming| Retest::of(&each(fresh), &each(first), alarming).settled;
    let calm = |fresh: &[Statistic]| settled(fresh, &runs(&[1e-4], 4), false);
    // Two runs fail from ¼² (20 p)^−1.5 = 1e10 on.
    assert_eq!([1.69e-9, 1.70e-9].map(|p| calm(&runs(&[p; 2], 2))), [Failed, NotYet]);
    // 1/2 multiplies the evidence by 1/4, and 1/4 by 0.42.
    assert_eq!([3, 4].map(|count| calm(&runs(&[], count))), [NotYet, Cleared]);
    assert_eq!([5, 6].map(|count| calm(&runs(&[0.25; 6], count))), [NotYet, Cleared]);
    assert_eq!(calm(&runs(&[0.5, 0.5, 0.5, 0.5, 1e-6], 5)), Cleared);

    // 5 n / k = 17.5.
    let alarmed = |fresh: &[Statistic]| settled(fresh, &runs(&[1e-6, 1e-6], 7), true);
    assert_eq!([17, 18].map(|count| alarmed(&runs(&[], count))), [NotYet, Cleared]);
    assert_eq!([1e-6, 5e-4].map(|p| alarmed(&runs(&[p], 30))), [NotYet, Cleared]);
    assert_eq!([149, 150].map(|count| settled(&runs(&[0.01; 150], count), &runs(&[1e-9], 30), true)), [NotYet, Never]);
    assert_eq!(Retest { runs: 2, settled: NotYet }.to_string(), "still open after 2 fresh seeds");
}

#[test]
fn findings_come_worst_first_and_then_in_the_batterys_order() {
    let first = [0.5, 5e-4, 1e-9, 0.0, 0.5, 0.5, 0.5, 0.5, 1e-11, 1e-12];
    let other = [0.5, 0.5, 0.5, 1e-11, 0.5, 0.5, 0.5, 0.5, 0.5, 0.9995];
    let found = source([record(1, &first), record(2, &other), record(3, &other[..4]), record(4, &other[..4])]);
    let expected = ["4 systematic 4+0/4", "9 fail 1+0/2", "10 fail 1+1/2", "3 investigate 0+1/4", "2 blip 0+1/4"];
    assert_eq!(told(&found), expected.map(|finding| format!("lsb {finding}")));
    let worst: Vec<_> = found.findings.iter().map(|finding| finding.worst.unwrap()).collect();
    assert_eq!(worst, [0.0, 1e-11, 1e-12, 1e-9, 5e-4].map(PValue::new));
    assert_eq!((found.runs, found.blips(), found.only_tests), (4, 1, None));
    assert!((found.expected_suspects - 28.0 * 0.002).abs() < 1e-12);

    let named = |record: &mut Record| {
        record.results.iter_mut().zip(["c", "a", "b"]).for_each(|(result, name)| result.test = name.into())
    };
    assert_eq!(
        told(&source([with(record(1, &[0.0; 3]), named)])),
        ["c", "a", "b"].map(|test| format!("lsb {test} fail 1+0/1"))
    );
}

#[test]
fn the_worst_p_value_and_the_note_come_from_any_seed() {
    let failed =
        |seed, note| with(record(seed, &[]), |record| record.results = vec![result(1, Statistic::failed("x", note))]);
    let found = source([record(1, &[1e-11]), record(2, &[1e-13]), record(3, &[1e-12]), failed(4, "stuck")]);
    assert_eq!((found.findings[0].worst, found.findings[0].note.as_deref()), (Some(PValue::new(1e-13)), Some("stuck")));
}

#[test]
fn equal_streams_count_once_and_hide_no_failure() {
    let copy = |seed, p_values: &[f64]| with(record(seed, p_values), |record| record.fingerprint = "same".into());
    let found = source((1..=4).map(|seed| copy(seed, &[0.0])));
    assert_eq!((found.runs, told(&found)), (1, vec!["lsb 1 fail 1+0/1".into()]));
    // The fullest record speaks for the stream, unless another fails.
    assert_eq!(told(&source([copy(1, &[5e-4]), copy(2, &[0.5, 0.5])])), [""; 0]);
    assert_eq!(told(&source([copy(1, &[0.0]), copy(2, &[0.5, 0.5])])), ["lsb 1 fail 1+0/1"]);
    assert_eq!(source([copy(1, &[1e-20]), copy(2, &[1e-11, 0.5])]).findings[0].worst, Some(PValue::new(1e-11)));
    let high = with(copy(1, &[0.0]), |record| record.job.view = View::Msb);
    assert_eq!(told(&source([copy(1, &[0.0]), high])), ["lsb 1 fail 1+0/1", "msb 1 fail 1+0/1"]);
}

#[test]
fn the_last_repeat_counts_and_what_is_not_judged_does_not() {
    let repeats = |statistics: Vec<_>| {
        with(record(1, &[]), |record| record.results = statistics.into_iter().map(|each| result(1, each)).collect())
    };
    assert_eq!(told(&source([repeats(runs(&[5e-4, 0.5], 2))])), [""; 0]);
    assert_eq!(told(&source([repeats(runs(&[0.0, 0.5], 2))])), ["lsb 1 fail 1+0/1"]);
    let unjudged = vec![run(5e-4), run(0.0).unjudged("too short"), Statistic::not_run("x", "needs more")];
    assert_eq!(told(&source([repeats(unjudged)])), ["lsb 1 blip 0+1/1"]);
}

#[test]
fn a_retest_decides_what_had_not_failed() {
    let retested = |first: f64, fresh: &[f64]| {
        // Records come in any order.
        let round = |(round, &p): (usize, &f64)| setting(record(100 + round as u64, &[p]), JobKey::RETEST, round + 1);
        let found = source(fresh.iter().enumerate().rev().map(round).chain([record(1, &[first])]));
        assert_eq!((found.runs, found.findings[0].runs), (1, 1));
        format!("{}, {}", found.findings[0].verdict, found.findings[0].retest.unwrap())
    };
    assert_eq!(retested(5e-4, &[1e-11]), "fail, failed on 1 fresh seed");
    assert_eq!(retested(0.5, &[1e-11]), "fail, failed on 1 fresh seed");
    assert_eq!(retested(1e-11, &[0.5; 4]), "fail, cleared by 4 fresh seeds");
    assert_eq!(retested(1e-9, &[0.5; 4]), "investigate, still open after 4 fresh seeds");
    assert_eq!(retested(1e-9, &[0.5; 5]), "blip, cleared by 5 fresh seeds");
    assert_eq!(retested(5e-4, &[0.5, 0.5, 0.5, 0.5, 1e-6]), "blip, cleared by 5 fresh seeds");
    assert_eq!(retested(5e-4, &[0.01; 100]), "investigate, unsettled after 100 fresh seeds");
}

#[test]
fn sources_are_kept_apart_and_come_worst_first() {
    let of = |name: &str, hash: &str, p| {
        with(record(1, &[p]), |record| {
            (record.job.generator, record.job.source_hash) = (name.into(), Some(hash.into()))
        })
    };
    let records = [of("a", "1", 0.5), of("b", "0123456789", 1e-9), of("b", "2", 0.0)];
    let all = summary(records.clone());
    let standings: Vec<_> =
        all.sources.iter().map(|source| format!("{} {}", source.generator, source.standing())).collect();
    assert_eq!(standings, ["b (2) FAILS", "b (01234567) investigate", "a passes"]);
    assert_eq!(records.each_ref().map(|record| all.sources[0].covers(&record.job)), [false, false, true]);
    assert!(all.failed() && !summary(records.into_iter().take(2)).failed());
    let always = summary((1..=4).map(|seed| record(seed, &[0.0])));
    assert!(always.failed() && always.sources[0].standing() == Standing::Systematic);
}

#[test]
fn work_that_is_not_done_is_never_a_pass() {
    let stopped = |seed, p_values: &[f64]| with(record(seed, p_values), |record| record.state = State::Unfinished);
    let (planned, records) =
        ([1, 2, 3].map(|seed| record(seed, &[]).job), [record(1, &[1e-9]), stopped(1, &[]), stopped(2, &[])]);
    let some = Summary::new(&Contents { records: records.into(), planned: planned.into(), damaged: Vec::new() });
    let reasons: Vec<_> =
        some.sources[0].incomplete.iter().map(|(job, reason)| (job.seed.unwrap(), &**reason)).collect();
    assert_eq!(reasons, [(2, "stopped after 0 tests"), (3, "missing")]);
    assert_eq!((some.sources[0].standing(), some.sources[0].runs), (Standing::Incomplete, 1));
    assert!(!some.is_complete() && !some.failed());
    assert_eq!(source([stopped(1, &[0.0])]).standing(), Standing::Fail);

    let whole = summary([record(1, &[5e-4])]);
    assert!(whole.is_complete() && whole.sources[0].standing() == Standing::Pass);
    assert!(!Summary { damaged: vec!["a file".into()], ..whole }.is_complete() && !summary([]).is_complete());
}

#[test]
fn a_part_of_a_battery_says_so() {
    let part = |seed, p_values: &[f64]| setting(record(seed, p_values), "tests", "1-2");
    assert_eq!(source([part(1, &[0.5]), part(2, &[0.5, 0.5]), record(3, &[])]).only_tests, Some(2));
    assert_eq!(source([part(1, &[0.5]), record(2, &[0.5, 0.5])]).only_tests, None);
    assert_eq!(source([part(1, &[])]).only_tests, None);
    let fitted = |last| {
        with(record(1, &[0.5, 0.5]), |record| {
            record.results.push(result(3, last));
            record.may_skip = true;
        })
    };
    assert_eq!(source([fitted(Statistic::not_run("x", "needs more"))]).only_tests, Some(2));
    assert_eq!(source([fitted(run(0.5))]).only_tests, None);
}

#[test]
fn a_length_too_great_to_count_does_not_wrap_round() {
    let endless = with(record(1, &[0.5]), |record| {
        (record.job.battery, record.results[0].first_word, record.results[0].words) = ("hunt".into(), 8, u64::MAX);
    });
    assert_eq!(source([endless]).lengths.unwrap().passed, Some(u64::MAX));
}
