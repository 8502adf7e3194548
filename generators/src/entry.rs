//! What the catalogue knows of one generator.

use std::fmt;
use std::sync::Arc;

use rngcrush_core::{ReadError, Source, View};

use crate::engine::Generator;
use crate::engine::generator::Seeded;

/// A built-in generator.
#[derive(Clone)]
pub struct Entry {
    /// The name on the command line.
    pub name: String,
    /// The bits in an output, after any cut to a power of two.
    pub width: u32,
    /// The bits of state, keys and increments included.
    pub state_bits: u32,
    /// How it skips outputs.
    pub jump: Jump,
    /// What is known to be wrong with it, in a line.
    pub weakness: &'static str,
    /// Roughly the nanoseconds that a 32-bit word takes on a recent core, for estimates.
    pub nanos_per_word: f64,
    pub(crate) seeding: Seeding,
}

pub(crate) type Seeding = Arc<dyn Fn(u64) -> Box<dyn Seeded> + Send + Sync>;

pub(crate) fn seeding<G: Generator>(seeded: impl Fn(u64) -> G + Send + Sync + 'static) -> Seeding {
    Arc::new(move |seed| Box::new(seeded(seed)))
}

/// How a generator skips outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    /// It makes them all.
    None,
    /// It adds to a counter.
    Counter,
    /// It raises a multiplier to a power.
    Power,
    /// It reduces a power modulo its characteristic polynomial.
    Polynomial,
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Counter => "counter",
            Self::Power => "power",
            Self::Polynomial => "polynomial",
        })
    }
}

/// Why a generator cannot be started.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// The seed gives a state that never changes.
    #[error("seed {seed} gives {name} a dead state, which never changes; choose another seed")]
    DeadState {
        /// The generator.
        name: String,
        /// The seed.
        seed: u64,
    },
    /// Outputs of this width lack the view.
    #[error("{name} has {width}-bit outputs, so it has no view {view}; its views are {}", views_of(*.width))]
    NoSuchView {
        /// The generator.
        name: String,
        /// Its width.
        width: u32,
        /// The view that was asked for.
        view: View,
    },
}

fn views_of(width: u32) -> String {
    View::ALL.into_iter().filter(|view| view.fits(width)).map(View::name).collect::<Vec<_>>().join(", ")
}

impl Entry {
    /// The generator's endless stream from `seed`, in `view`. It [forks](Source::fork) if it can jump.
    pub fn open(&self, seed: u64, view: View) -> Result<Box<dyn Source>, OpenError> {
        if !view.fits(self.width) {
            return Err(OpenError::NoSuchView { name: self.name.clone(), width: self.width, view });
        }
        let source = self.seeded(seed)?.source(view);
        Ok(if self.jump == Jump::None { Box::new(ReadOnce(source)) } else { source })
    }

    /// Whether a seed always gives the same stream. Only the operating system's source does not.
    pub fn is_repeatable(&self) -> bool {
        self.name != crate::builtin::urandom::NAME
    }

    pub(crate) fn seeded(&self, seed: u64) -> Result<Box<dyn Seeded>, OpenError> {
        let seeded = (self.seeding)(seed);
        if seeded.dead() {
            return Err(OpenError::DeadState { name: self.name.clone(), seed });
        }
        Ok(seeded)
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name).field("width", &self.width).finish_non_exhaustive()
    }
}

/// Declines to fork, since every copy would have to make the whole stream.
struct ReadOnce(Box<dyn Source>);

impl Source for ReadOnce {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        self.0.fill(words)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.0.skip(count)
    }
}
