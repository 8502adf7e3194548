//! The gaps between equal 16-bit values, and their bearing on zeros, after SmokeRand's gap16.
//!
//! A value that has not yet come again does so at the next step with chance 2⁻¹⁶, whatever came before. So the gaps of
//! each length are events of known chances, as in a life table. Where one word is the sum of two earlier ones, a zero
//! forces an equal pair at a fixed distance: some length of gap never comes without a zero inside, or the value at some
//! distance before a zero always comes again before it.

use std::ops::Range;

use rngcrush_core::PIECE;
use rngcrush_math::dispatch;
use rngcrush_math::tally::Tally;

use super::evidence::{Events, Evidence};
use super::field::Field;
use super::probe::{Pool, Probe, Share};

const VALUES: usize = 1 << 16;
/// The distances that are told apart, from 0.
const DISTANCES: usize = 1 << 16;
/// Two cells for each distance in each [`Table`].
pub const CELLS: usize = 3 * 2 * DISTANCES;
/// Distances are judged alone, and in bands this wide.
const BANDS: [usize; 4] = [1, 16, 256, 4096];
/// Pieces with fewer values are passed over.
const FEWEST: usize = 1 << 17;

/// What is counted, by distance and by whether the value came again.
#[derive(Clone, Copy)]
pub enum Table {
    /// How far a value was followed.
    Gaps,
    /// The same, but never past a zero.
    GapsWithoutZero,
    /// How far it lies before the next zero.
    BeforeZero,
}

impl Table {
    #[inline(always)]
    fn cell(self, distance: u32, came_again: bool) -> u64 {
        const LAST: u32 = DISTANCES as u32 - 1;
        u64::from(2 * (self as u32 * (LAST + 1) + distance.min(LAST)) + u32::from(came_again & (distance <= LAST)))
    }

    fn cells(self) -> Range<usize> {
        2 * self as usize * DISTANCES..2 * (self as usize + 1) * DISTANCES
    }

    /// The events at each distance.
    pub fn events(self, tallies: &[Tally]) -> Vec<Events> {
        let counts = Tally::total(tallies, self.cells());
        let mut followed: u64 = counts.iter().sum();
        let at = |(distance, &[other, count]): (usize, &[u64; 2])| {
            let chances = followed as f64 / VALUES as f64;
            followed -= other + count;
            match self {
                _ if distance == 0 => Events::default(),
                // Read backwards, a value is one of those since the zero with no more than this chance.
                Self::BeforeZero => {
                    Events { count, least: 0.0, most: (other + count) as f64 * distance as f64 / VALUES as f64 }
                }
                _ => Events { count, least: chances, most: chances },
            }
        };
        counts.as_chunks().0.iter().enumerate().map(at).collect()
    }
}

pub struct Gaps {
    field: Field,
    share: Share,
    tallies: Pool<Tally>,
}

impl Gaps {
    /// For a field of 16 bits.
    pub fn new(field: Field, share: Share) -> Self {
        Self { field, share, tallies: Pool::new() }
    }

    fn worst(&self, table: Table, events: &[Events], band: usize) -> Evidence {
        let (mut ln_p, mut gain, mut worst) = (f64::MAX, 0.0, (0, Events::default()));
        let ln_ratios = Events::default().ln_p();
        for (index, events) in events.chunks(band).enumerate() {
            let add = |sum: Events, each: &Events| Events {
                count: sum.count + each.count,
                least: sum.least + each.least,
                most: sum.most + each.most,
            };
            let sum = events.iter().fold(Events::default(), add);
            if (index == 0 || sum.ceiling() > gain) && sum.ln_p() < ln_p {
                (ln_p, gain, worst) = (sum.ln_p(), (ln_ratios - sum.ln_p()).max(0.0), (index * band, sum));
            }
        }
        let (first, Events { count, most, .. }) = worst;
        let distance = if band == 1 { first.to_string() } else { format!("{first} to {}", first + band - 1) };
        let what = match table {
            Table::Gaps => format!("gaps of length {distance}"),
            Table::GapsWithoutZero => format!("gaps of length {distance} with no zero inside"),
            Table::BeforeZero => format!("values at {distance} before a zero come again before it"),
        };
        let finding = format!("{}: {count} {what}, where chance gives {most:.1}", self.field);
        Evidence { ln_p, finding }.out_of(events.len() / band)
    }
}

/// Goes backwards, so that a table has each value's next place.
#[inline(always)]
pub fn count(values: &[u16], tally: &mut Tally) {
    const BATCH: usize = 1024;
    let end = values.len() as u32;
    let (mut next, mut agains, mut zeros, mut cells) = (vec![end; VALUES], [0; BATCH], [0; BATCH], [[0; BATCH]; 3]);
    for (batch, values) in values.chunks(BATCH).enumerate().rev() {
        let first = (batch * BATCH) as u32;
        for (offset, &value) in values.iter().enumerate().rev() {
            zeros[offset] = next[0];
            agains[offset] = std::mem::replace(&mut next[usize::from(value)], first + offset as u32);
        }
        for offset in 0..values.len() {
            let (at, again, zero) = (first + offset as u32, agains[offset], zeros[offset]);
            let followed = again.min(end - 1);
            cells[0][offset] = Table::Gaps.cell(followed - at, again < end);
            cells[1][offset] = Table::GapsWithoutZero.cell(followed.min(zero) - at, (again < end) & (again <= zero));
            cells[2][offset] = Table::BeforeZero.cell(if zero < end { zero - at } else { 0 }, again < zero);
        }
        cells.iter().for_each(|cells| tally.add(&cells[..values.len()]));
    }
}

impl Probe for Gaps {
    fn scan(&self, start: u64, words: &[u32]) {
        if self.field.count(words.len()) >= FEWEST && self.share.takes(start, PIECE) {
            let mut values = Vec::new();
            self.field.extend(words, &mut values, |value| value as u16);
            self.tallies.with(|| Tally::new(CELLS), |tally| dispatch!(_ => count(&values, tally)));
        }
    }

    fn judge(&mut self) -> Option<Evidence> {
        let tallies = Some(self.tallies.all()).filter(|tallies| !tallies.is_empty())?;
        let mut found = Vec::new();
        for table in [Table::Gaps, Table::GapsWithoutZero, Table::BeforeZero] {
            let events = table.events(&tallies);
            // Only for gaps is at most one event of a band possible at each step.
            let bands = if matches!(table, Table::BeforeZero) { &BANDS[..1] } else { &BANDS };
            found.extend(bands.iter().map(|&band| self.worst(table, &events, band)));
        }
        let tries = found.len();
        Some(Evidence::strongest(found)?.out_of(tries))
    }
}
