//! Keys and nonces: numbers that are wider than 64 bits, or lie below a modulus.

use dashu_int::UBig;
use rngcrush_sources::Order::LowestFirst;

use crate::helpers::*;

/// More than one block of raw numbers.
const COUNT: usize = 1100;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn every_form_gives_the_same_limbs() {
    let little = bytes(1, 12 * COUNT);
    let limbs: Vec<_> = little.chunks(12).flat_map(|number| [number, &[0; 4]].concat()).collect();
    let big: Vec<_> = little.chunks(12).flat_map(|number| number.iter().rev().copied()).collect();
    let keys: Vec<_> = little.chunks(12).map(UBig::from_le_bytes).collect();
    let listed = |spell: fn(&UBig) -> String| lines(&Vec::from_iter(&keys), spell).into_bytes();
    let wrapped = |bytes: &[u8]| lines(&Vec::from_iter(bytes.chunks(5)), hex).into_bytes();
    for (content, flags, said) in [
        (little.clone(), "", "raw bytes, little-endian numbers of 12 bytes, each below 2^96"),
        (big.clone(), "--endian big", "raw bytes, big-endian numbers of 12 bytes, each below 2^96"),
        (wrapped(&little), "--input-format hex", "hex bytes, little-endian"),
        (wrapped(&big), "--endian big", "hex bytes, big-endian"),
        (listed(|key| key.to_string()), "", "decimal integers, each below 2^96"),
        (listed(|key| format!("{key:024x}")), "", "hex words"),
        (listed(|key| format!("{key:#x}")), "", "hex words"),
        (listed(|key| format!("{key:096b}")), "", "binary numbers"),
        (listed(|key| format!("{key:#b}")), "", "binary numbers"),
        (listed(|key| format!("ok,{key}")), "--column 2", "decimal integers, each below 2^96, column 2"),
    ] {
        expect(content, &format!("--width 96 {flags}"), LowestFirst, said, &whole(&limbs));
    }
}

#[test]
fn short_numbers_of_zeros_and_ones_are_decimal_unless_stated() {
    let read = |text, flags: &str, values: &[u64]| {
        expect(text, &format!("--modulus 2^61-1 {flags}"), LowestFirst, "", &laid(values, 64, LowestFirst));
    };
    read("1000000000000000\n1000000000000011\n", "", &[1_000_000_000_000_000, 1_000_000_000_000_011]);
    read("1000000000000000\n1000000000000011\n", "--input-format bits", &[0x8000, 0x8003]);
    read("10000000000000000\n10000000000000011\n", "", &[0x10000, 0x10003]);
}

#[test]
fn a_number_that_is_out_of_range_or_damaged_is_named() {
    refused("17\n251\n3\n", "--modulus 251", &["line 2 has 0xfb, of 8 bits, which is not below 251"]);
    refused("17\n-4\n3\n", "--modulus 251", &["line 2 has `-4`, which is not an unsigned decimal integer"]);
    refused(format!("0x1\n0x{}\n", "f".repeat(256)), "--width 96", &[&format!("has 0x{}, of 1024", "f".repeat(256))]);
    refused(format!("0x1\n0x{}\n", "f".repeat(257)), "--width 96", &["fff...`, of 1028 bits"]);
    let mut raw: Vec<_> = bytes(2, 2000).iter().map(|byte| byte % 251).collect();
    raw[1500] = 252;
    refused(raw, "--modulus 251", &["entry 1501 has 0xfc"]);
    refused(bytes(3, 12 * COUNT + 5), "--width 96", &["ends 5 bytes into a number of 12"]);
    refused(hex(&bytes(3, 29)), "--width 96 --endian big", &["ends 5 bytes into a number of 12"]);
    refused(hex(&bytes(3, 24)) + "a", "--width 96 --endian big", &["not pairs of hex digits"]);
}

#[test]
fn what_could_be_numbers_or_bytes_must_be_stated() {
    let rows = |length| lines(&Vec::from_iter(bytes(4, 132).chunks(length)), hex);
    refused(rows(11), "--width 96", &["22 hex digits, where a number has 24", "words", "--input-format hex"]);
    let last_is_short = lines(&Vec::from_iter(bytes(4, 36).chunks(8)), hex);
    refused(last_is_short, "--width 96", &["16 hex digits"]);
    refused("0.25\n0.5\n", "--modulus 251", &["floats"]);
    refused("17\n45\n", "--modulus 251 --endian big", &["--endian is for bytes, but these are decimal integers"]);
}
