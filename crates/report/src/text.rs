//! Results for people.

use std::collections::BTreeMap;

use rngcrush_core::{PValue, View};
use rngcrush_store::Record;
use tabled::builder::Builder;
use tabled::settings::{Padding, Style};

use crate::{Describe, Finding, PLAIN_FAULT, SourceSummary, Standing, Summary, Verdict};

/// Lists longer than this are cut on the screen; CSV and JSON have everything.
const MOST_LISTED: usize = 8;

/// Lines up `rows` under `header`, leaving out the columns that no row fills.
pub fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let filled: Vec<_> = (0..COLUMNS).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let mut builder = Builder::default();
    for row in std::iter::once(&header.map(String::from)).chain(&rows) {
        builder.push_record(filled.iter().map(|&column| printable(&row[column])));
    }
    let text = builder.build().with(Style::empty()).with(Padding::new(2, 0, 0, 0)).to_string();
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A user's text, without the characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// "1 job", "2 jobs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST_LISTED + 1 {
        let more = items.split_off(MOST_LISTED).len();
        items.push(format!("and {more} more"));
    }
    items.join(separator)
}

/// A line for each of a job's notes that the summary does not show.
pub fn notes(record: &Record) -> String {
    record.notes.iter().filter(|note| !note.starts_with(PLAIN_FAULT)).map(|note| printable(note) + "\n").collect()
}

/// Every statistic of one job.
pub fn record(record: &Record, describe: Describe) -> String {
    let shown = |p: Option<PValue>| p.map_or_else(String::new, |p| p.to_string());
    let rows = record.statistics().map(|(result, statistic)| {
        let title = describe(&record.job.battery, &result.test).title;
        let value = statistic.value.map_or_else(String::new, |value| match value.abs() {
            1e12.. => format!("{value:.3e}"),
            _ if value.fract() == 0.0 => format!("{value}"),
            _ => format!("{value:.3}"),
        });
        let (outcome, note) = (statistic.outcome.to_string(), statistic.note.clone().unwrap_or_default());
        [
            result.test.clone(),
            title,
            statistic.name.clone(),
            value,
            shown(statistic.p),
            shown(statistic.p_corrected),
            outcome,
            note,
        ]
    });
    let table = table(["test", "", "statistic", "value", "p", "p corrected", "outcome", "note"], rows);
    format!("{} of {}\n{table}", record.job.battery, printable(&record.job.to_string()))
}

/// The verdicts: one line a source, then each failure with its meaning, then what is incomplete, then the blips.
pub fn summary(summary: &Summary, describe: Describe) -> String {
    let mut paragraphs = Vec::new();
    for sources in summary.sources.chunk_by(|a, b| a.battery == b.battery) {
        let header = ["generator", "verdict", "runs", "first failure", "tests", "note"];
        paragraphs.push(format!("Summary of {}\n{}", sources[0].battery, table(header, sources.iter().map(overview))));
        paragraphs.extend(sources.iter().filter_map(|source| details(source, describe)));
        paragraphs.extend(retests(sources));
        let incomplete: Vec<_> = sources.iter().flat_map(|source| &source.incomplete).collect();
        if !incomplete.is_empty() {
            let jobs = incomplete.iter().map(|(job, reason)| printable(&format!("{job}: {reason}")));
            paragraphs.push(format!("Incomplete: {}\n  {}\n", counted(incomplete.len(), "job"), listed(jobs, "\n  ")));
        }
        let blips = sources.iter().map(SourceSummary::blips).sum();
        let expected: f64 = sources.iter().map(|source| source.expected_suspects).sum();
        if expected > 0.0 {
            let decimals = if expected < 1.0 { 2 } else { 1 };
            paragraphs.push(format!(
                "Blips: {}, where chance predicts {expected:.decimals$}.\n",
                counted(blips, "suspect p-value")
            ));
        }
    }
    if !summary.damaged.is_empty() {
        paragraphs
            .push(format!("Not counted:\n  {}\n", listed(summary.damaged.iter().map(|line| printable(line)), "\n  ")));
    }
    paragraphs.join("\n")
}

