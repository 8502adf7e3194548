//! Picks, from all that a test prints, the statistics that its battery reports.

use rngcrush_core::{Outcome, PValue, SUSPECT_BELOW, Statistic, Tails, TestResult};
use rngcrush_crush::Family;

use super::printout::{Printed, Printout, Summary, Test};

type Battery = &'static [&'static dyn Family];

/// The results of a run, and what is wrong with its log, if anything.
pub(super) fn of(printout: &Printout, battery: Battery) -> (Vec<TestResult>, Option<String>) {
    let mut results = in_detail(&printout.tests, battery);
    let Some(summary) = &printout.summary else {
        let trouble = format!("is cut short after {} of {} tests", results.len(), battery.len());
        return (results, Some(trouble));
    };
    let all: usize = battery.iter().map(|family| family.statistics().len()).sum();
    let is_readable = summary.rows.iter().all(|(number, row)| row.p.is_some() && (1..=battery.len()).contains(number));
    let trouble = if !summary.is_whole {
        Some("is cut short in its summary")
    } else if !is_readable {
        Some("has a row in its summary that cannot be read")
    } else if printout.tests.is_empty() && summary.statistics != Some(all) {
        Some("is the summary of some tests, and does not say which")
    } else if !printout.tests.is_empty() && !agree(&results, summary) {
        Some("has a summary that disagrees with its tests")
    } else {
        None
    };
    if printout.tests.is_empty() || trouble.is_some() {
        results.splice(0..0, in_summary(summary, battery, trouble.is_none()));
    }
    (results, trouble.map(String::from))
}

fn result(number: usize, sequence: u64, seconds: f64, statistics: Vec<Statistic>) -> TestResult {
    TestResult { test: number.to_string(), sequence, first_word: 0, words: 0, seconds, statistics }
}

/// Tests do not print their numbers, and a run may skip or repeat some, so each is known by its parameters.
fn in_detail(tests: &[Test], battery: Battery) -> Vec<TestResult> {
    let (mut results, mut last, mut sequence) = (Vec::new(), 0, 0);
    for test in tests {
        let mut numbers = (last + 1..=battery.len()).chain((last > 0).then_some(last));
        let Some(number) = numbers.find(|number| is_run_of(test, battery[number - 1])) else { continue };
        (last, sequence) = (number, if number == last { sequence + 1 } else { 0 });
        let family = battery[number - 1];
        let statistics = family.statistics().into_iter().enumerate().map(|(index, name)| {
            match pick(&test.printed, family, index, name) {
                Some(&Printed { value, p: Some(p), .. }) => {
                    Statistic::new(name, value.unwrap_or(f64::NAN), p, Tails::Both).corrected(
                        value
                            .filter(|&value| is_possible(family, name, value))
                            .and_then(|value| family.corrected(index, value)),
                    )
                }
                None if name.starts_with("mNP2") => Statistic::not_applicable(name, "there were no jumps"),
                _ => Statistic::not_run(name, "has no p-value in the log"),
            }
        });
        results.push(result(number, sequence, test.seconds, statistics.collect()));
    }
    results
}

/// Keeps a damaged value from a law that has no place for it, or that would take for ever to sum up to it. No count
/// exceeds the words that were read, and any other value that does fails under every law.
fn is_possible(family: &dyn Family, statistic: &str, value: f64) -> bool {
    let has_sign = ["correlation", "number of bits"].contains(&statistic);
    (value >= 0.0 || has_sign) && value.abs() <= family.demand().words.cap() as f64
}

fn is_run_of(test: &Test, family: &dyn Family) -> bool {
    let name = match test.function {
        "sstring_Run" => "RunOfBits",
        function => function.rsplit('_').next().unwrap_or_default(),
    };
    let agrees = |&(ours, value): &(&str, f64)| {
        let theirs = match ours {
            "reps" => "N",
            "l" if name == "RandomWalk1" => "L0",
            "l" => "L",
            "alpha" => "Alpha",
            "beta" => "Beta",
            // Some tests round it before they print it, and no two differ in it alone.
            "n" => return true,
            same => same,
        };
        test.parameters.iter().all(|&(known, printed)| known != theirs || (printed - value).abs() <= 1e-4 * value)
    };
    name.eq_ignore_ascii_case(family.name()) && family.parameters().iter().all(agrees)
}

fn pick<'a>(printed: &'a [Printed<'a>], family: &dyn Family, index: usize, name: &str) -> Option<&'a Printed<'a>> {
    let label = match name {
        "NP" => "(NP)",
        "mNP" => "(m-NP)",
        "mNP1" => "(mNP1)",
        "mNP2" => "(mNP2)",
        "NJumps" => "Number of jumps",
        "mNP2S" => "(mNP2-S)",
        "Anderson-Darling" | "number of jumps" => name,
        "sizes of jumps" => "size of jumps",
        _ => {
            // Of several replications a battery takes the sum, and not these tests of their spread.
            let of_spread = ["Kolmogorov", "Anderson-Darling", "Sample variance"];
            let mut own = printed.iter().filter(|line| !of_spread.iter().any(|start| line.label.starts_with(start)));
            return own.nth(index);
        }
    };
    // MaxOft prints an Anderson-Darling test of its chi-squares first.
    let skipped = usize::from(
        family.name() == "MaxOft" && family.parameters().iter().any(|&(name, value)| name == "reps" && value > 1.0),
    );
    printed.iter().filter(|line| line.label.contains(label)).nth(skipped)
}

/// Whether the summary counts as many statistics as were read, and lists just the unusual ones.
fn agree(results: &[TestResult], summary: &Summary) -> bool {
    let read = || results.iter().flat_map(|result| result.statistics.iter().map(move |found| (&result.test, found.p)));
    let is_unusual = |p: PValue| p.smaller_tail().value() < SUSPECT_BELOW;
    let unusual = read().filter(|(_, p)| p.is_some_and(is_unusual)).map(|(test, p)| (test.clone(), p));
    summary.statistics == Some(read().count())
        && unusual.eq(summary.rows.iter().map(|(number, row)| (number.to_string(), row.p)))
}

/// The statistics that the summary lists; if it is `whole`, the rest of the battery's too, as passes.
fn in_summary(summary: &Summary, battery: Battery, whole: bool) -> Vec<TestResult> {
    let test = |(number, family): (usize, &&dyn Family)| {
        let rows = summary.rows.iter().filter(|(listed, _)| *listed == number).map(|(_, row)| row);
        let mut rows: Vec<_> = rows.filter_map(|row| Some((row.label, row.p?))).collect();
        let names = family.statistics();
        let statistic = |name: &&str| {
            // "MaxOft AD, t = 8" names its statistic; a label that does not stands for the first that is left.
            let named = |label: &str| {
                let word =
                    label.split([' ', ',']).nth(1).map(|word| if word == "AD" { "Anderson-Darling" } else { word });
                names.iter().find(|name| Some(**name) == word).copied()
            };
            let listed = rows.iter().position(|(label, _)| named(label).is_none_or(|named| named == *name));
            let unlisted = || Statistic { outcome: Outcome::Pass, note: None, ..Statistic::not_run(*name, "") };
            listed.map(|row| Statistic::new(*name, f64::NAN, rows.remove(row).1, Tails::Both)).or(whole.then(unlisted))
        };
        result(number, 0, 0.0, names.iter().filter_map(statistic).collect())
    };
    (1..).zip(battery).map(test).filter(|result| !result.statistics.is_empty()).collect()
}
