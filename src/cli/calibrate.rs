//! `calibrate`.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::{HumanDuration, ProgressBar};
use rngcrush::batteries::{BitBattery, BitString, Hunt, Nist, Paranoid, ReducedCrush, Size, describe};
use rngcrush::calibrate::{CIPHER, Calibration, FALSE_ALARMS, Findings, Fit, Law, Row};
use rngcrush::report::text::{counted, listed, table};
use rngcrush::sources::amount;
use rngcrush::suites::{nist, paranoid};
use rngcrush::{Battery, Error, PValue, Subject};
use serde::Serialize;

use super::crush::Numbers;
use super::output::Format;
use super::{FAILED, Status, print};

pub const HELP: &str = "Examples:\n  rngcrush calibrate smallcrush --runs 2000\n  \
    rngcrush calibrate bigcrush --tests 11,12 --runs 5000\n\n\
    Exit status: 1 if a statistic failed, or was suspect significantly too often; 2 if the work could not be done.";

#[derive(clap::Args)]
#[command(subcommand_value_name = "BATTERY", subcommand_help_heading = "Batteries", disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    battery: Choice,
    /// Run the battery this many times, each on a new seed [default: 1000; for nist, 100]
    #[arg(long, global = true, value_name = "N", value_parser = amount::parse)]
    runs: Option<u64>,
    /// The seed of the first run; the others follow it
    #[arg(long, global = true, value_name = "SEED", default_value_t = 1, value_parser = amount::parse)]
    first_seed: u64,
    /// The built-in generator that stands for true randomness
    #[arg(long, global = true, value_name = "NAME", default_value = CIPHER)]
    generator: String,
    /// Use at most this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The form of the output
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Choice {
    /// SmallCrush, at full size
    #[command(after_help = "Example:\n  rngcrush calibrate smallcrush --runs 2000")]
    Smallcrush(Numbers),
    /// A scale model of Crush
    #[command(after_help = "Example:\n  rngcrush calibrate crush --tests 18 --reduce 1")]
    Crush {
        /// Do about 1/N of each test's work, from 1 to 1024
        #[arg(long, value_name = "N", default_value_t = 128)]
        reduce: u64,
        #[command(flatten)]
        numbers: Numbers,
    },
    /// A scale model of BigCrush
    #[command(after_help = "Example:\n  rngcrush calibrate bigcrush --tests 11,12 --runs 5000")]
    Bigcrush {
        /// Do about 1/N of each test's work, from 1 to 1024
        #[arg(long, value_name = "N", default_value_t = 1024)]
        reduce: u64,
        #[command(flatten)]
        numbers: Numbers,
    },
    /// Rabbit
    #[command(after_help = "Example:\n  rngcrush calibrate rabbit --length 1e6")]
    Rabbit(Bits),
    /// Alphabit
    #[command(after_help = "Example:\n  rngcrush calibrate alphabit --length 1e6")]
    Alphabit(Bits),
    /// NIST SP 800-22: each sequence's p-values, and each run's verdicts
    #[command(after_help = "Example:\n  rngcrush calibrate nist --length 1e5 --sequences 10 --runs 1000")]
    Nist {
        /// The sequences in each run [default: 100]
        #[arg(long, value_name = "N", value_parser = amount::parse)]
        sequences: Option<u64>,
        #[command(flatten)]
        bits: Bits,
    },
    /// The first round of Paranoid's tests
    #[command(after_help = "Example:\n  rngcrush calibrate paranoid --length 1e6")]
    Paranoid(Bits),
    /// Hunt, up to a fixed length
    #[command(after_help = "Example:\n  rngcrush calibrate hunt --max-bytes 256KiB")]
    Hunt {
        /// The length of each run
        #[arg(long, value_name = "SIZE", default_value = "1MiB")]
        max_bytes: ByteSize,
        /// Only these tests
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        tests: Vec<rngcrush::suites::hunt::Test>,
    },
}

#[derive(clap::Args)]
struct Bits {
    /// The bits in a string, sequence or round [default: the battery's own]
    #[arg(long, value_name = "BITS", value_parser = amount::parse)]
    length: Option<u64>,
    /// Only these tests, with commas between them
    #[arg(long, value_name = "NAMES")]
    tests: Option<String>,
}

