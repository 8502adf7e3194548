//! Generators whose state is a few words and whose step is linear over GF(2).

use std::marker::PhantomData;

use rngcrush_core::{Source, View};
use rngcrush_math::simd::fearless_simd::{Simd, dispatch};

use super::lanes::{Kernel, Lanes, Run, STEPS};
use super::polynomial::Jumps;
use super::word::{Element, Vector};
use super::{Generator, Word};

/// A full-period recurrence on `N` words of type `E`.
pub trait Recurrence<E, const N: usize>: Clone + Send + Sync + 'static {
    /// The next state, which is linear in this one, and the output, which need not be.
    fn step<W: Word<E>>(state: [W; N]) -> ([W; N], W);
}

#[derive(Clone)]
pub struct Linear<R, E, const N: usize> {
    state: [E; N],
    recurrence: PhantomData<R>,
}

impl<R: Recurrence<E, N>, E: Element, const N: usize> Linear<R, E, N> {
    pub fn new(_: R, state: [E; N]) -> Self {
        Self { state, recurrence: PhantomData }
    }
}

/// Enough independent vectors to hide the latency of a step.
const VECTORS: usize = 4;

impl<R: Recurrence<E, N>, E: Element, const N: usize> Generator for Linear<R, E, N> {
    type Output = E;

    #[inline(always)]
    fn next(&mut self) -> E {
        let (state, output) = R::step(self.state.map(E::wrap));
        self.state = state.map(E::unwrap);
        E::unwrap(output)
    }

    fn is_dead(&self) -> bool {
        self.state == [E::default(); N]
    }

    fn into_source(mut self, view: View) -> Box<dyn Source> {
        let (start, degree) = (self.state.to_vec(), 8 * size_of::<[E; N]>());
        let bits = std::iter::repeat_with(|| {
            self.next();
            self.state[0].into() & 1 == 1
        });
        let kernel = Kernel {
            run: |level, run| dispatch!(level, simd => run_lanes::<_, R, E, N>(simd, run)),
            element_words: E::WORDS,
            vectors: VECTORS,
            least_stretch: degree.next_power_of_two().max(STEPS),
        };
        Lanes::source(kernel, bytemuck::cast_slice(&start), Jumps::new(degree, bits), view)
    }
}

#[inline(always)]
fn run_lanes<S: Simd, R: Recurrence<E, N>, E: Element, const N: usize>(simd: S, run: Run<'_>) {
    let zero = Vector::<S, E>::zero(simd);
    let mut states = load::<_, E, N>(zero, run.state);
    let rows = run.outputs.chunks_exact_mut(VECTORS * Vector::<S, E>::WORDS);
    if run.coefficients == 0 {
        for row in rows {
            step::<_, R, E, N>(&mut states, row);
        }
    } else {
        let mut sums = load::<_, E, N>(zero, run.sum);
        for (i, row) in rows.enumerate() {
            // A mask, since a branch here would be mispredicted half the time.
            let mask = zero - zero.splat(E::from(run.coefficients >> i & 1 == 1));
            for (sum, state) in sums.as_flattened_mut().iter_mut().zip(states.as_flattened()) {
                *sum = *sum ^ (*state & mask);
            }
            step::<_, R, E, N>(&mut states, row);
        }
        store(&sums, run.sum);
    }
    store(&states, run.state);
}

#[inline(always)]
fn step<W: Word<E>, R: Recurrence<E, N>, E, const N: usize>(states: &mut [[W; N]; VECTORS], row: &mut [u32]) {
    for (vector, state) in states.iter_mut().enumerate() {
        let output;
        (*state, output) = R::step(*state);
        output.store(&mut row[vector * W::WORDS..]);
    }
}

#[inline(always)]
fn load<W: Word<E>, E, const N: usize>(zero: W, rows: &[u32]) -> [[W; N]; VECTORS] {
    let rows = &rows[..N * VECTORS * W::WORDS];
    let mut states = [[zero; N]; VECTORS];
    for (i, word) in states.as_flattened_mut().iter_mut().enumerate() {
        *word = zero.load(&rows[(i % N * VECTORS + i / N) * W::WORDS..]);
    }
    states
}

#[inline(always)]
fn store<W: Word<E>, E, const N: usize>(states: &[[W; N]; VECTORS], rows: &mut [u32]) {
    let rows = &mut rows[..N * VECTORS * W::WORDS];
    for (i, word) in states.as_flattened().iter().enumerate() {
        word.store(&mut rows[(i % N * VECTORS + i / N) * W::WORDS..]);
    }
}
