//! What is tested.

use std::path::Path;

use rngcrush_core::{Source, View, Viewed};
use rngcrush_generators::Entry;
use rngcrush_sources::file::{Input, Options, Order};
use rngcrush_store::digest;

use crate::Error;

/// A generator or a file, which gives one stream for each view and seed.
#[non_exhaustive]
pub enum Subject {
    /// A built-in generator.
    Generator(Entry),
    /// A file or a pipe.
    File {
        /// Its name in results.
        name: String,
        /// How it is read.
        options: Options,
        /// The opened file.
        input: Input,
    },
}

impl Subject {
    /// The built-in generator of this name.
    pub fn generator(name: &str) -> Result<Self, Error> {
        Ok(Self::Generator(rngcrush_generators::find(name)?))
    }

    /// A file, or standard input for `-`, for a battery that reads bits in this `order`.
    pub fn file(path: &Path, options: Options, order: Order) -> Result<Self, Error> {
        let name = if path == Path::new("-") { "stdin".into() } else { path.display().to_string() };
        Ok(Self::File { name, input: Input::open(path, &options, order)?, options })
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        match self {
            Self::Generator(entry) => &entry.name,
            Self::File { name, .. } => name,
        }
    }

    /// The bits in an output, where that is known.
    pub fn width(&self) -> Option<u32> {
        match self {
            Self::Generator(entry) => Some(entry.width),
            Self::File { input, .. } => input.width(),
        }
    }

    /// How many bits it has in `view`, if it is known to end.
    pub fn bits(&self, view: View) -> Option<u64> {
        match self {
            Self::Generator(_) => None,
            Self::File { input, .. } if view == View::Full => input.length(),
            Self::File { input, .. } => Some(input.length()? / u64::from(input.width()?) * 32),
        }
    }

    /// Whether it takes seeds.
    pub fn is_seeded(&self) -> bool {
        matches!(self, Self::Generator(_))
    }

    /// Whether it gives only one stream, as a pipe does.
    pub fn is_read_once(&self) -> bool {
        matches!(self, Self::File { input, .. } if input.is_read_once())
    }

    /// Tells this version of it from others of the same name.
    pub(crate) fn hash(&self) -> Option<String> {
        match self {
            Self::File { input, options, .. } if !input.is_read_once() => {
                Some(digest(&serde_json::to_vec(&(input.sha256(), options)).expect("options are plain data")))
            }
            _ => None,
        }
    }

    /// Roughly the seconds that it takes to give a word.
    pub(crate) fn seconds_per_word(&self) -> f64 {
        match self {
            Self::Generator(entry) => entry.nanos_per_word * 1e-9,
            Self::File { .. } => 1e-9,
        }
    }

    /// Refuses a seed or a view that [`open`](Self::open) would refuse, before any job starts.
    pub(crate) fn check(&self, seed: Option<u64>, view: View) -> Result<(), Error> {
        let name = self.name();
        match (self, self.width()) {
            (Self::Generator(_), _) => self.open(seed, view).map(drop),
            (_, width) if view.fits(width.unwrap_or(0)) => Ok(()),
            (_, None) => Err(Error::Usage(format!("view {view} of {name} needs --width 32 or --width 64"))),
            (_, Some(width)) => Err(Error::Usage(format!("{name} has {width}-bit numbers, so it has no view {view}"))),
        }
    }

    /// Its stream for `seed`, in `view`.
    pub(crate) fn open(&self, seed: Option<u64>, view: View) -> Result<Box<dyn Source>, Error> {
        match self {
            Self::Generator(entry) => Ok(entry.open(seed.unwrap_or_default(), view)?),
            Self::File { input, .. } => Ok(Viewed::wrap(input.source()?, input.width().unwrap_or(0), view)),
        }
    }
}
