//! The command line: the only place that prints.

/// The standard macro panics once stderr's reader has gone, as under `2>&1 | head`, and the exit status would be lost.
macro_rules! eprint {
    ($($text:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!($($text)*));
    }};
}

macro_rules! eprintln {
    ($($text:tt)*) => {
        eprint!("{}\n", format_args!($($text)*))
    };
}

mod bit_string;
mod calibrate;
mod campaign;
mod crush;
mod emit;
mod hunt;
mod list;
mod manual;
mod nist;
mod output;
mod paranoid;
mod practrand;
mod progress;
mod report;
mod reproduce;
mod running;
mod selftest;
mod settle;
mod slurm;
mod speed;
mod subjects;
mod summarize;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rngcrush::batteries::{BitBattery, Engine, Size};

/// What a command gives: its exit status, or why it could not do its work.
type Status = Result<ExitCode, Box<dyn std::error::Error>>;

/// The exit status when a generator failed.
const FAILED: u8 = 1;
/// The exit status when work is incomplete or could not be done.
const INCOMPLETE: u8 = 2;

/// Finds out whether a random number generator is any good.
#[derive(Parser)]
#[command(version, max_term_width = 120)]
#[command(after_help = "Example:\n  rngcrush smallcrush pcg32 xorshift32\n\n\
    Exit status: 1 if a generator failed; else 2 if work is incomplete or could not be done; else 0.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Lists the built-in generators
    #[command(after_help = "Example:\n  rngcrush list --format csv")]
    List(list::Arguments),
    /// Writes a generator's outputs to stdout, little-endian
    #[command(after_help = "Example:\n  rngcrush emit pcg64 --seed 1 --bytes 1GiB > pcg64.bin")]
    Emit(emit::Arguments),
    /// Runs TestU01's SmallCrush: 10 tests, under a second a job
    #[command(after_help = "Example:\n  rngcrush smallcrush --all --parallel")]
    Smallcrush(crush::Arguments),
    /// Runs TestU01's Crush: 96 tests, under a minute a job
    #[command(after_help = "Example:\n  rngcrush crush pcg32 --seed 1")]
    Crush(crush::Arguments),
    /// Runs TestU01's BigCrush: 106 tests, some minutes a job
    #[command(after_help = "Example:\n  rngcrush bigcrush xoroshiro128plus --view lsb-bitrev --tests 68,71,80-81")]
    Bigcrush(crush::Arguments),
    /// Runs TestU01's Rabbit: 26 tests of one string of bits
    #[command(after_help = "Example:\n  rngcrush rabbit capture.bin")]
    Rabbit(bit_string::Arguments),
    /// Runs TestU01's Alphabit: 9 tests of one string of bits, meant for hardware generators
    #[command(after_help = "Example:\n  rngcrush alphabit pcg32 --length 1000000000")]
    Alphabit(bit_string::Arguments),
    /// Runs NIST SP 800-22: 15 tests, 188 p-values a sequence
    #[command(after_help = "Example:\n  rngcrush nist samples.bin --report finalAnalysisReport.txt")]
    Nist(nist::Arguments),
    /// Runs the tests of Google's Paranoid, which catch congruential and linear generators from a megabyte
    #[command(after_help = "Examples:\n  rngcrush paranoid java\n  rngcrush paranoid nonces.txt --width 256")]
    Paranoid(paranoid::Arguments),
    /// Runs one of the library's three checks: thorough, unit or health
    #[command(subcommand, after_help = "Example:\n  rngcrush check health noise.bin --min-entropy 6")]
    Check(paranoid::Size),
    /// Feeds PractRand's RNG_test until a test fails: about ten seconds a GiB
    #[command(after_help = "Example:\n  rngcrush practrand xorshift128plus --view full,msb --max-bytes 1GiB -- -tf 2")]
    Practrand(practrand::Arguments),
    /// Reads more and more until a test fails, to find a flaw soon
    #[command(after_help = "Example:\n  rngcrush hunt lehmer64 --seed 1 --max-time 10s")]
    Hunt(hunt::Arguments),
    /// Times generators, in cycles and nanoseconds a byte
    #[command(after_help = "Example:\n  rngcrush speed pcg64 xoshiro256plusplus chacha12")]
    Speed(speed::Arguments),
    /// Gives verdicts across seeds from stored results, and from logs of TestU01 and PractRand
    #[command(after_help = "Example:\n  rngcrush summarize rngcrush-results")]
    Summarize(summarize::Arguments),
    /// Writes stored results as one HTML page
    #[command(after_help = "Example:\n  rngcrush report rngcrush-results --output report.html")]
    Report(report::Arguments),
    /// Makes a published table anew, and compares the two
    #[command(after_help = "Example:\n  rngcrush reproduce xorshift-linearity --parallel\n\n\
        Exit status: 0 if it agrees with the paper, 1 if not, and 2 if work is incomplete.")]
    Reproduce(reproduce::Arguments),
    /// Runs a battery many times on a cipher, and checks the laws of its p-values
    #[command(after_help = calibrate::HELP)]
    Calibrate(calibrate::Arguments),
    /// Checks known answers and verdicts on this machine, in a few seconds
    #[command(after_help = "Example:\n  rngcrush selftest\n\n\
        It runs at the machine's best SIMD level, or at the one that RNGCRUSH_SIMD names: baseline, avx2 or avx512.\n\
        Exit status: 0 if every check holds, else 1.")]
    Selftest(selftest::Arguments),
    /// Prints a shell's completion script
    #[command(
        after_help = "Example:\n  rngcrush completions bash > ~/.local/share/bash-completion/completions/rngcrush"
    )]
    Completions(manual::Completions),
    /// Prints the man page, or writes one for every command
    #[command(after_help = "Example:\n  rngcrush man --output ~/.local/share/man/man1")]
    Man(manual::Man),
    #[command(name = Engine::WORKER_COMMAND, hide = true)]
    Testu01Worker,
    #[command(name = rngcrush::plugin::WORKER_COMMAND, hide = true)]
    PluginWorker,
}

