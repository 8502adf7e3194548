//! A program that writes its outputs on standard output.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf, is_separator};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use rngcrush_core::{ReadError, Source};

use crate::Order;
use crate::bytes::broken;
use crate::child::Child;
use crate::digest::sha256;
use crate::file::{Decoded, Options, Reading, decode};
use crate::os::PatientPipe;

/// What stands for the seed in a command.
const SEED: &str = "{seed}";

/// How long a program may write nothing before it counts as stalled, unless it is given another time.
pub const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);

/// How long a program gets to exit once it has closed its output.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// A command line, in which `{seed}` stands for the seed, and the version of the files that it names.
#[derive(Clone, Debug)]
pub struct Program {
    line: String,
    words: Vec<String>,
    patience: Duration,
    sha256: String,
    /// The program and any script that it interprets, and when each was last changed.
    code: Vec<(PathBuf, Option<SystemTime>)>,
    reading: OnceLock<Reading>,
}

/// Learns how a program's output ended. Reading runs ahead of the tests, so a clean end is an error only to a caller
/// whose tests then lack data.
#[derive(Clone, Debug, Default)]
pub struct Ending(Arc<OnceLock<String>>);

impl Ending {
    /// If the program has ended: after how many bytes, and with what on its standard error.
    pub fn account(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }
}

impl Program {
    /// Splits `line` into words, with a shell's quoting but none of its expansions, and finds the program. It counts as
    /// stalled when it writes nothing for as long as `patience`.
    pub fn new(line: &str, patience: Duration) -> Result<Self, String> {
        let words = split(line, std::path::MAIN_SEPARATOR).ok_or("the command has an unclosed quote")?;
        let name = words.first().ok_or("the command is empty")?;
        let is_operator = |word: &str| ["|", "||", "&&", ";", "&", "<", ">", ">>", "2>", "2>&1"].contains(&word);
        if let Some(operator) = words.iter().find(|word| is_operator(word) && line.contains(&format!(" {word}"))) {
            return Err(format!("a command runs without a shell, so `{operator}` has no meaning; use sh -c \"...\""));
        }
        let program = (!name.contains(SEED)).then(|| locate(name)).transpose()?;
        let arguments = || words[1..].iter().map(PathBuf::from).filter(|path| path.is_file());
        let digest = |path| File::open(path).and_then(sha256).ok();
        let digests: String = program.clone().into_iter().chain(arguments()).filter_map(digest).collect();
        let sha256 = sha256(digests.as_bytes()).map_err(|error| error.to_string())?;
        // Other files may be ones that the program writes.
        let script = arguments().next().filter(|_| !name.contains(is_separator));
        let code = program.into_iter().chain(script).map(|path| (path.clone(), last_change(&path))).collect();
        Ok(Self { line: line.into(), words, patience, sha256, code, reading: OnceLock::new() })
    }

    /// The command as it was given.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// Whether `{seed}` occurs in it.
    pub fn takes_seed(&self) -> bool {
        self.line.contains(SEED)
    }

    /// A SHA-256 of the program's file and of every file that is an argument, such as a script. Words with `{seed}` are
    /// left out, so that all seeds share it.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Whether a word with this `seed` in it names a file, which [`sha256`](Self::sha256) then does not cover.
    pub fn has_file_for(&self, seed: u64) -> bool {
        let seeded = self.words.iter().filter(|word| word.contains(SEED));
        seeded.map(|word| word.replace(SEED, &seed.to_string())).any(|word| Path::new(&word).is_file())
    }

    /// The order in which its numbers lie in the stream. It depends on the output's form, so the first start shows it.
    pub fn order(&self) -> Option<Order> {
        self.reading.get().map(|reading| reading.order)
    }

    /// How its output is read, once it has started, unless that is byte for byte.
    pub fn decoding(&self) -> Option<String> {
        self.reading.get().filter(|reading| !reading.is_verbatim).map(Reading::to_string)
    }

    /// Starts the program, and reads its output as a file with these `options` is read. Dropping the source ends it.
    pub fn start(
        &self,
        seed: u64,
        options: &Options,
        order: Order,
        ending: &Ending,
    ) -> Result<Box<dyn Source>, ReadError> {
        if let Some((path, _)) = self.code.iter().find(|(path, changed)| last_change(path) != *changed) {
            return Err(broken(format!("{} has changed since the run began", path.display())));
        }
        let words: Vec<_> = self.words.iter().map(|word| word.replace(SEED, &seed.to_string())).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::piped());
        let mut child = Child::spawn(&mut command).map_err(|error| broken(cannot_start(&words[0], error)))?;
        let pipe = PatientPipe::new(child.take_stdout().expect("stdout is piped"), self.patience);
        let output = Output { child, pipe, patience: self.patience, bytes: 0, ending: ending.clone() };
        let Decoded { reading, source } = decode(Box::new(output), options, order).map_err(broken)?;
        self.reading.get_or_init(|| reading);
        Ok(source)
    }
}

/// A backslash quotes nothing where it is the `separator` of a path's parts.
fn split(line: &str, separator: char) -> Option<Vec<String>> {
    // No argument can hold a NUL, so that stands in for it.
    let words = shlex::split(&line.replace(separator, "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', &separator.to_string())).collect())
}

fn last_change(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn locate(name: &str) -> Result<PathBuf, String> {
    which::which(name).map_err(|_| {
        let cause = match (name.contains(is_separator), Path::new(name).is_file()) {
            (true, true) => "it is not executable".into(),
            (true, false) => "no such file".into(),
            (false, true) => format!("not found on the PATH; write ./{name} for the file in this folder"),
            (false, false) => "not found on the PATH".into(),
        };
        cannot_start(name, cause)
    })
}

fn cannot_start(name: &str, cause: impl fmt::Display) -> String {
    format!("cannot start `{name}`: {cause}")
}

struct Output {
    child: Child,
    pipe: PatientPipe,
    patience: Duration,
    bytes: u64,
    ending: Ending,
}

impl Read for Output {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self.pipe.read(bytes) {
            Ok(0) if !bytes.is_empty() => self.end(),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(self.stalled()),
            read => read.inspect(|&count| self.bytes += count as u64),
        }
    }
}

impl Output {
    fn stalled(&self) -> io::Error {
        let event = format!(
            "the program stalled: after {} bytes it wrote nothing for {:?} (--timeout allows longer)",
            self.bytes, self.patience
        );
        io::Error::other(self.child.explain(&event))
    }

    fn end(&mut self) -> io::Result<usize> {
        let status = self.child.wait(EXIT_PATIENCE);
        let how = status.map_or("closed its output".into(), |status| format!("ended ({status})"));
        let account = self.child.explain(&format!("the program {how} after {} bytes", self.bytes));
        if self.bytes == 0 || status.is_some_and(|status| !status.success()) {
            return Err(io::Error::other(account));
        }
        self.ending.0.get_or_init(|| account);
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_quote_unless_paths_have_them() {
        assert_eq!(split(r"./my\ own 'a/b c'", '/').unwrap(), ["./my own", "a/b c"]);
        assert_eq!(split(r#".\mine "C:\a b\" {seed}"#, '\\').unwrap(), [r".\mine", r"C:\a b\", "{seed}"]);
    }
}
