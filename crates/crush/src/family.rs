//! What every family of tests provides.

use std::fmt::Debug;

use rngcrush_core::{PValue, ReadError, Statistic, Stream};

/// How many words a test reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Words {
    /// Always this many.
    Exactly(u64),
    /// It depends on the words.
    About {
        /// What a good stream gives on average.
        mean: u64,
        /// More than a good stream ever needs. A test that gets this far fails.
        cap: u64,
    },
}

impl Words {
    /// The number to plan with.
    pub fn expected(self) -> u64 {
        let (Self::Exactly(count) | Self::About { mean: count, .. }) = self;
        count
    }

    /// The number past which the test is stopped.
    pub fn cap(self) -> u64 {
        let (Self::Exactly(count) | Self::About { cap: count, .. }) = self;
        count
    }
}

/// What a test will need, known before it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    /// The words that it reads.
    pub words: Words,
    /// The most bytes that each thread takes for tables and keys.
    pub memory: u64,
    /// CPU seconds on a recent core with a fast generator, for plans and progress.
    pub seconds: f64,
}

/// A family's parameters as plain numbers. The `parameters!` macro implements it.
pub trait Parameters {
    /// The family's name.
    fn name(&self) -> &'static str;

    /// Each parameter's name and value, in the order of TestU01's arguments.
    fn parameters(&self) -> Vec<(&'static str, f64)>;

    /// The same test with one parameter changed; `None` if it has none of that name.
    fn with(&self, name: &str, value: f64) -> Option<Box<dyn Family>>;
}

/// A test: a family with its parameters.
pub trait Family: Parameters + Debug + Send + Sync {
    /// What a failure says about a generator, in a few plain words, such as "bits obey a short linear recurrence".
    fn meaning(&self) -> &'static str;

    /// The names of the statistics that a battery takes from it, in TestU01's order.
    fn statistics(&self) -> Vec<&'static str>;

    /// What it will need.
    fn demand(&self) -> Demand;

    /// Reads exactly the words that TestU01 reads, and gives what [`statistics`](Self::statistics) names.
    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError>;

    /// The right p-value for the statistic at `index`, where TestU01's law is off. It takes only the statistic's value,
    /// so that it serves both engines.
    fn corrected(&self, _index: usize, _value: f64) -> Option<PValue> {
        None
    }
}

/// Gives each of a family's statistics its [`Family::corrected`] p-value.
pub(crate) fn with_corrections(family: &dyn Family, statistics: impl IntoIterator<Item = Statistic>) -> Vec<Statistic> {
    let correct = |(index, statistic): (usize, Statistic)| {
        let corrected = statistic.value.and_then(|value| family.corrected(index, value));
        statistic.corrected(corrected)
    };
    statistics.into_iter().enumerate().map(correct).collect()
}

/// A type that a parameter may have.
pub(crate) trait Number {
    fn to_f64(self) -> f64;
    fn from_f64(value: f64) -> Self;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
numbers!(u32, u64, usize, f64);

impl Number for bool {
    fn to_f64(self) -> f64 {
        f64::from(self)
    }

    fn from_f64(value: f64) -> Self {
        value != 0.0
    }
}

/// Implements [`Parameters`] for a struct, from all its fields in TestU01's order.
macro_rules! parameters {
    ($family:ident: $($field:ident),*) => {
        impl $crate::Parameters for $family {
            fn name(&self) -> &'static str {
                stringify!($family)
            }

            fn parameters(&self) -> Vec<(&'static str, f64)> {
                let Self { $($field),* } = *self;
                vec![$((stringify!($field), $crate::family::Number::to_f64($field))),*]
            }

            fn with(&self, name: &str, value: f64) -> Option<Box<dyn $crate::Family>> {
                let mut changed = *self;
                match name {
                    $(stringify!($field) => changed.$field = $crate::family::Number::from_f64(value),)*
                    _ => return None,
                }
                Some(Box::new(changed))
            }
        }
    };
}
pub(crate) use parameters;

impl dyn Family + '_ {
    /// About 1/`divisor` of this test with tables and sorts of the same size, for timing: fewer replications if there
    /// are several, else fewer samples. A test that cannot be cut so stays whole.
    pub fn fraction(&self, divisor: u64) -> Box<dyn Family> {
        let parameters = self.parameters();
        let value = |name| parameters.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        let reps = value("reps").unwrap_or(1.0);
        // SerialOver clears and sums a large table once, LinearComp's time is not linear in n, and the others sort n
        // values. SampleMean sorts one value for each replication.
        let whole = reps > 1.0
            || matches!(
                self.name(),
                "SerialOver" | "LinearComp" | "BirthdaySpacings" | "Collision" | "MaxOft" | "SampleProd"
            );
        let divisor = if self.name() == "SampleMean" { 1 } else { divisor };
        let (name, count) = match (value("n"), value("k")) {
            (Some(n), _) if !whole => ("n", n),
            (None, Some(k)) if !whole => ("k", k),
            _ => ("reps", reps),
        };
        let least = if name == "reps" { 1.0 } else { count.min(80.0) };
        self.with(name, (count / divisor as f64).ceil().max(least)).expect("every family has replications")
    }
}
