//! One test on one string of bits, with Paranoid's choice of parameters for its length.

use std::sync::OnceLock;

use dashu_int::UBig;
use rngcrush_core::PValue;
use rngcrush_math::bits::{Excursions, PatternCounter, aperiodic_templates, window};
use rngcrush_math::spectrum::{PeakCounter, PeakScratch};

use super::balance::{LEAST_SQUARES, Patterns, Squares};
use super::bias::{LEAST_NUMBERS, find_bias};
use super::{Distinguisher, Numbers, Plan, Rule, Test, linear};
use crate::nist::blocks::{LongestRun, MATRIX_BITS, OverlappingTemplate, block_frequency};
use crate::nist::patterns::{TEMPLATE_BLOCKS, non_overlapping_templates};
use crate::nist::value::{Value, both_normal_tails};
use crate::nist::{counts, walks};

/// The most bytes that the Fourier transform may take.
pub(super) const SPECTRUM_MEMORY: usize = 160 << 20;

/// Blocks this far apart begin at the same bit of an output, for outputs of 12, 20, 24, 28, 40, 48, 56 or 60 bits.
const STRIDE: usize = 1680;
/// The bits in each of those blocks.
const STRIDED_BLOCK: usize = 256;

/// One statistic of a test.
#[derive(Clone)]
pub(super) struct Measured {
    pub name: String,
    pub value: Value,
    pub remark: Option<String>,
    /// If not, the remark says why.
    pub is_judged: bool,
    pub distinguisher: Option<Distinguisher>,
}

impl Measured {
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), value, remark: None, is_judged: true, distinguisher: None }
    }

    /// The same, with what `search` finds if it is unusual.
    pub fn explained(self, rule: &Rule, search: impl FnOnce() -> Option<Distinguisher>) -> Self {
        let is_unusual = self.value.safe.value() < rule.repeat_below.max(rule.fail_below);
        Self { distinguisher: is_unusual.then(search).flatten(), ..self }
    }

    fn judged_from(self, sound_length: usize, length: usize) -> Self {
        if length >= sound_length {
            return self;
        }
        Self { remark: Some(format!("its law needs {sound_length} bits")), is_judged: false, ..self }
    }
}

/// A value whose law is exact.
pub(super) fn exact(statistic: f64, p: PValue) -> Value {
    Value { statistic, p, corrected: None, safe: p, likely: p }
}

impl Value {
    /// A value of NIST's, where Paranoid does not repeat its slip.
    pub(super) fn without_slip(self) -> Self {
        Self { p: self.deciding(), corrected: None, ..self }
    }
}

/// What the tests see. Threads can share it.
pub(super) struct Sample<'a> {
    bits: &'a [u64],
    length: usize,
    /// The bits in an output, if that is known.
    width: Option<usize>,
    numbers: Option<&'a Numbers>,
    rule: &'a Rule,
    patterns: OnceLock<Patterns>,
    squares: OnceLock<Vec<Squares>>,
}

impl<'a> Sample<'a> {
    pub fn new((bits, length): (&'a [u64], usize), plan: &'a Plan) -> Self {
        let width = plan.layout.width.filter(|&width| width > 0).map(|width| width as usize);
        Self {
            bits,
            length,
            width,
            numbers: plan.numbers,
            rule: &plan.rule,
            patterns: OnceLock::new(),
            squares: OnceLock::new(),
        }
    }

    /// The test's statistics, or how much data it needs.
    pub fn measure(&self, test: Test) -> Result<Vec<Measured>, String> {
        let Self { bits, length, rule, .. } = *self;
        let least = least_bits(test);
        if length < least {
            return Err(format!("needs {least} bits ({} bytes), and has {length}", least.div_ceil(8)));
        }
        let only = |value| vec![Measured::new("result", value)];
        let patterns = || self.patterns.get_or_init(|| Patterns::of(bits, length));
        let squares = || self.squares.get_or_init(|| Squares::at_every_size(bits, length)).iter();
        let numbers = || self.numbers.ok_or("needs a list of numbers");
        Ok(match test {
            Test::Frequency => only(counts::frequency(bits, length)),
            Test::BlockFrequency => only(block_frequency(bits, length, (length / 100 + 1).next_power_of_two().max(20))),
            Test::Runs => only(counts::runs(bits, length).without_slip()),
            Test::LongestRuns => only(LongestRun::new(length).value_by(bits, length, Some(longest_run_table(length)))),
            Test::BinaryMatrixRank => only(linear::small_ranks(bits, length)),
            Test::Spectral => vec![spectral(bits, length).judged_from(1000, length)],
            Test::NonOverlappingTemplateMatching => templates(bits, length),
            Test::OverlappingTemplateMatching => {
                let template = OverlappingTemplate::new(9);
                let value = template.value(bits, length, &mut Vec::new()).without_slip();
                vec![Measured::new("result", value).judged_from(template.sound_length() as usize, length)]
            }
            Test::Universal => only(universal(bits, length)),
            Test::LinearComplexity(block) => linear::block_complexities(bits, length, block),
            Test::Serial => patterns().serial.clone(),
            Test::ApproximateEntropy => patterns().entropy.clone(),
            Test::RandomWalk => random_walk(bits, length),
            Test::LargeBinaryMatrixRank => linear::large_ranks(bits, length, rule),
            Test::LinearComplexityScatter(step, most) => vec![linear::scatter(bits, length, (step, most), rule)],
            Test::FindBias(block) => {
                vec![self.bias(block, block)]
            }
            Test::StridedBias => {
                let odd_width = self.width.filter(|&width| !STRIDE.is_multiple_of(width) && !width.is_power_of_two());
                vec![self.bias(STRIDED_BLOCK, odd_width.map_or(STRIDE, |width| STRIDED_BLOCK.next_multiple_of(width)))]
            }
            Test::BlockFrequencies => squares().map(Squares::too_uneven).collect(),
            Test::Evenness => squares().filter_map(Squares::too_even).chain(patterns().evenness.clone()).collect(),
            Test::NumberRange => vec![numbers()?.range()?],
            Test::NumberBias => vec![numbers()?.bias(rule)?],
            Test::NumberRepeats => vec![numbers()?.repeats()?],
        })
    }

    /// FindBias on blocks that begin `stride` bits apart.
    fn bias(&self, block: usize, stride: usize) -> Measured {
        let limbs =
            |i: usize| (0..block / 64).map(move |limb| window(self.bits, i * stride + 64 * limb).reverse_bits());
        find_bias((self.length / stride, limbs), &(UBig::ONE << block), Some(stride), self.rule)
    }
}

fn least_bits(test: Test) -> usize {
    match test {
        Test::LongestRuns => LongestRun::SHORTEST_SEQUENCE,
        Test::BinaryMatrixRank => 38 * MATRIX_BITS,
        Test::OverlappingTemplateMatching => OverlappingTemplate::BLOCK,
        Test::Universal => 387_840,
        Test::LinearComplexity(block) => 200 * block,
        Test::LargeBinaryMatrixRank => 64 * 64,
        Test::LinearComplexityScatter(step, _) => (2 * step).max(100),
        Test::FindBias(block) => LEAST_NUMBERS * block,
        Test::StridedBias => LEAST_NUMBERS * STRIDE,
        Test::Evenness => 8 * LEAST_SQUARES,
        _ if test.needs_numbers() => 0,
        _ => 100,
    }
}

/// Paranoid has four decimals, and NIST's wrong ones for the largest blocks.
fn longest_run_table(length: usize) -> &'static [f64] {
    match length {
        ..6272 => &[0.2148, 0.3672, 0.2305, 0.1875],
        6272..750_000 => &[0.1174, 0.2430, 0.2493, 0.1752, 0.1027, 0.1124],
        _ => &LongestRun::NISTS,
    }
}