fn run(command: Command) -> Status {
    rngcrush::check_environment()?;
    match command {
        Command::List(arguments) => arguments.run(),
        Command::Emit(arguments) => arguments.run(),
        Command::Smallcrush(arguments) => arguments.run(Size::Small),
        Command::Crush(arguments) => arguments.run(Size::Medium),
        Command::Bigcrush(arguments) => arguments.run(Size::Big),
        Command::Rabbit(arguments) => arguments.run(BitBattery::Rabbit),
        Command::Alphabit(arguments) => arguments.run(BitBattery::Alphabit),
        Command::Nist(arguments) => arguments.run(),
        Command::Paranoid(arguments) => arguments.run(),
        Command::Check(size) => size.run(),
        Command::Practrand(arguments) => arguments.run(),
        Command::Hunt(arguments) => arguments.run(),
        Command::Speed(arguments) => arguments.run(),
        Command::Summarize(arguments) => arguments.run(),
        Command::Report(arguments) => arguments.run(),
        Command::Reproduce(arguments) => arguments.run(),
        Command::Calibrate(arguments) => arguments.run(),
        Command::Selftest(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
        Command::Man(arguments) => arguments.run(),
        Command::PluginWorker => Ok(rngcrush::plugin::serve().map(|()| ExitCode::SUCCESS)?),
        Command::Testu01Worker => Ok(Engine::serve().map(|()| ExitCode::SUCCESS)?),
    }
}

pub fn main() -> ExitCode {
    run(Arguments::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        INCOMPLETE.into()
    })
}

/// Writes to stdout. A reader that has gone, such as `head`, is no error and does not change the exit status.
fn print(write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    forgive_closed_pipe(write(&mut out).and_then(|()| io::Write::flush(&mut out)))
}

fn forgive_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
