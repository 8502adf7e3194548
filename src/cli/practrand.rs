//! `practrand`.

use std::path::PathBuf;

use bytesize::ByteSize;
use rngcrush::batteries::PractRand;
use rngcrush::report::{OVERALL, size, text};
use rngcrush::{Outcome, Record};

use super::{Status, campaign};

#[derive(clap::Args)]
pub struct Arguments {
    /// PractRand's RNG_test [default: the one on the PATH]
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// Refuse a program whose SHA-256 does not start as a record says
    #[arg(long, value_name = "HEX", hide = true)]
    program_hash: Option<String>,
    /// RNG_test's own flags in one word, as a record keeps them
    #[arg(long, value_name = "FLAGS", hide = true, allow_hyphen_values = true, conflicts_with = "flags")]
    program_flags: Option<String>,
    /// Stop after this much, such as 512MiB or 1TiB [default: 64GiB, or a whole shorter file]
    #[arg(long, value_name = "SIZE")]
    max_bytes: Option<ByteSize>,
    #[command(flatten)]
    campaign: campaign::Arguments,
    /// RNG_test's own flags, such as -tf 2 -multithreaded
    #[arg(last = true, value_name = "FLAG")]
    flags: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let flags = self.program_flags.map_or(Some(self.flags), |flags| shlex::split(&flags));
        let flags = flags.ok_or("--program-flags has an unclosed quote")?;
        let mut battery = PractRand::find(self.program.as_deref())?.with_flags(flags)?;
        if self.program_hash.is_some_and(|hash| hash != battery.hash()) {
            return Err("this is another build of RNG_test; leave out --program-hash to use it".into());
        }
        if let Some(bytes) = self.max_bytes {
            battery = battery.with_max_bytes(bytes.0)?;
        }
        self.campaign.run_showing(battery.into(), |records| match records {
            [only] if !only.results.is_empty() => checkpoints(only),
            _ => String::new(),
        })
    }
}

/// Each checkpoint, and under it the rows that the program printed.
fn checkpoints(record: &Record) -> String {
    let rows = record.statistics().filter(|(_, row)| row.outcome != Outcome::NotRun).map(|(result, row)| {
        let value = row.value.map_or_else(String::new, |value| value.to_string());
        if result.test == OVERALL {
            return [
                size(4 * result.words),
                format!("{value} results"),
                String::new(),
                String::new(),
                row.outcome.to_string(),
            ];
        }
        let word = row.note.as_deref().and_then(|note| Some(note.rsplit_once(": ")?.1.split_once(" at ")?.0));
        let p = row.p.map_or_else(String::new, |p| p.to_string());
        [String::new(), format!("  {}", row.name), value, p, word.unwrap_or_default().into()]
    });
    let table = text::table(["length", "test", "R", "p", "evaluation"], rows);
    let notes = text::notes(record);
    format!("practrand of {}\n{notes}{table}\n", text::printable(&record.job.to_string()))
}
