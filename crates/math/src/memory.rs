//! Large buffers.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A zeroed, page-aligned slice, on huge pages where the system grants them. Untouched pages cost nothing.
#[derive(Debug)]
pub struct Buffer<T> {
    pages: MmapMut,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// `len` zeros.
    ///
    /// # Panics
    /// If the system has no memory to give.
    pub fn zeroed(len: usize) -> Self {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = len * size_of::<T>();
        // Linux aligns a mapping to huge pages only if its length is a multiple of them.
        let mapped = if bytes >= HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes.max(1) };
        let pages = MmapMut::map_anon(mapped).unwrap_or_else(|error| panic!("no memory for {bytes} bytes: {error}"));
        // Only advice: ordinary pages are slower, and as correct.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self { pages, len, element: PhantomData }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages[..self.len * size_of::<T>()])
    }
}
