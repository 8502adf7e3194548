use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The parameters of LinearComp; the test itself is not written yet.
#[derive(Clone, Copy, Debug)]
pub struct LinearComp {
    /// Replications.
    pub reps: u64,
    /// TestU01's n.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(LinearComp: reps, n, r, s);

impl Family for LinearComp {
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
        Err(ReadError::Broken("LinearComp is not written yet".into()))
    }
}
