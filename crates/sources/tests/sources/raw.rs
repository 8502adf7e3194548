//! Raw bytes.

use rngcrush_core::ReadError;
use rngcrush_sources::Order;
use rngcrush_sources::file::{Input, Options};

use crate::helpers::*;

#[test]
fn random_bytes_are_never_text() {
    let starts: [&[u8]; 6] = [b"", b"\xFF\xFE", b"\xFE\xFF", b"\xEF\xBB\xBF", b"\xFF\xFE1\x000\x00", b"# 01\n"];
    for seed in 0..300 {
        let content = [starts[seed % 6], &bytes(seed as u64, [16, 17, 40, 125, 20_001][seed % 5])].concat();
        expect(&content, "", ORDERS[seed % 2], "raw bytes", &whole(&content));
    }
}

#[test]
fn a_stuck_source_is_read_and_not_refused() {
    let words: [&[u8]; 5] = [b"y\n", b"ABCD", b"\xFF\xFE", b"1\0", b"12.x,;-\""];
    for word in (0..=255).map(|byte| vec![byte]).chain(words.map(Vec::from)) {
        let content = word.repeat(1001);
        let form = if word == b"0" || word == b"1" { "0/1" } else { "raw bytes" };
        let (said, _) = read(&content, "", Order::HighestFirst).unwrap_or_else(|error| panic!("{word:?}: {error}"));
        assert_eq!(said, form.replace("0/1", "0/1 text"), "{word:?}");
    }
    expect("0.5\n".repeat(100), "--width 32", ORDERS[0], "floats", &laid(&[1 << 31; 100], 32, ORDERS[0]));
}

#[test]
fn text_can_be_taken_as_raw_bytes() {
    expect("0110\n", "--input-format raw", Order::LowestFirst, "raw bytes", &whole(b"0110\n"));
}

#[test]
fn both_byte_orders_give_the_same_numbers() {
    for width in [16, 24, 32, 64] {
        let values = numbers(1, width, 5003);
        let little = laid(&values, width, Order::LowestFirst);
        let big = laid(&values, width, Order::HighestFirst).0;
        let kept: Vec<_> = values.iter().map(|value| value >> 3 & 0x7FF).collect();
        for order in ORDERS {
            for (content, endian) in [(&little.0, "little"), (&big, "big")] {
                let flags = format!("--width {width} --endian {endian}");
                expect(content, &flags, order, "raw bytes", &little);
                expect(content, &format!("{flags} --bits 3-13"), order, "raw bytes", &laid(&kept, 11, order));
            }
        }
    }
}

#[test]
fn odd_widths_are_packed_or_padded_as_the_content_shows() {
    for (width, word) in [(1, 8), (12, 16), (15, 32), (24, 32), (31, 32), (63, 64)] {
        let (values, flags) = (numbers(2, width, 4096), format!("--width {width}"));
        let (packed, padded) = (laid(&values, width, Order::LowestFirst), laid(&values, word, Order::LowestFirst).0);
        for order in ORDERS {
            expect(&packed.0, &flags, order, "raw bytes", &packed);
            expect(&padded, &flags, order, "raw bytes", &laid(&values, width, order));
        }
    }
    let mut late_start = vec![0; 20_000];
    late_start.extend(bytes(2, 3001));
    expect(&late_start, "--width 12", Order::LowestFirst, "raw bytes, 12-bit numbers packed", &whole(&late_start));
    // A stated machine word is taken at its word, so that dead bits in it are found.
    let half_dead = laid(&numbers(3, 32, 100), 64, Order::LowestFirst);
    expect(&half_dead.0, "--width 32", Order::LowestFirst, "raw bytes", &half_dead);
}

#[test]
fn a_file_forks_and_has_the_hash_of_its_bytes() {
    let (file, content) = (tempfile::NamedTempFile::new().unwrap(), bytes(4, 50_003));
    let open = || Input::open(file.path(), &Options::default(), Order::LowestFirst).unwrap();
    std::fs::write(&file, &content).unwrap();
    let input = open();
    let mut source = input.source().unwrap();
    source.skip(10_000).unwrap();
    assert_eq!(drain(source.fork().unwrap()), Ok(whole(&content[40_000..])));
    assert_eq!([source.skip(2501), source.skip(2500)], [Err(ReadError::Ended), Ok(())]);

    let source = input.source().unwrap();
    std::fs::write(&file, &content[..100]).unwrap();
    assert!(matches!(drain(source), Err(ReadError::Broken(cause)) if cause.contains("became shorter")));

    std::fs::write(&file, "a".repeat(1_000_000)).unwrap();
    assert!(input.source().err().unwrap().cause.contains("has changed"));
    // FIPS 180-2, appendix B.3.
    assert_eq!(open().sha256(), Some("cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"));
}
