//! Bad usage and bad input.

use crate::harness::{Scratch, has_testu01};

#[test]
fn bad_usage_names_its_cause_and_runs_nothing() {
    let scratch = Scratch::new();
    scratch.write("words.bin", [0xA5; 64]);
    for (line, cause) in [
        ("smallcrush xoroshiro128", "xoroshiro128plus"),
        ("smallcrush", "nothing to test"),
        ("smallcrush pcg32 xorshift32 --seed 1,4294967296", "dead state"),
        ("emit xorshift32 --seed 0", "dead state"),
        ("smallcrush pcg32 --view msb", "no view msb"),
        ("smallcrush pcg32 --tests 11", "1 to 10"),
        ("smallcrush pcg32 --tests 5-3", "rising ranges"),
        ("smallcrush pcg32 --width 32", "--width"),
        ("smallcrush pcg32 --seed 1 --seeds 2", "cannot be used with"),
        ("smallcrush --input words.bin --seed 1", "files have no seeds"),
        ("smallcrush --input words.bin --view msb", "--width"),
        ("smallcrush --input absent.bin", "absent.bin"),
        ("smallcrush absent.bin", "absent.bin: no such file"),
        ("smallcrush ..", "is a folder"),
        ("smallcrush --input - --width 64", "read once"),
        ("smallcrush pcg32 --results words.bin", "words.bin"),
        ("summarize", "rngcrush-results"),
    ] {
        let ran = scratch.run_with(line.split(' '), vec![0xA5; 64]).exits(2).says(cause);
        assert_eq!(ran.stdout, "", "{line}");
        assert!(!scratch.path("rngcrush-results").exists(), "{line}");
    }
}

fn engines() -> &'static [&'static str] {
    if has_testu01() { &["native", "testu01"] } else { &["native"] }
}

/// Tests 1 and 2 read 10⁷ words each, and test 8 would fit in what test 2 cannot use.
#[test]
fn input_that_ends_is_incomplete_and_no_pass() {
    let scratch = Scratch::new();
    let words = scratch.run("emit aesctr --bytes 79999999").bytes;
    scratch.write("short.bin", &words);
    for engine in engines() {
        for input in ["short.bin", "-"] {
            let line = format!("smallcrush --input {input} --engine {engine} --tests 1,2,8 --format csv");
            let ran = scratch.run_with(line.split(' '), words.clone()).exits(2).says("needs 10000000 words");
            assert_eq!(ran.columns(&["test", "outcome"]), ["1 pass", "2 not run", "8 not run"]);
        }
    }
    scratch.run("summarize").exits(2).says("incomplete");
    scratch.run("smallcrush short.bin --skip 4000000000").exits(2).says("10 of 10 tests not run");
}

#[cfg(unix)]
#[test]
fn a_constant_stream_fails_every_test() {
    for engine in engines() {
        let ran = Scratch::new().run(&format!("smallcrush --input /dev/zero --engine {engine} --format csv")).exits(1);
        let mut failed: Vec<_> =
            ran.rows().into_iter().filter(|row| row["outcome"] == "fail").map(|row| row["test"].clone()).collect();
        failed.dedup();
        assert_eq!(failed.len(), 10, "{engine}: {}", ran.stdout);
    }
}

#[test]
fn testu01_is_there_or_says_how_to_get_it() {
    let ran = Scratch::new().run("smallcrush pcg32 --engine testu01 --tests 8 --seed 1 --view lsb");
    if has_testu01() {
        ran.exits(0).says("passes")
    } else {
        ran.exits(2).says("scripts/vendor-testu01.sh")
    };
}

#[cfg(unix)]
#[test]
fn a_child_that_dies_is_an_error() {
    use rngcrush::batteries::{Crush, Engine, Size};
    let battery = Crush::new(Size::Small).with_engine(Engine::TestU01 { worker: "true".into() });
    let subjects = vec![rngcrush::Subject::generator("pcg32").unwrap()];
    let contents = rngcrush::Plan::new(battery.into(), subjects, Default::default()).unwrap().run(&|_| ()).unwrap();
    assert!(contents.records.iter().all(|record| matches!(record.state, rngcrush::store::State::Error(_))));
    let summary = rngcrush::Summary::new(&contents);
    assert!(!summary.is_complete() && !summary.failed());
}

#[test]
fn a_closed_stderr_does_not_change_the_exit_status() {
    let scratch = Scratch::new();
    scratch.write("zeros", [0; 1000]);
    for (file, status) in [("zeros", 1), ("absent.bin", 2)] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_rngcrush"));
        let (_, closed) = std::io::pipe().unwrap();
        let ran = command.current_dir(scratch.path("")).args(["nist", file]).stderr(closed).output().unwrap();
        assert_eq!(ran.status.code(), Some(status));
    }
}
