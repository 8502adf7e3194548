//! Mersenne Twisters: x[k + N] comes from x[k], x[k + 1] and x[k + M], so that a vector of
//! successive elements can be made at once.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use rngcrush_math::dispatch;
use rngcrush_math::simd::Simd;

use super::aligned::Aligned;
use super::bulk::Drawn;
use super::polynomial::{Jumps, sum_windows};
use super::word::{Element, Vector};
use super::{Bulk, Word};

pub trait Twist: Clone + Send + Sync + 'static {
    type Element: Element;
    /// The distance M, in elements.
    const MIDDLE: usize;

    /// x[k + N], from x[k], x[k + 1] and x[k + M].
    fn twist<W: Word<Self::Element>>(first: W, second: W, middle: W) -> W;
    fn temper<W: Word<Self::Element>>(x: W) -> W;
}

const DEGREE: usize = 19937;
/// The 32-bit words in N elements.
const STATE_WORDS: usize = 624;
/// The words made between two moves of the state to the front of the buffer.
const ROUND_WORDS: usize = 4096;
/// The words in the widest vector.
const BATCH_WORDS: usize = 16;
/// Shorter distances, in batches, are stepped through: that is cheaper than a jump.
const LEAST_JUMP: u128 = 1 << 17;

#[derive(Clone)]
pub struct Twister<T> {
    /// A stretch of the sequence x. The state is the [`STATE_WORDS`] words from `position` on.
    sequence: Aligned,
    position: usize,
    jumps: Arc<OnceLock<Jumps>>,
    twist: PhantomData<T>,
}

impl<T: Twist> Twister<T> {
    /// `state` is x[0..N]; the first output is x[N] tempered.
    pub fn generator(state: impl Iterator<Item = T::Element>) -> Drawn<Self, T::Element> {
        let state: Vec<_> = state.take(STATE_WORDS / T::Element::WORDS).collect();
        let mut sequence = Aligned::zeroed(STATE_WORDS + ROUND_WORDS);
        sequence[..STATE_WORDS].copy_from_slice(bytemuck::cast_slice(&state));
        Drawn::new(Self { sequence, position: 0, jumps: Arc::default(), twist: PhantomData })
    }

    /// Makes `words` more words, at most a round, and returns them after the state that led to them.
    fn extend(&mut self, words: usize) -> &[u32] {
        if self.position + words > ROUND_WORDS {
            self.sequence.copy_within(self.position..self.position + STATE_WORDS, 0);
            self.position = 0;
        }
        let stretch = &mut self.sequence[self.position..][..STATE_WORDS + words];
        self.position += words;
        dispatch!(simd => twist::<_, T>(simd, stretch));
        stretch
    }

    /// The next `elements` elements of x or a few more, after the state.
    fn preview(&self, elements: usize) -> Vec<u32> {
        let words = (elements * T::Element::WORDS).next_multiple_of(BATCH_WORDS);
        let mut sequence = vec![0; STATE_WORDS + words];
        sequence[..STATE_WORDS].copy_from_slice(&self.sequence[self.position..][..STATE_WORDS]);
        dispatch!(simd => twist::<_, T>(simd, &mut sequence));
        sequence
    }

    /// The low 31 bits of the state's first element come out wrong, but they are never read.
    fn jump(&mut self, batches: u128) {
        let width = T::Element::WORDS;
        let jumps = self.jumps.get_or_init(|| {
            let sequence = self.preview(2 * DEGREE);
            Jumps::new(DEGREE, sequence[STATE_WORDS..].iter().step_by(width).map(|x| x & 1 == 1))
        });
        let polynomial = jumps.polynomial(batches * (BATCH_WORDS / width) as u128);
        let sequence = self.preview(DEGREE);
        self.position = 0;
        let state = &mut self.sequence[..STATE_WORDS];
        state.fill(0);
        dispatch!(simd => {
            let zero = Vector::<_, u32>::zero(simd);
            sum_windows::<_, _, 13>(zero, &polynomial, &sequence, width, state);
        });
    }
}

impl<T: Twist> Bulk for Twister<T> {
    fn granule(&self) -> usize {
        BATCH_WORDS
    }

    fn batch(&self) -> usize {
        BATCH_WORDS
    }

    fn fill(&mut self, words: &mut [u32]) {
        for chunk in words.chunks_mut(ROUND_WORDS) {
            let fresh = &self.extend(chunk.len())[STATE_WORDS..];
            dispatch!(simd => temper::<_, T>(simd, fresh, chunk));
        }
    }

    fn skip(&mut self, mut granules: u128) {
        // A new polynomial costs as much as dozens of jumps, so use few: those of round distances.
        while granules >= LEAST_JUMP {
            let unit = LEAST_JUMP << ((granules / LEAST_JUMP).ilog2() / 4 * 4);
            self.jump(granules - granules % unit);
            granules %= unit;
        }
        let words = granules as usize * BATCH_WORDS;
        for done in (0..words).step_by(ROUND_WORDS) {
            self.extend(ROUND_WORDS.min(words - done));
        }
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(self.clone())
    }
}

/// Computes all of `sequence` after its first [`STATE_WORDS`] words.
#[inline(always)]
fn twist<S: Simd, T: Twist>(simd: S, sequence: &mut [u32]) {
    let zero = Vector::<S, T::Element>::zero(simd);
    let (vector, width) = (Vector::<S, T::Element>::WORDS, T::Element::WORDS);
    for i in 0..(sequence.len() - STATE_WORDS) / vector {
        let x = &mut sequence[i * vector..][..STATE_WORDS + vector];
        let next = T::twist(zero.load(x), zero.load(&x[width..]), zero.load(&x[T::MIDDLE * width..]));
        next.store(&mut x[STATE_WORDS..]);
    }
}

#[inline(always)]
fn temper<S: Simd, T: Twist>(simd: S, sequence: &[u32], words: &mut [u32]) {
    let (zero, vector) = (Vector::<S, T::Element>::zero(simd), Vector::<S, T::Element>::WORDS);
    for (x, slot) in sequence.chunks_exact(vector).zip(words.chunks_exact_mut(vector)) {
        T::temper(zero.load(x)).store(slot);
    }
}
