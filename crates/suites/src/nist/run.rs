//! One run of the suite on one stream.

use rngcrush_core::{FAIL_BELOW, Outcome, ReadError, Statistic, Stream, Tails, TestResult};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::request::USUAL_LENGTH;
use super::sequences::Cutter;
use super::tally::Tally;
use super::value::{Value, times};
use super::walks::TOO_FEW_CYCLES;
use super::{Extent, Heading, Parameters, Request, Row, verdict};
use crate::faults::{FaultScanner, Layout};

/// So many bits of a pipe are looked at, at most, to see whether it is too short for the usual length.
const LOOK_AHEAD: u64 = 1 << 29;

/// What NIST's report needs of a run. Its size does not grow with the number of sequences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The bits in a sequence.
    pub length: u64,
    /// How many sequences were tested.
    pub sequences: u64,
    /// The bits after them, if the input is known to end.
    pub left_over: Option<u64>,
    /// The parameters.
    pub parameters: Parameters,
    /// Each test, with a row for each of its labels.
    pub tests: Vec<(Heading, Vec<Row>)>,
}

/// All that a run finds.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The standard's view.
    pub assessment: Assessment,
    /// Our verdict: each test's statistics over all the sequences, and then the plain faults.
    pub results: Vec<TestResult>,
}

/// One sequence, just tested.
pub struct Sequence<'a> {
    /// Its place, from 0.
    pub index: u64,
    /// How many are expected.
    pub of: u64,
    plan: &'a Plan,
    values: &'a [Option<Value>],
    first_word: u64,
    seconds: f64,
}

impl Sequence<'_> {
    /// Its p-values, by test. One fails only if it does so after allowing for the number of sequences. The tests share
    /// their work, so each is given an equal part of the time.
    pub fn results(&self) -> Vec<TestResult> {
        let length = self.plan.length as u64;
        let (start, end) = (self.index * length / 32, ((self.index + 1) * length).div_ceil(32));
        let mut values = self.values.iter();
        let result = |heading: &Heading| TestResult {
            test: heading.test.name().into(),
            sequence: self.index,
            first_word: self.first_word + start,
            words: end - start,
            seconds: self.seconds / self.plan.headings.len() as f64,
            statistics: heading
                .labels
                .iter()
                .zip(&mut values)
                .map(|(name, value)| self.statistic(heading, name, value))
                .collect(),
        };
        self.plan.headings.iter().map(result).collect()
    }

    fn statistic(&self, heading: &Heading, name: &str, value: &Option<Value>) -> Statistic {
        let Some(value) = value else {
            return Statistic::not_applicable(name, heading.scope.reason().unwrap_or(TOO_FEW_CYCLES));
        };
        let statistic = Statistic::new(name, value.statistic, value.p, Tails::Low).corrected(value.corrected);
        let allowed = times(value.safe, self.of as f64);
        match heading.scope.reason() {
            Some(reason) => statistic.unjudged(reason),
            None if statistic.outcome == Outcome::Fail && allowed.value() >= FAIL_BELOW => {
                let note = format!("the law is loose this far out; a bound for all the sequences is {allowed}");
                Statistic { outcome: Outcome::Suspect, note: Some(note), ..statistic }
            }
            None => statistic,
        }
    }
}

/// Runs the suite on `stream`, whose bytes are read from their top bit, and shows `see` each sequence in order.
///
/// Sequences that the input lacks are "not run". No result depends on the number of threads.
///
/// # Panics
/// If the request does not pass its [`check`](Request::check).
pub fn assess<E: From<ReadError>>(
    request: &Request,
    (stream, extent, layout): (&mut Stream, Extent, Layout),
    see: &mut dyn FnMut(Sequence) -> Result<(), E>,
) -> Result<Finding, E> {
    request.check().unwrap_or_else(|fault| panic!("{fault}"));
    let (first_word, threads) = (stream.position(), stream.threads());
    let mut faults = FaultScanner::new(layout, first_word);
    let mut scan = |words: &[u32]| faults.add(words);
    let mut cutter = Cutter::new(stream, &mut scan);
    let extent = match extent {
        Extent::Unknown if request.length.is_none() => {
            let wanted = (USUAL_LENGTH * request.sequences.unwrap_or(1)).min(LOOK_AHEAD);
            cutter.left(wanted)?.map_or(extent, Extent::Bits)
        }
        _ => extent,
    };
    let (length, planned) = request.shape(extent);
    let is_open_ended = extent == Extent::Unknown && request.sequences.is_none();

    let plan = Plan::new(length as usize, &request.tests, request.parameters);
    let (mut tallies, mut sequences, mut total_seconds) = (vec![Tally::default(); plan.rows().count()], 0, 0.0);
    cutter.test((&plan, &request.tests), planned, &mut |(values, seconds)| {
        let index = sequences;
        let pairs = tallies.iter_mut().zip(&values).filter_map(|(tally, value)| Some((tally, (*value)?)));
        pairs.for_each(|(tally, value)| tally.add(index, value));
        (sequences, total_seconds) = (index + 1, total_seconds + seconds);
        see(Sequence { index, of: planned, plan: &plan, values: &values, first_word, seconds })
    })?;
    let left_over = match extent {
        Extent::Bits(bits) => Some(bits - sequences * length),
        _ if is_open_ended || sequences < planned => cutter.left(length)?,
        _ => None,
    };

    let result = |test: &str, seconds, statistics| {
        let words = (sequences * length).div_ceil(32);
        TestResult { test: test.into(), sequence: 0, first_word, words, seconds, statistics }
    };
    let mut results = Vec::new();
    if sequences > 0 {
        let mut rows = verdict::judge(&plan, &tallies, threads)?.into_iter();
        results.extend(plan.headings.iter().map(|heading| {
            let statistics = rows.by_ref().take(heading.labels.len()).flatten().collect();
            result(heading.test.name(), total_seconds / plan.headings.len() as f64, statistics)
        }));
        results.extend(faults.finish().map(|(test, statistic)| result(test, 0.0, vec![statistic])));
    }
    let needed = if is_open_ended { 1 } else { planned };
    if sequences < needed {
        let had = sequences * length + left_over.unwrap_or(0);
        let need = format!("needs {} bits, for {needed} × {length}, and the input has {had}", needed * length);
        results.push(result("Sequences", 0.0, vec![Statistic::not_run("missing sequences", need)]));
    }
    let mut rows = tallies.iter().map(Tally::row);
    let with_rows = |heading: &Heading| (heading.clone(), rows.by_ref().take(heading.labels.len()).collect());
    let tests = plan.headings.iter().map(with_rows).collect();
    Ok(Finding {
        assessment: Assessment { length, sequences, left_over, parameters: request.parameters, tests },
        results,
    })
}

impl Assessment {
    /// Why a test was not judged, if it was not.
    pub fn reason((heading, rows): &(Heading, Vec<Row>)) -> Option<&str> {
        heading.scope.reason().or((rows[0].reported.sequences() == 0).then_some(TOO_FEW_CYCLES))
    }
}
