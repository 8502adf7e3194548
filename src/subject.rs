//! What is tested.

use std::path::Path;
use std::sync::Arc;

use rngcrush_core::{ReadError, Source, View, Viewed};
use rngcrush_generators::Entry;
use rngcrush_sources::adapters::{self, rand_core};
use rngcrush_sources::command::{Ending, Program};
use rngcrush_sources::file::{Input, Modulus, Options, Order};
use rngcrush_sources::interleave::{Interleave, Rule};
use rngcrush_store::digest;

use crate::Error;
use crate::plugin::PluginFile;

/// Starts a stream of whole outputs from a seed.
type Opener = Arc<dyn Fn(u64) -> Result<Box<dyn Source>, ReadError> + Send + Sync>;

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
    /// A program, started once a job.
    Program {
        /// The command.
        program: Program,
        /// How its output is read.
        options: Options,
        /// How its numbers are laid end to end.
        order: Order,
    },
    /// A shared library, whose jobs each run in a process of their own.
    Plugin(PluginFile),
    /// A generator in the caller's own code.
    Custom {
        /// Its name in results.
        name: String,
        /// The bits in an output.
        width: u32,
        /// Tells this version of it from others.
        hash: Option<String>,
        /// Starts its stream of whole outputs from a seed.
        open: Opener,
    },
    /// Several streams of one generator, an output from each in turn.
    Interleaved {
        /// Its name in results.
        name: String,
        /// The generator.
        inner: Box<Subject>,
        /// How the streams are related.
        interleave: Interleave,
    },
    /// Something that could not be opened. It has one job, which ends with this error while the others go on.
    Unusable {
        /// Its name in results.
        name: String,
        /// The error.
        cause: String,
    },
}

impl Subject {
    /// The built-in generator of this name.
    pub fn generator(name: &str) -> Result<Self, Error> {
        Ok(Self::Generator(rngcrush_generators::find(name)?))
    }

