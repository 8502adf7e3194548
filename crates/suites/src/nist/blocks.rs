//! The tests that measure each block of a sequence. All but the first sort the blocks into classes.

use rngcrush_math::bits::{count_ones, mark_ones_in_a_row, runs_of_ones};
use rngcrush_math::gf2::{Shape, linear_complexities, rank_probabilities, ranks};
use rngcrush_math::laws::{bounds, chi_square, ones_in_a_row_masses};

use super::value::Value;

pub(crate) fn count_classes<const CLASSES: usize>(classes: impl IntoIterator<Item = usize>) -> [u64; CLASSES] {
    let mut counts = [0; CLASSES];
    classes.into_iter().for_each(|class| counts[class.min(CLASSES - 1)] += 1);
    counts
}

/// Section 2.2: the squared excesses of ones in the blocks sum to a chi-square variable.
pub(crate) fn block_frequency(bits: &[u64], length: usize, block: usize) -> Value {
    let blocks = length / block;
    let excess = |i: usize| (2 * count_ones(bits, i * block..(i + 1) * block)).abs_diff(block as u64);
    let statistic = (0..blocks).map(|i| excess(i).pow(2)).sum::<u64>() as f64 / block as f64;
    Value::new(statistic, chi_square(blocks as f64, statistic), None, || bounds::chi_square(blocks as f64, statistic))
}

/// Section 2.4: the longest run of ones in each block.
pub(crate) struct LongestRun {
    block: usize,
    /// The longest run that the first class takes.
    shortest: usize,
    chances: Vec<f64>,
}

impl LongestRun {
    pub const SHORTEST_SEQUENCE: usize = 128;
    /// NIST's chances for its largest blocks, which are wrong in the third decimal.
    pub const NISTS: [f64; 7] = [0.0882, 0.2092, 0.2483, 0.1933, 0.1208, 0.0675, 0.0727];

    pub fn new(length: usize) -> Self {
        let (block, shortest, classes) = match length {
            ..6272 => (8, 1, 4),
            6272..750_000 => (128, 4, 6),
            _ => (10_000, 10, 7),
        };
        let at_most = (shortest..shortest + classes - 1).map(|run| ones_in_a_row_masses(block, run + 1, 2)[0]);
        let edges: Vec<_> = [0.0].into_iter().chain(at_most).chain([1.0]).collect();
        Self { block, shortest, chances: edges.windows(2).map(|edge| edge[1] - edge[0]).collect() }
    }

    pub fn value(&self, bits: &[u64], length: usize) -> Value {
        self.value_by(bits, length, (self.chances.len() == 7).then_some(&Self::NISTS))
    }

    /// The same for a program that takes the chances from this table, if any.
    pub fn value_by(&self, bits: &[u64], length: usize, table: Option<&[f64]>) -> Value {
        let (block, classes) = (self.block, self.chances.len());
        let longest = |i: usize| runs_of_ones(bits, i * block..(i + 1) * block).longest as usize;
        let class = |i| longest(i).saturating_sub(self.shortest).min(classes - 1);
        let counts = count_classes::<7>((0..length / block).map(class));
        Value::of_classes(&counts[..classes], &self.chances, table)
    }
}

pub(crate) const MATRIX_BITS: usize = 32 * 32;

/// Section 2.5: 32 × 32 matrices have full rank, one less, or lower still.
pub(crate) fn rank(bits: &[u64], length: usize) -> Value {
    let ranks = ranks(bits, Shape::square(32), length / MATRIX_BITS);
    let chances = rank_probabilities(32, 32);
    let chances = [chances[32], chances[31], 1.0 - chances[32] - chances[31]];
    Value::of_classes(&count_classes::<3>(ranks.into_iter().map(|rank| 32 - rank)), &chances, None)
}

/// Section 2.8: at how many places in each block a run of ones starts.
pub(crate) struct OverlappingTemplate {
    width: usize,
    chances: Vec<f64>,
    /// The compound Poisson approximation that sts 2.1.2 still uses.
    nists: [f64; 6],
}

impl OverlappingTemplate {
    pub const BLOCK: usize = 1032;

    pub fn new(width: usize) -> Self {
        // Clumps of matches are Poisson, and each goes on with chance 1/2. This is Panjer's recursion for their total.
        let clumps = (Self::BLOCK - width + 1) as f64 / f64::from(2 << width);
        let mut nists = [(-clumps).exp(); 6];
        for total in 1..5 {
            let last_clump = |size: usize| size as f64 / f64::from(1 << size) * nists[total - size];
            nists[total] = clumps / total as f64 * (1..=total).map(last_clump).sum::<f64>();
        }
        nists[5] = 1.0 - nists[..5].iter().sum::<f64>();
        Self { width, chances: ones_in_a_row_masses(Self::BLOCK, width, 6), nists }
    }

    /// The least length at which every class expects five blocks.
    pub fn sound_length(&self) -> f64 {
        (5.0 / self.chances.iter().copied().fold(1.0, f64::min)).ceil() * Self::BLOCK as f64
    }

    pub fn value(&self, bits: &[u64], length: usize, marks: &mut Vec<u64>) -> Value {
        mark_ones_in_a_row(bits, self.width, marks);
        let matches = |i: usize| count_ones(marks, i * Self::BLOCK..(i + 1) * Self::BLOCK - self.width + 1) as usize;
        let counts = count_classes::<6>((0..length / Self::BLOCK).map(matches));
        Value::of_classes(&counts, &self.chances, Some(&self.nists))
    }
}

/// Section 2.10: how far each block's linear complexity is from half its length.
pub(crate) fn linear_complexity(bits: &[u64], length: usize, block: usize) -> Value {
    complexity_classes(&linear_complexities(bits, block, length / block), block)
}

/// The same, from the blocks' complexities.
pub(crate) fn complexity_classes(complexities: &[usize], block: usize) -> Value {
    // The first is a slip for 0.010417.
    const NISTS: [f64; 7] = [0.01047, 0.03125, 0.125, 0.5, 0.25, 0.0625, 0.020833];
    let middle = block.div_ceil(2);
    let class = |complexity: usize| match block % 2 {
        0 => (3 + complexity).saturating_sub(middle),
        _ => (3 + middle).saturating_sub(complexity),
    };
    let counts = count_classes::<7>(complexities.iter().copied().map(class));
    // The end classes differ from their limits in short blocks.
    let excess = [1.0, -1.0][block % 2] * (-(block as f64)).exp2() / 3.0;
    let chances = [1.0 / 96.0 + excess, 1.0 / 32.0, 0.125, 0.5, 0.25, 0.0625, 1.0 / 48.0 - excess];
    Value::of_classes(&counts, &chances, Some(&NISTS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_once_fits_the_chances_of_linear_complexity_exactly() {
        for block in [8, 9] {
            let mut bits = vec![0; (block << block) / 64];
            for position in 0..block << block {
                bits[position / 64] |= ((position / block) as u64 >> (position % block) & 1) << (63 - position % 64);
            }
            assert!(linear_complexity(&bits, block << block, block).deciding().complement().value() < 1e-60);
        }
    }
}
