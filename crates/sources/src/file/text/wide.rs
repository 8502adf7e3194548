//! Lists of numbers that are wider than 64 bits or lie below a modulus, as text or as bytes.

use std::io::{self, Cursor, Read};

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rngcrush_core::ReadError;

use super::cells::{Cells, Split};
use super::chunks::{Chunks, shown};
use super::layout::Layout;
use super::notation::without_prefix;
use super::{Sample, detect};
use crate::bytes::{Words, broken, read_fully};
use crate::file::{Decoded, Endian, Form, Modulus, Options, Order, Reading};

/// Decodes numbers from UTF-8 text, or else from raw bytes. Each takes [`Modulus::stride`] bytes of the stream.
pub fn decode(
    reader: Box<dyn Read + Send>,
    is_text: bool,
    options: &Options,
    modulus: Modulus,
) -> Result<Decoded, String> {
    let size = options.width.unwrap_or(modulus.width()).div_ceil(8) as usize;
    let opened =
        if is_text { open_text(reader, options, size) } else { Ok((Form::Raw, Feed::Raw(reader), Vec::new())) };
    let (form, feed, mut details) = opened.map_err(|error| error.to_string())?;
    let is_big = options.endian == Some(Endian::Big);
    let spelling = match form {
        Form::Raw | Form::Hex => format!("{}-endian numbers of {size} bytes, ", if is_big { "big" } else { "little" }),
        _ if options.endian.is_some() => return Err(format!("--endian is for bytes, but these are {form}")),
        _ => String::new(),
    };
    details.insert(0, format!("{spelling}each below {modulus}"));
    let (bytes, ready) = Default::default();
    let list = List { feed, modulus, size, is_big, bytes, count: 0, ready, has_ended: false };
    let reading = Reading { form, width: None, details, is_verbatim: false, order: Order::LowestFirst };
    Ok(Decoded { reading, source: Box::new(Words::new(list)) })
}

fn open_text(
    reader: Box<dyn Read + Send>,
    options: &Options,
    size: usize,
) -> Result<(Form, Feed, Vec<String>), ReadError> {
    let mut chunks = Chunks::new(reader, options)?;
    let layout = Layout::of(&chunks, options)?;
    chunks.start_at(layout.start);
    let Sample { cells, offsets, .. } = Sample::of(&chunks, &layout)?;
    let is_stated = options.format.is_some();
    let form = match layout.form {
        Form::Floats => return Err(broken("it lists floats, but wide numbers and --modulus need integers")),
        Form::Hex if is_stated || options.endian.is_some() => Form::Hex,
        Form::Hex => {
            // Read as bytes, short numbers would hide their missing bits. Read as numbers, wrapped bytes would fail.
            let digits = detect::common_length(&cells[..cells.len() - 1], 16);
            if let Some(digits) = digits.filter(|digits| digits + 2 <= 2 * size) {
                let complaint = format!(
                    "and the others have {digits} hex digits, where a number has {}; give --input-format words if \
                     they are numbers, or --input-format hex if they spell bytes",
                    2 * size
                );
                return Err(chunks.fault(offsets[0], complaint));
            }
            Form::Words
        }
        Form::Bits if is_stated || cells.iter().any(|cell| cell.len() > 16) => Form::Binary,
        Form::Bits => Form::Integers,
        form => form,
    };
    Ok((form, Feed::Text { chunks, split: layout.split, form, odd_digit: None }, layout.details))
}

enum Feed {
    Raw(Box<dyn Read + Send>),
    Text {
        chunks: Chunks,
        split: Split,
        form: Form,
        /// The first hex digit of a pair that the end of a chunk has parted.
        odd_digit: Option<u8>,
    },
}

