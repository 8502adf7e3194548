//! The flags that say what is tested.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rngcrush::report::text::printable;
use rngcrush::sources::command::{DEFAULT_PATIENCE, Program};
use rngcrush::sources::file::{BitRange, Endian, Form, Modulus, Options};
use rngcrush::sources::interleave::{Interleave, Rule};
use rngcrush::{Battery, Error, Subject, generators};

const READING: &str = "How files and programs are read";

#[derive(clap::Args)]
#[group(id = "subjects")]
#[command(next_help_heading = "What is tested")]
pub struct Arguments {
    /// Built-in generators (see `rngcrush list`), or files
    #[arg(value_name = "GENERATOR")]
    names: Vec<String>,
    /// The fourteen contenders
    #[arg(long)]
    all: bool,
    /// Files, each judged on its own; - is stdin
    #[arg(long, value_name = "FILE", num_args = 1..)]
    input: Vec<PathBuf>,
    /// A program that writes raw bytes, such as './mine {seed}'; started without a shell, once a job
    #[arg(long, value_name = "COMMAND")]
    cmd: Vec<String>,
    /// A shared library with the interface of rngcrush.h
    #[arg(long, value_name = "LIBRARY")]
    plugin: Vec<PathBuf>,
    /// Test K related streams of each generator as one, an output from each in turn
    #[arg(long, value_name = "K")]
    interleave: Option<u32>,
    /// How they are related: consecutive seeds, seeds stride:N apart, flip one bit of the seed, or jump[:N] outputs
    /// apart [default: consecutive]
    #[arg(long, value_name = "RULE", requires = "interleave")]
    interleave_rule: Option<Rule>,

    /// The width of the numbers: up to 64, or 1024 for paranoid
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u32).range(1..=1024), help_heading = READING)]
    width: Option<u32>,
    /// Keep only these bits of each number; bit 0 is the lowest
    #[arg(long, value_name = "LO-HI", help_heading = READING)]
    bits: Option<BitRange>,
    /// The order of a number's bytes: little or big [default: little]
    #[arg(long, value_name = "ORDER", help_heading = READING)]
    endian: Option<Endian>,
    /// A table's column, by name or from 1; or all, to read row after row
    #[arg(long, value_name = "NAME|N", help_heading = READING)]
    column: Option<String>,
    /// One of raw, bits, hex, integers, words, binary, floats and dieharder [default: what the content shows]
    #[arg(long, value_name = "FORM", help_heading = READING)]
    input_format: Option<Form>,
    /// How long a program may write nothing before it counts as stalled, such as 90s or 5m [default: 30s]
    #[arg(long, value_name = "DURATION", requires = "cmd", value_parser = patience, help_heading = READING)]
    timeout: Option<Duration>,
    /// Only `paranoid` has this flag.
    #[arg(skip)]
    pub modulus: Option<Modulus>,
}

fn patience(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().map(Duration::from_secs);
    let patience = seconds.or_else(|_| humantime::parse_duration(text)).map_err(|error| error.to_string())?;
    if patience < Duration::from_millis(1) { Err("it must be at least 1ms".into()) } else { Ok(patience) }
}

