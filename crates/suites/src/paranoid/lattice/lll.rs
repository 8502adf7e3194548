//! The reduction of Lenstra, Lenstra and Lovász, in doubles, for a basis that is already nearly reduced.
//!
//! The basis is kept as the triangle of its Gram-Schmidt coordinates, which one rotation mends after each swap. Sums
//! are taken in a fixed order and never fused, so every SIMD level gives the same basis.

use rngcrush_math::dispatch;
use rngcrush_math::simd::fearless_simd::prelude::*;
use rngcrush_math::simd::fearless_simd::{f64x2, f64x8};

/// The most vectors in a basis.
pub const RANK: usize = 72;
const LANES: usize = 8;
/// The most coordinates of a vector.
pub const WIDTH: usize = RANK + LANES;

/// Far more than any basis needs. It ends the work if rounding has made nonsense of the triangle.
const MOST_STEPS: usize = 2_000_000;
/// A coefficient this large is reduced. More than 1/2 costs a little precision and saves most of the row operations.
const SLACK: f64 = 1.0;
/// No swap depends on a vector's earlier coordinates, so they are reduced at one visit in so many, before they grow large.
const RESPITE: u32 = 12;

/// A vector, padded with zeros.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Vector(pub [f64; WIDTH]);

impl Vector {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    /// Subtracts a multiple of `other`, which is zero from coordinate `end` on.
    #[inline(always)]
    pub fn subtract(&mut self, factor: f64, other: &Self, end: usize) {
        let pairs = self.0.as_chunks_mut::<LANES>().0.iter_mut().zip(other.0.as_chunks::<LANES>().0);
        for (ours, theirs) in pairs.take(end.div_ceil(LANES)) {
            *ours = std::array::from_fn(|lane| ours[lane] - factor * theirs[lane]);
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f64 {
        let mut sums = [0.0; LANES];
        for (ours, theirs) in self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0) {
            sums = std::array::from_fn(|lane| sums[lane] + ours[lane] * theirs[lane]);
        }
        sums.iter().sum()
    }
}

/// A basis under reduction.
pub struct Basis {
    /// Row k has vector k's coordinates along the first k + 1 orthogonal directions.
    triangle: Vec<Vector>,
    /// The lengths on the triangle's diagonal.
    diagonal: [f64; RANK],
    /// The whole multiples of the first vectors that make each present one.
    recipes: Vec<Vector>,
    /// Where each vector's recipe is, which spares moving them.
    places: [usize; RANK],
}

impl Basis {
    /// Reduces independent `vectors` until no swap of neighbours would shrink a squared length by the factor `delta`.
    pub fn reduce(vectors: Vec<Vector>, delta: f64) -> Self {
        let rank = vectors.len();
        let mut basis = Self {
            triangle: vec![Vector::ZERO; rank],
            diagonal: [0.0; RANK],
            recipes: vec![Vector::ZERO; rank],
            places: std::array::from_fn(|k| k),
        };
        basis.recipes.iter_mut().enumerate().for_each(|(k, recipe)| recipe.0[k] = 1.0);
        dispatch!(simd => {
            basis.orthogonalise(vectors);
            basis.exchange(simd, delta);
        });
        basis
    }

    /// The multiples of the given vectors that make each reduced one.
    pub fn recipes(&self) -> impl Iterator<Item = &[f64]> {
        let rank = self.recipes.len();
        self.places[..rank].iter().map(move |&place| &self.recipes[place].0[..rank])
    }

    /// Each reduced vector's distance from the span of those before it.
    pub fn heights(&self) -> &[f64] {
        &self.diagonal[..self.recipes.len()]
    }

    #[inline(always)]
    fn orthogonalise(&mut self, mut vectors: Vec<Vector>) {
        for k in 0..vectors.len() {
            let length = vectors[k].dot(&vectors[k]).sqrt();
            let mut direction = Vector::ZERO;
            direction.subtract(-length.recip(), &vectors[k], WIDTH);
            (self.triangle[k].0[k], self.diagonal[k]) = (length, length);
            for (vector, row) in vectors.iter_mut().zip(&mut self.triangle).skip(k + 1) {
                row.0[k] = vector.dot(&direction);
                vector.subtract(row.0[k], &direction, WIDTH);
            }
        }
    }

    #[inline(always)]
    fn exchange(&mut self, simd: impl Simd, delta: f64) {
        // The visits that each vector may still have before it is shortened by all earlier ones.
        let (mut k, mut respites) = (1, [0u32; RANK]);
        for _ in 0..MOST_STEPS {
            if k >= self.triangle.len() {
                break;
            }
            let is_shortened = self.shorten(k, k - 1, 0.5);
            let square = self.triangle[k].0[k - 1].powi(2) + self.diagonal[k].powi(2);
            let must_swap = square < delta * self.diagonal[k - 1].powi(2);
            let respite = &mut respites[self.places[k]];
            *respite = respite.saturating_sub(1);
            if is_shortened || (!must_swap && *respite == 0) {
                *respite = RESPITE;
                self.shorten_by_all(simd, k);
            }
            if must_swap {
                self.swap(simd, k, square.sqrt());
                k = 1.max(k - 1);
            } else {
                k += 1;
            }
        }
        for k in 2..self.triangle.len() {
            self.shorten_by_all(simd, k);
        }
    }

