//! Generators whose outputs do not fill a machine word.

use super::Generator;
use crate::Packer;

/// The outputs of `G` end to end, 64 bits a call.
#[derive(Clone)]
pub struct Packed<G> {
    generator: G,
    /// How many low bits of each output are dropped first.
    shift: u32,
    packer: Packer,
}

impl<G: Generator<Output: Into<u64>>> Packed<G> {
    pub fn new(generator: G, packer: Packer) -> Self {
        Self { generator, shift: 0, packer }
    }

    /// Keeps the top `width` bits of each output.
    pub fn top_bits(generator: G, width: u32) -> Self {
        Self { generator, shift: 8 * size_of::<G::Output>() as u32 - width, packer: Packer::new(width) }
    }

    #[inline(always)]
    fn value(&mut self) -> u64 {
        self.generator.next().into() >> self.shift
    }
}

impl<G: Generator<Output: Into<u64>>> Generator for Packed<G> {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        loop {
            let value = self.value();
            if let Some(word) = self.packer.push(value) {
                return word;
            }
        }
    }

    fn jump(&mut self, mut outputs: u128) {
        if !self.packer.rejects() {
            // 64 values fill `width` words exactly. One more such group renews the waiting bits.
            let width = u128::from(self.packer.width());
            let groups = (outputs / width).saturating_sub(1);
            self.generator.jump(64 * groups);
            outputs -= groups * width;
        }
        for _ in 0..outputs {
            self.next();
        }
    }

    fn is_dead(&self) -> bool {
        self.generator.is_dead()
    }
}
