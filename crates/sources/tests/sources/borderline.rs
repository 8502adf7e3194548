//! Texts on either side of the rules that tell one form from another.

use rngcrush_sources::Order::{HighestFirst, LowestFirst};

use crate::helpers::*;

#[track_caller]
fn gives(text: impl AsRef<[u8]>, flags: &str, form: &str, values: &[u64], width: u32) {
    expect(text, flags, LowestFirst, form, &laid(values, width, LowestFirst));
}

#[test]
fn a_stated_form_joins_digits_that_would_be_refused_or_listed() {
    expect("101\n1\n1111\n", "--input-format bits", HighestFirst, "0/1", &whole(&[0xBF]));
    expect("a\nbc\nd\n", "--input-format hex", HighestFirst, "hex bytes", &whole(&[0xAB, 0xCD]));
}

#[test]
fn digits_of_whole_bytes_or_single_bits_are_no_list() {
    gives("ab12\ncd34\n", "--width 16", "hex bytes", &[0x12AB, 0x34CD], 16);
    expect("1\n0\n1\n1\n0\n0\n0\n0\n", "--width 1", HighestFirst, "0/1", &whole(&[0xB0]));
    expect("ab\ncd\nef\n", "--width 12", LowestFirst, "hex bytes", &whole(&[0xAB, 0xCD, 0xEF]));
}

#[test]
fn lines_of_several_lengths_are_joined_unless_zeros_seem_lost() {
    expect("0110\n01\n10\n0000\n1111\n", "", HighestFirst, "0/1", &whole(&[0x66, 0x0F]));
    expect("abcd\nef\n12ab\n", "", HighestFirst, "hex bytes", &whole(&[0xAB, 0xCD, 0xEF, 0x12, 0xAB]));
    expect("0abcd\nef1\nab\n", "", HighestFirst, "hex bytes", &whole(&[0x0A, 0xBC, 0xDE, 0xF1, 0xAB]));
    expect("0a-bc-de\n0f-ab\ncd\n", "", HighestFirst, "hex", &whole(&[0x0A, 0xBC, 0xDE, 0x0F, 0xAB, 0xCD]));
    let long = format!("{}\nabc\nd\n", "0a".repeat(9));
    expect(long, "", HighestFirst, "hex bytes", &whole(&[&[0x0A; 9][..], &[0xAB, 0xCD]].concat()));
    refused("110\n0\n101\n111\n", "", &["line 2 has 1 digits where others have 3", "binary --width 3"]);
    refused("0a0b0c\nabc\nabcdef\n", "", &["line 2 has 3 digits where others have 6", "words --width 24"]);
}

#[test]
fn a_list_is_signed_if_more_than_a_tenth_is_negative() {
    let list = |positive: usize| format!("{}-3\n", "25\n".repeat(positive));
    gives(list(8), "--width 8", "decimal integers, signed", &[25, 25, 25, 25, 25, 25, 25, 25, 253], 8);
    refused(list(9), "--width 8", &["line 10 is negative"]);
    gives(
        "-12345678\n-123456789\n-9\n",
        "--width 32",
        "decimal",
        &[-12_345_678i32, -123_456_789, -9].map(|value| u64::from(value as u32)),
        32,
    );
    gives("-128\n127\n-1\n", "--width 8", "decimal", &[128, 127, 255], 8);
    gives("-0x80\n0x7f\n-0x01\n-0x02\n", "--width 8", "hex words", &[128, 127, 255, 254], 8);
    refused("-5\n128\n", "--width 8", &["line 2 does not fit 8 bits: `128` needs --width 9"]);
    refused("0x12\n0x10000000000000034\n", "--width 64", &["line 2 does not fit 64 bits"]);
    refused("-129\n5\n", "--width 8", &["line 1 does not fit 8 bits"]);
}

#[test]
fn digits_give_a_width_only_in_binary_and_hex_of_up_to_64_bits() {
    refused("234\n567\n", "", &["line 2 has a number of 10 bits"]);
    refused("0x00000000000000012\n0x00000000000000034\n", "", &["line 2 has a number of 6 bits"]);
}