impl Arguments {
    /// A file, program or plug-in that cannot be opened spoils only its own job, unless there is no other.
    pub fn open(self, battery: &Battery) -> Result<Vec<Subject>, Error> {
        let (options, order) = (self.options(), battery.suite().order());
        options.check().map_err(Error::Usage)?;
        battery.check_range(options.wide_range())?;
        let contenders = generators::contenders().into_iter().filter(|_| self.all);
        let mut subjects: Vec<_> = contenders.map(Subject::Generator).collect();
        let mut has_readers = !self.input.is_empty() || !self.cmd.is_empty();
        let file = |path: &Path| match Subject::file(path, options.clone(), order) {
            Err(Error::File(error)) => Ok(Subject::Unusable { name: error.name, cause: error.cause }),
            opened => opened,
        };
        for name in &self.names {
            let generator = generator_or_file(name)?;
            has_readers |= generator.is_none();
            subjects.push(generator.map_or_else(|| file(Path::new(name)), Ok)?);
        }
        if let Some(flag) = self.reading_flag().filter(|_| !has_readers) {
            return Err(Error::Usage(format!(
                "{flag} applies to files and --cmd; other generators know their outputs"
            )));
        }
        for path in &self.input {
            subjects.push(file(path)?);
        }
        for line in &self.cmd {
            subjects.push(match Program::new(line, self.timeout.unwrap_or(DEFAULT_PATIENCE)) {
                Ok(program) => Subject::program(program, options.clone(), order)?,
                Err(cause) => Subject::Unusable { name: line.clone(), cause },
            });
        }
        for path in &self.plugin {
            let worker = std::env::current_exe().map_err(|error| Error::Plugin(error.to_string()))?;
            subjects.push(match Subject::plugin(path, &worker) {
                Err(Error::Plugin(cause)) => Subject::Unusable { name: path.display().to_string(), cause },
                opened => opened?,
            });
        }
        refuse_if_all_unusable(&subjects)?;
        say_how_files_are_read(&subjects);
        let Some(streams) = self.interleave else { return Ok(subjects) };
        let interleave = Interleave { streams, rule: self.interleave_rule.unwrap_or_default() };
        subjects.into_iter().map(|subject| subject.interleaved(interleave)).collect()
    }

    fn options(&self) -> Options {
        let Self { width, bits, endian, input_format: format, .. } = *self;
        Options { width, modulus: self.modulus.clone(), bits, endian, column: self.column.clone(), format }
    }

    /// The first flag given that says how to read.
    fn reading_flag(&self) -> Option<&'static str> {
        let given = [
            self.width.map(|_| "--width"),
            self.modulus.as_ref().map(|_| "--modulus"),
            self.bits.map(|_| "--bits"),
            self.endian.map(|_| "--endian"),
            self.column.as_ref().map(|_| "--column"),
            self.input_format.map(|_| "--input-format"),
        ];
        given.into_iter().flatten().next()
    }
}

/// The generator that a bare argument names, or `None` if it names a file.
///
/// Generators answer to loose spellings too. Someone's file `MT19937` must not pass because ours does.
fn generator_or_file(name: &str) -> Result<Option<Subject>, Error> {
    let path = Path::new(name);
    let is_file = name == "-" || (path.exists() && !path.is_dir());
    match Subject::generator(name) {
        Ok(generator) if is_file && generator.name() == name => {
            eprintln!("{name} is the built-in generator; for the file of that name write ./{name}.");
            Ok(Some(generator))
        }
        _ if is_file => Ok(None),
        Err(_) if path.is_dir() => Err(Error::Usage(format!("{name} is a folder; for its files write {name}/*"))),
        Err(unknown) if name.contains(['.', '/']) => Err(Error::Usage(format!("{name}: no such file, and {unknown}"))),
        found => found.map(Some),
    }
}

fn refuse_if_all_unusable(subjects: &[Subject]) -> Result<(), Error> {
    let error = |subject: &Subject| match subject {
        Subject::Unusable { name, cause } => Some(format!("{name}: {cause}")),
        _ => None,
    };
    match subjects.iter().map(error).collect::<Option<Vec<_>>>() {
        Some(errors) if !errors.is_empty() => Err(Error::Usage(errors.join("\nerror: "))),
        _ => Ok(()),
    }
}

/// One line for each run of files that are read alike.
fn say_how_files_are_read(subjects: &[Subject]) {
    let reading = |subject: &Subject| match subject {
        Subject::File { name, input, .. } => Some((name.clone(), input.to_string())),
        _ => None,
    };
    for alike in subjects.iter().filter_map(reading).collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        let (name, form) = &alike[0];
        let others = if alike.len() > 1 { format!(" and {} more", alike.len() - 1) } else { String::new() };
        eprintln!("{}", printable(&format!("Reading {name}{others} as {form}.")));
    }
}
