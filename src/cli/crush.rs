//! `smallcrush`, `crush` and `bigcrush`.

use std::ops::RangeInclusive;

use rngcrush::Error;
use rngcrush::batteries::{Crush, Engine, Size};

use super::{Status, campaign};

#[derive(clap::Args)]
pub struct Numbers {
    /// Run only these tests, back to back, such as 68,71,80-81
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = numbers)]
    tests: Vec<RangeInclusive<u16>>,
}

impl Numbers {
    pub fn of(self, size: Size) -> Result<Crush, Error> {
        let numbers: Vec<_> = self.tests.into_iter().flatten().map(usize::from).collect();
        if numbers.is_empty() { Ok(Crush::new(size)) } else { Crush::new(size).only(&numbers) }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    numbers: Numbers,
    /// Whose code runs the tests
    #[arg(long, value_enum, default_value_t)]
    engine: EngineName,
    #[command(flatten)]
    campaign: campaign::Arguments,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum EngineName {
    /// Ours: the same p-values, many times as fast
    #[default]
    Native,
    /// TestU01 itself, in a child process
    Testu01,
}

impl EngineName {
    pub fn engine(self) -> Result<Engine, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Native => Engine::Native,
            Self::Testu01 => Engine::linked(std::env::current_exe()?)?,
        })
    }
}

fn numbers(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give test numbers and rising ranges, such as 68,71,80-81"),
    }
}

impl Arguments {
    pub fn run(self, size: Size) -> Status {
        self.campaign.run(self.numbers.of(size)?.with_engine(self.engine.engine()?).into())
    }
}
