mod borders;

use rngcrush_core::{Cuts, ReadError, Statistic, Stream};

use self::borders::{BorderSets, TILE_WORDS};
use crate::bit_blocks::{field, seconds};
use crate::family::parameters;
use crate::goodness::{Classes, total};
use crate::{Demand, Family, Words};

/// The periods of short bit strings (after Guibas and Odlyzko, 1981; TestU01's `sstring_PeriodsInStrings`).
///
/// Each of `n` words gives a string of `s` bits. A string has period p if it equals itself shifted by p, that is, if its
/// first `s - p` bits are also its last: a border. Strings are counted by their whole set of borders, against the exact
/// share of strings with each set. Pearson's statistic over the merged classes is close to chi-square.
#[derive(Clone, Copy, Debug)]
pub struct PeriodsInStrings {
    /// Replications.
    pub reps: u64,
    /// Strings in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(PeriodsInStrings: reps, n, r, s);

impl PeriodsInStrings {
    /// The sets of borders and their classes; `None` if there is only one class.
    fn classes(&self) -> Option<(BorderSets, Classes)> {
        let sets = BorderSets::new(field(self.r, self.s));
        let share = self.n as f64 / f64::from(self.s).exp2();
        let classes = Classes::merged(sets.populations().map(|strings| share * strings as f64));
        (classes.degrees() > 0).then_some((sets, classes))
    }
}

impl Family for PeriodsInStrings {
    fn meaning(&self) -> &'static str {
        "short bit strings overlap themselves too often or too seldom"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["chi-square"]
    }

    fn demand(&self) -> Demand {
        // Over a quarter of all strings have no border and half have a one-bit one, so 40 strings make two classes.
        let words = if self.n >= 40 || self.classes().is_some() { self.reps * self.n } else { 0 };
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: seconds(words, self.s, 0.008) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let Some((sets, classes)) = self.classes() else {
            return Ok(vec![Statistic::not_applicable("chi-square", "too few strings for two classes")]);
        };
        let mut replications = Vec::new();
        for _ in 0..self.reps {
            let (counts, _) = stream.pieces(
                Cuts::samples(self.n, 1),
                || vec![0; sets.populations().len()],
                |counts, piece| piece.for_each(TILE_WORDS, |words| sets.count_supersets(words, counts)),
            )?;
            replications.push(sets.exact_counts(total(counts)));
        }
        Ok(vec![classes.statistic("chi-square", &replications)])
    }
}
