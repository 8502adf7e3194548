//! Numbers in a stream of bytes: their width, their byte order and the bits to keep.

use rngcrush_core::ReadError;

use super::{Decoded, Endian, Options, Order};
use crate::numbers::{Numbers, Unpacked, pack};

/// Applies `options` to `bytes`, which begin with `head` if that is known.
pub fn arrange(bytes: Decoded, head: &[u8], options: &Options, order: Order) -> Result<Decoded, String> {
    let Decoded { mut reading, source } = bytes;
    let Some(width) = options.width else {
        return match (options.bits, options.endian) {
            (Some(_), _) => Err("--bits needs --width, the width of the numbers that the bytes make".into()),
            (_, Some(_)) => Err("--endian needs --width, the width of the numbers that the bytes make".into()),
            _ => Ok(Decoded { reading, source }),
        };
    };
    let kept = options.kept(width)?;
    let is_big = options.endian == Some(Endian::Big);
    let stride = container(head, width, is_big).unwrap_or(width);
    let is_packed = !stride.is_multiple_of(8);
    if is_packed && is_big {
        return Err(format!(
            "--endian big needs whole bytes, and these are not {width}-bit numbers padded with zeros; give the padded \
             --width, and --bits 0-{}",
            width - 1
        ));
    }
    reading.width = Some(kept.width());
    reading.details.push(match (is_packed, if is_big { "big" } else { "little" }) {
        (true, _) => format!("{width}-bit numbers packed end to end"),
        (_, endian) if stride > width => format!("{width}-bit numbers in {endian}-endian words of {stride} bits"),
        (_, endian) => format!("{endian}-endian numbers of {width} bits"),
    });
    if kept.width() < width {
        reading.details.push(format!("bits {kept} of each"));
    }
    if kept.width() == stride && !is_big {
        return Ok(Decoded { reading, source });
    }
    // Whole numbers stay little-endian bytes, so that a file reads the same in both byte orders.
    let order = if kept.width() == stride { Order::LowestFirst } else { order };
    let numbers = Unpacked::new(source, stride);
    let source = if is_big {
        pack(BigEndian { numbers, stride }, width, kept, order)
    } else {
        pack(numbers, width, kept, order)
    };
    (reading.is_verbatim, reading.order) = (false, order);
    Ok(Decoded { reading, source })
}

/// The machine word in which each number of an odd width lies, padded with zeros, if `head` shows one. Packed random
/// numbers have zeros there at most half the time.
fn container(head: &[u8], width: u32, is_big: bool) -> Option<u32> {
    if (width >= 8 && width.is_power_of_two()) || head.iter().all(|&byte| byte == 0) {
        return None;
    }
    [64, 32, 24, 16, 8].into_iter().filter(|&stride| stride > width).find(|&stride| {
        let words = head.chunks_exact(stride as usize / 8);
        let join = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let value = |word: &[u8]| if is_big { word.iter().fold(0, join) } else { word.iter().rfold(0, join) };
        let (count, fitting) = (words.len(), words.filter(|word| value(word) >> width == 0).count());
        count >= 30 && fitting >= count - count / 64
    })
}

struct BigEndian {
    numbers: Unpacked,
    stride: u32,
}

impl Numbers for BigEndian {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError> {
        let more = self.numbers.next(batch)?;
        batch.iter_mut().for_each(|number| *number = number.swap_bytes() >> (64 - self.stride));
        Ok(more)
    }
}
