//! Results for programs: CSV and JSON, with the same columns.

use std::io::{self, Write};

use rngcrush_core::{PValue, Statistic, TestResult, View};
use rngcrush_store::{JobKey, Record};
use serde::Serialize;
use serde_json::json;

use crate::{Settled, SourceSummary, Summary, Verdict};

/// One statistic of one job.
#[derive(Debug, Serialize)]
pub struct StatisticRow<'a> {
    battery: &'a str,
    engine: &'a str,
    generator: String,
    view: View,
    seed: Option<u64>,
    sequence: u64,
    test: &'a str,
    statistic: &'a str,
    value: Option<f64>,
    p: Option<f64>,
    p_corrected: Option<f64>,
    outcome: String,
    first_word: u64,
    words: u64,
    seconds: f64,
    log10_tail: Option<f64>,
    note: Option<String>,
}

const STATISTIC_COLUMNS: &str = "battery,engine,generator,view,seed,sequence,test,statistic,value,p,p_corrected,outcome,\
                                 first_word,words,seconds,log10_tail,note";

impl<'a> StatisticRow<'a> {
    fn new(job: &'a JobKey, result: &'a TestResult, statistic: &'a Statistic, text: fn(&str) -> String) -> Self {
        Self {
            battery: &job.battery,
            engine: &job.engine,
            generator: text(&job.generator),
            view: job.view,
            seed: job.seed,
            sequence: result.sequence,
            test: &result.test,
            statistic: &statistic.name,
            value: statistic.value,
            p: statistic.p.map(PValue::value),
            p_corrected: statistic.p_corrected.map(PValue::value),
            outcome: statistic.outcome.to_string(),
            first_word: result.first_word,
            words: result.words,
            seconds: result.seconds,
            log10_tail: statistic
                .tail()
                .filter(|tail| *tail != PValue::ZERO)
                .map(|tail| tail.ln() / std::f64::consts::LN_10),
            note: statistic.note.as_deref().map(text),
        }
    }
}

#[derive(Debug, Serialize)]
struct FindingRow<'a> {
    battery: &'a str,
    generator: String,
    view: View,
    test: &'a str,
    statistic: &'a str,
    runs: usize,
    failures: usize,
    suspects: usize,
    verdict: Verdict,
    retests: usize,
    retest: Option<Settled>,
}

const FINDING_COLUMNS: &str = "battery,generator,view,test,statistic,runs,failures,suspects,verdict,retests,retest";

fn finding_rows(source: &SourceSummary, text: fn(&str) -> String) -> impl Iterator<Item = FindingRow<'_>> {
    source.findings.iter().map(move |finding| FindingRow {
        battery: &source.battery,
        generator: text(&source.generator),
        view: finding.view,
        test: &finding.test,
        statistic: &finding.statistic,
        runs: finding.runs,
        failures: finding.failures,
        suspects: finding.suspects,
        verdict: finding.verdict,
        retests: finding.retest.map_or(0, |retest| retest.runs),
        retest: finding.retest.map(|retest| retest.settled),
    })
}

/// Keeps a spreadsheet from taking a user's text for a formula.
fn as_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}

fn write_rows(out: impl Write, rows: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for row in rows {
        writer.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

/// The header of [`write_result_csv`]'s rows.
pub fn write_result_header(mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{STATISTIC_COLUMNS}")
}

/// One row for each statistic of a job's `results`.
pub fn write_result_csv(out: impl Write, job: &JobKey, results: &[TestResult]) -> io::Result<()> {
    let statistics =
        results.iter().flat_map(|result| result.statistics.iter().map(move |statistic| (result, statistic)));
    write_rows(out, statistics.map(|(result, statistic)| StatisticRow::new(job, result, statistic, as_cell)))
}

/// One row for each statistic that was ever suspect.
pub fn write_summary_csv(mut out: impl Write, summary: &Summary) -> io::Result<()> {
    writeln!(out, "{FINDING_COLUMNS}")?;
    write_rows(out, summary.sources.iter().flat_map(|source| finding_rows(source, as_cell)))
}

/// The summary, and every statistic of `records`, as one JSON object.
pub fn write_json<'r>(
    mut out: impl Write,
    summary: &Summary,
    records: impl IntoIterator<Item = &'r Record>,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        failed: bool,
        complete: bool,
        sources: Vec<serde_json::Value>,
        damaged: &'a [String],
        #[serde(skip_serializing_if = "Vec::is_empty")]
        statistics: Vec<StatisticRow<'a>>,
    }
    let source = |source: &SourceSummary| {
        let incomplete =
            source.incomplete.iter().map(|(job, reason)| json!({"view": job.view, "seed": job.seed, "reason": reason}));
        json!({
            "battery": source.battery,
            "generator": source.generator,
            "verdict": source.standing(),
            "runs": source.runs,
            "only_tests": source.only_tests,
            "lengths": source.lengths,
            "plain_fault": source.plain_fault,
            "blips": source.blips(),
            "expected_blips": source.expected_suspects,
            "findings": finding_rows(source, str::to_string).collect::<Vec<_>>(),
            "incomplete": incomplete.collect::<Vec<_>>(),
        })
    };
    let statistics = records.into_iter().flat_map(|record| {
        record.statistics().map(|(result, statistic)| StatisticRow::new(&record.job, result, statistic, str::to_string))
    });
    let document = Document {
        failed: summary.failed(),
        complete: summary.is_complete(),
        sources: summary.sources.iter().map(source).collect(),
        damaged: &summary.damaged,
        statistics: statistics.collect(),
    };
    serde_json::to_writer_pretty(&mut out, &document)?;
    writeln!(out)
}
