//! What the families that read words as real numbers share.

pub mod flags;
pub mod groups;
pub mod large_sample;
pub mod laws;
pub mod segments;
#[cfg(test)]
pub mod testing;

use rngcrush_core::{ReadError, Statistic, Stream};

use crate::Words;
use crate::goodness::{Classes, total};

/// 2³², the number of different words.
pub const WORDS: f64 = 4_294_967_296.0;

/// ⌊d u⌋ for the real number u that a word stands for, once its `r` leading bits are dropped.
#[inline(always)]
pub fn symbol(word: u32, r: u32, d: u64) -> u32 {
    ((u64::from(word << r) * d) >> 32) as u32
}

/// The words of a test that reads `mean` on average, and that some streams would keep reading for ever.
pub fn open_ended(mean: f64) -> Words {
    Words::About { mean: mean as u64, cap: (16.0 * mean) as u64 + (1 << 20) }
}

/// Counts of small numbers. Four copies of each count keep equal neighbours from waiting for one another.
pub struct Histogram(Vec<[u64; 4]>);

impl Histogram {
    /// Counts `cells`, which must all be below the histogram's size.
    #[inline(always)]
    pub fn add(&mut self, cells: &[u32]) {
        let (quads, rest) = cells.as_chunks::<4>();
        let counts = &mut self.0[..];
        for quad in quads {
            for (copy, &cell) in quad.iter().enumerate() {
                counts[cell as usize][copy] += 1;
            }
        }
        rest.iter().for_each(|&cell| counts[cell as usize][0] += 1);
    }
}

/// Samples that are classified at a time: few enough for their results to stay in the first-level cache.
pub const BATCH: usize = 1024;

/// Reads `n` samples of `t` words, and counts how many fall in each of `size` cells.
///
/// `classify` gets up to [`BATCH`] samples, and room for their cells rounded up to a multiple of 64.
pub fn count_samples(
    stream: &mut Stream,
    (n, t): (u64, usize),
    size: usize,
    classify: &(dyn Fn(&[u32], &mut [u32]) + Sync),
) -> Result<Vec<u64>, ReadError> {
    let add = |histogram: &mut Histogram, words: &[u32]| {
        let mut cells = [0; BATCH];
        for batch in words.chunks(BATCH * t) {
            let samples = batch.len() / t;
            classify(batch, &mut cells[..samples.next_multiple_of(64)]);
            histogram.add(&cells[..samples]);
        }
    };
    let histograms = stream.samples(n, t, || Histogram(vec![[0; 4]; size]), add)?;
    Ok(total(histograms.iter().map(|histogram| histogram.0.iter().map(|copies| copies.iter().sum()).collect())))
}

/// The counts by cell of one replication, or why the words did not let it finish.
pub type Counted = Result<Vec<u64>, &'static str>;

/// A chi-square test over `reps` replications. Like TestU01, it reads nothing if there is only one class.
pub fn replicate(
    name: &str,
    reps: u64,
    classes: &Classes,
    mut sample: impl FnMut() -> Result<Counted, ReadError>,
) -> Result<Vec<Statistic>, ReadError> {
    let mut replications = Vec::new();
    for _ in 0..if classes.degrees() > 0 { reps } else { 0 } {
        match sample()? {
            Ok(cells) => replications.push(cells),
            Err(reason) => return Ok(vec![Statistic::failed(name, reason)]),
        }
    }
    Ok(vec![classes.statistic(name, &replications)])
}
