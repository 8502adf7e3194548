use rngcrush_core::{Cuts, Piece, ReadError, Statistic, Stream};
use rngcrush_math::gf2::{Jump, Profile};

use crate::bit_blocks::field;
use crate::bit_string::BitString;
use crate::family::parameters;
use crate::goodness::{MIN_EXPECTED, chi_square_sum, normal_sum, pearson};
use crate::{Demand, Family, Words};

/// Jumps in the linear complexity of a growing bit string (Carter, 1989; Erdmann, 1992).
///
/// The string takes `s` bits from each of ⌊n / s⌋ words. The number of jumps is about normal, with mean near n / 4 and
/// variance near n / 8, and their sizes are geometric, which a chi-square test checks. That needs at least 160 bits.
///
/// The batteries use one replication. With more, each starts afresh here, whereas TestU01 carries polynomials over.
#[derive(Clone, Copy, Debug)]
pub struct LinearComp {
    /// Replications.
    pub reps: u64,
    /// Bits in the string, rounded down to a multiple of `s`.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(LinearComp: reps, n, r, s);

const NUMBER: &str = "number of jumps";
const SIZES: &str = "sizes of jumps";

impl LinearComp {
    fn words(&self) -> u64 {
        self.n / u64::from(self.s)
    }

    fn bits(&self) -> u64 {
        self.words() * u64::from(self.s)
    }

    /// The mean and standard deviation of the number of jumps.
    fn moments(&self) -> (f64, f64) {
        let (n, odd) = (self.bits() as f64, (self.bits() % 2) as f64);
        let tiny = (-n).exp2();
        let mean = n / 4.0 + (4.0 + odd) / 12.0 - tiny / 3.0;
        let variance = n / 8.0 - (2.0 - odd) / (9.0 - odd) + tiny * (n / 6.0 + (6.0 + odd) / 18.0 - tiny / 9.0);
        (mean, variance.sqrt())
    }
}

/// Compares the sizes 1, 2, … and `classes` or more with a geometric law.
fn test_sizes(replications: &[Vec<Jump>], classes: usize) -> Statistic {
    if replications.iter().any(Vec::is_empty) {
        return Statistic::failed(SIZES, "every bit is zero");
    }
    let (mut values, mut all_counts) = (Vec::new(), Vec::new());
    for jumps in replications {
        let mut counts = vec![0; classes];
        jumps.iter().for_each(|jump| counts[jump.size.min(classes) - 1] += 1);
        let expected = (1..=classes).map(|size| jumps.len() as f64 / (1u64 << size.min(classes - 1)) as f64);
        values.push(pearson(counts.iter().copied().zip(expected)));
        all_counts.extend(counts);
    }
    chi_square_sum(SIZES, &values, classes as u64 - 1).with_counts(all_counts)
}

impl Family for LinearComp {
    fn meaning(&self) -> &'static str {
        "bits obey a short linear recurrence"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NUMBER, SIZES]
    }

    fn demand(&self) -> Demand {
        Demand {
            words: Words::Exactly(self.reps * self.words()),
            memory: (1 << 20) + 10 * self.reps * self.n,
            seconds: self.reps as f64 * 2e-11 * (self.n as f64).powf(1.6),
        }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let work = |string: &mut BitString, piece: Piece| {
            Ok(Profile::of(string.read(piece, field(self.r, self.s))?, self.bits() as usize).jumps)
        };
        let (_, replications) = stream.pieces(Cuts::equal(self.reps, self.words()), BitString::default, work)?;
        let (mean, deviation) = self.moments();
        let scores: Vec<_> = replications.iter().map(|jumps| (jumps.len() as f64 - mean) / deviation).collect();
        let classes = ((mean / MIN_EXPECTED).log2() as usize).max(1);
        Ok(vec![normal_sum(NUMBER, &scores), test_sizes(&replications, classes)])
    }
}
