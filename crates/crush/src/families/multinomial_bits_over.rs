use std::f64::consts::PI;

use rngcrush_core::{Cuts, PValue, ReadError, Statistic, Stream, Tails, share_out};
use rngcrush_math::bits::{PatternCounter, pack, window};
use rngcrush_math::duplicates::HashPartition;
use rngcrush_math::{dispatch, laws};

use crate::bit_blocks::{field, seconds};
use crate::cells::{self, Collisions};
use crate::family::{parameters, with_corrections};
use crate::goodness::{self, total};
use crate::{Demand, Family, Words};

/// The overlapping serial test on bits (Good, 1953; TestU01's `smultin_MultinomialBitsOver`).
///
/// A replication sets `n` bits in a circle, and takes the `n` patterns of `l` successive bits as points in 2^`l` cells.
///
/// - Where points are many, the statistic is Pearson's for their counts, less Pearson's for the patterns of `l` − 1 bits.
///   Its law is close to chi-square with 2^(`l` − 1) degrees of freedom; replications are judged by Anderson-Darling.
/// - Where they are `sparse`, it is the total of collisions. TestU01 takes that as Poisson, but a collision goes on at
///   the next bit with chance 1/2, so the variance is three times the mean. The corrected law is Pólya-Aeppli's.
#[derive(Clone, Copy, Debug)]
pub struct MultinomialBitsOver {
    /// Replications.
    pub reps: u64,
    /// Bits in a replication: a multiple of `s`.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a pattern: from 2 to 24, or to 48 where points are sparse.
    pub l: usize,
    /// Whether cells outnumber points, and collisions are counted.
    pub sparse: bool,
}
parameters!(MultinomialBitsOver: reps, n, r, s, l, sparse);

/// Points that one thread turns into cells at a time.
const STRETCH: usize = 1 << 16;
/// Points that start in one group are cut from one window, which leaves 48 bits for a pattern.
const GROUP: usize = 16;
const BATCH: usize = 64 * GROUP;

impl MultinomialBitsOver {
    /// The words of a replication, and how many of its first words close the circle.
    fn words(&self) -> (u64, usize) {
        let s = u64::from(field(self.r, self.s).s);
        let (words, closing) = (self.n / s, (self.l - 1).div_ceil(s as usize));
        let longest = if self.sparse { 64 - GROUP } else { 24 };
        let valid = (2..=longest).contains(&self.l) && self.n.is_multiple_of(s) && words > closing as u64;
        assert!(valid, "{self:?}: l must be from 2 to {longest}, and n a multiple of s that exceeds a pattern's words");
        (words, closing)
    }

    fn cells(&self) -> f64 {
        (self.l as f64).exp2()
    }

    fn collisions(&self, stream: &mut Stream) -> Result<Statistic, ReadError> {
        let ((words, closing), n) = (self.words(), self.n as usize);
        let (mut collisions, mut bits, mut sum) = (Collisions::new(stream, self.n), Vec::new(), 0);
        for _ in 0..self.reps {
            let words = stream.read(words as usize)?;
            pack(&[words, &words[..closing]].concat(), field(self.r, self.s), &mut bits);
            share_out(&mut collisions.partitions, n.div_ceil(STRETCH), |partition, job| {
                throw(&bits, job * STRETCH, n.min((job + 1) * STRETCH), self.l, partition);
            });
            sum += collisions.take();
        }
        // TestU01 passes s where the length of a point belongs, which lowers the mean for short strings.
        let mean = cells::mean_overlapping_collisions(self.n, self.s, self.cells());
        Ok(goodness::poisson(self.statistics()[0], sum, self.reps as f64 * mean))
    }

