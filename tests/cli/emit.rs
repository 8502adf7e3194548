//! `emit` and `list`.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::harness::Scratch;

/// Vigna's splitmix64.c gives these from seed 0.
const SPLITMIX: [u64; 2] = [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4];

#[test]
fn emits_little_endian_outputs_in_any_view() {
    let emit = |flags| Scratch::new().run(&format!("emit splitmix64 --seed 0 {flags}")).exits(0).bytes;
    assert_eq!(emit("--bytes 13"), SPLITMIX.map(u64::to_le_bytes).concat()[..13]);
    assert_eq!(emit("--bytes 4 --skip 1"), 0xE220_A839u32.to_le_bytes());
    assert_eq!(emit("--bytes 4 --skip 1 --view msb-byterev"), 0x6E78_9E6Au32.to_be_bytes());
    assert_eq!(emit("--bytes 1MiB").len(), 1 << 20);
}

#[test]
fn ends_quietly_when_its_reader_goes() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
    let mut child = command.args(["emit", "pcg32"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn lists_width_and_state() {
    let listed = Scratch::new().run("list --format csv").exits(0).columns(&["name", "width", "state_bits"]);
    assert!(listed.contains(&"xoroshiro128plus 64 128".into()) && listed.contains(&"xorshift32 32 32".into()));
}

#[test]
fn numbers_may_be_written_in_hex_or_as_powers() {
    let scratch = Scratch::new();
    let emit = |flags| scratch.run(&format!("emit pcg32 --bytes 16 {flags}")).exits(0).bytes;
    assert_eq!(emit("--seed 0xff --skip 2^10"), emit("--seed 255 --skip 1024"));
    let ran = scratch.run("nist pcg32 --seed 0xff --skip 1e2 --length 1e4 --sequences 2^1").exits(0);
    ran.says("seed 255").says("2 sequences of 10000 bits");
}
