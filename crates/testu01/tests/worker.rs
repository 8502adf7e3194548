//! The worker on bad streams, bad parameters and a bad day.

mod common;

use rngcrush_core::testing::{from_fn, good, read_once};
use rngcrush_core::{Outcome, ReadError, Source, Stream};
use rngcrush_crush::families::*;
use rngcrush_crush::{Family, SMALL_CRUSH};
use rngcrush_testu01::{Battery, Error, Run, Worker, is_linked};

const WEIGHTS: HammingWeight = HammingWeight { reps: 1, n: 50_000, r: 0, s: 32, l: 32 };
/// TestU01 reads all its words, and then computes for minutes.
const SLOW: LinearComp = LinearComp { reps: 1, n: 1 << 20, r: 0, s: 32 };

fn stream(source: Box<dyn Source>) -> Stream {
    Stream::new(source, 1)
}

#[track_caller]
fn assert_failed(run: &Run, reason: &str) {
    for statistic in &run.statistics {
        assert_eq!(statistic.outcome, Outcome::Fail);
        assert!(statistic.note.as_ref().is_some_and(|note| note.contains(reason)), "{statistic:?}");
    }
}

#[test]
fn tests_run_back_to_back_as_the_native_ones_do() {
    let Some(worker) = common::worker() else { return };
    let (mut linked, mut native) = (stream(read_once(good(1), u64::MAX)), stream(good(1)));
    for number in [3, 5, 10] {
        let family = SMALL_CRUSH[number as usize - 1];
        let run = worker.run_test(Battery::SmallCrush, number, family, &mut linked).unwrap();
        let ours = family.run(&mut native).unwrap();
        assert_eq!(linked.position(), native.position());
        assert!(run.cpu_seconds > 0.0);
        assert!(ours.iter().map(|one| &one.counts).eq(run.statistics.iter().map(|one| &one.counts)));
    }
}

#[test]
fn a_test_that_never_ends_fails_and_the_next_one_runs() {
    let Some(worker) = common::worker() else { return };
    let endless: [&dyn Family; 2] =
        [&SumCollector { reps: 1, n: 1000, r: 0, g: 10.0 }, &Gcd { reps: 1, n: 1000, r: 0, s: 30 }];
    let mut zeros = stream(from_fn(|_| 0));
    for family in endless {
        let run = worker.run_family(family, &mut zeros).unwrap();
        assert_failed(&run, "had not ended after");
        assert_eq!(run.words, family.demand().words.cap());
    }
    assert_eq!(worker.run_family(&WEIGHTS, &mut zeros).unwrap().words, WEIGHTS.n);
}

#[test]
fn long_work_that_reads_nothing_is_cut_short() {
    let Some(worker) = common::worker() else { return };
    let pairs = ClosePairs { reps: 2, n: 500_000, r: 0, t: 2, m: 30, spacings: true };
    assert_failed(&worker.run_family(&pairs, &mut stream(from_fn(|_| 7))).unwrap(), "cap of 50,000");
    let run = worker.with_cpu_limit(0.3).run_family(&SLOW, &mut stream(good(1))).unwrap();
    assert_failed(&run, "CPU s");
    assert_eq!(run.words, SLOW.n / 32);
}

#[test]
fn a_missing_p_value_is_a_failure_only_if_the_words_caused_it() {
    let Some(worker) = common::worker() else { return };
    let runs = RunOfBits { reps: 1, n: 1000, r: 0, s: 30 };
    assert_failed(&worker.run_family(&runs, &mut stream(from_fn(|_| 0))).unwrap(), "all bits are 0");
    let few = worker.run_family(&HammingWeight { n: 5, ..WEIGHTS }, &mut stream(good(1))).unwrap();
    assert_eq!(few.statistics[0].outcome, Outcome::NotApplicable);
}

#[test]
fn refusals_and_short_input_are_errors() {
    let Some(worker) = common::worker() else { return };
    let error = worker.run_family(&HammingWeight { r: 1, ..WEIGHTS }, &mut stream(good(1))).unwrap_err().to_string();
    assert_eq!(error, "TestU01 refuses sstring_HammingWeight(1, 50000, 1, 32, 32): sstring_HammingWeight: r + s > 32");
    let short = worker.run_family(&WEIGHTS, &mut stream(read_once(good(1), WEIGHTS.n - 1)));
    assert!(matches!(short, Err(Error::Read(ReadError::Ended))));
    assert!(worker.run_family(&WEIGHTS, &mut stream(read_once(good(1), WEIGHTS.n))).is_ok());
    let other = Gap { reps: 1, n: 200_000, r: 21, alpha: 0.0, beta: 0.00390625 };
    let error = worker.run_test(Battery::SmallCrush, 3, &other, &mut stream(good(1))).unwrap_err().to_string();
    assert!(error.contains("in place of"), "{error}");
}

#[test]
fn a_worker_that_dies_is_an_error() {
    let run = |program, script| Worker::new(program, ["-c", script]).run_family(&WEIGHTS, &mut stream(good(1)));
    for (program, script, message) in [
        ("sh", "exit 0", "ended without a result"),
        ("sh", "kill -SEGV $$", "SIGSEGV"),
        ("sh", "printf %032d 0 >&0", "the TestU01 worker"),
        ("/no/such/worker", "", "did not start"),
    ] {
        let error = run(program, script).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_build_without_testu01_names_the_command_that_gets_it() {
    let worker = Worker::new(env!("CARGO_BIN_EXE_testu01-worker"), [""; 0]);
    match worker.run_family(&WEIGHTS, &mut stream(good(1))) {
        Ok(_) => assert!(is_linked()),
        Err(error) => assert!(!is_linked() && error.to_string().contains("scripts/vendor-testu01.sh"), "{error}"),
    }
}

/// The shell between us and the worker stands for a parent that is killed while TestU01 computes without reading.
#[test]
fn a_busy_worker_does_not_outlive_its_parent() {
    if common::worker().is_none() {
        return;
    }
    let script = r#"exec 3<&0; "$0" <&3 & sleep 1"#;
    let worker = Worker::new("sh", ["-c", script, env!("CARGO_BIN_EXE_testu01-worker")]).with_cpu_limit(60.0);
    let error = worker.run_family(&SLOW, &mut stream(good(1))).unwrap_err().to_string();
    assert!(error.contains("ended without a result"), "{error}");
}
