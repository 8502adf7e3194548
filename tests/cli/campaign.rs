//! Campaigns of the Crush batteries, their records and their summaries.

use std::fs;

use rngcrush::selftest::SMALL_CRUSH;

use crate::harness::{Scratch, has_testu01};

const RESULTS: &[&str] = &["generator", "view", "seed", "test", "statistic", "value", "p", "first_word", "words"];
const VERDICTS: &[&str] = &["generator", "view", "test", "runs", "failures", "verdict"];
const REFERENCE_STREAM: &str = "xoroshiro128plus --view lsb-bitrev --seed 2358150214141777 --format csv";

#[test]
fn both_engines_give_testu01s_smallcrush() {
    let engines = ["--threads 1", "--threads 7", "--engine testu01"];
    for flags in &engines[..2 + usize::from(has_testu01())] {
        let rows = Scratch::new().run(&format!("smallcrush {REFERENCE_STREAM} {flags}")).exits(0).rows();
        assert_eq!(rows.len(), SMALL_CRUSH.len());
        for (row, (test, p, first_word)) in rows.iter().zip(SMALL_CRUSH) {
            assert_eq!((&*row["test"], row["first_word"].parse()), (test, Ok(first_word)), "{flags}");
            assert!((row["p"].parse::<f64>().unwrap() - p).abs() < 1e-4, "{flags}: {row:?}");
        }
    }
}

/// Test 81 as it stands in Debian's BigCrush of that stream.
#[test]
fn skip_puts_a_test_where_it_stands_in_the_battery() {
    let rows =
        Scratch::new().run(&format!("bigcrush {REFERENCE_STREAM} --tests 81 --skip 265278477977")).exits(0).rows();
    assert_eq!((&*rows[0]["first_word"], &*rows[0]["words"]), ("265278477977", "400020"));
    assert!((rows[0]["p"].parse::<f64>().unwrap() - 0.315084).abs() < 1e-4);
}

#[test]
fn results_do_not_depend_on_threads_or_on_how_the_words_arrive() {
    let scratch = Scratch::new();
    let run =
        |flags| scratch.run(&format!("smallcrush pcg32 xorshift32 --seeds 2 --view lsb --fresh --format csv {flags}"));
    let alone = run("--threads 1").columns(RESULTS);
    assert_eq!(alone.len(), 4 * 15);
    assert_eq!(run("--threads 3 --parallel").columns(RESULTS), alone);

    let tests = "--tests 5,8 --view msb-bitrev --format csv --threads 3";
    let built_in = scratch.run(&format!("smallcrush pcg64 --seed 5 {tests}")).columns(&RESULTS[3..]);
    let outputs = scratch.run("emit pcg64 --seed 5 --bytes 260MB").bytes;
    scratch.write("outputs.bin", &outputs);
    assert_eq!(
        scratch.run(&format!("smallcrush outputs.bin --width 64 {tests}")).exits(0).columns(&RESULTS[3..]),
        built_in
    );
    let piped = scratch.run_with(format!("smallcrush --input - --width 64 {tests}").split(' '), outputs);
    assert_eq!(piped.exits(0).columns(&RESULTS[3..]), built_in);
}

/// Lemire and O'Neill (arXiv 1810.05313): only the reversed low bits of xoroshiro128+ fail test 80.
#[test]
fn the_summary_says_who_fails_where_and_why() {
    let scratch = Scratch::new();
    let ran = scratch.run("bigcrush aesctr xoroshiro128plus --view lsb-bitrev,msb --tests 80 --parallel").exits(1);
    let ran = ran
        .says("xoroshiro128plus  FAILS systematically")
        .says("80 LinearComp")
        .says("lsb-bitrev 4/4")
        .says("only 1 test ran")
        .says("chance predicts");
    assert!(ran.stdout.find("xoroshiro128plus") < ran.stdout.find("aesctr"));
    assert_eq!(scratch.run("summarize").exits(1).stdout, ran.stdout);
    let verdicts = scratch.run("summarize --format csv").exits(1).columns(VERDICTS);
    let failures: Vec<_> = verdicts.iter().filter(|row| !row.ends_with("blip")).collect();
    assert!(!failures.is_empty() && failures.iter().all(|row| *row == "xoroshiro128plus lsb-bitrev 80 4 4 systematic"));
    let json: serde_json::Value = serde_json::from_slice(&scratch.run("summarize --format json").bytes).unwrap();
    assert_eq!([&json["sources"][0]["verdict"], &json["sources"][1]["verdict"]], ["systematic", "pass"]);
    // A run answers for its own jobs only.
    scratch.run("bigcrush aesctr --view msb --tests 80").exits(0);
}

