//! The flags for files. The forms themselves are tested in rngcrush-sources.

use crate::harness::Scratch;

const LINE: &str = "bigcrush --tests 80 --view full --format csv";
const RESULTS: [&str; 3] = ["statistic", "value", "p"];

fn words(scratch: &Scratch) -> Vec<u32> {
    let bytes = scratch.run("emit pcg32 --bytes 1600200").exits(0).bytes;
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn each_flag_reaches_the_reader_of_a_file_a_pipe_and_a_program() {
    let scratch = Scratch::new();
    let words = words(&scratch);
    let expected = scratch.run(&format!("{LINE} pcg32 --seeds 1")).exits(0).columns(&RESULTS);
    let text = |spell: fn(&u32) -> String| words.iter().map(spell).collect::<String>().into_bytes();
    let cases = [
        (text(|word| format!("ok;{word}\r\n")), "--width 32 --column 2", "decimal integers, 32 bits each, column 2"),
        (text(|word| format!("{word:x}\n")), "--width 32 --input-format words", "hex words"),
        (text(|word| format!("{:08x}", word.swap_bytes())), "", "hex bytes"),
        (
            words.iter().flat_map(|&word| (u64::from(word) << 8).to_be_bytes()).collect(),
            "--width 64 --endian big --bits 8-39",
            "raw bytes",
        ),
    ];
    for (content, flags, form) in cases {
        scratch.write("data", &content);
        let line = format!("{LINE} {flags}");
        let file = scratch.run(&format!("{line} data")).says(&format!("Reading data as {form}"));
        let pipe = scratch.run_with(line.split_whitespace().chain(["-"]), content);
        let program = scratch.run_with(line.split_whitespace().chain(["--cmd", "cat data"]), Vec::new());
        for ran in [file, pipe, program] {
            assert_eq!(ran.exits(0).columns(&RESULTS), expected, "{flags}");
        }
    }
}

/// These batteries read a listed number from its top bit, which puts its high half first in the stream.
#[test]
fn views_and_messages_name_the_bits_of_listed_numbers_as_the_user_knows_them() {
    let scratch = Scratch::new();
    let words = &words(&scratch)[..4000];
    scratch.write("wide", words.iter().map(|word| format!("{}\n", u64::from(word >> 1) << 32 | 5)).collect::<String>());
    scratch.write("low", words.iter().map(|word| format!("{word}\n")).collect::<String>());
    scratch.write("narrow", words.iter().map(|word| format!("{}\n", word >> 1)).collect::<String>());
    for battery in ["nist --length 100000 --sequences 1", "alphabit --length 100000"] {
        for (flag, program) in [("--input", ""), ("--cmd", "cat ")] {
            let run = |name: &str, flags: &str| {
                let source = format!("{program}{name}");
                scratch.run_with(battery.split(' ').chain([flag, &source]).chain(flags.split(' ')), Vec::new())
            };
            run("low", "--width 64 --view lsb").exits(0);
            run("low", "--width 64 --view msb-bitrev").exits(1).says("bits 0-31 of every 32-bit word are 0");
            run("wide", "--width 64 --view msb").exits(1).says("the top bit of every 32-bit word is 0");
            run("narrow", "--width 32").exits(1).says("the top bit of every 32-bit word is 0; --bits 0-30 drops it");
        }
    }
}

#[test]
fn a_battery_without_tests_for_plain_faults_still_names_one_behind_its_failure() {
    let scratch = Scratch::new();
    let words = words(&scratch);
    scratch.write("narrow", words.iter().flat_map(|word| (word >> 1).to_le_bytes()).collect::<Vec<_>>());
    let fault = "the top bit of every 32-bit word is 0";
    scratch.run("hunt narrow").exits(1).says(&format!("{fault}; --width 32 --bits 0-30 drops it"));
    scratch.run("bigcrush narrow --tests 80 --width 32").exits(1).says(&format!("view lsb: {fault}"));
    scratch.run("summarize").exits(1).says(fault);
    assert!(!scratch.run("hunt xorshift32").exits(1).stdout.contains("Plain fault"));
}

#[test]
fn a_late_fault_is_never_a_pass_and_spoils_no_other_file() {
    let scratch = Scratch::new();
    let text: String = words(&scratch).iter().map(|word| format!("{word:#010x}\n")).collect();
    scratch.write("sound", &text);
    // The test reads only the first half.
    scratch.write("faulty", format!("{text}{text}overrun\n"));
    let ran = scratch.run(&format!("{LINE} faulty sound")).exits(2).says("line 800101 has `overrun`");
    assert!(ran.columns(&["generator", "outcome"]).contains(&"sound pass".into()));
    let piped = format!("{}overrun\n{text}", &text[..11 * 300_000]).into_bytes();
    scratch.run_with(LINE.split(' ').chain(["-"]), piped).exits(2).says("line 300001 has `overrun`");
}

#[test]
fn flags_that_cannot_apply_are_errors() {
    let scratch = Scratch::new();
    scratch.write("data", [0; 100]);
    for (flags, cause) in [
        ("pcg32 --endian big", "--endian applies to files"),
        ("pcg32 --timeout 1s", "--cmd"),
        ("pcg32 --interleave-rule flip", "--interleave"),
        ("pcg32 --interleave 1", "from 2 to 1024"),
        ("sfc64 --interleave 2 --interleave-rule jump", "needs jump-ahead"),
        ("data --interleave 2", "needs seeds"),
        ("data --width 8 --bits 0-8", "outside numbers of 8 bits"),
        ("data --input-format base64", "the forms are raw, bits"),
    ] {
        scratch.run(&format!("smallcrush {flags}")).exits(2).says(cause);
    }
}

#[test]
fn a_file_is_not_taken_for_a_generator_that_is_spelled_like_it() {
    let scratch = Scratch::new();
    scratch.write("MT19937", [0; 1000]);
    scratch.write("pcg32", [0; 1000]);
    let run = |name| scratch.run(&format!("nist --length 1000 --sequences 1 {name}"));
    run("MT19937").exits(1);
    run("pcg32").exits(0).says("write ./pcg32");
    run("./pcg32").exits(1);
}
