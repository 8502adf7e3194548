//! `hunt`.

use crate::harness::{Ran, Scratch};

fn findings(ran: &Ran) -> Vec<String> {
    ran.columns(&["sequence", "test", "value", "p", "outcome", "words"])
}

#[test]
fn a_failure_names_the_test_the_bit_and_the_cause() {
    let ran = Scratch::new().run("hunt xoroshiro128plus").exits(1).says("after one minute");
    let ran = ran.says("8 KiB").says("bit 0 of 64-bit words: linear complexity 128").says("linear recurrence");
    ran.says("FAILS systematically");
}

#[test]
fn each_doubling_and_the_limit_are_checkpoints() {
    let scratch = Scratch::new();
    let line = "hunt chacha8 --seed 1 --max-bytes 11KiB --tests rank --skip 3";
    let ran = scratch.run(&format!("{line} --format csv")).exits(0);
    let expected = ["0 3 256 pass", "1 3 512 pass", "2 3 1024 pass", "3 3 2048 pass", "4 3 2816 pass"];
    assert_eq!(ran.columns(&["sequence", "first_word", "words", "outcome"]), expected);
    scratch.run(line).exits(0).says("Reused 1").says("4 KiB").says("Stopped at the limit of 11 KiB");
}

#[test]
fn a_generator_a_file_and_a_pipe_agree_at_any_thread_count() {
    let scratch = Scratch::new();
    let bytes = scratch.run("emit xorshift1024plus --seed 1 --bytes 9000000").bytes;
    scratch.write("data.bin", &bytes);
    let flags = "--tests weights,patterns,gaps --format csv --fresh";
    let expected = scratch.run(&format!("hunt xorshift1024plus --seed 1 --max-bytes 9000000 --threads 1 {flags}"));
    let expected = findings(&expected.exits(0));
    assert_eq!(expected.len(), 3 * 15);
    assert_eq!(findings(&scratch.run(&format!("hunt data.bin --threads 3 {flags}")).exits(0)), expected);
    let piped = scratch.run_with(format!("hunt --input - --threads 2 {flags}").split(' '), bytes);
    assert_eq!(findings(&piped.exits(0)), expected);
}

#[test]
fn a_run_that_the_clock_stopped_can_be_repeated() {
    let scratch = Scratch::new();
    let ran = scratch.run("hunt aesctr --seed 1 --max-time 50ms").exits(0).says("Stopped at the time limit");
    let bytes = ran.stdout.split("--max-bytes ").nth(1).unwrap().split(' ').next().unwrap();
    let timed = scratch.run("hunt aesctr --seed 1 --max-time 50ms --format csv").says("Reused 1");
    let repeated = scratch.run(&format!("hunt aesctr --seed 1 --max-bytes {bytes} --format csv"));
    assert_eq!(findings(&timed), findings(&repeated));
}

#[test]
fn too_little_input_is_incomplete() {
    let scratch = Scratch::new();
    let bytes = scratch.run("emit chacha8 --bytes 5000").bytes;
    scratch.write("tiny.bin", &bytes[..1000]);
    scratch.run("hunt tiny.bin").exits(2).says("needs 1 KiB");
    scratch.run_with("hunt --input - --max-bytes 8KiB".split(' '), bytes.clone()).exits(2).says("ended after 4 KiB");
    scratch.run_with("hunt --input -".split(' '), bytes).exits(0).says("The input ended after 4 KiB");
    let stops = format!("'{}' emit chacha8 --bytes 5000", env!("CARGO_BIN_EXE_rngcrush"));
    scratch.run_with(["hunt", "--cmd", &stops], Vec::new()).exits(2).says("needs output until the time limit");
    scratch.run("hunt chacha8 --tests gaps --max-bytes 4KiB").exits(2).says("no test applies");
}

/// The summary adds up suspect seeds, so it needs p-values that already allow for every look.
#[test]
fn many_seeds_of_a_cipher_add_up_to_nothing() {
    let ran = Scratch::new().run("hunt chacha8 --seeds 100 --max-bytes 8KiB --parallel --format csv").exits(0);
    let least = ran.rows().iter().filter_map(|row| row["p"].parse().ok()).fold(1.0, f64::min);
    assert!(ran.rows().len() == 100 * 4 * 10 && least > 1e-3, "{least}");
}

#[test]
fn bad_limits_and_names_are_refused() {
    let scratch = Scratch::new();
    scratch.run("hunt pcg32 --max-bytes 1000").exits(2).says("--max-bytes must be from 1 KiB");
    scratch.run("hunt pcg32 --max-time 0s").exits(2).says("--max-time must be");
    scratch.run("hunt pcg32 --memory 1MiB").exits(2).says("--memory must be from 384 MiB");
    scratch.run("hunt pcg32 --memory 1PiB --max-bytes 1PiB").exits(2).says("MiB of memory");
    scratch.run("hunt pcg32 --tests ranks").exits(2).says("its tests are linear-complexity, rank, ");
}
