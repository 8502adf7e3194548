//! Finding one column among titles, headers, units and ragged rows.

use rngcrush_sources::Order::LowestFirst;

use crate::helpers::*;

const BY_NAME: &str = "--width 12 --column value";
const SECOND: &str = "--width 12 --column 2";

fn values() -> Vec<u64> {
    numbers(1, 12, 60)
}

fn rows(row: impl Fn(usize, u64) -> String) -> String {
    values().into_iter().enumerate().map(|(index, value)| row(index, value) + "\n").collect()
}

/// The text gives all the values, and the first of them is said to be on this line.
#[track_caller]
fn gives_values(text: String, flags: &str, line: usize) {
    let (said, stream) = read(text, flags, LowestFirst).unwrap();
    assert!(stream == laid(&values(), 12, LowestFirst), "{said}");
    assert!(said.ends_with(&format!("from line {line}")), "{said}");
}

#[test]
fn what_stands_above_the_rows_is_passed_over() {
    let (table, alone) = (rows(|time, value| format!("{time};{value}")), rows(|_, value| value.to_string()));
    for (above, line) in [
        ("time;value\n", 2),
        ("value\ntime;value\n", 3),
        ("time;value\ns;mV\n", 3),
        ("time;value\n[s];[mV]\nclock;probe\n", 4),
        ("time;value\n# 3;4\n", 3),
        ("// time;value\n", 2),
        ("Board;3\n;;\ntime;value\n-;(mV)\n", 5),
    ] {
        gives_values(format!("{above}{table}"), BY_NAME, line);
        gives_values(format!("{above}{table}"), SECOND, line);
    }
    for (above, line) in [("a\nb\nvalue\n", 4), ("a\nb\nvalue\n[mV]\n", 5), ("value\n(mV)\n", 3), ("value\n-\n", 3)] {
        gives_values(format!("{above}{alone}"), BY_NAME, line);
    }
    gives_values(format!("Board 3\n# 1;2\n{table}"), SECOND, 3);
}

#[test]
fn a_damaged_first_row_is_not_taken_for_units() {
    let table = rows(|time, value| format!("{time};{value}"));
    refused(format!("a\nb\ntime;value\n0;oops\n{table}"), BY_NAME, &["line 4 has `oops`"]);
    refused(format!("a\nb\ntime;value\n-.5;oops\n{table}"), SECOND, &["line 4 has `oops`"]);
    refused(format!("a\nb\ntime;value\ns;mV\nx;y\nz;w\n{table}"), BY_NAME, &["line 6 has `w`"]);
    refused(format!("value\noops\n{}", rows(|_, value| value.to_string())), BY_NAME, &["line 2 has `oops`"]);
}

#[test]
fn a_first_row_of_hex_letters_is_data() {
    let payload = [&[0xAB][..], &bytes(2, 99)].concat();
    let table = lines(&payload, |byte| format!("x;{byte:02x}"));
    for (text, flags) in [(format!("state;byte\n{table}"), "--column byte"), (format!("Noise\n{table}"), "--column 2")]
    {
        expect(text, flags, LowestFirst, "hex bytes", &whole(&payload));
    }
}

#[test]
fn a_row_may_lack_or_add_empty_fields_at_its_end() {
    let table = rows(|index, value| format!("{index};{value}{}", [";ok", ";ok", ";ok", "", ";ok;;"][index % 5]));
    gives_values(format!("time;value;note\n{table}"), BY_NAME, 2);
}

#[test]
fn spaces_and_tabs_separate_together() {
    let table = rows(|time, value| format!("  {time}{}{value}  ok", if time % 7 == 1 { "\t" } else { " " }));
    gives_values(format!("time\tvalue note\n{table}"), BY_NAME, 2);
    gives_values(format!("time in s  value note\n{table}"), SECOND, 2);
    refused(format!("time in s  value note\n{table}"), BY_NAME, &["header has 5 words, and rows have 3"]);
    refused(format!("time value note\n{table}17 ok\n"), BY_NAME, &["line 62 has 2 fields, but the table has 3"]);
    refused(format!("time value note\n{table}1 7 1 7\n"), BY_NAME, &["line 62 has 4 fields"]);
}

