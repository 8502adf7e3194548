//! Cuts a set of points into slabs along one axis, so that every close pair lies within a slab.
//!
//! A point within the radius of the next slab is copied there too. A pair belongs to the slab of its upper point.

use rngcrush_math::dispatch;
use rngcrush_math::memory::prefetch;

/// Slabs of equal width, at least the radius, across `axis`.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub axis: usize,
    pub slabs: usize,
}

impl Cut {
    #[inline(always)]
    pub fn slab(self, coordinate: u32) -> usize {
        ((u64::from(coordinate) * self.slabs as u64) >> 32) as usize
    }

    /// The slab that a close pair belongs to.
    pub fn owner(self, a: &[u32], b: &[u32]) -> usize {
        let (a, b) = (a[self.axis], b[self.axis]);
        self.slab(if b.wrapping_sub(a) < 1 << 31 { b } else { a })
    }
}

pub struct Slabs<const W: usize> {
    pub cut: Cut,
    radius: u32,
    pub points: Vec<Vec<[u32; W]>>,
}

impl<const W: usize> Default for Slabs<W> {
    fn default() -> Self {
        Self { cut: Cut { axis: 0, slabs: 1 }, radius: 0, points: Vec::new() }
    }
}

impl<const W: usize> Slabs<W> {
    /// Empties the slabs, and leaves each with room for its fair share of `count` points and little more.
    pub fn reset(&mut self, cut: Cut, radius: u32, count: usize) {
        (self.cut, self.radius) = (cut, radius);
        let share = count / cut.slabs + if cut.slabs > 1 { (count * radius as usize) >> 32 } else { 0 };
        self.points.resize_with(cut.slabs, Vec::new);
        for slab in &mut self.points {
            slab.clear();
            slab.shrink_to(2 * share + 256);
            slab.reserve_exact(share + share / 16);
        }
    }

    pub fn add(&mut self, points: &[[u32; W]]) {
        dispatch!(_ => self.deal(points));
    }

    #[inline(always)]
    fn deal(&mut self, points: &[[u32; W]]) {
        let (cut, radius, slabs) = (self.cut, self.radius, &mut self.points[..]);
        let copies_are_common = cut.slab(radius.saturating_mul(8)) > 0;
        for point in points {
            let (own, next) = (cut.slab(point[cut.axis]), cut.slab(point[cut.axis].wrapping_add(radius)));
            let slab = &mut slabs[own];
            slab.push(*point);
            if let Some(ahead) = slab.spare_capacity_mut().get(64 / W + 4) {
                prefetch(std::slice::from_ref(ahead));
            }
            // A needless copy costs less than a branch that cannot be foreseen.
            if copies_are_common || next != own {
                let slab = &mut slabs[next];
                slab.push(*point);
                slab.truncate(slab.len() - usize::from(next == own));
            }
        }
    }

    /// Every point once.
    pub fn originals(&self) -> impl Iterator<Item = &[u32; W]> {
        let cut = self.cut;
        let slabs = self.points.iter().enumerate();
        slabs.flat_map(move |(slab, points)| points.iter().filter(move |point| cut.slab(point[cut.axis]) == slab))
    }
}
