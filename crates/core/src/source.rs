//! Where words come from.

/// Readers ask a source for whole multiples of this many words, into 64-byte-aligned slices, wherever they can.
pub const BLOCK: usize = 1 << 15;

/// Why words could not be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The input has fewer words than were asked for.
    #[error("the input ended")]
    Ended,
    /// The source broke; the text names the cause.
    #[error("{0}")]
    Broken(String),
}

/// A sequence of 32-bit words. As bytes, each word is little-endian.
pub trait Source: Send {
    /// Fills `words`, and says how many it wrote: fewer than all only at the end of the input.
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError>;

    /// Drops `count` words, or gives [`ReadError::Ended`] if there are not so many.
    fn skip(&mut self, mut count: u64) -> Result<(), ReadError> {
        let mut scratch = vec![0; count.min(BLOCK as u64) as usize];
        while count > 0 {
            let wanted = count.min(BLOCK as u64) as usize;
            if self.fill(&mut scratch[..wanted])? < wanted {
                return Err(ReadError::Ended);
            }
            count -= wanted as u64;
        }
        Ok(())
    }

    /// An independent copy at the same place, from a source whose [`skip`](Self::skip) is much cheaper than reading.
    /// Threads then read their own stretches at once; otherwise they take turns.
    fn fork(&self) -> Option<Box<dyn Source>> {
        None
    }

    /// Once the input has ended: the bits after its last whole word, as that word padded with zeros, and their number.
    fn leftover(&self) -> (u32, u32) {
        (0, 0)
    }
}
