//! Why work could not be done.

use rngcrush_generators::{FindError, OpenError};

/// Why work could not be done. A generator that fails its tests is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request contradicts itself, or asks for what there is not.
    #[error("{0}")]
    Usage(String),
    /// No generator has the name.
    #[error(transparent)]
    Find(#[from] FindError),
    /// A generator refuses the seed or the view.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] rngcrush_sources::file::Error),
    /// A source broke while it was being read.
    #[error(transparent)]
    Read(#[from] rngcrush_core::ReadError),
    /// A plug-in cannot be loaded, or its process died.
    #[error("{0}")]
    Plugin(String),
    /// TestU01 is not in this build, or its process died.
    #[error(transparent)]
    TestU01(rngcrush_testu01::Error),
    /// Slurm cannot be reached, or refuses.
    #[error("{0}")]
    Slurm(String),
    /// PractRand's program is missing, or stopped short.
    #[error("{0}")]
    PractRand(String),
    /// The results folder cannot be used.
    #[error(transparent)]
    Store(#[from] rngcrush_store::StoreError),
}

impl From<rngcrush_testu01::Error> for Error {
    fn from(error: rngcrush_testu01::Error) -> Self {
        match error {
            rngcrush_testu01::Error::Read(read) => Self::Read(read),
            other => Self::TestU01(other),
        }
    }
}
