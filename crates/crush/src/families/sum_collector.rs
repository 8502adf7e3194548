use fearless_simd::{Simd, i32x16, prelude::*, u32x16};
use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::goodness::Classes;
use crate::reals::flags::load;
use crate::reals::laws::{ROW, sum_law};
use crate::reals::segments::{Rule, count_segments};
use crate::reals::{WORDS, open_ended, replicate};
use crate::{Demand, Family};

/// The sum collector test (Ugrin-Šparac, 1991).
///
/// Adds numbers until their sum exceeds `g`, `n` times over. A chi-square test compares the numbers of terms with
/// their exact law, in classes that expect at least ten.
#[derive(Clone, Copy, Debug)]
pub struct SumCollector {
    /// Replications.
    pub reps: u64,
    /// Sums.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// The bound, from 1 to 10.
    pub g: f64,
}
parameters!(SumCollector: reps, n, r, g);

const NAME: &str = "chi-square";
/// A sum's cell is the number of terms that stay within the bound, or this if there are more.
const LAST_CELL: usize = 50;
/// The terms that a look-up sees.
const WINDOW: usize = 32;
/// The index leaves out this many low bits of each word, so that a window's sum fits a signed lane.
const DROPPED: u32 = 6;

impl SumCollector {
    fn classes(&self) -> Classes {
        let within = |terms: usize| {
            let mut row = [self.g; ROW];
            sum_law(terms as u32, &mut row);
            row[0] * self.n as f64
        };
        let between = (1..LAST_CELL).map(|terms| within(terms) - within(terms + 1));
        Classes::merged([0.0].into_iter().chain(between).chain([within(LAST_CELL)]))
    }

    /// The mean number of terms, by renewal theory.
    fn mean_terms(&self) -> f64 {
        2.0 * self.g + 2.0 / 3.0
    }
}

/// Sums of words, which are exact.
struct Sums {
    r: u32,
    bound: u64,
}

impl Rule for Sums {
    /// The sum, and its terms.
    type Open = (u64, usize);
    /// The wrapping sum of all earlier words, without their low bits.
    type Entry = u32;
    const WORDS_PER_ENTRY: usize = 1;
    /// Two parses take some thousands of words to meet.
    const CHAINS: usize = 4;

    #[inline(always)]
    fn feed(&self, (sum, terms): &mut Self::Open, word: u32) -> Option<usize> {
        *sum += u64::from(word << self.r);
        *terms += 1;
        (*sum > self.bound).then_some((*terms - 1).min(LAST_CELL))
    }

    #[inline(always)]
    fn index<S: Simd>(&self, simd: S, words: &[u32], index: &mut [u32]) {
        // For each word: itself, the sums of the last 2, 4 and 8 words, and the sum of all.
        let [mut ones, mut twos, mut fours, mut eights, mut all] = [u32x16::splat(simd, 0); 5];
        for (entries, words) in index.as_chunks_mut::<16>().0.iter_mut().zip(words.as_chunks::<16>().0) {
            let terms = load(simd, words, 0) << self.r >> DROPPED;
            let two = terms + ones.slide::<15>(terms);
            let four = two + twos.slide::<14>(two);
            let eight = four + fours.slide::<12>(four);
            all += eight + eights.slide::<8>(eight);
            (ones, twos, fours, eights) = (terms, two, four, eight);
            (all - terms).store_array(entries);
        }
    }

    /// Gives up on a sum that outlasts the window, or that the dropped bits might end sooner.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, index: &[u32], start: usize) -> Option<(usize, usize)> {
        let (sums, bound) = (&index[start..][..=WINDOW], (self.bound >> DROPPED) as u32);
        let limit = u32x16::splat(simd, sums[0]) + bound;
        let near = (limit - load(simd, sums, 1)).bitcast::<i32x16<S>>().simd_lt(0);
        let far = (limit - load(simd, sums, 17)).bitcast::<i32x16<S>>().simd_lt(0);
        let beyond = near.to_bitmask() | far.to_bitmask() << 16;
        let within = (beyond as u32).trailing_zeros() as usize;
        (within < WINDOW && sums[within].wrapping_sub(sums[0]) + WINDOW as u32 <= bound).then_some((within, within + 1))
    }
}

impl Family for SumCollector {
    fn meaning(&self) -> &'static str {
        "sums of successive values grow at the wrong pace"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = (self.reps * self.n) as f64 * self.mean_terms();
        Demand { words: open_ended(words), memory: 8 << 20, seconds: words * 0.31e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !(1.0..=10.0).contains(&self.g) {
            return Ok(vec![Statistic::not_applicable(NAME, "g must be from 1 to 10")]);
        }
        let rule = Sums { r: self.r, bound: (self.g * WORDS) as u64 };
        let cap = open_ended(self.n as f64 * self.mean_terms()).cap();
        replicate(NAME, self.reps, &self.classes(), || {
            Ok(count_segments(stream, &rule, self.n, cap)?.ok_or("the sums grow far too slowly"))
        })
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::from_fn;

    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (n, r, g) in [(20_000, 0, 10.0), (100_000, 3, 1.0), (30_000, 22, 4.5)] {
            let test = SumCollector { reps: 1, n, r, g };
            check_cells(&test, n, &test.classes(), |draw| {
                std::iter::successors(Some(draw()), |&sum| (sum <= g).then(|| sum + draw())).count() - 1
            });
        }
    }

    /// Twenty halves just reach the bound, so the lowest bit decides; and parses from different words never meet.
    #[test]
    fn the_bits_that_the_index_drops_count() {
        for (word, terms) in [(1 << 31, 21), ((1 << 31) + 1, 20)] {
            let mut stream = Stream::new(from_fn(move |_| word), 2);
            SumCollector { reps: 1, n: 30_000, r: 0, g: 10.0 }.run(&mut stream).unwrap();
            assert_eq!(stream.position(), 30_000 * terms);
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&SumCollector { reps: 2, n: 20_000, r: 0, g: 10.0 });
    }
}
