//! `--format`, and the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use rngcrush::Summary;
use serde::Serialize;

use super::{FAILED, INCOMPLETE};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
}

impl Format {
    /// Writes plain rows as CSV or JSON, or else the `table` of them.
    pub fn write_rows(
        self,
        out: &mut dyn Write,
        rows: &[impl Serialize],
        table: impl FnOnce() -> String,
    ) -> io::Result<()> {
        match self {
            Self::Table => out.write_all(table().as_bytes()),
            Self::Json => writeln!(out, "{}", serde_json::to_string_pretty(rows)?),
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                rows.iter().try_for_each(|row| writer.serialize(row))?;
                out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
            }
        }
    }
}

pub fn exit_status(summary: &Summary) -> ExitCode {
    match (summary.failed(), summary.is_complete()) {
        (true, _) => FAILED.into(),
        (false, false) => INCOMPLETE.into(),
        (false, true) => ExitCode::SUCCESS,
    }
}
