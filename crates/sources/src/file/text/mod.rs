//! Text that spells bytes or lists numbers. Its first chunk decides how it is read, and the rest must keep to that.

mod cells;
mod chunks;
mod detect;
mod floats;
mod head;
mod layout;
mod listed;
mod notation;
mod spelled;
pub mod wide;

use std::io::Read;

use cells::Cells;
use chunks::Chunks;
use floats::{Printed, Scale};
use layout::Layout;
use listed::{Kind, Listed, bits_needed};
use notation::Notation;
use rngcrush_core::ReadError;
use spelled::Spelled;

use super::{Decoded, Form, Options, Order, Reading, raw};
use crate::bytes::broken;
use crate::numbers::{pack, words_of};

/// Decodes the UTF-8 text of `reader`.
pub fn decode(reader: Box<dyn Read + Send>, options: &Options, order: Order) -> Result<Decoded, String> {
    let decode = || {
        let mut chunks = Chunks::new(reader, options)?;
        let layout = Layout::of(&chunks, options)?;
        chunks.start_at(layout.start);
        let sample = Sample::of(&chunks, &layout)?;
        match sample.form(options)? {
            form @ (Form::Bits | Form::Hex) => spell(chunks, &layout, form, options, order),
            form => {
                let (kind, width) = sample.kind(form, options.width.or(layout.width))?;
                list(chunks, &layout, (form, kind, width), options, order)
            }
        }
    };
    decode().map_err(|error| error.to_string())
}

fn spell(chunks: Chunks, layout: &Layout, form: Form, options: &Options, order: Order) -> Result<Decoded, ReadError> {
    let reading =
        Reading { form, width: None, details: layout.details.clone(), is_verbatim: false, order: Order::LowestFirst };
    let source = words_of(Spelled::new(chunks, layout.split, form == Form::Hex, order));
    raw::arrange(Decoded { reading, source }, &[], options, order).map_err(broken)
}

fn list(
    chunks: Chunks,
    layout: &Layout,
    (form, kind, width): (Form, Kind, u32),
    options: &Options,
    order: Order,
) -> Result<Decoded, ReadError> {
    if options.endian.is_some() {
        return Err(broken(format!("--endian is for bytes, but these are {form}")));
    }
    let kept = options.kept(width).map_err(broken)?;
    let sign = if matches!(kind, Kind::Integers { is_signed: true, .. }) { "signed, " } else { "" };
    let mut details = vec![format!("{sign}{width} bits each")];
    details.extend((kept.width() < width).then(|| format!("bits {kept} kept")));
    details.extend(layout.details.iter().cloned());
    let form = if layout.is_dieharder { Form::Dieharder } else { form };
    let Layout { split, notation, promised, .. } = *layout;
    let numbers = Listed { chunks, split, notation, kind, width, promised, cells: Cells::default(), count: 0 };
    let reading = Reading { form, width: Some(kept.width()), details, is_verbatim: false, order };
    Ok(Decoded { reading, source: pack(numbers, width, kept, order) })
}

/// The cells of the first chunk.
struct Sample<'a> {
    chunks: &'a Chunks,
    layout: &'a Layout,
    offsets: Vec<usize>,
    cells: Vec<&'a str>,
}

impl<'a> Sample<'a> {
    fn of(chunks: &'a Chunks, layout: &'a Layout) -> Result<Self, ReadError> {
        let mut cells = Cells::default();
        chunks.cut(layout.split, &mut cells)?;
        if cells.iter().len() == 0 {
            return Err(chunks.empty());
        }
        let offsets = cells.iter().map(|cell| cell.start).collect();
        let cells = cells.iter().map(|cell| str::from_utf8(&chunks.text()[cell]).unwrap_or("\u{FFFD}")).collect();
        Ok(Self { chunks, layout, offsets, cells })
    }

    /// The layout's form, unless its digits turn out to be a list.
    fn form(&self, options: &Options) -> Result<Form, ReadError> {
        let (list, radix, bits) = match self.layout.form {
            Form::Bits if options.format.is_none() => (Form::Binary, 2, 1),
            Form::Hex if options.format.is_none() => (Form::Words, 16, 4),
            form => return Ok(form),
        };
        if let Some((index, complaint)) = detect::lost_zeros(&self.cells, radix == 16) {
            return Err(self.chunks.fault(self.offsets[index], complaint));
        }
        // Numbers that fill no whole bytes, each written out by itself.
        let odd_width = options.width.filter(|width| *width > 1 && !width.is_multiple_of(8));
        let digits = odd_width.map(|width| width.div_ceil(bits) as usize);
        Ok(if digits.is_some() && digits == detect::common_length(&self.cells, radix) {
            list
        } else {
            self.layout.form
        })
    }

