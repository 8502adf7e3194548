use std::ops::ControlFlow;

use fearless_simd::Simd;
use rngcrush_core::{BLOCK, ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::goodness::{Classes, MIN_EXPECTED};
use crate::reals::flags::{Interval, flags, list_ones, load};
use crate::reals::{Counted, open_ended, replicate};
use crate::{Demand, Family};

/// The gap test (Knuth, The Art of Computer Programming, 3.3.2 C).
///
/// Measures `n` gaps: the numbers of values outside [α, β) between two that lie in it. A chi-square test compares
/// their lengths with the geometric law; the long ones share a class, so that each class expects at least ten.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Replications.
    pub reps: u64,
    /// Gaps.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// The start of the interval.
    pub alpha: f64,
    /// Its end.
    pub beta: f64,
}
parameters!(Gap: reps, n, r, alpha, beta);

const NAME: &str = "chi-square";
const STRETCH: usize = 4 * BLOCK;
/// Words whose hits are listed at a time.
const SPAN: usize = 4096;

/// The gaps that lie wholly inside a stretch.
struct Inner {
    /// Where the first and the last hit are, if there is any.
    hits: Option<(u32, u32)>,
    cells: Vec<u32>,
    count: u64,
    longest: u32,
}

impl Gap {
    fn chance(&self) -> f64 {
        self.beta - self.alpha
    }

    fn classes(&self) -> Classes {
        let (n, p) = (self.n as f64, self.chance());
        let lengths_from = |first: f64| (MIN_EXPECTED / first).ln() / (-p).ln_1p();
        let last = lengths_from(n).min(1.0 + lengths_from(n * p)) as i32;
        let at_least = |length| n * (1.0 - p).powi(length);
        Classes::merged((0..last).map(|length| p * at_least(length)).chain([at_least(last.max(0))]))
    }

    fn count(&self, stream: &mut Stream, interval: Interval, last: usize) -> Result<Counted, ReadError> {
        let summarise = |scratch: &mut Vec<u32>, words: &[u32]| {
            dispatch!(simd => match 64.0 * self.chance() {
                ..0.3 => inner_gaps::<_, 2>(simd, interval, last, words, scratch),
                ..1.2 => inner_gaps::<_, 4>(simd, interval, last, words, scratch),
                ..2.5 => inner_gaps::<_, 6>(simd, interval, last, words, scratch),
                ..5.0 => inner_gaps::<_, 9>(simd, interval, last, words, scratch),
                _ => inner_gaps::<_, 14>(simd, interval, last, words, scratch),
            })
        };
        let (mut cells, mut left, mut open) = (vec![0; last + 1], self.n, 0);
        let absorb = |inner: Inner, words: &[u32]| {
            match inner.hits {
                None if open + (words.len() as u64) < self.n => open += words.len() as u64,
                Some((first, end))
                    if inner.count + 1 < left
                        && (open + u64::from(first))
                            .max(inner.longest.into())
                            .max((words.len() - end as usize) as u64)
                            < self.n =>
                {
                    cells.iter_mut().zip(&inner.cells).for_each(|(cell, &count)| *cell += u64::from(count));
                    cells[last.min((open + u64::from(first)) as usize)] += 1;
                    (left, open) = (left - inner.count - 1, (words.len() - 1 - end as usize) as u64);
                }
                // The test may end in this stretch.
                _ => {
                    for (used, &word) in (1..).zip(words) {
                        if open == self.n {
                            return ControlFlow::Break(used);
                        } else if !interval.holds(word) {
                            open += 1;
                            continue;
                        }
                        cells[last.min(std::mem::take(&mut open) as usize)] += 1;
                        left -= 1;
                        if left == 0 {
                            return ControlFlow::Break(used);
                        }
                    }
                }
            }
            ControlFlow::Continue(())
        };
        let cap = open_ended(self.n as f64 / self.chance()).cap();
        Ok(match stream.scan(STRETCH, cap, || vec![0; 2 * SPAN + 128], summarise, absorb)? {
            false => Err("values fall in the interval far too seldom"),
            true if left > 0 => Err("one gap is as long as the number of gaps"),
            true => Ok(cells),
        })
    }
}

