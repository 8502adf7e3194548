//! Each bound against an exact law, or against simulation at sizes where its tail can be reached.

use rngcrush_math::gf2::{Shape, linear_complexities, rank_probabilities};
use rngcrush_math::laws::binomial_masses;
use rngcrush_math::sort::Sorter;
use rngcrush_math::tally::Tally;

use super::good_words;
use crate::hunt::collisions::Collisions;
use crate::hunt::evidence::{Events, ln_look_allowance};
use crate::hunt::field::Field;
use crate::hunt::gaps::{self, Table};
use crate::hunt::linear::{complexity_ln_p, rank_ln_p};
use crate::hunt::probe::Probe;
use crate::hunt::{spacings, spectra};

/// No bound is met more often than it says, and the smallest is below `reaches`, so that the check has teeth.
#[track_caller]
fn assert_valid(mut ln_bounds_and_chances: Vec<(f64, f64)>, reaches: f64) {
    ln_bounds_and_chances.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(ln_bounds_and_chances[0].0.exp() < reaches, "the smallest is {}", ln_bounds_and_chances[0].0.exp());
    let mut total = 0.0;
    for (ln_bound, chance) in ln_bounds_and_chances {
        total += chance;
        assert!(total <= ln_bound.exp() * (1.0 + 1e-9), "{total} > {}", ln_bound.exp());
    }
}

fn simulated(trials: u64, mut ln_bound: impl FnMut(u64) -> f64) -> Vec<(f64, f64)> {
    (0..trials).map(|seed| (ln_bound(seed), 1.0 / trials as f64)).collect()
}

#[test]
fn all_the_looks_together_stay_within_the_budget() {
    let spent: f64 = (1..1 << 20).map(|length| (-ln_look_allowance(length, 20)).exp()).sum();
    assert!((0.8..=1.0).contains(&spent), "{spent}");
}

#[test]
fn the_bound_on_events_holds_under_the_binomial_law() {
    for (trials, chance) in [(200, 0.001), (200, 0.2), (300, 0.5)] {
        let mean = trials as f64 * chance;
        let events = |count| Events { count, least: mean, most: mean };
        assert_valid((0..).map(|count| events(count).ln_p()).zip(binomial_masses(trials, chance)).collect(), 1e-15);
        assert!((0..=trials).map(events).all(|each| Events::default().ln_p() - each.ln_p() <= each.ceiling() + 1e-9));
    }
}

/// The bound for every string of `length` symbols with these chances, from the counts of its overlapping pairs.
fn on_every_string(chances: &[f64], length: u32, ln_bound: impl Fn(Vec<f64>) -> f64) -> Vec<(f64, f64)> {
    let radix = chances.len();
    let of_string = |string: usize| {
        let mut counts = vec![0.0; radix * radix];
        (0..length - 1).for_each(|at| counts[string / radix.pow(at) % (radix * radix)] += 1.0);
        (ln_bound(counts), (0..length).map(|at| chances[string / radix.pow(at) % radix]).product())
    };
    (0..radix.pow(length)).map(of_string).collect()
}

#[test]
fn the_bounds_on_tuples_hold_on_every_short_string() {
    assert_valid(on_every_string(&[0.5; 2], 16, |counts| spectra::parities(counts, Field::low(1, 8)).ln_p), 0.01);
    assert_valid(on_every_string(&[0.4, 0.3, 0.3], 10, |counts| spectra::weights(&counts, 0.4).ln_p), 1.0);
}

/// Residues of 4-bit numbers are far from uniform, and long strings would show any drift that this leaves.
#[test]
fn the_bounds_on_tuples_hold_on_long_strings() {
    let pairs = |seed, radix: u32, symbol: fn(u32) -> u32| {
        let mut counts = vec![0.0; (radix * radix) as usize];
        let symbols: Vec<_> = good_words(seed, 2000).into_iter().map(symbol).collect();
        symbols.windows(2).for_each(|pair| counts[(pair[0] * radix + pair[1]) as usize] += 1.0);
        counts
    };
    let trials = 20_000;
    assert_valid(simulated(trials, |seed| spectra::residues::<3>(&pairs(seed, 3, |w| w % 16 % 3), 4).ln_p), 0.1);
    assert_valid(simulated(trials, |seed| spectra::residues::<5>(&pairs(seed, 5, |w| w % 16 % 5), 4).ln_p), 0.1);
    let classes = |seed| pairs(seed, 3, |word| [0, 0, 1, 2][word as usize % 4]);
    assert_valid(simulated(trials, |seed| spectra::weights(&classes(seed), 0.5).ln_p), 0.1);
    assert_valid(simulated(trials, |seed| spectra::parities(pairs(seed, 4, |w| w % 4), Field::low(2, 8)).ln_p), 0.1);
}

