//! Scratch memory that starts on a cache line, so that no vector access straddles two.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

pub struct Aligned {
    storage: Vec<u32>,
    start: usize,
}

impl Aligned {
    pub fn zeroed(words: usize) -> Self {
        let mut storage = vec![0u32; words + LINE_BYTES / 4];
        let start = storage.as_ptr().addr().wrapping_neg() % LINE_BYTES / 4;
        storage.truncate(start + words);
        Self { storage, start }
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for Aligned {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.storage[self.start..]
    }
}
