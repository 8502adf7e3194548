//! `emit`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use bytesize::ByteSize;
use rngcrush::sources::amount;
use rngcrush::{BLOCK, View, generators, seeds};

use super::{Status, forgive_closed_pipe};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in generator; see `rngcrush list`
    generator: String,
    /// The seed
    #[arg(long, default_value_t = seeds::DEFAULT[0], value_parser = amount::parse)]
    seed: u64,
    /// lsb, lsb-bitrev, lsb-byterev, msb, msb-bitrev, msb-byterev or full
    #[arg(long, default_value_t = View::Full)]
    view: View,
    /// Drop this many 32-bit words of the view first
    #[arg(long, value_name = "WORDS", default_value_t = 0, value_parser = amount::parse)]
    skip: u64,
    /// Stop after this much, such as 4096, 10MB or 1GiB [default: never]
    #[arg(long, value_name = "SIZE")]
    bytes: Option<ByteSize>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let mut source = generators::find(&self.generator)?.open(self.seed, self.view)?;
        // Stdout's line buffer would search every block for a newline, and write it in two parts.
        let mut out = rngcrush::sources::os::duplicate(io::stdout())?;
        if out.is_terminal() {
            return Err("emit writes raw bytes; send them to a file or a pipe".into());
        }
        rngcrush::sources::enlarge_pipe(&out);
        source.skip(self.skip)?;
        let mut left = self.bytes.map_or(u64::MAX, |bytes| bytes.0);
        let mut words = vec![0; left.div_ceil(4).min(2 * BLOCK as u64) as usize];
        let mut written = Ok(());
        while left > 0 && written.is_ok() {
            source.fill(&mut words)?;
            let bytes: &[u8] = bytemuck::cast_slice(&words);
            let count = left.min(bytes.len() as u64);
            written = out.write_all(&bytes[..count as usize]);
            left -= count;
        }
        forgive_closed_pipe(written)?;
        Ok(ExitCode::SUCCESS)
    }
}
