//! What a user can say about a file, and how it is spelled.

use rngcrush_sources::amount;
use rngcrush_sources::file::{BitRange, Endian, Form, Modulus};

use crate::helpers::options;

#[test]
fn an_amount_takes_exact_spellings_and_nothing_else() {
    assert_eq!(["1000000", "1_000_000", "1e6", "10E5", "10^6", "0xf4240"].map(amount::parse), [Ok(1_000_000); 6]);
    assert_eq!(["0x1e6", "2^63"].map(amount::parse), [Ok(486), Ok(1 << 63)]);
    for wrong in ["", "-1", "1.5e3", "1e-3", "e6", "2^64", "2e19", "1,000", "0x", "18446744073709551616"] {
        assert!(amount::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_modulus_is_read_in_every_form_and_written_in_the_shortest() {
    let modulus = |text: &str| Modulus::try_from(text.to_string());
    for text in ["251", "0xFB", "2^8-5", "2^7 + 0x7b"] {
        assert_eq!(String::from(modulus(text).unwrap()), "251");
    }
    for (text, width, stride) in [("2", 1, 8), ("256", 8, 8), ("2^64", 64, 8), ("0x10000000000000001", 65, 16)] {
        let modulus = modulus(text).unwrap();
        assert_eq!((modulus.to_string().as_str(), modulus.width(), modulus.stride()), (text, width, stride));
    }
    assert_eq!(modulus("2^1024").unwrap().stride(), 128);
    for text in ["", "1", "-7", "fb", "2^1024+1", "2^3-9", "2^", "2^99999999999"] {
        assert!(modulus(text).is_err(), "{text}");
    }
}

#[test]
fn forms_byte_orders_and_ranges_of_bits_have_their_names() {
    for name in ["raw", "bits", "hex", "integers", "words", "binary", "floats", "dieharder"] {
        assert_eq!(name.to_uppercase().parse().map(Form::name), Ok(name));
    }
    assert!("csv".parse::<Form>().unwrap_err().contains("raw, bits, hex"));
    assert_eq!(["LE", "Big", "middle"].map(|name| name.parse().ok()), [Some(Endian::Little), Some(Endian::Big), None]);
    let range = |text: &str| text.parse().ok().map(|range: BitRange| range.to_string());
    assert_eq!(["0 - 63", "5"].map(range), [Some("0-63".into()), Some("5-5".into())]);
    assert_eq!(["0-64", "9-8", "-3", "low"].map(range), [const { None }; 4]);
}

#[test]
fn options_are_checked_against_each_other() {
    for (flags, kept) in [
        ("", None),
        ("--width 64", Some(64)),
        ("--width 64 --bits 3-13", Some(11)),
        ("--width 8 --bits 7", Some(1)),
        ("--width 65", None),
        ("--width 1024", None),
        ("--width 8 --modulus 256", None),
    ] {
        assert_eq!((options(flags).check(), options(flags).kept_width()), (Ok(()), kept), "{flags}");
    }
    for (flags, complaint) in [
        ("--width 0", "from 1 to 64"),
        ("--width 1025", "to 1024"),
        ("--width 8 --modulus 257", "do not fit --width 8"),
        ("--width 65 --bits 0-7", "up to 64 bits"),
        ("--modulus 251 --bits 0-7", "without --modulus"),
        ("--width 8 --bits 0-8", "--bits 0-8 is outside numbers of 8 bits, which have bits 0-7"),
    ] {
        assert!(options(flags).check().is_err_and(|error| error.contains(complaint)), "{flags}");
    }
}
