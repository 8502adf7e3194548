//! Splits a log into what each battery, and each of its tests, printed.

use rngcrush_core::{PValue, SUSPECT_BELOW};

use crate::probability;

/// What one run of a battery printed.
#[derive(Debug, Default)]
pub(super) struct Printout<'a> {
    pub battery: &'a str,
    pub generator: Option<&'a str>,
    pub seed: Option<u64>,
    /// The tests that ran to their end. There are none if `swrite_Basic` was off.
    pub tests: Vec<Test<'a>>,
    pub summary: Option<Summary<'a>>,
}

#[derive(Debug, Default)]
pub(super) struct Test<'a> {
    /// Its function, such as `sknuth_Gap`.
    pub function: &'a str,
    pub parameters: Vec<(&'a str, f64)>,
    pub printed: Vec<Printed<'a>>,
    pub seconds: f64,
}

/// A statistic with its p-value, or a row of the summary.
#[derive(Debug)]
pub(super) struct Printed<'a> {
    pub label: &'a str,
    pub value: Option<f64>,
    pub p: Option<PValue>,
}

#[derive(Debug, Default)]
pub(super) struct Summary<'a> {
    pub statistics: Option<usize>,
    pub time: &'a str,
    /// The unusual statistics, each with its test's number.
    pub rows: Vec<(usize, Printed<'a>)>,
    /// The table of them has begun.
    has_table: bool,
    pub is_whole: bool,
}

/// The battery that this line starts or sums up.
pub(super) fn battery_in(line: &str) -> Option<&str> {
    let name = line.strip_prefix("Starting ").or_else(|| Some(line.split_once("= Summary results of ")?.1))?;
    let name = name.split([' ', ':']).next()?;
    ["SmallCrush", "Crush", "BigCrush", "Rabbit", "Alphabit", "pseudoDIEHARD"].contains(&name).then_some(name)
}

pub(super) fn printouts(lines: &str) -> Vec<Printout<'_>> {
    let (mut printouts, mut test, mut seed) = (Vec::<Printout>::new(), Test::default(), None);
    let mut previous = "";
    for line in lines.lines() {
        let open = printouts.last_mut().filter(|last| last.summary.as_ref().is_none_or(|summary| !summary.is_whole));
        // A heading counts wherever it stands, as when two programs' lines have run together.
        if let Some(battery) = battery_in(line) {
            let summary = line.contains("Summary").then(Summary::default);
            match open.filter(|open| summary.is_some() && open.battery == battery && open.summary.is_none()) {
                Some(open) => open.summary = summary,
                None => printouts.push(Printout { battery, seed: seed.take(), summary, ..Printout::default() }),
            }
            test = Test::default();
        } else if let Some(digits) = line.strip_prefix("==seed:") {
            seed = digits.trim().parse().ok();
        } else if let Some(Printout { summary: Some(summary), generator, .. }) = open {
            *generator = generator.or(line.strip_prefix("Generator:").map(str::trim));
            summary.read(line);
        } else if let Some(open) = open {
            if previous.starts_with("HOST =") && !line.ends_with(" test:") {
                open.generator.get_or_insert(line);
            }
            if test.read(line, previous) {
                open.tests.push(std::mem::take(&mut test));
            }
        }
        previous = line;
    }
    printouts
}

impl<'a> Test<'a> {
    /// Takes a line, and says whether it is the test's last.
    fn read(&mut self, line: &'a str, previous: &'a str) -> bool {
        let caller = line.strip_prefix("Test ").and_then(|rest| Some(rest.split_once(" calling ")?.0));
        let own = line.strip_suffix(" test:").filter(|name| name.contains('_') && !name.starts_with("smultin"));
        if let Some(function) = caller.or(own) {
            *self = Self { function, ..Self::default() };
        } else if line.starts_with("N =") {
            let pairs = line.split(',').filter_map(|pair| pair.split_once('='));
            self.parameters =
                pairs.filter_map(|(name, value)| Some((name.trim(), value.trim().parse().ok()?))).collect();
        } else if let Some(("p-value of test", p)) = line.split_once(':').map(|(label, p)| (label.trim(), p)) {
            let (label, value) = previous.rsplit_once(':').unwrap_or((previous, ""));
            let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
            self.printed.push(Printed {
                label: label.trim(),
                value,
                p: p_value(p.trim_end_matches('*'), p.ends_with('*')),
            });
        } else if let Some(time) = line.strip_prefix("CPU time used") {
            let parts =
                time.split(':').filter_map(|part| part.trim().parse::<f32>().ok()).filter(|part| part.is_finite());
            self.seconds = parts.take(3).fold(0.0, |seconds, part| 60.0 * seconds + f64::from(part));
            return true;
        }
        false
    }
}

impl<'a> Summary<'a> {
    fn read(&mut self, line: &'a str) {
        if let Some(count) = line.strip_prefix("Number of statistics:") {
            self.statistics = count.trim().parse().ok();
        } else if let Some(time) = line.strip_prefix("Total CPU time:") {
            self.time = time;
        } else if line.starts_with("All tests were passed") {
            self.is_whole = true;
        } else if line.starts_with("All other tests were passed") {
            self.is_whole = !self.rows.is_empty();
        } else if line == "Test p-value" {
            self.has_table = true;
        } else if self.has_table && !line.bytes().all(|byte| byte == b'-') {
            // No test has the number 0, so a row that cannot be read is not lost.
            let (number, rest) = line.split_once(' ').unwrap_or_default();
            let number = number.parse().unwrap_or(0);
            let (label, p) = rest.split_at(rest.rfind(" 1 - ").or(rest.rfind(' ')).unwrap_or(0));
            self.rows.push((number, Printed { label, value: None, p: p_value(p, true) }));
        }
    }
}

/// TestU01 marks a p-value as unusual before it rounds it, perhaps to the threshold itself.
fn p_value(text: &str, marked: bool) -> Option<PValue> {
    let p = probability(&text.replace(' ', "").replace("eps1", "0").replace("eps", "0"))?;
    let is_at_threshold = (p.smaller_tail().value() / SUSPECT_BELOW - 1.0).abs() < 1e-9;
    let tail = PValue::new(SUSPECT_BELOW * if marked { 0.999 } else { 1.001 });
    Some(match (is_at_threshold, p < PValue::HALF) {
        (false, _) => p,
        (true, true) => tail,
        (true, false) => tail.complement(),
    })
}