/// xorshift32 keeps only the low 32 bits of a seed.
#[test]
fn equal_streams_count_as_one_run() {
    let scratch = Scratch::new();
    scratch.run("smallcrush xorshift32 --view lsb --tests 8 --seed 1,4294967297,8589934593,12884901889").exits(1);
    assert_eq!(scratch.run("summarize --format csv").columns(VERDICTS), ["xorshift32 lsb 8 1 1 fail"]);
}

#[test]
fn a_changed_file_is_tested_anew_and_never_pooled() {
    let scratch = Scratch::new();
    let mut words = scratch.run("emit aesctr --bytes 29MB").bytes;
    scratch.write("=a.bin", &words);
    let ran = scratch.run("smallcrush =a.bin --tests 8 --format csv").exits(0);
    assert_eq!(ran.columns(&["generator"]), ["'=a.bin"]);
    words[1_000_000..].fill(0);
    scratch.write("=a.bin", &words);
    scratch.run("smallcrush =a.bin --tests 8").exits(1);
    let summary = scratch.run("summarize").exits(1).says("passes").says("FAILS");
    assert!(summary.stdout.matches("=a.bin (").count() >= 2);
}

#[test]
fn the_same_command_resumes() {
    let scratch = Scratch::new();
    let line = "smallcrush pcg32 --view lsb --tests 3,5,8 --format csv";
    let whole = scratch.run(line).exits(0).columns(RESULTS);
    assert_eq!(scratch.run(line).says("Reused 4 of 4").columns(RESULTS), whole);
    assert!(!scratch.run(&format!("{line} --fresh")).stderr.contains("Reused"));

    let records = scratch.records();
    let edit = |index: usize, change: &dyn Fn(&mut serde_json::Value)| {
        let mut record = serde_json::from_slice(&fs::read(&records[index]).unwrap()).unwrap();
        change(&mut record);
        fs::write(&records[index], record.to_string()).unwrap();
    };
    edit(0, &|record| {
        record["state"] = "unfinished".into();
        record["results"].as_array_mut().unwrap().truncate(1);
        record["results"][0]["seconds"] = 1234.5.into();
    });
    edit(1, &|record| record["origin"]["build"] = "another".into());
    fs::write(&records[2], "{\"format\":1,\"job\"").unwrap();
    fs::remove_file(&records[3]).unwrap();
    scratch.run("summarize").exits(2).says("stopped after 1 test").says("is damaged").says("missing");

    let resumed = scratch.run(line).exits(0).says("is damaged");
    assert_eq!(resumed.columns(RESULTS), whole);
    assert!(resumed.stdout.contains("1234.5") && !resumed.stderr.contains("Reused"));
    scratch.run("summarize").exits(0);
}

#[test]
fn the_main_job_prints_its_plan() {
    Scratch::new().run("bigcrush --all --parallel --dry-run").exits(0).says("300 jobs").says("of memory");
}

#[test]
fn a_file_may_have_a_generators_name() {
    let scratch = Scratch::new();
    scratch.write("pcg32", scratch.run("emit xorshift32 --bytes 29MB").bytes);
    scratch.run("smallcrush pcg32 --input pcg32 --tests 8 --view full").exits(1).says("passes").says("pcg32 (");
}
