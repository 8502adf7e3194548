//! `nist`.

mod screen;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rngcrush::batteries::Nist;
use rngcrush::report::text::printable;
use rngcrush::sources::amount;
use rngcrush::suites::nist::{Parameters, Request, Test, report};
use rngcrush::{Plan, Record};

use super::Status;
use super::campaign::{self, Ran};
use super::output::Format;

#[derive(clap::Args)]
pub struct Arguments {
    /// The bits in each sequence [default: 1000000, or all of a shorter file]
    #[arg(long, value_name = "BITS", value_parser = amount::parse)]
    length: Option<u64>,
    /// The number of sequences [default: all that a file holds, else 100]
    #[arg(long, value_name = "N", value_parser = amount::parse)]
    sequences: Option<u64>,
    /// Run only these tests, such as Frequency,Runs,FFT
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    tests: Vec<Test>,
    /// Write NIST's finalAnalysisReport.txt to this file
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    report: Option<PathBuf>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    campaign: campaign::Arguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The tests' parameters")]
struct ParameterArguments {
    /// The block length of BlockFrequency [default: 128]
    #[arg(long, value_name = "BITS")]
    block_frequency: Option<usize>,
    /// The template length of NonOverlappingTemplate [default: 9]
    #[arg(long, value_name = "BITS")]
    non_overlapping_template: Option<usize>,
    /// The template length of OverlappingTemplate [default: 9]
    #[arg(long, value_name = "BITS")]
    overlapping_template: Option<usize>,
    /// The pattern length of ApproximateEntropy [default: 10]
    #[arg(long, value_name = "BITS")]
    approximate_entropy: Option<usize>,
    /// The pattern length of Serial [default: 16]
    #[arg(long, value_name = "BITS")]
    serial: Option<usize>,
    /// The block length of LinearComplexity [default: 500]
    #[arg(long, value_name = "BITS")]
    linear_complexity: Option<usize>,
}

impl ParameterArguments {
    /// Refuses a parameter of a test that is not among the chosen `tests`.
    fn parameters(self, tests: &[Test]) -> Result<Parameters, String> {
        let mut parameters = Parameters::default();
        let flags = parameters.flags();
        let settings = [
            (&mut parameters.block_frequency, self.block_frequency),
            (&mut parameters.non_overlapping_template, self.non_overlapping_template),
            (&mut parameters.overlapping_template, self.overlapping_template),
            (&mut parameters.approximate_entropy, self.approximate_entropy),
            (&mut parameters.serial, self.serial),
            (&mut parameters.linear_complexity, self.linear_complexity),
        ];
        for ((parameter, given), (test, flag, _)) in settings.into_iter().zip(flags) {
            if given.is_some() && !tests.contains(&test) {
                return Err(format!("--{flag} applies to {test}, which --tests leaves out"));
            }
            *parameter = given.unwrap_or(*parameter);
        }
        Ok(parameters)
    }
}

impl Arguments {
    pub fn run(self) -> Status {
        let tests = if self.tests.is_empty() { Test::all().collect() } else { self.tests };
        let parameters = self.parameters.parameters(&tests)?;
        let request =
            Request { length: self.length, sequences: self.sequences, tests: tests.into_iter().collect(), parameters };
        let (nist, format) = (Nist::new(request)?, self.campaign.format);
        if format == Format::Csv && self.campaign.running.slurm.is_asked() {
            return Err("--format csv has each sequence's values, which no record brings back from --slurm".into());
        }
        let nist = if format == Format::Csv { nist.with_each_sequence() } else { nist };
        let Some(mut plan) = self.campaign.plan(nist.into())? else { return Ok(ExitCode::SUCCESS) };
        // No record has each sequence's values.
        plan.campaign.fresh |= format == Format::Csv;
        let report = self.report.as_deref().map(|path| Report::open(path, &plan)).transpose()?;

        let mut ran = Ran::of(&plan, format)?;
        report.map_or(Ok(()), |report| report.write(&ran.records[0]))?;
        if format != Format::Table {
            plan.jobs
                .iter()
                .zip(&ran.records)
                .for_each(|(job, record)| eprint!("{}", screen::introduction(job, record)));
        }
        if format == Format::Csv {
            ran.records.iter_mut().for_each(set_apart_from_sequences);
        }
        ran.print(|| screen::screen(&plan.jobs, &ran.records, &ran.summary))
    }
}

/// In CSV the tests' names are for each sequence's rows, so statistics over all the sequences take another.
fn set_apart_from_sequences(record: &mut Record) {
    for result in record.results.iter_mut().filter(|result| result.test.parse::<Test>().is_ok()) {
        let test = std::mem::replace(&mut result.test, "Overall".into());
        result.statistics.iter_mut().for_each(|statistic| statistic.name = format!("{test} {}", statistic.name));
    }
}

/// The report's file. It is opened before the work, and emptied only when there is a report to put in it.
struct Report<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Report<'a> {
    fn open(path: &'a Path, plan: &Plan) -> Result<Self, String> {
        let [job] = &plan.jobs[..] else {
            let jobs = plan.jobs.len();
            return Err(format!(
                "--report takes one stream, and there are {jobs}; give one file, or one --seed and --view"
            ));
        };
        if fs::canonicalize(path)
            .is_ok_and(|path| fs::canonicalize(job.subject.name()).is_ok_and(|input| input == path))
        {
            return Err(format!("--report {} would overwrite the input", path.display()));
        }
        let file = File::options().append(true).create(true).open(path);
        Ok(Self { path, file: file.map_err(|error| format!("{}: {error}", path.display()))? })
    }

    fn write(mut self, record: &Record) -> Result<(), String> {
        let Some(assessment) = Nist::assessment(record).filter(|assessment| assessment.sequences > 0) else {
            eprintln!("{}: no report was written, since no sequence was tested", self.path.display());
            return Ok(());
        };
        let text = report(&printable(&record.job.generator), &assessment);
        let emptied =
            self.file.metadata().and_then(|about| if about.is_file() { self.file.set_len(0) } else { Ok(()) });
        let written = emptied.and_then(|()| self.file.write_all(text.as_bytes()));
        written.map_err(|error| format!("{}: {error}", self.path.display()))
    }
}
