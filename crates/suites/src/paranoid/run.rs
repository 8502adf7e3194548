//! One run of the suite: a round of every test, and more rounds of the doubtful ones.

use std::time::Instant;

use rngcrush_core::{BLOCK, Outcome, ReadError, Source, Statistic, TestResult, share_out};
use serde::{Deserialize, Serialize};

use super::evidence::Dossier;
use super::measure::{Measured, SPECTRUM_MEMORY, Sample};
use super::{Distinguisher, Numbers, Rule, Test};
use crate::faults::{FaultScanner, Layout};

/// The most bits that are held at once. A longer round is tested in parts, whose p-values are pooled.
const PART: u64 = 1 << 30;
/// Once the parts so far pool to this much less than a failure, the others are not read.
const HOPELESS: f64 = 1e-100;

/// Fills words from the start, as little-endian bytes, and says how many bits it gave: fewer than all only at the end.
pub type Fill<'a> = &'a mut dyn FnMut(&mut [u32]) -> Result<usize, ReadError>;

/// The [`Fill`] of a source.
pub fn fill_from(source: &mut dyn Source) -> impl FnMut(&mut [u32]) -> Result<usize, ReadError> {
    let mut has_ended = false;
    move |words| {
        if has_ended {
            return Ok(0);
        }
        let filled = source.fill(words)?;
        let Some(next) = words.get_mut(filled) else { return Ok(32 * filled) };
        let (word, bits) = source.leftover();
        (*next, has_ended) = (word, true);
        Ok(32 * filled + bits as usize)
    }
}

/// What to run, and on how much.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The tests.
    pub tests: &'a [Test],
    /// The repeat rule. With one round at most, the input is judged once.
    pub rule: Rule,
    /// The bits in a round. Without a length, the one round takes all the input.
    pub length: Option<u64>,
    /// The numbers that the bits came from, if they came from a list.
    pub numbers: Option<&'a Numbers>,
    /// How numbers lie in the stream.
    pub layout: Layout,
    /// The word of the stream at which the input begins.
    pub first_word: u64,
    /// How many tests may run at once. No result depends on it.
    pub threads: usize,
}

/// A relation behind a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// The test that failed.
    pub test: String,
    /// The byte of the stream from which the relation's bits are counted.
    pub first_byte: u64,
    /// The relation.
    pub distinguisher: Distinguisher,
}

/// All that a run finds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// Round after round. From the second on, the p-values pool the rounds so far.
    pub results: Vec<TestResult>,
    /// The bits that the first round tested.
    pub length: u64,
    /// The bits that a repeat had, if the input ended within one.
    pub short_repeat: Option<u64>,
    /// What gave the source away.
    pub found: Vec<Found>,
}

impl Finding {
    /// Whether any statistic failed.
    pub fn failed(&self) -> bool {
        self.results.iter().flat_map(|result| &result.statistics).any(|statistic| statistic.outcome == Outcome::Fail)
    }
}

/// One test's share of a round.
#[derive(Default)]
struct Work {
    parts: Dossier,
    need: Option<String>,
    seconds: f64,
    bits: u64,
}

