use rngcrush_core::{ReadError, Statistic, Stream};

use crate::family::parameters;
use crate::{Demand, Family, Words};

/// The parameters of WeightDistrib; the test itself is not written yet.
#[derive(Clone, Copy, Debug)]
pub struct WeightDistrib {
    /// Replications.
    pub reps: u64,
    /// TestU01's n.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// TestU01's k.
    pub k: u32,
    /// TestU01's alpha.
    pub alpha: f64,
    /// TestU01's beta.
    pub beta: f64,
}
parameters!(WeightDistrib: reps, n, r, k, alpha, beta);

impl Family for WeightDistrib {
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
        Err(ReadError::Broken("WeightDistrib is not written yet".into()))
    }
}