#[test]
fn the_linear_bounds_hold_under_the_exact_laws() {
    let ln_bound = |string: u64| complexity_ln_p(16, linear_complexities(&[string << 48], 16, 1)[0]);
    assert_valid((0..1 << 16).map(|string| (ln_bound(string), 0.5f64.powi(16))).collect(), 1e-4);
    for (rows, columns) in [(20, 20), (70, 64), (128, 64)] {
        let ln_bounds = (0..=columns).map(|rank| rank_ln_p(Shape { rows, columns, stride: columns }, rank));
        assert_valid(ln_bounds.zip(rank_probabilities(rows, columns)).collect(), 1e-100);
    }
}

/// Knuth gives n³ / 4k equal spacings in the limit: 4 a sample here.
#[test]
fn the_bound_on_equal_spacings_is_a_little_above_their_number() {
    let (mut repeats, mut sorter) = (Events::default(), Sorter::default());
    for seed in 0..2000 {
        let points = good_words(seed, 4096).into_iter().map(u64::from).collect();
        spacings::count_repeats(points, 32, &mut sorter, &mut repeats);
    }
    assert!(repeats.count.abs_diff(8000) < 360 && (8000.0..9200.0).contains(&repeats.most), "{repeats:?}");
}

#[test]
fn gaps_of_each_length_come_as_often_as_their_chances_say() {
    let mut tallies = [Tally::new(gaps::CELLS)];
    for seed in 0..8 {
        gaps::count(bytemuck::cast_slice(&good_words(seed, 1 << 18)), &mut tallies[0]);
    }
    for table in [Table::Gaps, Table::GapsWithoutZero] {
        let events = &table.events(&tallies)[1..];
        let squares: f64 = events.iter().map(|each| (each.count as f64 - each.most).powi(2) / each.most).sum();
        // The mean square of 65,535 standard scores is 1, give or take 0.006.
        assert!((squares / events.len() as f64 - 1.0).abs() < 0.025, "{squares}");
    }
    for table in [Table::Gaps, Table::GapsWithoutZero, Table::BeforeZero] {
        assert_valid(table.events(&tallies).iter().map(|each| (each.ln_p(), 1.0 / 65536.0)).collect(), 2.0);
    }
}

fn collisions(keys: usize, words: u32, word: impl Fn(u32) -> u32) -> Collisions {
    let mut collisions = Collisions::new(Field::whole(32), keys, u64::MAX);
    for start in (0..words).step_by(1 << 16) {
        collisions.scan(start.into(), &Vec::from_iter((start..start + (1 << 16)).map(&word)));
        collisions.settle();
    }
    collisions.judge();
    collisions
}

#[test]
fn repeats_come_as_often_as_their_chances_say_while_the_limit_falls() {
    let Events { count, least, most } = collisions(1 << 17, 1 << 27, |index| super::good_word(5, index.into())).repeats;
    let slack = 4.0 * most.sqrt();
    assert!(least > 2000.0 && most < 1.05 * least && (least - slack..most + slack).contains(&(count as f64)));
}

/// SplitMix64 gives 2⁴⁰ values in 8 TiB, and 8 GiB hold nearly 2³⁰: their product is 2⁶ times the number of values.
/// This is the same on 32 bits, with the finaliser of MurmurHash3.
#[test]
fn a_scaled_down_splitmix_never_repeats_and_so_fails() {
    let splitmix32 = |index: u32| {
        let z = index.wrapping_mul(0x9E37_79B9);
        let z = (z ^ z >> 16).wrapping_mul(0x85EB_CA6B);
        let z = (z ^ z >> 13).wrapping_mul(0xC2B2_AE35);
        z ^ z >> 16
    };
    let repeats = collisions((1 << 14) / 100 * 94, 1 << 24, splitmix32).repeats;
    // Two probes, ten tests and a look at a doubling.
    let ln_allowance = 20f64.ln() + ln_look_allowance(1 << 43, 41);
    assert!(repeats.count == 0 && repeats.ln_p() + ln_allowance < 1e-10f64.ln(), "{repeats:?}");
}
