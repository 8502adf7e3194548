//! The `full` view of values of any width or range.

/// Packs values end to end without padding, lowest bit first, into 64-bit words.
///
/// ```
/// let mut packer = rngcrush_core::Packer::new(24);
/// assert_eq!(packer.push(0x03_0201), None);
/// assert_eq!(packer.push(0x06_0504), None);
/// assert_eq!(packer.push(0x09_0807), Some(0x0807_0605_0403_0201));
/// assert_eq!(packer.waiting(), (0x09, 8));
/// ```
#[derive(Clone, Debug)]
pub struct Packer {
    width: u32,
    rejects: bool,
    waiting: u64,
    waiting_bits: u32,
}

impl Packer {
    /// For values below 2^`width`.
    ///
    /// # Panics
    /// Unless `width` is from 1 to 64.
    pub fn new(width: u32) -> Self {
        assert!((1..=64).contains(&width), "cannot pack values of {width} bits");
        Self { width, rejects: false, waiting: 0, waiting_bits: 0 }
    }

    /// For values below `range`. Only those below the largest power of two in it are kept.
    ///
    /// # Panics
    /// If `range` is below 2.
    pub fn with_range(range: u64) -> Self {
        Self { rejects: !range.is_power_of_two(), ..Self::new(range.ilog2()) }
    }

    /// The bits that a kept value takes.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Whether some values in the range are dropped.
    pub fn rejects(&self) -> bool {
        self.rejects
    }

    /// Adds `value`, unless it is too wide, and returns the word that this completes, if any.
    #[inline]
    pub fn push(&mut self, value: u64) -> Option<u64> {
        if value.unbounded_shr(self.width) != 0 {
            return None;
        }
        let word = self.waiting | value << self.waiting_bits;
        self.waiting_bits += self.width;
        if self.waiting_bits < 64 {
            self.waiting = word;
            return None;
        }
        self.waiting_bits -= 64;
        self.waiting = value.unbounded_shr(self.width - self.waiting_bits);
        Some(word)
    }

    /// The bits that do not fill a word yet, and how many they are.
    pub fn waiting(&self) -> (u64, u32) {
        (self.waiting, self.waiting_bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_gives_the_bits_of_its_values_in_order() {
        let bits = |value: u64, count: u32| (0..count).map(move |place| value >> place & 1);
        for width in 1..=64 {
            let values = (1..200u64).map(|i| i.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - width));
            let mut packer = Packer::new(width);
            let words = values.clone().filter_map(|value| packer.push(value));
            let mut packed: Vec<_> = words.flat_map(|word| bits(word, 64)).collect();
            packed.extend(bits(packer.waiting().0, packer.waiting().1));
            assert!(packed.into_iter().eq(values.flat_map(|value| bits(value, width))), "{width}");
        }
    }

    #[test]
    fn a_range_is_cut_to_a_power_of_two() {
        let mut die = Packer::with_range(6);
        for face in [5, 3, 4, 0, 2] {
            assert_eq!(die.push(face), None);
        }
        assert_eq!(die.waiting(), (0b10_00_11, 6));
        assert!(die.rejects() && !Packer::with_range(8).rejects());
    }
}
