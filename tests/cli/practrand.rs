//! `practrand`, with a script in place of `RNG_test`.

use crate::harness::{Ran, Scratch};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/rng_test.sh");

fn piped(scratch: &Scratch, line: &str, stdin: Vec<u8>) -> Ran {
    scratch.run_with(["practrand", "--program", STAND_IN].into_iter().chain(line.split_whitespace()), stdin)
}

fn run(scratch: &Scratch, line: &str) -> Ran {
    piped(scratch, line, Vec::new())
}

fn random(scratch: &Scratch, bytes: usize) -> Vec<u8> {
    scratch.run(&format!("emit pcg64 --bytes {bytes}")).bytes
}

#[test]
fn feeds_the_view_and_names_its_width() {
    let scratch = Scratch::new();
    for (source, input) in [("pcg64", "stdin64"), ("pcg64 --view msb --skip 3", "stdin32"), ("sfc8", "stdin8")] {
        run(&scratch, &format!("{source} --seed 5 --max-bytes 25000")).exits(0).says("none in 24 KiB");
        let left = |name| std::fs::read(scratch.path(name)).unwrap();
        assert_eq!(left("arguments"), format!("{input} -tlmin 1KB -tlmax 24KB\n").as_bytes());
        assert!(left("fed") == scratch.run(&format!("emit {source} --seed 5 --bytes 24KiB")).bytes);
    }
}

#[test]
fn the_word_fails_a_source_whatever_the_p_value() {
    let scratch = Scratch::new();
    run(&scratch, "pcg64 -- -fail-at 4")
        .exits(1)
        .says("FAILS systematically")
        .says("4 KiB  ")
        .says("linear recurrence");
    let ran = run(&scratch, "pcg64 --seed 1 --max-bytes 4KiB --format csv -- -fail-at 2 -tlmaxonly").exits(1);
    assert_eq!(
        ran.columns(&["sequence", "words", "test", "p", "outcome"]),
        [
            "0 256 overall  pass",
            "1 512 overall  fail",
            "1 512 BRank 1.0 fail",
            "2 1024 overall  fail",
            "2 1024 BRank 1.0 fail"
        ]
    );
}

#[test]
fn seeds_that_print_no_row_count_as_passes() {
    let scratch = Scratch::new();
    run(&scratch, "pcg64 --seed 1,2,3,4 --max-bytes 2KiB -- -fail-at 2").exits(1);
    run(&scratch, "pcg64 --seed 5,6 --max-bytes 2KiB").exits(0);
    let summary = scratch.run("summarize --format csv").exits(1);
    assert_eq!(summary.columns(&["test", "runs", "failures", "verdict"]), ["BRank 6 4 fail"]);
    scratch.run("summarize").says("2 KiB, or none in 2 KiB");
}

#[test]
fn rows_short_of_fail_never_add_up_to_one() {
    for (flags, verdicts) in [
        ("-word unusual", &[][..]),
        ("-word mildly_suspicious", &[]),
        ("-word VERY_SUSPICIOUS -until 1", &[]),
        ("-word VERY_SUSPICIOUS", &["Gap 6 investigate"]),
    ] {
        let scratch = Scratch::new();
        run(&scratch, &format!("pcg64 --seeds 6 --max-bytes 2KiB -- {flags}")).exits(0);
        assert_eq!(scratch.run("summarize --format csv").exits(0).columns(&["test", "suspects", "verdict"]), verdicts);
    }
}

#[test]
fn input_that_ends_early_is_incomplete_in_both_versions() {
    let scratch = Scratch::new();
    for flags in ["", "-- -stale"] {
        let ran = piped(&scratch, &format!("--input - --max-bytes 16KiB {flags}"), random(&scratch, 6000));
        ran.exits(2).says("none in 4 KiB").says("--max-bytes 5KiB");
    }
    piped(&scratch, "--input - -- -fail-at 4", random(&scratch, 6000)).exits(1);
}

#[test]
fn a_file_is_tested_to_its_end_unless_more_was_asked() {
    let scratch = Scratch::new();
    scratch.write("short.bin", random(&scratch, 6000));
    run(&scratch, "short.bin").exits(0).says("none in 5 KiB");
    run(&scratch, "short.bin --max-bytes 8KiB").exits(2).says("needs 8 KiB");
    scratch.write("tiny.bin", random(&scratch, 1000));
    run(&scratch, "tiny.bin").exits(2).says("needs 1 KiB");
}

#[test]
fn a_program_that_stops_short_is_no_pass() {
    let scratch = Scratch::new();
    run(&scratch, "pcg64 --seed 1 -- -bogus").exits(2).says("unrecognized testing option: -bogus");
    run(&scratch, "pcg64 --seed 1 -- -die-at 8").exits(2).says("out of memory").says("none in 4 KiB");
}

#[test]
fn a_job_that_broke_off_says_that_it_starts_over() {
    let scratch = Scratch::new();
    run(&scratch, "pcg64 --seed 1 -- -die-at 2").exits(2);
    run(&scratch, "pcg64 --seed 1 -- -die-at 2").exits(2).says("cannot go on from where it stopped");
}

#[test]
fn another_build_of_the_program_runs_anew() {
    let scratch = Scratch::new();
    let wrapper = |comment| scratch.write("RNG_test", format!("#!/bin/sh\n# {comment}\nexec '{STAND_IN}' \"$@\"\n"));
    wrapper("old");
    std::fs::set_permissions(scratch.path("RNG_test"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let line = "practrand pcg64 --seed 1 --max-bytes 1KiB --program ./RNG_test";
    scratch.run(line).exits(0);
    scratch.run(line).exits(0).says("Reused 1");
    wrapper("new");
    assert!(!scratch.run(line).exits(0).stderr.contains("Reused"));
}

#[test]
fn refusals_name_the_remedy() {
    let scratch = Scratch::new();
    scratch.run("practrand pcg64 --program nowhere/RNG_test").exits(2).says("pracrand.sourceforge.net");
    run(&scratch, "pcg64 -- -tlmax 1MB").exits(2).says("--max-bytes");
    run(&scratch, "pcg64 -- stdin32").exits(2).says("--width");
    run(&scratch, "pcg64 --max-bytes 1000").exits(2).says("from 1 KiB");
}
