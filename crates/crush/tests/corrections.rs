//! Corrected laws against simulation.

use rngcrush_core::testing::good;
use rngcrush_core::{PValue, Statistic, Stream};
use rngcrush_crush::families::{ClosePairs, ClosePairsBitMatch, Run};
use rngcrush_crush::goodness::anderson_darling;
use rngcrush_crush::{BIG_CRUSH, CRUSH, Family};

/// The uniformity of TestU01's p-values, and of the corrected ones, of one statistic on a good stream.
fn uniformity(test: &dyn Family, index: usize, runs: usize) -> [f64; 2] {
    let mut stream = Stream::new(good(1), 1);
    let found: Vec<Statistic> = (0..runs).map(|_| test.run(&mut stream).unwrap().swap_remove(index)).collect();
    let kinds: [fn(&Statistic) -> Option<PValue>; 2] = [|each| each.p, |each| each.p_corrected];
    kinds.map(|p| {
        let mut values: Vec<_> = found.iter().map(|each| p(each).unwrap().value()).collect();
        anderson_darling("", &mut values).p.unwrap().value()
    })
}

/// 10 bits and 200,000 numbers give ties three times the effect that they have in BigCrush.
#[test]
fn ties_shift_the_run_test() {
    for (reps, up) in [(1, true), (4, false)] {
        let [plain, corrected] = uniformity(&Run { reps, n: 200_000, r: 22, up }, 0, 2000);
        assert!(plain < 1e-5 && corrected > 0.001, "{plain} and {corrected}");
    }
    let is_corrected = |test: &dyn Family| test.corrected(0, 6.0).is_some();
    assert_eq!([CRUSH[34], CRUSH[35], BIG_CRUSH[37], BIG_CRUSH[38]].map(is_corrected), [false, true, false, true]);
}

/// A thousandth of the points of Crush's test 18, on a grid a thousand times as coarse, have as many ties.
#[test]
fn ties_shift_the_second_level_of_close_pairs() {
    let test = ClosePairs { reps: 10, n: 1953, r: 10, t: 2, m: 30, spacings: false };
    let [plain, corrected] = uniformity(&test, 1, 5000);
    assert!(plain < 1e-5 && corrected > 0.001, "{plain} and {corrected}");
    assert!(CRUSH[17].corrected(1, 1.0).is_some());
}

/// By hand: 4950 pairs in four dimensions share at most 2 bits with chance exp(−4950 / 2¹²) = 0.299, and at most 3 with
/// chance exp(−4950 / 2¹⁶) = 0.927. So 3 is the median, and lies in neither tail.
#[test]
fn the_usual_longest_match_is_in_neither_tail() {
    let test = ClosePairsBitMatch { reps: 1, n: 100, r: 0, t: 4 };
    for (longest, expected) in [(2.0, 0.701), (3.0, 0.5), (4.0, 0.073)] {
        assert!((test.corrected(0, longest).unwrap().value() - expected).abs() < 0.001, "{longest}");
    }
}
