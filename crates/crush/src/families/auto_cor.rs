use rngcrush_core::{Cuts, ReadError, Statistic, Stream};
use rngcrush_math::bits::{count_differences, pack};

use crate::bit_blocks::{field, seconds};
use crate::family::parameters;
use crate::goodness::normal_sum;
use crate::{Demand, Family, Words};

/// The autocorrelation of bits at lag `d` (Erdmann, 1992; TestU01's `sstring_AutoCor`).
///
/// The fields of successive words form a string. Of its first m bits, where m is `n - d` rounded down to whole fields,
/// A differ from the bit `d` places on. A is binomial, so (2A − m) / √m is close to standard normal for large m.
#[derive(Clone, Copy, Debug)]
pub struct AutoCor {
    /// Replications.
    pub reps: u64,
    /// Bits in the string.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// The lag, at most `n / 2`.
    pub d: u64,
}
parameters!(AutoCor: reps, n, r, s, d);

impl AutoCor {
    /// The words whose bits are compared, and the further ones that the lag reaches.
    fn words(&self) -> (u64, u64) {
        assert!((1..=self.n / 2).contains(&self.d), "the lag d must be between 1 and n / 2");
        let s = u64::from(field(self.r, self.s).s);
        ((self.n - self.d) / s, self.d / s + 1)
    }

    fn replication(&self, stream: &mut Stream) -> Result<f64, ReadError> {
        let (field, (compared, ahead)) = (field(self.r, self.s), self.words());
        let cuts = Cuts::samples(compared, 1).overlapping(ahead as usize);
        let (_, counts) = stream.pieces(cuts, Vec::new, |bits, piece| {
            let mut count = 0;
            piece.for_each(1, |words| {
                pack(words, field, bits);
                count += count_differences(bits, self.d as usize, (words.len() - ahead as usize) * self.s as usize);
            })?;
            Ok(count)
        })?;
        stream.skip(ahead)?;
        let (differences, bits) = (counts.iter().sum::<u64>() as f64, (compared * u64::from(self.s)) as f64);
        Ok((2.0 * differences - bits) / bits.sqrt())
    }
}

impl Family for AutoCor {
    fn meaning(&self) -> &'static str {
        "bits a fixed distance apart agree too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["normal"]
    }

    fn demand(&self) -> Demand {
        let (compared, ahead) = self.words();
        let words = self.reps * (compared + ahead);
        Demand { words: Words::Exactly(words), memory: (1 << 20) + 8 * ahead, seconds: seconds(words, self.s, 0.004) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if self.words().0 == 0 {
            return Ok(vec![Statistic::not_applicable("normal", "the string is shorter than one field")]);
        }
        let values: Vec<_> = (0..self.reps).map(|_| self.replication(stream)).collect::<Result<_, _>>()?;
        Ok(vec![normal_sum("normal", &values)])
    }
}