/// What became of the suspects that were retested, worst first.
fn retests(sources: &[SourceSummary]) -> Option<String> {
    let findings = sources.iter().flat_map(|source| source.findings.iter().map(move |finding| (source, finding)));
    let mut retested: Vec<_> =
        findings.filter_map(|(source, finding)| Some((finding.retest?, source, finding))).collect();
    retested.sort_by_key(|(retest, ..)| retest.settled);
    let lines = retested.iter().map(|(retest, source, Finding { view, test, statistic, .. })| {
        printable(&format!("{}, view {view}, test {test} ({statistic}): {retest}", source.generator))
    });
    let count = counted(retested.len(), "statistic");
    (!retested.is_empty()).then(|| format!("Retested: {count}\n  {}\n", listed(lines, "\n  ")))
}

/// The findings that are more than blips, grouped by verdict and test.
fn by_test(source: &SourceSummary) -> impl Iterator<Item = &[Finding]> {
    let groups = source.findings.chunk_by(|a, b| (a.verdict, &a.test) == (b.verdict, &b.test));
    groups.filter(|findings| findings[0].verdict != Verdict::Blip)
}

fn overview(source: &SourceSummary) -> [String; 6] {
    let worst = by_test(source).filter(|findings| findings[0].verdict == source.findings[0].verdict);
    let tests = listed(worst.map(|findings| &findings[0].test), ", ");
    let lengths = source.lengths.map_or_else(String::new, |lengths| lengths.to_string());
    let note = source.only_tests.map_or_else(String::new, |tests| format!("only {} ran", counted(tests, "test")));
    [source.generator.clone(), source.standing().to_string(), source.runs.to_string(), lengths, tests, note]
}

fn details(source: &SourceSummary, describe: Describe) -> Option<String> {
    let entry = |findings: &[Finding]| {
        let (verdict, test) = (findings[0].verdict, &findings[0].test);
        let about = describe(&source.battery, test);
        let heading = [test, &about.title].map(String::as_str).join(" ");
        let meaning = if about.meaning.is_empty() { String::new() } else { format!(": {}", about.meaning) };
        let note = findings.iter().find_map(|finding| finding.note.as_ref());
        let note = note.map_or_else(String::new, |note| format!("{:15}{}\n", "", printable(note)));
        format!("  {verdict:11}  {}{meaning}\n{:15}{}\n{note}", heading.trim_end(), "", places(findings))
    };
    let entries: String = by_test(source).map(entry).collect();
    let advice = match source.standing() {
        Standing::Investigate => "  More seeds (--retest or --seeds), or more data, will settle this.\n",
        _ => "",
    };
    let fault = source.plain_fault.as_ref().map_or_else(String::new, |fault| format!("  {}\n", printable(fault)));
    (!entries.is_empty()).then(|| format!("{}\n{entries}{fault}{advice}", printable(&source.generator)))
}

/// Where one test was unusual: "lsb 4/4, msb 3/4; p = 1e-300".
fn places(findings: &[Finding]) -> String {
    let mut views: BTreeMap<View, (usize, usize, usize)> = BTreeMap::new();
    for finding in findings {
        let worst = views.entry(finding.view).or_default();
        *worst = (finding.failures, finding.suspects, finding.runs).max(*worst);
    }
    let place = |(view, counts)| match counts {
        (0, suspects, runs) => format!("{view} suspect {suspects}/{runs}"),
        (failures, _, runs) => format!("{view} {failures}/{runs}"),
    };
    let views = views.into_iter().map(place).collect::<Vec<_>>().join(", ");
    let worst = findings.iter().filter_map(|finding| finding.worst);
    let worst = worst.reduce(|worst, p| if p.smaller_tail() < worst.smaller_tail() { p } else { worst });
    worst.map_or_else(|| views.clone(), |p| format!("{views}; worst p = {p}"))
}