impl Bits {
    fn of(self, battery: BitBattery) -> Result<BitString, Error> {
        let names: Vec<_> = self.tests.iter().flat_map(|list| list.split(',')).collect();
        let chosen = BitString::new(battery).only(&names)?;
        self.length.into_iter().try_fold(chosen, BitString::with_length)
    }
}

impl Choice {
    fn battery(self) -> Result<Battery, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Smallcrush(numbers) => numbers.of(Size::Small)?.into(),
            Self::Crush { reduce, numbers } => ReducedCrush::new(numbers.of(Size::Medium)?, reduce)?.into(),
            Self::Bigcrush { reduce, numbers } => ReducedCrush::new(numbers.of(Size::Big)?, reduce)?.into(),
            Self::Rabbit(bits) => bits.of(BitBattery::Rabbit)?.into(),
            Self::Alphabit(bits) => bits.of(BitBattery::Alphabit)?.into(),
            Self::Nist { sequences, bits: Bits { length, tests } } => {
                let all = || Ok(nist::Test::all().collect());
                let tests = tests.map_or_else(all, |list| list.split(',').map(str::parse).collect())?;
                Nist::new(nist::Request { length, sequences, tests, ..Default::default() })?.into()
            }
            Self::Paranoid(Bits { length, tests }) => {
                let tests = tests.as_deref().map_or(Ok(paranoid::Test::ALL.into()), paranoid::Test::parse_list)?;
                Paranoid::new(length, tests, paranoid::Rule { most_rounds: 1, ..Default::default() })?.into()
            }
            Self::Hunt { max_bytes, tests } => {
                let hunt = Hunt::default().with_max_bytes(max_bytes.0)?;
                if tests.is_empty() { hunt } else { hunt.only(&tests)? }.into()
            }
        })
    }
}

impl Arguments {
    pub fn run(self) -> Status {
        let Self { battery, runs, first_seed, generator, threads, format } = self;
        let battery = battery.battery()?;
        let runs = runs.unwrap_or(if matches!(battery, Battery::Nist(_)) { 100 } else { 1000 });
        let last_seed = first_seed
            .checked_add(runs.checked_sub(1).ok_or("--runs is at least 1")?)
            .ok_or("--first-seed leaves too few seeds for the runs")?;
        let (name, subject) = (battery.suite().name(), Subject::generator(&generator)?);
        let flags: String = battery.suite().settings().iter().map(|(flag, to)| format!(" --{flag} {to}")).collect();
        let title = format!("{name}{flags} on {}, seeds {first_seed} to {last_seed}", subject.name());
        let calibration = Calibration::new(battery, subject, first_seed..=last_seed, threads.map(usize::from))?;
        if calibration.seconds() >= 1.0 {
            let time = HumanDuration(Duration::from_secs_f64(calibration.seconds().min(1e12)));
            eprintln!("Plan: {title}.\nEstimate: {time}, and up to {} of memory.", ByteSize(calibration.memory()));
        }
        let bar = ProgressBar::new(runs);
        let findings = calibration.run(&|| bar.inc(1));
        bar.finish_and_clear();
        let Findings { rows, unjudged } = findings?;
        let conclusion = conclusion(&rows, unjudged);
        let text = || format!("{title}\n{}\n{conclusion}", table(HEADER, rows.iter().map(|row| cells(name, row))));
        print(|out| format.write_rows(out, &rows.iter().map(|row| Flat::new(name, row)).collect::<Vec<_>>(), text))?;
        if format != Format::Table {
            eprint!("{conclusion}");
        }
        Ok(if rows.iter().any(Row::is_off) { FAILED.into() } else { ExitCode::SUCCESS })
    }
}

const HEADER: [&str; 13] =
    ["test", "", "statistic", "values", "mean", "fit", "law", "suspects", "due", "chance", "", "reference", "suspects"];

