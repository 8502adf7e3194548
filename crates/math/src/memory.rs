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

/// Starts on a cache line, so that no vector stored into it straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Asks for `values` to be brought into cache. Only a hint.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    for line in values.chunks((64 / size_of::<T>()).max(1)) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has SSE, and a prefetch changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.as_ptr().cast());
        }
        let _ = line;
    }
}

/// Copies `from` to `to`, past the cache where the machine can. Both are aligned to 16 bytes, and a multiple of that long.
///
/// # Safety
/// This thread must call [`finish_streaming`] before anything touches `to` again.
#[inline(always)]
pub(crate) unsafe fn stream<T: Pod>(from: &[T], to: &mut [T]) {
    #[cfg(target_arch = "x86_64")]
    for (to, &from) in bytemuck::cast_slice_mut(to).iter_mut().zip(bytemuck::cast_slice(from)) {
        // SAFETY: every x86-64 has SSE2, `to` is a reference and so aligned, and the caller fences.
        unsafe { std::arch::x86_64::_mm_stream_si128(std::ptr::from_mut(to), from) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    to.copy_from_slice(from);
}

/// Orders what [`stream`] wrote before all that follows.
#[inline(always)]
pub(crate) fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
