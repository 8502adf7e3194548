//! Work on a known number of words.

use std::sync::{Mutex, MutexGuard};

use super::{Stream, await_turn, on_threads};
use crate::reader::Reader;
use crate::{BLOCK, ReadError};

/// A good length for a piece: long beside a jump, and short enough to stay in cache when it must be copied.
pub const PIECE: u64 = 1 << 19;

/// From a source that cannot jump, pieces up to this long are copied out, so that the next thread can read at once.
/// A longer piece holds the source until its [`Piece`] is dropped.
const COPY_LIMIT: u64 = 1 << 23;

/// How to cut the next `total` words into pieces.
#[derive(Clone, Copy, Debug)]
pub struct Cuts {
    /// The words to consume.
    pub total: u64,
    /// The words in each piece; the last may have fewer.
    pub piece: u64,
    /// How many following words come with every slice that a piece lends. Those after `total` stay unconsumed.
    pub overlap: usize,
}

impl Cuts {
    /// `count` pieces of `words` words each, such as the replications of a test.
    pub fn equal(count: u64, words: u64) -> Self {
        Self { total: count * words, piece: words, overlap: 0 }
    }

    /// `count` samples of `unit` words each, in pieces of whole samples and about [`PIECE`] words.
    pub fn samples(count: u64, unit: usize) -> Self {
        let unit = unit as u64;
        Self { total: count * unit, piece: (PIECE / unit).max(1) * unit, overlap: 0 }
    }

    /// The same, with `overlap` following words in every slice.
    pub fn overlapping(self, overlap: usize) -> Self {
        Self { overlap, ..self }
    }

    fn count(self) -> u64 {
        self.total.div_ceil(self.piece.max(1))
    }
}

/// The stream's own reader, and the next piece to deal.
struct Deck<'a> {
    reader: &'a mut Reader,
    next: u64,
}

enum Access<'a, 'deck> {
    Shared(MutexGuard<'a, Deck<'deck>>),
    Own(&'a mut Reader),
}

/// One stretch of the stream. Drop it before long work that needs no more words: other threads may be waiting to read.
pub struct Piece<'a, 'deck> {
    access: Access<'a, 'deck>,
    index: u64,
    remaining: u64,
    overlap: usize,
}

impl Piece<'_, '_> {
    /// Its place among the pieces, from 0.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// How many of its words are unread.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// Its next `count` words, followed by the overlap.
    pub fn read(&mut self, count: usize) -> Result<&[u32], ReadError> {
        self.remaining = self.remaining.checked_sub(count as u64).expect("a read stays within its piece");
        let overlap = self.overlap;
        self.reader().take(count, overlap)
    }

    /// Lends the rest of the piece in cache-sized slices, each of whole `unit`s (but for the last, if the piece is not)
    /// and followed by the overlap.
    pub fn for_each(mut self, unit: usize, mut visit: impl FnMut(&[u32])) -> Result<(), ReadError> {
        while self.remaining > 0 {
            let overlap = self.overlap;
            let reader = self.reader();
            // Use up what is buffered before asking for more, so that a refill moves less than one unit.
            reader.peek(unit + overlap)?;
            let units = reader.buffered().len().saturating_sub(overlap).min(2 * BLOCK) / unit;
            let count = self.remaining.min((units.max(1) * unit) as u64);
            visit(self.read(count as usize)?);
        }
        Ok(())
    }

