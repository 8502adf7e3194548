//! Past each limit of `docs/limits.md` comes a refusal that names it, in little memory and time.

use std::fs::File;
use std::process::Command;

use crate::harness::Scratch;

/// Runs the binary with the words of `line`, in 256 MiB and five seconds of CPU time.
#[track_caller]
fn capped(scratch: &Scratch, line: &str, status: i32, phrase: &str) {
    let script = format!("ulimit -d {} && ulimit -t 5 && exec \"$0\" {line}", 256 << 10);
    let mut shell = Command::new("sh");
    let ran =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_rngcrush")]).current_dir(scratch.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.code() == Some(status) && said.contains(phrase), "{line}: {}\n{said:.2000}", ran.status);
    assert!(said.len() < 10_000, "{line} says {} bytes", said.len());
}

/// A file of 64 GiB that begins with `start`. The zeros after it take no room on disk.
fn huge(scratch: &Scratch, name: &str, start: &str) {
    scratch.write(name, start);
    File::options().write(true).open(scratch.path(name)).unwrap().set_len(64 << 30).unwrap();
}

#[test]
fn flags() {
    let scratch = Scratch::new();
    for (line, phrase) in [
        ("smallcrush pcg32 --seeds 1000001", "1000000"),
        ("smallcrush --all --seeds 1000000", "75000000 jobs, and a campaign may have 1000000"),
        ("smallcrush pcg32 --seed 2^64", "below 2^64"),
        ("smallcrush pcg32 --skip 2^62", "below 2^62"),
        ("smallcrush pcg32 --interleave 1025", "1024"),
        ("paranoid pcg32 --width 1025", "1024"),
        ("paranoid pcg32 --modulus 2^65535", "2^1024"),
        ("paranoid pcg32 --length 2^60", "2^60"),
        ("paranoid pcg32 --max-rounds 101", "100"),
        ("rabbit pcg32 --length 2^51", "2^50"),
        ("alphabit pcg32 --length 2^63", "2^50"),
        ("nist pcg32 --length 2147483649", "2147483648"),
        ("nist pcg32 --sequences 2^33", "4294967296"),
        ("nist pcg32 --block-frequency 2147483649", "2147483648"),
        ("nist pcg32 --non-overlapping-template 22", "21"),
        ("nist pcg32 --overlapping-template 22", "21"),
        ("nist pcg32 --approximate-entropy 25", "24"),
        ("nist pcg32 --serial 26", "25"),
        ("nist pcg32 --linear-complexity 1048577", "1048576"),
        ("hunt pcg32 --max-bytes 2PiB", "1 PiB"),
        ("hunt pcg32 --memory 1PiB", "MiB are free"),
    ] {
        capped(&scratch, line, 2, phrase);
    }
}

#[test]
fn text() {
    let scratch = Scratch::new();
    let rows = "17,45\n99,3\n".repeat(20_000);
    huge(&scratch, "first.csv", &"17,".repeat(1 << 21));
    capped(&scratch, "nist first.csv --width 8 --column 2", 2, "line 1 is too long for a row of a table");
    huge(&scratch, "later.csv", &rows);
    capped(&scratch, "nist later.csv --width 8 --column 2", 2, "line 40001 is too long for a row of a table");
    huge(&scratch, "number.txt", &("17\n45\n".repeat(30_000) + &"0".repeat(1 << 18)));
    capped(&scratch, "nist number.txt --width 8", 2, "line 60001 has a number of 64 KiB or more");
    capped(&scratch, "paranoid number.txt --width 256", 2, "line 60001 has a number of 64 KiB or more");
    huge(&scratch, "preface.txt", &"# nothing has been measured yet\n".repeat(5000));
    capped(&scratch, "nist preface.txt", 2, "first 64 KiB are empty of data");
}

#[test]
fn a_row_may_have_a_mebibyte() {
    let scratch = Scratch::new();
    for (length, status, phrase) in [(1 << 20, 1, "FAILS"), ((1 << 20) + 1, 2, "1 MiB")] {
        let row = format!("18446744073709551615{}", ",0".repeat(length / 2));
        scratch.write("wide.csv", format!("{}\n", &row[..length]).repeat(5));
        capped(&scratch, "nist wide.csv --width 64 --column 1 --tests Frequency --threads 1", status, phrase);
    }
}

#[test]
fn logs_and_records() {
    let scratch = Scratch::new();
    huge(&scratch, "long.log", "Starting BigCrush\n");
    capped(&scratch, "summarize long.log", 2, "a log may have 256 MiB");
    let passed = "=== Summary results of BigCrush ===\nNumber of statistics: 160\nAll tests were passed\n";
    scratch.write("many.log", passed.repeat(100_001));
    capped(&scratch, "summarize many.log", 2, "a log may have 100000 runs");
    scratch.write("many.log", "RNG_test using PractRand version 0.96\n".repeat(100_001));
    capped(&scratch, "summarize many.log", 2, "a log may have 100000 runs");
    let test = "smarsa_CollisionOver test:\nObserved : 1e12\np-value of test : eps *****\nCPU time used : 0:0:1\n";
    scratch.write("count.log", format!("Starting BigCrush\n{test}"));
    capped(&scratch, "summarize count.log", 1, "FAILS");
    huge(&scratch, "large.json", "{");
    capped(&scratch, "summarize large.json", 2, "1 GiB");
    scratch.write("deep.json", format!("{{\"details\":{}", "[".repeat(1 << 20)));
    capped(&scratch, "summarize deep.json", 2, "recursion limit");
}
