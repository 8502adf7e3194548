//! Users' programs, plug-ins and closures. The C and Python here are the examples that the manual points to.

#[path = "../../examples/library.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod library;

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Ran, Scratch};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RESULTS: [&str; 7] = ["view", "seed", "test", "statistic", "p", "first_word", "words"];

/// Linear complexity, which is quick, and which xoroshiro128+ fails in one view.
const QUICK: &str = "bigcrush --tests 80 --seed 1";

/// SplitMix64 with a jump. The macros put faults into it.
const JUMPING: &str = r#"
#include <rngcrush.h>
#include <stdio.h>
#include <stdlib.h>
#include "xoroshiro128plus.h"
typedef struct { uint64_t seed, index; } counter;
uint32_t rngcrush_interface_version(void) { return VERSION; }
uint32_t rngcrush_width(void) { return WIDTH; }
void *rngcrush_seed(uint64_t seed) {
    static counter shared;
    counter *c = SHARED ? &shared : malloc(sizeof *c);
    puts("seeding");
    fflush(stdout);
    if (seed == 13) fputs("unlucky seed\n", stderr), abort();
    if (seed == 14) exit(0);
    *c = (counter){seed, 0};
    return c;
}
void rngcrush_fill(void *state, uint64_t *outputs, size_t count) {
    counter *c = state;
    for (size_t i = 0; i < count; i++) outputs[i] = seed_word(c->seed, ++c->index) >> SHIFT;
}
void rngcrush_jump(void *state, uint64_t count) { ((counter *)state)->index += count + OVERSHOOT; }
void rngcrush_free(void *state) { if (!SHARED) free(state); }
"#;

impl Scratch {
    fn compile(&self, source: &str, output: &str, flags: &[String]) {
        let mut cc = Command::new("cc");
        cc.args(["-O2", "-Wall", "-Werror", &format!("-I{ROOT}/include"), &format!("-I{ROOT}/examples")]).args(flags);
        cc.args(output.ends_with(".so").then_some(["-shared", "-fPIC"]).into_iter().flatten());
        assert!(cc.current_dir(self.path("")).args([source, "-o", output]).status().unwrap().success());
    }

    /// Builds [`JUMPING`] as `mine.so`, with these macros in place of the sound ones.
    fn build_plugin(&self, changes: &[&str]) {
        let sound = ["VERSION=1", "WIDTH=64", "SHIFT=0", "SHARED=0", "OVERSHOOT=0"];
        let is_kept = |sound: &&str| changes.iter().all(|change| change.split('=').next() != sound.split('=').next());
        let macros = sound.into_iter().filter(is_kept).chain(changes.iter().copied());
        self.write("mine.c", JUMPING);
        self.compile("mine.c", "mine.so", &macros.map(|definition| format!("-D{definition}")).collect::<Vec<_>>());
    }

    fn run_command(&self, line: &str, command: &str) -> Ran {
        self.run_with(line.split_whitespace().chain(["--cmd", command]), Vec::new())
    }
}

#[test]
fn the_c_examples_give_the_built_in_generators_results_in_the_default_views() {
    let (scratch, line) = (Scratch::new(), format!("{QUICK} --format csv"));
    scratch.compile(&format!("{ROOT}/examples/program.c"), "mine", &[]);
    scratch.compile(&format!("{ROOT}/examples/plugin.c"), "mine.so", &[]);
    let expected = scratch.run(&format!("{line} xoroshiro128plus")).exits(1).columns(&RESULTS);
    assert_eq!(expected.len(), 6 * 2);
    assert_eq!(
        scratch.run_command(&format!("{line} --width 64"), "./mine {seed}").exits(1).columns(&RESULTS),
        expected
    );
    assert_eq!(scratch.run(&format!("{line} --plugin mine.so")).exits(1).columns(&RESULTS), expected);
}

