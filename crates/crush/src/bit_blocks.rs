//! Reading blocks of bits that are drawn from a field of each word.

use rngcrush_core::{Cuts, Piece, ReadError, Stream};
use rngcrush_math::bits::{BlockWeigher, Field, pack};

/// Words that a kernel takes at a time, so that its scratch stays in the first-level cache.
pub(crate) const SLICE: usize = 1 << 13;

/// The field of `s` bits after the first `r`.
///
/// # Panics
/// If it does not lie within a word.
pub(crate) fn field(r: u32, s: u32) -> Field {
    let field = Field { r, s };
    assert!(field.is_valid(), "s must be at least 1 and r + s at most 32, but r = {r} and s = {s}");
    field
}

/// Blocks of `length` bits, cut as [`BlockWeigher`] describes.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    pub field: Field,
    pub length: usize,
}

impl Blocks {
    pub fn new(r: u32, s: u32, length: u64) -> Self {
        assert!(length > 0, "a block needs at least one bit");
        Self { field: field(r, s), length: length as usize }
    }

    /// The words that one block takes, or shares with others.
    pub fn span(self) -> usize {
        self.length.div_ceil(self.field.s as usize)
    }

    /// The blocks in those words.
    pub fn per_span(self) -> usize {
        (self.field.s as usize / self.length).max(1)
    }

    /// The words that `count` blocks take.
    pub fn words(self, count: u64) -> u64 {
        count.div_ceil(self.per_span() as u64) * self.span() as u64
    }

    /// Cuts `count` blocks into pieces of whole groups of `spans` spans. Also gives the words in a group.
    pub fn cuts(self, count: u64, spans: usize) -> (Cuts, usize) {
        let unit = spans * self.span();
        (Cuts { total: self.words(count), ..Cuts::samples(0, unit) }, unit)
    }

    /// Consumes `count` blocks and lends their weights to `visit`, with its thread's state and its piece's result.
    ///
    /// Within a piece the slices come in order. None is empty, and only the very last can have an odd length.
    pub fn weigh<State: Send, T: Default + Send>(
        self,
        stream: &mut Stream,
        count: u64,
        init: impl Fn() -> State + Sync,
        visit: impl Fn(&mut State, &mut T, &[u32]) + Sync,
    ) -> Result<(Vec<State>, Vec<T>), ReadError> {
        let (cuts, unit) = self.cuts(count, 2);
        let per_piece = cuts.piece / self.span() as u64 * self.per_span() as u64;
        let init = || (BlockWeigher::new(self.field, self.length), init());
        let (states, results) = stream.pieces(cuts, init, |(weigher, state), piece| {
            let mut result = T::default();
            let mut left = count - piece.index() * per_piece;
            for_each_slice(piece, unit, |words| {
                let weights = weigher.weigh(words);
                let wanted = left.min(weights.len() as u64);
                left -= wanted;
                visit(state, &mut result, &weights[..wanted as usize]);
            })?;
            Ok(result)
        })?;
        Ok((states.into_iter().map(|(_, state)| state).collect(), results))
    }

    /// Consumes `count` blocks that may be too long for the cache, and gives a summary of each, in order.
    ///
    /// `extend` gets a block in parts, each as a packed string and its length.
    pub fn summarise<T: Default + Send>(
        self,
        stream: &mut Stream,
        count: u64,
        extend: impl Fn(&mut T, &[u64], usize) + Sync,
    ) -> Result<Vec<T>, ReadError> {
        let (span, s) = (self.span(), self.field.s as usize);
        let (_, pieces) = stream.pieces(Cuts::samples(count, span), Vec::new, |bits, piece| {
            let (mut summaries, mut open, mut done) = (Vec::new(), T::default(), 0);
            piece.for_each(1, |mut words| {
                while !words.is_empty() {
                    let part;
                    (part, words) = words.split_at(words.len().min(span - done).min(2 * SLICE));
                    pack(part, self.field, bits);
                    extend(&mut open, bits, (part.len() * s).min(self.length - done * s));
                    done += part.len();
                    if done == span {
                        summaries.push(std::mem::take(&mut open));
                        done = 0;
                    }
                }
            })?;
            Ok(summaries)
        })?;
        Ok(pieces.into_iter().flatten().collect())
    }
}

/// Lends a piece in slices of whole `unit`s and about [`SLICE`] words.
pub(crate) fn for_each_slice(piece: Piece, unit: usize, mut visit: impl FnMut(&[u32])) -> Result<(), ReadError> {
    piece.for_each(unit, |words| words.chunks(SLICE.next_multiple_of(unit)).for_each(&mut visit))
}

/// CPU seconds for `words` words of `s` bits, at so many nanoseconds a bit beside the generator's share.
pub(crate) fn seconds(words: u64, s: u32, nanoseconds_a_bit: f64) -> f64 {
    words as f64 * (0.22 + f64::from(s) * nanoseconds_a_bit) * 1e-9
}
