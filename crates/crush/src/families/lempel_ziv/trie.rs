//! The phrases seen so far, as a trie of one bit a node.
//!
//! The plain trie follows a pointer for every bit. Here one word holds a subtree of six levels, in heap order, and the
//! subtrees that start at one depth form a *tier*, indexed by the bits that lead to them. Random phrases differ little
//! in length, so the deepest tier nearly always settles one with a single load. Below it, subtrees sit in a hash table.

use std::collections::HashMap;

use rngcrush_math::bits::window;
use rngcrush_math::dispatch;
use rngcrush_math::memory::{Buffer, prefetch};

const LEVELS: usize = 6;
/// How many phrases ahead memory is asked for, and over how many their length is averaged to guess where that is.
const LOOK_AHEAD: usize = 4;
const MEMORY: usize = 256;
const ROOT: u64 = 1 << 1;

/// For each five bits, the nodes of a subtree that they lead through.
const PATHS: [u64; 32] = {
    let mut paths = [0; 32];
    let mut i = 0;
    while i < 32 * LEVELS {
        paths[i % 32] |= 1 << ((32 + i % 32) >> (i / 32));
        i += 1;
    }
    paths
};

/// The number of phrases in the first 2^`k` bits. As in TestU01, an unfinished last phrase counts only if it is the
/// start of a longer one.
pub fn count_phrases(bits: &[u64], k: u32) -> u64 {
    let mut trie = Trie::new(k);
    let length = 1 << k;
    let (mut start, mut end, mut phrases) = (0, 0, 0);
    dispatch!(_ => {
        let (words, last) = (&mut *trie.words, trie.tiers[0]);
        // The mean length of recent phrases, in fixed point.
        let mut recent = 0;
        while end < length {
            start = end;
            last.prefetch(words, window(bits, start + ((LOOK_AHEAD * recent) >> 16).saturating_sub(1)));
            end += match last.extend(words, window(bits, start)) {
                Some(length) => length,
                None => insert(&trie.tiers, words, &mut trie.deep, bits, start),
            };
            recent = recent - recent / MEMORY + ((end - start) << 16) / MEMORY;
            phrases += 1;
        }
    });
    if end == length + 1 {
        // The unfinished phrase lacked one child; try the other.
        let mut tail: Vec<_> = (start..end).step_by(64).map(|position| window(bits, position)).collect();
        tail[(length - start) / 64] ^= 1 << (63 - (length - start) % 64);
        phrases -= u64::from(start + insert(&trie.tiers, &mut trie.words, &mut trie.deep, &tail, 0) == end);
    }
    phrases
}

struct Trie {
    /// The deepest first. The last starts at the root, and may overlap the one before it.
    tiers: Vec<Tier>,
    words: Buffer<u64>,
    deep: Deep,
}

/// From the number of a subtree and six bits, to the number and the nodes of the subtree that they lead to.
type Deep = HashMap<u64, (usize, u64)>;

impl Trie {
    fn new(k: u32) -> Self {
        // The last random phrases have about k - 4.7 bits.
        let deepest = (k as usize).saturating_sub(8);
        let tiers = (1..=deepest).rev().step_by(LEVELS).chain([0]).map(|depth| Tier { depth });
        let tiers: Vec<_> = tiers.collect();
        let mut words = Buffer::zeroed(2 << deepest);
        words[1] = ROOT;
        Self { tiers, words, deep: Deep::new() }
    }
}

#[derive(Clone, Copy)]
struct Tier {
    depth: usize,
}

impl Tier {
    /// Where the subtree is that `phrase` enters, and the nodes in it that `phrase` leads through.
    #[inline(always)]
    fn locate(self, phrase: u64) -> (usize, u64) {
        (((phrase >> 1 | 1 << 63) >> (63 - self.depth)) as usize, path(phrase << self.depth))
    }

