//! How far the open-ended batteries read before a source failed.

use std::collections::BTreeMap;
use std::fmt;

use rngcrush_core::{Outcome, TestResult};
use rngcrush_store::Record;
use serde::Serialize;

/// The batteries whose results are checkpoints on ever more of one stream.
const OPEN_ENDED: [&str; 2] = ["hunt", "practrand"];

/// A length, in the largest binary unit that it reaches: "16 KiB", "1.5 GiB".
pub fn size(bytes: u64) -> String {
    let unit = bytes.max(1).ilog2() / 10;
    // Rounded down, so that nobody is credited with more than was tested.
    let hundredths = (u128::from(bytes) * 100) >> (10 * unit);
    format!("{} {}", hundredths as f64 / 100.0, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit as usize])
}

/// The lengths in bytes that one source reached, over its streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Lengths {
    /// The least and the greatest length at which a stream first failed.
    pub first_failure: Option<(u64, u64)>,
    /// What every stream that never failed was tested to.
    pub passed: Option<u64>,
}

impl Lengths {
    /// The lengths of one source's `records`, if they hold checkpoints.
    pub fn of(records: &[&Record]) -> Option<Self> {
        let mut streams = BTreeMap::new();
        for record in records.iter().filter(|record| OPEN_ENDED.contains(&&*record.job.battery)) {
            let Some(start) = record.results.iter().map(|result| result.first_word).min() else { continue };
            let length =
                |result: &TestResult| (result.first_word - start).saturating_add(result.words).saturating_mul(4);
            for (result, statistic) in record.statistics().filter(|(_, found)| found.outcome != Outcome::NotRun) {
                let (failure, tested) = streams.entry((record.job.view, &record.fingerprint)).or_insert((None, 0));
                *tested = length(result).max(*tested);
                if statistic.outcome == Outcome::Fail {
                    *failure = Some(length(result).min(failure.unwrap_or(u64::MAX)));
                }
            }
        }
        let failures = || streams.values().filter_map(|(failure, _)| *failure);
        let passed = streams.values().filter(|(failure, _)| failure.is_none()).map(|(_, tested)| *tested).min();
        (!streams.is_empty()).then(|| Self { first_failure: failures().min().zip(failures().max()), passed })
    }
}

/// The first failure: "16 KiB", "16 MiB to 32 MiB", "none in 64 GiB".
impl fmt::Display for Lengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failure = self.first_failure.map(|(least, greatest)| match least == greatest {
            true => size(least),
            false => format!("{} to {}", size(least), size(greatest)),
        });
        let passed = self.passed.map(|passed| format!("none in {}", size(passed)));
        f.pad(&failure.into_iter().chain(passed).collect::<Vec<_>>().join(", or "))
    }
}
