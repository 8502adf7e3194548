//! Ranks of the binary matrices that lie one after another in a bit string.

use fearless_simd::prelude::*;

use super::elimination::Matrix;
use crate::bits::window;
use crate::dispatch;

/// How matrices lie in a bit string: row `i` is the `columns` bits from bit `i * stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Rows in each matrix.
    pub rows: usize,
    /// Bits in each row.
    pub columns: usize,
    /// Bits from the start of one row to the start of the next.
    pub stride: usize,
}

impl Shape {
    /// Square matrices with no gap between their rows.
    pub fn square(size: usize) -> Self {
        Self { rows: size, columns: size, stride: size }
    }

    pub(super) fn row_start(self, matrix: usize, row: usize) -> usize {
        (matrix * self.rows + row) * self.stride
    }
}

/// The ranks of the first `count` matrices of `bits`.
///
/// # Panics
/// If the shape is empty, or `bits` is too short.
pub fn ranks(bits: &[u64], shape: Shape, count: usize) -> Vec<usize> {
    assert!(shape.rows > 0 && shape.columns > 0, "{shape:?} is empty");
    assert!(
        count == 0 || shape.row_start(count - 1, shape.rows - 1) + shape.columns <= 64 * bits.len(),
        "{count} matrices of {shape:?} do not fit in {} bits",
        64 * bits.len()
    );
    dispatch!(simd => ranks_with(simd, bits, shape, count))
}

#[inline(always)]
fn ranks_with<S: Simd>(simd: S, bits: &[u64], shape: Shape, count: usize) -> Vec<usize> {
    if shape.columns <= 32 && shape.rows <= 64 {
        across_lanes::<S, S::u32s>(simd, bits, shape, count, |row| row as u32)
    } else if shape.columns <= 64 && shape.rows <= 64 {
        across_lanes::<S, S::u64s>(simd, bits, shape, count, |row| row)
    } else {
        let mut matrix = Matrix::new(shape);
        let mut ranks = Vec::with_capacity(count);
        for index in 0..count {
            matrix.load(bits, index);
            ranks.push(matrix.eliminate(simd));
        }
        ranks
    }
}

/// Gaussian elimination with one matrix in each lane. No rows are swapped, so the lanes never
/// part ways: each row in turn clears its own lowest bit from the rows below.
#[inline(always)]
fn across_lanes<S: Simd, V: SimdInt<S, Element: Into<u64>>>(
    simd: S,
    bits: &[u64],
    shape: Shape,
    count: usize,
    narrow: impl Fn(u64) -> V::Element,
) -> Vec<usize> {
    let (zero, one) = (V::splat(simd, narrow(0)), V::splat(simd, narrow(1)));
    let mut rows = vec![zero; shape.rows];
    let mut ranks = Vec::with_capacity(count);
    for first in (0..count).step_by(V::LEN) {
        let lanes = V::LEN.min(count - first);
        for lane in 0..lanes {
            let mut position = shape.row_start(first + lane, 0);
            for row in &mut rows {
                row.as_mut_slice()[lane] = narrow(window(bits, position) >> (64 - shape.columns));
                position += shape.stride;
            }
        }
        let mut rank = zero;
        let mut rest = &mut rows[..];
        while let [pivot_row, below @ ..] = rest {
            let pivot_row = *pivot_row;
            let pivot = pivot_row & (zero - pivot_row);
            rank += pivot.simd_eq(zero).select(zero, one);
            for row in &mut *below {
                *row ^= (*row & pivot).simd_eq(zero).select(zero, pivot_row);
            }
            rest = below;
        }
        ranks.extend(rank.as_slice()[..lanes].iter().map(|&rank| rank.into() as usize));
    }
    ranks
}

/// The probability of each rank, from 0 up, of a matrix of independent fair bits.
pub fn rank_probabilities(rows: usize, columns: usize) -> Vec<f64> {
    let not_all_zero = |bits: usize| 1.0 - (-(bits as f64)).exp2();
    let mut product = 1.0;
    (0..=rows.min(columns))
        .map(|rank| {
            if rank > 0 {
                product *= not_all_zero(rows + 1 - rank) * not_all_zero(columns + 1 - rank) / not_all_zero(rank);
            }
            product * (-(((rows - rank) * (columns - rank)) as f64)).exp2()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    fn naive_rank(bits: &[u64], shape: Shape, matrix: usize) -> usize {
        let mut rows: Vec<Vec<bool>> = (0..shape.rows)
            .map(|row| {
                let start = shape.row_start(matrix, row);
                (start..start + shape.columns).map(|i| window(bits, i) >> 63 == 1).collect()
            })
            .collect();
        for column in 0..shape.columns {
            if let Some(found) = rows.iter().position(|row| row[column]) {
                let pivot = rows.swap_remove(found);
                for row in rows.iter_mut().filter(|row| row[column]) {
                    row.iter_mut().zip(&pivot).for_each(|(a, b)| *a ^= b);
                }
            }
        }
        shape.rows - rows.len()
    }

    /// Random, zero, sparse, of period 1009, and with every fourth bit from a short recurrence.
    fn streams(length: usize) -> Vec<Vec<u64>> {
        let random = random_bits(1, length.max(1009) * 8);
        let mut partly_linear = random[..length].to_vec();
        for i in (4 * 31..length).step_by(4) {
            partly_linear[i] = partly_linear[i - 4 * 31] ^ partly_linear[i - 4 * 3];
        }
        vec![
            packed(random[..length].iter().copied()),
            packed((0..length).map(|_| false)),
            packed((0..length).map(|i| random[8 * i..][..8] == [true; 8])),
            packed((0..length).map(|i| random[i % 1009])),
            packed(partly_linear),
        ]
    }

    #[test]
    fn ranks_agree_with_plain_elimination() {
        let sizes = [
            (1, 1, 5),
            (6, 8, 40),
            (30, 30, 35),
            (32, 32, 17),
            (33, 33, 9),
            (64, 64, 9),
            (65, 64, 3),
            (64, 65, 3),
            (200, 3, 2),
            (3, 700, 2),
            (128, 128, 3),
            (300, 300, 2),
            (513, 513, 1),
            (700, 577, 1),
            (130, 1100, 1),
        ];
        for (rows, columns, count) in sizes {
            let shape = Shape { rows, columns, stride: columns + rows % 3 };
            for bits in streams(shape.row_start(count, 0)) {
                let expected: Vec<_> = (0..count).map(|i| naive_rank(&bits, shape, i)).collect();
                for_each_level(|_| assert_eq!(ranks(&bits, shape, count), expected, "{shape:?}"));
            }
        }
    }

    #[test]
    fn probabilities_agree_with_enumeration() {
        let shape = Shape { rows: 3, columns: 4, stride: 4 };
        let mut shares = [0.0; 4];
        for matrix in 0..1u64 << 12 {
            shares[naive_rank(&[matrix << 52], shape, 0)] += 1.0 / 4096.0;
        }
        for (probability, share) in rank_probabilities(3, 4).iter().zip(shares) {
            assert!((probability - share).abs() < 1e-15);
        }
        assert!((rank_probabilities(5000, 5000).iter().sum::<f64>() - 1.0).abs() < 1e-14);
    }
}