    fn reader(&mut self) -> &mut Reader {
        match &mut self.access {
            Access::Shared(deck) => deck.reader,
            Access::Own(reader) => reader,
        }
    }
}

/// How one thread comes by its words.
enum Hand {
    Fork(Reader),
    Copy(Reader),
    Shared,
}

impl Hand {
    fn draw<'a, 'deck>(
        &'a mut self,
        deck: &'a Mutex<Deck<'deck>>,
        start: u64,
        cuts: Cuts,
    ) -> Result<Option<Piece<'a, 'deck>>, ReadError> {
        // A poisoned deck means that another thread panicked; `on_threads` passes that on.
        let Some(mut deck) = await_turn(deck).ok().filter(|deck| deck.next < cuts.count()) else { return Ok(None) };
        let index = deck.next;
        deck.next += 1;
        let offset = index * cuts.piece;
        let remaining = cuts.piece.min(cuts.total - offset);
        let access = match self {
            Self::Fork(reader) => {
                drop(deck);
                reader.seek(start + offset)?;
                Access::Own(reader)
            }
            Self::Copy(reader) => {
                reader.load(deck.reader, remaining as usize, cuts.overlap)?;
                Access::Own(reader)
            }
            Self::Shared => {
                deck.reader.seek(start + offset)?;
                Access::Shared(deck)
            }
        };
        Ok(Some(Piece { access, index, remaining, overlap: cuts.overlap }))
    }
}

impl Stream {
    /// Consumes `cuts.total` words, calling `work` on each piece, on all threads.
    ///
    /// Each thread has a state from `init`: scratch memory, or integer counts. Which thread gets which piece varies, so
    /// whatever depends on order or rounding belongs in `work`'s result. Returns the states (at least one), and the
    /// results in stream order.
    pub fn pieces<State: Send, T: Send>(
        &mut self,
        cuts: Cuts,
        init: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Piece) -> Result<T, ReadError> + Sync,
    ) -> Result<(Vec<State>, Vec<T>), ReadError> {
        let states: Vec<_> = (0..self.threads).map(|_| Mutex::new((None, Vec::new()))).collect();
        self.deal(cuts, &|thread, piece| {
            let mut slot = states[thread].lock().expect("only its own thread locks a state");
            let index = piece.index;
            let result = work(slot.0.get_or_insert_with(&init), piece)?;
            slot.1.push((index, result));
            Ok(())
        })?;
        let (mut used, mut results) = (Vec::new(), Vec::new());
        for (state, own) in states.into_iter().filter_map(|slot| slot.into_inner().ok()) {
            used.extend(state);
            results.extend(own);
        }
        if used.is_empty() {
            used.push(init());
        }
        results.sort_by_key(|(index, _)| *index);
        Ok((used, results.into_iter().map(|(_, result)| result).collect()))
    }

    /// Consumes `count` samples of `unit` words, lending them to `add` in slices of whole samples, in no fixed order.
    /// Returns each thread's state, for an exact merge.
    pub fn samples<State: Send>(
        &mut self,
        count: u64,
        unit: usize,
        init: impl Fn() -> State + Sync,
        add: impl Fn(&mut State, &[u32]) + Sync,
    ) -> Result<Vec<State>, ReadError> {
        let work = |state: &mut State, piece: Piece| piece.for_each(unit, |words| add(state, words));
        Ok(self.pieces(Cuts::samples(count, unit), init, work)?.0)
    }

    fn deal(
        &mut self,
        cuts: Cuts,
        work: &(dyn Fn(usize, Piece) -> Result<(), ReadError> + Sync),
    ) -> Result<(), ReadError> {
        let start = self.position();
        let threads = cuts.count().min(self.threads as u64) as usize;
        let hand = || match (threads > 1).then(|| self.reader.fork()) {
            Some(Some(fork)) => Hand::Fork(fork),
            Some(None) if cuts.piece <= COPY_LIMIT => Hand::Copy(Reader::new(None)),
            _ => Hand::Shared,
        };
        let hands = (0..threads).map(|thread| (thread, hand())).collect();
        let deck = Mutex::new(Deck { reader: &mut self.reader, next: 0 });
        let ends = on_threads(hands, |(thread, mut hand)| {
            let mut play = || {
                while let Some(piece) = hand.draw(&deck, start, cuts)? {
                    work(thread, piece)?;
                }
                Ok(())
            };
            play().inspect_err(|_| deck.lock().into_iter().for_each(|mut deck| deck.next = u64::MAX))
        });
        // A source that broke may look ended to the other threads.
        let error = ends.into_iter().filter_map(Result::err).max_by_key(|error| *error != ReadError::Ended);
        error.map_or_else(|| self.reader.seek(start + cuts.total), Err)
    }
}