    /// What the numbers of a list are, and their width.
    fn kind(&self, form: Form, width: Option<u32>) -> Result<(Kind, u32), ReadError> {
        let radix = match form {
            Form::Words => 16,
            Form::Binary => 2,
            Form::Floats => {
                let sample = self.parse(|cell, notation| Ok(Printed::new(listed::fraction(cell, notation)?, cell)))?;
                let scale = Scale::new(&sample, width)
                    .map_err(|cause| self.chunks.fault(self.offsets[0], format!("begins the list: {cause}")))?;
                return Ok((Kind::Floats(scale), scale.width()));
            }
            _ => 10,
        };
        let values = self.parse(|cell, notation| listed::integer(cell, notation, radix))?;
        if radix == 10 {
            self.check_rounding(&values)?;
            self.check_brackets()?;
        }
        // A stray -1 more likely marks a missing value.
        let is_signed = 10 * values.iter().filter(|&&value| value < 0).count() > values.len();
        let spelled_out = detect::common_length(&self.cells, radix).map(|digits| digits as u32 * radix.ilog2());
        match width.or(spelled_out.filter(|&width| radix != 10 && width <= 64)) {
            Some(width) => Ok((Kind::Integers { radix, is_signed }, width)),
            None => {
                // Taking the width from the values would hide a top bit that is stuck at 0.
                let widths = values.iter().map(|&value| bits_needed(value, is_signed).max(1)).zip(&self.offsets);
                let (needed, &offset) = widths.rev().max_by_key(|(needed, _)| *needed).expect("there are cells");
                Err(self.chunks.fault(offset, format!("has a number of {needed} bits, but {form} do not say how wide they are; give --width {needed}, or whatever width the source has (every value of that width must be possible)")))
            }
        }
    }

    fn parse<T>(&self, parse: impl Fn(&[u8], Notation) -> Result<T, String>) -> Result<Vec<T>, ReadError> {
        let parse = |(cell, &offset): (&&str, _)| {
            parse(cell.as_bytes(), self.layout.notation).map_err(|complaint| self.chunks.fault(offset, complaint))
        };
        self.cells.iter().zip(&self.offsets).map(parse).collect()
    }

    /// Refuses the accountant's (17) for -17, whose brackets would be taken for separators.
    fn check_brackets(&self) -> Result<(), ReadError> {
        let text = self.chunks.text();
        let is_bracketed = |&index: &usize| {
            let (before, rest) = text.split_at(self.offsets[index]);
            before.ends_with(b"(") && rest.get(self.cells[index].len()) == Some(&b')')
        };
        let bracketed: Vec<_> = (0..self.cells.len()).filter(is_bracketed).collect();
        match bracketed[..] {
            [first, ..] if bracketed.len() < self.cells.len() => Err(self.chunks.fault(
                self.offsets[first],
                "has a number in brackets, unlike others; if it is negative, save it with a minus sign",
            )),
            _ => Ok(()),
        }
    }

    /// Refuses integers that a spreadsheet has cut to 6 digits and an exponent, or to 15 digits and zeros.
    fn check_rounding(&self, values: &[i128]) -> Result<(), ReadError> {
        let is_at_risk =
            |&index: &usize| self.cells[index].contains(['e', 'E']) || values[index].abs() >= 10i128.pow(15);
        let at_risk: Vec<_> = (0..values.len()).filter(is_at_risk).collect();
        let ending_in_zero: Vec<_> =
            at_risk.iter().filter(|&&index| values[index] % 10 == 0 && values[index].abs() >= 1000).collect();
        match ending_in_zero[..] {
            [&first, ..] if ending_in_zero.len() >= 16 && 10 * ending_in_zero.len() >= 9 * at_risk.len() => {
                Err(self.chunks.fault(self.offsets[first], listed::rounded(self.cells[first].as_bytes())))
            }
            _ => Ok(()),
        }
    }
}
