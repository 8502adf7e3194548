//! What the walk of a bit string does near zero.

use super::window;
use crate::dispatch;

/// The place of state 0 among the tallies, which reach as far as a byte can stray once it is stepped through.
const ZERO: usize = 32;

/// The visits of the walk that steps up at a one and down at a zero. A cycle ends at each return to zero, and at the
/// end of the string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excursions {
    visits: [u64; 2 * ZERO],
    /// The visits to the states from -4 to 4 when the current cycle began.
    before: [u64; 9],
    classes: [[u64; 6]; 9],
    end: i64,
}

impl Excursions {
    /// Visits are counted up to this far from zero.
    pub const REACH: i64 = 9;

    /// Walks the first `length` bits. Words and bytes that cannot come within reach cost one population count.
    pub fn of(bits: &[u64], length: usize) -> Self {
        let mut walk = Self { visits: [0; 2 * ZERO], before: [0; 9], classes: [[0; 6]; 9], end: 0 };
        let mut state = 0;
        dispatch!(_ => {
            for &word in &bits[..length / 64] {
                if !try_leap(&mut state, 64, word.count_ones()) {
                    for byte in word.to_be_bytes() {
                        if !try_leap(&mut state, 8, byte.count_ones()) {
                            state = walk.step_through(state, u64::from(byte) << 56, 8);
                        }
                    }
                }
            }
        });
        for position in length / 64 * 64..length {
            let word = window(bits, position);
            if !try_leap(&mut state, 1, (word >> 63) as u32) {
                state = walk.step_through(state, word, 1);
            }
        }
        if state != 0 {
            walk.close_cycle();
        }
        Self { end: state, ..walk }
    }

    /// The number of cycles.
    pub fn cycles(&self) -> u64 {
        self.visits[ZERO] + u64::from(self.end != 0)
    }

    /// How many steps ended at `state`, which must be within [`REACH`](Self::REACH).
    pub fn visits(&self, state: i64) -> u64 {
        assert!(state.abs() <= Self::REACH, "visits to {state} are not counted");
        self.visits[(ZERO as i64 + state) as usize]
    }

    /// How many cycles visited `state`, from -4 to 4, never, once, and so on to five times or more.
    pub fn cycles_by_visits(&self, state: i64) -> [u64; 6] {
        self.classes[(4 + state) as usize]
    }

    #[inline(always)]
    fn step_through(&mut self, mut state: i64, word: u64, steps: usize) -> i64 {
        for step in 0..steps {
            state += 2 * (word << step >> 63) as i64 - 1;
            self.visits[(ZERO as i64 + state) as usize % (2 * ZERO)] += 1;
            if state == 0 {
                self.close_cycle();
            }
        }
        state
    }

    fn close_cycle(&mut self) {
        for ((&visits, before), classes) in self.visits[ZERO - 4..].iter().zip(&mut self.before).zip(&mut self.classes)
        {
            classes[(visits - std::mem::replace(before, visits)).min(5) as usize] += 1;
        }
    }
}

/// Takes `steps` steps of which `ups` go up, unless in some order they would come within reach of zero.
#[inline(always)]
fn try_leap(state: &mut i64, steps: i64, ups: u32) -> bool {
    let (ups, downs) = (i64::from(ups), steps - i64::from(ups));
    let clear = *state - downs > Excursions::REACH || *state + ups < -Excursions::REACH;
    if clear {
        *state += ups - downs;
    }
    clear
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    #[test]
    fn visits_agree_with_the_definition() {
        let mut sequences: Vec<_> = (0..30).map(|seed| random_bits(seed, 1 + 333 * seed as usize)).collect();
        sequences.extend([1, 9, 10, 11, 70, 1000].map(|swing| (0..980).map(|i| i / swing % 2 == 0).collect()));
        for sequence in sequences {
            let mut state = 0;
            let step = |&bit: &bool| {
                state += if bit { 1 } else { -1 };
                state
            };
            let path: Vec<i64> = sequence.iter().map(step).collect();
            let cycles: Vec<_> = path.split_inclusive(|&state| state == 0).collect();
            let visits = |path: &[i64], state| path.iter().filter(|&&visited| visited == state).count();
            for_each_level(|_| {
                let walk = Excursions::of(&packed(sequence.clone()), sequence.len());
                assert_eq!(walk.cycles(), cycles.len() as u64);
                (-9..=9).for_each(|state| assert_eq!(walk.visits(state), visits(&path, state) as u64));
                for state in -4..=4 {
                    let mut classes = [0; 6];
                    cycles.iter().for_each(|cycle| classes[visits(cycle, state).min(5)] += 1);
                    assert_eq!(walk.cycles_by_visits(state), classes);
                }
            });
        }
    }
}
