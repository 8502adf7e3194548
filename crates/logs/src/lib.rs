//! Reads what TestU01 and PractRand print, into the records that our own runs leave.

pub mod practrand;
mod testu01;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rngcrush_core::{PValue, View};
use rngcrush_store::{Contents, JobKey, Origin, Record, StoreError};

/// Both programs name themselves within this much of a log's start.
const HEAD_BYTES: u64 = 1 << 20;
/// A log is held in memory, and so are its runs. BigCrush prints about 100 kB a run.
const MOST_BYTES: u64 = 256 << 20;
const MOST_RUNS: usize = 100_000;

/// Adds what `path` holds: a record, a log, or a folder with any of them.
pub fn add(contents: &mut Contents, path: &Path) -> Result<(), StoreError> {
    let mut files = Vec::new();
    list(path, &mut files)?;
    let (records, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| has_extension(file, "json"));
    if path.is_dir() || !records.is_empty() {
        contents.add(path)?;
    }
    for file in others {
        match text_of_log(file).map_err(at(file))? {
            Some(text) => contents.merge(read(text, file)),
            // Among records, a `.log` is more likely a scheduler's than a run's that printed nothing.
            None if file == path || (records.is_empty() && has_extension(file, "log")) => contents.damaged.push(
                format!("{} is neither a .json record nor a log of a Crush battery or of PractRand", file.display()),
            ),
            None => {}
        }
    }
    Ok(())
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { path: path.into(), source }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

/// `path`, or the files under it, but for records that are still being written.
fn list(path: &Path, files: &mut Vec<PathBuf>) -> Result<(), StoreError> {
    if !fs::metadata(path).map_err(at(path))?.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(at(path))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            list(&path, files)?;
        } else if path.is_file() && !has_extension(&path, "part") {
            files.push(path);
        }
    }
    Ok(())
}

/// What a log says.
struct Text {
    /// The lines that say something, with single spaces.
    lines: String,
    ends_in_blank: bool,
}

/// The whole text of a file that starts as a log does, or why it is not read.
fn text_of_log(path: &Path) -> io::Result<Option<Result<Text, String>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut bytes = Vec::new();
    (&mut reader).take(HEAD_BYTES).read_to_end(&mut bytes)?;
    if !lines(&String::from_utf8_lossy(&bytes)).any(|line| practrand::is_sign(&line) || testu01::is_sign(&line)) {
        return Ok(None);
    }
    // A pipe states no size.
    if size > MOST_BYTES || bytes.len() + reader.take(MOST_BYTES).read_to_end(&mut bytes)? > MOST_BYTES as usize {
        return Ok(Some(Err(format!("a log may have {} MiB; split it between runs", MOST_BYTES >> 20))));
    }
    let text = String::from_utf8_lossy(&bytes);
    let ends_in_blank = ['\n', '\r'].into_iter().any(|end| text[text.trim_end().len()..].matches(end).count() > 1);
    Ok(Some(Ok(Text { lines: lines(&text).map(|line| line + "\n").collect(), ends_in_blank })))
}

/// Each run in the `text` of the log at `path`.
fn read(text: Result<Text, String>, path: &Path) -> Contents {
    let runs = text.and_then(|Text { lines, ends_in_blank }| {
        let (practrand, testu01) = (practrand::records(&lines, ends_in_blank, path), testu01::records(&lines, path));
        if practrand.len() + testu01.len() > MOST_RUNS {
            return Err(format!("a log may have {MOST_RUNS} runs; split it"));
        }
        Ok(practrand.map(Ok).chain(testu01).collect())
    });
    let mut contents = Contents::default();
    for run in runs.unwrap_or_else(|reason| vec![Err(reason)]) {
        match run {
            Ok(record) => contents.records.push(record),
            Err(reason) => contents.damaged.push(format!("{}: {reason}", path.display())),
        }
    }
    contents
}

/// The lines that say something, with single spaces.
fn lines(text: &str) -> impl Iterator<Item = String> {
    text.split(['\n', '\r']).map(single_spaced).filter(|line| !line.is_empty())
}

fn single_spaced(line: &str) -> String {
    let mut spaced: String = line.split_whitespace().flat_map(|word| [word, " "]).collect();
    spaced.pop();
    spaced
}

/// What a log says that it tested.
#[derive(Debug, PartialEq)]
struct Tested {
    generator: String,
    view: View,
    seed: Option<u64>,
}

impl Tested {
    /// From a file name as lemire/testingRNG gives it, such as `testpcg64-H-S987654.log`; else the name as it is.
    fn from_file_name(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let as_testing_rng = || {
            let (mut view, mut seed, mut name) = (View::Full, 12345678, Vec::new());
            for part in stem.strip_prefix("test")?.split('-') {
                match (part, part.strip_prefix('S').and_then(|digits| digits.parse().ok())) {
                    ("H", _) => view = View::Msb,
                    (_, Some(given)) => seed = given,
                    _ => name.push(part),
                }
            }
            let generator = rngcrush_generators::find(&name.join("-")).ok()?.name.to_string();
            Some(Self { generator, view, seed: Some(seed) })
        };
        as_testing_rng().unwrap_or_else(|| Self { generator: stem.to_string(), view: View::Full, seed: None })
    }

    /// An empty record of the run at `index` in the log at `path`.
    fn record(self, battery: &str, engine: &str, path: &Path, index: usize) -> Record {
        let job = JobKey {
            battery: battery.into(),
            engine: engine.into(),
            generator: self.generator,
            // Nothing shows that a log's generator is ours of that name, so the two are never pooled.
            source_hash: Some("log".into()),
            view: self.view,
            seed: self.seed,
            settings: [("log".into(), path.display().to_string()), ("run".into(), (index + 1).to_string())].into(),
        };
        Record::new(job, Origin::default())
    }
}

/// A p-value without spaces, such as `0.3`, `4e-3230` or `1-5.2e-4`.
fn probability(text: &str) -> Option<PValue> {
    if let Some(rest) = text.strip_prefix("1-") {
        return Some(probability(rest)?.complement());
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let ln = mantissa.parse::<f64>().ok()?.ln() + f64::from(exponent.parse::<i32>().ok()?) * std::f64::consts::LN_10;
    (ln <= 0.0).then(|| PValue::from_ln(ln))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_give_generator_view_and_seed() {
        let of = |name: &str| {
            let Tested { generator, view, seed } = Tested::from_file_name(name.as_ref());
            format!("{generator} {view} {seed:?}")
        };
        assert_eq!(of("logs/testpcg64-H.log"), "pcg64 msb Some(12345678)");
        assert_eq!(of("testxorshift-k4-S7.log"), "xorshift_k4 full Some(7)");
        assert_eq!(of("testrun-H.txt"), "testrun-H full None");
    }

    #[test]
    fn probabilities_keep_both_far_tails() {
        let shown = |text| probability(text).map(|p| p.to_string());
        for (text, p) in
            [("0.306", "0.3060"), ("1e-3230", "1e-3230"), ("1-5.2e-4", "1 - 5.2e-4"), ("0", "0"), ("1", "1")]
        {
            assert_eq!(shown(text).as_deref(), Some(p));
        }
        assert_eq!(["", "-1", "nan", "1.5", "0,3", "1e"].map(shown), [const { None }; 6]);
    }
}
