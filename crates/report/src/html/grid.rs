//! Views against tests, and what a cell shows when it is opened.

use std::collections::{BTreeSet, HashMap};

use maud::{Markup, PreEscaped, html};
use rngcrush_core::{Outcome, PValue, View};
use serde::Serialize;

use super::{BLIP, FAIL, INVESTIGATE, Mark, PASS, Page, Section};
use crate::pool::{Run, Runs};
use crate::{Finding, Verdict};

/// A cell lists at most this many p-values, the most extreme, which keeps a page of 100 seeds small.
const MOST_ROWS: usize = 20;

/// What opening a cell shows: its test's place in `tests`, its command, its count of p-values, and their rows.
#[derive(Serialize)]
struct Cell(usize, Option<String>, usize, Vec<[String; 4]>);

/// The data of every cell, which `page.js` reads.
#[derive(Serialize)]
pub(super) struct Details<'a> {
    #[serde(skip)]
    page: &'a Page<'a>,
    #[serde(skip)]
    places: HashMap<(String, String), usize>,
    /// Each test's heading and meaning.
    tests: Vec<(String, String)>,
    cells: Vec<Cell>,
}

impl<'a> Details<'a> {
    pub fn new(page: &'a Page<'a>) -> Self {
        Self { page, places: HashMap::new(), tests: Vec::new(), cells: Vec::new() }
    }

    /// No `<` is left that could end the script element.
    pub fn json(&self) -> Markup {
        PreEscaped(serde_json::to_string(self).expect("it is plain data").replace('<', "\\u003c"))
    }

    /// The test's place in `tests`.
    fn test(&mut self, battery: &str, test: &str) -> usize {
        *self.places.entry((battery.into(), test.into())).or_insert_with(|| {
            let about = (self.page.describe)(battery, test);
            self.tests.push((format!("{test} {}", about.title).trim_end().into(), about.meaning));
            self.tests.len() - 1
        })
    }

    /// Adds a cell with these runs, and gives its number.
    fn add(&mut self, test: usize, mut runs: Vec<Run>) -> usize {
        let rarity = |run: &Run| run.statistic.tail().map_or(f64::NEG_INFINITY, PValue::ln);
        runs.sort_by(|a, b| rarity(a).total_cmp(&rarity(b)));
        let command = runs.first().and_then(|run| (self.page.repeat)(run.record, run.result));
        self.cells.push(Cell(test, command, runs.len(), runs.iter().take(MOST_ROWS).map(row).collect()));
        self.cells.len() - 1
    }
}

fn row(&Run { record, statistic, .. }: &Run) -> [String; 4] {
    let seed = record.job.seed.map_or_else(|| "none".into(), |seed| seed.to_string());
    let seed = if record.job.retest().is_some() { seed + " (retest)" } else { seed };
    let p = match (statistic.p, statistic.p_corrected) {
        (Some(p), Some(corrected)) => format!("{corrected} (uncorrected {p})"),
        (p, corrected) => p.or(corrected).map_or_else(|| "none".into(), |p| p.to_string()),
    };
    let note = statistic.note.as_ref().map_or_else(String::new, |note| format!(": {note}"));
    [seed, statistic.name.clone(), p, format!("{}{note}", statistic.outcome)]
}

/// The frame that `page.js` fills.
pub(super) fn dialog() -> Markup {
    html! {
        dialog aria-labelledby="cell-test" {
            form method="dialog" { button { "Close" } }
            h3 #cell-test {}
            p.muted #cell-place {}
            p #cell-meaning {}
            .scroll { table {
                thead { tr { @for name in ["seed", "statistic", "p", "outcome"] { th scope="col" { (name) } } } }
                tbody #cell-rows {}
            } }
            p.muted #cell-count {}
            pre #cell-command {}
        }
    }
}

