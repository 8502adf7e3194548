//! The range of a list of keys or nonces.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use serde::{Deserialize, Serialize};

/// The number that all of a list's numbers are below: from 2 to 2^1024.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Modulus(UBig);

impl Modulus {
    /// The most bits in a number.
    pub const WIDEST: u32 = 1024;

    pub(super) fn of_width(width: u32) -> Self {
        Self(UBig::ONE << width as usize)
    }

    /// The modulus.
    pub fn value(&self) -> &UBig {
        &self.0
    }

    /// The bits in the largest number below it.
    pub fn width(&self) -> u32 {
        (&self.0 - 1u8).bit_len() as u32
    }

    /// The bytes that each number takes in the stream: whole 64-bit limbs, lowest first.
    pub fn stride(&self) -> usize {
        8 * self.width().div_ceil(64) as usize
    }
}

impl fmt::Display for Modulus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width() {
            ..=32 => write!(f, "{}", self.0),
            width if *self == Self::of_width(width) => write!(f, "2^{width}"),
            _ => write!(f, "{:#x}", self.0),
        }
    }
}

/// Decimal, hexadecimal after `0x`, or `2^K`, `2^K+C` or `2^K-C`.
impl FromStr for Modulus {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = |text: &str| match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(digits) => UBig::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let near_power = |text: &str| {
            let (exponent, rest) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            let power = UBig::ONE << usize::from(exponent.parse::<u16>().ok()?);
            match rest.split_at_checked(1) {
                None => Some(power),
                Some(("+", more)) => Some(power + plain(more)?),
                Some((_, less)) => plain(less).filter(|less| *less <= power).map(|less| power - less),
            }
        };
        let text = text.replace(' ', "");
        match text.strip_prefix("2^").map_or_else(|| plain(&text), near_power) {
            None => Err("give it in decimal, in hexadecimal after 0x, or in a form such as 2^255-19".into()),
            Some(value) if value > UBig::ONE && value <= Self::of_width(Self::WIDEST).0 => Ok(Self(value)),
            Some(_) => Err(format!("a modulus is from 2 to 2^{}", Self::WIDEST)),
        }
    }
}

impl TryFrom<String> for Modulus {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Modulus> for String {
    fn from(modulus: Modulus) -> Self {
        modulus.to_string()
    }
}
