//! `selftest`.

use std::process::ExitCode;

use rngcrush::report::text::table;
use rngcrush::selftest::{self, Checked};

use super::output::Format;
use super::{FAILED, Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Status {
        let origin = rngcrush::origin();
        eprintln!("Checking rngcrush {} on {} at SIMD level {}.", origin.version, origin.cpu, origin.simd);
        let checks = selftest::run()?;
        let wrong = checks.iter().filter(|check| !check.holds).count();
        let conclusion = match wrong {
            0 => format!("All {} checks hold.", checks.len()),
            _ => format!("{wrong} of {} checks went WRONG; do not trust this build on this machine.", checks.len()),
        };
        let cells = |check: &Checked| {
            let outcome = if check.holds { "ok" } else { "WRONG" };
            [outcome.into(), check.what.clone(), check.against.clone(), check.detail.clone()]
        };
        let text = || format!("{}\n{conclusion}\n", table(["", "check", "against", "found"], checks.iter().map(cells)));
        print(|out| self.format.write_rows(out, &checks, text))?;
        Ok(if wrong == 0 { ExitCode::SUCCESS } else { FAILED.into() })
    }
}
