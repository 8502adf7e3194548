//! Times each test of a battery in both engines, and prints a Markdown table.

mod times;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use cpu_time::ProcessTime;
use rngcrush_core::{Source, Stream, View};
use rngcrush_crush::{BIG_CRUSH, BitBattery, CRUSH, Family, SMALL_CRUSH};
use times::Time;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The CPU time of each test on one thread, in TestU01 and here, generator included.
///
/// Both engines run the same fraction of a test, with tables and sorts of full size, and the times are scaled up.
#[derive(Parser)]
#[command(name = "scripts/ratio.sh")]
struct Arguments {
    #[arg(value_parser = ["smallcrush", "crush", "bigcrush", "rabbit", "alphabit"])]
    battery: String,
    /// Only these tests, such as 68,71,80-81
    #[arg(long, value_delimiter = ',', value_parser = range)]
    tests: Vec<RangeInclusive<u32>>,
    /// Run 1/DIVISOR of each test [default: 50 for bigcrush, 10 for crush, else 1]
    #[arg(long, value_name = "DIVISOR", value_parser = clap::value_parser!(u64).range(1..))]
    fraction: Option<u64>,
    /// Reuse the times of TestU01 that this file holds, and add those that it lacks
    #[arg(long, value_name = "FILE")]
    testu01_times: Option<PathBuf>,
    /// Take our times from the output of a whole run with `--threads 1 --fresh --format csv`
    #[arg(long, value_name = "FILE")]
    native_times: Option<PathBuf>,
    /// The bits that rabbit and alphabit test [default: 2^25]
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u64).range(500..1 << 50))]
    #[arg(conflicts_with = "testu01_times")]
    length: Option<u64>,
    /// Time TestU01 alone
    #[arg(long, conflicts_with = "native_times")]
    testu01_only: bool,
    /// The generator that feeds both
    #[arg(long, default_value = "xoroshiro128plus")]
    generator: String,
}

fn range(text: &str) -> std::result::Result<RangeInclusive<u32>, std::num::ParseIntError> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Ok(first.parse()?..=last.parse()?)
}

/// A test, and the part of it that is timed.
struct Row {
    /// What the `test` column of a run's CSV calls it.
    name: String,
    part: Box<dyn Family>,
    scale: f64,
}

impl Arguments {
    /// Every test in order; `None` where the battery leaves one out at this length.
    fn all_rows(&self) -> Result<Vec<Option<Row>>> {
        let row = |name, whole: &dyn Family, divisor| {
            let part = whole.fraction(self.fraction.unwrap_or(divisor));
            Row { name, scale: size(whole) / size(&*part), part }
        };
        let (table, divisor) = match (BitBattery::named(&self.battery), self.battery.as_str()) {
            (Some(battery), _) => {
                let tests = battery.tests(self.length.unwrap_or(1 << 25)).into_iter();
                return Ok(tests.map(|test| test.applies.then(|| row(test.name.into(), &*test.family, 1))).collect());
            }
            _ if self.length.is_some() => return Err("--length applies to rabbit and alphabit".into()),
            (_, "bigcrush") => (BIG_CRUSH, 50),
            (_, "crush") => (CRUSH, 10),
            _ => (SMALL_CRUSH, 1),
        };
        Ok((1..).zip(table).map(|(number, whole): (u32, _)| Some(row(number.to_string(), *whole, divisor))).collect())
    }

    fn chosen_rows(&self) -> Result<Vec<Row>> {
        let rows = self.all_rows()?;
        if self.tests.iter().any(|range| range.is_empty() || *range.start() == 0 || *range.end() > rows.len() as u32) {
            return Err(format!("the tests of {} go from 1 to {}", self.battery, rows.len()).into());
        }
        let chosen = |number: &u32| self.tests.is_empty() || self.tests.iter().any(|range| range.contains(number));
        Ok((1..).zip(rows).filter(|(number, _)| chosen(number)).filter_map(|(_, row)| row).collect())
    }

    /// The view is that of the published runs, and the one that costs the most.
    fn source(&self) -> Result<Box<dyn Source>> {
        Ok(rngcrush_generators::find(&self.generator)?.open(12345678, View::LsbBitrev)?)
    }
}

/// What a test's time is proportional to, among its fractions.
fn size(family: &dyn Family) -> f64 {
    let parameters = family.parameters();
    let value = |name| parameters.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
    let samples = value("n").or_else(|| Some(value("q")? + value("k")?));
    value("reps").unwrap_or(1.0) * samples.unwrap_or(1.0)
}

fn time_native(family: &dyn Family, source: Box<dyn Source>) -> Result<f64> {
    let clock = ProcessTime::now();
    family.run(&mut Stream::new(source, 1))?;
    Ok(clock.elapsed().as_secs_f64())
}

fn print_row(test: &str, family: &str, testu01: f64, native: Option<f64>) {
    let ours = native.map_or("| ".into(), |native| format!("{native:.4} | {:.1} ", testu01 / native));
    println!("| {test} | {family} | {testu01:.3} | {ours}|");
}

fn run(arguments: &Arguments) -> Result<()> {
    rngcrush_math::simd::check_environment()?;
    let rows = arguments.chosen_rows()?;
    let battery = &arguments.battery;
    let saved = arguments.testu01_times.as_deref().filter(|path| path.exists()).map_or(Ok(Vec::new()), times::read)?;
    let whole_run = arguments.native_times.as_deref().map(times::read).transpose()?;
    println!("| test | family | TestU01, s | native, s | ratio |\n|--:|---|--:|--:|--:|");
    let (mut testu01_total, mut native_total) = (0.0, Some(0.0));
    for Row { name, part, scale } in rows {
        let testu01 = match times::mean(&saved, battery, "testu01", &name) {
            Some(seconds) => seconds,
            None => {
                let seconds = scale * rngcrush_testu01::time_in_process(&*part, arguments.source()?)?;
                if let Some(path) = &arguments.testu01_times {
                    let (battery, engine, test) = (battery.clone(), "testu01".into(), name.clone());
                    times::append(path, Time { battery, engine, test, seconds })?;
                }
                seconds
            }
        };
        let native = match &whole_run {
            _ if arguments.testu01_only => None,
            Some(times) => {
                let seconds = times::mean(times, battery, "native", &name);
                Some(seconds.ok_or_else(|| format!("--native-times has no native run of {battery} test {name}"))?)
            }
            None => Some(scale * time_native(&*part, arguments.source()?)?),
        };
        print_row(&name, part.name(), testu01, native);
        testu01_total += testu01;
        native_total = native_total.zip(native).map(|(total, seconds)| total + seconds);
    }
    print_row("", "**total**", testu01_total, native_total);
    let level = rngcrush_math::simd::level_name();
    println!("\nOne thread at SIMD level {level}, fed by {}.", arguments.generator);
    Ok(())
}

fn main() -> ExitCode {
    run(&Arguments::parse()).map_or_else(
        |error| {
            eprintln!("ratio: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
