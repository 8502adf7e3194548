//! What an opened file or pipe says of itself.

use rngcrush_sources::Order::{HighestFirst, LowestFirst};
use rngcrush_sources::file::{Form, Input};

use crate::helpers::*;

#[test]
fn the_reading_is_described_in_full() {
    let values = numbers(1, 12, 100);
    let (raw, padded) = (bytes(1, 600), laid(&values, 16, HighestFirst).0);
    let listed = |spell: fn(u64) -> String| lines(&values, spell).into_bytes();
    let titled = [b"Board 3\n\n", &listed(|value| (value as i64 - 2048).to_string())[..]].concat();
    for (content, flags, said) in [
        (&raw, "--width 32", "raw bytes, little-endian numbers of 32 bits"),
        (&raw, "--width 16 --endian big --bits 2-9", "raw bytes, big-endian numbers of 16 bits, bits 2-9 of each"),
        (&raw, "--width 12", "raw bytes, 12-bit numbers packed end to end"),
        (&padded, "--width 12 --endian big", "raw bytes, 12-bit numbers in big-endian words of 16 bits"),
        (
            &listed(|value| value.to_string()),
            "--width 12 --bits 1-11",
            "decimal integers, 12 bits each, bits 1-11 kept",
        ),
        (&titled, "--width 12", "decimal integers, signed, 12 bits each, from line 3"),
        (
            &listed(|value| grouped(value, "'")),
            "--width 12",
            "decimal integers, 12 bits each, with `'` between thousands",
        ),
        (
            &listed(|value| format!("a;0,{value:04}")),
            "--width 2 --column 2",
            "floats, 2 bits each, column 2, with decimal commas",
        ),
        (&listed(|value| format!("{value:#014b}")), "", "binary numbers, 12 bits each"),
        (&listed(|value| format!("{value:#018x}")), "", "hex words, 64 bits each"),
    ] {
        assert_eq!(read(content, flags, LowestFirst).unwrap().0, said);
    }
}

#[test]
fn a_file_has_a_name_a_form_a_width_and_an_order() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let open = |content: &[u8], flags| {
        std::fs::write(&file, content).unwrap();
        let input = Input::open(file.path(), &options(flags), HighestFirst).unwrap();
        assert!(input.name() == file.path().to_str().unwrap() && !input.is_read_once());
        (input.form(), input.width(), input.order())
    };
    assert_eq!(open(b"17\n45\n", "--width 12 --bits 0-6"), (Form::Integers, Some(7), HighestFirst));
    assert_eq!(open(&bytes(2, 64), ""), (Form::Raw, None, LowestFirst));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_once_and_hashed_at_its_end() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let (reader, mut writer) = std::io::pipe().unwrap();
    let feeder = std::thread::spawn(move || writer.write_all(&[b'a'; 1_000_000]));
    let path = format!("/dev/fd/{}", reader.as_raw_fd());
    let input = Input::open(path.as_ref(), &options(""), LowestFirst).unwrap();
    assert_eq!((input.is_read_once(), input.length(), input.sha256()), (true, None, None));
    assert!(drain(input.source().unwrap()) == Ok(whole(&[b'a'; 1_000_000])));
    // FIPS 180-2, appendix B.3.
    assert_eq!(input.sha256(), Some("cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"));
    assert!(input.source().is_err_and(|error| error.cause.contains("only once")));
    feeder.join().unwrap().unwrap();
}
