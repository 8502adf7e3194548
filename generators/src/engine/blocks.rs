//! Generators whose step makes a string of bytes.

use super::Generator;

pub trait BlockGenerator: Clone + Send + Sync + 'static {
    /// Takes a step, and appends what it gives.
    fn append(&mut self, bytes: &mut Vec<u8>);

    /// Whether it will never append anything.
    fn is_dead(&self) -> bool {
        false
    }
}

/// The bytes of `B`, eight a call.
#[derive(Clone)]
pub struct Blocks<B> {
    generator: B,
    bytes: Vec<u8>,
    used: usize,
}

impl<B> Blocks<B> {
    pub fn new(generator: B) -> Self {
        Self { generator, bytes: Vec::new(), used: 0 }
    }
}

impl<B: BlockGenerator> Generator for Blocks<B> {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        loop {
            if let Some(&word) = self.bytes[self.used..].first_chunk() {
                self.used += 8;
                return u64::from_le_bytes(word);
            }
            self.bytes.drain(..std::mem::take(&mut self.used));
            self.generator.append(&mut self.bytes);
        }
    }

    fn is_dead(&self) -> bool {
        self.generator.is_dead()
    }
}
