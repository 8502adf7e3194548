//! `completions` and `man`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Command, CommandFactory};

use super::{Status, print};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for every command into this folder [default: print the main page]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Completions {
    pub fn run(self) -> Status {
        // clap_complete would offer the workers' hidden commands too.
        let whole = super::Arguments::command();
        let visible = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        let mut command = Command::new("rngcrush").version(env!("CARGO_PKG_VERSION")).subcommands(visible);
        // It also panics when it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "rngcrush", &mut script);
        print(|out| out.write_all(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Man {
    pub fn run(self) -> Status {
        let command = super::Arguments::command().disable_help_subcommand(true);
        match self.output {
            Some(folder) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .map_err(|error| format!("{}: {error}", folder.display()))?,
            None => print(|out| clap_mangen::Man::new(command).render(out))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &Command, path: &[&str]) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  rngcrush ")).collect();
        assert!(help.contains("Example") && !examples.is_empty(), "{path:?} has no example");
        for example in examples {
            let words = shlex::split(example).unwrap();
            let words: Vec<_> =
                words.iter().map(String::as_str).take_while(|word| ![">", "|"].contains(word)).collect();
            assert!(words.starts_with(path), "{example} is no example of {path:?}");
            crate::cli::Arguments::command()
                .try_get_matches_from(words)
                .unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
            check_examples(inner, &[path, &[inner.get_name()]].concat());
        }
    }

    #[test]
    fn every_help_has_an_example_that_parses() {
        check_examples(&crate::cli::Arguments::command(), &["rngcrush"]);
    }
}
