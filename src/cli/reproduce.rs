//! `reproduce`.

use std::process::ExitCode;

use rngcrush::batteries::describe;
use rngcrush::report::text::{self, table};
use rngcrush::reproduce::{self, CONTROL, Comparison, PAPER_SEEDS, VIEW};
use rngcrush::{Campaign, Standing, seeds};

use super::campaign::Ran;
use super::output::Format;
use super::{FAILED, INCOMPLETE, Status, print, running, settle};

#[derive(clap::Args)]
pub struct Arguments {
    /// The paper
    #[arg(value_enum)]
    paper: Paper,
    /// Use the first N seeds of a fixed sequence; the paper has 100
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=seeds::MOST as i64))]
    seeds: u32,
    /// Run the whole of BigCrush in every view, not just the decisive tests
    #[arg(long)]
    full: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    running: running::Arguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    /// Lemire and O'Neill, arXiv 1810.05313: scrambled xorshift generators fail BigCrush's tests of linearity
    XorshiftLinearity,
}

impl Arguments {
    pub fn run(self) -> Status {
        let Self { paper: Paper::XorshiftLinearity, seeds, full, format, running } = self;
        let views = if full { Vec::new() } else { vec![VIEW] };
        let streams = Campaign { views, seeds: seeds::first(seeds as usize), ..Campaign::default() };
        let (battery, subjects) = (reproduce::battery(full)?, reproduce::subjects()?);
        let Some(plan) = running.plan(battery, subjects, streams, settle::Arguments::default())? else {
            return Ok(ExitCode::SUCCESS);
        };
        let Ran { records, summary, .. } = Ran::of(&plan, Format::Table)?;
        if plan.campaign.shard.is_some() {
            eprintln!("With every shard's records in the folder, the same command without --shard prints the table.");
            return Ok(if summary.is_complete() || plan.is_slurm_task { ExitCode::SUCCESS } else { INCOMPLETE.into() });
        }
        let rows = reproduce::compare(&records, &summary);
        let control_fails =
            summary.sources.iter().any(|source| source.generator == CONTROL && source.standing() <= Standing::Fail);
        let (conclusion, status) = match (summary.is_complete(), rows.iter().all(|row| row.agrees) && !control_fails) {
            (false, _) => ("The work is incomplete.", INCOMPLETE),
            (true, false) => ("This DISAGREES with the paper.", FAILED),
            (true, true) => ("This agrees with the paper.", 0),
        };
        let text = || {
            let details = if full || status != 0 { text::summary(&summary, &describe) + "\n" } else { String::new() };
            format!(
                "{details}Lemire and O'Neill, arXiv 1810.05313: seeds that fail BigCrush in view {VIEW}\n{}\n\
                 The paper lists what fails on every seed. {CONTROL} is our control.\n{conclusion}\n",
                table(["generator", "test", "", "paper", "here", ""], rows.iter().map(cells))
            )
        };
        print(|out| format.write_rows(out, &rows, text))?;
        if format != Format::Table {
            eprintln!("{conclusion}");
        }
        Ok(status.into())
    }
}

fn cells(row: &Comparison) -> [String; 6] {
    let test = row.test.to_string();
    let title = describe("bigcrush", &test).title;
    let paper = if row.expected_to_fail { format!("{PAPER_SEEDS}/{PAPER_SEEDS}") } else { "-".into() };
    let remark = if row.agrees || row.runs == 0 { "" } else { "differs" };
    [row.generator.into(), test, title, paper, format!("{}/{}", row.failures, row.runs), remark.into()]
}
