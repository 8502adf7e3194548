//! Marsaglia's birthday spacings: sort some points, and count the spacings that equal an earlier one.
//!
//! The count's Poisson law is only a limit, so we bound each step. Spread every point evenly over its cell, and reveal
//! the points in rising order. With m left in a length L, the next spacing is s with chance at most
//! (m / L) exp(−(s − 1)(m − 1) / L). The sum over the earlier spacings bounds the chance of a repeat.

use rngcrush_math::sort::Sorter;

use super::evidence::{Events, Evidence};
use super::field::Field;
use super::probe::{Inbox, Probe, Share};

/// Spreads the spacings evenly, which the sort needs: 2⁶⁴ over the golden ratio.
const SPREADER: u64 = 0x9E37_79B9_7F4A_7C15;
/// The exponent is taken at this part of the mean density, which the points that are left seldom fall below.
const DENSITY_FLOOR: f64 = 0.95;

/// How points are made. The three numbers are powers of two.
#[derive(Clone, Copy)]
pub struct Points {
    pub field: Field,
    /// The fields in a point.
    pub dimensions: usize,
    /// One number in this many is used.
    pub step: u64,
    /// The points in a sample.
    pub count: usize,
}

pub struct Spacings {
    points: Points,
    share: Share,
    inbox: Inbox<Vec<u64>>,
    /// The sample in the making, whose last point has `coordinates` fields, or all if that is 0.
    sample: Vec<u64>,
    coordinates: usize,
    repeats: Option<Events>,
}

impl Spacings {
    pub fn new(points: Points, share: Share) -> Self {
        Self { points, share, inbox: Inbox::new(), sample: Vec::new(), coordinates: 0, repeats: None }
    }
}

impl Probe for Spacings {
    fn scan(&self, start: u64, words: &[u32]) {
        let Points { field, dimensions, step, count } = self.points;
        let words_a_number = u64::from(field.unit / 32);
        let stride = step * words_a_number;
        let (span, end) = (stride * (dimensions * count) as u64, start + words.len() as u64);
        let mut fields = Vec::new();
        for first in (start / span * span..end).step_by(span as usize).filter(|&first| self.share.takes(first, span)) {
            let used = (first.max(start).next_multiple_of(stride)..end.min(first + span)).step_by(stride as usize);
            fields.extend(used.map(|word| field.get(&words[(word - start) as usize..], 0)));
        }
        if !fields.is_empty() {
            self.inbox.put(start, fields);
        }
    }

    fn settle(&mut self) {
        let Points { field, dimensions, count, .. } = self.points;
        let mut sorter = Sorter::default();
        for coordinate in self.inbox.take().flatten() {
            match self.sample.last_mut() {
                Some(point) if self.coordinates > 0 => *point = *point << field.bits | coordinate,
                _ => self.sample.push(coordinate),
            }
            self.coordinates = (self.coordinates + 1) & (dimensions - 1);
            if self.coordinates == 0 && self.sample.len() == count {
                let (sample, bits) = (std::mem::take(&mut self.sample), field.bits * dimensions as u32);
                count_repeats(sample, bits, &mut sorter, self.repeats.get_or_insert_default());
            }
        }
    }

    fn judge(&mut self) -> Option<Evidence> {
        let (Points { field, dimensions, step, .. }, repeats) = (self.points, self.repeats?);
        let decimation = if step > 1 { format!(", one word in {step}") } else { String::new() };
        let finding = format!(
            "{field}{decimation}, {dimensions} to a point: {} equal spacings, where chance gives under {:.1}",
            repeats.count, repeats.most
        );
        Some(Evidence { ln_p: repeats.ln_p(), finding })
    }
}

/// Adds the repeated spacings of `points` of `bits` bits, and a bound on their chances.
pub fn count_repeats(mut points: Vec<u64>, bits: u32, sorter: &mut Sorter, repeats: &mut Events) {
    sorter.sort(&mut points, bits);
    let (count, last_cell) = (points.len(), u64::MAX >> (64 - bits));
    let floor = DENSITY_FLOOR * count as f64 / f64::from(bits).exp2();
    let mut damped = 0.0;
    for earlier in 0..count - 1 {
        let (left, length) = ((count - 1 - earlier) as f64, (last_cell - points[earlier]) as f64);
        let weight = if left - 1.0 >= floor * (length + 1.0) { damped } else { earlier as f64 };
        repeats.most += if length > 0.0 { (weight * left / length).min(1.0) } else { 1.0 };
        let spacing = points[earlier + 1] - points[earlier];
        // The start of the series of exp(x) is below it.
        let x = floor * spacing.saturating_sub(1) as f64;
        damped += 1.0 / (1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0)))));
        points[earlier] = spacing.wrapping_mul(SPREADER);
    }
    let spacings = &mut points[..count - 1];
    sorter.sort(spacings, 64);
    repeats.count += spacings.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64;
}
