//! Closures and `rand_core` generators as sources.
//!
//! ```
//! let mut state = 1u64;
//! let mut source = rngcrush_sources::adapters::from_fn(32, move || {
//!     state = state.wrapping_mul(69069).wrapping_add(1);
//!     state & 0xFFFF_FFFF
//! });
//! let mut words = [0; 2];
//! source.fill(&mut words)?;
//! assert_eq!(words, [69070, 475628535]);
//! # Ok::<(), rngcrush_core::ReadError>(())
//! ```

pub use rand_core;
use rand_core::Rng;
use rngcrush_core::{ReadError, Source};

use crate::file::BitRange;
use crate::numbers::{BATCH, Numbers, Order, pack};

/// The outputs of `next`, each of `width` bits. A wider output breaks the source.
///
/// # Panics
/// Unless `width` is from 1 to 64.
pub fn from_fn(width: u32, mut next: impl FnMut() -> u64 + Send + 'static) -> Box<dyn Source> {
    from_fill(width, move |outputs| outputs.fill_with(&mut next))
}

/// The outputs with which `fill` fills each slice, each of `width` bits. A wider output breaks the source.
///
/// # Panics
/// Unless `width` is from 1 to 64.
pub fn from_fill(width: u32, fill: impl FnMut(&mut [u64]) + Send + 'static) -> Box<dyn Source> {
    assert!((1..=64).contains(&width), "outputs have from 1 to 64 bits, not {width}");
    pack(Endless(fill), width, BitRange::all(width), Order::LowestFirst)
}

/// The outputs of `next_u32` for a `width` of 32, or of `next_u64` for 64. Give the generator's own width: its other
/// method drops bits or joins outputs, in a way that differs from one generator to the next.
///
/// # Panics
/// Unless `width` is 32 or 64.
pub fn from_rng(width: u32, mut rng: impl Rng + Send + 'static) -> Box<dyn Source> {
    match width {
        32 => from_fn(32, move || rng.next_u32().into()),
        64 => from_fn(64, move || rng.next_u64()),
        _ => panic!("a rand_core generator has outputs of 32 or 64 bits, not {width}"),
    }
}

struct Endless<F>(F);

impl<F: FnMut(&mut [u64]) + Send> Numbers for Endless<F> {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError> {
        batch.resize(BATCH, 0);
        (self.0)(batch);
        Ok(true)
    }
}
