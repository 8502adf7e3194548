//! Lines that are longer than the reader's chunks.

use rngcrush_sources::Order::LowestFirst;

use crate::helpers::*;

fn joined(values: &[u64], spell: fn(u64) -> String) -> String {
    values.iter().map(|&value| spell(value)).collect()
}

#[test]
fn a_list_on_one_line_is_never_cut_within_a_number() {
    let values = numbers(1, 19, 60_000);
    let expected = laid(&values, 19, LowestFirst);
    let spellings: [fn(u64) -> String; 8] = [
        |value| format!("{value}|"),
        |value| format!("{value},"),
        |value| format!("{value} "),
        |value| format!("({value})"),
        |value| format!("{{{value}}}"),
        |value| format!("'{value}'"),
        |value| format!("{};", grouped(value, " ")),
        |value| format!("{}|", grouped(value, ",")),
    ];
    for spell in spellings {
        expect(joined(&values, spell), "--width 19", LowestFirst, "decimal", &expected);
    }
}

#[test]
fn a_long_comment_is_a_comment_to_its_end() {
    let values = numbers(2, 12, 40_000);
    let (half, comment) = (lines(&values, |value| value.to_string()), joined(&values, |value| format!("{value} ")));
    let expected = laid(&values.repeat(2), 12, LowestFirst);
    expect(format!("{half}# {}\n{half}", comment.repeat(2)), "--width 12", LowestFirst, "decimal", &expected);
}

#[test]
fn a_mark_within_a_line_is_no_comment_even_where_a_chunk_begins() {
    // The first chunk ends with the last space before its last byte.
    let text = format!("45 {}#4 17 17", "17 ".repeat((1 << 17) / 3 - 1));
    assert!(read(text, "--width 12", LowestFirst).unwrap_err().contains("line 1 has `#4`"));
}

#[test]
fn a_wide_table_gives_its_column() {
    let values = numbers(3, 32, 12);
    let names: String = (0..16_384).map(|column| format!("sensor {column},")).collect();
    let rows = lines(&values, |value| format!("{}{value}", "123456789,".repeat(16_384)));
    let expected = laid(&values, 32, LowestFirst);
    expect(format!("{names}value\n{rows}"), "--width 32 --column value", LowestFirst, "decimal", &expected);
    let refusal = read(format!("{names}value\n{rows}"), "--column volts", LowestFirst).unwrap_err();
    assert!(refusal.ends_with("sensor 19, and 16365 more"), "{refusal}");
}

#[test]
fn one_long_row_among_short_ones_is_one_row() {
    let values = numbers(4, 12, 30_000);
    let rows = lines(&values, |value| format!("{value};ok"));
    let text = format!("value;note\n{rows}7;{}\n{rows}", "8 ".repeat(200_000));
    let expected = laid(&[&values[..], &[7], &values].concat(), 12, LowestFirst);
    expect(text, "--width 12 --column value", LowestFirst, "decimal", &expected);
}

#[test]
fn wide_numbers_may_be_spelled_on_one_line() {
    let payload = bytes(5, 32 * 5000);
    let digits: String = payload.iter().map(|byte| format!("{byte:02x}")).collect();
    for title in ["", "#\n", "##\n"] {
        expect(format!("{title}{digits}"), "--width 256 --input-format hex", LowestFirst, "hex", &whole(&payload));
    }
}

#[test]
fn what_cannot_be_told_from_one_chunk_is_refused() {
    let list = "17\n".repeat(50_000);
    refused(format!("{list}{}\n", "0".repeat(200_000)), "--width 12", &["line 50001 has a number of 64 KiB or more"]);
    refused(format!("{}{list}", "# a note\n".repeat(20_000)), "--width 12", &["its first 64 KiB are empty of data"]);
}

#[test]
fn a_line_end_of_two_bytes_counts_once_wherever_a_chunk_ends() {
    for shift in 0..4 {
        let text = format!("{}{}x\r\n", " ".repeat(shift), "17\r\n".repeat(40_000));
        refused(text, "--width 12", &["line 40001 has `x`"]);
    }
}
