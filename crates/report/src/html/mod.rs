//! Results as one HTML page that needs no other file.

mod grid;
mod plots;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rngcrush_core::TestResult;
use rngcrush_store::{Contents, Record};

use crate::text::{counted, listed};
use crate::{Describe, SourceSummary, Standing, Summary, pool};

/// How fast generators are, one output a call.
#[derive(Clone, Debug, Default)]
pub struct Speeds {
    /// By the generator's name.
    pub cycles_per_byte: BTreeMap<String, f64>,
    /// The processor that they were timed on.
    pub cpu: String,
}

/// What a page shows.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    /// The records.
    pub contents: &'a Contents,
    /// Their verdicts.
    pub summary: &'a Summary,
    /// The generators' speeds, as far as they are known.
    pub speeds: &'a Speeds,
    /// Looks up a test.
    pub describe: Describe<'a>,
    /// Gives the command that repeats a result.
    pub repeat: &'a dyn Fn(&Record, &TestResult) -> Option<String>,
}

/// One source under one battery.
struct Section<'a> {
    id: String,
    source: &'a SourceSummary,
    records: Vec<&'a Record>,
}

/// A style and a sign, so that no state is told by colour alone.
#[derive(Clone, Copy)]
struct Mark(&'static str, &'static str);

const FAIL: Mark = Mark("fail", "✕");
const INVESTIGATE: Mark = Mark("investigate", "?");
const INCOMPLETE: Mark = Mark("investigate", "…");
const BLIP: Mark = Mark("pass", "~");
const PASS: Mark = Mark("pass", "✓");

impl Page<'_> {
    /// The whole document.
    pub fn render(&self) -> String {
        let sections = self.sections();
        let mut details = grid::Details::new(self);
        let tests = grid::tests_by_battery(&sections);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
                    title { "rngcrush report" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { "rngcrush report" }
                    p.muted { (self.provenance()) }
                    (self.overview(&sections))
                    @if !self.summary.damaged.is_empty() {
                        h2 { "Not counted" }
                        ul { @for line in &self.summary.damaged { li { (line) } } }
                    }
                    h2 { "Speed against the length at first failure" }
                    (plots::speed_against_length(self.summary, self.speeds))
                    h2 { "Views against tests" }
                    p.muted {
                        "✕ k/n: failed on k of n seeds. ? k/n: suspect more than chance explains. "
                        "~: a suspect value, as chance gives. ✓: nothing unusual. Open a cell for its p-values."
                    }
                    noscript { p { "Cells open only with JavaScript." } }
                    @for section in by_generator(&sections).into_iter().flatten() {
                        (section.render(&tests[&*section.source.battery], &mut details))
                    }
                    (grid::dialog())
                    script #cells type="application/json" { (details.json()) }
                    script { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        page.into_string()
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let mut pools: HashMap<_, Vec<_>> = HashMap::new();
        for record in &self.contents.records {
            let job = &record.job;
            pools.entry((&job.battery, &job.generator, &job.source_hash)).or_default().push(record);
        }
        let sources = self.summary.sources.iter().enumerate();
        sources
            .map(|(index, source)| {
                let records = pools.remove(&(&source.battery, &source.identity.0, &source.identity.1));
                Section { id: format!("source-{index}"), source, records: records.unwrap_or_default() }
            })
            .collect()
    }

    fn provenance(&self) -> String {
        let origins = || self.contents.records.iter().map(|record| &record.origin);
        let distinct = |texts: BTreeSet<&String>| listed(texts.into_iter().filter(|text| !text.is_empty()), ", ");
        let versions = distinct(origins().map(|origin| &origin.version).collect());
        let cpus = distinct(origins().map(|origin| &origin.cpu).collect());
        let facts = [("version", versions), ("run on", cpus)].into_iter().filter(|(_, text)| !text.is_empty());
        let facts: String = facts.map(|(what, text)| format!("; {what} {text}")).collect();
        format!("{}{facts}.", counted(self.contents.records.len(), "record"))
    }

    /// Generators against batteries.
    fn overview(&self, sections: &[Section]) -> Markup {
        let mut batteries: Vec<_> = sections.iter().map(|section| &*section.source.battery).collect();
        batteries.dedup();
        // TestU01's three go first, by size.
        batteries
            .sort_by_key(|name| ["smallcrush", "crush", "bigcrush"].iter().position(|one| one == name).unwrap_or(3));
        html! {
            .scroll { table #overview {
                thead { tr {
                    th scope="col" { "generator" }
                    th.number scope="col" { "cycles/byte" }
                    @for battery in &batteries { th scope="col" { (battery) } }
                } }
                @for row in by_generator(sections) {
                    @let name = &row[0].source.generator;
                    tr {
                        // On a phone the worst cell may be out of sight.
                        @let worst = row.iter().min_by_key(|section| section.source.standing());
                        th scope="row" { @if let Some(Mark(_, sign)) = worst.map(|section| section.mark()) { (sign) "\u{a0}" } (name) }
                        @match self.speeds.cycles_per_byte.get(name) {
                            Some(cycles) => td.number { (format!("{cycles:.2}")) },
                            None => td.number.muted { "not timed" },
                        }
                        @for battery in &batteries {
                            @match row.iter().find(|section| section.source.battery == *battery) {
                                Some(section) => (section.overview_cell()),
                                None => td.muted { "not run" },
                            }
                        }
                    }
                }
            } }
            @if !self.speeds.cycles_per_byte.is_empty() {
                p.muted { "Speed is for one output a call" @if !self.speeds.cpu.is_empty() { ", on " (self.speeds.cpu) } "." }
            }
        }
    }
}

