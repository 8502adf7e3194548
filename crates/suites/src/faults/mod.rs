//! Plain faults of a file or a device, which deserve a plain message: a bit that never changes, a block that repeats.

mod constant;
mod repeated;

use constant::ConstantBits;
use repeated::RepeatedBlock;
use rngcrush_core::Statistic;

/// The names of the two tests, in the order of [`FaultScanner::finish`].
pub const NAMES: [&str; 2] = ["ConstantBit", "RepeatedBlock"];

/// What a failure of the test with this name says about a source.
pub fn meaning(test: &str) -> Option<&'static str> {
    let meanings = ["a bit of each word never changes", "a stretch of the data occurs twice"];
    Some(meanings[NAMES.iter().position(|name| *name == test)?])
}

/// How numbers lie in the stream, so that a message can name a bit as the user knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The width of the numbers, from 1 to 1024 bits, where it is known.
    pub width: Option<u32>,
    /// Whether they go from their top bit into each byte from its top bit. Otherwise they are little-endian.
    pub top_first: bool,
    /// The bit of the user's numbers that is the lowest of ours, if `--bits` can apply to this source.
    pub lowest_bit: Option<u32>,
}

/// Looks for both faults in one pass, in a few megabytes. How the words are cut into calls makes no difference.
pub struct FaultScanner {
    constant: ConstantBits,
    repeated: RepeatedBlock,
}

impl FaultScanner {
    /// Scans a stream from its word number `first_word`.
    pub fn new(layout: Layout, first_word: u64) -> Self {
        Self { constant: ConstantBits::new(layout, first_word), repeated: RepeatedBlock::new(4 * first_word) }
    }

    /// Takes the next words.
    pub fn add(&mut self, words: &[u32]) {
        self.constant.add(words);
        self.repeated.add(words);
    }

    /// Each test's name and its one statistic, whose note describes any fault.
    pub fn finish(self) -> [(&'static str, Statistic); 2] {
        [(NAMES[0], self.constant.statistic()), (NAMES[1], self.repeated.statistic())]
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::Outcome;
    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    const FILE: Layout = Layout { width: None, top_first: false, lowest_bit: Some(0) };

    fn scan(layout: Layout, words: &[u32]) -> [Statistic; 2] {
        let in_calls_of = |size| {
            let mut scanner = FaultScanner::new(layout, 0);
            words.chunks(size).for_each(|words| scanner.add(words));
            scanner.finish().map(|(_, statistic)| statistic)
        };
        let statistics = in_calls_of(usize::MAX);
        for_each_level(|_| assert_eq!(in_calls_of(37), statistics));
        statistics
    }

    fn good(count: u64) -> Vec<u32> {
        (0..count).map(|index| good_word(5, index)).collect()
    }

    fn note(layout: Layout, spoil: fn(u32) -> u32) -> String {
        let [constant, _] = scan(layout, &good(1000).into_iter().map(spoil).collect::<Vec<_>>());
        assert_eq!(constant.outcome, Outcome::Fail);
        constant.note.unwrap()
    }

    #[test]
    fn good_data_pass_at_any_length() {
        for count in (0..200).chain([100_000]) {
            assert!(scan(FILE, &good(count)).iter().all(|statistic| statistic.outcome == Outcome::Pass), "{count}");
        }
    }

    #[test]
    fn a_constant_bit_is_named_with_the_flags_that_drop_it() {
        assert_eq!(note(FILE, |w| w >> 1), "the top bit of every 32-bit word is 0; --width 32 --bits 0-30 drops it");
        assert_eq!(note(FILE, |w| w | 0x0101_0101), "the lowest bit of every byte is 1; --width 8 --bits 1-7 drops it");
        let twelve = "bits 12-15 of every 16-bit word are 0; --width 16 --bits 0-11 drops them";
        assert_eq!(note(FILE, |w| w & 0x0fff_0fff), twelve);
        let big = "the top bit of every big-endian 32-bit word is 0; --width 32 --endian big --bits 0-30 drops it";
        assert_eq!(note(FILE, |w| (w >> 1).swap_bytes()), big);
        let listed = Layout { width: Some(32), top_first: true, lowest_bit: Some(4) };
        let cut = "the top bit of every 32-bit word is 0; --bits 4-34 drops it";
        assert_eq!(note(listed, |w| (w >> 1).swap_bytes()), cut);
        assert_eq!(note(Layout::default(), |w| w & !0x20 | 0x100), "bits 5, 8 of every 32-bit word never change");
    }

    /// One of 32 positions is constant over 1000 words with chance 32 × 2⁻⁹⁹⁹, and nine widths are tried.
    #[test]
    fn a_constant_bit_has_its_exact_chance() {
        let [constant, _] = scan(FILE, &good(1000).iter().map(|word| word >> 1).collect::<Vec<_>>());
        assert!((constant.p.unwrap().ln() - (9f64 * 32.0).ln() + 999.0 * 2f64.ln()).abs() < 1e-9);
    }

    #[test]
    fn repeats_are_found_at_any_byte_and_distance() {
        for (size, from, to, length) in
            [(32, 3, 70, 50), (100_000, 200_001, 300_002, 2000), (4 << 20, 0, 15 << 20, 1 << 20)]
        {
            let mut words = good(size);
            bytemuck::cast_slice_mut::<_, u8>(&mut words).copy_within(from..from + length, to);
            let [_, repeated] = scan(FILE, &words);
            assert_eq!((repeated.outcome, repeated.value), (Outcome::Fail, Some((to - from) as f64)));
        }
    }
}
