use fearless_simd::{Simd, i32x16, prelude::*, u32x16};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::goodness::Classes;
use crate::reals::groups::fold_groups;
use crate::reals::laws::occupancy;
use crate::reals::{count_samples, replicate, symbol};
use crate::{Demand, Family, Words};

/// The simplified poker test (Knuth, The Art of Computer Programming, 3.3.2 D).
///
/// Deals `n` hands of `k` symbols out of `d`, and counts the different symbols in each. A chi-square test compares
/// those counts with their exact law, in classes that expect at least ten hands.
#[derive(Clone, Copy, Debug)]
pub struct SimpPoker {
    /// Replications.
    pub reps: u64,
    /// Hands.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Symbols, from 2 to 127.
    pub d: u64,
    /// Symbols in a hand.
    pub k: u32,
}
parameters!(SimpPoker: reps, n, r, d, k);

const NAME: &str = "chi-square";

impl SimpPoker {
    fn classes(&self) -> Classes {
        Classes::merged(occupancy(self.d as usize, self.k as usize).iter().map(|chance| chance * self.n as f64))
    }

    /// Each hand is a set of bits in one lane, or in two for 64 symbols.
    #[inline(always)]
    fn classify<S: Simd>(self, simd: S, words: &[u32], cells: &mut [u32]) {
        let (hands, r) = ((words, self.k as usize), self.r);
        let (none, one) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1));
        match self.d {
            2 | 4 | 8 | 16 | 32 => {
                let unused = 32 - self.d.ilog2();
                fold_groups(
                    simd,
                    hands,
                    cells,
                    none,
                    #[inline(always)]
                    |seen, words| seen | one << (words << r >> unused),
                    #[inline(always)]
                    |seen, cells| seen.count_ones().store_array(cells),
                );
            }
            64 => fold_groups(
                simd,
                hands,
                cells,
                (none, none),
                #[inline(always)]
                |(low, high), words| {
                    let words = words << r;
                    let bit = one << ((words >> 26) & 31);
                    let upper = (words.bitcast::<i32x16<S>>() >> 31).bitcast::<u32x16<S>>();
                    (low | (bit & !upper), high | (bit & upper))
                },
                #[inline(always)]
                |(low, high), cells| (low.count_ones() + high.count_ones()).store_array(cells),
            ),
            d => {
                for (hand, cell) in words.chunks(hands.1).zip(cells) {
                    *cell = hand.iter().fold(0u128, |seen, &word| seen | 1 << symbol(word, r, d)).count_ones();
                }
            }
        }
    }
}

impl Family for SimpPoker {
    fn meaning(&self) -> &'static str {
        "nearby values repeat too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n * u64::from(self.k);
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: words as f64 * 0.19e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !(2..128).contains(&self.d) || self.k < 2 {
            return Ok(vec![Statistic::not_applicable(NAME, "d must be from 2 to 127, and k at least 2")]);
        }
        let classify = |words: &[u32], cells: &mut [u32]| dispatch!(simd => self.classify(simd, words, cells));
        let sample = || count_samples(stream, (self.n, self.k as usize), 128, &classify).map(Ok);
        replicate(NAME, self.reps, &self.classes(), sample)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (r, d, k) in [(27, 8, 8), (0, 32, 32), (24, 64, 64), (3, 4, 3), (0, 16, 5), (1, 10, 7), (0, 2, 2)] {
            let test = SimpPoker { reps: 1, n: 3001, r, d, k };
            check_cells(&test, test.n, &test.classes(), |draw| {
                (0..k).map(|_| (draw() * d as f64) as u32).collect::<BTreeSet<_>>().len()
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&SimpPoker { reps: 2, n: 50_000, r: 0, d: 8, k: 8 });
    }
}
