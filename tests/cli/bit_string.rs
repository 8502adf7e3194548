//! `rabbit` and `alphabit`.

use crate::harness::{Ran, Scratch, has_testu01};

const RESULT: [&str; 5] = ["test", "statistic", "p", "outcome", "words"];

fn emitted(scratch: &Scratch, bytes: usize) -> Vec<u8> {
    scratch.run(&format!("emit pcg64 --seed 1 --bytes {bytes}")).exits(0).bytes
}

#[test]
fn a_generator_its_file_a_pipe_and_its_bits_as_text_are_one_string() {
    let scratch = Scratch::new();
    let bytes = emitted(&scratch, 40_000);
    scratch.write("raw", &bytes);
    scratch.write("text", bytes.iter().map(|byte| format!("{byte:08b}\n")).collect::<String>());
    let words = bytes.as_chunks().0.iter().map(|&word| format!("{}\n", u32::from_be_bytes(word)));
    scratch.write("numbers", words.collect::<String>());
    for battery in ["rabbit", "alphabit"] {
        // The search for a constant bit goes by the width of the numbers, which only some of these state.
        let rows = |ran: Ran| {
            ran.exits(0).columns(&RESULT).into_iter().filter(|row| !row.starts_with("ConstantBit")).collect::<Vec<_>>()
        };
        let run = |source| rows(scratch.run(&format!("{battery} {source} --format csv")));
        let expected = run("pcg64 --seed 1 --length 320000");
        assert_eq!(run("raw --threads 1"), expected);
        assert_eq!(run("text"), expected);
        assert_eq!(run("numbers --width 32"), expected);
        assert_eq!(rows(scratch.run_with([battery, "-", "--format", "csv"], bytes.clone())), expected);
    }
}

/// Past 64 MiB the source is opened again for each test; a pipe is always kept.
#[test]
fn a_long_string_is_the_same_whether_kept_or_opened_again() {
    let scratch = Scratch::new();
    let options = format!("--tests AutoCor,RunOfBits --skip 3 --length {} --format csv", 32 * ((1u64 << 24) + 1));
    let reopened = scratch.run(&format!("rabbit pcg64 --seed 1 {options}")).exits(0).columns(&RESULT);
    let kept = scratch.run_with(format!("rabbit - {options}").split(' '), emitted(&scratch, (64 << 20) + 16));
    assert_eq!(kept.columns(&RESULT), reopened);
    assert_eq!(reopened.len(), 4);
}

#[test]
fn both_engines_give_the_same_outcomes() {
    if !has_testu01() {
        return;
    }
    let scratch = Scratch::new();
    for battery in ["rabbit", "alphabit"] {
        let run = |engine| {
            let line = format!("{battery} xorshift32 --seed 1 --length 100000 --engine {engine} --format csv");
            scratch.run(&line).columns(&["test", "statistic", "outcome", "words"])
        };
        assert!(run("native").len() >= 17);
        assert_eq!(run("testu01"), run("native"));
    }
}

#[test]
fn flawed_bits_fail_and_short_input_is_incomplete() {
    let scratch = Scratch::new();
    scratch.run("rabbit xorshift32 --length 100000").exits(1).says("LinearComp");
    scratch.write("zeros", [0; 100]);
    scratch.write("short", emitted(&scratch, 60));
    for battery in ["rabbit", "alphabit"] {
        scratch.run(&format!("{battery} zeros")).exits(1);
        scratch.run(&format!("{battery} short --length 1000")).exits(2).says("needs 1000 bits, and the input has 480");
    }
    scratch.run("rabbit short").exits(2).says("needs 500 bits");
    scratch.run("alphabit short").exits(0);
    let narrow = emitted(&scratch, 4000).into_iter().enumerate().map(|(at, byte)| byte >> u8::from(at % 4 == 3));
    scratch.write("narrow", narrow.collect::<Vec<_>>());
    scratch.run("alphabit narrow").exits(1).says("ConstantBit");
    scratch.run("rabbit pcg32 --length 499").exits(2).says("from 500");
    scratch.run("alphabit pcg32 --tests LinearComp").exits(2).says("has no test LinearComp");
}

/// 2⁵⁰ bits fit in no memory, and LinearComp reads few of them.
#[test]
fn a_string_too_long_to_keep_is_made_again_or_refused() {
    let scratch = Scratch::new();
    let line = format!("rabbit --tests LinearComp --length {}", 1u64 << 50);
    scratch.run(&format!("{line} pcg64 --seed 1 --interleave 2 --interleave-rule jump")).exits(0);
    scratch.run(&format!("{line} urandom --seed 1")).exits(2).says("do not fit in memory");
    scratch.run_with(line.split(' ').chain(["-"]), emitted(&scratch, 4000)).exits(2).says("do not fit in memory");
}