    /// How often each pattern occurs in the next circle.
    fn pattern_counts(&self, stream: &mut Stream) -> Result<Vec<u64>, ReadError> {
        let (words, closing) = self.words();
        let start = || (PatternCounter::default(), Vec::new(), vec![0u64; 1 << self.l]);
        let add = |(counter, bits, sums): &mut (PatternCounter, Vec<u64>, Vec<u64>), words: &[u32]| {
            pack(words, field(self.r, self.s), bits);
            let counts = counter.count(bits, 0..(words.len() - closing) * self.s as usize, self.l);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += u64::from(*count));
        };
        let first = stream.peek(closing)?.to_vec();
        let cuts = Cuts::samples(words - closing as u64, 1).overlapping(closing);
        let (mut states, _) = stream.pieces(cuts, start, |state, mut piece| {
            add(state, piece.read(piece.remaining() as usize)?);
            Ok(())
        })?;
        add(&mut states[0], &[stream.read(closing)?, &first].concat());
        Ok(total(states.into_iter().map(|(_, _, sums)| sums)))
    }

    /// The difference of Pearson's statistics, stretched to the variance of its chi-square law (Read and Cressie, 1988).
    fn chi_square(&self, stream: &mut Stream) -> Result<f64, ReadError> {
        // That difference is the sum, over shorter patterns, of the squared imbalance of the bit that follows.
        let imbalance = |&[zero, one]: &[u64; 2]| u128::from(zero.abs_diff(one)).pow(2);
        let squares: u128 = self.pattern_counts(stream)?.as_chunks().0.iter().map(imbalance).sum();
        let (degrees, n) = (self.cells() / 2.0, self.n as f64);
        Ok(degrees - 1.0 + (squares as f64 * degrees / n - (degrees - 1.0)) / (1.0 - 1.0 / n).sqrt())
    }

    fn evenness(&self, stream: &mut Stream) -> Result<Statistic, ReadError> {
        let values = (0..self.reps).map(|_| self.chi_square(stream)).collect::<Result<Vec<_>, _>>()?;
        let p = |value: f64| laws::chi_square(self.cells() / 2.0, value.max(0.0));
        let name = self.statistics()[0];
        Ok(match values[..] {
            [value] => Statistic::new(name, value, p(value), Tails::Both),
            _ => {
                let mut uniforms: Vec<f64> = values.iter().map(|&value| p(value).complement().value()).collect();
                goodness::anderson_darling(name, &mut uniforms)
            }
        })
    }
}

/// Adds the patterns of `width` bits that start at bits `start..end`.
fn throw(bits: &[u64], start: usize, end: usize, width: usize, partition: &mut HashPartition) {
    let mut patterns = [0; BATCH];
    for first in (start..end).step_by(BATCH) {
        let count = BATCH.min(end - first);
        dispatch!(_ => for (index, group) in patterns.as_chunks_mut::<GROUP>().0[..count.div_ceil(GROUP)].iter_mut().enumerate() {
            let window = window(bits, first + index * GROUP);
            for (shift, pattern) in group.iter_mut().enumerate() {
                *pattern = window << shift >> (64 - width);
            }
        });
        partition.add(&patterns[..count]);
    }
}

impl Family for MultinomialBitsOver {
    fn meaning(&self) -> &'static str {
        if self.sparse {
            "long bit patterns repeat too often or too seldom"
        } else {
            "bit patterns are unevenly spread"
        }
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![match (self.sparse, self.reps) {
            (true, _) => "collisions",
            (false, 1) => "chi-square",
            (false, _) => "Anderson-Darling",
        }]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.words().0;
        let (memory, nanoseconds_a_bit) = if self.sparse {
            ((Collisions::BYTES_A_POINT + 1) * self.n, 2.0)
        } else {
            ((8 << 20) + (24 << self.l), 0.15)
        };
        Demand { words: Words::Exactly(words), memory, seconds: seconds(words, self.s, nanoseconds_a_bit) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let statistic = if self.sparse { self.collisions(stream)? } else { self.evenness(stream)? };
        Ok(with_corrections(self, [statistic]))
    }

    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        if self.sparse {
            let mean = cells::mean_collisions(self.n, self.cells());
            return Some(laws::polya_aeppli(self.reps as f64 * mean, 0.5, value as u64));
        }
        // The imbalances are close to normal, and move in steps of 2.
        let (degrees, value) = (self.cells() / 2.0, value.max(0.0));
        let ln_chance = degrees / 2.0 * (2.0 * degrees / (PI * self.n as f64)).ln() - value / 2.0;
        goodness::not_too_even(laws::chi_square(degrees, value), ln_chance).filter(|_| self.reps == 1)
    }
}
