use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The parameters of ClosePairs; the test itself is not written yet.
#[derive(Clone, Copy, Debug)]
pub struct ClosePairs {
    /// Replications.
    pub reps: u64,
    /// TestU01's n.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// TestU01's t.
    pub t: u32,
    /// TestU01's m.
    pub m: u64,
    /// Whether the statistic mNP2S is reported.
    pub spacings: bool,
}
parameters!(ClosePairs: reps, n, r, t, m, spacings);

impl Family for ClosePairs {
    fn meaning(&self) -> &'static str {
        "not written yet"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["not written yet"]
    }

    fn demand(&self) -> Demand {
        Demand { words: Words::Exactly(0), memory: 0, seconds: 0.0 }
    }

    fn run(&self, _stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        Err(ReadError::Broken("ClosePairs is not written yet".into()))
    }
}
