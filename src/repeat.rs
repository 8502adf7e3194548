//! The command line that repeats a result.

use rngcrush_core::TestResult;
use rngcrush_sources::file::{Endian, Options};
use rngcrush_store::{JobKey, Record};

use crate::Subject;
use crate::batteries::Size;

fn flag(name: &str, value: impl ToString) -> Vec<String> {
    let value = value.to_string();
    // Apart, it would be taken for another flag.
    if value.starts_with('-') { vec![format!("--{name}={value}")] } else { vec![format!("--{name}"), value] }
}

fn reading_flags(options: &Options) -> Vec<String> {
    let flags = [
        options.width.map(|width| flag("width", width)),
        options.modulus.as_ref().map(|modulus| flag("modulus", modulus)),
        options.bits.map(|bits| flag("bits", bits)),
        options.endian.map(|endian| flag("endian", if endian == Endian::Big { "big" } else { "little" })),
        options.column.as_ref().map(|column| flag("column", column)),
        options.format.map(|form| flag("input-format", form.name())),
    ];
    flags.into_iter().flatten().flatten().collect()
}

impl Subject {
    /// The arguments that name it on a command line; none if no command line can.
    pub(crate) fn arguments(&self) -> Vec<String> {
        match self {
            Self::Generator(entry) => vec![entry.name.clone()],
            Self::File { name, options, .. } => {
                [flag("input", if self.is_read_once() { "-" } else { name }), reading_flags(options)].concat()
            }
            Self::Program { program, options, .. } => [flag("cmd", program.line()), reading_flags(options)].concat(),
            Self::Plugin(file) => flag("plugin", &file.name),
            Self::Interleaved { inner, interleave, .. } => match inner.arguments() {
                inner if inner.is_empty() => inner,
                inner => {
                    [inner, flag("interleave", interleave.streams), flag("interleave-rule", interleave.rule)].concat()
                }
            },
            Self::Custom { .. } | Self::Unusable { .. } => Vec::new(),
        }
    }
}

/// A shell command that gives this `result` again: its test alone in the Crush batteries, and elsewhere its whole job.
pub fn command(record: &Record, result: &TestResult) -> Option<String> {
    let (job, mut settings) = (&record.job, record.job.settings.clone());
    settings.retain(|name, _| ![JobKey::RETEST, "program-hash"].contains(&&**name));
    let passed_on = settings.remove("program-flags");
    if Size::named(&job.battery).is_some() {
        settings.insert("tests".into(), result.test.clone());
        settings.extend((result.first_word > 0).then(|| ("skip".into(), result.first_word.to_string())));
    }
    let check = settings.remove("check").or_else(|| (job.battery == "health").then(|| job.battery.clone()));
    let name = check.map_or_else(|| vec![job.battery.clone()], |size| vec!["check".into(), size]);
    let mut words = [vec!["rngcrush".into()], name, record.source.clone(), flag("view", job.view)].concat();
    words.extend(job.seed.into_iter().flat_map(|seed| flag("seed", seed)));
    words.extend(flag("engine", &job.engine).into_iter().filter(|_| job.engine == "testu01"));
    words.extend(settings.iter().flat_map(|(name, value)| flag(name, value)));
    if let Some(flags) = passed_on {
        words.extend(["--".into()].into_iter().chain(shlex::split(&flags)?));
    }
    shlex::try_join(words.iter().map(String::as_str)).ok().filter(|_| !record.source.is_empty())
}

#[cfg(test)]
mod tests {
    use rngcrush_core::View;
    use rngcrush_store::Origin;

    use super::*;

    #[test]
    fn only_flags_become_flags() {
        let settings = [("max-bytes", "1024"), ("program-hash", "ab"), ("program-flags", "-tf 2"), ("retest", "3")];
        let job = JobKey {
            battery: "practrand".into(),
            engine: "practrand".into(),
            generator: "-a b".into(),
            source_hash: None,
            view: View::Full,
            seed: None,
            settings: settings.map(|(name, value)| (name.into(), value.into())).into(),
        };
        let unnamed = Record::new(job, Origin::default());
        let result =
            TestResult { test: "x".into(), sequence: 0, first_word: 0, words: 0, seconds: 0.0, statistics: vec![] };
        assert_eq!(command(&unnamed, &result), None);
        assert_eq!(
            command(&Record { source: flag("input", "-a b"), ..unnamed }, &result).unwrap(),
            "rngcrush practrand '--input=-a b' --view full --max-bytes 1024 -- -tf 2"
        );
    }
}
