//! Some bits of each number, where the stream is read as little-endian numbers of one size.

use std::fmt;

/// Bits `low..low + bits` of each number of `unit` bits.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// 8, 16, 32 or 64.
    pub unit: u32,
    pub low: u32,
    pub bits: u32,
}

impl Field {
    pub const fn whole(unit: u32) -> Self {
        Self::low(unit, unit)
    }

    pub const fn low(bits: u32, unit: u32) -> Self {
        Self { unit, low: 0, bits }
    }

    pub const fn high(bits: u32, unit: u32) -> Self {
        Self { unit, low: unit - bits, bits }
    }

    /// How many numbers `words` words hold.
    pub fn count(self, words: usize) -> usize {
        words * 32 / self.unit as usize
    }

    /// The field of number `index`.
    pub fn get(self, words: &[u32], index: usize) -> u64 {
        let bit = index * self.unit as usize;
        let upper = if self.unit == 64 { words[bit / 32 + 1] } else { 0 };
        self.cut((u64::from(upper) << 32 | u64::from(words[bit / 32])) >> (bit % 32))
    }

    /// Appends what `map` makes of each number's field. The loop vectorises.
    #[inline(always)]
    pub fn extend<T: Copy + Default>(self, words: &[u32], out: &mut Vec<T>, map: impl Fn(u64) -> T) {
        let held = out.len();
        out.resize(held + self.count(words.len()), T::default());
        let (bytes, out) = (bytemuck::cast_slice(words), &mut out[held..]);
        match self.unit {
            8 => self.fill::<1, T>(bytes, out, map),
            16 => self.fill::<2, T>(bytes, out, map),
            32 => self.fill::<4, T>(bytes, out, map),
            _ => self.fill::<8, T>(bytes, out, map),
        }
    }

    #[inline(always)]
    fn fill<const BYTES: usize, T>(self, bytes: &[u8], out: &mut [T], map: impl Fn(u64) -> T) {
        for (out, number) in out.iter_mut().zip(bytes.as_chunks::<BYTES>().0) {
            let mut padded = [0; 8];
            padded[..BYTES].copy_from_slice(number);
            let number = u64::from_le_bytes(padded);
            // Narrow lanes take twice as many numbers at a time.
            let narrow = (number as u32).wrapping_shr(self.low) & self.mask() as u32;
            *out = map(if BYTES < 8 { narrow.into() } else { self.cut(number) });
        }
    }

    #[inline(always)]
    fn cut(self, number: u64) -> u64 {
        number >> self.low & self.mask()
    }

    #[inline(always)]
    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bits {
            bits if bits == self.unit => {}
            1 => write!(f, "bit {} of ", self.low)?,
            bits => write!(f, "bits {}-{} of ", self.low, self.low + bits - 1)?,
        }
        write!(f, "{}-bit words", self.unit)
    }
}
