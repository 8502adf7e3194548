//! Our tables of the batteries against the calls that TestU01's own code makes.

mod common;

use rngcrush_crush::{BIG_CRUSH, BitBattery, CRUSH, SMALL_CRUSH};
use rngcrush_testu01::{Battery, Call, Planned};

#[test]
fn the_crush_tables_are_testu01s() {
    let Some(worker) = common::worker() else { return };
    for (battery, table) in
        [(Battery::SmallCrush, SMALL_CRUSH), (Battery::Crush, CRUSH), (Battery::BigCrush, BIG_CRUSH)]
    {
        for (number, family) in (1..).zip(table) {
            let planned = worker.plan(battery, number).unwrap().unwrap();
            assert_eq!(Call::of(*family), planned.call, "{battery:?} {number}");
        }
        assert_eq!(worker.plan(battery, table.len() as u32 + 1).unwrap(), None);
    }
}

#[test]
fn the_crush_families_report_as_many_statistics_as_testu01() {
    let Some(worker) = common::worker() else { return };
    for (battery, table, total) in
        [(Battery::SmallCrush, SMALL_CRUSH, 15), (Battery::Crush, CRUSH, 144), (Battery::BigCrush, BIG_CRUSH, 160)]
    {
        let theirs = (1..=table.len() as u32).map(|number| worker.plan(battery, number).unwrap().unwrap().p_values);
        let ours: Vec<_> = table.iter().map(|family| family.statistics().len()).collect();
        assert_eq!(ours, theirs.collect::<Vec<_>>(), "{battery:?}");
        assert_eq!(ours.iter().sum::<usize>(), total);
    }
}

/// Lengths on both sides of the places where a test appears or changes shape, and others spread over every scale.
#[test]
fn rabbit_and_alphabit_size_their_tests_as_testu01_does() {
    let Some(worker) = common::worker() else { return };
    let edges = [
        256,
        640,
        960,
        1280,
        2560,
        12_800,
        30_720,
        31_200,
        51_200,
        65_024,
        218_464,
        300_480,
        600_608,
        1 << 21,
        10_000_000,
        10_485_760,
        60_000_608,
        128_000_000,
        1 << 29,
        1_000_000_000,
        32_000_000_000,
        64_000_000_000,
    ];
    let spread = (0..40).map(|step| (64.0 * 1e11f64.powf(f64::from(step) / 40.0)) as u64);
    for bits in edges.into_iter().flat_map(|edge| [edge - 32, edge]).chain(spread) {
        for battery in [BitBattery::Rabbit, BitBattery::Alphabit] {
            if bits < battery.least_bits() {
                continue;
            }
            for (number, test) in (1..).zip(battery.tests(bits)) {
                let planned = || Planned { call: Call::of(&*test.family), p_values: test.statistics().len() };
                let theirs = worker.plan(Battery::for_bits(battery, bits), number).unwrap();
                assert_eq!(test.applies.then(planned), theirs, "{battery:?} on {bits} bits, {}", test.name);
            }
        }
    }
}
