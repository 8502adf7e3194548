//! How many bits printed fractions carry, and how to get them back.
//!
//! A generator's floats are multiples of 2^-g. If enough digits were printed to tell those apart, rounding restores
//! them exactly. Otherwise the values are multiples of 10^-d, which fall unevenly into 2^width cells: harmless in a
//! short list, and a false failure in a long one.

/// The bits of evidence that it takes to believe that values are multiples of a power of two.
const EVIDENCE: f64 = 30.0;

/// Turns fractions into integers of a width.
#[derive(Clone, Copy)]
pub struct Scale {
    width: u32,
    decimals: i32,
    /// The values are multiples of 2^-grid.
    grid: Option<u32>,
}

/// A fraction, and how many decimal places its text has.
#[derive(Clone, Copy)]
pub struct Printed {
    value: f64,
    decimals: i32,
}

impl Printed {
    pub fn new(value: f64, text: &[u8]) -> Self {
        let text = String::from_utf8_lossy(text);
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let places = digits.split_once(['.', ',']).map_or(0, |(_, places)| places.len());
        Self { value, decimals: (places as i32).saturating_sub(exponent.parse().unwrap_or(0)) }
    }
}

impl Scale {
    /// The scale for a list that begins with `sample`, or why its digits do not carry `width` bits.
    pub fn new(sample: &[Printed], width: Option<u32>) -> Result<Self, String> {
        let mut places: Vec<_> = sample.iter().map(|printed| printed.decimals).collect();
        places.sort_unstable();
        let decimals = places[places.len() / 2];
        let resolved = ((f64::from(decimals) * std::f64::consts::LOG2_10) as u32).min(53);
        // A list that never changes shows no precision, and is left to fail.
        let is_constant = sample.iter().all(|printed| printed.value == sample[0].value);
        let grid = (1..=resolved).find(|&grid| is_on_grid(sample, grid));
        let carried = grid.unwrap_or(resolved);
        let safe = grid.unwrap_or((resolved.saturating_sub(8)).max(1));
        let advice = format!("give --width {} or less", safe.min(32));
        match width {
            None => Err(format!("floats need --width, the number of bits to take from each; {advice}")),
            Some(width) if is_constant && width <= 53 => Ok(Self { width, decimals, grid: Some(width) }),
            Some(width) if width <= carried => Ok(Self { width, decimals, grid }),
            Some(width) if grid.is_some() => Err(format!(
                "the floats are multiples of 2^-{carried}, so they do not carry {width} bits; give --width {carried}"
            )),
            Some(width) => Err(format!(
                "floats of {decimals} decimal digits carry at most {carried} bits, not {width}; {advice}, or print more \
                 digits"
            )),
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    /// The leading bits of `fraction`.
    #[inline]
    pub fn apply(self, fraction: f64) -> u64 {
        let bits = self.grid.unwrap_or(self.width);
        // One more bit than is wanted, to round by.
        let halves = (fraction * (2u64 << bits) as f64) as i64 as u64;
        ((halves + u64::from(self.grid.is_some())) >> 1).min((1 << bits) - 1) >> (bits - self.width)
    }

    /// Checks that `count` values are too few for a test to see how unevenly decimals fall into cells.
    pub fn check_count(self, count: u64) -> Result<(), String> {
        // A cell gets r or r + 1 of the decimals, in a pattern that repeats every 2^(width - d) cells. That adds up to
        // 1 / 4r^2 a value to a chi-square over those cells, which we let move by two standard deviations.
        let hides = |width: &u32| {
            let r = 10f64.powi(self.decimals) / 2f64.powi(*width as i32);
            let cells = 2f64.powi((*width as i32).saturating_sub(self.decimals));
            self.grid.is_some() || cells <= 1.0 || count as f64 / (4.0 * r * r) <= 2.0 * (2.0 * cells).sqrt()
        };
        if hides(&self.width) {
            return Ok(());
        }
        Err(format!(
            "floats of {} decimal digits do not carry {} bits evenly enough for {count} values or more; give --width \
             {}, or print more digits",
            self.decimals,
            self.width,
            self.width.saturating_sub(8).max(self.decimals.unsigned_abs())
        ))
    }
}

/// Whether every value is a multiple of 2^-grid to its printed digits, which chance would not bring about.
fn is_on_grid(sample: &[Printed], grid: u32) -> bool {
    let (steps, mut evidence) = (2f64.powi(grid as i32), 0.0);
    for printed in sample {
        let (scaled, unit) = (printed.value * steps, 10f64.powi(-printed.decimals) * steps);
        let tolerance = unit / 2.0 + if grid < 53 { scaled * f64::EPSILON } else { 0.0 };
        if (scaled - scaled.round()).abs() > tolerance {
            return false;
        }
        evidence -= (2.0 * tolerance).min(1.0).log2();
    }
    evidence >= EVIDENCE
}
