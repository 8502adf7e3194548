//! Files and standard input.

mod options;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub use options::{BitRange, Endian, Form, Options, Order};
use rngcrush_core::Source;

use crate::bytes::{FileReader, Words, enlarge_pipe};
use crate::digest::{Hashed, sha256};

/// A pipe is hashed only this far: hashing is slower than the pipe, and an endless stream has no hash.
const LONGEST_HASHED_PIPE: u64 = 128 << 20;

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct Error {
    /// The file.
    pub name: String,
    /// The cause, with the line and the option that settles it where there are such.
    pub cause: String,
}

/// An opened file or pipe. It displays as a phrase that says how it is read.
pub struct Input {
    name: String,
    origin: Origin,
    width: Option<u32>,
    digest: Arc<OnceLock<String>>,
}

enum Origin {
    File(FileReader),
    Pipe(Mutex<Option<Box<dyn Read + Send>>>),
}

impl Input {
    /// Opens `path`, or standard input for `-`. A regular file is read through, to check, measure and hash it.
    pub fn open(path: &Path, options: &Options, _order: Order) -> Result<Self, Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".into() } else { path.display().to_string() };
        let open = || {
            let file = if is_stdin { io::stdin().as_fd().try_clone_to_owned()?.into() } else { File::open(path)? };
            let metadata = file.metadata()?;
            if metadata.is_file() && !is_stdin {
                let reader = FileReader::new(file, metadata.len());
                let digest = Arc::new(sha256(reader.clone())?.into());
                return io::Result::Ok((Origin::File(reader), digest));
            }
            enlarge_pipe(&file);
            let hashed = Hashed::new(file, LONGEST_HASHED_PIPE);
            let digest = hashed.digest.clone();
            Ok((Origin::Pipe(Mutex::new(Some(Box::new(hashed)))), digest))
        };
        let (origin, digest) = open().map_err(|error| Error { name: name.clone(), cause: error.to_string() })?;
        Ok(Self { name, origin, width: options.width, digest })
    }

    /// The form that is read.
    pub fn form(&self) -> Form {
        Form::Raw
    }

    /// The width of the outputs, after any choice of bits, if the file or the options state one.
    pub fn width(&self) -> Option<u32> {
        self.width
    }

    /// How many bits [`source`](Self::source) gives; not known of a pipe.
    pub fn length(&self) -> Option<u64> {
        match &self.origin {
            Origin::File(reader) => Some(8 * reader.bytes_left()),
            Origin::Pipe(_) => None,
        }
    }

    /// The SHA-256 of the file, in hexadecimal. A pipe has one once it has ended, if it held at most 128 MiB.
    pub fn sha256(&self) -> Option<&str> {
        self.digest.get().map(String::as_str)
    }

    /// Whether this is a pipe or a device, which gives only one source.
    pub fn is_read_once(&self) -> bool {
        matches!(self.origin, Origin::Pipe(_))
    }

    /// Whole outputs, from the start of the file.
    pub fn source(&self) -> Result<Box<dyn Source>, Error> {
        match &self.origin {
            Origin::File(reader) => Ok(reader.clone().into_source()),
            Origin::Pipe(pipe) => match pipe.lock().ok().and_then(|mut pipe| pipe.take()) {
                Some(pipe) => Ok(Box::new(Words::new(pipe))),
                None => Err(Error { name: self.name.clone(), cause: "it can be read only once".into() }),
            },
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.form().fmt(f)
    }
}
