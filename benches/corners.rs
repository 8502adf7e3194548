//! Times every command, through every kind of source and through the library, and prints Markdown tables.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rngcrush::batteries::{BitBattery, BitString, Crush, HealthCheck, Hunt, Nist, Paranoid, Size};
use rngcrush::sources::adapters::rand_core::SeedableRng;
use rngcrush::suites::{nist, paranoid};
use rngcrush::{Battery, Campaign, Plan, Subject, Summary, View};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RNGCRUSH: &str = env!("CARGO_BIN_EXE_rngcrush");
const SEED: u64 = 77;
/// In bytes. Neither is a round number, or a default of any battery.
const SIZES: [u64; 2] = [13 << 10, 23_000 << 10];
/// Longer streams are not written out as text.
const LONGEST_TEXT: u64 = 100 << 20;

/// One battery on a stream of `bytes`, as a command and as the library has it.
struct Row {
    command: String,
    bytes: u64,
    battery: Battery,
}

fn rows(bytes: u64) -> Result<Vec<Row>> {
    let bits = 8 * bytes;
    let row = |command: String, battery: Battery| Row { command, bytes, battery };
    let bit_string = |battery| BitString::new(battery).with_length(bits).map(Battery::from);
    let (length, sequences) = (bits.min(1_000_000), bits.div_euclid(1_000_000).max(1));
    let request = nist::Request { length: Some(length), sequences: Some(sequences), ..nist::Request::default() };
    let once = paranoid::Rule { most_rounds: 1, ..paranoid::Rule::USUAL };
    let crush = if bytes == SIZES[0] {
        Row { bytes: 480_000, ..row("crush --tests 71".into(), Crush::new(Size::Medium).only(&[71])?.into()) }
    } else {
        Row { bytes: 920_000_000, ..row("smallcrush".into(), Crush::new(Size::Small).into()) }
    };
    Ok(vec![
        row(format!("rabbit --length {bits}"), bit_string(BitBattery::Rabbit)?),
        row(format!("alphabit --length {bits}"), bit_string(BitBattery::Alphabit)?),
        row(format!("nist --length {length} --sequences {sequences}"), Nist::new(request)?.into()),
        row(
            format!("paranoid --length {bits} --max-rounds 1"),
            Paranoid::new(Some(bits), paranoid::Test::ALL.into(), once)?.into(),
        ),
        row(format!("check health --bytes {bytes}"), HealthCheck::new(8.0, Some(bytes))?.into()),
        row(format!("hunt --max-bytes {bytes}"), Hunt::default().with_max_bytes(bytes)?.into()),
        crush,
    ])
}

/// The milliseconds by the clock of the middle one of three runs, or of the only one if it takes long.
fn milliseconds(mut run: impl FnMut() -> Result<()>) -> Result<String> {
    let mut times = Vec::new();
    while times.len() < 3 && times.iter().all(|&time| time < 500.0) {
        let start = Instant::now();
        run()?;
        times.push(1e3 * start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(format!("{:.0}", times[times.len() / 2]))
}

/// Runs a line of the shell, in which `rngcrush` is this build.
fn shell(line: &str) -> Result<()> {
    let folder = Path::new(RNGCRUSH).parent().ok_or("the executable has no folder")?;
    let path = format!("{}:{}", folder.display(), std::env::var("PATH")?);
    let output = Command::new("sh").args(["-c", line]).env("PATH", path).stdout(Stdio::null()).output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("{line}: {}", String::from_utf8_lossy(&output.stderr)).into())
    }
}

fn write_files(bytes: u64) -> Result<()> {
    shell(&format!("rngcrush emit splitmix64 --seed {SEED} --bytes {bytes} > raw"))?;
    if bytes <= LONGEST_TEXT {
        let raw = fs::read("raw")?;
        let write = |name, line: fn([u8; 4]) -> String| {
            fs::write(name, raw.as_chunks().0.iter().copied().map(line).collect::<String>())
        };
        write("hex", |word| format!("{:08x}\n", u32::from_be_bytes(word)))?;
        write("bits", |word| format!("{:032b}\n", u32::from_be_bytes(word)))?;
        write("integers", |word| format!("{}\n", u32::from_le_bytes(word)))?;
    }
    Ok(())
}

fn in_library(battery: &Battery) -> Result<()> {
    let subject = Subject::from_rng("Pcg64Mcg", 64, rand_pcg::Pcg64Mcg::seed_from_u64)?;
    let campaign = Campaign { views: vec![View::Full], seeds: vec![SEED], threads: Some(1), ..Campaign::default() };
    let records = Plan::new(battery.clone(), vec![subject], campaign)?.run(&|_| ())?;
    if Summary::new(&records).failed() { Err("a good generator failed".into()) } else { Ok(()) }
}

fn time_batteries() -> Result<()> {
    println!(
        "| command | input | built in | library | `--plugin` | `--cmd` | pipe | raw file | hex | 0/1 | integers |"
    );
    println!("|---|--:|{}", "--:|".repeat(9));
    let mut written = 0;
    for Row { command, bytes, battery } in
        SIZES.map(rows).into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        if std::mem::replace(&mut written, bytes) != bytes {
            write_files(bytes)?;
        }
        let run = format!("rngcrush {command} --view full --threads 1 --fresh");
        let time = |line: String| milliseconds(|| shell(&line));
        let text = |file| if bytes <= LONGEST_TEXT { time(format!("{run} --input {file}")) } else { Ok(String::new()) };
        let cells = [
            time(format!("{run} splitmix64 --seed {SEED}"))?,
            milliseconds(|| in_library(&battery))?,
            time(format!("{run} --plugin ./plugin.so --seed {SEED}"))?,
            time(format!("{run} --cmd 'rngcrush emit splitmix64 --seed {{seed}}' --seed {SEED}"))?,
            time(format!("cat raw | {run} --input -"))?,
            time(format!("{run} --input raw"))?,
            text("hex")?,
            text("bits")?,
            text("integers --width 32")?,
        ];
        let name = command.split(" --").next().unwrap_or_default();
        println!("| `{name}` | {} | {} |", bytesize::ByteSize(bytes), cells.join(" | "));
    }
    Ok(())
}

fn time_other_commands() -> Result<()> {
    shell("rngcrush nist aesctr --length 10000 --sequences 1 --seeds 4 --results few")?;
    shell("rngcrush nist aesctr --length 10000 --sequences 1 --seeds 1000 --results many")?;
    shell("rngcrush speed aesctr --format csv > speed.csv")?;
    println!("\n| command | ms |\n|---|--:|");
    for line in [
        "list",
        "emit splitmix64 --bytes 13KiB",
        "emit splitmix64 --bytes 3GB",
        "speed pcg64",
        "summarize few",
        "summarize many",
        "report few --speed speed.csv --output page.html",
        "report many --speed speed.csv --output page.html",
        "reproduce xorshift-linearity --seeds 1 --threads 1 --fresh",
    ] {
        println!("| `{line}` | {} |", milliseconds(|| shell(&format!("rngcrush {line}")))?);
    }
    Ok(())
}

fn main() -> Result<()> {
    let (root, scratch) = (env!("CARGO_MANIFEST_DIR"), tempfile::tempdir()?);
    std::env::set_current_dir(&scratch)?;
    let root = shlex::try_quote(root)?;
    shell(&format!("cc -O3 -shared -fPIC -I {root}/include {root}/benches/splitmix64.c -o plugin.so"))?;
    time_batteries()?;
    time_other_commands()
}
