//! The first lines of a text: which are data, which are titles, and where a table's column is.

use std::borrow::Cow;

use super::cells::{Table, fields_of};
use super::chunks::{is_comment, is_line_end, shown};

/// In the order in which they are tried: a comma or a space may also occur within a field.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// A message lists at most this many of a table's names.
const MOST_NAMED: usize = 20;

/// A line that has more than separators in it.
pub struct Line<'a> {
    pub offset: usize,
    /// Without the mark of a comment.
    pub text: Cow<'a, str>,
    pub is_comment: bool,
}

pub fn lines_of(text: &[u8]) -> Vec<Line<'_>> {
    let mut next = 0;
    let lines = text.split(|&byte| is_line_end(byte)).filter_map(|line| {
        let offset = next;
        next += line.len() + 1;
        let bare = &line[line.iter().position(|byte| !b" \t\",;|\x1A".contains(byte))?..];
        let is_comment = is_comment(bare);
        let line =
            if is_comment { &bare[bare.iter().take_while(|byte| b"#/`".contains(byte)).count()..] } else { line };
        Some(Line { offset, text: String::from_utf8_lossy(line), is_comment })
    });
    lines.collect()
}

/// The later half of the lines that are not comments, where titles are behind us.
pub fn body<'a>(lines: &'a [Line<'_>]) -> Vec<&'a str> {
    let mut body: Vec<_> = lines.iter().filter(|line| !line.is_comment).map(|line| &*line.text).collect();
    body.split_off(body.len() / 2)
}

/// A column that has been found.
pub struct Column {
    /// `None` if it is the only one, so that the lines need no cutting.
    pub table: Option<Table>,
    /// The index of the first line of data.
    pub first: usize,
}

/// Finds the column with the name or number `wanted`.
pub fn find_column(lines: &[Line<'_>], wanted: &str) -> Result<Column, String> {
    let body = body(lines);
    let splits_rows =
        |&delimiter: &u8| 2 * body.iter().filter(|row| fields_of(row, delimiter).len() > 1).count() > body.len();
    let delimiter = DELIMITERS.into_iter().find(splits_rows).unwrap_or(b'\t');
    let rows: Vec<_> = lines.iter().map(|line| fields_of(&line.text, delimiter)).collect();
    let usual = fields_of(body.get(body.len() / 2).unwrap_or(&""), delimiter);
    let numbered = numbered(&usual);
    let is_row = |index: &usize| {
        let has_number = rows[*index].iter().any(|field| begins_number(field));
        !lines[*index].is_comment && (has_number || is_like(&rows[*index], &numbered))
    };
    let number = wanted.trim().parse::<usize>().ok();
    let (column, header) = match number {
        Some(0) => return Err("--column counts from 1".into()),
        Some(number) => (number - 1, header_above(lines, &rows, &usual)),
        None => {
            let lowercase = wanted.trim().to_lowercase();
            let is_wanted = |name: &&str| name.trim().to_lowercase() == lowercase;
            // A title may be the same word, so take the last such line.
            let Some(header) = rows.iter().take(1000).rposition(|row| row.iter().any(is_wanted)) else {
                let names = header_above(lines, &rows, &usual).map(|header| named(&rows[header]));
                let advice = names.map_or("give --column its number".into(), |names| format!("--column takes {names}"));
                return Err(format!("no column is called {}; {advice}", shown(wanted.as_bytes())));
            };
            if rows[header].iter().filter(|name| is_wanted(name)).count() > 1 {
                return Err(format!("several columns are called {}; give --column a number", shown(wanted.as_bytes())));
            }
            (rows[header].iter().position(is_wanted).unwrap_or_default(), Some(header))
        }
    };
    // Units may stand between the header and the numbers.
    let first = match header {
        Some(header) if rows[header].len() == 1 => {
            header + 1 + usize::from(rows.get(header + 1).is_some_and(|row| is_unit(row[0])))
        }
        Some(header) => {
            (header + 1..lines.len()).find(|index| is_row(index) || *index > header + 2).unwrap_or(lines.len())
        }
        None => first_like(lines, &rows, &usual).unwrap_or(lines.len()),
    };
    let fields = header.map_or(usual.len(), |header| rows[header].len());
    if column >= fields {
        return Err(format!("the table has {fields} columns, so there is no --column {}", column + 1));
    }
    if delimiter == b' ' && fields > 1 && fields != usual.len() && number.is_none() {
        return Err(format!("the header has {fields} words, and rows have {}; give --column a number", usual.len()));
    }
    let fields = if delimiter == b' ' && fields > 1 { usual.len() } else { fields };
    Ok(Column { table: (fields > 1).then_some(Table { delimiter, column, fields }), first })
}

/// The first row that has numbers wherever the `usual` one has.
fn first_like(lines: &[Line<'_>], rows: &[Vec<&str>], usual: &[&str]) -> Option<usize> {
    let numbered = numbered(usual);
    (0..rows.len()).find(|&index| !lines[index].is_comment && is_like(&rows[index], &numbered))
}

/// The columns in which `row` has numbers.
fn numbered(row: &[&str]) -> Vec<usize> {
    (0..row.len()).filter(|&column| is_number(row[column])).collect()
}

fn is_like(row: &[&str], numbered: &[usize]) -> bool {
    numbered.iter().all(|&column| row.get(column).is_some_and(|field| is_number(field)))
}

fn is_number(field: &str) -> bool {
    begins_number(field) || (field.len() > 1 && field.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn named(header: &[&str]) -> String {
    let names = header.iter().take(MOST_NAMED).map(|name| format!("{name:.40}"));
    let more = (header.len() > MOST_NAMED).then(|| format!("and {} more", header.len() - MOST_NAMED));
    names.chain(more).collect::<Vec<_>>().join(", ")
}

/// The last row of names above the data, with about as many fields as they have.
fn header_above(lines: &[Line<'_>], rows: &[Vec<&str>], usual: &[&str]) -> Option<usize> {
    let is_names = |row: &Vec<&str>| {
        row.len() >= usual.len()
            && !row.iter().any(|field| begins_number(field))
            && !row.iter().all(|field| is_unit(field))
    };
    rows[..first_like(lines, rows, usual)?].iter().rposition(is_names)
}

fn begins_number(field: &str) -> bool {
    field.trim_start_matches(['-', '+', '.']).starts_with(|letter: char| letter.is_ascii_digit())
}

fn is_unit(field: &str) -> bool {
    field.is_empty() || field == "-" || field.starts_with(['[', '('])
}

/// The value of a line such as `numbit: 32` among `lines`.
pub fn entry<'a>(lines: &'a [Line<'_>], key: &str) -> Option<&'a str> {
    lines.iter().filter(|line| !line.is_comment).find_map(|line| {
        let (found, value) = line.text.split_once(':')?;
        let padding = [' ', '\t', '"', ',', ';'];
        found.trim_matches(padding).eq_ignore_ascii_case(key).then(|| value.trim_matches(padding))
    })
}
