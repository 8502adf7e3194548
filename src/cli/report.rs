//! `report`.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use rngcrush::batteries::describe;
use rngcrush::generators::find;
use rngcrush::generators::speed::Meter;
use rngcrush::report::html::{Page, Speeds};
use rngcrush::report::text::printable;
use rngcrush::store::Contents;
use rngcrush::{Summary, repeat};
use serde::Deserialize;

use super::output::exit_status;
use super::running::DEFAULT_RESULTS;
use super::{Status, summarize};

#[derive(clap::Args)]
pub struct Arguments {
    /// What `summarize` reads
    #[arg(value_name = "PATH", default_value = DEFAULT_RESULTS)]
    paths: Vec<PathBuf>,
    /// The page to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The output of `speed --format csv` [default: time the built-in generators now]
    #[arg(long, value_name = "FILE")]
    speed: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let at = |path: &Path, error: &dyn Error| format!("{}: {error}", path.display());
        let output = fs::canonicalize(&self.output).ok();
        if output.is_some() && self.paths.iter().chain(&self.speed).any(|input| fs::canonicalize(input).ok() == output)
        {
            return Err(format!("--output {} would overwrite an input", self.output.display()).into());
        }
        let contents = summarize::read(&self.paths)?;
        let speeds = match &self.speed {
            Some(path) => read_speeds(path).map_err(|error| at(path, &*error))?,
            None => measure_speeds(&contents)?,
        };
        let summary = Summary::new(&contents);
        let page = Page {
            contents: &contents,
            summary: &summary,
            speeds: &speeds,
            describe: &describe,
            repeat: &repeat::command,
        };
        fs::write(&self.output, page.render()).map_err(|error| at(&self.output, &error))?;
        eprintln!("Wrote {}.", printable(&self.output.to_string_lossy()));
        Ok(exit_status(&summary))
    }
}

fn read_speeds(path: &Path) -> Result<Speeds, Box<dyn Error>> {
    #[derive(Deserialize)]
    struct Row {
        generator: String,
        mode: String,
        cycles_per_byte: f64,
        #[serde(default)]
        cpu: String,
    }
    let mut speeds = Speeds::default();
    for row in csv::Reader::from_path(path)?.deserialize() {
        let Row { generator, mode, cycles_per_byte, cpu } = row?;
        if !(cycles_per_byte.is_finite() && cycles_per_byte > 0.0) {
            return Err(format!("{generator} cannot take {cycles_per_byte} cycles a byte").into());
        }
        if mode == "single" {
            speeds.cycles_per_byte.insert(generator, cycles_per_byte);
            speeds.cpu = cpu;
        }
    }
    if speeds.cycles_per_byte.is_empty() { Err("it has no row of mode single".into()) } else { Ok(speeds) }
}

fn measure_speeds(contents: &Contents) -> Result<Speeds, Box<dyn Error>> {
    let jobs = contents.records.iter().map(|record| &record.job).chain(&contents.planned);
    // A file may have a generator's name, but it has a hash too.
    let names: BTreeSet<_> = jobs.filter(|job| job.source_hash.is_none()).map(|job| &job.generator).collect();
    let (mut speeds, mut meter) = (Speeds { cpu: rngcrush::origin().cpu, ..Speeds::default() }, Meter::default());
    for (name, entry) in names.into_iter().filter_map(|name| Some((name, find(name).ok()?))) {
        speeds.cycles_per_byte.insert(name.clone(), meter.built_in(&entry)?.single.cycles_per_byte);
    }
    Ok(speeds)
}
