//! Cuts a stream into segments, each of which ends when its words meet some rule.
//!
//! Where a segment starts depends on all before it. But two parses that start at different words sooner or later end
//! a segment at the same word, and agree from there on. So a stretch is parsed from several arbitrary words at once,
//! which keeps a core busy, and the stretches on several threads. Each parse is then spliced to the true one: the
//! true one is carried on and the other taken back until they meet, or to the end if they never do.

use std::ops::ControlFlow;
use std::sync::Mutex;

use bytemuck::Pod;
use fearless_simd::Simd;
use rngcrush_core::{BLOCK, ReadError, Stream};
use rngcrush_math::dispatch;
use rngcrush_math::memory::Buffer;

/// Segments fall in cells below this.
pub const CELLS: usize = 64;
/// How many words from a segment's start a look-up may cover.
pub const REACH: usize = 64;
const STRETCH: usize = 4 * BLOCK;
const MAX_CHAINS: usize = 8;

/// When a segment ends. One that starts later must not end sooner.
pub trait Rule: Sync {
    /// What is known of an unfinished segment.
    type Open: Default + Send;
    /// An element of the index.
    type Entry: Pod + Send;
    /// The words that an element stands for.
    const WORDS_PER_ENTRY: usize;
    /// Parses of one stretch, up to 8. More hide more latency, but each must be spliced.
    const CHAINS: usize;

    /// The definition: adds a word to a segment, and gives the segment's cell if that ends it.
    fn feed(&self, open: &mut Self::Open, word: u32) -> Option<usize>;

    /// Writes the index of `words`; it may leave out the last [`REACH`].
    fn index<S: Simd>(&self, simd: S, words: &[u32], index: &mut [Self::Entry]);

    /// The cell and length of the segment from `start`, if the index shows them. At least 2 [`REACH`] words are left.
    fn look_up<S: Simd>(&self, simd: S, index: &[Self::Entry], start: usize) -> Option<(usize, usize)>;
}

/// Counts by cell, which may be negative while a splice is under way.
type Counts = [i64; CELLS];

/// A stretch and its index.
struct Text<'a, R: Rule> {
    rule: &'a R,
    words: &'a [u32],
    index: &'a [R::Entry],
}

impl<R: Rule> Text<'_, R> {
    /// Counts the segment from `at` with this `sign`, and moves past it; false if it outlasts the stretch.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, at: &mut usize, counts: &mut Counts, sign: i64) -> bool {
        let quick = if *at + 2 * REACH <= self.words.len() { self.rule.look_up(simd, self.index, *at) } else { None };
        let Some((cell, len)) = quick.or_else(|| self.spell_out(*at)) else { return false };
        counts[cell % CELLS] += sign;
        *at += len;
        true
    }

    #[cold]
    fn spell_out(&self, start: usize) -> Option<(usize, usize)> {
        finish_segment(self.rule, &mut R::Open::default(), &self.words[start..])
    }

    /// Counts the segments from word 0, and gives the start of the unfinished one.
    #[inline(always)]
    fn parse<S: Simd>(&self, simd: S, counts: &mut Counts) -> usize {
        let bound = |chain: usize| chain * self.words.len() / R::CHAINS;
        let mut at: [usize; MAX_CHAINS] = std::array::from_fn(bound);
        let at = &mut at[..R::CHAINS];
        // A chain that runs past its part does no harm: the splice takes the next one back.
        let mut moving = true;
        while moving && at.iter().zip(1..).all(|(&at, next)| at + 4 * REACH < bound(next)) {
            for _ in 0..8 {
                for at in &mut *at {
                    moving &= self.step(simd, at, counts, 1);
                }
            }
        }
        let mut end = 0;
        for (chain, mut at) in at.iter().copied().enumerate() {
            while at < bound(chain + 1) && self.step(simd, &mut at, counts, 1) {}
            end = self.splice(simd, end, bound(chain), at, counts);
        }
        end
    }

    /// Mends `counts`, which hold a parse from `guess` to `end`, to go on from `truth` instead. Gives the new end.
    #[inline(always)]
    fn splice<S: Simd>(&self, simd: S, mut truth: usize, mut guess: usize, end: usize, counts: &mut Counts) -> usize {
        while truth != guess {
            if guess < truth && guess < end {
                self.step(simd, &mut guess, counts, -1);
            } else if truth >= end || !self.step(simd, &mut truth, counts, 1) {
                return truth;
            }
        }
        end
    }
}

/// Feeds `words` to a segment until it ends, and gives its cell and the number of words that it took.
fn finish_segment<R: Rule>(rule: &R, open: &mut R::Open, words: &[u32]) -> Option<(usize, usize)> {
    words.iter().zip(1..).find_map(|(&word, len)| Some((rule.feed(open, word)?, len)))
}

/// Reads `n` segments, at least one, and counts them by cell; `None` if they take more than `cap` words.
pub fn count_segments<R: Rule>(stream: &mut Stream, rule: &R, n: u64, cap: u64) -> Result<Option<Vec<u64>>, ReadError> {
    let spare = Mutex::new(Vec::new());
    let spare = || spare.lock().expect("nothing panics with the lock");
    let summarise = |(): &mut (), words: &[u32]| {
        let mut index = spare().pop().unwrap_or_else(|| Buffer::zeroed(STRETCH / R::WORDS_PER_ENTRY));
        let mut counts = [0; CELLS];
        dispatch!(simd => rule.index(simd, words, &mut index));
        let end = dispatch!(simd => Text { rule, words, index: &index }.parse(simd, &mut counts));
        (index, counts, end)
    };
    let (mut cells, mut left, mut open) = (vec![0; CELLS], n, R::Open::default());
    let absorb = |(index, mut counts, end): (Buffer<R::Entry>, Counts, usize), words: &[u32]| {
        let mut at = 0;
        // The first segment, the unfinished last one and all of the last stretch go by the definition.
        while let Some((cell, len)) = finish_segment(rule, &mut open, &words[at..]) {
            (cells[cell], left, open) = (cells[cell] + 1, left - 1, R::Open::default());
            let first = at == 0;
            at += len;
            if left == 0 {
                return ControlFlow::Break(at);
            }
            if first {
                let end = dispatch!(simd => Text { rule, words, index: &index }.splice(simd, at, 0, end, &mut counts));
                let found = counts.iter().sum::<i64>() as u64;
                if found < left {
                    cells.iter_mut().zip(counts).for_each(|(cell, count)| *cell += count as u64);
                    (left, at) = (left - found, end);
                }
            }
        }
        spare().push(index);
        ControlFlow::Continue(())
    };
    Ok(stream.scan(STRETCH, cap, || (), summarise, absorb)?.then_some(cells))
}
