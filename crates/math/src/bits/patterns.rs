//! Counts of overlapping patterns.

use std::ops::Range;

use super::{funnel, leading_mask, window};
use crate::dispatch;

/// Narrower patterns are counted at this width and then shortened: in a smaller table, counts wait on each other.
const NARROWEST: usize = 9;

/// Counts how often each pattern of some width occurs. Patterns are numbers whose top bit comes first.
///
/// The plain way adds to one counter for each bit. This counts patterns three bits wider at every fourth bit, in
/// bytes, and sums that table down. If a byte overflows, as it will on poor data, the stretch is counted plainly.
#[derive(Clone, Debug, Default)]
pub struct PatternCounter {
    counts: Vec<u32>,
    at_fourths: Vec<u8>,
    at_halves: Vec<u16>,
}

impl PatternCounter {
    /// The counts of the patterns of `width` bits, at most 28, that start in `starts`.
    pub fn count(&mut self, bits: &[u64], starts: Range<usize>, width: usize) -> &mut [u32] {
        assert!(width <= 28, "patterns of {width} bits are too many to count");
        let counted = width.max(NARROWEST);
        self.counts.clear();
        self.counts.resize(1 << counted, 0);
        // On fair bits a byte then counts to 32 on average.
        let stretch = 1024 << counted;
        for start in starts.clone().step_by(stretch) {
            let end = starts.end.min(start + stretch);
            let groups = (end - start) / 32;
            let quick = end - start >= 1 << counted && self.add_by_fourths(bits, start, groups, counted);
            self.add_plainly(bits, if quick { start + 32 * groups } else { start }..end, counted);
        }
        (width..counted).fold(&mut self.counts[..], |counts, _| shorten_patterns(counts))
    }

    /// The counts of the `length` patterns of `width` bits in a ring made of the first `length` bits.
    pub fn count_cyclic(&mut self, bits: &[u64], length: usize, width: usize) -> &mut [u32] {
        assert!((1..=length).contains(&width), "a ring of {length} bits has no patterns of {width} bits");
        let last = length - width + 1;
        let seam = window(bits, last) & leading_mask(width - 1) | bits[0] >> (width - 1);
        let counts = self.count(bits, 0..last, width);
        for start in 0..width - 1 {
            counts[(seam << start >> (64 - width)) as usize] += 1;
        }
        counts
    }

    fn add_plainly(&mut self, bits: &[u64], starts: Range<usize>, width: usize) {
        for start in starts.clone().step_by(32) {
            let word = window(bits, start);
            for shift in 0..(starts.end - start).min(32) {
                self.counts[(word << shift >> (64 - width)) as usize] += 1;
            }
        }
    }

    /// Adds the patterns that start in `groups` groups of 32 bits, unless a byte overflows.
    fn add_by_fourths(&mut self, bits: &[u64], start: usize, groups: usize, width: usize) -> bool {
        let mask = (8 << width) - 1;
        self.at_fourths.clear();
        self.at_fourths.resize(mask + 1, 0);
        self.at_halves.resize(2 << width, 0);
        let (fourths, halves) = (&mut self.at_fourths[..=mask], &mut self.at_halves[..]);
        dispatch!(_ => {
            for group in 0..groups {
                let word = window(bits, start + 32 * group) >> (33 - width);
                for shift in [28, 24, 20, 16, 12, 8, 4, 0] {
                    let count = &mut fourths[(word >> shift) as usize & mask];
                    *count = count.wrapping_add(1);
                }
            }
            let (size, mut total) = (halves.len(), 0u32);
            let quarters = [&fourths[..size], &fourths[size..][..size], &fourths[2 * size..][..size], &fourths[3 * size..][..size]];
            let neighbours = &fourths.as_chunks::<4>().0[..size];
            for i in 0..size {
                let four = u32::from_le_bytes(neighbours[i]);
                let pairs = (four & 0x00ff_00ff) + (four >> 8 & 0x00ff_00ff);
                let beginning = (pairs + (pairs >> 16)) as u16;
                let [a, b, c, d] = quarters;
                halves[i] = beginning + u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]);
                total = total.wrapping_add(beginning.into());
            }
            if total != 8 * groups as u32 {
                return false;
            }
            let (low, high) = halves.split_at(size / 2);
            let terms = halves.as_chunks::<2>().0.iter().zip(low).zip(high);
            for (count, ((&[zero, one], &low), &high)) in self.counts.iter_mut().zip(terms) {
                *count += u32::from(zero + one + low + high);
            }
            true
        })
    }
}

