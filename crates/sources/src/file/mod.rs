//! Files and standard input, in whatever form their content has.

mod modulus;
mod options;
mod raw;
mod sniff;
mod text;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

pub use modulus::Modulus;
pub use options::{BitRange, Endian, Form, Options};
use rngcrush_core::{BLOCK, ReadError, Source};

pub use crate::Order;
use crate::bytes::{FileReader, Words, read_fully};
use crate::digest::Hashed;
use crate::os::{duplicate, enlarge_pipe};

/// A pipe is hashed only this far: hashing is slower than the pipe, and an endless stream has no hash.
const LONGEST_HASHED_PIPE: u64 = 128 << 20;

/// How many bytes tell text from raw bytes.
const HEAD: usize = 1 << 14;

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
    options: Options,
    order: Order,
    reading: Reading,
    origin: Origin,
    digest: Arc<OnceLock<String>>,
}

enum Origin {
    /// Not held open, since there may be more inputs than file descriptors.
    File {
        path: PathBuf,
        version: (u64, Option<SystemTime>),
        bits: u64,
    },
    Pipe(Mutex<Option<Box<dyn Source>>>),
}

/// How some content is read.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    form: Form,
    width: Option<u32>,
    /// What there is to say besides the form.
    details: Vec<String>,
    /// Whether the stream is the content's own bytes.
    pub is_verbatim: bool,
    /// The order in which numbers lie in the stream.
    pub order: Order,
}

pub(crate) struct Decoded {
    pub reading: Reading,
    pub source: Box<dyn Source>,
}

impl Input {
    /// Opens `path`, or standard input for `-`.
    ///
    /// A regular file is read through now, so that a fault anywhere in it is refused before any test runs. In a pipe,
    /// a fault breaks the source when it is reached.
    pub fn open(path: &Path, options: &Options, order: Order) -> Result<Self, Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".into() } else { path.display().to_string() };
        let open = || -> Result<_, Box<dyn std::error::Error>> {
            let file = if is_stdin { duplicate(io::stdin())? } else { File::open(path)? };
            let version = version(&file)?;
            // Files of the kernel's own, as in /proc, claim to be empty.
            if is_stdin || !file.metadata()?.is_file() || version.0 == 0 {
                enlarge_pipe(&file);
                let hashed = Hashed::new(file, LONGEST_HASHED_PIPE);
                let digest = hashed.digest.clone();
                let Decoded { reading, source } = decode(Box::new(hashed), options, order)?;
                return Ok((reading, Origin::Pipe(Mutex::new(Some(source))), digest));
            }
            let hashed = Hashed::new(FileReader::new(file, version.0), u64::MAX);
            let digest = hashed.digest.clone();
            let Decoded { reading, source } = decode(Box::new(hashed), options, order)?;
            Ok((reading, Origin::File { path: path.into(), version, bits: count_bits(source)? }, digest))
        };
        let (reading, origin, digest) =
            open().map_err(|error| Error { name: name.clone(), cause: error.to_string() })?;
        Ok(Self { name, options: options.clone(), order, reading, origin, digest })
    }

    /// Its path, or `stdin`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The form that is read.
    pub fn form(&self) -> Form {
        self.reading.form
    }

    /// The order in which its numbers lie in the stream. Bytes that are passed on as they are count as little-endian.
    pub fn order(&self) -> Order {
        self.reading.order
    }

    /// The width of the outputs, after any choice of bits, if the file or the options state one.
    pub fn width(&self) -> Option<u32> {
        self.reading.width
    }

    /// How many bits [`source`](Self::source) gives; not known of a pipe.
    pub fn length(&self) -> Option<u64> {
        match self.origin {
            Origin::File { bits, .. } => Some(bits),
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
        let open = || -> Result<_, Box<dyn std::error::Error>> {
            match &self.origin {
                Origin::Pipe(pipe) => {
                    Ok(pipe.lock().ok().and_then(|mut pipe| pipe.take()).ok_or("it can be read only once")?)
                }
                Origin::File { path, version: checked, .. } => {
                    let file = File::open(path)?;
                    if version(&file)? != *checked {
                        return Err("it has changed since the run began".into());
                    }
                    let reader = FileReader::new(file, checked.0);
                    if self.reading.is_verbatim {
                        return Ok(reader.into_source());
                    }
                    Ok(decode(Box::new(reader), &self.options, self.order)?.source)
                }
            }
        };
        open().map_err(|error| Error { name: self.name.clone(), cause: error.to_string() })
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reading.fmt(f)
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.form)?;
        self.details.iter().try_for_each(|detail| write!(f, ", {detail}"))
    }
}

/// Finds the form of what `reader` has from its start, and decodes it from there on.
pub(crate) fn decode(mut reader: Box<dyn Read + Send>, options: &Options, order: Order) -> Result<Decoded, String> {
    options.check()?;
    let mut head = vec![0; HEAD];
    let count = read_fully(&mut reader, &mut head).map_err(|error| error.to_string())?;
    head.truncate(count);
    if head.is_empty() {
        return Err("it is empty".into());
    }
    let is_text = match options.format {
        Some(form) => form != Form::Raw,
        None => sniff::is_text(&head)? || options.column.is_some() && sniff::may_be_text(&head),
    };
    // A terminal would wait for a second end of input.
    let rest = if count < HEAD { Box::new(io::empty()) } else { reader };
    let content = Cursor::new(head.clone()).chain(rest);
    if !is_text && options.column.is_some() {
        return Err("--column needs a table, but these are raw bytes".into());
    }
    if let Some(modulus) = options.wide_range() {
        let reader: Box<dyn Read + Send> = if is_text { Box::new(sniff::utf8(content)) } else { Box::new(content) };
        return text::wide::decode(reader, is_text, options, modulus);
    }
    if is_text {
        return text::decode(Box::new(sniff::utf8(content)), options, order);
    }
    let reading =
        Reading { form: Form::Raw, width: None, details: Vec::new(), is_verbatim: true, order: Order::LowestFirst };
    raw::arrange(Decoded { reading, source: Box::new(Words::new(content)) }, &head, options, order)
}

fn version(file: &File) -> io::Result<(u64, Option<SystemTime>)> {
    file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

fn count_bits(mut source: Box<dyn Source>) -> Result<u64, ReadError> {
    let (mut block, mut bits) = (vec![0; BLOCK], 0);
    loop {
        let filled = source.fill(&mut block)?;
        bits += 32 * filled as u64;
        if filled < BLOCK {
            return Ok(bits + u64::from(source.leftover().1));
        }
    }
}
