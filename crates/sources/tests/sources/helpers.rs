//! Payloads, and bit-at-a-time models.

use rngcrush_core::testing::good_word;
use rngcrush_core::{ReadError, Source};
use rngcrush_sources::Order;
use rngcrush_sources::file::{Input, Options};

pub const ORDERS: [Order; 2] = [Order::LowestFirst, Order::HighestFirst];

pub fn numbers(seed: u64, width: u32, count: usize) -> Vec<u64> {
    let number = |i| (u64::from(good_word(seed, 2 * i)) << 32 | u64::from(good_word(seed, 2 * i + 1))) >> (64 - width);
    (0..count as u64).map(number).collect()
}

pub fn bytes(seed: u64, count: usize) -> Vec<u8> {
    numbers(seed, 8, count).into_iter().map(|number| number as u8).collect()
}

/// A stream's bytes, the last padded with zeros, and its number of bits.
pub type Stream = (Vec<u8>, u64);

pub fn whole(bytes: &[u8]) -> Stream {
    (bytes.into(), 8 * bytes.len() as u64)
}

/// `numbers` end to end, as [`Order`] defines it.
pub fn laid(numbers: &[u64], width: u32, order: Order) -> Stream {
    let count = numbers.len() * width as usize;
    let mut bytes = vec![0; count.div_ceil(8)];
    for index in 0..count {
        let (number, place) = (numbers[index / width as usize], index as u32 % width);
        bytes[index / 8] |= match order {
            Order::LowestFirst => (number >> place & 1) << (index % 8),
            Order::HighestFirst => (number >> (width - 1 - place) & 1) << (7 - index % 8),
        } as u8;
    }
    (bytes, count as u64)
}

pub fn drain(mut source: Box<dyn Source>) -> Result<Stream, ReadError> {
    let (mut bytes, mut words) = (Vec::new(), [0; 1001]);
    loop {
        let filled = source.fill(&mut words)?;
        bytes.extend(words[..filled].iter().flat_map(|word| word.to_le_bytes()));
        if filled < words.len() {
            let (last, bits) = source.leftover();
            let count = 8 * bytes.len() as u64 + u64::from(bits);
            bytes.extend(&last.to_le_bytes()[..bits.div_ceil(8) as usize]);
            return Ok((bytes, count));
        }
    }
}

/// Options as the command line spells them.
pub fn options(flags: &str) -> Options {
    let (mut options, words) = (Options::default(), flags.split_whitespace().collect::<Vec<_>>());
    for [flag, value] in words.as_chunks().0 {
        match *flag {
            "--width" => options.width = value.parse().ok(),
            "--modulus" => options.modulus = value.parse().ok(),
            "--bits" => options.bits = value.parse().ok(),
            "--endian" => options.endian = value.parse().ok(),
            "--column" => options.column = Some(value.to_string()),
            "--input-format" => options.format = value.parse().ok(),
            other => panic!("no flag {other}"),
        }
    }
    options
}

/// How a file with this content is read, and its stream; or why it is refused.
pub fn read(content: impl AsRef<[u8]>, flags: &str, order: Order) -> Result<(String, Stream), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let input = Input::open(file.path(), &options(flags), order).map_err(|error| error.cause)?;
    let stream = drain(input.source().unwrap()).expect("faults are found on opening");
    assert_eq!(input.length(), Some(stream.1));
    Ok((input.to_string(), stream))
}

#[track_caller]
pub fn expect(content: impl AsRef<[u8]>, flags: &str, order: Order, form: &str, expected: &Stream) {
    let start = String::from_utf8_lossy(&content.as_ref()[..80.min(content.as_ref().len())]).into_owned();
    let (said, stream) = read(content, flags, order).unwrap_or_else(|error| panic!("{start:?} {flags}: {error}"));
    assert!(said.starts_with(form), "{start:?} {flags} is read as {said}");
    assert!(stream == *expected, "{start:?} {flags}, read as {said}, gives other bits under {order:?}");
}

/// With `mark` between thousands.
pub fn grouped(number: u64, mark: &str) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{}{mark}{:03}", grouped(number / 1000, mark), number % 1000),
    }
}

/// Each number on a line of its own.
pub fn lines<T: Copy>(numbers: &[T], spell: impl Fn(T) -> String) -> String {
    numbers.iter().map(|&number| spell(number) + "\n").collect()
}

#[track_caller]
pub fn refused(content: impl AsRef<[u8]>, flags: &str, phrases: &[&str]) {
    let error = match read(content, flags, Order::HighestFirst) {
        Ok((said, _)) => panic!("read as {said}, and not refused for {phrases:?}"),
        Err(error) => error,
    };
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "no {phrases:?} in: {error}");
}

pub fn with_line(text: &str, number: usize, line: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    lines[number - 1] = line;
    lines.join("\r\n")
}
