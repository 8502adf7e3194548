//! The seeds of a campaign.

use std::collections::HashSet;

use rngcrush_core::View;

/// The first four seeds, which are those of Lemire's testingRNG.
pub const DEFAULT: [u64; 4] = [12345678, 987654, 848432, 412451];

/// The most seeds that a campaign takes.
pub const MOST: usize = 1_000_000;

/// The first `count` seeds: [`DEFAULT`], then the top 31 bits of each output of splitmix64 from seed 0, without zero
/// and repeats. They fit any language's `int`, and stay distinct in generators that keep only 32 bits of a seed.
pub fn first(count: usize) -> Vec<u64> {
    let splitmix = rngcrush_generators::find("splitmix64").ok().and_then(|entry| entry.open(0, View::Msb).ok());
    let mut splitmix = splitmix.expect("splitmix64 is built in, and takes any seed");
    let further = std::iter::repeat_with(|| {
        let mut word = [0];
        splitmix.fill(&mut word).expect("a generator never breaks");
        u64::from(word[0] >> 1)
    });
    let mut seen = HashSet::from([0]);
    DEFAULT.into_iter().chain(further).filter(|seed| seen.insert(*seed)).take(count).collect()
}

#[cfg(test)]
mod tests {
    /// Vigna's splitmix64.c gives 0xE220A8397B1DCDAF and 0x6E789E6AA1B965F4 from seed 0.
    #[test]
    fn further_seeds_follow_the_documented_rule() {
        assert_eq!(super::first(6), [12345678, 987654, 848432, 412451, 0xE220_A839 >> 1, 0x6E78_9E6A >> 1]);
    }
}
