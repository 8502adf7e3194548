//! A generator in its fast form, which works in whole batches, and the buffer that hides that.

use rngcrush_core::{ReadError, Source, View, Viewed};

use super::Generator;
use super::aligned::Aligned;
use super::word::Element;

pub trait Bulk: Send + Sync {
    /// The words in the shortest stretch that [`Self::skip`] can drop. It divides the batch.
    fn granule(&self) -> usize;
    /// The words in the shortest stretch that [`Self::fill`] can make.
    fn batch(&self) -> usize;
    /// Fills a whole number of batches.
    fn fill(&mut self, words: &mut [u32]);
    fn skip(&mut self, granules: u128);
    fn fork(&self) -> Box<dyn Bulk>;
}

/// The `view` of `bulk`, which makes whole outputs of `width` bits.
pub fn viewed(bulk: Box<dyn Bulk>, width: u32, view: View) -> Box<dyn Source> {
    /// Few enough outputs to stay in the first-level cache.
    const OUTPUTS_AT_ONCE: usize = 2048;
    Viewed::wrap_in_steps(Box::new(Buffered::new(bulk)), width, view, OUTPUTS_AT_ONCE)
}

/// Only engines that jump cheaply have batches this long.
const LONG_BATCH: usize = 4096;

/// Serves any number of words from a [`Bulk`]. Whole batches go straight to the caller.
pub struct Buffered {
    bulk: Box<dyn Bulk>,
    buffer: Aligned,
    used: usize,
}

impl Buffered {
    pub fn new(bulk: Box<dyn Bulk>) -> Self {
        let batch = bulk.batch();
        Self { bulk, buffer: Aligned::zeroed(batch), used: batch }
    }

    fn refill(&mut self, used: usize) {
        self.bulk.fill(&mut self.buffer);
        self.used = used;
    }
}

impl Source for Buffered {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let whole_batches = words.len().is_multiple_of(self.buffer.len());
        let waiting = &self.buffer[self.used..];
        let (head, rest) = words.split_at_mut(waiting.len().min(words.len()));
        head.copy_from_slice(&waiting[..head.len()]);
        self.used += head.len();

        let (batches, tail) = rest.split_at_mut(rest.len() - rest.len() % self.buffer.len());
        if !batches.is_empty() {
            self.bulk.fill(batches);
        }
        if !tail.is_empty() {
            // One odd read would leave all later blocks astride two long batches, to be copied. A jump undoes that.
            let granule = self.bulk.granule();
            let realigns = self.buffer.len() >= LONG_BATCH && whole_batches && tail.len().is_multiple_of(granule);
            let before = realigns.then(|| self.bulk.fork());
            self.refill(tail.len());
            tail.copy_from_slice(&self.buffer[..tail.len()]);
            if let Some(mut bulk) = before {
                bulk.skip((tail.len() / granule) as u128);
                (self.bulk, self.used) = (bulk, self.buffer.len());
            }
        }
        Ok(words.len())
    }

    fn skip(&mut self, words: u64) -> Result<(), ReadError> {
        let waiting = words.min((self.buffer.len() - self.used) as u64);
        self.used += waiting as usize;
        let (rest, granule) = (words - waiting, self.bulk.granule() as u64);
        if rest >= granule {
            self.bulk.skip((rest / granule).into());
        }
        if !rest.is_multiple_of(granule) {
            self.refill((rest % granule) as usize);
        }
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { bulk: self.bulk.fork(), buffer: self.buffer.clone(), used: self.used }))
    }
}

/// Hands out a [`Bulk`]'s outputs one a call, for generators that by nature make many at once.
#[derive(Clone)]
pub struct Drawn<B, E> {
    bulk: Box<B>,
    buffer: Box<[E; DRAWN]>,
    used: usize,
}

const DRAWN: usize = 1024;

impl<B: Bulk, E: Element> Drawn<B, E> {
    /// `bulk` gives the full view.
    pub fn new(bulk: B) -> Self {
        Self { bulk: Box::new(bulk), buffer: Box::new([E::default(); DRAWN]), used: DRAWN }
    }
}

impl<B: Bulk + Clone + 'static, E: Element> Generator for Drawn<B, E> {
    type Output = E;

    #[inline(always)]
    fn next(&mut self) -> E {
        if self.used >= DRAWN {
            self.bulk.fill(bytemuck::cast_slice_mut(&mut self.buffer[..]));
            self.used = 0;
        }
        self.used += 1;
        self.buffer[self.used - 1]
    }

    fn into_source(self, view: View) -> Box<dyn Source> {
        viewed(self.bulk, 32 * E::WORDS as u32, view)
    }
}
