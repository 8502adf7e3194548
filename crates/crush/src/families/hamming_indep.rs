use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::{dispatch, laws};

use crate::bit_blocks::{Blocks, seconds};
use crate::family::parameters;
use crate::goodness::{MIN_EXPECTED, chi_square_sum, pearson, total};
use crate::{Demand, Family, Words};

/// The independence of the Hamming weights of successive blocks (L'Ecuyer and Simard, 1999; TestU01's
/// `sstring_HammingIndep` with d = 0).
///
/// It takes `n` separate pairs of blocks of `l` bits and counts them by their two weights, which are independent and
/// binomial. Each pair of weights that expects 10 or more is a class, and all the others form one more. Pearson's
/// statistic is then close to chi-square.
#[derive(Clone, Copy, Debug)]
pub struct HammingIndep {
    /// Replications.
    pub reps: u64,
    /// Pairs of blocks in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block.
    pub l: u64,
}
parameters!(HammingIndep: reps, n, r, s, l);

/// Pairs whose cells are found in vectors before they are counted one by one.
const BATCH: usize = 512;

/// A square of cells, one for each pair of weights, whose rim stands for all the rarer weights too.
struct Table {
    lowest: u32,
    side: usize,
    /// Each cell's class, row by row.
    class_of: Vec<usize>,
    /// Each class's expected count.
    expected: Vec<f64>,
}

impl Table {
    fn new(pairs: f64, l: usize) -> Self {
        let masses = laws::binomial_masses(l as u64, 0.5);
        let has_class = |&weight: &usize| pairs * masses[weight] * masses[l / 2] >= MIN_EXPECTED;
        let lowest = (0..l / 2).find(has_class).unwrap_or(l / 2).saturating_sub(1);
        let mut rows = masses[lowest..=l - lowest].to_vec();
        let side = rows.len();
        let singles = rows.iter().flat_map(|&first| rows.iter().map(move |&second| pairs * first * second));
        let is_class: Vec<bool> = singles.map(|expected| expected >= MIN_EXPECTED).collect();
        let beyond: f64 = masses[..lowest].iter().sum();
        rows[0] += beyond;
        rows[side - 1] += beyond;
        let cells: Vec<f64> = (0..side * side).map(|cell| pairs * rows[cell / side] * rows[cell % side]).collect();

        let classes = is_class.iter().filter(|&&is_class| is_class).count();
        let rest: f64 = cells.iter().zip(&is_class).filter(|(_, is_class)| !**is_class).map(|(cell, _)| cell).sum();
        let last = if rest >= MIN_EXPECTED { classes } else { classes.saturating_sub(1) };
        let mut next = 0..;
        let class_of: Vec<usize> = (0..cells.len())
            .map(|cell| match last {
                // Where all would fall in one class, TestU01 splits the pairs by their second weight.
                0 => usize::from(lowest + cell % side > l / 2),
                _ if is_class[cell] => next.next().expect("the range is endless"),
                _ => last,
            })
            .collect();
        let mut expected = vec![0.0; last.max(1) + 1];
        class_of.iter().zip(cells).for_each(|(&class, cell)| expected[class] += cell);
        Self { lowest: lowest as u32, side, class_of, expected }
    }

    fn count(&self, cells: &mut [u64], weights: &[u32]) {
        let (lowest, side) = (self.lowest, self.side as u32);
        for pairs in weights.as_chunks().0.chunks(BATCH) {
            let mut indices = [0; BATCH];
            dispatch!(_ => cell_indices(pairs, lowest, side, &mut indices));
            for &index in &indices[..pairs.len()] {
                cells[index as usize] += 1;
            }
        }
    }

    fn gather(&self, cells: Vec<u64>) -> Vec<u64> {
        let mut counts = vec![0; self.expected.len()];
        self.class_of.iter().zip(cells).for_each(|(&class, cell)| counts[class] += cell);
        counts
    }
}

#[inline(always)]
fn cell_indices(pairs: &[[u32; 2]], lowest: u32, side: u32, indices: &mut [u32]) {
    let place = |weight: u32| (weight.max(lowest) - lowest).min(side - 1);
    for (index, &[first, second]) in indices.iter_mut().zip(pairs) {
        *index = place(first) * side + place(second);
    }
}

impl HammingIndep {
    fn blocks(&self) -> Blocks {
        Blocks::new(self.r, self.s, self.l)
    }

    fn applies(&self) -> bool {
        self.n as f64 >= 2.0 * MIN_EXPECTED
    }
}

impl Family for HammingIndep {
    fn meaning(&self) -> &'static str {
        "the numbers of ones in successive blocks depend on each other"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["chi-square"]
    }

    fn demand(&self) -> Demand {
        let words = if self.applies() { self.reps * self.blocks().words(2 * self.n) } else { 0 };
        Demand { words: Words::Exactly(words), memory: 2 << 20, seconds: seconds(words, self.s, 0.006) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !self.applies() {
            return Ok(vec![Statistic::not_applicable("chi-square", "fewer than 20 pairs of blocks")]);
        }
        let (blocks, table) = (self.blocks(), Table::new(self.n as f64, self.l as usize));
        let (mut values, mut counts) = (Vec::new(), Vec::new());
        for _ in 0..self.reps {
            let init = || vec![0; table.class_of.len()];
            let add = |cells: &mut Vec<u64>, (): &mut (), weights: &[u32]| table.count(cells, weights);
            counts = table.gather(total(blocks.weigh(stream, 2 * self.n, init, add)?.0));
            values.push(pearson(counts.iter().copied().zip(table.expected.iter().copied())));
        }
        Ok(vec![chi_square_sum("chi-square", &values, table.expected.len() as u64 - 1).with_counts(counts)])
    }
}