/// Takes all the bits if their transform fits in memory, and otherwise as many as are quick to transform.
fn spectral(bits: &[u64], length: usize) -> Measured {
    let multiples = |factor: usize, of: usize| (0..12).map(move |power| of * factor.pow(power));
    let odd_parts = multiples(5, 1).flat_map(|fives| multiples(3, fives)).filter(|&odd| odd < 1 << 12);
    let lengths = odd_parts.flat_map(|odd| (1..26).map(move |power| odd << power)).chain([length]);
    let fits = |&taken: &usize| taken <= length && PeakCounter::memory(taken) <= SPECTRUM_MEMORY;
    let taken = lengths.filter(fits).max().expect("two bits fit");
    let value = counts::spectral(bits, taken, &PeakCounter::new(taken), &mut PeakScratch::default());
    // Unlike NIST, Paranoid expects 95% of a whole number of frequencies.
    let p =
        both_normal_tails((value.statistic - 0.95 * (taken / 2) as f64) / (taken as f64 * 0.95 * 0.05 / 4.0).sqrt());
    let remark = (taken < length).then(|| format!("on {taken} of {length} bits"));
    Measured { remark, ..Measured::new("result", Value { p, ..value }) }
}

/// Paranoid writes a template as a number, so its last bit comes first.
fn templates(bits: &[u64], length: usize) -> Vec<Measured> {
    let steps = [64, 256, 1024, 2048, 4096, 8192, 16384, 32768];
    let width = 2 + steps.partition_point(|&step| step <= length / TEMPLATE_BLOCKS);
    let written: Vec<_> = aperiodic_templates(width).collect();
    let patterns: Vec<_> =
        written.iter().map(|number| number.reverse_bits() >> (usize::BITS as usize - width)).collect();
    let mut counter = PatternCounter::default();
    let values = non_overlapping_templates((bits, length), (&patterns, width), &mut counter);
    written
        .iter()
        .zip(values)
        .map(|(number, value)| Measured::new(format!("template '{number:0width$b}'"), value))
        .collect()
}

/// Paranoid's blocks always have 6 bits. The corrected p-value has the width that the standard gives for the length.
fn universal(bits: &[u64], length: usize) -> Value {
    let narrow = counts::universal_at(bits, length, 6);
    match counts::universal_width(length) {
        Some(width @ 7..) => {
            let right = counts::universal_at(bits, length, width);
            Value { corrected: Some(right.p), safe: right.safe, likely: right.likely, ..narrow }
        }
        _ => narrow,
    }
}

fn random_walk(bits: &[u64], length: usize) -> Vec<Measured> {
    let [forward, reverse] = walks::cumulative_sums(bits, length);
    let mut measured =
        vec![Measured::new("cumulative sums forward", forward), Measured::new("cumulative sums reverse", reverse)];
    let walk = Excursions::of(bits, length);
    if walk.cycles() >= walks::LEAST_CYCLES {
        let plain = |x| Measured::new(format!("random excursions {x}"), walks::excursions(&walk, length, x));
        let variant = |x| Measured::new(format!("random excursions variant {x}"), walks::excursions_variant(&walk, x));
        measured.extend(walks::states(4).map(plain).chain(walks::states(Excursions::REACH).map(variant)));
    }
    measured
}
