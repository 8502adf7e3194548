//! What a user can say about a file.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Modulus;

/// How to read a file. What is left out is found from the content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The width of the numbers, from 1 to 64 bits; up to 1024 for a battery that takes wide numbers.
    pub width: Option<u32>,
    /// What the numbers are below, for such a battery.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modulus: Option<Modulus>,
    /// The bits to keep of each number.
    pub bits: Option<BitRange>,
    /// The order of the bytes that make a number; little-endian if not given.
    pub endian: Option<Endian>,
    /// A table's column: its name, its number from 1, or `all` to read row after row.
    pub column: Option<String>,
    /// The form of the content.
    pub format: Option<Form>,
}

impl Options {
    /// Checks that the options make sense together, whatever the file.
    pub fn check(&self) -> Result<(), String> {
        match (self.width, self.bits) {
            (Some(width), _) if !(1..=Modulus::WIDEST).contains(&width) => {
                Err(format!("--width is from 1 to 64, or to {} for paranoid, not {width}", Modulus::WIDEST))
            }
            (Some(width), _) if self.modulus.as_ref().is_some_and(|modulus| modulus.width() > width) => {
                Err(format!("numbers below this --modulus do not fit --width {width}"))
            }
            (_, Some(_)) if self.wide_range().is_some() => {
                Err("--bits is for numbers of up to 64 bits, without --modulus".into())
            }
            (Some(width), Some(_)) => self.kept(width).map(drop),
            _ => Ok(()),
        }
    }

    /// What the numbers are below, if they have a modulus or more than 64 bits. They then come whole, not packed.
    pub fn wide_range(&self) -> Option<Modulus> {
        self.modulus.clone().or_else(|| self.width.filter(|&width| width > 64).map(Modulus::of_width))
    }

    /// The width that remains of `--width` after `--bits`, unless the numbers are wide.
    pub fn kept_width(&self) -> Option<u32> {
        self.bits.map(BitRange::width).or(self.width).filter(|_| self.wide_range().is_none())
    }

    /// The column to read, unless it is all of them.
    pub(crate) fn one_column(&self) -> Option<&str> {
        self.column.as_deref().filter(|name| !name.eq_ignore_ascii_case("all"))
    }

    /// The bits to keep of numbers of `width` bits.
    pub(crate) fn kept(&self, width: u32) -> Result<BitRange, String> {
        match self.bits {
            Some(bits) if bits.low > bits.high || bits.high >= width => {
                Err(format!("--bits {bits} is outside numbers of {width} bits, which have bits 0-{}", width - 1))
            }
            bits => Ok(bits.unwrap_or(BitRange::all(width))),
        }
    }
}

/// The forms that a file can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Bytes as they are.
    Raw,
    /// The digits 0 and 1, which spell bytes from their highest bit.
    Bits,
    /// Pairs of hexadecimal digits, which spell bytes.
    Hex,
    /// A list of decimal integers.
    Integers,
    /// A list of hexadecimal integers, with or without `0x`.
    Words,
    /// A list of binary integers, with or without `0b`.
    Binary,
    /// A list of fractions in [0, 1).
    Floats,
    /// dieharder's text: a header, then integers.
    Dieharder,
}

impl Form {
    const ALL: [Self; 8] =
        [Self::Raw, Self::Bits, Self::Hex, Self::Integers, Self::Words, Self::Binary, Self::Floats, Self::Dieharder];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["raw", "bits", "hex", "integers", "words", "binary", "floats", "dieharder"][self as usize]
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrases = [
            "raw bytes",
            "0/1 text",
            "hex bytes",
            "decimal integers",
            "hex words",
            "binary numbers",
            "floats",
            "dieharder's text",
        ];
        f.pad(phrases[*self as usize])
    }
}

impl FromStr for Form {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|form| form.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("the forms are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// The order of a number's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Endian {
    /// Lowest byte first.
    Little,
    /// Highest byte first.
    Big,
}

impl FromStr for Endian {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "little" | "le" => Ok(Self::Little),
            "big" | "be" => Ok(Self::Big),
            _ => Err("the byte orders are little and big"),
        }
    }
}

/// Bits `low` to `high` of a number, both included; bit 0 is the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BitRange {
    /// The lowest bit kept.
    pub low: u32,
    /// The highest bit kept.
    pub high: u32,
}

impl BitRange {
    /// Every bit of a number of `width` bits.
    pub(crate) fn all(width: u32) -> Self {
        Self { low: 0, high: width - 1 }
    }

    /// How many bits these are.
    pub fn width(self) -> u32 {
        self.high - self.low + 1
    }
}

impl fmt::Display for BitRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.low, self.high)
    }
}

impl FromStr for BitRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) if low <= high && high < 64 => Ok(Self { low, high }),
            _ => Err("give LO-HI, the lowest and the highest bit to keep, from 0 to 63, such as 0-30"),
        }
    }
}
