//! `summarize` on logs, written here in the layout of TestU01 1.2.3 and PractRand 0.93.

use crate::harness::Scratch;

const START: &str = "xxxxxxxx\n      Starting BigCrush\n      Version: TestU01 1.2.3\nxxxxxxxx\n\n";

fn test(name: &str, function: &str, parameters: &str, statistics: &[(&str, &str, &str)]) -> String {
    let statistic =
        |(label, value, p): &(&str, &str, &str)| format!("{label:38}:{value:>8}\np-value of test       :{p}\n\n");
    let statistics: String = statistics.iter().map(statistic).collect();
    format!(
        "******\nHOST = any, Linux\n\n{name}\n\n\n{function} test:\n-----\n   {parameters}\n\n{statistics}CPU time used    :  00:00:01.50\n\n"
    )
}

fn summary(battery: &str, name: &str, statistics: usize, rows: &str) -> String {
    let table = match rows {
        "" => " All tests were passed\n".into(),
        _ => format!("       Test        p-value\n ------\n{rows} ------\n All other tests were passed\n"),
    };
    format!(
        "========= Summary results of {battery} =========\n\n Generator:   {name}\n Number of statistics:  {statistics}\n{table}"
    )
}

/// Test 80 alone, which prints its two statistics in the opposite order to the battery's.
fn linear(seed: u32) -> String {
    let name = "mine msb 32-bits (byte reverse) ";
    let sizes = format!("7.{seed}");
    let statistics = [
        ("Chi2 statistic for size of jumps", &*sizes, "  0.83"),
        ("Normal statistic for number of jumps", "-400.5", " 1 - eps1    *****"),
    ];
    let test = test(name, "scomp_LinearComp", "N =  1,  n = 400020,  r =  0,    s = 1", &statistics);
    format!(
        "==seed: {seed} \n==mine \n{START}{test}{}",
        summary("BigCrush", name, 2, " 80  LinearComp, r = 0    1 - eps1\n")
    )
}

fn findings(scratch: &Scratch, paths: &str, status: i32) -> Vec<String> {
    let ran = scratch.run(&format!("summarize {paths} --format csv")).exits(status);
    ran.columns(&["battery", "generator", "view", "test", "statistic", "runs", "failures", "verdict"])
}

