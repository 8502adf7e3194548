//! Every statistic of every battery catches some faulty stream.

use rngcrush_core::testing::{from_fn, good, good_word};
use rngcrush_core::{Outcome, Source, Statistic, Stream};
use rngcrush_crush::{BIG_CRUSH, BitBattery, CRUSH, Family, MOST_REDUCED, SMALL_CRUSH};

fn word(index: u64) -> u32 {
    good_word(1, index)
}

/// A whole number of points in each dimension that a test has.
const LAG: u64 = 5040;

/// The faults are spread over the word, since a test may take any of its bits. None is as plain as a constant.
const FAULTS: [fn(u64) -> u32; 8] = [
    // Bits are 1 five times in eight.
    |i| word(3 * i) | word(3 * i + 1) & word(3 * i + 2),
    // One word in four is the word before.
    |i| word(i - u64::from(i % 4 == 3)),
    // Now and then a stretch comes again.
    |i| word(if (LAG..LAG + 96).contains(&(i % (2 * LAG))) { i - LAG } else { i }),
    // Now and then the output sticks.
    |i| if i % LAG < 40 { u32::MAX } else { word(i) },
    // Each bit is the XOR of that of three short cycles, so it obeys a linear recurrence.
    |i| word(i % 7) ^ word(100 + i % 9) ^ word(200 + i % 11),
    // The period is short.
    |i| word(i % LAG),
    // Every other bit is 0.
    |i| word(i) & 0x5555_5555,
    // Each word is followed by its complement.
    |i| word(i / 2) ^ (i as u32 % 2).wrapping_neg(),
];

fn run(test: &dyn Family, source: Box<dyn Source>) -> Vec<Statistic> {
    test.run(&mut Stream::new(source, 1)).unwrap()
}

/// The statistics that pass no good stream, or catch no fault by a p-value. Giving up on a stream does not count.
fn useless(test: &dyn Family) -> Vec<String> {
    let (mut uncaught, names) = (test.statistics(), test.statistics());
    for fault in FAULTS {
        if !uncaught.is_empty() {
            let found = run(test, from_fn(fault));
            let caught = |name: &str| {
                found.iter().any(|each| each.name == name && each.p.is_some() && each.outcome == Outcome::Fail)
            };
            uncaught.retain(|name| !caught(name));
        }
    }
    let passes = |statistic: &Statistic| matches!(statistic.outcome, Outcome::Pass | Outcome::Suspect);
    uncaught.extend(names.iter().zip(run(test, good(1))).filter(|(_, found)| !passes(found)).map(|(name, _)| name));
    uncaught.into_iter().map(|name| format!("{name} of {test:?}")).collect()
}

#[track_caller]
fn assert_all_useful<'a>(tests: impl Iterator<Item = &'a dyn Family>) {
    let useless: Vec<_> = tests.flat_map(useless).collect();
    assert!(useless.is_empty(), "{useless:#?}");
}

#[test]
fn in_smallcrush() {
    assert_all_useful(SMALL_CRUSH.iter().copied());
}

#[test]
fn in_the_models_of_crush_and_bigcrush() {
    let models = [(CRUSH, MOST_REDUCED / 8), (BIG_CRUSH, MOST_REDUCED)].into_iter();
    let models: Vec<_> =
        models.flat_map(|(tests, divisor)| tests.iter().map(move |test| test.reduced(divisor))).collect();
    assert_all_useful(models.iter().map(|test| &**test));
}

#[test]
fn in_rabbit_and_alphabit() {
    for battery in [BitBattery::Rabbit, BitBattery::Alphabit] {
        // The large matrices need the longer string.
        let pairs = battery.tests(1 << 22).into_iter().zip(battery.tests(80 << 20));
        let tests: Vec<_> = pairs.map(|(short, long)| if short.applies { short } else { long }).collect();
        assert_all_useful(tests.iter().map(|test| &*test.family));
    }
}
