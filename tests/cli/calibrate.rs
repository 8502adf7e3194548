//! `calibrate`.

use crate::harness::Scratch;

/// The counts of statistics are those of TestU01's guide and of SP 800-22, with our two tests for plain faults.
#[test]
fn every_battery_passes_on_a_cipher() {
    for (battery, statistics) in [
        ("smallcrush --runs 2", "15 statistics"),
        ("crush --reduce 1024 --runs 2", "144 statistics"),
        ("bigcrush --runs 2", "160 statistics"),
        ("alphabit --length 1e5 --runs 20", "19 statistics"),
        ("rabbit --length 1e5 --runs 5 --tests RandomWalk1-1024", "5 statistics"),
        ("paranoid --length 1e5 --runs 5 --tests Runs,FindBias[256]", "4 statistics"),
        ("nist --runs 1 --sequences 20", &format!("{} statistics", 188 * 4 + 2)),
        ("hunt --max-bytes 64KiB --runs 3 --tests rank,weights", "4 statistics"),
    ] {
        Scratch::new().run(&format!("calibrate {battery}")).exits(0).says(statistics).says("Calibrated");
    }
}

#[test]
fn a_bad_generator_is_flagged_where_it_is_bad() {
    let ran = Scratch::new().run("calibrate bigcrush --tests 80,94 --generator xorshift32 --runs 5 --format csv");
    let rows = ran.exits(1).says("NOT calibrated").columns(&["test", "suspects", "failures", "calibrated"]);
    assert_eq!((&*rows[0], &*rows[2]), ("80 5 5 false", "94 0 0 true"));
}

/// With d = 4 the variance is 5/3 of the Poisson one, so 1.7% of TestU01's p-values are suspect, not 0.2%.
#[test]
fn the_uncorrected_law_of_overlapping_collisions_is_flagged() {
    let ran = Scratch::new().run("calibrate crush --tests 9 --reduce 1024 --runs 1500 --format csv").exits(0);
    let ran = ran.says("The reference's p is suspect too often: 9 collisions.");
    assert_eq!(ran.columns(&["law", "calibrated", "reference_law"]), ["uniform true too small"]);
}

#[test]
fn every_sequence_and_run_counts_once_on_any_threads() {
    let run = |threads| {
        let flags = "--tests Frequency --length 1000 --sequences 10 --runs 70 --format csv";
        Scratch::new().run(&format!("calibrate nist {flags} --threads {threads}")).exits(0)
    };
    assert_eq!(run(1).columns(&["values"]), ["700", "70", "70", "70", "70", "70"]);
    assert_eq!(run(1).stdout, run(3).stdout);
}

#[test]
fn a_test_that_never_applied_is_named() {
    let ran = Scratch::new().run("calibrate rabbit --length 600 --tests MatrixRank-32,LinearComp --runs 1e1");
    ran.exits(0).says("Never judged at this size: MatrixRank-32.");
}

#[test]
fn bad_requests_are_refused() {
    for (flags, complaint) in [
        ("smallcrush --reduce 2", "unexpected argument"),
        ("crush --reduce 2000", "--reduce is from 1 to 1024"),
        ("crush --tests 95-97", "no test 97"),
        ("nist --runs 0", "--runs"),
        ("nist --first-seed 18446744073709551615", "too few seeds"),
        ("rabbit --length 500 --tests MatrixRank", "no test applies"),
        ("hunt --generator nonesuch", "nonesuch"),
    ] {
        Scratch::new().run(&format!("calibrate {flags}")).exits(2).says(complaint);
    }
}
