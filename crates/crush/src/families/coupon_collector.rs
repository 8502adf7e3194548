use fearless_simd::{Simd, i8x64, prelude::*, u64x8};
use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::goodness::Classes;
use crate::reals::flags::load;
use crate::reals::laws::occupancy;
use crate::reals::segments::{Rule, count_segments};
use crate::reals::{replicate, symbol};
use crate::{Demand, Family, Words};

/// The coupon collector's test (Knuth, The Art of Computer Programming, 3.3.2 E).
///
/// Draws symbols out of `d` until all have been seen, or gives up after 61 draws, `n` times over. A chi-square test
/// compares the numbers of draws with their exact law, in classes that expect at least ten.
#[derive(Clone, Copy, Debug)]
pub struct CouponCollector {
    /// Replications.
    pub reps: u64,
    /// Collections.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Symbols, from 2 to 61.
    pub d: u64,
}
parameters!(CouponCollector: reps, n, r, d);

const NAME: &str = "chi-square";
/// A collection that is incomplete after this many draws falls in the next cell.
const MOST_DRAWS: usize = 61;

impl CouponCollector {
    /// The chance of each cell.
    fn chances(&self) -> Vec<f64> {
        let d = self.d as usize;
        let complete_at = |draws: usize| occupancy(d, draws - 1)[d - 1] / d as f64;
        let given_up = occupancy(d, MOST_DRAWS)[..d].iter().sum();
        [0.0].into_iter().chain((1..=MOST_DRAWS).map(complete_at)).chain([given_up]).collect()
    }

    fn classes(&self) -> Classes {
        Classes::merged(self.chances().iter().map(|chance| chance * self.n as f64))
    }
}

/// Collections of 2^`BITS` symbols, whose sets of places fill `VECTORS` vectors. With no bits the index is not used,
/// and `d` may be anything.
struct Collections<const BITS: u32, const VECTORS: usize>(CouponCollector);

impl<const BITS: u32, const VECTORS: usize> Rule for Collections<BITS, VECTORS>
where
    [[u64; 8]; VECTORS]: bytemuck::Pod,
{
    /// The set of symbols seen, and the draws.
    type Open = (u64, usize);
    /// For 64 words, the set of places of each symbol. Four symbols are listed twice.
    type Entry = [[u64; 8]; VECTORS];
    const WORDS_PER_ENTRY: usize = 64;
    const CHAINS: usize = 8;

    #[inline(always)]
    fn feed(&self, (seen, draws): &mut Self::Open, word: u32) -> Option<usize> {
        *seen |= 1 << symbol(word, self.0.r, self.0.d);
        *draws += 1;
        if *seen == (1 << self.0.d) - 1 { Some(*draws) } else { (*draws == MOST_DRAWS).then_some(MOST_DRAWS + 1) }
    }

    #[inline(always)]
    fn index<S: Simd>(&self, simd: S, words: &[u32], index: &mut [Self::Entry]) {
        let r = self.0.r;
        for (entry, block) in index.iter_mut().zip(words.as_chunks::<64>().0) {
            let low = (load(simd, block, 0) << r >> 24).relaxed_narrow(load(simd, block, 16) << r >> 24);
            let high = (load(simd, block, 32) << r >> 24).relaxed_narrow(load(simd, block, 48) << r >> 24);
            let mut bytes = low.relaxed_narrow(high).bitcast::<i8x64<S>>();
            let mut places = [u64x8::splat(simd, u64::MAX); VECTORS];
            for bit in 0..BITS {
                let plane = bytes.simd_lt(0).to_bitmask();
                for (vector, places) in places.iter_mut().enumerate() {
                    let flips = u64x8::from_fn(simd, |lane| ((8 * vector + lane) as u64 >> bit & 1).wrapping_neg());
                    *places &= flips ^ plane;
                }
                bytes += bytes;
            }
            for (entry, places) in entry.iter_mut().zip(places) {
                places.store_array(entry);
            }
        }
    }

    /// The collection ends at the last of the symbols' first places in the next 64 words.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, index: &[Self::Entry], start: usize) -> Option<(usize, usize)> {
        if BITS == 0 {
            return None;
        }
        let (entries, offset) = (&index[start / 64..start / 64 + 2], (start % 64) as u32);
        let mut needed = u64x8::splat(simd, 0);
        for (own, next) in entries[0].iter().zip(&entries[1]) {
            let places =
                u64x8::load_array_ref(simd, own) >> offset | u64x8::load_array_ref(simd, next) << 1 << (63 - offset);
            needed |= places ^ (places - 1);
        }
        let (low, high) = needed.split();
        let (low, high) = (low | high).split();
        let needed = (low | high)[0] | (low | high)[1];
        let draws = 64 - needed.leading_zeros() as usize;
        Some((draws.min(MOST_DRAWS + 1), draws.min(MOST_DRAWS)))
    }
}

impl Family for CouponCollector {
    fn meaning(&self) -> &'static str {
        "it takes too many or too few draws to see every value"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let collections = self.reps * self.n;
        let chances = Self { d: self.d.clamp(2, MOST_DRAWS as u64), ..*self }.chances();
        let draws: f64 = chances.iter().enumerate().map(|(cell, chance)| chance * cell.min(MOST_DRAWS) as f64).sum();
        let mean = collections as f64 * draws;
        let words = Words::About { mean: mean as u64, cap: collections * MOST_DRAWS as u64 + 1 };
        Demand { words, memory: 4 << 20, seconds: mean * 0.2e-9 + collections as f64 * 1.5e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !(2..=MOST_DRAWS as u64).contains(&self.d) {
            return Ok(vec![Statistic::not_applicable(NAME, "d must be from 2 to 61")]);
        }
        let (n, cap) = (self.n, self.n * MOST_DRAWS as u64);
        replicate(NAME, self.reps, &self.classes(), || {
            let cells = match self.d {
                4 => count_segments(stream, &Collections::<2, 1>(*self), n, cap),
                8 => count_segments(stream, &Collections::<3, 1>(*self), n, cap),
                16 => count_segments(stream, &Collections::<4, 2>(*self), n, cap),
                _ => count_segments(stream, &Collections::<0, 1>(*self), n, cap),
            };
            Ok(Ok(cells?.expect("no collection is longer than the most draws")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (n, r, d) in [(40_000, 28, 4), (15_000, 0, 8), (7000, 26, 16), (14_000, 1, 7)] {
            let test = CouponCollector { reps: 1, n, r, d };
            check_cells(&test, n, &test.classes(), |draw| {
                let mut seen = vec![false; d as usize];
                let complete = |_: &usize| {
                    seen[(draw() * d as f64) as usize] = true;
                    !seen.contains(&false)
                };
                (1..=61).find(complete).unwrap_or(62)
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&CouponCollector { reps: 2, n: 20_000, r: 0, d: 8 });
    }
}