#[test]
fn the_batteries_for_bits_take_programs_and_plugins_too() {
    let scratch = Scratch::new();
    scratch.build_plugin(&[]);
    let emit = format!("'{}' emit splitmix64 --seed {{seed}}", env!("CARGO_BIN_EXE_rngcrush"));
    for battery in ["nist --length 100000 --sequences 3", "rabbit --length 100000", "alphabit --length 100000"] {
        let line = format!("{battery} --seed 1 --format csv");
        let expected = scratch.run(&format!("{line} splitmix64")).exits(0).columns(&RESULTS);
        assert!(expected.len() > 10);
        assert_eq!(scratch.run(&format!("{line} --plugin mine.so")).exits(0).columns(&RESULTS), expected);
        assert_eq!(scratch.run_command(&line, &emit).exits(0).columns(&RESULTS), expected);
    }
    for battery in ["nist", "rabbit", "alphabit"] {
        let ran = scratch.run_command(battery, "head -c 40000 /dev/urandom").exits(2);
        ran.says("the input has 320000").says("after 40000 bytes");
    }
}

#[test]
fn the_python_example_is_splitmix64() {
    let (scratch, line) = (Scratch::new(), format!("{QUICK} --view lsb --format csv"));
    let ran =
        scratch.run_command(&format!("{line} --width 64"), &format!("python3 '{ROOT}/examples/program.py' {{seed}}"));
    assert_eq!(ran.exits(0).columns(&RESULTS), scratch.run(&format!("{line} splitmix64")).exits(0).columns(&RESULTS));
}

#[test]
fn a_program_that_prints_text_is_said_to() {
    let scratch = Scratch::new();
    scratch.write("keys.txt", (0..2000u32).map(|i| format!("{:08x}\n", i.wrapping_mul(69069))).collect::<String>());
    scratch
        .run_command("check health --bytes 8000", "cat keys.txt")
        .says("The program's output was read as hex bytes.");
}

#[test]
fn the_rust_example_tells_its_two_generators_apart() {
    let summary = library::summary().unwrap();
    let standings: Vec<_> =
        summary.sources.iter().map(|source| format!("{} {}", source.generator, source.standing())).collect();
    assert_eq!(standings, ["lcg69069 FAILS systematically", "rand_pcg::Pcg32 passes"]);
}

#[test]
fn a_plugin_that_jumps_gives_the_same_results_on_threads_and_interleaved() {
    let scratch = Scratch::new();
    scratch.build_plugin(&[]);
    let rules = ["", "--interleave 3", "--interleave 5 --interleave-rule jump:1000001"];
    for rule in rules {
        let line = format!("smallcrush --tests 2,4 --skip 5000001 --seed 1 --view msb --threads 3 --format csv {rule}");
        let expected = scratch.run(&format!("{line} splitmix64"));
        assert_eq!(scratch.run(&format!("{line} --plugin mine.so")).columns(&RESULTS), expected.columns(&RESULTS));
        assert_eq!(expected.rows().len(), 2);
    }
}

#[test]
fn interleaving_finds_streams_that_overlap() {
    let scratch = Scratch::new();
    let line = "smallcrush --tests 2 --seed 1 --view lsb --interleave 4 --format csv";
    scratch.run(&format!("{line} splitmix64")).exits(0);
    // SplitMix64's own increment as the stride: each stream is the one before, an output on.
    let line = format!("{line} --interleave-rule stride:0x9E3779B97F4A7C15");
    let built_in = scratch.run(&format!("{line} splitmix64")).exits(1).says("splitmix64 (4 streams, stride:");
    let emit = format!("'{}' emit splitmix64 --seed {{seed}}", env!("CARGO_BIN_EXE_rngcrush"));
    assert_eq!(scratch.run_command(&format!("{line} --width 64"), &emit).columns(&RESULTS), built_in.columns(&RESULTS));
}

