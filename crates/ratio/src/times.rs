//! Times that were measured earlier.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Result;

/// The seconds of one whole test. These columns are also among those of a battery's `--format csv`.
#[derive(Serialize, Deserialize)]
pub struct Time {
    pub battery: String,
    pub engine: String,
    pub test: String,
    pub seconds: f64,
}

pub fn read(path: &Path) -> Result<Vec<Time>> {
    let times = csv::Reader::from_path(path).and_then(|mut reader| reader.deserialize().collect());
    Ok(times.map_err(|error| format!("{}: {error}", path.display()))?)
}

pub fn append(path: &Path, time: Time) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    let file = file.map_err(|error| format!("{}: {error}", path.display()))?;
    let mut writer = csv::WriterBuilder::new().has_headers(file.metadata()?.len() == 0).from_writer(file);
    writer.serialize(time)?;
    Ok(writer.flush()?)
}

/// The mean over the rows of one test, which has a row for each statistic of each job.
pub fn mean(times: &[Time], battery: &str, engine: &str, test: &str) -> Option<f64> {
    let wanted = |time: &&Time| time.battery == battery && time.engine == engine && time.test == test;
    let seconds: Vec<f64> = times.iter().filter(wanted).map(|time| time.seconds).collect();
    (!seconds.is_empty()).then(|| seconds.iter().sum::<f64>() / seconds.len() as f64)
}