    /// A file, or standard input for `-`, for a battery that reads bits in this `order`.
    ///
    /// ```
    /// use rngcrush::batteries::Nist;
    /// use rngcrush::sources::file::Options;
    /// use rngcrush::{Battery, Campaign, Plan, Subject, Summary};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("bits.txt");
    /// std::fs::write(&path, "0110".repeat(1000))?;
    /// let battery = Battery::from(Nist::default());
    /// let file = Subject::file(&path, Options::default(), battery.suite().order())?;
    /// let results = Plan::new(battery, vec![file], Campaign::default())?.run(&|_| ())?;
    /// assert!(Summary::new(&results).failed());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn file(path: &Path, options: Options, order: Order) -> Result<Self, Error> {
        let input = Input::open(path, &options, order)?;
        Ok(Self::File { name: input.name().into(), input, options })
    }

    /// A program whose output is read as a file with these `options` is.
    pub fn program(program: Program, options: Options, order: Order) -> Result<Self, Error> {
        options.check().map_err(Error::Usage)?;
        Ok(Self::Program { program, options, order })
    }

    /// The plug-in at `path`. Only `worker` ever loads it: an `rngcrush` executable, or any that answers the argument
    /// [`plugin::WORKER_COMMAND`](crate::plugin::WORKER_COMMAND) by calling [`plugin::serve`](crate::plugin::serve).
    pub fn plugin(path: &Path, worker: &Path) -> Result<Self, Error> {
        Ok(Self::Plugin(PluginFile::examine(path, worker)?))
    }

    /// A generator with outputs of `width` bits. From each seed, `start` makes a closure that gives the next output.
    ///
    /// ```
    /// use rngcrush::batteries::Hunt;
    /// use rngcrush::{Campaign, Plan, Standing, Subject, Summary};
    ///
    /// let lcg = Subject::from_fn("lcg69069", 32, |seed| {
    ///     let mut state = seed as u32;
    ///     move || {
    ///         state = state.wrapping_mul(69069).wrapping_add(1);
    ///         state.into()
    ///     }
    /// })?;
    /// let hunt = Hunt::default().with_max_bytes(1 << 20)?;
    /// let results = Plan::new(hunt.into(), vec![lcg], Campaign::default())?.run(&|_| ())?;
    /// assert_eq!(Summary::new(&results).sources[0].standing(), Standing::Systematic);
    /// # Ok::<(), rngcrush::Error>(())
    /// ```
    pub fn from_fn<F: FnMut() -> u64 + Send + 'static>(
        name: &str,
        width: u32,
        start: impl Fn(u64) -> F + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        if !(1..=64).contains(&width) {
            return Err(Error::Usage(format!("outputs have from 1 to 64 bits, not {width}")));
        }
        Ok(Self::custom(name, width, move |seed| adapters::from_fn(width, start(seed))))
    }

    /// A `rand_core` generator, which `start` makes from each seed; `SeedableRng::seed_from_u64` will do. `width` is
    /// the generator's own: 32 to call `next_u32`, or 64 to call `next_u64`.
    ///
    /// ```
    /// use rngcrush::batteries::{BitBattery, BitString, describe};
    /// use rngcrush::sources::adapters::rand_core::SeedableRng;
    /// use rngcrush::{Campaign, Plan, Subject, Summary, report};
    ///
    /// let pcg = Subject::from_rng("pcg", 64, rand_pcg::Pcg64::seed_from_u64)?;
    /// let alphabit = BitString::new(BitBattery::Alphabit).with_length(1 << 20)?;
    /// let summary = Summary::new(&Plan::new(alphabit.into(), vec![pcg], Campaign::default())?.run(&|_| ())?);
    /// assert!(summary.is_complete() && !summary.failed(), "{}", report::text::summary(&summary, &describe));
    /// # Ok::<(), rngcrush::Error>(())
    /// ```
    pub fn from_rng<R: rand_core::Rng + Send + 'static>(
        name: &str,
        width: u32,
        start: impl Fn(u64) -> R + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        if width != 32 && width != 64 {
            return Err(Error::Usage(format!("a rand_core generator has outputs of 32 or 64 bits, not {width}")));
        }
        Ok(Self::custom(name, width, move |seed| adapters::from_rng(width, start(seed))))
    }

    fn custom(name: &str, width: u32, open: impl Fn(u64) -> Box<dyn Source> + Send + Sync + 'static) -> Self {
        Self::Custom { name: name.into(), width, hash: None, open: Arc::new(move |seed| Ok(open(seed))) }
    }

    /// Several of this generator's streams as one.
    pub fn interleaved(mut self, interleave: Interleave) -> Result<Self, Error> {
        let refuse = |need: &str| Error::Usage(format!("--interleave needs {need}, which {} lacks", self.name()));
        let can_jump = match &self {
            Self::Unusable { .. } => return Ok(self),
            Self::Interleaved { .. } => return Err(refuse("a single stream")),
            Self::Program { program, .. } if !program.takes_seed() => return Err(refuse("{seed} in the command")),
            Self::File { .. } => return Err(refuse("seeds")),
            Self::Generator(entry) => entry.jump != rngcrush_generators::Jump::None,
            Self::Plugin(file) => file.can_jump,
            Self::Program { .. } => false,
            Self::Custom { open, .. } => open(crate::seeds::DEFAULT[0])?.fork().is_some(),
        };
        if matches!(interleave.rule, Rule::Jump(_)) && !can_jump {
            return Err(refuse("jump-ahead for the rule jump"));
        }
        interleave.check(self.width().ok_or_else(|| refuse("--width"))?).map_err(Error::Usage)?;
        if let Self::Program { order, .. } = &mut self {
            // That is how the streams are taken apart again.
            *order = Order::LowestFirst;
        }
        Ok(Self::Interleaved { name: format!("{} ({interleave})", self.name()), inner: Box::new(self), interleave })
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        match self {
            Self::Generator(entry) => &entry.name,
            Self::Program { program, .. } => program.line(),
            Self::Plugin(file) => &file.name,
            Self::File { name, .. }
            | Self::Custom { name, .. }
            | Self::Interleaved { name, .. }
            | Self::Unusable { name, .. } => name,
        }
    }

    /// The bits in an output, where that is known.
    pub fn width(&self) -> Option<u32> {
        match self {
            Self::Generator(entry) => Some(entry.width),
            Self::File { input, .. } => input.width(),
            Self::Program { options, .. } => options.kept_width(),
            Self::Plugin(file) => Some(file.width),
            Self::Custom { width, .. } => Some(*width),
            Self::Interleaved { inner, .. } => inner.width(),
            Self::Unusable { .. } => None,
        }
    }

    /// What its numbers are below, if they have a modulus or more than 64 bits.
    pub fn modulus(&self) -> Option<Modulus> {
        match self {
            Self::File { options, .. } | Self::Program { options, .. } => options.wide_range(),
            _ => None,
        }
    }

    /// How many bits it has in `view`, if it is known to end.
    pub fn bits(&self, view: View) -> Option<u64> {
        match self {
            Self::File { input, .. } if view == View::Full => input.length(),
            Self::File { input, .. } => Some(input.length()? / u64::from(input.width()?) * 32),
            Self::Unusable { .. } => Some(0),
            _ => None,
        }
    }

    /// Whether its numbers lie in the stream from their top bit; known of a program once it has started.
    pub(crate) fn is_top_first(&self) -> bool {
        match self {
            Self::File { input, .. } => input.order() == Order::HighestFirst,
            Self::Program { program, .. } => program.order() == Some(Order::HighestFirst),
            _ => false,
        }
    }

    /// Whether it takes seeds.
    pub fn is_seeded(&self) -> bool {
        match self {
            Self::File { .. } | Self::Unusable { .. } => false,
            Self::Program { program, .. } => program.takes_seed(),
            _ => true,
        }
    }

    /// Whether it gives only one stream, as a pipe does.
    pub fn is_read_once(&self) -> bool {
        matches!(self, Self::File { input, .. } if input.is_read_once())
    }

    /// Whether its words come from a plug-in.
    pub(crate) fn is_plugin(&self) -> bool {
        matches!(self, Self::Plugin(_)) || matches!(self, Self::Interleaved { inner, .. } if inner.is_plugin())
    }

    /// Whether its hash and the start of its stream for `seed` vouch for the rest, so that a record may be reused.
    pub(crate) fn is_vouched_for(&self, seed: Option<u64>) -> bool {
        match self {
            Self::Program { program, .. } => !seed.is_some_and(|seed| program.has_file_for(seed)),
            Self::Interleaved { inner, .. } => inner.is_vouched_for(seed),
            _ => !self.is_read_once(),
        }
    }

    /// Whether this process makes its words, without end.
    pub(crate) fn is_in_process(&self) -> bool {
        matches!(self, Self::Generator(_) | Self::Custom { .. })
            || matches!(self, Self::Interleaved { inner, .. } if inner.is_in_process())
    }

    /// Tells this version of it from others of the same name.
    pub(crate) fn hash(&self) -> Option<String> {
        let with = |hash, options| Some(digest(&serde_json::to_vec(&(hash, options)).expect("options are plain data")));
        match self {
            Self::File { input, options, .. } if !input.is_read_once() => with(input.sha256(), options),
            Self::Program { program, options, .. } => with(Some(program.sha256()), options),
            Self::Plugin(file) => Some(file.hash.clone()),
            Self::Custom { hash, .. } => hash.clone(),
            Self::Interleaved { inner, .. } => inner.hash(),
            _ => None,
        }
    }

    /// Roughly the seconds that it takes to give a word.
    pub(crate) fn seconds_per_word(&self) -> f64 {
        match self {
            Self::Generator(entry) => entry.nanos_per_word * 1e-9,
            Self::Interleaved { inner, .. } => inner.seconds_per_word() + 1e-9,
            _ => 1e-9,
        }
    }

    /// Whether skipped words cost no time that is worth planning for.
    pub(crate) fn skips_at_once(&self) -> bool {
        match self {
            Self::Generator(entry) => entry.jump != rngcrush_generators::Jump::None,
            Self::File { input, .. } => !input.is_read_once(),
            _ => false,
        }
    }

    /// Refuses a seed or a view that [`open`](Self::open) would refuse, before any job starts.
    pub(crate) fn check(&self, seed: Option<u64>, view: View) -> Result<(), Error> {
        let name = self.name();
        match (self, self.width()) {
            (Self::Generator(_), _) => self.open(seed, view).map(drop),
            (Self::Unusable { .. }, _) => Ok(()),
            (_, width) if view.fits(width.unwrap_or(0)) => Ok(()),
            (_, None) => Err(Error::Usage(format!("view {view} of {name} needs --width 32 or --width 64"))),
            (_, Some(width)) => Err(Error::Usage(format!("{name} has {width}-bit numbers, so it has no view {view}"))),
        }
    }

    /// Its stream for `seed`, in `view`.
    pub(crate) fn open(&self, seed: Option<u64>, view: View) -> Result<Box<dyn Source>, Error> {
        self.open_watched(seed, view, &Ending::default())
    }

    /// The same; if a program's output ends, `ending` learns how.
    pub(crate) fn open_watched(
        &self,
        seed: Option<u64>,
        view: View,
        ending: &Ending,
    ) -> Result<Box<dyn Source>, Error> {
        let (seed, width) = (seed.unwrap_or_default(), self.width().unwrap_or(0));
        let outputs = match self {
            Self::Generator(entry) => return Ok(entry.open(seed, view)?),
            Self::File { input, .. } => input.source()?,
            Self::Program { program, options, order } => program.start(seed, options, *order, ending)?,
            Self::Custom { open, .. } => open(seed)?,
            Self::Interleaved { inner, interleave, .. } => interleave.open(seed, width, |seed| {
                inner.open_watched(Some(seed), View::Full, ending).map_err(|error| ReadError::Broken(error.to_string()))
            })?,
            Self::Plugin(_) => return Err(Error::Plugin("a plug-in is read only in its own process".into())),
            Self::Unusable { cause, .. } => return Err(ReadError::Broken(cause.clone()).into()),
        };
        // The high half of such a number comes first.
        let view = if width == 64 && self.is_top_first() { other_half(view) } else { view };
        Ok(Viewed::wrap(outputs, width, view))
    }
}

/// The same view of the other 32 bits of an output.
fn other_half(view: View) -> View {
    match view {
        View::Lsb => View::Msb,
        View::LsbBitrev => View::MsbBitrev,
        View::LsbByterev => View::MsbByterev,
        View::Msb => View::Lsb,
        View::MsbBitrev => View::LsbBitrev,
        View::MsbByterev => View::LsbByterev,
        View::Full => View::Full,
    }
}