fn cells(battery: &str, row: &Row) -> [String; 13] {
    let (judged, reference) = (row.judged, row.reference);
    let short = |p: PValue| if p.value() < 0.01 { p.to_string() } else { format!("{:.2}", p.value()) };
    let alarm = |fit: Fit| if fit.is_suspect_too_often { " TOO MANY" } else { "" };
    [
        row.test.clone(),
        describe(battery, &row.test).title.split(' ').next().unwrap_or_default().into(),
        row.statistic.clone(),
        row.values.to_string(),
        format!("{:.3}", judged.mean),
        short(judged.uniformity),
        judged.law.to_string(),
        format!("{}{}", judged.suspects, alarm(judged)),
        format!("{:.1}", judged.expected),
        short(judged.suspects_chance),
        if row.failures > 0 { format!("{} FAILED", row.failures) } else { String::new() },
        reference.map_or_else(String::new, |fit| format!("{:.3} {}", fit.mean, fit.law)),
        reference.map_or_else(String::new, |fit| format!("{}{}", fit.suspects, alarm(fit))),
    ]
}

fn conclusion(rows: &[Row], unjudged: Vec<String>) -> String {
    let having = |law| rows.iter().filter(|row| row.judged.law == law).count();
    let line = |heading: &str, is_meant: fn(&Row) -> bool| {
        let names: Vec<_> =
            rows.iter().filter(|row| is_meant(row)).map(|row| format!("{} {}", row.test, row.statistic)).collect();
        (!names.is_empty()).then(|| format!("{heading}: {}.\n", listed(names, "; ")))
    };
    let totals = format!(
        "{}: {} uniform, {} cautious, {} too small; a finding needs a chance below {FALSE_ALARMS} / {}.\n\
         Suspect or worse: {} of {} values, where uniform ones would give {:.1}.\n",
        counted(rows.len(), "statistic"),
        having(Law::Uniform),
        having(Law::Cautious),
        having(Law::TooSmall),
        rows.len(),
        rows.iter().map(|row| row.judged.suspects).sum::<u64>(),
        rows.iter().map(|row| row.values).sum::<u64>(),
        rows.iter().map(|row| row.judged.expected).sum::<f64>(),
    );
    let lines = [
        Some(totals),
        (!unjudged.is_empty()).then(|| format!("Never judged at this size: {}.\n", listed(unjudged, "; "))),
        line("Too small at some level", |row| row.judged.law == Law::TooSmall),
        line("The reference's p is suspect too often", |row| row.reference.is_some_and(|fit| fit.is_suspect_too_often)),
        line("NOT calibrated, as these failed or were suspect too often", Row::is_off)
            .or(Some("Calibrated: no statistic failed, or was suspect significantly too often.\n".into())),
    ];
    lines.into_iter().flatten().collect()
}

/// A row of CSV or JSON.
#[derive(Serialize)]
struct Flat<'a> {
    battery: &'a str,
    test: &'a str,
    statistic: &'a str,
    values: u64,
    mean: f64,
    uniformity: f64,
    never_too_small: f64,
    law: Law,
    suspects: u64,
    expected_suspects: f64,
    suspects_chance: f64,
    failures: u64,
    calibrated: bool,
    reference_mean: Option<f64>,
    reference_uniformity: Option<f64>,
    reference_law: Option<Law>,
    reference_suspects: Option<u64>,
    reference_suspects_chance: Option<f64>,
}

impl<'a> Flat<'a> {
    fn new(battery: &'a str, row: &'a Row) -> Self {
        let Row { test, statistic, values, failures, judged, reference } = row;
        Self {
            battery,
            test,
            statistic,
            values: *values,
            mean: judged.mean,
            uniformity: judged.uniformity.value(),
            never_too_small: judged.never_too_small.value(),
            law: judged.law,
            suspects: judged.suspects,
            expected_suspects: judged.expected,
            suspects_chance: judged.suspects_chance.value(),
            failures: *failures,
            calibrated: !row.is_off(),
            reference_mean: reference.map(|fit| fit.mean),
            reference_uniformity: reference.map(|fit| fit.uniformity.value()),
            reference_law: reference.map(|fit| fit.law),
            reference_suspects: reference.map(|fit| fit.suspects),
            reference_suspects_chance: reference.map(|fit| fit.suspects_chance.value()),
        }
    }
}
