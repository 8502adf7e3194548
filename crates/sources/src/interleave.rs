//! Several related streams of one generator, taken an output from each in turn.
//!
//! A dependence between the streams then shows as one between neighbouring outputs, which every battery looks for.

use std::fmt;
use std::str::FromStr;

use rngcrush_core::{ReadError, Source};
use serde::{Deserialize, Serialize};

use crate::amount;
use crate::bytes::broken;
use crate::file::BitRange;
use crate::numbers::{BATCH, Numbers, Order, Unpacked, pack};

/// The most streams that can be interleaved.
pub const MOST_STREAMS: u32 = 1024;

/// The outputs between streams under the rule `jump`.
const DEFAULT_JUMP: u64 = 1 << 48;

/// How stream `i`, from 0, comes from the job's seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// The seed plus `i`.
    #[default]
    Consecutive,
    /// The seed plus `i` times this, modulo 2^64.
    Stride(u64),
    /// The seed itself, then the seed with bit `i - 1` flipped.
    Flip,
    /// The seed's own stream, `i` times this many outputs on.
    Jump(u64),
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, distance) = match *self {
            Self::Consecutive => return f.write_str("consecutive"),
            Self::Flip => return f.write_str("flip"),
            Self::Stride(distance) => ("stride", distance),
            Self::Jump(distance) => ("jump", distance),
        };
        if distance.is_power_of_two() && distance > 1024 {
            write!(f, "{name}:2^{}", distance.ilog2())
        } else {
            write!(f, "{name}:{distance}")
        }
    }
}

impl FromStr for Rule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let distance = |text| match amount::parse(text)? {
            0 => Err("N is from 1 to 2^64 - 1"),
            distance => Ok(distance),
        };
        match text.split_once([':', '=']) {
            None if text == "consecutive" => Ok(Self::Consecutive),
            None if text == "flip" => Ok(Self::Flip),
            None if text == "jump" => Ok(Self::Jump(DEFAULT_JUMP)),
            Some(("stride", text)) => distance(text).map(Self::Stride),
            Some(("jump", text)) => distance(text).map(Self::Jump),
            _ => Err("the rules are consecutive, stride:N, flip, jump and jump:N"),
        }
    }
}

/// So many streams, related by a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interleave {
    /// How many streams.
    pub streams: u32,
    /// How they are related.
    pub rule: Rule,
}

impl Interleave {
    /// Checks that the rule gives so many different streams, of outputs of `width` bits.
    pub fn check(&self, width: u32) -> Result<(), String> {
        let Self { streams, rule } = *self;
        if !(2..=MOST_STREAMS).contains(&streams) {
            return Err(format!("--interleave takes from 2 to {MOST_STREAMS} streams, not {streams}"));
        }
        let last = u128::from(streams - 1);
        match rule {
            Rule::Flip if streams > 65 => Err("a seed has 64 bits to flip, so the rule flip gives 65 streams".into()),
            Rule::Stride(stride) if last << stride.trailing_zeros() >> 64 != 0 => {
                Err(format!("the rule {rule} comes back to the first seed within {streams} streams"))
            }
            Rule::Jump(distance) if !(u128::from(distance) * u128::from(width)).is_multiple_of(32) => {
                Err(format!("with outputs of {width} bits, the distance of a jump must be a multiple of 32"))
            }
            Rule::Jump(distance) if last * u128::from(distance) > 1 << 62 => {
                Err(format!("the rule {rule} puts the last of {streams} streams more than 2^62 outputs on"))
            }
            _ => Ok(()),
        }
    }

    /// Interleaves the streams that `open` starts from seeds. They give whole outputs of `width` bits, as this does.
    pub fn open(
        &self,
        seed: u64,
        width: u32,
        mut open: impl FnMut(u64) -> Result<Box<dyn Source>, ReadError>,
    ) -> Result<Box<dyn Source>, ReadError> {
        self.check(width).map_err(broken)?;
        let stream = |index: u64| {
            let source = match self.rule {
                Rule::Consecutive => open(seed.wrapping_add(index))?,
                Rule::Stride(stride) => open(seed.wrapping_add(index.wrapping_mul(stride)))?,
                Rule::Flip => open(seed ^ (1u128 << index >> 1) as u64)?,
                Rule::Jump(distance) => {
                    let mut source =
                        open(seed)?.fork().ok_or_else(|| broken("the rule jump needs a generator that can jump"))?;
                    source.skip((u128::from(index * distance) * u128::from(width) / 32) as u64)?;
                    source
                }
            };
            Ok((Unpacked::new(source, width), Vec::new()))
        };
        let streams = (0..self.streams.into()).map(stream).collect::<Result<_, ReadError>>()?;
        Ok(pack(Turns { streams, taken: 0, held: 0, more: true }, width, BitRange::all(width), Order::LowestFirst))
    }
}

impl fmt::Display for Interleave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} streams, {}", self.streams, self.rule)
    }
}

struct Turns {
    /// Each stream and its latest batch.
    streams: Vec<(Unpacked, Vec<u64>)>,
    /// How many outputs of each batch are used, and how many the shortest has.
    taken: usize,
    held: usize,
    more: bool,
}

impl Numbers for Turns {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError> {
        if self.taken == self.held {
            (self.taken, self.held) = (0, BATCH);
            for (stream, outputs) in &mut self.streams {
                self.more &= stream.next(outputs)?;
                self.held = self.held.min(outputs.len());
            }
        }
        let streams = self.streams.len();
        let turns = (BATCH / streams).next_multiple_of(32).min(self.held - self.taken);
        batch.resize(turns * streams, 0);
        for (index, (_, outputs)) in self.streams.iter().enumerate() {
            for (turn, &output) in batch.chunks_exact_mut(streams).zip(&outputs[self.taken..]) {
                turn[index] = output;
            }
        }
        self.taken += turns;
        Ok(self.more || self.taken < self.held)
    }
}
