//! A check for broken hardware, which allocates nothing.
//!
//! Each byte is a sample. Every test holds for any source whose samples have the claimed min-entropy, given those
//! before them, so a biased source passes if it claims no more than it has.

use std::fmt;
use std::io::{self, Read};

use rand_core::Rng;
use rngcrush_math::laws::binomial_at_least;

/// The window of the adaptive-proportion test, for samples that are not single bits.
const WINDOW: usize = 512;
/// Stuck bits are sought in words of this many bytes.
const WORD: usize = 8;
/// A false alarm has chance 2^-40 at each sample, the least that SP 800-90B recommends. Longer inputs get less.
const SURPRISE: u32 = 40;

/// How a source is broken. Offsets count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// There were too few bytes for the adaptive-proportion test.
    TooShort {
        /// How many there were.
        bytes: usize,
    },
    /// SP 800-90B, section 4.4.1: one value came too many times in a row.
    RepetitionCount {
        /// Where the run begins.
        offset: usize,
        /// The value.
        value: u8,
        /// The cutoff that it reached.
        count: usize,
    },
    /// SP 800-90B, section 4.4.2: the first value of a window of 512 came too often in it.
    AdaptiveProportion {
        /// Where the window begins.
        offset: usize,
        /// The value.
        value: u8,
        /// How often it came.
        count: usize,
    },
    /// More bits never change than the claimed entropy leaves room for.
    StuckBits {
        /// Those bits of each little-endian 64-bit word.
        mask: u64,
    },
    /// The last bytes came before, as when a source goes round a short cycle or returns a stale buffer.
    Cycle {
        /// How long before.
        period: usize,
    },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort { bytes } => write!(f, "needs {WINDOW} bytes, and has {bytes}"),
            Self::RepetitionCount { offset, value, count } => {
                write!(f, "the byte {value:#04x} comes {count} times in a row from offset {offset}")
            }
            Self::AdaptiveProportion { offset, value, count } => {
                write!(f, "the byte {value:#04x} comes {count} times in the {WINDOW} bytes from offset {offset}")
            }
            Self::StuckBits { mask } => write!(f, "the bits {mask:#018x} of each 64-bit word never change"),
            Self::Cycle { period } => write!(f, "the last bytes repeat those that came {period} bytes before"),
        }
    }
}

impl std::error::Error for Fault {}

/// The health check, for a claimed min-entropy. Make it once, and call it as often as you like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    min_entropy: f64,
    /// A false alarm has chance 2^-surprise at each sample.
    surprise: u32,
    /// The count that fails the adaptive-proportion test.
    proportion_cutoff: usize,
}

impl Health {
    /// The bytes that it takes from a generator or a reader.
    pub const BYTES: usize = 4096;
    /// For a source that claims 8 bits of entropy in each byte.
    pub const FULL_ENTROPY: Self = Self { min_entropy: 8.0, surprise: SURPRISE, proportion_cutoff: 19 };

    /// For a source that claims this many bits of min-entropy in each byte, if that is above 0 and at most 8.
    pub fn claiming(min_entropy: f64) -> Option<Self> {
        (min_entropy > 0.0 && min_entropy <= 8.0).then(|| Self::with_surprise(min_entropy, SURPRISE))
    }

    fn with_surprise(min_entropy: f64, surprise: u32) -> Self {
        let (chance, alarm) = ((-min_entropy).exp2().min(1.0 - f64::EPSILON), (-f64::from(surprise)).exp2());
        let counts: [u16; WINDOW + 1] = std::array::from_fn(|count| count as u16);
        let is_usual = |&count: &u16| binomial_at_least(WINDOW as u64, chance, count.into()).value() > alarm;
        Self { min_entropy, surprise, proportion_cutoff: counts.partition_point(is_usual) }
    }

    /// Checks [`BYTES`](Self::BYTES) of what `fill_bytes` gives.
    pub fn rng(&self, rng: &mut (impl Rng + ?Sized)) -> Result<(), Fault> {
        let mut bytes = [0; Self::BYTES];
        rng.fill_bytes(&mut bytes);
        self.slice(&bytes)
    }

    /// Checks up to [`BYTES`](Self::BYTES) of a reader. The outer error is the reader's.
    pub fn reader(&self, mut reader: impl Read) -> io::Result<Result<(), Fault>> {
        let mut bytes = [0; Self::BYTES];
        let count = super::read_fully(&mut reader, &mut bytes)?;
        Ok(self.slice(&bytes[..count]))
    }

    /// Checks all of these bytes, which must be at least 512.
    pub fn slice(&self, bytes: &[u8]) -> Result<(), Fault> {
        self.each_test(bytes, bytes.len() as u64).into_iter().try_for_each(|(_, found)| found)
    }

