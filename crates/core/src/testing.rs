//! Streams for testing tests.

use std::sync::Arc;

use crate::{ReadError, Source};

/// An endless source whose word number `i` is `word(i)`. It can jump.
pub fn from_fn(word: impl Fn(u64) -> u32 + Send + Sync + 'static) -> Box<dyn Source> {
    Box::new(FromFn { word: Arc::new(word), next: 0 })
}

/// Word number `index` of [`good`]: the high half of SplitMix64 (Steele, Lea and Flood; Vigna's constants).
pub fn good_word(seed: u64, index: u64) -> u32 {
    let z = seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((z ^ z >> 31) >> 32) as u32
}

/// A stream that passes every battery.
pub fn good(seed: u64) -> Box<dyn Source> {
    from_fn(move |index| good_word(seed, index))
}

/// Streams that no test may hang or panic on, with their names.
pub fn degenerate() -> Vec<(&'static str, Box<dyn Source>)> {
    vec![
        ("zeros", from_fn(|_| 0)),
        ("ones", from_fn(|_| u32::MAX)),
        ("constant", from_fn(|_| 0x6A09_E667)),
        ("period 7", from_fn(|index| good_word(1, index % 7))),
        ("period 1000", from_fn(|index| good_word(2, index % 1000))),
        ("counter", from_fn(|index| index as u32)),
    ]
}

/// The first `words` words of `source`, read once like a pipe.
pub fn read_once(source: Box<dyn Source>, words: u64) -> Box<dyn Source> {
    Box::new(ReadOnce { source, left: words })
}

struct FromFn<F> {
    word: Arc<F>,
    next: u64,
}

impl<F: Fn(u64) -> u32 + Send + Sync + 'static> Source for FromFn<F> {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        for (offset, word) in words.iter_mut().enumerate() {
            *word = (self.word)(self.next + offset as u64);
        }
        self.next += words.len() as u64;
        Ok(words.len())
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.next += count;
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { word: self.word.clone(), next: self.next }))
    }
}

struct ReadOnce {
    source: Box<dyn Source>,
    left: u64,
}

impl Source for ReadOnce {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let wanted = self.left.min(words.len() as u64) as usize;
        self.left -= wanted as u64;
        self.source.fill(&mut words[..wanted])
    }
}
