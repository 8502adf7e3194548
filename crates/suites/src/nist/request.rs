//! What a user can choose.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use rngcrush_math::spectrum::PeakCounter;
use serde::{Deserialize, Serialize};

/// The length that the standard's examples and limits assume.
pub(super) const USUAL_LENGTH: u64 = 1_000_000;
const USUAL_SEQUENCES: u64 = 100;
/// No test of the standard takes fewer bits.
pub(super) const SHORTEST: u64 = 100;
const LONGEST: u64 = 1 << 31;
/// A pipe may never end, so unless told otherwise it is read for at most this many bits and sequences.
const MOST_OF_A_PIPE: (u64, u64) = (1 << 30, 100_000);

/// The fifteen tests, in the order and by the names of NIST's report.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Test {
    Frequency,
    BlockFrequency,
    CumulativeSums,
    Runs,
    LongestRun,
    Rank,
    Fft,
    NonOverlappingTemplate,
    OverlappingTemplate,
    Universal,
    ApproximateEntropy,
    RandomExcursions,
    RandomExcursionsVariant,
    Serial,
    LinearComplexity,
}

const TESTS: [(Test, &str, &str); 15] = [
    (Test::Frequency, "Frequency", "ones and zeros are not equally common"),
    (Test::BlockFrequency, "BlockFrequency", "the share of ones varies too much or too little from block to block"),
    (Test::CumulativeSums, "CumulativeSums", "the running excess of ones strays too far or too little"),
    (Test::Runs, "Runs", "the bits change too often or too seldom"),
    (Test::LongestRun, "LongestRun", "the longest runs of ones have the wrong lengths"),
    (Test::Rank, "Rank", "nearby words are linearly dependent too often or too seldom"),
    (Test::Fft, "FFT", "the spectrum has too many or too few peaks, as periodic data do"),
    (Test::NonOverlappingTemplate, "NonOverlappingTemplate", "some short pattern is too common or too rare"),
    (Test::OverlappingTemplate, "OverlappingTemplate", "runs of ones cluster wrongly"),
    (Test::Universal, "Universal", "short blocks recur too soon or too late, so the data could be compressed"),
    (Test::ApproximateEntropy, "ApproximateEntropy", "the last few bits help to predict the next"),
    (Test::RandomExcursions, "RandomExcursions", "the bits' random walk revisits states wrongly within its cycles"),
    (Test::RandomExcursionsVariant, "RandomExcursionsVariant", "the bits' random walk favours some states"),
    (Test::Serial, "Serial", "overlapping patterns are not equally common"),
    (Test::LinearComplexity, "LinearComplexity", "blocks come from linear recurrences of the wrong lengths"),
];

impl Test {
    /// All of them, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        TESTS.iter().map(|(test, ..)| *test)
    }

    /// Its name in NIST's report.
    pub fn name(self) -> &'static str {
        TESTS[self as usize].1
    }

    /// What a failure says about a source.
    pub fn meaning(self) -> &'static str {
        TESTS[self as usize].2
    }

    /// Whether it applies only to the sequences whose walk returns to zero often enough.
    pub fn needs_cycles(self) -> bool {
        matches!(self, Self::RandomExcursions | Self::RandomExcursionsVariant)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Ignores case, hyphens and underscores.
impl FromStr for Test {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.replace(['-', '_'], "");
        let found = Self::all().find(|test| test.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| format!("the tests are {}", TESTS.map(|(_, name, _)| name).join(", ")))
    }
}

/// The six lengths, in bits, that sts 2.1.2 lets a user adjust. The defaults are its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameters {
    /// M, of a block.
    pub block_frequency: usize,
    /// m, of a template.
    pub non_overlapping_template: usize,
    /// m, of the run of ones.
    pub overlapping_template: usize,
    /// m, of the shorter patterns.
    pub approximate_entropy: usize,
    /// m, of the longest patterns.
    pub serial: usize,
    /// M, of a block.
    pub linear_complexity: usize,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            block_frequency: 128,
            non_overlapping_template: 9,
            overlapping_template: 9,
            approximate_entropy: 10,
            serial: 16,
            linear_complexity: 500,
        }
    }
}

