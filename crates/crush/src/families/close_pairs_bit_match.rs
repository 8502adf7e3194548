use std::f64::consts::LN_2;

use rngcrush_core::{Cuts, PValue, Piece, ReadError, Statistic, Stream, Tails};
use rngcrush_math::sort::Sorter;
use rngcrush_math::{dispatch, laws};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The most leading bits that two points share in every coordinate (L'Ecuyer and Simard, 2007).
///
/// Each replication has `n` points of `t` words. The statistic is the longest match of any pair in any replication. Its
/// law takes the pairs as independent, which holds for large `n`.
#[derive(Clone, Copy, Debug)]
pub struct ClosePairsBitMatch {
    /// Replications.
    pub reps: u64,
    /// Points in each replication, at least 2.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Dimensions.
    pub t: u32,
}
parameters!(ClosePairsBitMatch: reps, n, r, t);

const NAME: &str = "longest match";

/// TestU01 compares this many bits of two real numbers, so it is the match of two equal points.
const EQUAL_POINTS: u32 = 128;

/// What one replication finds.
struct Matches {
    longest: u32,
    /// Points that equal an earlier one.
    repeats: u64,
}

#[derive(Default)]
struct Scratch {
    words: Vec<u32>,
    keys: Vec<u64>,
    sorter: Sorter,
}

impl ClosePairsBitMatch {
    /// With the bits of its coordinates interleaved, a point's best match is next to it in sorted order.
    fn longest_match(&self, scratch: &mut Scratch, piece: Piece) -> Result<Matches, ReadError> {
        let (Scratch { words, keys, sorter }, t) = (scratch, self.t as usize);
        words.clear();
        words.reserve(piece.remaining() as usize);
        piece.for_each(t, |more| words.extend(more.iter().map(|word| word << self.r)))?;
        keys.resize(self.n as usize, 0);
        match t {
            2 => dispatch!(_ => fill_keys(keys, words, interleave)),
            4 => dispatch!(_ => fill_keys(keys, words, interleave_four)),
            _ => return Ok(longest_match_in_full(words, t)),
        }
        sorter.sort(keys, 64);
        let least_difference = dispatch!(_ => {
            let mut least = u64::MAX;
            for (a, b) in keys.iter().zip(&keys[1..]) {
                least = least.min(a ^ b);
            }
            least
        });
        Ok(if least_difference == 0 {
            longest_match_in_full(words, t)
        } else {
            Matches { longest: least_difference.leading_zeros() / self.t, repeats: 0 }
        })
    }

    fn pairs(&self) -> f64 {
        self.reps as f64 * self.n as f64 * (self.n - 1) as f64 / 2.0
    }

    fn tail_of_repeats(&self, repeats: u64) -> PValue {
        let mean = self.pairs() * (-f64::from((32 - self.r) * self.t)).exp2();
        laws::discrete(PValue::ONE, laws::poisson_at_least(mean.max(f64::MIN_POSITIVE), repeats))
    }

    /// The probability that no pair matches in `bits` bits.
    fn none_reaches(&self, bits: f64) -> PValue {
        PValue::from_ln(self.pairs() * (-(-bits * f64::from(self.t)).exp2()).ln_1p())
    }
}

#[inline(always)]
fn fill_keys<const T: usize>(keys: &mut [u64], words: &[u32], key: impl Fn([u32; T]) -> u64) {
    for (slot, &point) in keys.iter_mut().zip(words.as_chunks().0) {
        *slot = key(point);
    }
}

/// A perfect shuffle of the bits of two words.
#[inline(always)]
fn interleave([a, b]: [u32; 2]) -> u64 {
    let mut bits = u64::from(a) << 32 | u64::from(b);
    let masks = [0xFFFF_0000, 0xFF00_0000_FF00, 0x00F0_00F0_00F0_00F0, 0x0C0C_0C0C_0C0C_0C0C, 0x2222_2222_2222_2222];
    for (step, mask) in masks.into_iter().enumerate() {
        let swapped = (bits ^ bits >> (16 >> step)) & mask;
        bits ^= swapped | swapped << (16 >> step);
    }
    bits
}

/// The same for the upper halves of four words.
#[inline(always)]
fn interleave_four([a, b, c, d]: [u32; 4]) -> u64 {
    interleave([(interleave([a, c]) >> 32) as u32, (interleave([b, d]) >> 32) as u32])
}

/// Sorts the points in the same order without making keys: the coordinate that differs first decides.
fn longest_match_in_full(words: &[u32], t: usize) -> Matches {
    let shared = |a: &[u32], b: &[u32]| a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)).leading_zeros();
    let mut points: Vec<_> = words.chunks_exact(t).collect();
    points.sort_unstable_by(|a, b| {
        let bit = (1u32 << 31).unbounded_shr(shared(a, b));
        a.iter().map(|word| word & bit).cmp(b.iter().map(|word| word & bit))
    });
    let lengths = points.windows(2).map(|pair| shared(pair[0], pair[1]));
    let repeats = lengths.clone().filter(|&length| length == 32).count() as u64;
    Matches { longest: if repeats > 0 { EQUAL_POINTS } else { lengths.max().unwrap_or(0) }, repeats }
}

