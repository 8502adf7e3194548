mod walker;

use rngcrush_core::{Piece, ReadError, Statistic, Stream};

use self::walker::{MAX_LANES, MAX_STEPS, Walker};
use crate::bit_blocks::{Blocks, field, for_each_slice, seconds};
use crate::family::parameters;
use crate::goodness::{Classes, MIN_EXPECTED, total};
use crate::{Demand, Family, Words};

/// Random walks on the integers (TestU01's `swalk_RandomWalk1`; the laws are in Feller, volume 1, chapter III).
///
/// Each of `n` walks takes `l` steps from 0, up at a one and down at a zero, and starts on a fresh word. Five numbers
/// describe it: H, the steps up; M, the highest position; J, the steps spent above the axis; R, the returns to 0; and C,
/// the changes of sign. Each is counted against its exact law, and Pearson's statistic over the merged classes is close
/// to chi-square. The five come from the same walks, so they are not independent.
#[derive(Clone, Copy, Debug)]
pub struct RandomWalk1 {
    /// Replications.
    pub reps: u64,
    /// Walks in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Steps in a walk: even, and at most 32,766.
    pub l: u64,
}
parameters!(RandomWalk1: reps, n, r, s, l);

const NAMES: [&str; 5] = ["H", "M", "J", "R", "C"];

/// The laws of H, M, J / 2, R and C for a walk of `2 * half` steps.
fn laws(half: usize) -> [Vec<f64>; 5] {
    // Each term is the last times one integer over another, which is exact for short walks, where a class can expect
    // exactly the least count.
    let terms = |first: f64, ratio: &dyn Fn(usize) -> (usize, usize)| {
        let mut terms = vec![first];
        for (above, below) in (0..half).map(ratio) {
            terms.push(terms[terms.len() - 1] * above as f64 / below as f64);
        }
        terms
    };
    // The chances of being at 0 after 2i steps, and at 2i after all of them.
    let at_zero = terms(1.0, &|i| (2 * i + 1, 2 * i + 2));
    let ends_at = terms(at_zero[half], &|i| (half - i, half + i + 1));
    [
        (0..=2 * half).map(|ups| ends_at[ups.abs_diff(half)]).collect(),
        (0..=2 * half).map(|highest| ends_at[highest.div_ceil(2)]).collect(),
        (0..=half).map(|above| at_zero[above] * at_zero[half - above]).collect(),
        terms(at_zero[half], &|i| (2 * (half - i), 2 * half - i)),
        terms(2.0 * at_zero[half], &|i| (half - i - 1, half + i + 1)),
    ]
}

impl RandomWalk1 {
    /// A walk takes whole words, even if it is shorter than a field.
    fn walks(&self) -> Blocks {
        let valid = self.l.is_multiple_of(2) && (2..=MAX_STEPS).contains(&self.l);
        assert!(valid, "a walk's length l must be even, and between 2 and {MAX_STEPS}");
        Blocks::new(self.r, u64::from(field(self.r, self.s).s).min(self.l) as u32, self.l)
    }

    fn applies(&self) -> bool {
        self.n as f64 >= 3.0 * MIN_EXPECTED
    }
}

impl Family for RandomWalk1 {
    fn meaning(&self) -> &'static str {
        "random walks made from the bits have the wrong shape"
    }

    fn statistics(&self) -> Vec<&'static str> {
        NAMES.to_vec()
    }

    fn demand(&self) -> Demand {
        let words = if self.applies() { self.reps * self.walks().words(self.n) } else { 0 };
        Demand { words: Words::Exactly(words), memory: 4 << 20, seconds: seconds(words, self.s, 0.025) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !self.applies() {
            return Ok(NAMES.map(|name| Statistic::not_applicable(name, "fewer than 30 walks")).to_vec());
        }
        let walks = self.walks();
        let (cuts, unit) = walks.cuts(self.n, MAX_LANES);
        let mut replications = Vec::new();
        for _ in 0..self.reps {
            let walk = |walker: &mut Walker, piece: Piece| for_each_slice(piece, unit, |words| walker.walk(words));
            let (walkers, _) = stream.pieces(cuts, || Walker::new(walks), walk)?;
            replications.push(total(walkers.into_iter().map(Walker::into_histograms)));
        }
        let cells = walks.length + 1;
        let statistic = |(index, law): (usize, Vec<f64>)| {
            let counts: Vec<_> = replications.iter().map(|all| &all[index * cells..][..cells]).collect();
            Classes::merged(law.iter().map(|chance| self.n as f64 * chance)).statistic(NAMES[index], &counts)
        };
        Ok(laws(walks.length / 2).into_iter().enumerate().map(statistic).collect())
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    /// The five histograms by the definitions, one step at a time.
    fn histograms(walks: Blocks, words: &[u32]) -> Vec<u64> {
        let (s, cells) = (walks.field.s as usize, walks.length + 1);
        let mut counts = vec![0; 5 * cells];
        for words in words.chunks(walks.span()) {
            let mut path = vec![0i64];
            for step in 0..walks.length {
                let up = (walks.field.of(words[step / s]) >> (s - 1 - step % s)) & 1;
                path.push(path[step] + 2 * i64::from(up) - 1);
            }
            let values = [
                path.windows(2).filter(|step| step[1] > step[0]).count(),
                *path.iter().max().unwrap() as usize,
                path.windows(2).filter(|step| step[0] + step[1] > 0).count() / 2,
                path[1..].iter().filter(|&&position| position == 0).count(),
                path.windows(3).filter(|steps| steps[0] * steps[2] < 0).count(),
            ];
            (0..5).for_each(|index| counts[index * cells + values[index]] += 1);
        }
        counts
    }

    #[test]
    fn laws_are_the_shares_among_all_walks() {
        let words: Vec<u32> = (0..1 << 14).collect();
        let counts = histograms(Blocks::new(18, 14, 14), &words);
        for (law, counts) in laws(7).iter().zip(counts.chunks(15)) {
            let expected: Vec<_> = (0..15).map(|cell| law.get(cell).unwrap_or(&0.0) * 16384.0).collect();
            assert_eq!(expected, counts.iter().map(|&count| count as f64).collect::<Vec<_>>());
        }
    }

    #[test]
    fn walker_matches_the_definitions() {
        // The last stream makes wide swings, which come back to 0 from beyond a byte's reach.
        let swings = |index| [0, u32::MAX][good_word(4, index / 3) as usize >> 31];
        let streams: [fn(u64) -> u32; 5] = [|index| good_word(3, index), |_| 0, |_| u32::MAX, |_| 0x9999_9999, swings];
        for (r, s, l) in [(0, 2, 2), (25, 5, 50), (0, 32, 64), (1, 30, 66), (20, 10, 1000), (0, 15, MAX_STEPS)] {
            let walks = Blocks::new(r, s, l);
            for stream in streams {
                let words: Vec<u32> = (0..walks.words(77)).map(stream).collect();
                let expected = histograms(walks, &words);
                for_each_level(|level| {
                    let mut walker = Walker::new(walks);
                    walker.walk(&words);
                    assert!(walker.into_histograms() == expected, "l = {l} at {level}");
                });
            }
        }
    }
}
