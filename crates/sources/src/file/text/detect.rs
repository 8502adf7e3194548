//! Finds a text's form from its cells, and what about them is ambiguous.

use super::chunks::shown;
use super::notation::{Notation, without_prefix};
use crate::file::Form;

/// Whether `cell` could be data in some form.
pub fn is_data(cell: &str, notation: Notation) -> bool {
    let is_hex = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_byte = |pair: &str| pair.len() == 2 && is_hex(pair);
    let unsigned = cell.strip_prefix('-').unwrap_or(cell);
    is_hex(cell)
        || notation.float(cell.as_bytes()).is_some()
        || notation.integer(cell.as_bytes(), 10).is_some()
        || (has_prefix(unsigned, 16) && (is_hex(&unsigned[2..]) || notation.integer(cell.as_bytes(), 16).is_some()))
        || cell.trim_end_matches(':').split([':', '-']).all(is_byte)
}

/// The form that most of `cells` have. A few faults do not change it, so that they are reported as faults.
pub fn form_of(cells: &[&str], notation: Notation) -> Form {
    let share =
        |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count() as f64 / cells.len() as f64;
    let is_binary = |cell: &str| has_prefix(cell, 2) && cell[2..].bytes().all(|byte| b"01".contains(&byte));
    let has_point = |cell: &str| cell.contains(['.', ',', '+']) || cell.contains("e-") || cell.contains("E-");
    let is_fraction = |cell: &str| has_point(cell) && notation.float(cell.as_bytes()).is_some_and(|x| x.fract() != 0.0);
    if share(&|cell| has_prefix(cell.trim_start_matches('-'), 16)) > 0.5 {
        return Form::Words;
    }
    if share(&is_binary) > 0.9 {
        return Form::Binary;
    }
    if share(&is_fraction) > 0.25 {
        return Form::Floats;
    }
    if share(&has_point) > 0.5 || share(&|cell| cell.starts_with('-')) > 0.1 || matches!(notation, Notation::Grouped(_))
    {
        return Form::Integers;
    }
    let count = |set: &[u8]| cells.iter().flat_map(|cell| cell.bytes()).filter(|byte| set.contains(byte)).count();
    let (bits, decimals, letters) = (count(b"01"), count(b"23456789"), count(b"abcdfABCDF"));
    match bits + decimals + letters {
        digits if 50 * bits >= 49 * digits && bits > 0 => Form::Bits,
        digits if 20 * letters >= digits => Form::Hex,
        _ => Form::Integers,
    }
}

fn has_prefix(cell: &str, radix: u32) -> bool {
    without_prefix(cell.as_bytes(), radix).len() < cell.len()
}

/// Whether a line with these `cells` is where the data begin. A damaged line counts, to be refused and not skipped.
pub fn begins_data(cells: &[&str], form: Form, notation: Notation) -> bool {
    let is_hex = matches!(form, Form::Hex | Form::Words);
    let is_digit = |byte: &u8| byte.is_ascii_digit() || (is_hex && byte.is_ascii_hexdigit());
    let is_number = |cell: &&str| {
        let is_missing =
            cell.starts_with('#') || ["n/a", "na", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word));
        let is_value = if is_hex { is_data(cell, notation) } else { notation.float(cell.as_bytes()).is_some() };
        let inner = cell.trim_matches(char::is_numeric);
        let has_one_slip = inner.chars().count() == 1 && !cell.starts_with(inner) && !cell.ends_with(inner);
        is_missing || is_value || inner.is_empty() || has_one_slip
    };
    let letters = || cells.iter().flat_map(|cell| without_prefix(cell.as_bytes(), 16)).filter(|&&byte| byte != b'.');
    let digits = letters().filter(|byte| is_digit(byte)).count();
    let is_binary = form == Form::Binary && cells.iter().all(|cell| has_prefix(cell, 2));
    !cells.is_empty()
        && (cells.iter().all(is_number) || is_binary || (digits >= 7 && 20 * digits >= 17 * letters().count()))
}

/// The one length that all `cells` have, without a prefix.
pub fn common_length(cells: &[&str], radix: u32) -> Option<usize> {
    let length = |cell: &&str| without_prefix(cell.trim_end_matches(['u', 'U', 'l', 'L']).as_bytes(), radix).len();
    let first = length(cells.first()?);
    cells.iter().all(|cell| length(cell) == first).then_some(first)
}

/// If `cells`, which should spell bytes, have lost leading zeros: the index of the first short one, and the complaint.
pub fn lost_zeros(cells: &[&str], is_hex: bool) -> Option<(usize, String)> {
    // The last line of wrapped text is short anyway.
    let cells = cells.split_last()?.1;
    let longest = cells.iter().map(|cell| cell.len()).max()?;
    let short = cells.iter().position(|cell| cell.len() < longest && (!is_hex || cell.len() % 2 == 1))?;
    let never_zero = !cells.iter().any(|cell| cell.len() > 1 && cell.starts_with('0'));
    // A spreadsheet turns 07 into 7, but leaves 0A alone.
    let is_partly_lost =
        is_hex && longest <= 16 && longest % 2 == 0 && cells.iter().all(|cell| !cell.contains([':', '-']));
    let (list, spelled, bits) = if is_hex { ("words", "hex", 4) } else { ("binary", "bits", 1) };
    (never_zero || is_partly_lost).then(|| {
        let complaint = format!(
            "has {} digits where others have {longest}: the lines differ in length, as when leading zeros were \
             dropped; give --input-format {list} --width {} to restore them, or --input-format {spelled} to join the \
             digits as they are",
            cells[short].len(),
            longest * bits
        );
        (short, complaint)
    })
}

/// If `rows` with several cells each are a table rather than one list: the complaint about the first.
pub fn table_signs(rows: &[Vec<&str>], header: Option<&[&str]>, form: Form, notation: Notation) -> Option<String> {
    let columns = rows.first()?.len();
    let rows: Vec<_> = rows.iter().filter(|row| row.len() == columns).take(200).collect();
    if columns < 2 || rows.len() < 2 {
        return None;
    }
    let is_decimal = matches!(form, Form::Integers | Form::Floats);
    let value = |cell: &str| match form {
        Form::Hex | Form::Words => {
            notation.integer(cell.trim_end_matches(':').as_bytes(), 16).map(|value| value as f64)
        }
        _ => notation.float(cell.as_bytes()),
    };
    let steps = |column: usize| rows.windows(2).map(move |pair| (value(pair[0][column]), value(pair[1][column])));
    let counts_up =
        |&column: &usize| steps(column).all(|(a, b)| a <= b) && steps(column).filter(|(a, b)| a < b).count() >= 12;
    let is_constant = |&column: &usize| is_decimal && rows.len() >= 32 && steps(column).all(|(a, b)| a == b);
    if form == Form::Hex && counts_up(&0) && columns > 3 {
        return Some(format!(
            "begins a table of {columns} columns, and column 1 counts up, as the offsets of a hex dump do; dump the \
             bytes alone with `xxd -p` or `od -An -v -tx1`, or pick a column with --column N"
        ));
    }
    let sign = if let Some(names) = header.filter(|names| names.len() == columns) {
        format!("called {}", shown(names.join(", ").as_bytes()))
    } else if let Some(column) = (0..columns).find(counts_up) {
        format!("and column {} counts up", column + 1)
    } else {
        let column = (0..columns).find(is_constant).filter(|_| !(0..columns).all(|column| is_constant(&column)))?;
        format!("and column {} never changes", column + 1)
    };
    Some(format!(
        "begins a table of {columns} columns, {sign}; pick one with --column NAME or --column N, or give --column all \
         to read row after row"
    ))
}
