//! The flags and the output that every battery shares.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Once, OnceLock};

use rngcrush::batteries::describe;
use rngcrush::report::{rows, text};
use rngcrush::{Battery, Campaign, Event, Plan, Record, Summary, View, seeds};

use super::output::{Format, exit_status};
use super::progress::Progress;
use super::{Status, print, subjects};

/// Where records go unless the user says otherwise.
pub const DEFAULT_RESULTS: &str = "rngcrush-results";

#[derive(clap::Args)]
#[group(id = "campaign")]
pub struct Arguments {
    #[command(flatten)]
    subjects: subjects::Arguments,
    /// The seeds [default: 12345678,987654,848432,412451]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "seeds")]
    seed: Vec<u64>,
    /// Use the first N seeds of a fixed sequence
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=seeds::MOST as i64))]
    seeds: Option<u32>,
    /// Any of lsb, lsb-bitrev, lsb-byterev, msb, msb-bitrev, msb-byterev and full [default: every 32-bit view in the
    /// Crush batteries, else full]
    #[arg(long, value_name = "VIEW,VIEW", value_delimiter = ',')]
    view: Vec<View>,
    /// Drop this many 32-bit words of the view first
    #[arg(long, value_name = "WORDS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..1 << 62))]
    skip: u64,

    /// Run several jobs at once, rather than one at a time on all cores
    #[arg(long, help_heading = "How it runs")]
    parallel: bool,
    /// Use at most this many threads [default: one a core]
    #[arg(long, value_name = "N", help_heading = "How it runs")]
    threads: Option<NonZeroUsize>,
    /// The folder that keeps one record a job; the same command resumes from it
    #[arg(long, value_name = "DIR", default_value = DEFAULT_RESULTS, help_heading = "How it runs")]
    results: PathBuf,
    /// Reuse no earlier record
    #[arg(long, help_heading = "How it runs")]
    fresh: bool,
    /// Print the plan and stop
    #[arg(long, help_heading = "How it runs")]
    dry_run: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, help_heading = "How it runs")]
    pub format: Format,
}

impl Arguments {
    /// Runs the campaign; the table shows every statistic if there is only one job.
    pub fn run(self, battery: Battery) -> Status {
        self.run_showing(battery, |records| match records {
            [only] if !only.results.is_empty() => text::record(only, &describe) + "\n",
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

    /// Opens the subjects and plans the jobs. A dry run prints the plan, and has none to give.
    pub fn plan(self, battery: Battery) -> Result<Option<Plan>, rngcrush::Error> {
        let campaign = Campaign {
            views: self.view,
            seeds: self.seeds.map_or(self.seed, |count| seeds::first(count as usize)),
            skip: self.skip,
            parallel: self.parallel,
            threads: self.threads.map(usize::from),
            results: Some(self.results),
            fresh: self.fresh,
        };
        // Hashing this executable takes a tenth of a short job, so it goes on while the files are opened.
        std::thread::spawn(rngcrush::origin);
        let plan = Plan::new(battery.clone(), self.subjects.open(&battery)?, campaign)?;
        if self.dry_run {
            Progress::announce(&plan, true);
        }
        Ok((!self.dry_run).then_some(plan))
    }
}

/// A campaign that has run.
pub struct Ran {
    pub records: Vec<Record>,
    pub summary: Summary,
    format: Format,
}

impl Ran {
    /// Runs the plan. Results that no record keeps are written as CSV when they come, after its header.
    pub fn of(plan: &Plan, format: Format) -> Result<Self, Box<dyn std::error::Error>> {
        let progress = Progress::announce(plan, false);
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
        let contents = plan.run(&|event| match event {
            Event::Passing(job, results) => write_csv(&|out| rows::write_result_csv(out, job, results)),
            event => progress.show(event),
        });
        progress.finish();
        let contents = contents?;
        if format == Format::Csv {
            write_csv(&|_| Ok(()));
        }
        let ran = Self { summary: Summary::new(&contents), records: contents.records, format };
        trouble.into_inner().map_or(Ok(ran), |error| Err(error.into()))
    }

    /// Prints the records as CSV or JSON, or else the `table`, and gives the exit status.
    pub fn print(&self, table: impl FnOnce() -> String) -> Status {
        print(|out| match self.format {
            Format::Table => write!(out, "{}", table()),
            Format::Json => rows::write_json(out, &self.summary, &self.records),
            Format::Csv => self
                .records
                .iter()
                .try_for_each(|record| rows::write_result_csv(&mut *out, &record.job, &record.results)),
        })?;
        Ok(exit_status(&self.summary))
    }
}
