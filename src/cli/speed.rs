//! `speed`.

use std::path::PathBuf;
use std::process::ExitCode;

use rngcrush::generators::speed::{self, Meter, Speed, Speeds};
use rngcrush::generators::{catalogue, contenders, find};
use rngcrush::report::text::table;
use serde::Serialize;

use super::output::Format;
use super::{INCOMPLETE, Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Built-in generators [default: all that `rngcrush list` shows]
    #[arg(value_name = "GENERATOR")]
    names: Vec<String>,
    /// The fourteen contenders
    #[arg(long)]
    all: bool,
    /// A shared library with the interface of rngcrush.h
    #[arg(long, value_name = "LIBRARY")]
    plugin: Vec<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Timed {
    generator: String,
    speeds: Speeds,
}

#[derive(Serialize)]
struct Row<'a> {
    generator: &'a str,
    mode: &'static str,
    ns_per_byte: f64,
    cycles_per_byte: f64,
    spread: f64,
    cpu: &'a str,
    simd: &'a str,
    cycles_from: &'static str,
}

impl Arguments {
    pub fn run(self) -> Status {
        let mut entries = if self.all { contenders() } else { Vec::new() };
        for name in &self.names {
            let entry = find(name)?;
            if entries.iter().all(|other| other.name != entry.name) {
                entries.push(entry);
            }
        }
        if entries.is_empty() && self.plugin.is_empty() {
            entries = catalogue();
            eprintln!("Timing {} generators, about a tenth of a second each.", entries.len());
        }

        let (mut meter, mut timed) = (Meter::default(), Vec::new());
        for entry in entries {
            timed.push(Timed { speeds: meter.built_in(&entry)?, generator: entry.name });
        }
        let mut status = ExitCode::SUCCESS;
        for path in &self.plugin {
            let generator = path.display().to_string();
            match rngcrush::plugin::time(path, &std::env::current_exe()?) {
                Ok(speeds) => timed.push(Timed { generator, speeds }),
                Err(error) => {
                    eprintln!("error: {generator}: {error}");
                    status = INCOMPLETE.into();
                }
            }
        }
        if timed.is_empty() {
            return Ok(status);
        }
        timed.sort_by(|a, b| a.speeds.single.ns_per_byte.total_cmp(&b.speeds.single.ns_per_byte));

        let (origin, method) = (rngcrush::origin(), meter.method());
        let mut rows = Vec::new();
        for Timed { generator, speeds: Speeds { single, bulk } } in &timed {
            for (mode, &Speed { ns_per_byte, cycles_per_byte, spread }) in [("single", single), ("bulk", bulk)] {
                let (cpu, simd, cycles_from) = (&*origin.cpu, &*origin.simd, method.name());
                rows.push(Row { generator, mode, ns_per_byte, cycles_per_byte, spread, cpu, simd, cycles_from });
            }
        }
        rows.sort_by(|a, b| a.ns_per_byte.total_cmp(&b.ns_per_byte));

        let text = || {
            format!(
                "CPU:    {}, running at {:.2} GHz, with {}\n\
                 Cycles: {method}\n\
                 Method: the median of {} timings on one thread; the spread is between their quartiles.\n        \
                 Single is one output a call, and bulk fills a buffer.\n\n{}",
                origin.cpu,
                speed::gigahertz(),
                origin.simd,
                speed::SAMPLES,
                side_by_side(&timed),
            )
        };
        print(|out| self.format.write_rows(out, &rows, text))?;
        Ok(status)
    }
}

fn side_by_side(timed: &[Timed]) -> String {
    let header = ["generator", "single cycles/B", "ns/B", "spread", "bulk cycles/B", "ns/B", "spread"];
    let figures = |speed: Speed| {
        [
            format!("{:9.3}", speed.cycles_per_byte),
            format!("{:9.4}", speed.ns_per_byte),
            format!("{:5.1}%", 100.0 * speed.spread),
        ]
    };
    let cells = |timed: &Timed| {
        let ([a, b, c], [d, e, f]) = (figures(timed.speeds.single), figures(timed.speeds.bulk));
        [timed.generator.clone(), a, b, c, d, e, f]
    };
    table(header, timed.iter().map(cells))
}