struct List {
    feed: Feed,
    modulus: Modulus,
    /// The bytes that spell a number, and their order.
    size: usize,
    is_big: bool,
    /// Those of the next number so far.
    bytes: Vec<u8>,
    count: u64,
    ready: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl List {
    /// Makes the numbers of the next stretch of the input ready.
    fn advance(&mut self) -> Result<(), ReadError> {
        let Self { feed, modulus, size, is_big, bytes, count, ready, has_ended } = self;
        let (stride, mut limbs) = (modulus.stride(), Vec::new());
        let mut put = |number: UBig| {
            if number >= *modulus.value() {
                let digits = format!("{number:#x}");
                let digits =
                    if number.bit_len() > Modulus::WIDEST as usize { shown(digits.as_bytes()) } else { digits };
                return Err(format!("has {digits}, of {} bits, which is not below {modulus}", number.bit_len()));
            }
            let end = limbs.len() + stride;
            limbs.extend(number.to_le_bytes());
            limbs.resize(end, 0);
            Ok(())
        };
        let spelled = |bytes: &[u8]| if *is_big { UBig::from_be_bytes(bytes) } else { UBig::from_le_bytes(bytes) };
        match feed {
            Feed::Raw(reader) => {
                let mut block = vec![0; 1024 * *size];
                let filled = read_fully(reader, &mut block).map_err(broken)?;
                for number in block[..filled].chunks_exact(*size) {
                    *count += 1;
                    put(spelled(number)).map_err(|complaint| broken(format!("entry {count} {complaint}")))?;
                }
                (*bytes, *has_ended) = (block[filled - filled % *size..filled].to_vec(), filled < block.len());
            }
            Feed::Text { chunks, split, form, odd_digit } => {
                chunks.advance()?;
                let mut cells = Cells::default();
                let cut = if *form == Form::Hex { Chunks::cut } else { Chunks::cut_numbers };
                cut(chunks, *split, &mut cells)?;
                for cell in cells.iter() {
                    let text = &chunks.text()[cell.clone()];
                    let taken = if *form == Form::Hex {
                        let mut digits = [odd_digit.take().as_slice(), text].concat();
                        if chunks.may_go_on(cell.end) && digits.len() % 2 == 1 {
                            *odd_digit = digits.pop();
                        }
                        hex_bytes(&digits).and_then(|more| {
                            bytes.extend(more);
                            let whole: Vec<_> = bytes.drain(..bytes.len() / *size * *size).collect();
                            whole.chunks(*size).try_for_each(|number| put(spelled(number)))
                        })
                    } else {
                        integer(text, *form).and_then(&mut put)
                    };
                    taken.map_err(|complaint| chunks.fault(cell.start, complaint))?;
                }
                *has_ended = chunks.is_last();
                if *has_ended && odd_digit.is_some() {
                    return Err(chunks.fault(0, "ends the hex digits with half a byte left over"));
                }
            }
        }
        if *has_ended && !bytes.is_empty() {
            return Err(broken(format!("it ends {} bytes into a number of {size}; check --width", bytes.len())));
        }
        *ready = Cursor::new(limbs);
        Ok(())
    }
}

impl Read for List {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 && !self.has_ended {
            self.advance().map_err(io::Error::other)?;
        }
        self.ready.read(out)
    }
}

fn integer(cell: &[u8], form: Form) -> Result<UBig, String> {
    let (radix, kind) = match form {
        Form::Words => (16, "hex"),
        Form::Binary => (2, "binary"),
        _ => (10, "decimal"),
    };
    let digits = str::from_utf8(without_prefix(cell, radix)).ok();
    let number = digits.and_then(|digits| UBig::from_str_radix(digits, radix).ok());
    number.ok_or_else(|| format!("has {}, which is not an unsigned {kind} integer", shown(cell)))
}

fn hex_bytes(cell: &[u8]) -> Result<Vec<u8>, String> {
    let digit = |&digit: &u8| char::from(digit).to_digit(16).map(|value| value as u8);
    let bytes = cell.chunks(2).map(|pair| Some(digit(&pair[0])? << 4 | digit(pair.get(1)?)?));
    bytes.collect::<Option<_>>().ok_or_else(|| format!("has {}, which is not pairs of hex digits", shown(cell)))
}