#[test]
fn a_comma_within_a_field_is_a_decimal_one() {
    expect(
        rows(|time, value| format!("{time};{value},0")),
        SECOND,
        LowestFirst,
        "decimal",
        &laid(&values(), 12, LowestFirst),
    );
}

#[test]
fn a_delimiter_is_one_that_most_rows_have() {
    let table = rows(|time, value| format!("{time},{value},{}", if time % 2 == 0 { "a;b" } else { "c" }));
    gives_values(format!("time,value,note\n{table}"), BY_NAME, 2);
}

#[test]
fn a_column_that_is_not_there_is_named() {
    let table = rows(|time, value| format!("{time};{value}"));
    refused(&table, BY_NAME, &["no column is called `value`; give --column its number"]);
    refused(&table, "--column 0", &["counts from 1"]);
    refused(&table, "--column 3", &["has 2 columns, so there is no --column 3"]);
    let error = read(format!("Noise\nt;u\n[s];[V]\n{table}"), BY_NAME, LowestFirst).unwrap_err();
    assert!(error.ends_with("--column takes t, u"), "{error}");
    let names: Vec<_> = (0..20).map(|column| format!("s{column}")).collect();
    let twenty = format!("{}\n{}", names.join(";"), rows(|_, value| format!("{}{value}", "1;".repeat(19))));
    assert!(read(twenty, BY_NAME, LowestFirst).unwrap_err().ends_with("s18, s19"));
}

#[test]
fn a_row_may_have_one_mebibyte() {
    let long = |length: usize| format!("7;7;{}\n", "x".repeat(length - 4));
    let table = rows(|time, value| format!("{time};{value};ok"));
    for before in [table.clone(), table.repeat(300)] {
        let line = before.lines().count() + 1;
        assert!(read(format!("{before}{}{table}", long(1 << 20)), SECOND, LowestFirst).is_ok());
        refused(format!("{before}{}{table}", long((1 << 20) + 1)), SECOND, &[&format!("line {line} is too long")]);
    }
}

#[test]
fn rows_of_several_numbers_are_a_list_unless_they_show_a_table() {
    let pairs = |count, first: fn(usize) -> u64| -> String {
        (0..count).zip(values()).map(|(row, value)| format!("{},{value}\n", first(row))).collect()
    };
    let is_read = |text: String| read(text, "--width 12", LowestFirst).is_ok();
    assert!(is_read(pairs(12, |row| row as u64 + 20)) && is_read(pairs(31, |_| 777)));
    refused(pairs(13, |row| row as u64 + 20), "--width 12", &["2 columns, and column 1 counts up"]);
    refused(pairs(32, |_| 777), "--width 12", &["column 1 never changes"]);
    refused(
        format!("microseconds,millivolts\n{}", pairs(2, |_| 777)),
        "--width 12",
        &["called `microseconds, millivolts`"],
    );
    assert!(
        is_read(format!("microseconds,millivolts\n{}", pairs(1, |_| 777)))
            && is_read(format!("a,b,c\n{}", pairs(9, |_| 777)))
    );
    // A source that is stuck must get its verdict.
    assert!(is_read("777;888\n".repeat(40)));
    assert!(read(rows(|_, value| format!("ab {:02x}", value % 256)), "", LowestFirst).is_ok());
    refused(rows(|time, value| format!("{value},{value},{value},{time}")), "--width 12", &["column 4 counts up"]);
    refused(rows(|time, value| format!("{time},{value},{value},{value}")), "--width 12", &["counts up; pick one"]);
    refused(rows(|time, value| format!("{time:04x} {value:04x} abcd")), "", &["counts up; pick one"]);
}
