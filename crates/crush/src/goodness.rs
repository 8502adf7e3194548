//! Goodness of fit: from counts and samples to statistics, by TestU01's conventions.

use rngcrush_core::{PValue, Statistic, Tails};
use rngcrush_math::laws;

/// The least count that a chi-square class may expect.
pub const MIN_EXPECTED: f64 = 10.0;

/// The classes of a chi-square test: runs of adjacent cells, merged until each expects [`MIN_EXPECTED`].
#[derive(Clone, Debug)]
pub struct Classes {
    /// Each class's last cell and expected count.
    classes: Vec<(usize, f64)>,
}

impl Classes {
    /// Merges cells from the left; what is left over at the right joins the last class.
    pub fn merged(expected: impl IntoIterator<Item = f64>) -> Self {
        let (mut classes, mut open) = (Vec::new(), 0.0);
        for (cell, count) in expected.into_iter().enumerate() {
            open += count;
            if open >= MIN_EXPECTED {
                classes.push((cell, std::mem::take(&mut open)));
            }
        }
        let (_, last) = classes.pop().unwrap_or_default();
        classes.push((usize::MAX, last + open));
        Self { classes }
    }

    /// The number of classes, less one.
    pub fn degrees(&self) -> u64 {
        self.classes.len() as u64 - 1
    }

    /// The cell from which all fall in the last class.
    pub fn first_cell_of_last(&self) -> usize {
        self.classes.iter().rev().nth(1).map_or(0, |(last, _)| last + 1)
    }

    /// Sums the counts of cells into classes. Cells past the expected ones fall in the last class.
    pub fn gather(&self, cells: &[u64]) -> Vec<u64> {
        let mut first = 0;
        let sum_to = |&(last, _): &(usize, f64)| {
            let end = last.saturating_add(1).min(cells.len());
            cells[std::mem::replace(&mut first, end)..end].iter().sum()
        };
        self.classes.iter().map(sum_to).collect()
    }

    /// Pearson's statistic for the counts of cells.
    pub fn chi_square(&self, cells: &[u64]) -> f64 {
        pearson(self.gather(cells).into_iter().zip(self.classes.iter().map(|&(_, expected)| expected)))
    }

    /// The sum of [`chi_square`](Self::chi_square) over replications, with the last one's classes as its counts.
    pub fn statistic(&self, name: &str, replications: &[impl AsRef<[u64]>]) -> Statistic {
        let values: Vec<f64> = replications.iter().map(|cells| self.chi_square(cells.as_ref())).collect();
        let counts = replications.last().map_or_else(Vec::new, |cells| self.gather(cells.as_ref()));
        chi_square_sum(name, &values, self.degrees()).with_counts(counts)
    }
}

/// Σ (observed − expected)² / expected.
pub fn pearson(classes: impl IntoIterator<Item = (u64, f64)>) -> f64 {
    classes.into_iter().map(|(observed, expected)| (observed as f64 - expected).powi(2) / expected).sum()
}

/// The sum of one chi-square value a replication, each with these `degrees` of freedom.
pub fn chi_square_sum(name: &str, values: &[f64], degrees: u64) -> Statistic {
    if degrees == 0 {
        return Statistic::not_applicable(name, "too few samples for two classes");
    }
    let sum = values.iter().sum();
    Statistic::new(name, sum, laws::chi_square((degrees * values.len() as u64) as f64, sum), Tails::Both)
}

/// A fit at least as close as the one observed is no rarer than that outcome itself, whose chance has the logarithm
/// `ln_chance`. Gives the p-value that says so, where a continuous law has put `p` nearer to 1.
pub fn not_too_even(p: PValue, ln_chance: f64) -> Option<PValue> {
    let limit = PValue::from_ln(ln_chance).complement();
    (p > limit && limit > PValue::HALF).then_some(limit)
}

/// The sum of one standard normal value a replication.
pub fn normal_sum(name: &str, values: &[f64]) -> Statistic {
    let sum: f64 = values.iter().sum();
    Statistic::new(name, sum, laws::normal(sum / (values.len() as f64).sqrt()), Tails::Both)
}

/// A count, summed over replications, whose law is Poisson with this total `mean`.
pub fn poisson(name: &str, count: u64, mean: f64) -> Statistic {
    Statistic::new(name, count as f64, laws::poisson(mean, count), Tails::Both).with_counts(vec![count])
}

/// Values nearer than this to 0 or 1 count as this near, which keeps Anderson-Darling's logarithms finite.
pub const UNIFORM_MARGIN: f64 = f64::EPSILON / 2.0;

/// Anderson and Darling's A² for values that should be uniform on (0, 1). It sorts them.
pub fn anderson_darling_value(uniforms: &mut [f64]) -> f64 {
    uniforms.sort_unstable_by(f64::total_cmp);
    let size = uniforms.len() as f64;
    let term = |(rank, u): (usize, &f64)| {
        let (u, weight) = (u.max(UNIFORM_MARGIN), (2 * rank + 1) as f64);
        weight * u.ln() + (2.0 * size - weight) * (-u.min(1.0 - UNIFORM_MARGIN)).ln_1p()
    };
    -size - uniforms.iter().enumerate().map(term).sum::<f64>() / size
}

/// The Anderson-Darling test of values that should be uniform on (0, 1). It sorts them.
pub fn anderson_darling(name: &str, uniforms: &mut [f64]) -> Statistic {
    let value = anderson_darling_value(uniforms);
    Statistic::new(name, value, laws::anderson_darling(uniforms.len() as u64, value), Tails::Both)
}

/// Adds up the histograms of several threads.
pub fn total(histograms: impl IntoIterator<Item = Vec<u64>>) -> Vec<u64> {
    let add = |mut sum: Vec<u64>, other: Vec<u64>| {
        sum.iter_mut().zip(other).for_each(|(sum, count)| *sum += count);
        sum
    };
    histograms.into_iter().reduce(add).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thin_cells_merge_rightwards_and_the_rest_joins_the_last_class() {
        let classes = Classes::merged([1.0, 9.0, 30.0, 6.0, 6.0, 3.0, 5.0]);
        assert_eq!(classes.degrees(), 2);
        let cells = [2, 10, 24, 6, 6, 6, 5, 1];
        assert_eq!(classes.gather(&cells), [12, 24, 24]);
        assert!((classes.chi_square(&cells) - (0.4 + 1.2 + 0.8)).abs() < 1e-12);
    }

    /// By hand: −2 − (ln ¼ + 3 ln ¾).
    #[test]
    fn anderson_darling_of_two_values() {
        let expected = -2.0 - (0.25f64.ln() + 3.0 * 0.75f64.ln());
        assert!((anderson_darling_value(&mut [0.75, 0.25]) - expected).abs() < 1e-12);
    }
}
