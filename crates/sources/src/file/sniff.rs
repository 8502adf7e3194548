//! Tells text from raw bytes.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Formats whose bytes are not the data, yet may look random enough to pass. Random bytes begin like one of them with
/// probability 1e-9.
const CONTAINERS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it or save it as CSV"),
    (b"\xD0\xCF\x11\xE0\xA1\xB1", "a workbook; save it as CSV"),
    (b"\x1F\x8B\x08\x00", "gzip data; unpack it"),
    (b"\x1F\x8B\x08\x08", "gzip data; unpack it"),
    (b"\xFD7zXZ\0", "xz data; unpack it"),
    (b"\x28\xB5\x2F\xFD", "zstd data; unpack it"),
    (b"\x93NUMPY", "a NumPy array with its header; save it with tofile"),
];

/// The text of `reader` in UTF-8, whichever encoding its byte-order mark names.
pub fn utf8(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Whether a file that begins with `head` is text. The error is for what is neither text nor plain bytes.
///
/// Only the characters count, never a byte-order mark. A random byte is a character of numbers one time in eight,
/// printable three times in eight and a control character one time in nine, so 16 or more random bytes are taken for
/// text with probability below 1e-9.
pub fn is_text(head: &[u8]) -> Result<bool, String> {
    let refuse = |what| Err(format!("it is {what}, or give --input-format raw to test its bytes as they are"));
    if let Some((_, what)) = CONTAINERS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return refuse(*what);
    }
    if is_stuck(head) {
        return Ok(false);
    }
    let text = decoded(head);
    let (numeric, printable) = (share(&text, is_numeric), share(&text, is_printable));
    let is_text = match text.len() {
        0..32 => numeric == 1.0,
        32..64 => numeric >= 0.75 || printable >= 0.95,
        _ => numeric >= 0.75 || printable >= 0.95 || (numeric >= 0.45 && may_be_text(head)),
    };
    let unpadded: Vec<_> = text.iter().copied().filter(|&byte| byte != 0).collect();
    if !is_text && unpadded.len() >= 64.max(text.len() / 4) && share(&unpadded, is_numeric) >= 0.95 {
        return refuse("text in UTF-32, or in UTF-16 without a byte-order mark; save it as UTF-8");
    }
    Ok(is_text)
}

/// Whether `head` is free of control characters, as a table in any script is.
pub fn may_be_text(head: &[u8]) -> bool {
    share(&decoded(head), |byte| is_printable(byte) || !byte.is_ascii()) >= 0.99
}

fn decoded(head: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    utf8(head).read_to_end(&mut text).expect("reading from memory cannot fail");
    text
}

/// Whether `head` repeats a word that may happen to be printable. Such a stream must fail rather than be refused, and
/// it fails as raw bytes. Lines of digits, empty rows and 0/1 text are left to be read as what they spell.
fn is_stuck(head: &[u8]) -> bool {
    let repeats = head.len() >= 32 && (1..=8).any(|period| head[period..] == head[..head.len() - period]);
    let is_bits = head.iter().all(|byte| b"01".contains(byte));
    let is_empty_rows = head.iter().all(|byte| b" \t\r\n,;\"".contains(byte)) && head.iter().any(|&byte| byte != b'\n');
    let has_rows = head.iter().any(u8::is_ascii_digit) || is_empty_rows;
    let is_lines = has_rows && head.contains(&b'\n') && share(head, is_numeric) == 1.0;
    repeats && !is_bits && !is_lines
}

fn is_numeric(byte: u8) -> bool {
    byte.is_ascii_hexdigit() || b" \t\r\n,;.-x\"".contains(&byte)
}

fn is_printable(byte: u8) -> bool {
    byte.is_ascii_graphic() || byte.is_ascii_whitespace()
}

fn share(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> f64 {
    if bytes.is_empty() {
        return 1.0;
    }
    bytes.iter().filter(|&&byte| is_counted(byte)).count() as f64 / bytes.len() as f64
}