impl Plan<'_> {
    /// About the CPU seconds that a run with rounds of `length` bits takes, and its most bytes.
    pub fn cost(length: u64) -> (f64, u64) {
        let held = length.min(PART);
        (0.1 + 4e-9 * length as f64, held / 4 + (length * 16).min(SPECTRUM_MEMORY as u64))
    }

    /// Runs the tests. `advanced` hears how many bits of the first round are done, and can stop the run.
    pub fn run<E: From<ReadError>>(
        &self,
        fill: Fill,
        advanced: &mut dyn FnMut(u64) -> Result<(), E>,
    ) -> Result<Finding, E> {
        // A list's bits are packed anew, from its first number that is tested.
        let origin = if self.numbers.is_some() { 0 } else { self.first_word };
        let mut reader = Reader { fill, faults: Some(FaultScanner::new(self.layout, origin)), words: 0 };
        let applies = |test: &&Test| self.numbers.is_some() || !test.needs_numbers();
        let mut open: Vec<_> = self.tests.iter().filter(applies).map(|&test| (test, Dossier::default())).collect();
        let mut finding = Finding::default();
        for round in 0..u64::from(self.rule.most_rounds) {
            let first_word = self.first_word + reader.words;
            let tests: Vec<_> = open.iter().map(|(test, _)| *test).collect();
            let (works, length) = match round {
                0 => self.round(&tests, &mut reader, advanced)?,
                _ => self.round(&tests, &mut reader, &mut |_| Ok::<_, E>(()))?,
            };
            let is_whole = Some(length) == self.length;
            let result = |test: String, bits: u64, seconds, statistics| TestResult {
                test,
                sequence: round,
                first_word,
                words: bits.div_ceil(32),
                seconds,
                statistics,
            };
            for ((test, rounds), work) in open.iter_mut().zip(works).filter(|_| round == 0 || length > 0) {
                let statistics = self.judge(*test, work.parts, rounds, &mut finding.found);
                let statistics = match work.need {
                    Some(need) if statistics.is_empty() && round == 0 => vec![Statistic::not_run("result", need)],
                    _ if statistics.is_empty() => continue,
                    _ => statistics,
                };
                finding.results.push(result(test.to_string(), work.bits, work.seconds, statistics));
            }
            if let Some(faults) = reader.faults.take() {
                finding.length = length;
                let faults = faults.finish().into_iter().filter(|_| length >= 128);
                finding.results.extend(faults.map(|(test, found)| result(test.into(), length, 0.0, vec![found])));
            }
            finding.short_repeat = (round > 0 && !is_whole).then_some(length);
            // A test of numbers would see the same ones again, and count one chance value many times.
            open.retain(|(test, rounds)| {
                !test.needs_numbers() && rounds.0.iter().any(|evidence| evidence.is_doubtful(&self.rule))
            });
            if open.is_empty() || !is_whole || finding.failed() {
                break;
            }
        }
        Ok(finding)
    }

    /// Pools a round's parts, adds them to the earlier `rounds`, and judges the whole.
    fn judge(&self, test: Test, parts: Dossier, rounds: &mut Dossier, found: &mut Vec<Found>) -> Vec<Statistic> {
        let mut statistics = Vec::new();
        for part in parts.0 {
            let value = part.over_parts(test);
            let evidence = rounds.add(Measured { value, ..part.worst }, part.worst_at);
            statistics.push(evidence.statistic(&self.rule));
            if let Some(distinguisher) = evidence.worst.distinguisher.clone().filter(|_| evidence.fails(&self.rule)) {
                found.push(Found { test: test.to_string(), first_byte: 4 * evidence.worst_at, distinguisher });
            }
        }
        statistics
    }

    /// Runs `tests` on the next bits, and says how many there were.
    fn round<E: From<ReadError>>(
        &self,
        tests: &[Test],
        reader: &mut Reader,
        advanced: &mut dyn FnMut(u64) -> Result<(), E>,
    ) -> Result<(Vec<Work>, u64), E> {
        let wanted = self.length.unwrap_or(u64::MAX);
        // Equal parts have equal parameters. Each begins at a multiple of 1024 bits, so words keep their places.
        let part = wanted.div_ceil(wanted.div_ceil(PART).max(1)).next_multiple_of(1024);
        let mut works: Vec<Work> = tests.iter().map(|_| Work::default()).collect();
        let (mut bits, mut done) = (Vec::new(), 0);
        loop {
            let (at, asked) = (self.first_word + reader.words, part.min(wanted - done));
            let length = reader.read(asked as usize, &mut bits)?;
            let sample = Sample::new((&bits, length), self);
            let measure = |(): &mut (), index: usize| {
                let (test, start) = (tests[index], Instant::now());
                let measured = (done == 0 || !test.takes_only_the_start()).then(|| sample.measure(test));
                (measured, start.elapsed().as_secs_f64())
            };
            let mut is_hopeless = false;
            let measured = share_out(vec![(); self.threads.max(1)], tests.len(), measure);
            for ((work, &test), (measured, seconds)) in works.iter_mut().zip(tests).zip(measured) {
                work.seconds += seconds;
                match measured {
                    Some(Ok(measured)) => {
                        work.bits += length as u64;
                        for one in measured {
                            let so_far = work.parts.add(one, at);
                            let p = so_far.over_parts(test).safe.value();
                            is_hopeless |= so_far.worst.is_judged && p < HOPELESS * self.rule.fail_below;
                        }
                    }
                    Some(Err(need)) => work.need = Some(need),
                    None => {}
                }
            }
            done += length as u64;
            advanced(done)?;
            if done == wanted || (length as u64) < asked || is_hopeless {
                return Ok((works, done));
            }
        }
    }
}

/// Reads strings of bits, from the lowest bit of each byte. Each begins at a word.
struct Reader<'a> {
    fill: Fill<'a>,
    /// Sees the first round.
    faults: Option<FaultScanner>,
    words: u64,
}

impl Reader<'_> {
    /// Replaces `bits` by up to `wanted` bits, and says how many they are.
    fn read(&mut self, wanted: usize, bits: &mut Vec<u64>) -> Result<usize, ReadError> {
        let (mut block, mut length) = (vec![0u64; BLOCK / 2], 0);
        bits.clear();
        while length < wanted {
            let words = &mut bytemuck::cast_slice_mut(&mut block)[..(wanted - length).div_ceil(32).min(BLOCK)];
            let (asked, given) = (32 * words.len(), (self.fill)(words)?);
            let kept = given.min(wanted - length);
            self.faults.iter_mut().for_each(|faults| faults.add(&words[..kept / 32]));
            bits.extend(block[..kept.div_ceil(64)].iter().map(|word| word.reverse_bits()));
            length += kept;
            if given < asked {
                break;
            }
        }
        if let Some(last) = bits.last_mut() {
            *last &= u64::MAX << (length.next_multiple_of(64) - length);
        }
        self.words += length.div_ceil(32) as u64;
        Ok(length)
    }
}
