//! Campaigns that are killed, starved of disk, or split.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rand_pcg::Pcg32;
use rngcrush::sources::adapters::rand_core::Rng;
use serde_json::Value;

use crate::harness::Scratch;

const SMALL: &str = "smallcrush pcg32 xorshift32 --view lsb --tests 3,5,8";

/// Every file of a folder, times aside.
fn files(scratch: &Scratch, folder: &str) -> BTreeMap<String, Value> {
    let read = |entry: fs::DirEntry| {
        let mut content: Value = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap_or_default();
        for result in content.get_mut("results").and_then(Value::as_array_mut).into_iter().flatten() {
            result["seconds"].take();
        }
        (entry.file_name().into_string().unwrap(), content)
    };
    fs::read_dir(scratch.path(folder)).into_iter().flatten().map(|entry| read(entry.unwrap())).collect()
}

fn start(scratch: &Scratch, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
    command.current_dir(scratch.path("")).args(line.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

fn await_file(scratch: &Scratch, folder: &str, child: &mut Child, wanted: impl Fn(&str) -> bool) {
    let names = || fs::read_dir(scratch.path(folder)).into_iter().flatten().map(|entry| entry.unwrap().file_name());
    while !names().any(|name| wanted(name.to_str().unwrap())) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before the file came");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn twenty_kills_at_random_moments_change_nothing() {
    let (scratch, line) = (Scratch::new(), "smallcrush pcg32 xorshift32 --view lsb --threads 2 --parallel");
    let began = Instant::now();
    scratch.run(&format!("{line} --results unbroken")).exits(1);
    let (whole, unbroken) = (began.elapsed(), files(&scratch, "unbroken"));
    assert_eq!(unbroken.len(), 8 + 1);

    let (mut moments, mut kills) = (Pcg32::new(1, 1), 0);
    while kills < 20 {
        let mut child = start(&scratch, &format!("{line} --results broken"));
        std::thread::sleep(whole.mul_f64(f64::from(moments.next_u32()) / 2f64.powi(32) / 4.0));
        child.kill().unwrap();
        if child.wait().unwrap().code().is_none() {
            kills += 1;
            assert!(!scratch.run("summarize broken").stdout.contains("damaged"));
        } else {
            assert_eq!(files(&scratch, "broken"), unbroken);
            fs::remove_dir_all(scratch.path("broken")).unwrap();
        }
    }
    scratch.run(&format!("{line} --results broken")).exits(1);
    assert_eq!(files(&scratch, "broken"), unbroken);
}

#[test]
fn a_lone_job_that_is_killed_before_any_result_is_missed() {
    let scratch = Scratch::new();
    let mut child = start(&scratch, "nist pcg32 --seed 1 --sequences 1e6 --threads 1 --results lone");
    await_file(&scratch, "lone", &mut child, |name| name.ends_with(".unfinished.json"));
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.run("summarize lone").exits(2).says("stopped after 0 tests");
}

#[test]
fn a_killed_rerun_leaves_the_finished_record_and_is_taken_up() {
    let (scratch, line) =
        (Scratch::new(), "crush pcg32 --view lsb --seed 1 --tests 1-2,18-22,56-57 --threads 1 --results kept");
    scratch.run(line);
    let finished = files(&scratch, "kept");
    let (name, mut of_old_build) = finished.first_key_value().map(|(name, _)| (name, finished[name].clone())).unwrap();
    of_old_build["origin"]["build"] = "old".into();
    of_old_build["results"] = Value::Array(Vec::new());
    scratch.write(&format!("kept/{name}"), of_old_build.to_string());

    let mut child = start(&scratch, line);
    await_file(&scratch, "kept", &mut child, |name| name.ends_with(".unfinished.json"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(files(&scratch, "kept")[name], of_old_build);

    let unfinished = scratch.path(&format!("kept/{}", name.replace(".json", ".unfinished.json")));
    let mut so_far: Value = serde_json::from_slice(&fs::read(&unfinished).unwrap()).unwrap();
    so_far["results"][0]["seconds"] = 1234.5.into();
    fs::write(unfinished, so_far.to_string()).unwrap();
    scratch.write("kept/.rngcrush-killed.part", "{");
    scratch.run(&format!("{line} --format csv")).says(",1234.5,");
    assert_eq!(files(&scratch, "kept"), finished);
}

#[test]
fn a_program_that_breaks_at_once_does_not_undo_earlier_tests() {
    let scratch = Scratch::new();
    scratch.write("words", scratch.run("emit aesctr --bytes 110MB").bytes);
    scratch.write("script", "cat data");
    let run = || scratch.run_with(["smallcrush", "--cmd", "sh script", "--view", "full", "--tests", "5,6"], Vec::new());
    let first_result = || files(&scratch, "rngcrush-results").pop_first().unwrap().1["results"][0].clone();
    fs::rename(scratch.path("words"), scratch.path("data")).unwrap();
    run().exits(2);
    let before = first_result();
    assert!(before["statistics"][0]["p"].is_object());
    fs::remove_file(scratch.path("data")).unwrap();
    run().exits(2);
    assert_eq!(first_result(), before);
}

/// A limit on the size of files stands for the full disk: either way a write stops half done.
#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SMALL} --results unbroken")).exits(1);
    scratch.run(&format!("{SMALL} --results full --shard 1/2")).exits(1);
    let before = files(&scratch, "full");
    for flags in ["", "--fresh"] {
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {SMALL} --results full {flags}");
        let mut shell = Command::new("sh");
        let ran = shell
            .args(["-c", &limited, env!("CARGO_BIN_EXE_rngcrush")])
            .current_dir(scratch.path(""))
            .output()
            .unwrap();
        assert_eq!(ran.status.code(), Some(2));
        assert!(String::from_utf8(ran.stderr).unwrap().contains("error: full/smallcrush-pcg32-lsb-"));
        assert_eq!(files(&scratch, "full"), before);
    }
    scratch.run(&format!("{SMALL} --results full")).exits(1).says("Reused 4 of 8");
    assert_eq!(files(&scratch, "full"), files(&scratch, "unbroken"));
}

#[test]
fn two_processes_share_a_folder() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SMALL} --results alone")).exits(1);
    for mut child in [(); 2].map(|()| start(&scratch, &format!("{SMALL} --results shared --parallel"))) {
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
    assert_eq!(files(&scratch, "shared"), files(&scratch, "alone"));
}

#[test]
fn three_shards_make_the_whole() {
    let scratch = Scratch::new();
    let whole = scratch.run(&format!("{SMALL} --results whole")).exits(1).stdout;
    let shard = |index| scratch.run(&format!("{SMALL} --results {index} --shard {index}/3"));
    shard(1);
    shard(3);
    scratch.run("summarize 1 3").says("Incomplete: 3 jobs").says("pcg32, view lsb, seed 987654: missing");
    shard(2);
    let shards: Vec<_> = ["1", "2", "3"].into_iter().flat_map(|folder| files(&scratch, folder)).collect();
    assert_eq!(shards.len(), 8 + 3);
    assert_eq!(BTreeMap::from_iter(shards), files(&scratch, "whole"));
    assert_eq!(scratch.run("summarize 1 2 3 whole").exits(1).stdout, whole);

    scratch.run(&format!("{SMALL} --shard 9/9")).exits(0).says("no job");
    for bad in ["0/3", "4/3", "3", "1/0"] {
        scratch.run(&format!("{SMALL} --shard {bad}")).exits(2).says("I from 1 to N");
    }
    scratch.run("smallcrush --input - --shard 1/2").exits(2);
}

#[test]
fn only_the_cores_that_slurm_granted_are_used() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
    let ran = command.args(["crush", "pcg32", "--dry-run"]).env("SLURM_CPUS_PER_TASK", "1").output().unwrap();
    assert!(String::from_utf8(ran.stderr).unwrap().contains("on 1 thread."));
}
