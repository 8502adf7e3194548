//! Generators that hash a 64-bit counter with an odd increment (a Weyl sequence).

use std::marker::PhantomData;

use rngcrush_core::{Source, View};
use rngcrush_math::dispatch;
use rngcrush_math::simd::Simd;

use super::bulk::viewed;
use super::word::{Vector, wide_products_pay};
use super::{Bulk, Generator, Scalar, Word, Word64};

pub trait Mixer: Clone + Send + Sync + 'static {
    const INCREMENT: u64;
    /// Whether `mix` forms 128-bit products.
    const WIDE_PRODUCTS: bool;

    /// The output, from the counter after its increment.
    fn mix<W: Word64>(counter: W) -> W;
}

#[derive(Clone)]
pub struct Weyl<M> {
    counter: u64,
    mixer: PhantomData<M>,
}

impl<M> Weyl<M> {
    pub fn new(counter: u64) -> Self {
        Self { counter, mixer: PhantomData }
    }
}

impl<M: Mixer> Generator for Weyl<M> {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.jump(1);
        M::mix(Scalar(self.counter)).0
    }

    #[inline(always)]
    fn jump(&mut self, outputs: u128) {
        self.counter = self.counter.wrapping_add(M::INCREMENT.wrapping_mul(outputs as u64));
    }

    fn into_source(self, view: View) -> Box<dyn Source> {
        viewed(Box::new(self), 64, view)
    }
}

const BATCH_WORDS: usize = 16;

impl<M: Mixer> Bulk for Weyl<M> {
    fn granule(&self) -> usize {
        2
    }

    fn batch(&self) -> usize {
        BATCH_WORDS
    }

    fn fill(&mut self, words: &mut [u32]) {
        let counter = self.counter;
        self.jump(words.len() as u128 / 2);
        dispatch!(simd => fill_at::<M, _>(simd, counter, words));
    }

    fn skip(&mut self, granules: u128) {
        self.jump(granules);
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(self.clone())
    }
}

#[inline(always)]
fn fill_at<M: Mixer, S: Simd>(simd: S, counter: u64, words: &mut [u32]) {
    if M::WIDE_PRODUCTS && !wide_products_pay::<S>() {
        fill::<M, _>(Scalar(counter), words);
    } else {
        fill::<M, _>(Vector::<S, u64>::zero(simd).splat(counter), words);
    }
}

#[inline(always)]
fn fill<M: Mixer, W: Word64>(start: W, words: &mut [u32]) {
    const ORDINALS: [u64; BATCH_WORDS / 2] = [1, 2, 3, 4, 5, 6, 7, 8];
    let mut counters = start + start.load(bytemuck::cast_slice(&ORDINALS)) * M::INCREMENT;
    let stride = M::INCREMENT.wrapping_mul(W::WORDS as u64 / 2);
    for slot in words.chunks_exact_mut(W::WORDS) {
        M::mix(counters).store(slot);
        counters = counters + stride;
    }
}