#[test]
fn brackets_around_rows_are_no_minus_sign() {
    gives("(23, 45, 67)\n".repeat(5), "--width 8", "decimal", &[23, 45, 67].repeat(5), 8);
}

#[test]
fn integers_are_rounded_only_if_nearly_all_end_in_zeros() {
    let list = |round: usize, others: usize| "2e3\n".repeat(round) + &"2.001e3\n".repeat(others);
    for (round, others, is_read) in [(15, 0, true), (16, 0, false), (18, 2, false), (18, 3, true)] {
        assert_eq!(read(list(round, others), "--width 12", LowestFirst).is_ok(), is_read, "{round} {others}");
    }
    gives("9.9e2\n".repeat(20), "--width 12", "decimal", &[990; 20], 12);
    gives("25000\n".repeat(20), "--width 16", "decimal", &[25000; 20], 16);
    gives("9007199254740991.0\n23\n", "--width 64", "decimal", &[(1 << 53) - 1, 23], 64);
    refused("23\n9007199254740992.0\n", "--width 64", &["line 2 ", "rounded"]);
}

#[test]
fn a_stray_cell_is_a_fault_of_the_form_that_the_others_have() {
    let values = numbers(1, 8, 200);
    for (spell, stray, complaint) in [
        ((|value| format!("{value:#04x}")) as fn(u64) -> String, "0x1.5", "not a hex number"),
        (|value| format!("{value:#010b}"), "0b102", "not a binary number"),
        (|value| format!("{value:#010b}"), "0b200", "not a binary number"),
        (|value| value.to_string(), "0x1f", "not an integer"),
        (|value| value.to_string(), "0b11", "not an integer"),
        (|value| value.to_string(), "abcd", "not an integer"),
        (|value| format!("{value:08b}"), "01100110x", "not 0 or 1"),
        (|value| format!("{value:08b}"), "0110-110", "not 0 or 1"),
    ] {
        refused(with_line(&lines(&values, spell), 100, stray), "--width 8", &["line 100 has `", complaint]);
    }
}

#[test]
fn a_first_line_is_damaged_data_if_nearly_all_of_it_is_digits() {
    let (list, flags) = ("234567\n".repeat(9), "--width 32");
    for title in ["2024-01-05", "u32", "32b", "run 123456", "123456xy"] {
        gives(format!("{title}\n{list}"), flags, "decimal", &[234_567; 9], 32);
    }
    for damaged in ["1234567x", "x1234567", "12345678901234567xyz", "NULL", "#REF!"] {
        refused(format!("{damaged}\n{list}"), flags, &[&format!("line 1 has `{damaged}`")]);
    }
    gives("0b00110\n0b10011\n", "", "binary", &[6, 19], 5);
    refused(format!("0b2xy\n{}", "0b10011\n".repeat(20)), "", &["line 1 has `0b2xy`"]);
    refused("abcdefax\nabcdef01\nabcdef02\n", "", &["line 1 has `x`"]);
}

#[test]
fn a_short_text_with_a_title_is_text() {
    let title = "Output of the noisy ring, left to itself";
    gives(format!("{title}\n23\n45\n"), "--width 8", "decimal", &[23, 45], 8);
    let list = "23, 45, 67, 89, 23, 45, 67, 89\n";
    gives(format!("\u{b5}\u{b5}V\n{list}"), "--width 8", "decimal", &[23, 45, 67, 89, 23, 45, 67, 89], 8);
}

#[test]
fn a_mark_between_thousands_needs_groups_of_three() {
    gives("1,234\n0\n56\n".repeat(2), "--width 16", "decimal", &[1234, 0, 56].repeat(2), 16);
    gives("567\n-1,234\n", "--width 16", "decimal", &[567, 65536 - 1234], 16);
    gives("12.000\n34.000\n", "--width 16", "decimal", &[12, 34], 16);
    gives("1234,567\n", "--width 16", "decimal", &[1234, 567], 16);
    gives("12,3456\n", "--width 16", "decimal", &[12, 3456], 16);
    gives("012,345\n", "--width 16", "decimal", &[12, 345], 16);
    let list = lines(&numbers(2, 24, 400), |value| grouped(value, ","));
    refused(with_line(&list, 300, "12,34"), "--width 24", &["line 300 has `12,34`"]);
    assert!(read(with_line(&list, 300, "1234"), "--width 24", LowestFirst).is_ok_and(|read| read.1.1 == 400 * 24));
}

