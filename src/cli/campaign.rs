//! The flags and the output that every battery shares.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::{Once, OnceLock};

use rngcrush::batteries::describe;
use rngcrush::report::{rows, text};
use rngcrush::sources::amount;
use rngcrush::{Battery, Campaign, Record, Summary, View, seeds};

use super::output::{Format, exit_status};
use super::progress::Progress;
use super::running::{self, Planned};
use super::{Status, print, settle, subjects};

#[derive(clap::Args)]
#[group(id = "campaign")]
pub struct Arguments {
    #[command(flatten)]
    pub subjects: subjects::Arguments,
    /// The seeds [default: 12345678,987654,848432,412451]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "seeds", value_parser = amount::parse)]
    seed: Vec<u64>,
    /// Use the first N seeds of a fixed sequence
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=seeds::MOST as i64))]
    seeds: Option<u32>,
    /// Any of lsb, lsb-bitrev, lsb-byterev, msb, msb-bitrev, msb-byterev and full [default: every 32-bit view in the
    /// Crush batteries, else full]
    #[arg(long, value_name = "VIEW,VIEW", value_delimiter = ',')]
    view: Vec<View>,
    /// Drop this many 32-bit words of the view first
    #[arg(long, value_name = "WORDS", default_value_t = 0, value_parser = skip)]
    skip: u64,

    #[command(flatten)]
    pub running: running::Arguments,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, help_heading = "How it runs")]
    pub format: Format,
    #[command(flatten)]
    settle: settle::Arguments,
}

fn skip(text: &str) -> Result<u64, &'static str> {
    Some(amount::parse(text)?).filter(|&words| words < 1 << 62).ok_or("it must be below 2^62")
}

impl Arguments {
    /// Runs the campaign; the table shows every statistic if there is only one job.
    pub fn run(self, battery: Battery) -> Status {
        self.run_showing(battery, |records| match records {
            [only] if !only.results.is_empty() => text::record(only, &describe) + &text::notes(only) + "\n",
            _ => String::new(),
        })
    }

    /// Runs the campaign; the table is what `details` makes of the records, and then the summary.
    pub fn run_showing(self, battery: Battery, details: impl FnOnce(&[Record]) -> String) -> Status {
        let format = self.format;
        let Some(plan) = self.plan(battery)? else { return Ok(ExitCode::SUCCESS) };
        let ran = Ran::of(&plan, format)?;
        ran.print(|| details(&ran.records) + &text::summary(&ran.summary, &describe))
    }

    /// Opens the subjects and plans the jobs. There is no plan to go on with after a dry run, or a submission to Slurm.
    pub fn plan(self, battery: Battery) -> Result<Option<Planned>, Box<dyn std::error::Error>> {
        let seeds = self.seeds.map_or(self.seed, |count| seeds::first(count as usize));
        let streams = Campaign { views: self.view, seeds, skip: self.skip, ..Campaign::default() };
        // Hashing this executable takes a tenth of a short job, so it goes on while the files are opened.
        std::thread::spawn(rngcrush::origin);
        let subjects = self.subjects.open(&battery)?;
        self.running.plan(battery, subjects, streams, self.settle)
    }
}

/// A campaign that has run.
pub struct Ran {
    /// One for each of the plan's jobs.
    pub records: Vec<Record>,
    pub summary: Summary,
    further: settle::Further,
    format: Format,
    is_slurm_task: bool,
}

impl Ran {
    /// Runs the plan. Results that no record keeps are written as CSV when they come, after its header.
    pub fn of(plan: &Planned, format: Format) -> Result<Self, Box<dyn std::error::Error>> {
        let (header, trouble) = (Once::new(), OnceLock::new());
        let write_csv = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let header = |out: &mut dyn Write| {
                let mut written = Ok(());
                header.call_once(|| written = rows::write_result_header(out));
                written
            };
            if let Err(error) = print(|out| header(out).and_then(|()| write(out))) {
                trouble.get_or_init(|| error);
            }
        };
        let mut contents = match &plan.array {
            Some(array) => array.collect(plan)?,
            None => Progress::announce(plan, false)
                .run(&|job, results| write_csv(&|out| rows::write_result_csv(out, job, results)))?,
        };
        if format == Format::Csv {
            write_csv(&|_| Ok(()));
        }
        let (summary, further) = plan.settle.run(plan, &mut contents)?;
        let ran = Self { records: contents.records, summary, further, format, is_slurm_task: plan.is_slurm_task };
        trouble.into_inner().map_or(Ok(ran), |error| Err(error.into()))
    }

    /// Prints the records as CSV or JSON, or else the `table`, and gives the exit status.
    pub fn print(&self, table: impl FnOnce() -> String) -> Status {
        let mut records = self.records.iter().chain(&self.further.records);
        print(|out| match self.format {
            Format::Table => write!(out, "{}{}", table(), self.further.confirmations),
            Format::Json => rows::write_json(out, &self.summary, records),
            Format::Csv => {
                records.try_for_each(|record| rows::write_result_csv(&mut *out, &record.job, &record.results))
            }
        })?;
        if self.format != Format::Table {
            eprint!("{}", self.further.confirmations);
        }
        // A task's work is to write its records, whatever they say.
        Ok(if self.is_slurm_task { ExitCode::SUCCESS } else { exit_status(&self.summary) })
    }
}