impl Family for ClosePairsBitMatch {
    fn meaning(&self) -> &'static str {
        "the closest two points share too many or too few leading bits"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        Demand {
            words: Words::Exactly(self.reps * self.n * u64::from(self.t)),
            memory: (4 << 20) + self.n * (48 + 4 * u64::from(self.t)),
            seconds: (self.reps * self.n) as f64 * 12e-9,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let cuts = Cuts::equal(self.reps, self.n * u64::from(self.t));
        let (_, matches) =
            stream.pieces(cuts, Scratch::default, |scratch, piece| self.longest_match(scratch, piece))?;
        let longest = f64::from(matches.iter().map(|found| found.longest).max().unwrap_or(0));
        let ln_chance = -(longest + 1.0) * f64::from(self.t) * LN_2;
        let longer = if ln_chance.exp() > 1.5 * f64::EPSILON {
            self.none_reaches(longest + 1.0).complement()
        } else {
            PValue::from_ln(ln_chance + self.pairs().ln())
        };
        let statistic = Statistic::new(NAME, longest, laws::discrete(longer.complement(), longer), Tails::Both);
        // One repeated point is only suspect. Their number tells a stream that is stuck from one that was unlucky.
        let corrected = match matches.iter().map(|found| found.repeats).sum() {
            0 => self.corrected(0, longest),
            repeats => Some(self.tail_of_repeats(repeats)),
        };
        let counts = matches.iter().map(|found| found.longest.into()).collect();
        Ok(vec![statistic.corrected(corrected).with_counts(counts)])
    }

    /// TestU01's right tail is the chance of a *longer* match, which is 2^t times too small. It also takes equal words
    /// for equal real numbers, which would be all but impossible.
    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        Some(if value < f64::from(EQUAL_POINTS) {
            let (at_most, at_least) = (self.none_reaches(value + 1.0), self.none_reaches(value).complement());
            // The median can hold most of the law, and TestU01's rule may then put its p-value near 1.
            if at_most > PValue::HALF && at_least > PValue::HALF {
                PValue::HALF
            } else {
                laws::discrete(at_most, at_least)
            }
        } else {
            self.tail_of_repeats(1)
        })
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::Outcome;
    use rngcrush_core::testing::{from_fn, good, good_word};
    use rngcrush_math::simd::for_each_level;

    use super::*;

    #[test]
    fn the_longest_match_is_the_best_of_all_pairs() {
        let streams: [fn(u64) -> u32; 4] =
            [|i| good_word(1, i), |i| good_word(2, i) >> 14, |i| good_word(3, i) & 0xC000_0000, |i| i as u32];
        for (t, word) in (1..=5).flat_map(|t| streams.map(|word| (t, word))) {
            let shared = |a: u64, b: u64| (0..t).map(|i| (word(a * t + i) ^ word(b * t + i)).leading_zeros()).min();
            let best = (0..300).flat_map(|a| (0..a).filter_map(move |b| shared(a, b))).max().unwrap();
            let expected = if best == 32 { EQUAL_POINTS } else { best };
            let test = ClosePairsBitMatch { reps: 1, n: 300, r: 0, t: t as u32 };
            for_each_level(|_| {
                assert_eq!(test.run(&mut Stream::new(from_fn(word), 1)).unwrap()[0].value, Some(expected.into()));
            });
        }
    }

    /// With 16 bits a word, 100 points in two dimensions repeat with chance 4950 / 2^32.
    #[test]
    fn one_repeated_point_is_suspect_and_many_fail() {
        let test = ClosePairsBitMatch { reps: 1, n: 100, r: 16, t: 2 };
        let run = |period| test.run(&mut Stream::new(from_fn(move |i| good_word(1, i % period)), 1)).unwrap().remove(0);
        assert!((run(198).p_corrected.unwrap().value() * 2f64.powi(32) / 4950.0 - 1.0).abs() < 1e-5);
        assert_eq!((run(198).outcome, run(190).outcome), (Outcome::Suspect, Outcome::Fail));
    }

    /// A tail p must come up with a chance of at most p.
    #[test]
    fn the_corrected_tail_is_not_overstated() {
        let test = ClosePairsBitMatch { reps: 1, n: 100, r: 0, t: 4 };
        let mut stream = Stream::new(good(4), 1);
        let (mut plain, mut corrected) = (0, 0);
        for _ in 0..2000 {
            let statistic = test.run(&mut stream).unwrap().remove(0);
            plain += u32::from(statistic.p.unwrap().value() < 0.01);
            corrected += u32::from(statistic.p_corrected.unwrap().value() < 0.01);
        }
        assert!(plain > 100 && (1..=20).contains(&corrected), "{plain} and {corrected} of 2000");
    }
}
