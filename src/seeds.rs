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
    distinct(DEFAULT.into_iter().chain(splitmix(View::Msb)), &[]).take(count).collect()
}

/// The seeds of retests: the top 31 bits of the low halves of the same outputs, without those that are `used`.
pub(crate) fn fresh(used: &[u64]) -> impl Iterator<Item = u64> + use<> {
    distinct(splitmix(View::Lsb), used)
}

fn splitmix(view: View) -> impl Iterator<Item = u64> {
    let splitmix = rngcrush_generators::find("splitmix64").ok().and_then(|entry| entry.open(0, view).ok());
    let mut splitmix = splitmix.expect("splitmix64 is built in, and takes any seed");
    std::iter::repeat_with(move || {
        let mut word = [0];
        splitmix.fill(&mut word).expect("a generator never breaks");
        u64::from(word[0] >> 1)
    })
}

fn distinct<I: Iterator<Item = u64>>(seeds: I, used: &[u64]) -> impl Iterator<Item = u64> + use<I> {
    let mut seen: HashSet<u64> = used.iter().copied().chain([0]).collect();
    seeds.filter(move |seed| seen.insert(*seed))
}

#[cfg(test)]
mod tests {
    /// Vigna's splitmix64.c gives 0xE220A8397B1DCDAF and 0x6E789E6AA1B965F4 from seed 0.
    #[test]
    fn further_seeds_follow_the_documented_rule() {
        assert_eq!(super::first(6), [12345678, 987654, 848432, 412451, 0xE220_A839 >> 1, 0x6E78_9E6A >> 1]);
        assert_eq!(super::fresh(&[0x7B1D_CDAF >> 1]).next(), Some(0xA1B9_65F4 >> 1));
    }
}
