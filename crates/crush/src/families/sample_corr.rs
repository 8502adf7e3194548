use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The parameters of SampleCorr; the test itself is not written yet.
#[derive(Clone, Copy, Debug)]
pub struct SampleCorr {
    /// Replications.
    pub reps: u64,
    /// TestU01's n.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// TestU01's k.
    pub k: u32,
}
parameters!(SampleCorr: reps, n, r, k);

impl Family for SampleCorr {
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
        Err(ReadError::Broken("SampleCorr is not written yet".into()))
    }
}
