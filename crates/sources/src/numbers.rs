//! Between batches of numbers and the stream of bits that they make end to end.

use rngcrush_core::{Packer, ReadError, Source};
use rngcrush_math::dispatch;
use serde::{Deserialize, Serialize};

use crate::bytes::broken;
use crate::file::BitRange;

/// Numbers in a batch: few enough to stay in the first-level cache, and a whole number of words at any width.
pub(crate) const BATCH: usize = 2048;

/// How numbers are laid end to end in a stream of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// From each number's lowest bit, into each byte from its lowest bit: 32-bit numbers become words of that value.
    LowestFirst,
    /// From each number's top bit, into each byte from its top bit, as SP 800-22 reads. Bytes stay as they are.
    HighestFirst,
}

/// Something that gives numbers in batches.
pub(crate) trait Numbers: Send {
    /// Replaces `batch` by the next numbers, of which there may be none, and says whether more may follow.
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError>;
}

/// The bits after a stream's last whole 64, padded with zeros, and their number.
pub(crate) type Tail = (u64, u32);

/// Something that gives a stream of bits in stretches.
pub(crate) trait Stretches: Send {
    /// Replaces `stretch` by the next one, which may be empty. The last comes with the stream's tail.
    fn next(&mut self, stretch: &mut Vec<u64>) -> Result<Option<Tail>, ReadError>;
}

/// The words of some stretches.
pub(crate) fn words_of(stretches: impl Stretches + 'static) -> Box<dyn Source> {
    Box::new(Buffered { stretches: Box::new(stretches), stretch: Vec::new(), next: 0, end: 0, ending: None })
}

/// The `kept` bits of `numbers`, end to end. A number wider than `width` breaks the source.
pub(crate) fn pack(numbers: impl Numbers + 'static, width: u32, kept: BitRange, order: Order) -> Box<dyn Source> {
    let packer = Packer::new(kept.width());
    words_of(Packing { numbers: Box::new(numbers), width, low: kept.low, order, packer, count: 0 })
}

struct Buffered {
    stretches: Box<dyn Stretches>,
    stretch: Vec<u64>,
    /// The unread words of `stretch`.
    next: usize,
    end: usize,
    /// The leftover bits, or the error; kept, so that nobody reads on past a fault.
    ending: Option<Result<(u32, u32), ReadError>>,
}

impl Source for Buffered {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let mut filled = 0;
        loop {
            let count = (self.end - self.next).min(words.len() - filled);
            words[filled..][..count].copy_from_slice(&bytemuck::cast_slice(&self.stretch)[self.next..][..count]);
            self.next += count;
            filled += count;
            match &self.ending {
                _ if filled == words.len() => return Ok(filled),
                Some(ending) => return ending.clone().map(|_| filled),
                None => self.refill(),
            }
        }
    }

    fn leftover(&self) -> (u32, u32) {
        self.ending.clone().and_then(Result::ok).unwrap_or_default()
    }
}

impl Buffered {
    fn refill(&mut self) {
        let tail = self.stretches.next(&mut self.stretch);
        (self.next, self.end) = (0, 2 * self.stretch.len());
        match tail {
            Ok(None) => {}
            Ok(Some((tail, bits))) => {
                self.stretch.push(tail);
                self.end += bits as usize / 32;
                self.ending = Some(Ok(((tail >> (bits & 32)) as u32, bits % 32)));
            }
            Err(error) => (self.end, self.ending) = (0, Some(Err(error))),
        }
    }
}

struct Packing {
    numbers: Box<dyn Numbers>,
    width: u32,
    low: u32,
    order: Order,
    packer: Packer,
    count: u64,
}

impl Stretches for Packing {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<Option<Tail>, ReadError> {
        let more = self.numbers.next(batch)?;
        self.check(batch)?;
        let (low, spare) = (self.low, 64 - self.packer.width());
        // Top bit first is lowest bit first in a mirror: turn each number round, and afterwards each byte.
        let mirrored = self.order == Order::HighestFirst;
        if mirrored {
            dispatch!(_ => for number in batch.iter_mut() {
                *number = (*number >> low).reverse_bits() >> spare;
            });
        } else if self.packer.width() < self.width {
            dispatch!(_ => for number in batch.iter_mut() {
                *number = *number >> low << spare >> spare;
            });
        }
        self.pack_in_place(batch);
        let (mut tail, bits) = self.packer.waiting();
        if mirrored {
            dispatch!(_ => for word in batch.iter_mut() {
                *word = word.reverse_bits().swap_bytes();
            });
            tail = tail.reverse_bits().swap_bytes();
        }
        Ok((!more).then_some((tail, bits)))
    }
}

impl Packing {
    fn check(&mut self, batch: &[u64]) -> Result<(), ReadError> {
        let width = self.width;
        if width < 64 && dispatch!(_ => batch.iter().fold(0, |all, number| all | number)) >> width != 0 {
            let index = batch.iter().position(|number| number >> width != 0).unwrap_or_default();
            let (place, value) = (self.count + index as u64 + 1, batch[index]);
            return Err(broken(format!("number {place} does not fit {width} bits: it is {value:#x}")));
        }
        self.count += batch.len() as u64;
        Ok(())
    }

    fn pack_in_place(&mut self, batch: &mut Vec<u64>) {
        let packed = match self.packer.width() {
            64 => return,
            32 if self.packer.waiting().1 == 0 && batch.len().is_multiple_of(32) => {
                dispatch!(_ => for block in 0..batch.len() / 32 {
                    let numbers: [u64; 32] = batch.as_chunks().0[block];
                    let words: &mut [u32] = bytemuck::cast_slice_mut(&mut batch[16 * block..][..16]);
                    for (word, number) in words.iter_mut().zip(numbers) {
                        *word = number as u32;
                    }
                });
                batch.len() / 2
            }
            _ => {
                let (mut packer, mut packed) = (self.packer.clone(), 0);
                for index in 0..batch.len() {
                    if let Some(word) = packer.push(batch[index]) {
                        batch[packed] = word;
                        packed += 1;
                    }
                }
                self.packer = packer;
                packed
            }
        };
        batch.truncate(packed);
    }
}

/// The numbers of `width` bits that lie end to end in a source, lowest bit first. A last part of one is dropped.
pub(crate) struct Unpacked {
    source: Box<dyn Source>,
    width: usize,
    /// A batch, and room to load 16 bytes from its last number.
    words: Vec<u32>,
}

impl Unpacked {
    pub fn new(source: Box<dyn Source>, width: u32) -> Self {
        let width = width as usize;
        Self { source, width, words: vec![0; BATCH * width / 32 + 4] }
    }
}

impl Numbers for Unpacked {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError> {
        let (width, wanted) = (self.width, BATCH * self.width / 32);
        let filled = self.source.fill(&mut self.words[..wanted])?;
        let (last, last_bits) = if filled < wanted { self.source.leftover() } else { (0, 0) };
        self.words[filled] = last;
        let count = (32 * filled + last_bits as usize) / width;
        let bytes: &[u8] = bytemuck::cast_slice(&self.words);
        batch.clear();
        batch.extend((0..count).map(|index| {
            let window: u128 = bytemuck::pod_read_unaligned(&bytes[index * width / 8..][..16]);
            (window >> (index * width % 8)) as u64 & u64::MAX >> (64 - width)
        }));
        Ok(filled == wanted)
    }
}
