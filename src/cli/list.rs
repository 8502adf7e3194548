//! `list`.

use std::process::ExitCode;

use rngcrush::generators::catalogue;
use rngcrush::report::text::table;
use serde::Serialize;

use super::output::Format;
use super::{Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    name: String,
    width: u32,
    state_bits: u32,
    jump_ahead: String,
    weakness: &'static str,
}

impl Arguments {
    pub fn run(self) -> Status {
        let rows: Vec<_> = catalogue()
            .into_iter()
            .map(|entry| Row {
                name: entry.name,
                width: entry.width,
                state_bits: entry.state_bits,
                jump_ahead: entry.jump.to_string(),
                weakness: entry.weakness,
            })
            .collect();
        let cells = |row: &Row| {
            [
                row.name.clone(),
                row.width.to_string(),
                row.state_bits.to_string(),
                row.jump_ahead.clone(),
                row.weakness.into(),
            ]
        };
        let header = ["name", "width", "state bits", "jump-ahead", "known weakness"];
        print(|out| self.format.write_rows(out, &rows, || table(header, rows.iter().map(cells))))?;
        Ok(ExitCode::SUCCESS)
    }
}
