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
            // Two functions, or the registers that the sums need are kept from the plain loop too.
            run: |level, run| match run.coefficients {
                0 => dispatch!(level, simd => run_lanes::<_, R, E, N, false>(simd, run)),
                _ => dispatch!(level, simd => run_lanes::<_, R, E, N, true>(simd, run)),
            },
            element_words: E::WORDS,
            vectors: VECTORS,
            least_stretch: degree.next_power_of_two().max(STEPS),
        };
        Lanes::source(kernel, bytemuck::cast_slice(&start), Jumps::new(degree, bits), view)
    }
}

/// Steps as many vectors together as fit into registers.
#[inline(always)]
fn run_lanes<S: Simd, R: Recurrence<E, N>, E: Element, const N: usize, const SUMS: bool>(simd: S, run: Run<'_>) {
    let (zero, vector) = (Vector::<S, E>::zero(simd), Vector::<S, E>::WORDS);
    let registers = if vector == 16 { 32 } else { 16 };
    let together = (registers / 2 / (N << usize::from(SUMS))).next_power_of_two().min(VECTORS);
    let (state_rows, sum_rows) = (&mut run.state[..N * VECTORS * vector], &mut run.sum[..N * VECTORS * vector]);
    for group in 0..VECTORS / together {
        let outputs = &mut run.outputs[group * together * STEPS * vector..][..together * STEPS * vector];
        let place = |v: usize, element: usize| (element * VECTORS + group * together + v) * vector;
        let (mut states, mut sums) = ([[zero; N]; VECTORS], [[zero; N]; VECTORS]);
        for v in 0..together {
            for element in 0..N {
                states[v][element] = zero.load(&state_rows[place(v, element)..]);
                sums[v][element] = zero.load(&sum_rows[place(v, element)..]);
            }
        }
        for i in 0..STEPS {
            // A mask, since a branch here would be mispredicted half the time.
            let mask = zero - zero.splat(E::from(run.coefficients >> i & 1 == 1));
            for v in 0..together {
                for (sum, state) in sums[v].iter_mut().zip(states[v]) {
                    *sum = *sum ^ (state & mask);
                }
                let output;
                (states[v], output) = R::step(states[v]);
                output.store(&mut outputs[(v * STEPS + i) * vector..]);
            }
        }
        for v in 0..together {
            for element in 0..N {
                states[v][element].store(&mut state_rows[place(v, element)..]);
                if SUMS {
                    sums[v][element].store(&mut sum_rows[place(v, element)..]);
                }
            }
        }
    }
}
