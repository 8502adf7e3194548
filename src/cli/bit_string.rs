//! `rabbit` and `alphabit`.

use rngcrush::batteries::{BitBattery, BitString};
use rngcrush::sources::amount;

use super::crush::EngineName;
use super::{Status, campaign};

#[derive(clap::Args)]
pub struct Arguments {
    /// Test this many bits [default: a whole file; else 33554432, which is 2^25]
    #[arg(long, value_name = "BITS", value_parser = amount::parse)]
    length: Option<u64>,
    /// Run only these tests, such as LinearComp,MatrixRank-320; a name without its number stands for all of its kind
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    tests: Vec<String>,
    /// Whose code runs the tests
    #[arg(long, value_enum, default_value_t)]
    engine: EngineName,
    #[command(flatten)]
    campaign: campaign::Arguments,
}

impl Arguments {
    pub fn run(self, battery: BitBattery) -> Status {
        let mut chosen = BitString::new(battery).with_engine(self.engine.engine()?);
        if let Some(bits) = self.length {
            chosen = chosen.with_length(bits)?;
        }
        if !self.tests.is_empty() {
            chosen = chosen.only(&self.tests)?;
        }
        self.campaign.run(chosen.into())
    }
}
