//! Generators whose block number n is a keyed function of n.

use super::Bulk;
use super::bulk::Drawn;
use super::word::Element;

pub trait Cipher: Clone + Send + Sync + 'static {
    /// The 32-bit words in a block.
    const BLOCK_WORDS: usize;

    /// Fills `words` with whole blocks, from number `first` on.
    fn blocks(&self, first: u64, words: &mut [u32]);
}

/// The generator that cuts `cipher`'s blocks 0, 1, 2, … into outputs of type `E`.
pub fn counter_mode<C: Cipher, E: Element>(cipher: C) -> Drawn<Counter<C>, E> {
    Drawn::new(Counter { cipher, block: 0 })
}

#[derive(Clone)]
pub struct Counter<C> {
    cipher: C,
    block: u64,
}

impl<C: Cipher> Bulk for Counter<C> {
    fn granule(&self) -> usize {
        C::BLOCK_WORDS
    }

    fn batch(&self) -> usize {
        C::BLOCK_WORDS
    }

    fn fill(&mut self, words: &mut [u32]) {
        self.cipher.blocks(self.block, words);
        self.skip((words.len() / C::BLOCK_WORDS) as u128);
    }

    fn skip(&mut self, granules: u128) {
        self.block = self.block.wrapping_add(granules as u64);
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(self.clone())
    }
}
