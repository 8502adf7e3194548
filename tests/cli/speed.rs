//! `speed`.

use crate::harness::Scratch;

#[test]
fn times_each_generator_once_in_both_modes_fastest_first() {
    let ran = Scratch::new().run("speed shake128 wyrand WyRand --format csv").exits(0);
    let mut rows = ran.columns(&["generator", "mode"]);
    rows.sort();
    assert_eq!(rows, ["shake128 bulk", "shake128 single", "wyrand bulk", "wyrand single"]);
    let column = |name| ran.columns(&[name]).iter().map(|text| text.parse().unwrap()).collect::<Vec<f64>>();
    assert!(column("ns_per_byte").is_sorted());
    // No core stores more than 128 bytes a cycle, so a smaller figure would be of work that was optimised away.
    assert!(column("cycles_per_byte").iter().all(|&cycles| cycles > 1.0 / 128.0 && cycles.is_finite()));
}

#[test]
fn the_table_says_how_it_was_made() {
    Scratch::new().run("speed pcg32").exits(0).says("GHz").says("Cycles: ").says("median").says("pcg32");
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    Scratch::new().run("speed pcg33").exits(2).says("pcg32");
}
