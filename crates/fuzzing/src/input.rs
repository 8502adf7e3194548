//! The forms of input.

use rngcrush_sources::Order;
use rngcrush_sources::file::{Input, Options};

/// Enough for three of the reader's chunks.
const LONG: usize = 300_000;

/// Reads what follows the first line of `bytes`, with the options that the words of that line stand for.
///
/// | word | meaning |
/// |---|---|
/// | `12`, `0-7`, `big`, `hex` | `--width`, `--bits`, `--endian`, `--input-format` |
/// | `@value`, `%251` | `--column`, `--modulus` |
/// | `top` | read from each number's top bit |
/// | `long` | repeat the later half of the content, until it spans several chunks |
pub fn input(bytes: &[u8]) -> bool {
    let (words, content) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let (mut options, mut order, mut content) = (Options::default(), Order::LowestFirst, content.to_vec());
    for word in String::from_utf8_lossy(words).split_whitespace() {
        options.width = word.parse().ok().or(options.width);
        options.bits = word.parse().ok().filter(|_| word.contains('-')).or(options.bits);
        options.endian = word.parse().ok().or(options.endian);
        options.format = word.parse().ok().or(options.format);
        options.column = word.strip_prefix('@').map(String::from).or(options.column);
        options.modulus = word.strip_prefix('%').and_then(|modulus| modulus.parse().ok()).or(options.modulus);
        if word == "top" {
            order = Order::HighestFirst;
        } else if word == "long" && (1..LONG).contains(&content.len()) {
            let later = later_half(&content);
            content.extend(later.repeat(LONG / later.len()));
        }
    }
    let file = crate::file_of(&content, "input", "");
    match Input::open(file.path(), &options, order) {
        Ok(input) => {
            assert_eq!(input.length(), Some(bits_of(&input)), "a file gives the bits that it promised");
            assert!(input.sha256().is_some(), "an accepted file was read to its end");
            true
        }
        Err(refusal) => {
            assert!((1..4000).contains(&refusal.cause.len()), "a refusal is short: {refusal}");
            false
        }
    }
}

/// From the start of a line, if there is one to start from.
fn later_half(content: &[u8]) -> &[u8] {
    let middle = content.len() / 2;
    &content[content[..middle].iter().rposition(|&byte| byte == b'\n').map_or(middle, |end| end + 1)..]
}

fn bits_of(input: &Input) -> u64 {
    let (mut source, mut words, mut bits) = (input.source().expect("it opens again"), [0; 1001], 0);
    loop {
        let filled = source.fill(&mut words).expect("faults are found on opening");
        bits += 32 * filled as u64;
        if filled < words.len() {
            return bits + u64::from(source.leftover().1);
        }
    }
}