/// Each generator's sections, the worst generator first.
fn by_generator<'a>(sections: &'a [Section<'a>]) -> Vec<Vec<&'a Section<'a>>> {
    let mut generators: BTreeMap<_, Vec<_>> = BTreeMap::new();
    sections.iter().for_each(|section| generators.entry(&section.source.generator).or_default().push(section));
    let mut rows: Vec<_> = generators.into_values().collect();
    rows.sort_by_key(|row| row.iter().map(|section| section.source.standing()).min());
    rows
}

impl Section<'_> {
    fn mark(&self) -> Mark {
        match self.source.standing() {
            Standing::Systematic | Standing::Fail => FAIL,
            Standing::Incomplete => INCOMPLETE,
            Standing::Investigate => INVESTIGATE,
            Standing::Pass => PASS,
        }
    }

    /// How much work the verdict rests on.
    fn extent(&self) -> String {
        let mut parts = vec![counted(self.source.runs, "run")];
        parts.extend(self.source.only_tests.map(|tests| format!("only {}", counted(tests, "test"))));
        parts.extend(self.source.lengths.map(|lengths| format!("first failure: {lengths}")));
        parts.join(", ")
    }

    fn overview_cell(&self) -> Markup {
        let Mark(class, sign) = self.mark();
        html! {
            td class=(class) { a href={ "#" (self.id) } { (sign) " " (self.source.standing()) small { (self.extent()) } } }
        }
    }

    fn render(&self, battery_tests: &[&str], details: &mut grid::Details) -> Markup {
        let (source, Mark(class, sign)) = (self.source, self.mark());
        let statistics = pool::statistics(self.records.clone());
        let unfinished = source.incomplete.iter().map(|(job, reason)| format!("{job}: {reason}"));
        html! {
            section id=(self.id) {
                h3 { (source.generator) " in " (source.battery) " " span class=(class) { (sign) " " (source.standing()) } }
                p.muted {
                    (self.extent()) ". Blips: " (source.blips()) ", where chance predicts "
                    (format!("{:.2}", source.expected_suspects)) "."
                }
                @if let Some(fault) = &source.plain_fault { p { (fault) } }
                @if !source.incomplete.is_empty() {
                    details {
                        summary { "Incomplete: " (counted(source.incomplete.len(), "job")) }
                        ul { @for line in unfinished { li { (line) } } }
                    }
                }
                (grid::views_against_tests(self, battery_tests, &statistics, details))
                // Checkpoints report bounds, or only what stands out, so their p-values are not meant to be uniform.
                @if source.lengths.is_none() { (plots::distribution(&statistics)) }
            }
        }
    }
}