/// No change shows in the fingerprint of the stream's start.
#[test]
fn a_changed_plugin_or_script_is_tested_anew() {
    let (scratch, line) = (Scratch::new(), format!("{QUICK} --view lsb"));
    let plugin = || scratch.run(&format!("{line} --plugin mine.so")).exits(0).stderr.contains("Reused 1 of 1");
    scratch.build_plugin(&[]);
    assert_eq!([plugin(), plugin()], [false, true]);
    scratch.build_plugin(&["OVERSHOOT=(count>>62)"]);
    assert_eq!([plugin(), plugin()], [false, true]);

    let emit = format!("'{}' emit pcg32 --seed $1", env!("CARGO_BIN_EXE_rngcrush"));
    let script = || scratch.run_command(&format!("{line} --width 32"), "sh mine.sh {seed}");
    scratch.write("mine.sh", &emit);
    script().exits(0);
    script().exits(0).says("Reused 1 of 1");
    scratch.write("mine.sh", format!("{emit} --bytes 200000; cat /dev/zero"));
    script().exits(1);
}

#[test]
fn a_faulty_plugin_is_an_error_that_names_the_cause() {
    let scratch = Scratch::new();
    let faults: [(&[&str], &str); 7] = [
        (&["VERSION=2"], "interface version 2, not 1"),
        (&["WIDTH=65"], "rngcrush_width gives 65"),
        (&["WIDTH=32"], "does not fit 32 bits"),
        (&["rngcrush_fill=other"], "lacks the symbol rngcrush_fill"),
        (&["OVERSHOOT=1"], "differs from stepping"),
        (&["SHARED=1"], "states disturb each other"),
        (&["VERSION=(abort(),1)"], "crashed (signal: 6"),
    ];
    for (changes, cause) in faults {
        scratch.build_plugin(changes);
        scratch.run(&format!("{QUICK} --view lsb --plugin mine.so")).exits(2).says(cause);
    }
    scratch.run(&format!("{QUICK} --plugin mine.c")).exits(2).says("mine.c: cannot load the plug-in");
    scratch.run(&format!("{QUICK} --plugin absent.so")).exits(2).says("absent.so: No such file");
}

#[test]
fn a_crash_costs_only_its_own_job() {
    let scratch = Scratch::new();
    scratch.build_plugin(&["WIDTH=31", "SHIFT=33"]);
    let ran = scratch.run("bigcrush --tests 80 --seed 13,14,15 --format csv --plugin mine.so --plugin absent.so");
    let ran = ran.exits(2).says("crashed (signal: 6").says("unlucky seed").says("ended early (exit status: 0)");
    assert_eq!(ran.columns(&["seed", "outcome"]).iter().filter(|row| *row == "15 pass").count(), 2);
}

#[test]
fn a_faulty_command_is_an_error_that_names_the_cause() {
    let scratch = Scratch::new();
    scratch.write("plain", "");
    let faults: [(&str, &[&str]); 9] = [
        ("absent {seed}", &["cannot start `absent`: not found"]),
        ("plain {seed}", &["write ./plain"]),
        ("./plain {seed}", &["not executable"]),
        ("cat {seed} | cat", &["without a shell"]),
        ("cat '{seed}", &["unclosed quote"]),
        ("sh -c 'seq 5000 >&2; echo no seed {seed} >&2; exit 3'", &["exit status: 3", "after 0 bytes", "no seed 1"]),
        (
            "sh -c 'head -c 4000 /dev/urandom; echo dry {seed} >&2'",
            &["not run", "exit status: 0) after 4000 bytes", "dry 1"],
        ),
        ("sh -c 'head -c 200000 /dev/urandom; kill -9 $$' {seed}", &["signal: 9"]),
        ("sh -c 'echo waiting {seed} >&2; sleep 60'", &["stalled", "--timeout", "waiting 1"]),
    ];
    for (command, causes) in faults {
        let ran =
            scratch.run_command(&format!("{QUICK} --view full --timeout 2s --format csv pcg32"), command).exits(2);
        let ran = causes.iter().fold(ran, |ran, cause| ran.says(cause));
        assert!(ran.columns(&["generator", "outcome"]).contains(&"pcg32 pass".into()), "{command}");
    }
    scratch.run_command(QUICK, "cat {seed}").exits(2).says("--width");
    scratch.run_command(&format!("{QUICK} --width 32"), "cat /dev/urandom").exits(2).says("{seed}");
}

