//! Sorts one bucket: deals its keys into columns by value, and sorts one column in each lane of a vector.

use fearless_simd::prelude::*;

use super::RangePartition;
use crate::dispatch;
use crate::memory::Aligned;
use crate::partition::BLOCK;

/// The keys that a column holds, and that the network sorts.
const ROWS: usize = 16;
/// The keys that a column gets on average; one column in 270 then overflows.
const MEAN_HEIGHT: usize = 8;
/// The lanes of the widest vector.
const TILE_COLUMNS: usize = 8;
/// A longer bucket means crowded keys, for which columns are of no use.
const MAX_LEN: usize = 1 << 18;
/// Fills the unused rows, and so sorts last.
const EMPTY: u64 = u64::MAX;

type Tile = Aligned<[[u64; TILE_COLUMNS]; ROWS]>;

/// Scratch memory for sorting the buckets of [`RangePartition`]s.
#[derive(Default)]
pub struct BucketSorter {
    /// All [`EMPTY`] between calls.
    tiles: Vec<Tile>,
    /// How many keys each column got, with those that did not fit.
    heights: Vec<u32>,
    /// The keys that did not fit.
    spilled: Vec<u64>,
    /// The start in `sorted`, and the height, of each column that overflowed.
    crowded: Vec<(usize, usize)>,
    sorted: Vec<u64>,
}

impl BucketSorter {
    /// The keys in this bucket of all the `partitions`, in order. The partitions must have been made alike.
    pub fn sort(&mut self, partitions: &[RangePartition], bucket: usize) -> &[u64] {
        let len = partitions.iter().map(|each| each.partition.len(bucket)).sum();
        if len > MAX_LEN {
            self.sorted.clear();
            self.sorted.reserve_exact(len);
            for block in partitions.iter().flat_map(|each| each.partition.blocks(bucket)) {
                self.sorted.extend_from_slice(block);
            }
            self.sorted.sort_unstable();
            return &self.sorted;
        }
        let tiles = len.div_ceil(MEAN_HEIGHT * TILE_COLUMNS);
        self.tiles.resize(tiles.max(self.tiles.len()), Aligned([[EMPTY; TILE_COLUMNS]; ROWS]));
        self.heights.clear();
        self.heights.resize(tiles * TILE_COLUMNS, 0);
        self.sorted.resize((len + ROWS).max(self.sorted.len()), 0);
        for partition in partitions {
            dispatch!(_ => self.deal(partition, bucket));
        }
        dispatch!(simd => self.collect(simd));
        self.merge_spilled();
        &self.sorted[..len]
    }

    #[inline(always)]
    fn deal(&mut self, from: &RangePartition, bucket: usize) {
        let (tiles, heights) = (&mut self.tiles[..], &mut self.heights[..]);
        let mut columns = [0; BLOCK];
        for keys in from.partition.blocks(bucket) {
            from.spread.find_slots(keys, from.buckets().ilog2(), heights.len() as u32, &mut columns);
            for (&key, &column) in keys.iter().zip(&columns) {
                let column = column as usize;
                let row = heights[column];
                heights[column] = row + 1;
                if let Some(row) = tiles[column / TILE_COLUMNS].0.get_mut(row as usize) {
                    row[column % TILE_COLUMNS] = key;
                } else {
                    std::hint::cold_path();
                    self.spilled.push(key);
                }
            }
        }
    }

