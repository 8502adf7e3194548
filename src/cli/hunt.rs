//! `hunt`.

use std::time::Duration;

use bytesize::ByteSize;
use rngcrush::batteries::Hunt;
use rngcrush::report::{size, text};
use rngcrush::suites::hunt::Test;
use rngcrush::{Outcome, Record, TestResult};

use super::{Status, campaign};

#[derive(clap::Args)]
pub struct Arguments {
    /// Stop each job after this much, such as 512MiB or 8TiB
    #[arg(long, value_name = "SIZE")]
    max_bytes: Option<ByteSize>,
    /// Stop each job after this long, such as 10s or 2h [default: a minute, unless --max-bytes is given]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,
    /// The memory of each job; more finds 64-bit collisions sooner [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
    /// Run only these tests: any of linear-complexity, rank, weights, block-weights, residues, patterns, gaps, spacings,
    /// decimated-spacings and collisions
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    tests: Vec<Test>,
    #[command(flatten)]
    campaign: campaign::Arguments,
}

impl Arguments {
    pub fn run(self) -> Status {
        let mut hunt = Hunt::default();
        if !self.tests.is_empty() {
            hunt = hunt.only(&self.tests)?;
        }
        if let Some(bytes) = self.max_bytes {
            hunt = hunt.with_max_bytes(bytes.0)?;
        }
        if let Some(time) = self.max_time {
            hunt = hunt.with_max_time(time)?;
        }
        if let Some(memory) = self.memory {
            hunt = hunt.with_memory(memory.0)?;
        }
        if self.max_bytes.is_none() && self.max_time.is_none() {
            eprintln!("Each job stops at its first failure, or after one minute; see --max-time and --max-bytes.");
        }
        self.campaign.run_showing(hunt.into(), |records| match records {
            [only] if !only.results.is_empty() => every_checkpoint(only),
            _ => last_checkpoints(records),
        })
    }
}

/// The results at each length that was reached.
fn checkpoints(record: &Record) -> impl Iterator<Item = &[TestResult]> {
    record.results.chunk_by(|a, b| a.sequence == b.sequence).filter(|results| results[0].words > 0)
}

/// One row for each test that found something, or one for them all: length, outcome, test, p-value and finding.
fn rows(results: &[TestResult]) -> Vec<[String; 5]> {
    let length = size(4 * results[0].words);
    let with = |outcome| {
        let statistics = results.iter().flat_map(|result| result.statistics.iter().map(|each| (&result.test, each)));
        statistics.filter(move |(_, statistic)| statistic.outcome == outcome)
    };
    let unusual = with(Outcome::Fail).chain(with(Outcome::Suspect)).map(|(test, statistic)| {
        let p = statistic.p.map_or_else(String::new, |p| p.to_string());
        [length.clone(), statistic.outcome.to_string(), test.clone(), p, statistic.note.clone().unwrap_or_default()]
    });
    let mut rows: Vec<_> = unusual.collect();
    if rows.is_empty() {
        let passed = with(Outcome::Pass).count();
        let outcome = if passed > 0 { Outcome::Pass } else { Outcome::NotApplicable };
        rows.push([length, outcome.to_string(), text::counted(passed, "test"), String::new(), String::new()]);
    }
    rows
}

fn every_checkpoint(record: &Record) -> String {
    let table = text::table(["length", "outcome", "test", "p", "finding"], checkpoints(record).flat_map(rows));
    let notes = text::notes(record);
    format!("hunt of {}\n{table}{notes}\n", text::printable(&record.job.to_string()))
}

fn last_checkpoints(records: &[Record]) -> String {
    let of_job = |record: &Record| {
        let (rows, job) = (checkpoints(record).last().map(rows).unwrap_or_default(), record.job.to_string());
        rows.into_iter()
            .map(move |[length, outcome, test, p, finding]| [job.clone(), length, outcome, test, p, finding])
    };
    let rows: Vec<_> = records.iter().flat_map(of_job).collect();
    if rows.is_empty() {
        return String::new();
    }
    text::table(["job", "length", "outcome", "test", "p", "finding"], rows) + "\n"
}
