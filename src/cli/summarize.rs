//! `summarize`.

use std::path::PathBuf;

use rngcrush::Summary;
use rngcrush::batteries::describe;
use rngcrush::report::{rows, text};
use rngcrush::store::Contents;

use super::output::{Format, exit_status};
use super::running::DEFAULT_RESULTS;
use super::{Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Result folders, single records, logs of TestU01 or PractRand, or folders of logs
    #[arg(value_name = "PATH", default_value = DEFAULT_RESULTS)]
    paths: Vec<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Status {
        let summary = Summary::new(&read(&self.paths)?);
        print(|out| match self.format {
            Format::Table => out.write_all(text::summary(&summary, &describe).as_bytes()),
            Format::Json => rows::write_json(out, &summary, &[]),
            Format::Csv => rows::write_summary_csv(out, &summary),
        })?;
        if self.format == Format::Csv && !summary.is_complete() {
            eprintln!("The results are incomplete; without --format, summarize names what is missing.");
        }
        Ok(exit_status(&summary))
    }
}

/// All that the paths hold, which must be something.
pub fn read(paths: &[PathBuf]) -> Result<Contents, Box<dyn std::error::Error>> {
    let mut contents = Contents::default();
    paths.iter().try_for_each(|path| rngcrush::logs::add(&mut contents, path))?;
    if contents.records.is_empty() && contents.planned.is_empty() && contents.damaged.is_empty() {
        return Err(format!("no results in {}", text::listed(paths.iter().map(|path| path.display()), ", ")).into());
    }
    Ok(contents)
}
