//! `paranoid` and `check`.

use rngcrush::batteries::{HealthCheck, Paranoid};
use rngcrush::report::text::{notes, printable, table};
use rngcrush::sources::amount;
use rngcrush::sources::file::Modulus;
use rngcrush::suites::paranoid::check::Check;
use rngcrush::suites::paranoid::{Rule, Test};
use rngcrush::{Outcome, Record, Statistic};

use super::{Status, campaign};

#[derive(clap::Args)]
pub struct Arguments {
    /// The bits in each round [default: all of a file, up to 2^30 of a pipe, else 10000000]
    #[arg(long, value_name = "BITS", value_parser = amount::parse)]
    length: Option<u64>,
    /// The input lists numbers below this, such as keys or nonces: decimal, 0x..., or like 2^255-19
    #[arg(long, value_name = "N")]
    modulus: Option<Modulus>,
    /// Run only these tests, such as FindBias,LinearComplexity[512]
    #[arg(long, value_name = "NAMES")]
    tests: Vec<String>,
    /// Repeat a test on fresh bits while its p-values are below this; a file is judged once [default: 0.01]
    #[arg(long, value_name = "P")]
    repeat_below: Option<f64>,
    /// Fail a test whose p-values together are below this [default: 1e-9]
    #[arg(long, value_name = "P")]
    fail_below: Option<f64>,
    /// Run a test at most this many times
    #[arg(long, value_name = "N", default_value_t = Rule::USUAL.most_rounds)]
    max_rounds: u32,
    #[command(flatten)]
    campaign: campaign::Arguments,
}

impl Arguments {
    pub fn run(mut self) -> Status {
        let tests = if self.tests.is_empty() { Test::ALL.into() } else { Test::parse_list(&self.tests.join(","))? };
        let fail_below = self.fail_below.unwrap_or(Rule::USUAL.fail_below);
        let repeat_below = self.repeat_below.unwrap_or(Rule::USUAL.repeat_below.max(fail_below));
        let paranoid =
            Paranoid::new(self.length, tests, Rule { repeat_below, fail_below, most_rounds: self.max_rounds })?;
        self.campaign.subjects.modulus = self.modulus;
        self.campaign.run_showing(paranoid.into(), screen)
    }
}

#[derive(clap::Subcommand)]
pub enum Size {
    /// Paranoid's tests on 100 MB, or on all of a file or a pipe, which must end
    #[command(after_help = "Example:\n  rngcrush check thorough capture.bin")]
    Thorough(campaign::Arguments),
    /// Paranoid's tests on 128 KiB
    #[command(alias = "unit-test", after_help = "Example:\n  rngcrush check unit --cmd './mine {seed}'")]
    Unit(campaign::Arguments),
    /// SP 800-90B's health tests, stuck bits and cycles, with each byte as a sample
    #[command(after_help = "Example:\n  rngcrush check health noise.bin --min-entropy 6")]
    Health {
        /// The bits of min-entropy that the source claims for each byte
        #[arg(long, value_name = "BITS", default_value_t = 8.0)]
        min_entropy: f64,
        /// How much to check [default: all of a file, else 4096]
        #[arg(long, value_name = "SIZE")]
        bytes: Option<bytesize::ByteSize>,
        #[command(flatten)]
        campaign: campaign::Arguments,
    },
}

impl Size {
    pub fn run(self) -> Status {
        match self {
            Self::Thorough(campaign) => campaign.run_showing(Paranoid::from(Check::THOROUGH).into(), screen),
            Self::Unit(campaign) => campaign.run_showing(Paranoid::from(Check::UNIT_TEST).into(), screen),
            Self::Health { min_entropy, bytes, campaign } => {
                campaign.run(HealthCheck::new(min_entropy, bytes.map(|bytes| bytes.0))?.into())
            }
        }
    }
}

/// A line for each test of a lone job. Of several jobs, only what the first of each source skipped.
fn screen(records: &[Record]) -> String {
    match records {
        [only] if !only.results.is_empty() => {
            let firsts = only.results.iter().filter(|result| result.sequence == 0);
            let rows = firsts.map(|first| row(only, &first.test));
            let table = table(["test", "statistics", "rounds", "least p", "outcome", "note"], rows);
            format!("{}: {} bits\n{table}{}\n", printable(&only.job.to_string()), only.details["length"], notes(only))
        }
        _ => records.chunk_by(|a, b| a.job.generator == b.job.generator).map(|jobs| skipped(&jobs[0])).collect(),
    }
}

/// A test's last round, by its most extreme statistic.
fn row(record: &Record, test: &str) -> [String; 6] {
    let last = record.results.iter().rfind(|result| result.test == test).expect("the test ran");
    let rank = |statistic: &Statistic| {
        let outcomes = [Outcome::Fail, Outcome::Suspect, Outcome::Pass];
        (outcomes.iter().position(|&outcome| outcome == statistic.outcome).unwrap_or(3), statistic.tail())
    };
    let worst = last.statistics.iter().reduce(|worst, other| if rank(other) < rank(worst) { other } else { worst });
    let worst = worst.expect("a test has a statistic");
    // The summary has the notes of failures, which may be long.
    let note = worst.note.clone().filter(|_| worst.outcome != Outcome::Fail);
    [
        test.into(),
        last.statistics.len().to_string(),
        (last.sequence + 1).to_string(),
        worst.tail().or(worst.p).map_or_else(String::new, |p| p.to_string()),
        worst.outcome.to_string(),
        note.or_else(|| (last.statistics.len() > 1).then(|| worst.name.clone())).unwrap_or_default(),
    ]
}

fn skipped(record: &Record) -> String {
    let lacking = record.statistics().filter(|(_, statistic)| statistic.outcome == Outcome::NotRun);
    let rows: Vec<_> =
        lacking.map(|(result, need)| [result.test.clone(), need.note.clone().unwrap_or_default()]).collect();
    if rows.is_empty() {
        return String::new();
    }
    format!("{}\n{}\n", printable(&record.job.generator), table(["not run", "why"], rows))
}
