//! Names the pairs that may be close, among points that fit in cache.
//!
//! The points are sorted into cells along one axis, so that each need only meet those that soon follow it. One byte of
//! each of a few coordinates is laid out in a column. A group of 64 points then meets the points 1, 2, 3, … places further
//! on, each time in a few vector operations, whether a point has two neighbours on the axis or a thousand.

use fearless_simd::prelude::*;
use rngcrush_math::dispatch;

const GROUP: usize = 64;
const COLUMNS: usize = 6;
const MAX_CELLS: u64 = 1 << 15;

#[derive(Default)]
pub struct Sweep {
    count: usize,
    /// Close points are at most this many cells apart.
    span: u16,
    /// The bytes of close points differ by at most this.
    reach: u8,
    cell_ends: Vec<u32>,
    /// The index and the cell of each point in sorted order. The first cells come again at the end, to close the torus.
    order: Vec<u32>,
    cells: Vec<u16>,
    keys: Vec<u64>,
    columns: [Vec<u8>; COLUMNS],
    /// For each offset from 1, the lanes whose bytes are near; and the indices of the masks that are not empty.
    masks: Vec<u64>,
    hits: Vec<u32>,
}

impl Sweep {
    /// Sorts `points` along `axis`, and takes bytes from the axes after it.
    pub fn arrange<const W: usize>(&mut self, points: &[[u32; W]], axis: usize, dimensions: usize, radius: u32) {
        self.count = points.len();
        let cells = self.choose_cells(radius);
        let cell = |point: &[u32; W]| ((u64::from(point[axis]) * cells as u64) >> 32) as usize;
        // The finest bytes whose step is at least the radius. They may wrap around: equal bytes are only suspects.
        let shift = radius.max(1).next_power_of_two().ilog2().min(24);
        self.reach = radius.div_ceil(1 << shift).min(128) as u8;
        let axes: [usize; COLUMNS] = std::array::from_fn(|column| (axis + 1 + column) % dimensions % W);

        self.cell_ends.clear();
        self.cell_ends.resize(cells, 0);
        let ends = &mut self.cell_ends[..];
        points.iter().for_each(|point| ends[cell(point)] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        self.order.resize(self.count, 0);
        self.keys.resize(self.count, 0);
        let (order, keys) = (&mut self.order[..], &mut self.keys[..]);
        for (index, point) in points.iter().enumerate() {
            let cell = cell(point);
            let place = ends[cell] as usize;
            ends[cell] += 1;
            let byte = |column: usize| u64::from((point[axes[column]] >> shift) as u8) << (8 * column);
            keys[place] = (0..COLUMNS.min(W)).fold((cell as u64) << 48, |key, column| key | byte(column));
            order[place] = index as u32;
        }

        let repeated = self.span.checked_sub(1).map_or(0, |last| ends[usize::from(last)] as usize);
        self.order.extend_from_within(..repeated);
        self.keys.extend_from_within(..repeated);
        self.keys[self.count..].iter_mut().for_each(|key| *key += (cells as u64) << 48);
        self.keys.extend([u64::MAX; 2 * GROUP]);
        self.lay_out_columns();
    }

    /// Sets the span and gives the number of cells: a few to the radius, but no more than there are points.
    fn choose_cells(&mut self, radius: u32) -> usize {
        let (count, radius) = (self.count as u64, u64::from(radius) + 1);
        let span = ((count * radius) >> 34).clamp(1, 64);
        let cells = ((span << 32) / radius).min(count).min(MAX_CELLS);
        // With fewer cells, a pair could meet both ways round the torus.
        let (cells, span) = if cells > 2 * span { (cells, span) } else { (1, 0) };
        self.span = span as u16;
        cells as usize
    }

    fn lay_out_columns(&mut self) {
        let Self { keys, cells, columns, .. } = self;
        cells.resize(keys.len(), 0);
        columns.iter_mut().for_each(|column| column.resize(keys.len(), 0));
        dispatch!(_ => {
            let [a, b, c, d, e, f] = columns.each_mut().map(|column| &mut column[..keys.len()]);
            let cells = &mut cells[..keys.len()];
            for (i, key) in keys.iter().enumerate() {
                [a[i], b[i], c[i], d[i], e[i], f[i], ..] = key.to_le_bytes();
                cells[i] = (key >> 48) as u16;
            }
        });
    }

    pub fn groups(&self) -> usize {
        self.count.div_ceil(GROUP)
    }

    /// The work done, and the indices of the suspect pairs whose first point is in `group`.
    pub fn filter(&mut self, group: usize) -> (usize, impl Iterator<Item = (usize, usize)>) {
        let first = group * GROUP;
        let found = dispatch!(simd => self.find_hits(simd, first));
        let Self { count, span, order, cells, masks, hits, .. } = &*self;
        let lanes = |mask: u64| std::iter::successors(Some(mask), |m| Some(m & (m - 1)).filter(|&m| m != 0));
        let places = hits[..found].iter().flat_map(move |&index| {
            let (offset, mask) = (index as usize + 1, masks[index as usize]);
            lanes(mask).map(move |mask| first + mask.trailing_zeros() as usize).map(move |a| (a, a + offset))
        });
        let near = places.filter(move |&(a, b)| a < *count && cells[b] - cells[a] <= *span);
        (masks.len(), near.map(|(a, b)| (order[a] as usize, order[b] as usize)))
    }

    /// Fills the masks and the hits, and gives the number of hits.
    #[inline(always)]
    fn find_hits<S: Simd>(&mut self, simd: S, first: usize) -> usize {
        let offsets = self.last_offset(first);
        let width = S::u8s::splat(simd, self.reach.saturating_mul(2));
        let masks = &mut self.masks;
        masks.clear();
        masks.resize(offsets, 0);
        for lane in (0..GROUP).step_by(S::u8s::LEN) {
            let mut lowest = [width; COLUMNS];
            for (lowest, column) in lowest.iter_mut().zip(&self.columns) {
                *lowest = S::u8s::from_slice(simd, &column[first + lane..][..S::u8s::LEN]) - self.reach;
            }
            let windows = |column: usize| self.columns[column][first + lane + 1..].windows(S::u8s::LEN);
            let pairs = |column: usize| windows(column).zip(windows(column + 1));
            let rows = masks.iter_mut().zip(pairs(0).zip(pairs(2)).zip(pairs(4)));
            for (mask, (((a, b), (c, d)), (e, f))) in rows {
                let mut most = width;
                for (lowest, bytes) in lowest.iter().zip([a, b, c, d, e, f]) {
                    most = most.max(S::u8s::from_slice(simd, bytes) - *lowest);
                }
                *mask |= most.simd_eq(width).to_bitmask() << lane;
            }
        }
        // Hits are too rare to foresee, so they are gathered without a branch.
        self.hits.resize(self.hits.len().max(offsets + 1), 0);
        let (hits, mut found) = (&mut self.hits[..], 0);
        for (index, &mask) in masks.iter().enumerate() {
            hits[found] = index as u32;
            found += usize::from(mask != 0);
        }
        found
    }

    /// An offset past which no point of the group has a neighbour on the axis.
    #[inline(always)]
    fn last_offset(&self, first: usize) -> usize {
        let most = self.order.len() - first - 1;
        let own = &self.cells[first..][..GROUP];
        let lanes = GROUP.min(self.count - first);
        let mut offset = 2;
        while offset < most {
            let mut least = u16::MAX;
            for (lane, (a, b)) in own.iter().zip(&self.cells[first + offset + 1..][..GROUP]).enumerate() {
                least = least.min(if (lane as u16) < lanes as u16 { b - a } else { u16::MAX });
            }
            if least > self.span {
                break;
            }
            offset += 2 + offset / 16;
        }
        offset.min(most)
    }
}