/// The tests that stand out, and under a fold all the others that any source had in this battery.
pub(super) fn views_against_tests(
    section: &Section,
    battery_tests: &[&str],
    statistics: &[Runs],
    details: &mut Details,
) -> Markup {
    let source = section.source;
    let jobs = section.records.iter().map(|record| &record.job).chain(source.incomplete.iter().map(|(job, _)| job));
    let views: BTreeSet<View> = jobs.map(|job| job.view).collect();
    let mut runs: HashMap<_, Vec<Run>> = HashMap::new();
    for statistic in statistics {
        runs.entry((statistic.test, statistic.view))
            .or_default()
            .extend(statistic.planned.iter().chain(&statistic.retests));
    }
    let reached: BTreeSet<_> = runs.keys().map(|(_, view)| *view).collect();
    let mut cell = |details: &mut Details, test, place, view| match runs.remove(&(test, view)) {
        Some(runs) => {
            let worst = source.findings.iter().find(|finding| finding.view == view && finding.test == test);
            let (Mark(class, sign), text, meaning) =
                label(worst, runs.iter().any(|run| run.statistic.outcome == Outcome::Fail));
            html! { td class=(class) { a href={ "#cell-" (details.add(place, runs)) } title=(meaning) { (sign) (text) } } }
        }
        // PractRand names only the tests that stand out.
        None if source.battery == "practrand" && reached.contains(&view) => html! { td.muted { "not flagged" } },
        None => html! { td.muted { (absence(section, test, view)) } },
    };
    let mut table = |tests: &[_]| {
        html! { .scroll { table.grid {
            thead { tr { th scope="col" { "test" } @for view in &views { th scope="col" { (view) } } } }
            @for &test in tests {
                @let place = details.test(&source.battery, test);
                tr { th scope="row" { (details.tests[place].0) } @for &view in &views { (cell(details, test, place, view)) } }
            }
        } } }
    };
    let stands_out =
        |test: &&str| source.findings.iter().any(|finding| finding.test == *test && finding.verdict != Verdict::Blip);
    let (notable, others): (Vec<_>, Vec<_>) = tests(section, battery_tests).into_iter().partition(stands_out);
    html! {
        @if !notable.is_empty() { (table(&notable)) }
        @if !others.is_empty() {
            details {
                summary { @if notable.is_empty() { "Tests" } @else { "Other tests" } " (" (others.len()) ")" }
                (table(&others))
            }
        }
    }
}

/// The tests that any source had in each battery. PractRand names only those that stand out, so it has none.
pub(super) fn tests_by_battery<'a>(sections: &'a [Section]) -> HashMap<&'a str, Vec<&'a str>> {
    let of_battery = |peers: &'a [Section]| {
        let battery = &*peers[0].source.battery;
        let fullest = peers.iter().filter_map(|peer| peer.records.iter().max_by_key(|record| record.results.len()));
        let results = fullest.filter(|_| battery != "practrand").flat_map(|record| &record.results);
        (battery, in_order(results.map(|result| &*result.test)))
    };
    sections.chunk_by(|a, b| a.source.battery == b.source.battery).map(of_battery).collect()
}

/// The section's own tests and its battery's.
fn tests<'a>(section: &'a Section, battery_tests: &[&'a str]) -> Vec<&'a str> {
    let own = section.records.iter().flat_map(|record| &record.results).map(|result| &*result.test);
    in_order(own.chain(battery_tests.iter().copied()))
}

/// Each test once, in the battery's order.
fn in_order<'a>(tests: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    let mut tests: Vec<_> = tests.filter(|test| seen.insert(*test)).collect();
    tests.sort_by_key(|test| test.parse::<u32>().ok());
    tests
}

/// The mark, the text and the meaning of a cell whose worst finding this is.
fn label(worst: Option<&Finding>, has_failure: bool) -> (Mark, String, String) {
    let Some(finding @ Finding { verdict, runs, failures, suspects, retest, .. }) = worst else {
        // PractRand's overall failure is no finding where one of its tests already tells it.
        return if has_failure { (FAIL, String::new(), "fail".into()) } else { (PASS, String::new(), "pass".into()) };
    };
    let retest = retest.map_or_else(String::new, |retest| format!(", {retest}"));
    let (mark, text) = match verdict {
        Verdict::Blip => (BLIP, String::new()),
        Verdict::Investigate => (INVESTIGATE, format!(" {suspects}/{runs}")),
        _ if *failures > 0 => (FAIL, format!(" {failures}/{runs}")),
        _ if finding.retest.is_some() => (FAIL, " retest".into()),
        _ => (FAIL, " together".into()),
    };
    (mark, text, format!("{verdict}{retest}"))
}

/// Why a test has no judged value in a view.
fn absence(section: &Section, test: &str, view: View) -> &'static str {
    let mut statistics =
        section.records.iter().filter(|record| record.job.view == view).flat_map(|record| record.statistics());
    let is_unfit =
        statistics.any(|(result, statistic)| result.test == test && statistic.outcome == Outcome::NotApplicable);
    if is_unfit { "not applicable" } else { "not run" }
}
