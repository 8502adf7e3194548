//! The range of the walk that steps up at a one and down at a zero.

use super::window;
use crate::dispatch;

/// Where a walk from zero has been. The start counts as a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WalkExtremes {
    /// The lowest position.
    pub min: i64,
    /// The highest position.
    pub max: i64,
    /// The last position.
    pub end: i64,
}

impl WalkExtremes {
    /// Takes the first `steps` bits of `word`, one by one.
    #[inline(always)]
    fn step_through(&mut self, word: u64, steps: usize) {
        for step in 0..steps {
            self.end += 2 * ((word << step) >> 63) as i64 - 1;
            self.min = self.min.min(self.end);
            self.max = self.max.max(self.end);
        }
    }

    /// Takes `steps` steps of which `ups` go up, unless in some order they would set a record.
    #[inline(always)]
    fn try_leap(&mut self, steps: i64, ups: u32) -> bool {
        let (ups, downs) = (i64::from(ups), steps - i64::from(ups));
        let inside = self.end + ups <= self.max && self.end - downs >= self.min;
        if inside {
            self.end += ups - downs;
        }
        inside
    }
}

/// The extremes of the walk over the first `length` bits.
///
/// A long walk is seldom near a record, so most words, and most bytes of the others, cost one
/// population count.
///
/// # Panics
/// If `length` goes past the end of `bits`.
pub fn walk_extremes(bits: &[u64], length: usize) -> WalkExtremes {
    assert!(length <= 64 * bits.len(), "the walk outruns its bits");
    dispatch!(_ => {
        let mut walk = WalkExtremes::default();
        for word in &bits[..length / 64] {
            if walk.try_leap(64, word.count_ones()) {
                continue;
            }
            for byte in word.to_be_bytes() {
                if !walk.try_leap(8, byte.count_ones()) {
                    walk.step_through(u64::from(byte) << 56, 8);
                }
            }
        }
        walk.step_through(window(bits, length / 64 * 64), length % 64);
        walk
    })
}
