//! The output of TestU01 1.2.3's SmallCrush, Crush and BigCrush.

mod printout;
mod results;

use std::path::Path;

use printout::{Printout, battery_in, printouts};
use rngcrush_core::View;
use rngcrush_crush::{BIG_CRUSH, CRUSH, SMALL_CRUSH};
use rngcrush_store::{Record, State, digest};

use crate::Tested;

/// Whether only a battery of TestU01 prints such a line.
pub(crate) fn is_sign(line: &str) -> bool {
    battery_in(line).is_some()
}

/// A record for each run of a battery in a log, or why it has none.
pub(crate) fn records(lines: &str, path: &Path) -> impl ExactSizeIterator<Item = Result<Record, String>> {
    printouts(lines).into_iter().enumerate().map(|(index, printout)| record(&printout, path, index))
}

fn record(printout: &Printout, path: &Path, index: usize) -> Result<Record, String> {
    let battery = match printout.battery {
        "SmallCrush" => SMALL_CRUSH,
        "Crush" => CRUSH,
        "BigCrush" => BIG_CRUSH,
        other => return Err(format!("logs of {other} are not read, only those of SmallCrush, Crush and BigCrush")),
    };
    let mut record = tested(printout, path).record(&printout.battery.to_lowercase(), "testu01", path, index);
    let (results, trouble) = results::of(printout, battery);
    record.state = trouble.map_or(State::Finished, |trouble| State::Error(format!("{} {trouble}", path.display())));
    let printed: Vec<_> =
        printout.tests.iter().flat_map(|test| &test.printed).map(|line| (line.value, line.p)).collect();
    // Summaries of different streams can be equal but for their times.
    let telling = match printout.seed {
        _ if !printed.is_empty() => format!("{printed:?}"),
        Some(seed) => seed.to_string(),
        None => format!("{:?} {index}", printout.summary),
    };
    (record.fingerprint, record.results) = (digest(telling.as_bytes()), results);
    Ok(record)
}

/// From the generator's name in the log, to which lemire/testingRNG adds the view.
fn tested(printout: &Printout, path: &Path) -> Tested {
    const ORDERS: [&str; 3] = ["", " (bit reverse)", " (byte reverse)"];
    let seed = printout.seed;
    let Some(name) = printout.generator.filter(|name| !name.is_empty()) else {
        return Tested { seed, generator: Tested::from_file_name(path).generator, view: View::Full };
    };
    let in_view = |(index, &view): (usize, &View)| {
        let suffix = format!(" {} 32-bits{}", if view.is_high() { "msb" } else { "lsb" }, ORDERS[index % 3]);
        Some((name.strip_suffix(&suffix)?, view))
    };
    let (name, view) = View::of_words(64).iter().enumerate().find_map(in_view).unwrap_or((name, View::Full));
    // TestU01's own generators end their names with the seed.
    let (generator, own_seed) = name.rsplit_once(", s = ").unwrap_or((name, ""));
    Tested { generator: generator.into(), view, seed: seed.or(own_seed.parse().ok()) }
}
