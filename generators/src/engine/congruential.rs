//! Linear congruential generators with a power-of-two modulus, behind an output function.
//!
//! With x' = ax + c, the state i steps on is x + (1 + a + … + a^(i−1))·(x' − x). A table of those
//! sums therefore gives a whole row of states, none of which waits for another.

use bytemuck::cast_slice;
use rngcrush_core::{Source, View};
use rngcrush_math::dispatch;
use rngcrush_math::simd::Simd;

use super::bulk::viewed;
use super::word::{Vector, wide_products_pay};
use super::{Bulk, Generator, Scalar, Word64};

/// Integers modulo some number.
pub trait Ring: Copy {
    /// `self * factor + term`
    fn mul_add(self, factor: Self, term: Self) -> Self;
    fn zero() -> Self;
}

/// The state `steps` steps of x' = ax + c after `x`, by repeated squaring of the map.
pub fn advance<T: Ring>(mut x: T, mut a: T, mut c: T, mut steps: u128) -> T {
    while steps != 0 {
        if steps & 1 == 1 {
            x = x.mul_add(a, c);
        }
        (a, c) = (a.mul_add(a, T::zero()), c.mul_add(a, c));
        steps >>= 1;
    }
    x
}

/// `u64` or `u128`.
pub trait State: Ring + Into<u128> + Send + Sync + 'static {}

macro_rules! state {
    ($type:ty) => {
        impl State for $type {}
        impl Ring for $type {
            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                self.wrapping_mul(factor).wrapping_add(term)
            }
            fn zero() -> Self {
                0
            }
        }
    };
}
state!(u64);
state!(u128);

/// A recurrence x' = ax + c and its output function.
pub trait Congruence: Clone + Send + Sync + 'static {
    type State: State;
    /// `u64`, or `u32` for the low half of what `output` gives.
    type Output: bytemuck::Pod;
    const MULTIPLIER: Self::State;

    fn increment(&self) -> Self::State;

    /// The output, from the two halves of the state. `high` is zero for a 64-bit state.
    fn output<W: Word64>(high: W, low: W) -> W;
}

#[derive(Clone)]
pub struct Lcg<F: Congruence> {
    congruence: F,
    /// The state that the next output comes from.
    x: F::State,
}

impl<F: Congruence> Lcg<F> {
    /// The first output comes from `x` itself.
    pub fn output_first(congruence: F, x: F::State) -> Self {
        Self { congruence, x }
    }

    /// The first output comes from the state after `x`.
    pub fn step_first(congruence: F, x: F::State) -> Self {
        Self::output_first(congruence, x).after(1)
    }

    #[inline(always)]
    fn next_state(&self) -> F::State {
        self.x.mul_add(F::MULTIPLIER, self.congruence.increment())
    }
}

impl<F: Congruence> Generator for Lcg<F> {
    type Output = F::Output;

    #[inline(always)]
    fn next(&mut self) -> F::Output {
        let (high, low) = halves(Scalar(0), self.x.into());
        self.x = self.next_state();
        let output = F::output(high, low).0.to_le_bytes();
        bytemuck::pod_read_unaligned(&output[..size_of::<F::Output>()])
    }

    fn jump(&mut self, outputs: u128) {
        self.x = advance(self.x, F::MULTIPLIER, self.congruence.increment(), outputs);
    }

    fn is_dead(&self) -> bool {
        self.next_state().into() == self.x.into()
    }

    fn into_source(self, view: View) -> Box<dyn Source> {
        let (x, a, c) = (self.x.into(), F::MULTIPLIER.into(), self.congruence.increment().into());
        let rows = Box::new(Rows { x, a, c, sums: Sums::new(a), fill: fill_rows::<F> });
        let low_halves = size_of::<F::Output>() == 4 && view == View::Full;
        viewed(rows, 64, if low_halves { View::Lsb } else { view })
    }
}

#[inline(always)]
fn halves<W: Word64>(kind: W, x: u128) -> (W, W) {
    (kind.splat((x >> 64) as u64), kind.splat(x as u64))
}

const ROW: usize = 128;