/// Lists the hits of a span, then counts their differences. `USUAL` bounds the hits in most blocks of 64 words.
#[inline(always)]
fn inner_gaps<S: Simd, const USUAL: usize>(
    simd: S,
    interval: Interval,
    last: usize,
    words: &[u32],
    scratch: &mut [u32],
) -> Inner {
    let mut inner = Inner { hits: None, cells: vec![0; last + 1], count: 0, longest: 0 };
    let ((places, gaps), mut len) = (scratch.split_at_mut(SPAN + 128), 0);
    for (span, mut base) in words.chunks(SPAN).zip((0..).step_by(SPAN)) {
        let (blocks, rest) = span.as_chunks::<64>();
        for block in blocks {
            let hits = flags(
                #[inline(always)]
                |at| interval.hits(load(simd, block, at)),
            );
            list_ones::<S, USUAL>(simd, hits, base, &mut places[len..len + 64]);
            (len, base) = (len + hits.count_ones() as usize, base + 64);
        }
        for (place, _) in (base..).zip(rest).filter(|(_, word)| interval.holds(**word)) {
            places[len] = place;
            len += 1;
        }
        if len > 0 {
            let latest = places[len - 1];
            inner.hits = Some((inner.hits.map_or(places[0], |(first, _)| first), latest));
            inner.count += len as u64 - 1;
            let (gaps, mut longest) = (&mut gaps[..len - 1], inner.longest);
            for ((gap, place), next) in gaps.iter_mut().zip(&*places).zip(&places[1..]) {
                (*gap, longest) = ((next - place - 1).min(last as u32), longest.max(next - place - 1));
            }
            inner.longest = longest;
            let cells = &mut inner.cells[..];
            gaps.iter().for_each(|&gap| cells[gap as usize] += 1);
            (places[0], len) = (latest, 1);
        }
    }
    inner
}

impl Family for Gap {
    fn meaning(&self) -> &'static str {
        "the waits between small values have the wrong lengths"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let gaps = (self.reps * self.n) as f64;
        let words = gaps / self.chance();
        Demand { words: open_ended(words), memory: 4 << 20, seconds: words * 0.16e-9 + gaps * 0.3e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let Some(interval) = Interval::new(self.r, self.alpha, self.beta) else {
            return Ok(vec![Statistic::not_applicable(NAME, Interval::NEED)]);
        };
        let classes = self.classes();
        replicate(NAME, self.reps, &classes, || self.count(stream, interval, classes.first_cell_of_last()))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::Outcome;
    use rngcrush_core::testing::from_fn;

    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (n, r, alpha, beta) in
            [(40_000, 0, 0.0, 0.125), (200_000, 3, 0.2, 0.9), (9000, 0, 0.5, 0.53), (4000, 20, 0.0, 0.01)]
        {
            let test = Gap { reps: 1, n, r, alpha, beta };
            check_cells(&test, n, &test.classes(), |draw| {
                (0..).take_while(|_| !(alpha..beta).contains(&draw())).count()
            });
        }
    }

    #[test]
    fn stops_one_word_into_a_gap_of_n() {
        for (n, from) in [(1000, 100), (200_000, 100), (200_000, STRETCH as u64 - 1)] {
            let mut stream = Stream::new(from_fn(move |i| if (from..from + n).contains(&i) { u32::MAX } else { 0 }), 1);
            let statistics = Gap { reps: 1, n, r: 0, alpha: 0.0, beta: 0.5 }.run(&mut stream).unwrap();
            assert_eq!((statistics[0].outcome, stream.position()), (Outcome::Fail, from + n + 1));
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&Gap { reps: 2, n: 20_000, r: 0, alpha: 0.0, beta: 0.0625 });
    }
}