    /// Asks for the subtrees of the phrases that would start at the first four of `bits`.
    #[inline(always)]
    fn prefetch(self, words: &[u64], bits: u64) {
        for skipped in 0..4 {
            prefetch(std::slice::from_ref(&words[self.locate(bits << skipped).0]));
        }
    }

    /// Adds the phrase and gives its length, if both it and its parent lie in this tier.
    #[inline(always)]
    fn extend(self, words: &mut [u64], phrase: u64) -> Option<usize> {
        let (index, path) = self.locate(phrase);
        let known = (words[index] & path).count_ones() as usize;
        (1..LEVELS).contains(&known).then(|| {
            words[index] |= first_missing(words[index], path);
            self.depth + known
        })
    }
}

#[inline(always)]
fn path(bits: u64) -> u64 {
    PATHS[(bits >> 59) as usize]
}

#[inline(always)]
fn first_missing(nodes: u64, path: u64) -> u64 {
    let missing = path & !nodes;
    missing & missing.wrapping_neg()
}

/// Adds the phrase that begins at `start`, wherever it ends, and gives its length.
#[inline(always)]
fn insert(tiers: &[Tier], words: &mut [u64], deep: &mut Deep, bits: &[u64], start: usize) -> usize {
    let phrase = window(bits, start);
    let mut below: Option<Tier> = None;
    for &tier in tiers {
        let (index, path) = tier.locate(phrase);
        let known = (words[index] & path).count_ones() as usize;
        match below {
            _ if known == 0 => {
                below = Some(tier);
                continue;
            }
            Some(below) if below.depth == tier.depth + known => words[below.locate(phrase).0] = ROOT,
            None if known == LEVELS => return insert_deep(deep, words.len(), index, bits, start + tier.depth) - start,
            _ => words[index] |= first_missing(words[index], path),
        }
        return tier.depth + known;
    }
    unreachable!("every phrase passes through the root")
}

/// Goes on below subtree `number`, whose root is at `position` in the string, and gives the end of the phrase.
#[inline(never)]
fn insert_deep(deep: &mut Deep, first_number: usize, mut number: usize, bits: &[u64], mut position: usize) -> usize {
    loop {
        let (key, fresh) =
            ((number as u64) << LEVELS | window(bits, position) >> (64 - LEVELS), first_number + deep.len());
        let (child, nodes) = deep.entry(key).or_insert((fresh, 0));
        (number, position) = (*child, position + LEVELS);
        let path = path(window(bits, position));
        let known = (*nodes & path).count_ones() as usize;
        if known < LEVELS {
            *nodes |= first_missing(*nodes, path);
            return position + known;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    fn count_with_a_set(bits: &[u64], k: u32) -> u64 {
        let (mut seen, mut phrase) = (HashSet::new(), Vec::new());
        for position in 0..1 << k {
            phrase.push(window(bits, position) >> 63 == 1);
            if !seen.contains(&phrase) {
                seen.insert(std::mem::take(&mut phrase));
            }
        }
        let has_child = [false, true].iter().any(|&bit| seen.contains(&[&phrase[..], &[bit]].concat()));
        seen.len() as u64 + u64::from(!phrase.is_empty() && has_child)
    }

    #[test]
    fn counts_agree_with_a_set_of_phrases() {
        for (k, seeds) in [(3, 40), (6, 40), (8, 20), (9, 20), (14, 4), (15, 4), (17, 1)] {
            for seed in 0..seeds {
                let random = |i: u64| u64::from(good_word(seed, 2 * i)) << 32 | u64::from(good_word(seed, 2 * i + 1));
                let kinds: [&dyn Fn(u64) -> u64; 4] =
                    [&random, &|i| random(2 * i) & random(2 * i + 1), &|_| 0, &|_| random(0)];
                for word in kinds {
                    let bits: Vec<_> = (0..(1u64 << k).div_ceil(64) + seed % 2).map(word).collect();
                    let expected = count_with_a_set(&bits, k);
                    for_each_level(|_| assert_eq!(count_phrases(&bits, k), expected, "k = {k}, seed {seed}"));
                }
            }
        }
    }
}
