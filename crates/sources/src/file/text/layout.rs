//! Where in a text the data are, and how they are written.

use rngcrush_core::ReadError;

use super::cells::{LONGEST_ROW, ROW_TOO_LONG, Split, fields_of, separators};
use super::chunks::{Chunks, shown};
use super::detect;
use super::head::{self, Column, Line};
use super::notation::Notation;
use crate::bytes::broken;
use crate::file::{Form, Options};

pub struct Layout {
    /// The offset of the first line of data.
    pub start: usize,
    pub split: Split,
    pub notation: Notation,
    /// For dieharder's text, the form of its numbers.
    pub form: Form,
    pub is_dieharder: bool,
    /// The width and the count of numbers that a header states.
    pub width: Option<u32>,
    pub promised: Option<u64>,
    /// What to tell the user about all this.
    pub details: Vec<String>,
}

impl Layout {
    /// The layout that the first of `chunks` shows.
    pub fn of(chunks: &Chunks, options: &Options) -> Result<Self, ReadError> {
        let lines = head::lines_of(chunks.text());
        if lines.iter().all(|line| line.is_comment) {
            return Err(chunks.empty());
        }
        let wanted = options.one_column();
        if let Some(line) = lines.iter().find(|line| wanted.is_some() && line.text.len() > LONGEST_ROW) {
            return Err(chunks.fault(line.offset, ROW_TOO_LONG));
        }
        let column = wanted.map(|wanted| head::find_column(&lines, wanted)).transpose().map_err(broken)?;
        let (split, notation) = split_of(&lines, column.as_ref(), options.format == Some(Form::Floats));
        let cells: Vec<_> = lines.iter().map(|line| cells_of(line, split)).collect();
        let is_data = |index: &usize| {
            !lines[*index].is_comment && cells[*index].iter().all(|cell| detect::is_data(cell, notation))
        };
        let from = column.as_ref().map_or(0, |column| column.first);
        let mut data: Vec<_> = (from..lines.len()).filter(is_data).flat_map(|index| &cells[index]).copied().collect();
        if data.is_empty() {
            data = (from..lines.len())
                .filter(|&index| !lines[index].is_comment)
                .flat_map(|index| &cells[index])
                .copied()
                .collect();
        }
        let stated = options.format.filter(|&form| form != Form::Dieharder);
        let form = stated.unwrap_or_else(|| detect::form_of(&data, notation));
        let begins = |&index: &usize| !lines[index].is_comment && detect::begins_data(&cells[index], form, notation);
        let first = column.map(|column| column.first).or_else(|| (0..lines.len()).find(begins));
        let first = first.ok_or_else(|| no_data(chunks, &lines))?;
        let start = lines.get(first).ok_or_else(|| broken("it is empty of data: the table has no rows"))?.offset;
        if options.column.is_none() {
            let header = first.checked_sub(1).map(|above| &cells[above][..]);
            if let Some(complaint) = detect::table_signs(&cells[first..], header, form, notation) {
                return Err(chunks.fault(start, complaint));
            }
        }

        let mut details = Vec::from_iter(wanted.map(|wanted| format!("column {wanted}")));
        details.extend((first > 0).then(|| format!("from line {}", chunks.line_at(start))));
        match notation {
            Notation::Plain => {}
            Notation::DecimalComma => details.push("with decimal commas".into()),
            Notation::Grouped(mark) => details.push(format!("with `{mark}` between thousands")),
        }
        let mut layout =
            Self { start, split, notation, form, is_dieharder: false, width: None, promised: None, details };
        if stated.is_none() {
            layout.read_dieharder_header(&lines[..first], options.format.is_some()).map_err(broken)?;
        }
        Ok(layout)
    }

    /// Takes in `type`, `count` and `numbit`, if `header` has them.
    fn read_dieharder_header(&mut self, header: &[Line<'_>], is_required: bool) -> Result<(), String> {
        let (Some(kind), Some(width)) = (head::entry(header, "type"), head::entry(header, "numbit")) else {
            return if is_required {
                Err("dieharder's `type:` and `numbit:` lines are missing".into())
            } else {
                Ok(())
            };
        };
        let wrong = |key: &str, value: &str| {
            format!("dieharder's header has {} for {key}; give --input-format and --width", shown(value.as_bytes()))
        };
        self.is_dieharder = true;
        self.form = match kind {
            "d" | "i" | "u" => Form::Integers,
            "x" | "X" => Form::Words,
            "b" => Form::Binary,
            "e" | "E" | "f" | "F" | "g" => Form::Floats,
            _ => return Err(wrong("type", kind)),
        };
        self.width =
            Some(width.parse().ok().filter(|width| (1..=64).contains(width)).ok_or_else(|| wrong("numbit", width))?);
        self.promised =
            head::entry(header, "count").map(|count| count.parse().map_err(|_| wrong("count", count))).transpose()?;
        Ok(())
    }
}

fn split_of(lines: &[Line<'_>], column: Option<&Column>, is_floats: bool) -> (Split, Notation) {
    let body = head::body(lines);
    let Some(table) = column.and_then(|column| column.table) else {
        let pieces = body.iter().flat_map(|line| line.split([';', '\t', '"', '|']));
        let pieces = pieces.map(|piece| piece.trim_matches([' ', ','])).filter(|piece| !piece.is_empty());
        let notation = Notation::of(&pieces.collect::<Vec<_>>(), is_floats);
        return (Split::List { within: notation.mark() }, notation);
    };
    let cells = body.iter().filter_map(|row| fields_of(row, table.delimiter).get(table.column).copied());
    let cells: Vec<_> = cells.collect();
    let notation = match Notation::of(&cells, is_floats) {
        // Within one field, a comma separates nothing.
        Notation::Plain if 2 * cells.iter().filter(|cell| cell.contains(',')).count() > cells.len() => {
            Notation::DecimalComma
        }
        notation => notation,
    };
    (Split::Table(table), notation)
}

fn cells_of<'a>(line: &'a Line<'_>, split: Split) -> Vec<&'a str> {
    match split {
        Split::Table(table) => Vec::from_iter(fields_of(&line.text, table.delimiter).get(table.column).copied()),
        Split::List { within } => {
            let cells = line.text.split(separators(within).map(char::from));
            cells.map(str::trim).filter(|cell| !cell.is_empty()).collect()
        }
    }
}

fn no_data(chunks: &Chunks, lines: &[Line<'_>]) -> ReadError {
    let line = &lines[lines.len() / 2];
    let complaint = format!(
        "is text, but not digits or numbers: {}; for a table give --column, or to test the bytes as they are give \
         --input-format raw",
        shown(line.text.as_bytes())
    );
    chunks.fault(line.offset, complaint)
}
