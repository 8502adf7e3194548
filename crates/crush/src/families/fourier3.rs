mod law;

use rngcrush_core::{Cuts, PIECE, PValue, Piece, ReadError, Statistic, Stream};
use rngcrush_math::laws;
use rngcrush_math::spectrum::PowerSums;

use crate::bit_blocks::field;
use crate::bit_string::BitString;
use crate::family::{parameters, with_corrections};
use crate::goodness::anderson_darling;
use crate::{Demand, Family, Words};

/// The mean power at each frequency of many bit strings (Erdmann, 1992).
///
/// Each string of n = 2^k bits comes from ⌊n / s⌋ + 1 words. At each frequency from 1 to n / 4, the power is summed over
/// the strings. With many strings these sums are about normal, and an Anderson-Darling test compares them with that law.
/// It takes them as independent; the corrected p-value does not. There should be at least n strings.
#[derive(Clone, Copy, Debug)]
pub struct Fourier3 {
    /// Strings.
    pub reps: u64,
    /// Each string has 2^k bits, where k is at least 2.
    pub k: u32,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(Fourier3: reps, k, r, s);

const NAME: &str = "Anderson-Darling";

/// Pieces are added up as multiples of this, so that their order does not matter.
const UNIT: f64 = 1.0 / (1u64 << 32) as f64;

impl Fourier3 {
    fn words_in_a_string(&self) -> u64 {
        (1 << self.k) / u64::from(self.s) + 1
    }

    /// The power at each frequency from 1 to n / 4, summed over the strings.
    fn power_sums(&self, stream: &mut Stream) -> Result<Vec<f64>, ReadError> {
        let (n, words) = (1 << self.k, self.words_in_a_string());
        let plan = PowerSums::new(n);
        // The transform takes strings in pairs, and putting its sums in order costs as much as several.
        let strings = (2 * PIECE / words + 1).next_multiple_of(2);
        let cuts = Cuts { total: self.reps * words, piece: strings * words, overlap: 0 };
        let work = |(string, totals): &mut (BitString, Vec<u128>), piece: Piece| {
            let count = (piece.remaining() / words) as usize;
            let bits = string.read(piece, field(self.r, self.s))?;
            let sums = plan.of(bits, words as usize * self.s as usize, count);
            totals.iter_mut().zip(&sums[1..]).for_each(|(total, sum)| *total += (sum / UNIT) as u128);
            Ok(())
        };
        let (states, _) = stream.pieces(cuts, || (BitString::default(), vec![0; n / 4]), work)?;
        Ok((0..n / 4).map(|i| states.iter().map(|(_, totals)| totals[i]).sum::<u128>() as f64 * UNIT).collect())
    }
}

impl Family for Fourier3 {
    fn meaning(&self) -> &'static str {
        "some frequencies are too strong or too weak"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.words_in_a_string();
        Demand {
            words: Words::Exactly(words),
            memory: (8 << 20) + (80 << self.k),
            seconds: 0.3e-9 * (words + (self.reps << self.k)) as f64,
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let (n, strings) = (f64::from(self.k).exp2(), self.reps as f64);
        let deviation = (strings * (1.0 - 2.0 / n)).sqrt();
        let uniform = |sum: f64| laws::normal((sum / n - strings) / deviation).complement().value();
        let mut uniforms: Vec<_> = self.power_sums(stream)?.into_iter().map(uniform).collect();
        Ok(with_corrections(self, [anderson_darling(NAME, &mut uniforms)]))
    }

    /// The powers at all n / 2 frequencies have a fixed sum, so the mean of half of them varies half as much as that of
    /// independent ones. The law that allows for this is a limit, for many frequencies and more strings.
    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        (self.k >= 8 && self.reps >= 1 << self.k).then(|| law::upper_tail(value))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good;

    use super::*;

    #[test]
    fn the_corrected_p_is_uniform_where_the_plain_one_is_not() {
        let test = Fourier3 { reps: 1024, k: 10, r: 0, s: 32 };
        let mut stream = Stream::new(good(1), 1);
        let (mut plain, mut corrected) = (Vec::new(), Vec::new());
        for _ in 0..600 {
            let statistic = test.run(&mut stream).unwrap().remove(0);
            plain.push(statistic.p.unwrap().value());
            corrected.push(statistic.p_corrected.unwrap().value());
        }
        assert!(anderson_darling("", &mut plain).p.unwrap().value() < 1e-10);
        assert!(anderson_darling("", &mut corrected).p.unwrap().value() > 0.01);
    }
}
