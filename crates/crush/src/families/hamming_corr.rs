use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::bit_blocks::{Blocks, seconds};
use crate::family::parameters;
use crate::goodness::normal_sum;
use crate::{Demand, Family, Words};

/// The correlation between the Hamming weights of successive blocks (L'Ecuyer and Simard, 1999; TestU01's
/// `sstring_HammingCorr`).
///
/// It takes `n` blocks of `l` bits. With X ones in a block and Y in the next, the sum of (2X − `l`)(2Y − `l`) over the
/// `n - 1` neighbours, divided by `l` √(`n` − 1), is close to standard normal for large `n`.
#[derive(Clone, Copy, Debug)]
pub struct HammingCorr {
    /// Replications.
    pub reps: u64,
    /// Blocks in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block.
    pub l: u64,
}
parameters!(HammingCorr: reps, n, r, s, l);

/// The sum of products within a row of blocks, and the centred weights at its two ends.
#[derive(Clone, Copy, Default)]
struct Row {
    ends: Option<(i64, i64)>,
    products: i128,
}

impl Row {
    fn of(weights: &[u32], l: i32) -> Self {
        let centred = |weight: u32| i64::from(2 * weight as i32 - l);
        let products = dispatch!(_ => {
            let mut products = 0;
            for (&weight, &next) in weights.iter().zip(&weights[1..]) {
                products += centred(weight) * centred(next);
            }
            products
        });
        Self { ends: Some((centred(weights[0]), centred(weights[weights.len() - 1]))), products: products.into() }
    }

    fn then(self, next: Self) -> Self {
        match (self.ends, next.ends) {
            (Some((first, left)), Some((right, last))) => {
                Self { ends: Some((first, last)), products: self.products + i128::from(left * right) + next.products }
            }
            (None, _) => next,
            (_, None) => self,
        }
    }
}

impl HammingCorr {
    fn blocks(&self) -> Blocks {
        assert!(self.n >= 2 && self.l <= 1 << 20, "n must be at least 2 and l at most 2^20");
        Blocks::new(self.r, self.s, self.l)
    }

    fn replication(&self, stream: &mut Stream) -> Result<f64, ReadError> {
        let add = |(): &mut (), row: &mut Row, weights: &[u32]| *row = row.then(Row::of(weights, self.l as i32));
        let (_, rows) = self.blocks().weigh(stream, self.n, || (), add)?;
        let products = rows.into_iter().fold(Row::default(), Row::then).products;
        Ok(products as f64 / (self.l as f64 * ((self.n - 1) as f64).sqrt()))
    }
}

impl Family for HammingCorr {
    fn meaning(&self) -> &'static str {
        "the numbers of ones in successive blocks are correlated"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["normal"]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.blocks().words(self.n);
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: seconds(words, self.s, 0.003) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let values: Vec<_> = (0..self.reps).map(|_| self.replication(stream)).collect::<Result<_, _>>()?;
        Ok(vec![normal_sum("normal", &values)])
    }
}