impl Parameters {
    /// Each parameter's test, flag and value, and its least and greatest value.
    fn table(&self) -> [(Test, &'static str, usize, [usize; 2]); 6] {
        [
            (Test::BlockFrequency, "block-frequency", self.block_frequency, [2, LONGEST as usize]),
            (Test::NonOverlappingTemplate, "non-overlapping-template", self.non_overlapping_template, [2, 21]),
            (Test::OverlappingTemplate, "overlapping-template", self.overlapping_template, [2, 21]),
            (Test::ApproximateEntropy, "approximate-entropy", self.approximate_entropy, [1, 24]),
            (Test::Serial, "serial", self.serial, [2, 25]),
            (Test::LinearComplexity, "linear-complexity", self.linear_complexity, [8, 1 << 20]),
        ]
    }

    /// Each parameter's test, the name of its flag, and its value.
    pub fn flags(&self) -> [(Test, &'static str, usize); 6] {
        self.table().map(|(test, flag, value, _)| (test, flag, value))
    }
}

/// How much input there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// This many bits.
    Bits(u64),
    /// A pipe, which may end anywhere or never.
    Unknown,
    /// A generator.
    Endless,
}

/// What to run. What is left out is chosen to suit the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The bits in a sequence.
    pub length: Option<u64>,
    /// The number of sequences.
    pub sequences: Option<u64>,
    /// The tests.
    pub tests: BTreeSet<Test>,
    /// Their parameters.
    pub parameters: Parameters,
}

impl Default for Request {
    fn default() -> Self {
        Self { length: None, sequences: None, tests: Test::all().collect(), parameters: Parameters::default() }
    }
}

impl Request {
    /// Says what is wrong with it, by the names of the flags.
    pub fn check(&self) -> Result<(), String> {
        let within = |flag: &str, value: u64, [least, most]: [u64; 2]| match value {
            _ if (least..=most).contains(&value) => Ok(()),
            _ => Err(format!("--{flag} is {value}, but must be from {least} to {most}")),
        };
        within("length", self.length.unwrap_or(USUAL_LENGTH), [SHORTEST, LONGEST])?;
        within("sequences", self.sequences.unwrap_or(1), [1, 1 << 32])?;
        for (_, flag, value, limits) in self.parameters.table() {
            within(flag, value as u64, limits.map(|limit| limit as u64))?;
        }
        if self.tests.is_empty() { Err("no test was chosen".into()) } else { Ok(()) }
    }

    /// The length and the greatest number of sequences that it takes of such an input.
    pub fn shape(&self, extent: Extent) -> (u64, u64) {
        let length = self.length.unwrap_or(match extent {
            Extent::Bits(bits) => (bits / self.sequences.unwrap_or(1)).clamp(SHORTEST, USUAL_LENGTH),
            _ => USUAL_LENGTH,
        });
        let sequences = self.sequences.unwrap_or(match extent {
            Extent::Bits(bits) => bits / length,
            Extent::Unknown => (MOST_OF_A_PIPE.0 / length).min(MOST_OF_A_PIPE.1),
            Extent::Endless => USUAL_SEQUENCES,
        });
        (length, sequences.max(1))
    }

    /// About how many bytes each thread takes for sequences of `length` bits.
    pub fn memory(&self, length: u64) -> u64 {
        let Parameters { non_overlapping_template, approximate_entropy, serial, .. } = self.parameters;
        let spectrum = if self.tests.contains(&Test::Fft) { PeakCounter::memory(length as usize) as u64 } else { 0 };
        spectrum + length + (24 << serial.max(approximate_entropy + 1).max(non_overlapping_template))
    }
}