/// Turns counts of patterns into the counts of those patterns without their last bit, in the first half of the slice.
pub fn shorten_patterns(counts: &mut [u32]) -> &mut [u32] {
    let half = counts.len() / 2;
    dispatch!(_ => {
        for start in (0..half / 16 * 16).step_by(16) {
            let longer: [u32; 32] = *counts[2 * start..].first_chunk().expect("within the counts");
            for (count, [zero, one]) in counts[start..start + 16].iter_mut().zip(longer.as_chunks::<2>().0) {
                *count = zero + one;
            }
        }
    });
    for i in half / 16 * 16..half {
        counts[i] = counts[2 * i] + counts[2 * i + 1];
    }
    &mut counts[..half]
}

/// The patterns of `width` bits that cannot overlap themselves, in rising order.
pub fn aperiodic_templates(width: usize) -> impl Iterator<Item = usize> {
    (0..1 << width).filter(move |pattern| (1..width).all(|end| pattern >> (width - end) != pattern & ((1 << end) - 1)))
}

/// Makes `marks` the string whose bit `i` is set if the `count` bits from bit `i` are all ones; `1 <= count <= 64`.
pub fn mark_ones_in_a_row(bits: &[u64], count: usize, marks: &mut Vec<u64>) {
    marks.clear();
    marks.extend(bits);
    marks.push(0);
    let marks = &mut marks[..];
    let mut known = 1;
    while known < count {
        let step = known.min(count - known);
        dispatch!(_ => for i in 0..marks.len() - 1 {
            marks[i] &= funnel(marks[i], marks[i + 1], step);
        });
        known += step;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    fn naive(bits: &[bool], starts: Range<usize>, width: usize) -> Vec<u32> {
        let mut counts = vec![0; 1 << width];
        for start in starts {
            counts[(0..width).fold(0, |pattern, i| 2 * pattern + usize::from(bits[(start + i) % bits.len()]))] += 1;
        }
        counts
    }

    #[test]
    fn counts_agree_with_the_definition() {
        let mut counter = PatternCounter::default();
        for (length, width) in [(100, 1), (100, 16), (511, 9), (1001, 3), (70_003, 16), (600_001, 9)] {
            let random = random_bits(10, length);
            let stuck = (0..length).map(|i| random[i] || i % 50_000 < 2000).collect();
            for sequence in [random.clone(), stuck] {
                let bits = packed(sequence.iter().copied().chain([true; 70]));
                let starts = 37..length - width + 1;
                let (inner, ring) = (naive(&sequence, starts.clone(), width), naive(&sequence, 0..length, width));
                for_each_level(|_| {
                    assert!(counter.count(&bits, starts.clone(), width) == inner, "{length} {width}");
                    assert!(counter.count_cyclic(&bits, length, width) == ring, "{length} {width}");
                });
            }
        }
    }

    /// The numbers of unbordered binary words, OEIS A003000.
    #[test]
    fn aperiodic_templates_are_the_unbordered_words() {
        let counts: Vec<_> = (2..=12).map(|width| aperiodic_templates(width).count()).collect();
        assert_eq!(counts, [2, 4, 6, 12, 20, 40, 74, 148, 284, 568, 1116]);
        assert!(aperiodic_templates(3).eq([0b001, 0b011, 0b100, 0b110]));
    }

    #[test]
    fn marks_agree_with_the_definition() {
        let random = random_bits(11, 4 * 1600);
        let sequence: Vec<_> = random.chunks(4).map(|four| four.contains(&true)).collect();
        for count in [1, 2, 9, 21, 33] {
            let starts = 0..sequence.len() + 64;
            let expected = packed(starts.map(|i| sequence.get(i..i + count).is_some_and(|run| !run.contains(&false))));
            let mut marks = Vec::new();
            for_each_level(|_| {
                mark_ones_in_a_row(&packed(sequence.clone()), count, &mut marks);
                assert_eq!(marks, expected);
            });
        }
    }
}
