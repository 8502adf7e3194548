//! The sets of borders that strings can have, and counting strings by them.
//!
//! A set is a mask whose bit k says that the first k bits are also the last k. Both the exact populations and the
//! observed counts start from the easier number of strings that have at least a set's borders.

use fearless_simd::prelude::*;
use rngcrush_math::bits::Field;
use rngcrush_math::dispatch;

/// Vectors in a tile's bit plane.
const TILE: usize = 8;
/// Words in a tile of the widest vectors.
pub const TILE_WORDS: usize = TILE * 32 * 16;

/// One bit of each of a tile's strings.
type Plane<S> = [<S as Simd>::u32s; TILE];

/// Every set of borders that a field's strings have, in rising order, which is TestU01's.
pub struct BorderSets {
    field: Field,
    /// Each set, and the number of strings that have exactly it.
    sets: Vec<(u32, u64)>,
}

impl BorderSets {
    pub fn new(field: Field) -> Self {
        // A set is a longest border and a set of that border's own.
        let (mut candidates, mut sets) = (vec![0], Vec::new());
        for length in 1..=field.s {
            candidates.extend(sets.iter().map(|(set, _)| (1 << (length - 1)) | set));
            sets = without_supersets(candidates.iter().map(|&set| (set, strings_with(set, length))));
        }
        Self { field, sets }
    }

    /// For each set, the number of strings that have exactly it.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = u64> {
        self.sets.iter().map(|&(_, strings)| strings)
    }

    /// Turns the counts from [`count_supersets`](Self::count_supersets) into those of exactly each set.
    pub fn exact_counts(&self, at_least: Vec<u64>) -> Vec<u64> {
        let seen = without_supersets(self.sets.iter().map(|&(set, _)| set).zip(at_least));
        let count = |set| seen.binary_search_by_key(&set, |&(set, _)| set).map_or(0, |index| seen[index].1);
        self.sets.iter().map(|&(set, _)| count(set)).collect()
    }

    /// Adds to each set's count the words whose strings have at least its borders.
    ///
    /// Instead of shifting each string against itself, it transposes a tile of strings into bit planes, where one
    /// operation compares two bits of hundreds of strings.
    pub fn count_supersets(&self, words: &[u32], counts: &mut [u64]) {
        let (tiles, rest) = words.split_at(words.len() / TILE_WORDS * TILE_WORDS);
        let mut padded = rest.to_vec();
        padded.resize(rest.len().next_multiple_of(TILE_WORDS), 0);
        for words in [tiles, &padded].into_iter().filter(|words| !words.is_empty()) {
            dispatch!(simd => self.count_tiles(simd, words, counts));
        }
        // A string of zeros has every border.
        counts.iter_mut().for_each(|count| *count -= (padded.len() - rest.len()) as u64);
    }

    #[inline(always)]
    fn count_tiles<S: Simd>(&self, simd: S, words: &[u32], counts: &mut [u64]) {
        let (s, column) = (self.field.s as usize, 32 * S::u32s::LEN);
        let empty: Plane<S> = [S::u32s::splat(simd, 0); TILE];
        let (mut planes, mut lacks) = ([empty; 32], [empty; 32]);
        for tile in words.chunks_exact(TILE * column) {
            for (index, words) in tile.chunks_exact(column).enumerate() {
                if s <= 16 {
                    transpose::<S, 16>(simd, words, self.field, &mut planes, index);
                } else {
                    transpose::<S, 32>(simd, words, self.field, &mut planes, index);
                }
            }
            // Long borders are rare, and sets with one that no string of the tile has are skipped.
            let mut absent = 0;
            for border in 1..s {
                let mut differs = empty;
                for (low, high) in planes[..border].iter().zip(&planes[s - border..]) {
                    for i in 0..TILE {
                        differs[i] |= low[i] ^ high[i];
                    }
                }
                lacks[border] = differs;
                let mut all = differs[0];
                for vector in differs {
                    all &= vector;
                }
                absent |= u32::from(all.simd_eq(u32::MAX).all_true()) << border;
            }
            for (&(set, _), count) in self.sets.iter().zip(&mut *counts) {
                if set & absent == 0 {
                    *count += (tile.len() - count_lacking(simd, &lacks, set)) as u64;
                }
            }
        }
    }
}

/// The strings of a tile that lack some border of `set`.
#[inline(always)]
fn count_lacking<S: Simd>(simd: S, lacks: &[Plane<S>; 32], mut set: u32) -> usize {
    let mut lacking = [S::u32s::splat(simd, 0); TILE];
    while set != 0 {
        for (lacking, &lack) in lacking.iter_mut().zip(&lacks[set.trailing_zeros() as usize]) {
            *lacking |= lack;
        }
        set &= set - 1;
    }
    let mut ones = S::u8s::splat(simd, 0);
    for vector in lacking {
        ones += vector.to_bytes().count_ones();
    }
    ones.pairwise_widening_add().reduce_sum().into()
}

