mod battery;
mod counts;
mod laws;

use rngcrush_core::testing::good_word;

use super::probe::Share;

const EVERYTHING: Share = Share { whole_until: 1, one_in: 1, phase: 0 };

fn good_words(seed: u64, count: usize) -> Vec<u32> {
    (0..count as u64).map(|index| good_word(seed, index)).collect()
}
