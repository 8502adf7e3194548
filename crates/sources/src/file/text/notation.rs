//! How one number is written, and its value.

use std::collections::HashSet;

/// What may stand between groups of three digits.
const GROUP_MARKS: [char; 6] = [',', '.', ' ', '\'', '\u{A0}', '\u{202F}'];

/// The marks within a file's decimal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// 1234.5
    #[default]
    Plain,
    /// 1234,5
    DecimalComma,
    /// Integers such as 1,234 or 1.234.
    Grouped(char),
}

impl Notation {
    /// The notation of `cells`, which have not been cut at any mark that may occur within a number.
    pub fn of(cells: &[&str], is_floats: bool) -> Self {
        let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count();
        let groups_by = |mark: &char| {
            // 12.000 is more likely a whole number with a point.
            let has_group = |cell: &str| cell.contains(*mark) && !cell.trim_end_matches('0').ends_with(*mark);
            let grouped = count(&|cell| is_grouped(cell, *mark) && has_group(cell));
            grouped > cells.len() / 50 && count(&|cell| !is_grouped(cell, *mark)) <= cells.len() / 50
        };
        match GROUP_MARKS.into_iter().find(groups_by) {
            Some(mark) => Self::Grouped(mark),
            None if has_decimal_commas(cells, is_floats) => Self::DecimalComma,
            None => Self::Plain,
        }
    }

    /// The mark that occurs within numbers, and so cannot separate them.
    pub fn mark(self) -> Option<u8> {
        match self {
            Self::Plain => None,
            Self::DecimalComma => Some(b','),
            Self::Grouped(mark) => mark.is_ascii().then_some(mark as u8),
        }
    }

    /// The value of any decimal number, to the nearest double.
    pub fn float(self, cell: &[u8]) -> Option<f64> {
        match self {
            Self::Plain => fast_float2::parse(cell).ok(),
            Self::DecimalComma => {
                let mut plain = [0; 64];
                let plain = plain.get_mut(..cell.len())?;
                plain.iter_mut().zip(cell).for_each(|(plain, &byte)| *plain = if byte == b',' { b'.' } else { byte });
                fast_float2::parse(plain).ok()
            }
            Self::Grouped(_) => self.integer(cell, 10).map(|value| value as f64),
        }
    }

    /// The value of an integer, however it is written. One with a point or an exponent must be exact as a double.
    pub fn integer(self, cell: &[u8], radix: u32) -> Option<i128> {
        let text = str::from_utf8(cell).ok()?.trim();
        if let Self::Grouped(mark) = self {
            return (is_grouped(text, mark) || !text.contains(mark)).then(|| text.replace(mark, "").parse().ok())?;
        }
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
        let digits = str::from_utf8(without_prefix(unsigned.as_bytes(), radix)).ok()?;
        let exact = u128::from_str_radix(digits.trim_end_matches(['u', 'U', 'l', 'L']), radix).ok();
        exact.and_then(|value| i128::try_from(value).ok()).map(|value| sign * value).or_else(|| {
            let value = self.float(cell).filter(|_| radix == 10)?;
            (value.fract() == 0.0 && value.abs() < 2f64.powi(53)).then_some(value as i128)
        })
    }
}

/// Whether `cells` such as 0,25 are fractions, and not a column of zeros beside one of integers.
fn has_decimal_commas(cells: &[&str], is_floats: bool) -> bool {
    let places = cells.iter().filter(|cell| !cell.contains('.')).filter_map(|cell| {
        let (whole, rest) = cell.split(' ').next()?.split_once(',')?;
        let is_fraction = whole == "0" && rest.bytes().all(|byte| byte.is_ascii_digit());
        let is_scientific = whole.len() == 1 && rest.contains(['+', '-']) && rest.contains(['e', 'E']);
        (is_fraction || is_scientific).then_some(rest)
    });
    let places: Vec<_> = places.collect();
    // One fraction in ten begins with a zero, or has an exponent instead; no integer does.
    let could_be_integers = !places.iter().any(|rest| (rest.len() > 1 && rest.starts_with('0')) || rest.contains('-'));
    let is_varied = places.iter().collect::<HashSet<_>>().len() >= 200;
    10 * places.len() > 8 * cells.len() && (is_floats || !(could_be_integers && is_varied))
}

fn is_grouped(cell: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = cell.strip_prefix('-').unwrap_or(cell).split(mark);
    let first = groups.next().unwrap_or_default();
    let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    cell == "0" || (leads && groups.all(|group| group.len() == 3 && is_digits(group)))
}

/// `cell` without the `0x` or `0b` of its radix.
#[inline]
pub fn without_prefix(cell: &[u8], radix: u32) -> &[u8] {
    match (cell, radix) {
        ([b'0', b'x' | b'X', digits @ ..], 16) | ([b'0', b'b' | b'B', digits @ ..], 2) => digits,
        _ => cell,
    }
}

/// The value of up to 20 decimal digits, the first `length` bytes of `text`, which goes on for 8 bytes more.
#[inline(always)]
pub fn plain_decimal(text: &[u8], length: usize) -> Option<u64> {
    match length {
        1..=8 => eight_digits(text, length),
        9..=16 => Some(eight_digits(text, length - 8)? * 100_000_000 + eight_digits(&text[length - 8..], 8)?),
        17..=20 => {
            let low = eight_digits(&text[length - 16..], 8)? * 100_000_000 + eight_digits(&text[length - 8..], 8)?;
            eight_digits(text, length - 16)?.checked_mul(10u64.pow(16))?.checked_add(low)
        }
        _ => None,
    }
}

/// Takes the digits as one word, and joins neighbours: into pairs, fours, and then all eight.
#[inline]
fn eight_digits(text: &[u8], length: usize) -> Option<u64> {
    const BYTES: u64 = u64::MAX / 255;
    let digits = (u64::from_le_bytes(*text.first_chunk()?) ^ (BYTES * 0x30)) << (64 - 8 * length);
    if (digits.wrapping_add(BYTES * 0x76) | digits) & (BYTES * 0x80) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours & 0xFFFF) * 10_000 + (fours >> 32))
}

/// The value of each hexadecimal digit, and 255 for other bytes.
pub const DIGITS: [u8; 256] = {
    let (mut values, mut byte) = ([u8::MAX; 256], 0);
    while byte < 128 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The value of at most 64 bits' worth of binary or hexadecimal digits.
#[inline]
pub fn plain_power_of_two(cell: &[u8], radix: u32) -> Option<u64> {
    let (digits, bits) = (without_prefix(cell, radix), radix.trailing_zeros());
    let (mut value, mut all) = (0, 0);
    for &digit in digits {
        value = value << bits | u64::from(DIGITS[usize::from(digit)]);
        all |= DIGITS[usize::from(digit)];
    }
    (u32::from(all) < radix && (1..=64).contains(&(digits.len() * bits as usize))).then_some(value)
}
