//! A generator in its plain form: one output a call.

use std::hint::black_box;

use bytemuck::{Pod, cast_slice};
use rngcrush_core::{Source, View};

use super::Bulk;
use super::bulk::viewed;

pub trait Generator: Clone + Send + Sync + 'static {
    /// Whole 32-bit words, unless the generator is [packed](super::packed).
    type Output: Pod;

    fn next(&mut self) -> Self::Output;

    /// Drops `outputs` outputs. Generators that keep the default [`Self::into_source`] jump here.
    fn jump(&mut self, outputs: u128) {
        for _ in 0..outputs {
            self.next();
        }
    }

    /// The generator once it has dropped a few outputs.
    fn after(mut self, outputs: u32) -> Self {
        for _ in 0..outputs {
            self.next();
        }
        self
    }

    /// Whether the state can never change.
    fn is_dead(&self) -> bool {
        false
    }

    /// The fastest form of a generator that has not been used yet.
    fn into_source(self, view: View) -> Box<dyn Source> {
        viewed(Box::new(Stepper(self)), 32 * output_words::<Self>() as u32, view)
    }
}

const fn output_words<G: Generator>() -> usize {
    size_of::<G::Output>() / 4
}

/// Fills batches by calling [`Generator::next`].
struct Stepper<G>(G);

impl<G: Generator> Bulk for Stepper<G> {
    fn granule(&self) -> usize {
        output_words::<G>()
    }

    fn batch(&self) -> usize {
        output_words::<G>()
    }

    fn fill(&mut self, words: &mut [u32]) {
        step_into(&mut self.0, words);
    }

    fn skip(&mut self, granules: u128) {
        self.0.jump(granules);
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(Self(self.0.clone()))
    }
}

fn step_into<G: Generator>(generator: &mut G, words: &mut [u32]) {
    // A local copy can live in registers.
    let mut local = generator.clone();
    for slot in words.chunks_exact_mut(output_words::<G>()) {
        slot.copy_from_slice(cast_slice(&[local.next()]));
    }
    *generator = local;
}

/// A [`Generator`] whose type is erased.
pub trait Seeded {
    fn dead(&self) -> bool;
    fn source(self: Box<Self>, view: View) -> Box<dyn Source>;
    /// Draws `bytes` bytes one inlined call at a time, in a way that the optimiser can neither
    /// remove nor vectorise.
    fn draw(&mut self, bytes: usize);
    /// The full view, made one call at a time.
    fn step_into(&mut self, words: &mut [u32]);
}

impl<G: Generator> Seeded for G {
    fn dead(&self) -> bool {
        self.is_dead()
    }

    fn source(self: Box<Self>, view: View) -> Box<dyn Source> {
        self.into_source(view)
    }

    fn draw(&mut self, bytes: usize) {
        // A local copy can live in registers, as the state of a caller's own generator would.
        let mut local = self.clone();
        for _ in 0..bytes / size_of::<G::Output>() {
            black_box(local.next());
        }
        *self = local;
    }

    fn step_into(&mut self, words: &mut [u32]) {
        step_into(self, words);
    }
}
