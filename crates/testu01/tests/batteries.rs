//! Our tables of the batteries against the calls that TestU01's own code makes.

mod common;

use rngcrush_crush::{BIG_CRUSH, CRUSH, SMALL_CRUSH};
use rngcrush_testu01::{Battery, Call};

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