    /// Each test's name and what it finds in `bytes`, which are a part of an input of `total` bytes.
    pub fn each_test(&self, bytes: &[u8], total: u64) -> [(&'static str, Result<(), Fault>); 4] {
        let surprise = SURPRISE + (total / Self::BYTES as u64).max(1).ilog2();
        let own = if surprise > self.surprise { Self::with_surprise(self.min_entropy, surprise) } else { *self };
        [
            ("RepetitionCount", own.repetition_count(bytes)),
            ("AdaptiveProportion", own.adaptive_proportion(bytes)),
            ("StuckBits", own.stuck_bits(bytes)),
            ("Cycle", own.cycle(bytes)),
        ]
    }

    /// So many samples cannot be guessed but for a false alarm.
    fn unguessable(&self) -> usize {
        (f64::from(self.surprise) / self.min_entropy).ceil() as usize
    }

    fn repetition_count(&self, bytes: &[u8]) -> Result<(), Fault> {
        let (repeats, mut run) = (self.unguessable(), 0);
        for (index, pair) in bytes.windows(2).enumerate() {
            run = if pair[0] == pair[1] { run + 1 } else { 0 };
            if run == repeats {
                return Err(Fault::RepetitionCount { offset: index + 1 - run, value: pair[0], count: run + 1 });
            }
        }
        Ok(())
    }

    fn adaptive_proportion(&self, bytes: &[u8]) -> Result<(), Fault> {
        for (index, window) in bytes.chunks(WINDOW).enumerate() {
            let value = window[0];
            let count = window.iter().map(|&byte| u16::from(byte == value)).sum::<u16>().into();
            if count >= self.proportion_cutoff {
                return Err(Fault::AdaptiveProportion { offset: index * WINDOW, value, count });
            }
        }
        if bytes.len() < WINDOW { Err(Fault::TooShort { bytes: bytes.len() }) } else { Ok(()) }
    }

    /// A byte with k stuck bits has 2^(8 − k) values, which together have chance at most 2^(8 − k − H).
    fn stuck_bits(&self, bytes: &[u8]) -> Result<(), Fault> {
        let Some((&first, others)) = bytes.as_chunks::<WORD>().0.split_first() else { return Ok(()) };
        let first = u64::from_le_bytes(first);
        let mask = !others.iter().fold(0, |changed, &word| changed | u64::from_le_bytes(word) ^ first);
        let surprise = |byte: &u8| (f64::from(byte.count_ones()) + self.min_entropy - 8.0) * others.len() as f64;
        let is_stuck = mask.to_le_bytes().iter().any(|byte| surprise(byte) >= f64::from(self.surprise));
        if is_stuck { Err(Fault::StuckBits { mask }) } else { Ok(()) }
    }

    fn cycle(&self, bytes: &[u8]) -> Result<(), Fault> {
        let size = self.unguessable();
        let Some(start) = bytes.len().checked_sub(size) else { return Ok(()) };
        let is_copy = |&earlier: &usize| bytes[earlier] == bytes[start] && bytes[earlier..][..size] == bytes[start..];
        (0..start).rfind(is_copy).map_or(Ok(()), |earlier| Err(Fault::Cycle { period: start - earlier }))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;

    use super::*;

    fn good(seed: u64) -> Vec<u8> {
        (0..Health::BYTES as u64).map(|index| good_word(seed, index) as u8).collect()
    }

    /// SP 800-90B has these for a false alarm of 2^-20: table 2, and the example in section 4.4.1.
    #[test]
    fn the_cutoffs_are_the_standards() {
        let cutoffs = [0.5, 1.0, 2.0, 4.0, 8.0].map(|claim| Health::with_surprise(claim, 20).proportion_cutoff);
        assert_eq!(cutoffs, [410, 311, 177, 62, 13]);
        assert_eq!(1 + Health::with_surprise(2.0, 20).unguessable(), 11);
        assert_eq!(Health::claiming(8.0), Some(Health::FULL_ENTROPY));
        assert_eq!([0.0, 8.1, f64::NAN].map(Health::claiming), [None; 3]);
    }

    #[test]
    fn each_fault_is_named() {
        let spoilt = |spoil: &dyn Fn(&mut Vec<u8>)| {
            let mut bytes = good(1);
            spoil(&mut bytes);
            Health::FULL_ENTROPY.slice(&bytes)
        };
        assert_eq!(spoilt(&|bytes| bytes[100..105].fill(7)), Ok(()));
        let run = Fault::RepetitionCount { offset: 100, value: 7, count: 6 };
        assert_eq!(spoilt(&|bytes| bytes[100..106].fill(7)), Err(run));
        let common = spoilt(&|bytes| bytes[512..].iter_mut().step_by(20).for_each(|byte| *byte = 9));
        assert!(matches!(common, Err(Fault::AdaptiveProportion { offset: 512, value: 9, count: 26.. })));
        let stuck = spoilt(&|bytes| bytes[3..].iter_mut().step_by(4).for_each(|byte| *byte &= 127));
        assert_eq!(stuck, Err(Fault::StuckBits { mask: 1 << 63 | 1 << 31 }));
        assert_eq!(spoilt(&|bytes| bytes.copy_within(..2048, 2048)), Err(Fault::Cycle { period: 2048 }));
        assert_eq!(spoilt(&|bytes| bytes.truncate(511)), Err(Fault::TooShort { bytes: 511 }));
        assert_eq!(spoilt(&Vec::clear), Err(Fault::TooShort { bytes: 0 }));
    }

    #[test]
    fn a_source_passes_up_to_the_entropy_that_it_has() {
        let (two_bits, tiny) = (Health::claiming(2.0).unwrap(), Health::claiming(1e-300).unwrap());
        for seed in 0..200 {
            let narrow: Vec<_> = good(seed).iter().map(|byte| byte & 3).collect();
            assert_eq!([Health::FULL_ENTROPY.slice(&good(seed)), two_bits.slice(&narrow)], [Ok(()); 2]);
            assert_eq!(tiny.slice(&narrow), Ok(()));
            assert!(Health::claiming(3.0).unwrap().slice(&narrow).is_err());
        }
    }
}