/// Puts bit b of the fields in 32 vectors of words into vector `index` of plane b, for b below `BITS`.
#[inline(always)]
fn transpose<S: Simd, const BITS: usize>(
    simd: S,
    words: &[u32],
    field: Field,
    planes: &mut [Plane<S>; 32],
    index: usize,
) {
    let lanes = S::u32s::LEN;
    let shift = S::u32s::splat(simd, 32 - field.r - field.s);
    let mut rows = [shift; BITS];
    for (row, words) in rows.iter_mut().zip(words[..32 * lanes].chunks_exact(32 / BITS * lanes)) {
        *row = S::u32s::from_slice(simd, &words[..lanes]) >> shift;
        if BITS == 16 {
            *row = (*row & 0xffff) | ((S::u32s::from_slice(simd, &words[lanes..]) >> shift) << 16);
        }
    }
    if BITS == 32 {
        swap_blocks::<S, 16>(&mut rows);
    }
    swap_blocks::<S, 8>(&mut rows);
    swap_blocks::<S, 4>(&mut rows);
    swap_blocks::<S, 2>(&mut rows);
    swap_blocks::<S, 1>(&mut rows);
    for (plane, row) in planes.iter_mut().zip(rows) {
        plane[index] = row;
    }
}

/// One round of a bit-matrix transposition: swaps the off-diagonal blocks of `SIZE` rows and columns.
#[inline(always)]
fn swap_blocks<S: Simd, const SIZE: usize>(rows: &mut [S::u32s]) {
    let low_columns = u32::MAX / ((1 << SIZE) + 1);
    for pair in 0..rows.len() / 2 {
        let upper = pair / SIZE * 2 * SIZE + pair % SIZE;
        let swapped = ((rows[upper] >> SIZE as u32) ^ rows[upper + SIZE]) & low_columns;
        rows[upper] ^= swapped << SIZE as u32;
        rows[upper + SIZE] ^= swapped;
    }
}

/// The number of strings of `length` bits that have at least the borders in `set`.
fn strings_with(mut set: u32, length: u32) -> u64 {
    // Positions that must be equal form groups, and each group is one free bit.
    let mut parents: [usize; 32] = std::array::from_fn(|position| position);
    let mut groups = length;
    while set != 0 {
        let border = set.trailing_zeros() as usize;
        set &= set - 1;
        for position in 0..border {
            let [first, second] = [position, position + length as usize - border].map(|mut position| {
                while parents[position] != position {
                    position = parents[position];
                }
                position
            });
            groups -= u32::from(first != second);
            parents[first.max(second)] = first.min(second);
        }
    }
    1 << groups
}

/// From the counts of at least each set, in rising order, to those of exactly each set that occurs.
fn without_supersets(at_least: impl DoubleEndedIterator<Item = (u32, u64)>) -> Vec<(u32, u64)> {
    let mut exact: Vec<(u32, u64)> = Vec::new();
    for (set, count) in at_least.rev() {
        let larger: u64 = exact.iter().map(|&(other, count)| if other & set == set { count } else { 0 }).sum();
        if count > larger {
            exact.push((set, count - larger));
        }
    }
    exact.reverse();
    exact
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    fn count_by_shifting(strings: impl Iterator<Item = u32>, s: u32) -> BTreeMap<u32, u64> {
        let mut counts = BTreeMap::new();
        for string in strings {
            let borders = (1..s).filter(|k| string >> (s - k) == string & ((1 << k) - 1));
            *counts.entry(borders.map(|k| 1 << k).sum()).or_default() += 1;
        }
        counts
    }

    #[test]
    fn populations_are_those_of_all_strings() {
        for s in 1..=16 {
            let sets = BorderSets::new(Field { r: 0, s }).sets;
            assert_eq!(sets, Vec::from_iter(count_by_shifting(0..1 << s, s)));
        }
    }

    #[test]
    fn counts_match_shifting_each_string() {
        // Some words have a short period, so that long borders occur.
        let word = |index| match (good_word(5, index), index % 97) {
            (word, period @ 1..20) if index > 5000 => (0..32).map(|i| ((word >> (i % period)) & 1) << i).sum(),
            (word, _) => word,
        };
        let words: Vec<u32> = (0..3 * TILE_WORDS as u64 + 77).map(word).collect();
        for (r, s) in [(0, 2), (20, 10), (15, 15), (0, 16), (3, 17), (0, 30), (0, 31)] {
            let sets = BorderSets::new(Field { r, s });
            let expected = count_by_shifting(words.iter().map(|&word| sets.field.of(word)), s);
            let expected: Vec<u64> = sets.sets.iter().map(|(set, _)| *expected.get(set).unwrap_or(&0)).collect();
            assert_eq!(expected.iter().sum::<u64>(), words.len() as u64);
            for_each_level(|level| {
                let mut counts = vec![0; expected.len()];
                sets.count_supersets(&words, &mut counts);
                assert_eq!(sets.exact_counts(counts), expected, "s = {s} at {level}");
            });
        }
    }
}
