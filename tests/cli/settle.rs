//! `--retest`, `--confirm` and `reproduce`.

use crate::harness::{Scratch, has_testu01};

#[test]
fn a_retest_clears_a_chance_suspect_on_other_seeds() {
    let scratch = Scratch::new();
    let line = "crush pcg32 --view lsb --tests 71,72 --seed 425814908 --retest";
    let ran = scratch.run(line).exits(0).says("Retested: 1 statistic").says("cleared by");
    let rows = scratch.run(&format!("{line} --format csv")).rows();
    assert!(rows.len() >= 4 + 8 && rows[4..].iter().all(|row| row["test"] == "72" && row["seed"] != rows[0]["seed"]));
    assert!(ran.stdout.ends_with(&scratch.run("summarize").stdout));
    let verdicts = scratch.run("summarize --format csv").columns(&["test", "runs", "suspects", "verdict", "retest"]);
    assert_eq!(verdicts, ["72 1 1 blip cleared"]);
}

#[test]
fn a_retest_fails_a_real_flaw() {
    let scratch = Scratch::new();
    let line = "alphabit nist-qcg1 --length 1048576 --tests RandomWalk1-64 --seed 12345678";
    scratch.run(line).exits(0);
    scratch.run(&format!("{line} --retest")).exits(1).says("(J): failed on");
    assert!(scratch.records().len() < 20);
    scratch.run("summarize").exits(1);
}

#[test]
fn testu01_confirms_a_failure_on_the_same_words() {
    let scratch = Scratch::new();
    let line = "smallcrush xorshift32 --view lsb --seed 1 --tests 5,8 --confirm";
    if !has_testu01() {
        scratch.run(line).exits(2).says("TestU01");
        return;
    }
    let ran = scratch.run(&format!("{line} --format csv")).exits(1).says("TestU01 confirms 1 of 1 failure");
    assert_eq!(ran.columns(&["engine", "test", "outcome"])[1..], ["native 8 fail", "testu01 8 fail"]);
    let starts = ran.columns(&["first_word"]);
    assert!(starts[1] == starts[2] && starts[1] != "0");
    scratch.run(&format!("{line} --engine testu01")).exits(2).says("leave out --engine");
    scratch.run("nist pcg32 --confirm").exits(2).says("has no nist");

    // A failure that only we see.
    let scratch = Scratch::new();
    let line = "smallcrush pcg32 --view lsb --seed 1 --tests 8";
    scratch.run(line).exits(0);
    let path = &scratch.records()[0];
    std::fs::write(path, std::fs::read_to_string(path).unwrap().replace("\"pass\"", "\"fail\"")).unwrap();
    scratch.run(&format!("{line} --confirm")).exits(1).says("confirms 0 of 1").says("NOT confirmed: pass in TestU01");
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let scratch = Scratch::new();
    scratch.write("file.bin", scratch.run("emit aesctr --bytes 1MB").bytes);
    scratch.run("smallcrush file.bin --retest").exits(2).says("needs fresh seeds");
    for flags in ["--wait", "--max-tasks 2", "--slurm --retest", "--slurm --shard 1/2"] {
        scratch.run(&format!("smallcrush pcg32 {flags}")).exits(2).says("--slurm");
    }
}

#[test]
fn the_linearity_paper_is_reproduced() {
    let scratch = Scratch::new();
    let ran = scratch.run("reproduce xorshift-linearity --seeds 1 --parallel --format csv").exits(0);
    let rows = ran.says("agrees with the paper").columns(&["generator", "test", "failures"]);
    let failed: Vec<_> = rows.iter().filter_map(|row| row.strip_suffix(" 1")).collect();
    assert_eq!((rows.len(), failed.len()), (6 * 3, 3 * 3 + 2));
    assert_eq!(failed[..3], ["xorshift1024star 80", "xorshift1024plus 80", "xorshift128plus 68"]);
    scratch.run("reproduce xorshift-linearity --full --dry-run").exits(0).says("144 jobs");
}
