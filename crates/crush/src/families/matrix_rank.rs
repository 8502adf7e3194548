use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The parameters of MatrixRank; the test itself is not written yet.
#[derive(Clone, Copy, Debug)]
pub struct MatrixRank {
    /// Replications.
    pub reps: u64,
    /// TestU01's n.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// TestU01's l.
    pub l: u64,
    /// TestU01's k.
    pub k: u32,
}
parameters!(MatrixRank: reps, n, r, s, l, k);

impl Family for MatrixRank {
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
        Err(ReadError::Broken("MatrixRank is not written yet".into()))
    }
}
