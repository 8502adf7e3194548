//! What gave a source away, in a form that can be checked without this program.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A longer list of places is shown as a mask.
const MOST_LISTED: usize = 200;

/// A relation that the data obey, and that held on data which were not used to find it.
///
/// Bit i of the data is bit i mod 8 of byte i / 8, counted from where the test's piece of the stream begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "kind")]
pub enum Distinguisher {
    /// `multiplier · x + offset` lies near a multiple of `modulus`. The three are in hexadecimal.
    Bias {
        /// N.
        modulus: String,
        /// The bits in each little-endian block x and those from one's start to the next's, unless x runs over a list.
        blocks: Option<(usize, usize)>,
        /// c.
        multiplier: String,
        /// d.
        offset: String,
        /// So many numbers at the start were used to find them.
        searched: usize,
        /// So many follow.
        confirmed: usize,
        /// Their mean distance from the nearest multiple, as a share of the modulus. Chance gives 1/4.
        mean_distance: f64,
    },
    /// With s(k) the bit `position + k · step`, the bits s(k − lag) sum to zero over GF(2) for every k from `start`.
    Recurrence {
        /// The first bit.
        position: usize,
        /// The distance between the bits.
        step: usize,
        /// From 0 up.
        lags: Vec<usize>,
        /// The first k.
        start: usize,
        /// For how many further k it held.
        confirmed: usize,
    },
    /// With the data cut into rows of `width` bits, these rows sum to zero over GF(2), from whichever row one counts.
    Rows {
        /// The bits in a row.
        width: usize,
        /// From 0.
        rows: Vec<usize>,
        /// From how many further rows it held.
        confirmed: usize,
    },
    /// With the data cut into rows of `width` bits, these bits of every row sum to zero over GF(2).
    Columns {
        /// The bits in a row.
        width: usize,
        /// From 0.
        columns: Vec<usize>,
        /// In how many further rows it held.
        confirmed: usize,
    },
}

impl fmt::Display for Distinguisher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bias { modulus, blocks, multiplier, offset, searched, confirmed, mean_distance } => {
                let (noun, modulus) = match *blocks {
                    Some((bits, stride)) => {
                        let start =
                            if stride > bits { format!(" from a multiple of {stride} bits") } else { "".into() };
                        (format!("little-endian {bits}-bit block x{start}"), format!("2^{bits}"))
                    }
                    None => ("number x".into(), modulus.clone()),
                };
                write!(
                    f,
                    "c*x + d is near a multiple of N for each {noun}, with N = {modulus}, c = {multiplier} and \
                     d = {offset}; found on the first {searched}, and over the next {confirmed} its mean distance is \
                     {mean_distance:.2e} N, where chance gives 0.25 N"
                )
            }
            Self::Recurrence { position, step, lags, start, confirmed } => write!(
                f,
                "with s(k) = bit {position} + {step}k, the XOR of s(k - j) over j in {} is 0 for every k from {start}; \
                 it held for {confirmed} further k that were not used to find it",
                places(lags)
            ),
            Self::Rows { width, rows, confirmed } => write!(
                f,
                "in rows of {width} bits, the XOR of the rows k + j over j in {} is 0; found at k = 0, it held for the \
                 next {confirmed} k",
                places(rows)
            ),
            Self::Columns { width, columns, confirmed } => write!(
                f,
                "in every row of {width} bits, the XOR of the bits j in {} is 0; it held in {confirmed} further rows \
                 that were not used to find it",
                places(columns)
            ),
        }
    }
}

fn places(places: &[usize]) -> String {
    if places.len() <= MOST_LISTED {
        return format!("{places:?}");
    }
    let mut mask = dashu_int::UBig::ZERO;
    places.iter().for_each(|&place| mask.set_bit(place));
    format!("the set bits of {mask:#x}")
}