    /// Sorts the columns and writes them end to end, leaving gaps for the spilled keys.
    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S) {
        let lanes = S::u64s::LEN;
        let sorted = &mut self.sorted[..];
        let mut end = 0;
        for (tile, heights) in self.tiles.iter_mut().zip(self.heights.as_chunks::<TILE_COLUMNS>().0) {
            for first in (0..TILE_COLUMNS).step_by(lanes) {
                let empty = S::u64s::splat(simd, EMPTY);
                // Only AVX-512 compares unsigned integers, so flip the sign bit.
                let mut rows = [empty.cast_signed(); ROWS];
                for (row, stored) in rows.iter_mut().zip(&mut tile.0) {
                    let stored = &mut stored[first..first + lanes];
                    *row = S::u64s::from_slice(simd, stored).cast_signed() ^ i64::MIN;
                    empty.store_slice(stored);
                }
                sort_lanes::<S>(&mut rows);
                transpose_squares::<S>(&mut rows);
                for (lane, &height) in heights[first..first + lanes].iter().enumerate() {
                    // The next column overwrites the unused rows.
                    for (square, to) in sorted[end..end + ROWS].chunks_exact_mut(lanes).enumerate() {
                        (rows[square * lanes + lane] ^ i64::MIN).cast_unsigned().store_slice(to);
                    }
                    if height as usize > ROWS {
                        note(&mut self.crowded, (end, height as usize));
                    }
                    end += height as usize;
                }
            }
        }
    }

    fn merge_spilled(&mut self) {
        // In order of value, they are in order of column too.
        self.spilled.sort_unstable();
        let mut spilled = &self.spilled[..];
        for (start, height) in self.crowded.drain(..) {
            let column = &mut self.sorted[start..start + height];
            column[ROWS..].copy_from_slice(spilled.split_off(..height - ROWS).expect("each extra key was spilled"));
            column.sort_unstable();
        }
        self.spilled.clear();
    }
}

#[cold]
fn note(crowded: &mut Vec<(usize, usize)>, column: (usize, usize)) {
    crowded.push(column);
}

/// Sorts each lane down the rows, by a network of 60 comparisons in 10 layers, the size that Green found in 1969.
#[inline(always)]
fn sort_lanes<S: Simd>(rows: &mut [S::i64s; ROWS]) {
    macro_rules! order {
        ($($low:literal $high:literal),*) => {$(
            (rows[$low], rows[$high]) = (rows[$low].min(rows[$high]), rows[$low].max(rows[$high]));
        )*};
    }
    order!(0 13, 1 12, 2 15, 3 14, 4 8, 5 6, 7 11, 9 10);
    order!(0 5, 1 7, 2 9, 3 4, 6 13, 8 14, 10 15, 11 12);
    order!(0 1, 2 3, 4 5, 6 8, 7 9, 10 11, 12 13, 14 15);
    order!(0 2, 1 3, 4 10, 5 11, 6 7, 8 9, 12 14, 13 15);
    order!(1 2, 3 12, 4 6, 5 7, 8 10, 9 11, 13 14);
    order!(1 4, 2 6, 5 8, 7 10, 9 13, 11 14);
    order!(2 4, 3 6, 9 12, 11 13);
    order!(3 5, 6 8, 7 9, 10 12);
    order!(3 4, 5 6, 7 8, 9 10, 11 12);
    order!(6 7, 8 9);
}

/// Transposes each group of as many rows as there are lanes, by repeated perfect shuffles.
#[inline(always)]
fn transpose_squares<S: Simd>(rows: &mut [S::i64s; ROWS]) {
    let lanes = S::i64s::LEN;
    for _ in 0..lanes.ilog2() {
        let before = *rows;
        for pair in 0..ROWS / 2 {
            let upper = 2 * pair / lanes * lanes + pair % (lanes / 2);
            (rows[2 * pair], rows[2 * pair + 1]) = before[upper].interleave(before[upper + lanes / 2]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network that sorts all lists of zeros and ones sorts all lists (Knuth, section 5.3.4).
    #[test]
    fn the_network_sorts_every_list_of_bits() {
        fn check<S: Simd>(simd: S) {
            for bits in 0..1i64 << ROWS {
                let mut rows = std::array::from_fn(|row| S::i64s::splat(simd, bits >> row & 1));
                sort_lanes::<S>(&mut rows);
                assert!(rows.map(|row| row[0]).is_sorted(), "{bits:b}");
            }
        }
        dispatch!(simd => check(simd));
    }
}
