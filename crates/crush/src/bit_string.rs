//! A piece of the stream as one string of bits.

use rngcrush_core::{Piece, ReadError};
use rngcrush_math::bits::{Field, pack};

/// A thread's buffers for packing pieces.
#[derive(Default)]
pub(crate) struct BitString {
    bits: Vec<u64>,
    part: Vec<u64>,
}

impl BitString {
    /// The `field` of every word of `piece`, end to end.
    pub fn read(&mut self, mut piece: Piece, field: Field) -> Result<&[u64], ReadError> {
        self.bits.clear();
        self.bits.reserve((piece.remaining() as usize * field.s as usize).div_ceil(64));
        // The fields of 64 words fill whole words of the string.
        while piece.remaining() > 0 {
            pack(piece.read(piece.remaining().min(64 * 64) as usize)?, field, &mut self.part);
            self.bits.extend_from_slice(&self.part);
        }
        Ok(&self.bits)
    }
}
