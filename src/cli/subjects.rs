//! The flags that say what is tested.

use std::path::{Path, PathBuf};

use rngcrush::sources::file::Options;
use rngcrush::{Battery, Error, Subject, generators};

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
    /// The width of a file's numbers
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u32).range(1..=64))]
    width: Option<u32>,
}

impl Arguments {
    pub fn open(self, battery: &Battery) -> Result<Vec<Subject>, Error> {
        let options = Options { width: self.width, ..Options::default() };
        let file = |path: &Path| Subject::file(path, options.clone(), battery.suite().order());
        let named = |name: &String| match Subject::generator(name) {
            Err(_) if name == "-" || Path::new(name).exists() => file(Path::new(name)),
            found => found,
        };
        let contenders = generators::contenders().into_iter().filter(|_| self.all).map(Subject::Generator).map(Ok);
        let subjects = contenders.chain(self.names.iter().map(named)).chain(self.input.iter().map(|path| file(path)));
        let subjects = subjects.collect::<Result<Vec<_>, _>>()?;
        if self.width.is_some() && subjects.iter().all(|subject| matches!(subject, Subject::Generator(_))) {
            return Err(Error::Usage("--width applies to files; a built-in generator knows its own".into()));
        }
        Ok(subjects)
    }
}
