//! Values that come twice, in a stream far longer than the memory.
//!
//! Each value is scrambled one to one, and kept if the result is under a limit. When the memory is full the limit falls
//! by a quarter, and the values above it go. So the memory stays nearly full, and every new value is compared with all
//! of it: n values and m keys of w bits give about 0.87 n m / 2^w repeats, where sorting afresh in rounds gives 0.5.

use rngcrush_math::dispatch;
use rngcrush_math::sort::Sorter;

use super::evidence::{Events, Evidence};
use super::field::Field;
use super::probe::{Inbox, Probe};

/// Any odd number would do; these are the first bits of √3's fraction.
const SCRAMBLER: u64 = 0xBB67_AE85_84CA_A73B;
/// At first one value in 2^this is kept.
pub const FIRST_CUT: u32 = 8;
/// A key's low bits choose its shelf, so that sorting needs scratch memory for one shelf only.
const SHELF_BITS: u32 = 8;

pub struct Collisions {
    field: Field,
    /// It reads no word from this one on.
    until: u64,
    inbox: Inbox<Vec<u64>>,
    shelves: Vec<Shelf>,
    room: usize,
    sorter: Sorter,
    pub repeats: Events,
}

struct Shelf {
    keys: Vec<u64>,
    /// How many of the first keys are known to differ.
    distinct: usize,
    limit: u64,
}

impl Collisions {
    /// Holds up to `keys` values of 8 bytes.
    pub fn new(field: Field, keys: usize, until: u64) -> Self {
        let shelf = |_| Shelf { keys: Vec::new(), distinct: 0, limit: 1 << (field.bits - FIRST_CUT - SHELF_BITS) };
        let (shelves, room) = ((0..1 << SHELF_BITS).map(shelf).collect(), keys >> SHELF_BITS);
        Self { field, until, inbox: Inbox::new(), shelves, room, sorter: Sorter::default(), repeats: Events::default() }
    }
}

impl Shelf {
    /// Counts and drops the repeats. Each new key was one with chance (different keys before it) / limit.
    fn sweep(&mut self, sorter: &mut Sorter, repeats: &mut Events) {
        let (held, fresh) = (self.keys.len(), (self.keys.len() - self.distinct) as f64);
        sorter.sort(&mut self.keys, self.limit.next_power_of_two().ilog2().max(1));
        self.keys.dedup();
        let repeated = held - self.keys.len();
        let mean_before = self.distinct as f64 + (fresh - 1.0).max(0.0) / 2.0;
        repeats.count += repeated as u64;
        repeats.most += fresh * mean_before / self.limit as f64;
        repeats.least += fresh * (mean_before - repeated as f64).max(0.0) / self.limit as f64;
        self.distinct = self.keys.len();
    }

    fn make_room(&mut self, room: usize) {
        while self.keys.len() > room - room / 8 {
            self.limit -= self.limit.div_ceil(4);
            self.keys.truncate(self.keys.partition_point(|&key| key < self.limit));
        }
        self.distinct = self.keys.len();
    }
}

/// The scrambled values that pass the first cut.
#[inline(always)]
fn sift(field: Field, words: &[u32]) -> Vec<u64> {
    // Only a broken source meets this cap, which bounds the memory.
    let most = 64 + (field.count(words.len()) >> (FIRST_CUT - 1));
    let (mask, limit) = (u64::MAX >> (64 - field.bits), 1 << (field.bits - FIRST_CUT));
    let (mut kept, mut keys) = (Vec::new(), Vec::new());
    for words in words.chunks(2048) {
        keys.clear();
        field.extend(
            words,
            &mut keys,
            #[inline(always)]
            |value| value.wrapping_mul(SCRAMBLER) & mask,
        );
        for group in keys.as_chunks::<32>().0 {
            let mut passed = 0u32;
            for (at, &key) in group.iter().enumerate() {
                passed |= u32::from(key < limit) << at;
            }
            while passed != 0 && kept.len() < most {
                kept.push(group[passed.trailing_zeros() as usize]);
                passed &= passed - 1;
            }
        }
    }
    kept
}

impl Probe for Collisions {
    fn scan(&self, start: u64, words: &[u32]) {
        if start < self.until {
            self.inbox.put(start, dispatch!(_ => sift(self.field, words)));
        }
    }

    fn settle(&mut self) {
        for key in self.inbox.take().flatten() {
            let (shelf, key) = (&mut self.shelves[key as usize % (1 << SHELF_BITS)], key >> SHELF_BITS);
            if key >= shelf.limit {
                continue;
            }
            if shelf.keys.len() == shelf.keys.capacity() {
                // A large block costs nothing until it is touched, and growing by steps would leave holes.
                shelf.keys.reserve_exact(if shelf.keys.is_empty() { 256 } else { self.room - shelf.keys.len() });
            }
            shelf.keys.push(key);
            if shelf.keys.len() == self.room {
                shelf.sweep(&mut self.sorter, &mut self.repeats);
                shelf.make_room(self.room);
            }
        }
    }

    fn judge(&mut self) -> Option<Evidence> {
        for shelf in self.shelves.iter_mut().filter(|shelf| shelf.keys.len() > shelf.distinct) {
            shelf.sweep(&mut self.sorter, &mut self.repeats);
        }
        let Events { count, least, most } = self.repeats;
        let expected = (count as f64).clamp(least, most);
        let expected = if expected < 0.1 { format!("{expected:.1e}") } else { format!("{expected:.1}") };
        let finding = format!("{}: {count} repeats among the values kept, where chance gives {expected}", self.field);
        Some(Evidence { ln_p: self.repeats.ln_p(), finding })
    }
}
