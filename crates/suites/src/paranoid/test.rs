//! The tests, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A test with its parameters. It displays as Paranoid names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "`meaning` describes each")]
pub enum Test {
    Frequency,
    BlockFrequency,
    Runs,
    LongestRuns,
    BinaryMatrixRank,
    Spectral,
    NonOverlappingTemplateMatching,
    OverlappingTemplateMatching,
    Universal,
    /// With the bits in a block.
    LinearComplexity(usize),
    Serial,
    ApproximateEntropy,
    RandomWalk,
    LargeBinaryMatrixRank,
    /// With the step, and the most bits in a sequence.
    LinearComplexityScatter(usize, usize),
    /// With the bits in a block.
    FindBias(usize),
    BlockFrequencies,
    Evenness,
    StridedBias,
    /// Only for a list of numbers.
    NumberRange,
    /// Only for a list of numbers.
    NumberBias,
    /// Only for a list of numbers.
    NumberRepeats,
}

impl Test {
    /// Paranoid's tests in its order, and then ours.
    pub const ALL: [Self; 30] = [
        Self::Frequency,
        Self::BlockFrequency,
        Self::Runs,
        Self::LongestRuns,
        Self::BinaryMatrixRank,
        Self::Spectral,
        Self::NonOverlappingTemplateMatching,
        Self::OverlappingTemplateMatching,
        Self::Universal,
        Self::LinearComplexity(512),
        Self::LinearComplexity(1024),
        Self::LinearComplexity(2048),
        Self::LinearComplexity(4096),
        Self::Serial,
        Self::ApproximateEntropy,
        Self::RandomWalk,
        Self::LargeBinaryMatrixRank,
        Self::LinearComplexityScatter(32, 100_000),
        Self::LinearComplexityScatter(64, 50_000),
        Self::LinearComplexityScatter(128, 40_000),
        Self::FindBias(256),
        Self::FindBias(384),
        Self::FindBias(512),
        Self::FindBias(1024),
        Self::BlockFrequencies,
        Self::Evenness,
        Self::StridedBias,
        Self::NumberRange,
        Self::NumberBias,
        Self::NumberRepeats,
    ];

    /// The tests in a list such as `Runs,FindBias[256]`. A name without parameters stands for all that have it.
    pub fn parse_list(list: &str) -> Result<Vec<Self>, String> {
        let mut in_brackets = false;
        let names = list.split(|letter| {
            in_brackets = letter == '[' || in_brackets && letter != ']';
            letter == ',' && !in_brackets
        });
        let names: Vec<_> = names.map(|name| name.replace(' ', "")).collect();
        let is_called = |test: &Self, name: &str| {
            [test.to_string(), test.family()].iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(unknown) = names.iter().find(|name| !Self::ALL.iter().any(|test| is_called(test, name))) {
            let known = Self::ALL.map(|test| test.to_string()).join(", ");
            return Err(format!("no test is called `{unknown}`; the tests are {known}"));
        }
        Ok(Self::ALL.into_iter().filter(|test| names.iter().any(|name| is_called(test, name))).collect())
    }

    fn family(self) -> String {
        format!("{self:?}").chars().take_while(char::is_ascii_alphabetic).collect()
    }

    /// What its failure says about a source.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Frequency => "ones and zeros are not equally common",
            Self::BlockFrequency | Self::BlockFrequencies => "the share of ones varies too much from block to block",
            Self::Runs => "the bits change too often or too seldom",
            Self::LongestRuns => "runs of ones are too long or too short",
            Self::BinaryMatrixRank => "nearby bits are linearly related",
            Self::Spectral => "some frequencies stand out",
            Self::NonOverlappingTemplateMatching => "a short pattern is too common or too rare",
            Self::OverlappingTemplateMatching => "nine ones in a row are too common or too rare",
            Self::Universal => "the data can be compressed",
            Self::LinearComplexity(_) => "blocks obey a short linear recurrence",
            Self::Serial | Self::ApproximateEntropy => "the last few bits help to predict the next",
            Self::RandomWalk => "the running sum of the bits strays too far, or returns in the wrong way",
            Self::LargeBinaryMatrixRank => "some bits are XORs of others, as in a linear generator",
            Self::LinearComplexityScatter(..) => "a bit of each word obeys a linear recurrence",
            Self::FindBias(_) | Self::StridedBias | Self::NumberBias => {
                "a multiple of the numbers is biased, as in a congruential generator"
            }
            Self::Evenness => "the output is too even, as from a generator that has used much of its period",
            Self::NumberRange => "the numbers do not fill their range evenly; if they are below a modulus, state it",
            Self::NumberRepeats => "a number comes again too soon, as when a nonce is reused",
        }
    }

    /// Whether it takes a list's numbers, rather than bits.
    pub fn needs_numbers(self) -> bool {
        matches!(self, Self::NumberRange | Self::NumberBias | Self::NumberRepeats)
    }

    /// Whether it looks only at the start of a long stream.
    pub(super) fn takes_only_the_start(self) -> bool {
        self.needs_numbers() || matches!(self, Self::LargeBinaryMatrixRank | Self::LinearComplexityScatter(..))
    }

    /// Whether its law rests on a fitted constant, or ignores a dependence. Summed over many parts, that would tell.
    pub(super) fn is_approximate(self) -> bool {
        use Test::*;
        matches!(self, Spectral | Universal | ApproximateEntropy | RandomWalk | NonOverlappingTemplateMatching)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").replace('(', "[").replace(')', "]").replace(' ', ""))
    }
}
