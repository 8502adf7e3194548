//! Runs a family in both engines, and demands the same result.

use rngcrush_core::testing::{degenerate, from_fn, good, good_word, read_once};
use rngcrush_core::{Outcome, PValue, Source, Statistic, Stream};
use rngcrush_crush::Family;
use rngcrush_math::simd::for_each_level;
use rngcrush_testu01::Run;

/// A test rarely starts on a block's boundary.
const FIRST_WORD: u64 = 5;

/// Compares the engines on good, flawed and degenerate streams.
pub fn compare(family: &dyn Family) {
    compare_on_good(family);
    let word = |index| good_word(3, index);
    compare_on(family, "biased", || from_fn(move |i| word(3 * i) | word(3 * i + 1) & word(3 * i + 2) & word(!i >> 1)));
    compare_on(family, "stuttering", || from_fn(move |i| word(i - u64::from(i % 16 == 15))));
    for (index, (name, _)) in degenerate().into_iter().enumerate() {
        compare_on(family, name, || degenerate().swap_remove(index).1);
    }
}

/// Compares the engines on good streams only, for sizes at which TestU01 is slow on the others.
pub fn compare_on_good(family: &dyn Family) {
    for seed in [1, 2] {
        for statistic in compare_on(family, &format!("good({seed})"), || good(seed)) {
            assert!(statistic.p.is_some(), "{family:?} is too small for a p-value: {statistic:?}");
            assert_ne!(statistic.outcome, Outcome::Fail, "{family:?} fails a good stream: {statistic:?}");
        }
    }
}

/// Compares the engines on one stream, and gives the native statistics (none if TestU01 is not linked).
///
/// The native engine must also give the same bits at every SIMD level, on 1 and 3 threads, jumping and reading once.
pub fn compare_on(family: &dyn Family, stream_name: &str, source: impl Fn() -> Box<dyn Source>) -> Vec<Statistic> {
    let Some(worker) = crate::common::worker() else { return Vec::new() };
    let context = format!("{family:?} on {stream_name}");
    let open = |source, threads| {
        let mut stream = Stream::new(source, threads);
        stream.skip(FIRST_WORD).unwrap();
        stream
    };
    let linked = worker.run_family(family, &mut open(source(), 1)).unwrap_or_else(|error| panic!("{context}: {error}"));
    let mut first = None;
    for_each_level(|level| {
        for (threads, jumps) in [(1, true), (3, true), (3, false)] {
            let context = format!("{context} ({level}, {threads} threads, jumps: {jumps})");
            let mut stream = open(if jumps { source() } else { read_once(source(), u64::MAX) }, threads);
            let statistics = family.run(&mut stream).unwrap_or_else(|error| panic!("{context}: {error}"));
            let native = (statistics, stream.position() - FIRST_WORD);
            assert_same_result(&context, &native.0, native.1, &linked);
            assert!(*first.get_or_insert_with(|| native.clone()) == native, "{context}: differs from the first run");
        }
    });
    first.expect("there is a baseline level").0
}

/// The definition of "the same result" in docs/testu01.md.
pub fn assert_same_result(context: &str, native: &[Statistic], words: u64, linked: &Run) {
    let names = |statistics: &[Statistic]| statistics.iter().map(|one| one.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(native), names(&linked.statistics), "{context}: names, native and linked");
    let gave_up = |statistic: &Statistic| statistic.p.is_none() && statistic.outcome == Outcome::Fail;
    if linked.statistics.iter().all(gave_up) {
        let reason = &linked.statistics[0].note;
        assert!(native.iter().any(|one| one.outcome == Outcome::Fail), "{context}: must fail, as {reason:?}");
        return;
    }
    assert_eq!(words, linked.words, "{context}: words, native and linked");
    for (ours, theirs) in native.iter().zip(&linked.statistics) {
        let context = format!("{context}, {}", ours.name);
        match (ours.p, theirs.p) {
            (Some(our_p), Some(their_p)) => {
                if !theirs.counts.is_empty() {
                    assert_eq!(ours.counts, theirs.counts, "{context}: counts, native and linked");
                }
                if their_p.smaller_tail().value() >= FAR_TAIL {
                    let corrected = [ours.p_corrected, theirs.p_corrected];
                    let near = |(x, y): (PValue, PValue)| (x.value() - y.value()).abs() < 1e-3;
                    let same = corrected == [None; 2] || ours.p_corrected.zip(theirs.p_corrected).is_some_and(near);
                    assert!(same, "{context}: corrected p, native and linked: {corrected:?}");
                    let (x, y) = (ours.value.unwrap_or(f64::NAN), theirs.value.unwrap_or(f64::NAN));
                    assert!((x - y).abs() <= 1e-3 * y.abs().max(1.0), "{context}: value {x} native, {y} linked");
                }
                assert!(
                    p_values_agree(our_p, their_p),
                    "{context}: p {our_p:e} native, {their_p:e} linked",
                    our_p = our_p.value(),
                    their_p = their_p.value()
                );
            }
            _ => assert_eq!(ours.outcome, theirs.outcome, "{context}: native {ours:?}, linked {theirs:?}"),
        }
    }
}

/// Below this, TestU01's p-values are mostly rounding.
const FAR_TAIL: f64 = 1e-12;

pub fn p_values_agree(native: PValue, linked: PValue) -> bool {
    let (native, linked) =
        if linked > PValue::HALF { (native.complement(), linked.complement()) } else { (native, linked) };
    let (ours, tail) = (native.value(), linked.value());
    if tail < FAR_TAIL { ours < 1e-10 } else { (ours - tail).abs() <= (0.02 * tail).min(1e-4) }
}

#[test]
fn p_values_must_be_near_and_on_the_same_side() {
    let agree = |native, linked| p_values_agree(PValue::new(native), PValue::new(linked));
    assert!(agree(0.30009, 0.3) && agree(1.01e-6, 1e-6) && agree(1e-40, 0.0) && agree(1.0 - 1e-11, 1.0));
    assert!(!agree(0.3002, 0.3) && !agree(1.03e-6, 1e-6) && !agree(1e-9, 0.0) && !agree(0.0, 1.0));
}