/// 1 + a + … + a^(i−1) for each i in a row, and for the whole row.
#[derive(Clone)]
#[repr(C, align(64))]
struct Sums {
    low: [u64; ROW],
    high: [u64; ROW],
    whole: u128,
}

impl Sums {
    fn new(a: u128) -> Self {
        let mut sums = Self { low: [0; ROW], high: [0; ROW], whole: 0 };
        for i in 0..ROW {
            (sums.high[i], sums.low[i]) = ((sums.whole >> 64) as u64, sums.whole as u64);
            sums.whole = sums.whole.mul_add(a, 1);
        }
        sums
    }
}

/// Makes 64 bits an output. A 64-bit state is the low half of `x`.
#[derive(Clone)]
struct Rows {
    x: u128,
    a: u128,
    c: u128,
    sums: Sums,
    fill: fn(&mut Self, &mut [u32]),
}

impl Bulk for Rows {
    fn granule(&self) -> usize {
        2
    }

    fn batch(&self) -> usize {
        2 * ROW
    }

    fn fill(&mut self, words: &mut [u32]) {
        (self.fill)(self, words);
    }

    fn skip(&mut self, granules: u128) {
        self.x = advance(self.x, self.a, self.c, granules);
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(self.clone())
    }
}

fn fill_rows<F: Congruence>(rows: &mut Rows, words: &mut [u32]) {
    dispatch!(simd => fill_rows_at::<F, _>(simd, rows, words));
}

#[inline(always)]
fn fill_rows_at<F: Congruence, S: Simd>(simd: S, rows: &mut Rows, words: &mut [u32]) {
    for row in words.chunks_exact_mut(2 * ROW) {
        let difference = rows.x.mul_add(rows.a.wrapping_sub(1), rows.c);
        if size_of::<F::State>() == 16 && !wide_products_pay::<S>() {
            fill_row::<F, _>(Scalar(0), &rows.sums, rows.x, difference, row);
        } else {
            fill_row::<F, _>(Vector::<S, u64>::zero(simd), &rows.sums, rows.x, difference, row);
        }
        rows.x = rows.sums.whole.mul_add(difference, rows.x);
    }
}

#[inline(always)]
fn fill_row<F: Congruence, W: Word64>(zero: W, sums: &Sums, x: u128, difference: u128, row: &mut [u32]) {
    let (x_high, x_low) = halves(zero, x);
    let (d_high, d_low) = halves(zero, difference);
    let lows = cast_slice(&sums.low).chunks_exact(W::WORDS);
    let highs = cast_slice(&sums.high).chunks_exact(W::WORDS);
    for (slot, (s_low, s_high)) in row.chunks_exact_mut(W::WORDS).zip(lows.zip(highs)) {
        let (s_low, s_high) = (zero.load(s_low), zero.load(s_high));
        let output = if size_of::<F::State>() == 8 {
            F::output(zero, s_low * d_low + x_low)
        } else {
            let (low, carry) = s_low.carrying_mul(d_low, x_low);
            F::output(carry + s_low * d_high + s_high * d_low + x_high, low)
        };
        output.store(slot);
    }
}

/// The top 64 bits of x' = Ax + C modulo 2^128.
#[derive(Clone)]
pub struct Top64<const A: u128, const C: u128>;

impl<const A: u128, const C: u128> Congruence for Top64<A, C> {
    type State = u128;
    type Output = u64;
    const MULTIPLIER: u128 = A;

    fn increment(&self) -> u128 {
        C
    }

    #[inline(always)]
    fn output<W: Word64>(high: W, _: W) -> W {
        high
    }
}

/// The top 32 bits of x' = Ax + C modulo 2^64.
#[derive(Clone)]
pub struct Top32<const A: u64, const C: u64>;

impl<const A: u64, const C: u64> Congruence for Top32<A, C> {
    type State = u64;
    type Output = u32;
    const MULTIPLIER: u64 = A;

    fn increment(&self) -> u64 {
        C
    }

    #[inline(always)]
    fn output<W: Word64>(_: W, low: W) -> W {
        low >> 32
    }
}
