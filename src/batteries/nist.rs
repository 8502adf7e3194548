//! NIST SP 800-22.

use std::collections::BTreeMap;

use rngcrush_report::About;
use rngcrush_sources::file::Order;
use rngcrush_store::Record;
use rngcrush_suites::faults;
use rngcrush_suites::nist::{Assessment, Extent, Parameters, Request, Sequence, Test, assess};
use serde::{Deserialize, Serialize};

use super::plain_faults::{drop_lone_passes, layout};
use super::{Battery, Estimate, Suite};
use crate::{Error, Run};

/// The fifteen tests of SP 800-22 on many sequences, and the two for plain faults.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Nist {
    request: Request,
    each_sequence: bool,
}

impl Nist {
    /// The battery for this request, if its numbers are in range.
    pub fn new(request: Request) -> Result<Self, Error> {
        request.check().map_err(Error::Usage)?;
        Ok(Self { request, each_sequence: false })
    }

    /// The same, telling of each sequence's p-values by [`Event::Passing`](crate::Event::Passing). A job whose record
    /// is reused tells of none.
    pub fn with_each_sequence(self) -> Self {
        Self { each_sequence: true, ..self }
    }

    /// What NIST's report needs of a job, if it came to its end.
    pub fn assessment(record: &Record) -> Option<Assessment> {
        Assessment::deserialize(&record.details).ok()
    }
}

impl From<Nist> for Battery {
    fn from(nist: Nist) -> Self {
        Self::Nist(nist)
    }
}

impl Suite for Nist {
    fn name(&self) -> &'static str {
        "nist"
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let Request { length, sequences, tests, parameters } = &self.request;
        let changed = parameters.flags().into_iter().filter(|flag| !Parameters::default().flags().contains(flag));
        let mut settings: BTreeMap<_, _> = changed.map(|(_, flag, value)| (flag.into(), value.to_string())).collect();
        settings.extend(length.map(|length| ("length".into(), length.to_string())));
        settings.extend(sequences.map(|sequences| ("sequences".into(), sequences.to_string())));
        let names = || tests.iter().map(|test| test.name()).collect::<Vec<_>>().join(",");
        settings.extend((tests.len() < Test::all().count()).then(|| ("tests".into(), names())));
        settings
    }

    fn order(&self) -> Order {
        Order::HighestFirst
    }

    fn each_test(&self) -> Vec<(String, Battery)> {
        let alone =
            |test| Self { request: Request { tests: [test].into(), ..self.request.clone() }, each_sequence: false };
        self.request.tests.iter().map(|&test| (test.name().into(), alone(test).into())).collect()
    }

    fn estimate(&self, bits: Option<u64>) -> Estimate {
        let (length, sequences) = self.request.shape(bits.map_or(Extent::Endless, Extent::Bits));
        let sequences = sequences.min(bits.map_or(u64::MAX, |bits| bits / length));
        let seconds = sequences as f64 * (6e-5 + 2e-9 * length as f64);
        Estimate { seconds, words: sequences * length / 32, memory: self.request.memory(length) }
    }

    fn run(&self, run: &mut Run) -> Result<(), Error> {
        let Run { job, stream, record, watch } = run;
        record.results.clear();
        let unsized_extent = if job.subject.is_read_once() { Extent::Unknown } else { Extent::Endless };
        let input = (stream, job.bits().map_or(unsized_extent, Extent::Bits), layout(job));
        let finding = assess(&self.request, input, &mut |sequence: Sequence| {
            if self.each_sequence {
                watch.passing(&record.job, &sequence.results());
            }
            let is_new_step = (sequence.index + 1).is_multiple_of(sequence.of.div_ceil(1000));
            if is_new_step { watch.advanced(record, (sequence.index + 1) as f64 / sequence.of as f64) } else { Ok(()) }
        })?;
        record.details = serde_json::to_value(finding.assessment).expect("an assessment is plain data");
        record.results = finding.results;
        drop_lone_passes(record);
        watch.advanced(record, 1.0)
    }
}

pub(super) fn describe(battery: &str, test: &str) -> Option<About> {
    let meaning =
        test.parse().ok().filter(|_| battery == "nist").map(Test::meaning).or_else(|| faults::meaning(test))?;
    Some(About { title: String::new(), meaning: meaning.into() })
}