    #[inline(always)]
    fn shorten_by_all(&mut self, simd: impl Simd, k: usize) {
        let mut end = k - 1;
        while let Some(earlier) = self.last_long_coordinate(simd, k, end) {
            self.shorten(k, earlier, SLACK);
            end = earlier;
        }
    }

    /// The last coordinate of vector `k` before `end` that exceeds [`SLACK`]. Most do not, and a branch for each would
    /// be most of the work.
    #[inline(always)]
    fn last_long_coordinate(&self, simd: impl Simd, k: usize, end: usize) -> Option<usize> {
        let pairs = self.triangle[k].0.as_chunks::<LANES>().0.iter().zip(self.diagonal.as_chunks::<LANES>().0);
        let mut long = 0u128;
        for (chunk, (coordinates, heights)) in pairs.enumerate() {
            let is_long = f64x8::from_slice(simd, coordinates).abs().simd_gt(f64x8::from_slice(simd, heights) * SLACK);
            long |= u128::from(is_long.to_bitmask()) << (LANES * chunk);
        }
        (long & ((1 << end) - 1)).checked_ilog2().map(|last| last as usize)
    }

    /// Takes from vector `k` the nearest multiple of an `earlier` one, if its coefficient exceeds `limit`. Says
    /// whether the multiple was so large that the other coordinates cannot wait.
    #[inline(always)]
    fn shorten(&mut self, k: usize, earlier: usize, limit: f64) -> bool {
        let (coordinate, height) = (self.triangle[k].0[earlier], self.diagonal[earlier]);
        if coordinate.abs() <= limit * height {
            return false;
        }
        let multiple = (coordinate / height).round_ties_even();
        let [row, other] = self.triangle.get_disjoint_mut([k, earlier]).expect("two rows");
        row.subtract(multiple, other, earlier + 1);
        let [recipe, other] = self.recipes.get_disjoint_mut([self.places[k], self.places[earlier]]).expect("two rows");
        recipe.subtract(multiple, other, RANK);
        multiple.abs() > 4.0
    }

    /// Swaps vector `k` with the one before, where it has this `height`.
    #[inline(always)]
    fn swap(&mut self, simd: impl Simd, k: usize, height: f64) {
        let (cosine, sine) = (self.triangle[k].0[k - 1] / height, self.diagonal[k] / height);
        let [before, after] = self.triangle.get_disjoint_mut([k - 1, k]).expect("two rows");
        for (before, after) in before.0.as_chunks_mut::<LANES>().0.iter_mut().zip(after.0.as_chunks_mut().0) {
            std::mem::swap(before, after);
        }
        self.places.swap(k - 1, k);
        // Left to itself, the compiler would gather and scatter across the rows, which is slower.
        let (by_x, by_y) = (f64x2::from_slice(simd, &[cosine, sine]), f64x2::from_slice(simd, &[sine, -cosine]));
        for row in &mut self.triangle[k..] {
            let pair = &mut row.0[k - 1..=k];
            (by_x * pair[0] + by_y * pair[1]).store_slice(pair);
        }
        (self.triangle[k - 1].0[k - 1], self.triangle[k - 1].0[k]) = (height, 0.0);
        (self.diagonal[k - 1], self.diagonal[k]) = (height, self.triangle[k].0[k]);
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    /// A knapsack lattice of 20-bit weights, whose determinant is known, checked by the textbook's Gram-Schmidt.
    #[test]
    fn the_recipes_give_a_reduced_basis_of_the_same_lattice() {
        const SIZE: usize = 30;
        let weight = |k: usize| f64::from(good_word(1, k as u64) >> 12);
        let entry = |k: usize, i: usize| if i == SIZE { weight(k) } else { f64::from(i == k) };
        let vectors = || (0..SIZE).map(|k| Vector(std::array::from_fn(|i| entry(k, i)))).collect();
        let recipes = || Basis::reduce(vectors(), 0.99).recipes().map(<[f64]>::to_vec).collect::<Vec<_>>();
        let found = recipes();
        for_each_level(|_| assert_eq!(recipes(), found));

        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut stars: Vec<Vec<f64>> = Vec::new();
        for recipe in &found {
            let vector: Vec<f64> = (0..=SIZE).map(|i| (0..SIZE).map(|k| recipe[k] * entry(k, i)).sum()).collect();
            let (mut star, mut last) = (vector.clone(), 0.0);
            for other in &stars {
                last = dot(&vector, other) / dot(other, other);
                assert!(last.abs() <= SLACK + 1e-6);
                star.iter_mut().zip(other).for_each(|(star, other)| *star -= last * other);
            }
            let before = stars.last().map_or(0.0, |other| dot(other, other));
            assert!(last.abs() <= 0.500_001 && dot(&star, &star) >= (0.989 - last * last) * before);
            stars.push(star);
        }
        let volume: f64 = stars.iter().map(|star| dot(star, star)).product();
        assert!((volume / (1.0 + (0..SIZE).map(|k| weight(k).powi(2)).sum::<f64>()) - 1.0).abs() < 1e-6);
    }
}