#[test]
fn a_zero_before_a_comma_begins_a_fraction_unless_integers_could_follow() {
    let leading = |fractions: &[f64]| fractions.iter().map(|fraction| (fraction * 16.0) as u64).collect::<Vec<_>>();
    let fractions: Vec<_> = numbers(3, 40, 900).iter().map(|value| (100_001 + value % 899_999) as f64 / 1e6).collect();
    let spelled = |fractions: &[f64]| lines(fractions, |fraction| format!("{fraction:.6}").replace('.', ","));
    gives(spelled(&fractions[..100]), "--width 4", "floats", &leading(&fractions[..100]), 4);
    gives(spelled(&fractions), "--width 4 --input-format floats", "floats", &leading(&fractions), 4);
    refused(spelled(&fractions) + "0,0\n", "--width 4", &["column 1 never changes"]);
    let mut with_small = fractions.clone();
    with_small[800] = 0.012_345;
    gives(spelled(&with_small), "--width 4", "floats", &leading(&with_small), 4);
    let scientific = lines(&fractions, |fraction| format!("{fraction:.5e}").replace('.', ","));
    gives(scientific, "--width 4", "floats", &leading(&fractions), 4);
    gives("0,25\n3,45\n6,78\n9,32\n0,25\n", "--width 8", "decimal", &[0, 25, 3, 45, 6, 78, 9, 32, 0, 25], 8);
}

#[test]
fn printed_digits_bound_the_width_of_floats() {
    let fractions: Vec<_> = numbers(4, 53, 3000).iter().map(|&value| value as f64 / 2f64.powi(53) * 0.999).collect();
    let four = |count: usize| lines(&fractions[..count], |fraction| format!("{fraction:.4}"));
    refused(four(50), "--width 14", &["4 decimal digits carry at most 13 bits, not 14; give --width 5 or less"]);
    refused(four(50), "", &["floats need --width", "--width 5 or less"]);
    let scientific = lines(&fractions[..50], |fraction| format!("{fraction:.3e}"));
    refused(scientific, "--width 14", &["4 decimal digits"]);
    // 10^4 values fall r = 1.22 to each of 2^13 cells, and the pattern has 512 of them: 4 r^2 × 2 √1024 is 381.5.
    assert!(read(four(381), "--width 13", LowestFirst).is_ok());
    refused(four(382), "--width 13", &["for 382 values or more; give --width 5"]);
    // It prints as less than 1, but is nearer to 1 than to any 16th.
    gives("0.5\n".repeat(40_000) + "0.99\n", "--width 4", "floats", &[vec![8; 40_000], vec![15]].concat(), 4);
    gives("0.75\n0.75\n", "--width 53", "floats", &[3 << 51; 2], 53);
    refused("0.75\n0.75\n", "--width 54", &["not 54"]);
}

#[test]
fn dieharders_header_gives_the_form_and_the_width() {
    for (kind, list) in [("u", "200\n17\n"), ("X", "C8\n11\n"), ("b", "11001000\n10001\n")] {
        gives(format!("Type: {kind}\nnumbit: 8\n{list}"), "--input-format dieharder", "dieharder", &[200, 17], 8);
    }
    gives("type: f\nnumbit: 2\n0.7812\n0.0664\n", "", "dieharder", &[3, 0], 2);
    gives("type: d\ncount: 3\nnumbit: 8\n200\n27\n", "--input-format integers --width 9", "decimal", &[200, 27], 9);
    refused("200\n27\n", "--input-format dieharder", &["`numbit:` lines are missing"]);
    refused("type: o\nnumbit: 8\n200\n27\n34\n45\n56\n", "", &["`o` for type"]);
    refused("type: d\nnumbit: 65\n200\n27\n34\n45\n56\n", "", &["`65` for numbit"]);
}
