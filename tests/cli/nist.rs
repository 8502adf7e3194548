//! `nist`.

use rngcrush_core::testing::good_word;

use crate::harness::Scratch;

fn bytes(seed: u64, words: u64, mask: u32) -> Vec<u8> {
    (0..words).flat_map(|index| (good_word(seed, index) & mask).to_le_bytes()).collect()
}

#[test]
fn a_file_name_is_enough() {
    let scratch = Scratch::new();
    scratch.write("good", bytes(1, 62_600, u32::MAX));
    let first = scratch.run("nist good").exits(0).says("2 sequences of 1000000 bits; 3200 bits left over");
    let first = first.says("SHA-256").says("serial 16").says("standard's rule").says("where chance predicts");
    assert_eq!(scratch.run("nist good").exits(0).says("eused").stdout, first.stdout);
    let piped = scratch.run_with(["nist", "-"], bytes(1, 62_600, u32::MAX)).exits(0);
    assert_eq!(
        piped.stdout.replace("stdin", "good").lines().skip(1).take(25).collect::<Vec<_>>(),
        first.stdout.lines().skip(1).take(25).collect::<Vec<_>>()
    );
}

/// The p-values are those of sts 2.1.2 on the same bits.
#[test]
fn csv_has_every_sequence_even_after_an_earlier_run() {
    let scratch = Scratch::new();
    let line = "nist splitmix64 --seed 12345678 --sequences 3";
    scratch.run(line).exits(0);
    let ran = scratch.run(&format!("{line} --format csv")).exits(0);
    let rows = ran.rows();
    assert_eq!(rows.iter().filter(|row| row["sequence"] == "2").count(), 188);
    for (row, expected) in rows.iter().zip([0.273_955, 0.285_471, 0.271_383, 0.473_629]) {
        assert!((row["p"].parse::<f64>().unwrap() - expected).abs() < 1e-6, "{row:?}");
    }
    let on_one_thread = scratch.run(&format!("{line} --format csv --threads 1"));
    let columns = ["sequence", "test", "statistic", "value", "p", "p_corrected", "outcome"];
    assert_eq!(on_one_thread.columns(&columns), ran.columns(&columns));
}

#[test]
fn the_report_is_written_for_one_stream_and_never_over_the_input() {
    let scratch = Scratch::new();
    scratch.write("good", bytes(2, 31_250, u32::MAX));
    scratch.write("report", "older and longer\n".repeat(5000));
    scratch.run("nist good --length 100000 --report report").exits(0).says("needs sequences of 387840 bits");
    let report = std::fs::read_to_string(scratch.path("report")).unwrap();
    assert!(
        report.contains("generator is <good>") && report.contains("sample size = 10 ") && !report.contains("older")
    );
    scratch.run("nist good --report ./good").exits(2).says("would overwrite the input");
    scratch.run("nist pcg32 --report report").exits(2).says("takes one stream");
    scratch.run("nist good --report no/such/folder").exits(2).says("no/such/folder");
}

#[test]
fn many_files_give_a_line_each_and_a_plain_fault_is_named() {
    let scratch = Scratch::new();
    scratch.write("good", bytes(3, 1000, u32::MAX));
    scratch.write("narrow", bytes(4, 1000, u32::MAX >> 1));
    scratch.write("twice", bytes(5, 500, u32::MAX).repeat(2));
    scratch.write("short", bytes(6, 3, u32::MAX));
    let ran = scratch.run("nist good narrow twice short").exits(1);
    let lines: Vec<_> = ran.stdout.lines().skip(2).collect();
    let expected = [
        ("pass", "1 × 32000"),
        ("fail", "the top bit of every 32-bit word is 0; --width 32 --bits 0-30 drops it"),
        ("fail", "repeat those at offset"),
        ("incomplete", "needs 100 bits"),
    ];
    assert_eq!(lines.len(), expected.len());
    for (line, (verdict, text)) in lines.into_iter().zip(expected) {
        assert!(line.contains(verdict) && line.contains(text), "{line}");
    }
}

#[test]
fn nists_weak_generators_fail_its_own_tests() {
    let scratch = Scratch::new();
    for generator in ["nist-xor", "nist-ccg"] {
        let ran = scratch.run(&format!("nist {generator} --seed 12345678 --tests Runs,Serial --format csv")).exits(1);
        assert!(ran.columns(&["test", "outcome"]).contains(&"Overall fail".into()), "{generator}");
    }
}

#[test]
fn bad_requests_name_their_flag() {
    let scratch = Scratch::new();
    scratch.run("nist pcg32 --length 99").exits(2).says("--length is 99, but must be from 100");
    scratch.run("nist pcg32 --sequences 0").exits(2).says("--sequences is 0");
    scratch.run("nist pcg32 --serial 40").exits(2).says("--serial is 40");
    scratch.run("nist pcg32 --tests Poker").exits(2).says("the tests are Frequency");
    scratch.run("nist pcg32 --tests runs --serial 8").exits(2).says("--serial applies to Serial");
    scratch.write("good", bytes(7, 100, u32::MAX));
    scratch.run("nist good --length 1000 --sequences 4").exits(2).says("needs 4000 bits");
    scratch.run("nist good --tests Universal,Rank").exits(2).says("no test applies");
}

/// SP 800-22's own LCG has a spectral flaw, which no one of these sequences proves.
#[test]
fn seeds_of_one_sequence_each_add_up() {
    let ran = Scratch::new().run("nist nist-lcg --tests FFT --length 1e7 --sequences 1 --seeds 8");
    ran.exits(1).says("FFT");
}
