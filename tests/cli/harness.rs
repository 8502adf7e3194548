//! A scratch folder to run the binary in.

use std::collections::HashMap;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Scratch(TempDir);

/// What a run left.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

pub type Row = HashMap<String, String>;

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Runs the binary with the words of `line`.
    pub fn run(&self, line: &str) -> Ran {
        self.run_with(line.split_whitespace(), Vec::new())
    }

    pub fn run_with<'a>(&self, arguments: impl IntoIterator<Item = &'a str>, stdin: Vec<u8>) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
        let output = command.current_dir(&self.0).args(arguments).write_stdin(stdin).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 24)]).into_owned();
        let status = output.status.code().expect("no signal ends it");
        Ran { status, stdout: text(&output.stdout), stderr: text(&output.stderr), bytes: output.stdout }
    }

    /// The records in the default results folder.
    pub fn records(&self) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(self.path("rngcrush-results")).unwrap().map(|entry| entry.unwrap().path());
        let mut records: Vec<_> =
            paths.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with("plan-")).collect();
        records.sort();
        records
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that stdout or stderr has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn rows(&self) -> Vec<Row> {
        csv::Reader::from_reader(&self.bytes[..]).deserialize().map(Result::unwrap).collect()
    }

    /// These columns of each CSV row, joined by spaces.
    pub fn columns(&self, names: &[&str]) -> Vec<String> {
        self.rows().iter().map(|row| names.iter().map(|name| &*row[*name]).collect::<Vec<_>>().join(" ")).collect()
    }
}

/// Whether TestU01 is in this build. CI must have it.
pub fn has_testu01() -> bool {
    assert!(rngcrush_testu01::is_linked() || std::env::var_os("CI").is_none(), "CI must link TestU01");
    rngcrush_testu01::is_linked()
}
