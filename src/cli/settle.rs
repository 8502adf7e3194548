//! `--retest` and `--confirm`.

use std::sync::Once;

use rngcrush::report::text::{counted, table};
use rngcrush::store::Contents;
use rngcrush::{Confirmation, Plan, Record, Statistic, Summary};

use super::crush::EngineName;
use super::progress::Progress;

#[derive(clap::Args, Default)]
#[group(id = "settle")]
#[command(next_help_heading = "Settling verdicts")]
pub struct Arguments {
    /// Repeat each suspect test on fresh seeds, until it has failed or cleared
    #[arg(long, conflicts_with = "slurm")]
    retest: bool,
    /// Run each failing test again in TestU01 itself, on the same words, and show both p-values
    #[arg(long, conflicts_with = "slurm")]
    confirm: bool,
}

/// What came of the jobs beyond the plan's.
#[derive(Default)]
pub struct Further {
    pub records: Vec<Record>,
    /// For people; empty unless asked for.
    pub confirmations: String,
}

impl Arguments {
    /// Refuses what could not be done afterwards.
    pub fn check(&self, plan: &Plan) -> Result<(), Box<dyn std::error::Error>> {
        if self.retest {
            plan.check_retest()?;
        }
        if self.confirm {
            plan.check_confirm(&EngineName::Testu01.engine()?)?;
        }
        Ok(())
    }

    /// Follows up the plan's `contents`, and gives the verdicts.
    pub fn run(&self, plan: &Plan, contents: &mut Contents) -> Result<(Summary, Further), Box<dyn std::error::Error>> {
        let run = |plan: &Plan| Progress::announce(plan, false).run(&|_, _| ());
        let mut further = Further::default();
        if self.retest {
            let notice = Once::new();
            plan.retest(contents, &|round| {
                notice.call_once(|| eprintln!("Retesting what is suspect, on fresh seeds."));
                run(round)
            })?;
        }
        if self.confirm {
            let (confirmations, records) = plan.confirm(contents, &EngineName::Testu01.engine()?, &run)?;
            further = Further { records, confirmations: side_by_side(&confirmations) };
        }
        let summary = Summary::new(contents);
        further.records.splice(..0, contents.records.split_off(plan.jobs.len()));
        Ok((summary, further))
    }
}

fn side_by_side(confirmations: &[Confirmation]) -> String {
    if confirmations.is_empty() {
        return "\nNo failure to confirm.\n".into();
    }
    let p = |statistic: &Statistic| statistic.p.map_or_else(|| "none".into(), |p| p.to_string());
    let row = |confirmation: &Confirmation| {
        let Confirmation { job, test, native, testu01 } = confirmation;
        let outcome = match testu01 {
            Ok(_) if confirmation.holds() => "confirmed".into(),
            Ok(theirs) => format!("NOT confirmed: {} in TestU01", theirs.outcome),
            Err(reason) => format!("NOT confirmed: {reason}"),
        };
        let note = testu01.as_ref().ok().filter(|theirs| theirs.p.is_none()).and_then(|theirs| theirs.note.clone());
        let theirs = testu01.as_ref().map(p).unwrap_or_default();
        [job.to_string(), test.clone(), native.name.clone(), p(native), theirs, outcome, note.unwrap_or_default()]
    };
    let header = ["job", "test", "statistic", "our p", "TestU01's p", "", "note"];
    let confirmed = confirmations.iter().filter(|confirmation| confirmation.holds()).count();
    let failures = counted(confirmations.len(), "failure");
    format!("\nTestU01 confirms {confirmed} of {failures}\n{}", table(header, confirmations.iter().map(row)))
}
