//! The standard's view of a run beside ours, for people.

use rngcrush::batteries::{Nist, describe};
use rngcrush::report::text::{self, counted, listed, printable, table};
use rngcrush::suites::nist::{Assessment, Heading, Row, Rule, Scope};
use rngcrush::{Job, Outcome, Record, Statistic, Subject, Summary, TestResult};

/// From here on the small errors of the standard's laws can show.
const MANY_SEQUENCES: u64 = 1000;

/// One job gets a line a test, and several get a line each. Seeds are then summarised together.
pub fn screen(jobs: &[Job], records: &[Record], summary: &Summary) -> String {
    let details = match (jobs, records) {
        ([job], [record]) => introduction(job, record) + &tests(record),
        _ => overview(jobs, records),
    };
    let is_one_line_each = jobs.len() > 1 && jobs.len() == summary.sources.len();
    if is_one_line_each { details } else { format!("{details}\n{}", text::summary(summary, &describe)) }
}

/// What was read, and what was chosen.
pub fn introduction(job: &Job, record: &Record) -> String {
    let mut lines = vec![format!("nist of {}", record.job)];
    lines.extend(form(job).map(|form| format!("  read as     {form}")));
    lines.extend(sha256(job).map(|digest| format!("  SHA-256     {digest}")));
    if let Some(assessment) = Nist::assessment(record).filter(|assessment| assessment.sequences > 0) {
        let rest = match assessment.left_over {
            Some(bits) => format!("; {} left over", counted(bits as usize, "bit")),
            None if job.subject.is_read_once() => "; any more input was not read (--sequences sets how much is)".into(),
            None => String::new(),
        };
        lines.push(format!(
            "  tested      {} of {} bits{rest}",
            counted(assessment.sequences as usize, "sequence"),
            assessment.length
        ));
        lines.extend(parameters(&assessment).map(|parameters| format!("  parameters  {parameters}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn form(job: &Job) -> Option<String> {
    let Subject::File { input, .. } = &*job.subject else { return None };
    Some(input.to_string())
}

fn sha256(job: &Job) -> Option<&str> {
    let Subject::File { input, .. } = &*job.subject else { return None };
    input.sha256()
}

fn parameters(assessment: &Assessment) -> Option<String> {
    let flags = assessment.parameters.flags().into_iter();
    let used = flags.filter(|(test, ..)| assessment.tests.iter().any(|(heading, _)| heading.test == *test));
    used.map(|(_, flag, value)| format!("{flag} {value}")).reduce(|list, flag| format!("{list}, {flag}"))
}

/// The rows that are judged.
fn judged(assessment: &Assessment) -> impl Iterator<Item = &Row> {
    let tests = assessment.tests.iter().filter(|(heading, _)| heading.scope == Scope::Judged);
    tests.flat_map(|(_, rows)| rows).filter(|row| row.reported.sequences() > 0)
}

/// How many rows break the `rule`, and how many chance predicts.
fn stars(assessment: &Assessment, rule: Rule) -> (usize, f64) {
    let starred = judged(assessment).filter(|row| rule.stars(&row.reported)).count();
    (starred, judged(assessment).map(|row| rule.chance_of_star(&row.reported)).sum::<f64>().abs())
}

/// The statistic that decides a test's outcome.
fn gravest(result: &TestResult) -> &Statistic {
    let ln_tail = |statistic: &Statistic| statistic.tail().map_or(1.0, |tail| tail.ln());
    result.statistics.iter().min_by(|a, b| ln_tail(a).total_cmp(&ln_tail(b))).expect("a test has statistics")
}

fn tests(record: &Record) -> String {
    let Some(assessment) = Nist::assessment(record).filter(|assessment| assessment.sequences > 0) else {
        return String::new();
    };
    let single = assessment.sequences == 1;
    let line = |result: &TestResult| {
        let test = assessment.tests.iter().find(|(heading, _)| heading.test.name() == result.test);
        let [rows, p, passed, uniformity, rule] =
            test.map_or_else(Default::default, |test| by_the_standard(test, single));
        let statistic = gravest(result);
        let note = match (statistic.outcome, statistic.tail(), &statistic.note) {
            (Outcome::Pass, ..) => String::new(),
            (_, Some(p), Some(note)) if test.is_some() => format!("{}: {note}; p = {p}", statistic.name),
            (_, Some(p), None) if single => format!("p = {p}"),
            (_, Some(p), None) => {
                format!("{}: number {}; p = {p}", statistic.name, statistic.value.unwrap_or_default())
            }
            (_, _, note) => note.clone().unwrap_or_default(),
        };
        [result.test.clone(), rows, p, passed, uniformity, rule, statistic.outcome.to_string(), note]
    };
    let header = ["test", "rows", "least p", "fewest passed", "least uniformity", "standard's rule", "verdict", ""];
    let table = table(header, record.results.iter().map(line));
    let (rows, (starred, expected)) = (counted(judged(&assessment).count(), "row"), stars(&assessment, Rule::Standard));
    let mut chance = format!("The standard's rule stars {starred} of {rows}, where chance predicts {expected:.1}.\n");
    if !single {
        let (starred, expected) = stars(&assessment, Rule::Report);
        chance += &format!(
            "NIST's report rounds the limits down and stars {starred}, where chance predicts {expected:.1}.\n"
        );
    }
    if assessment.sequences >= MANY_SEQUENCES {
        chance +=
            "That assumes exactly uniform p-values. They are not, so in this many sequences a cipher may earn more.\n";
    }
    format!("\n{table}\n{chance}")
}

/// A test's rows: their number, their worst figures, and what the standard's rule makes of them.
fn by_the_standard(test: &(Heading, Vec<Row>), single: bool) -> [String; 5] {
    let rows = &test.1;
    let least =
        |values: &mut dyn Iterator<Item = f64>| values.reduce(f64::min).map_or_else(String::new, |p| format!("{p:.6}"));
    let p = least(&mut rows.iter().filter(|_| single).filter_map(|row| Some(row.worst?.value())));
    let uniformity = least(&mut rows.iter().filter_map(|row| Some(row.reported.uniformity()?.1.value())));
    let fewest =
        rows.iter().map(|row| row.reported).min_by_key(|row| row.passed()).filter(|row| !single && row.sequences() > 0);
    let passed = fewest.map_or_else(String::new, |row| format!("{}/{}", row.passed(), row.sequences()));
    let rule = match rows.iter().filter(|row| Rule::Standard.stars(&row.reported)).count() {
        _ if Assessment::reason(test).is_some() => Outcome::NotApplicable.to_string(),
        0 => "met".into(),
        starred => format!("{starred} starred"),
    };
    [rows.len().to_string(), p, passed, uniformity, rule]
}

fn overview(jobs: &[Job], records: &[Record]) -> String {
    let has_views = jobs.iter().any(|job| job.view != jobs[0].view);
    let line = |(job, record): (&Job, &Record)| {
        let assessment = Nist::assessment(record).filter(|assessment| assessment.sequences > 0);
        let [tested, left_over, starred] = assessment.map_or_else(Default::default, |assessment| {
            let (starred, expected) = stars(&assessment, Rule::Standard);
            let left_over = assessment.left_over.map_or_else(String::new, |bits| bits.to_string());
            [
                format!("{} × {}", assessment.sequences, assessment.length),
                left_over,
                format!("{starred} ({expected:.1})"),
            ]
        });
        let (verdict, note) = verdict(record);
        let view = if has_views { job.view.to_string() } else { String::new() };
        let seed = job.seed.map_or_else(String::new, |seed| seed.to_string());
        let (form, digest) = (form(job).unwrap_or_default(), sha256(job).unwrap_or_default().into());
        [job.subject.name().into(), view, seed, verdict.into(), form, tested, left_over, starred, digest, note]
    };
    let header =
        ["source", "view", "seed", "verdict", "read as", "tested", "left over", "starred (expected)", "SHA-256", ""];
    let parameters = records.iter().find_map(Nist::assessment).as_ref().and_then(parameters);
    let title = parameters.map_or_else(|| "nist".into(), |parameters| format!("nist, with {parameters}"));
    format!("{title}\n{}", table(header, jobs.iter().zip(records).map(line)))
}

/// One job's verdict, and what lies behind it. A plain fault explains the other failures, so it comes first.
fn verdict(record: &Record) -> (&'static str, String) {
    let failed = || record.results.iter().filter(|result| gravest(result).outcome == Outcome::Fail);
    let faults = failed().filter(|result| rngcrush::suites::faults::NAMES.contains(&&result.test[..]));
    let reasons = faults.filter_map(|result| gravest(result).note.clone());
    match record.shortfall() {
        _ if failed().next().is_some() => {
            ("fail", listed(reasons.chain([listed(failed().map(|result| &result.test), ", ")]), "; "))
        }
        Some(shortfall) => ("incomplete", shortfall),
        None => ("pass", String::new()),
    }
}