/// The script's own child holds a named pipe open, so the pipe ends when that child does.
#[test]
fn no_descendant_outlives_the_run() {
    // Not SIGINT, which a test run in a shell's background ignores; rngcrush handles neither it nor SIGTERM.
    for signal in [None, Some(15), Some(9)] {
        let scratch = Scratch::new();
        assert!(Command::new("mkfifo").arg(scratch.path("alive")).status().unwrap().success());
        let output = if signal.is_none() { "cat /dev/zero" } else { "wait" };
        scratch.write("mine.sh", format!("trap '' INT TERM HUP; exec 3> alive; sleep 100 & {output}"));
        let mut run = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
        run.args(["bigcrush", "--tests", "80", "--view", "full", "--timeout", "100s", "--cmd", "sh mine.sh"]);
        let mut run = run.current_dir(scratch.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut alive = std::fs::File::open(scratch.path("alive")).unwrap();
        if let Some(signal) = signal {
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        }
        assert_eq!(run.wait().unwrap().signal(), signal);
        let ended = Instant::now();
        std::io::copy(&mut alive, &mut std::io::sink()).unwrap();
        assert!(ended.elapsed() < Duration::from_secs(50), "the child ran its course after signal {signal:?}");
    }
}

#[test]
fn a_plugin_is_timed_beside_built_in_generators_and_its_crash_spares_them() {
    let (scratch, line) = (Scratch::new(), "speed splitmix64 --plugin mine.so --format csv");
    scratch.build_plugin(&[]);
    let mut rows = scratch.run(line).exits(0).columns(&["generator", "mode"]);
    rows.sort();
    assert_eq!(rows, ["mine.so bulk", "mine.so single", "splitmix64 bulk", "splitmix64 single"]);
    scratch.build_plugin(&["SHIFT=(abort(),0)"]);
    let ran = scratch.run(line).exits(2).says("mine.so: the plug-in crashed");
    assert_eq!(ran.columns(&["generator"]), ["splitmix64"; 2]);
}

#[test]
fn a_closure_that_panics_spoils_only_its_own_job() {
    use rngcrush::batteries::{Crush, Size};
    use rngcrush::{Campaign, Plan, Subject, Summary, View};

    let broken = Subject::from_fn("broken", 32, |seed| move || -> u64 { panic!("seed {seed} is unlucky") }).unwrap();
    let campaign = Campaign { views: vec![View::Lsb], seeds: vec![13], ..Campaign::default() };
    let battery = Crush::new(Size::Small).only(&[8]).unwrap();
    let plan = Plan::new(battery.into(), vec![broken, Subject::generator("pcg32").unwrap()], campaign).unwrap();
    let contents = plan.run(&|_| ()).unwrap();
    let shortfalls: Vec<_> = contents.records.iter().map(|record| record.shortfall()).collect();
    assert_eq!(shortfalls, [Some("the job panicked: seed 13 is unlucky".into()), None]);
    assert!(!Summary::new(&contents).is_complete());
}

#[test]
fn a_file_that_a_command_names_by_its_seed_is_read_anew() {
    let scratch = Scratch::new();
    let mut bytes = scratch.run("emit aesctr --bytes 250000").bytes;
    let line = "nist --tests Frequency --sequences 2 --seed 1";
    scratch.write("run1", &bytes);
    scratch.run_command(line, "cat run{seed}").exits(0);
    // The fingerprint covers the first 128 KiB.
    bytes[140_000..].fill(0);
    scratch.write("run1", &bytes);
    scratch.run_command(line, "cat run{seed}").exits(1);
}