#[test]
fn seeds_are_pooled_across_files_and_within_one_and_copies_count_once() {
    let scratch = Scratch::new();
    scratch.write("a.log", linear(1) + &linear(2));
    scratch.write("b.txt", linear(3).replace('\n', "\r\n"));
    scratch.write("c", format!("\u{feff}{}", linear(4)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.write("copy.log", linear(1));
    scratch.write("README", "Not a log.");
    assert_eq!(findings(&scratch, ".", 1), ["bigcrush mine msb-byterev 80 number of jumps 4 4 systematic"]);
}

#[test]
fn a_log_cut_anywhere_is_never_a_pass() {
    let scratch = Scratch::new();
    let gap = test(
        "g",
        "sknuth_Gap",
        "N =  1,  n = 500000000,  r =  0,  Alpha = 0,  Beta  = 0.0625",
        &[("Chi-square statistic", "227.15", "  0.58")],
    );
    let log = format!("{START}{gap}{}", summary("BigCrush", "g", 1, ""));
    scratch.write("g.log", &log);
    scratch.run("summarize g.log").exits(0).says("passes");
    for end in (0..log.len() - 1).step_by(23) {
        scratch.write("g.log", &log[..end]);
        scratch.run("summarize .").exits(2).says("g.log");
    }
    scratch.write("g.log", format!("{START}{}", summary("BigCrush", "g", 1, "")));
    scratch.run("summarize g.log").exits(2).says("does not say which");
    scratch.write("g.log", format!("{START}{gap}{}", summary("BigCrush", "g", 2, "")));
    scratch.run("summarize g.log").exits(2).says("disagrees");
}

/// The sum's variance is 13/12 of what TestU01 takes, so z = 6.5 is p = 2.1e-10 and not 4.0e-11.
#[test]
fn a_known_inexact_law_is_corrected() {
    let scratch = Scratch::new();
    let test = test(
        "g",
        "svaria_SampleCorr",
        "N =  1,  n = 2000000000,  r =  0,   k = 2",
        &[("Normal statistic", "6.50", " 4.0e-11    *****")],
    );
    scratch
        .write("g.log", format!("{START}{test}{}", summary("BigCrush", "g", 1, " 56  SampleCorr, k = 2    4.0e-11\n")));
    assert_eq!(findings(&scratch, "g.log", 0), ["bigcrush g full 56 correlation 1 0 investigate"]);
}

#[test]
fn summaries_alone_are_read() {
    let scratch = Scratch::new();
    let small = summary("SmallCrush", "lcg", 15, "  6  MaxOft AD      1 -  1.2e-12\n 10  RandomWalk1 R     eps  \n");
    let medium = summary("Crush", "lcg", 144, " 19  ClosePairs mNP2S, t = 3     0.9990\n");
    scratch.write("lcg.out", small + &medium + &summary("BigCrush", "lcg", 160, ""));
    assert_eq!(
        findings(&scratch, "lcg.out", 1),
        [
            "crush lcg full 19 mNP2S 1 0 blip",
            "smallcrush lcg full 6 Anderson-Darling 1 1 fail",
            "smallcrush lcg full 10 R 1 1 fail"
        ]
    );
    scratch.write("lcg.out", summary("SmallCrush", "lcg", 15, "  6  MaxOft  0.9995\n>10  RandomWalk1 R  eps\n"));
    scratch.run("summarize lcg.out").exits(2).says("a row in its summary that cannot be read");
    scratch.write("rabbit.out", summary("Rabbit", "lcg", 38, ""));
    scratch.run("summarize rabbit.out").exits(2).says("logs of Rabbit are not read");
}

#[test]
fn a_heading_that_has_run_into_the_seed_still_begins_a_run() {
    let scratch = Scratch::new();
    let failing = summary("SmallCrush", "bad", 15, " 10  RandomWalk1 R     eps  \n");
    scratch.write("both.log", format!("{}==seed: 1{failing}", summary("SmallCrush", "good", 15, "")));
    assert_eq!(findings(&scratch, "both.log", 1), ["smallcrush bad full 10 R 1 1 fail"]);
}

fn practrand(last_rows: &str) -> String {
    let checkpoint = |length| format!("rng=RNG_stdin64, seed=0x1\nlength= {length} (2^30 bytes), time= 12.1 seconds\n");
    let (first, last) = (checkpoint("512 megabytes"), checkpoint("1 gigabyte"));
    format!("RNG_test using PractRand version 0.93\n\n{first}  no anomalies in 169 test result(s)\n\n{last}{last_rows}")
}

#[test]
fn practrand_logs_give_the_first_failure() {
    let scratch = Scratch::new();
    let fail = "  [Low1/64]BRank(12):384(1)   R= +5405  p~=  3e-1628    FAIL !!!!!!!!  \n";
    scratch.write("testxorshift128plus-H.log", practrand(fail));
    assert_eq!(findings(&scratch, ".", 1), ["practrand xorshift128plus msb BRank [Low1/64]BRank(12):384(1) 1 1 fail"]);
    let row = "  Gap-16:A   R=  -0.4  p = 0.600  normal\n";
    for (rows, status, length) in [
        ("  no anomalies in 180 test result(s)", 0, "none in 1 GiB"),
        (&format!("{row}\n"), 0, "none in 1 GiB"),
        (row, 2, "mine.txt is cut short after 512 MiB"),
        ("  no anomalies in 180 test result(s)\n\nerror reading from file\n", 2, "cut short after 1 GiB"),
        ("  unreadable\n  ...and 179 test result(s) without anomalies\n\n", 2, "none in 512 MiB"),
        (&format!("{row}\x1b[31m{}\x1b[0m\n\n", fail.trim()), 2, "a FAIL in a row that cannot be read"),
        (fail, 1, "  1 GiB"),
    ] {
        scratch.write("mine.txt", practrand(rows));
        scratch.run("summarize mine.txt").exits(status).says(length);
    }
}
