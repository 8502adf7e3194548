//! What is ambiguous or damaged is refused, with the line and the option that settles it.

use rngcrush_sources::Order;

use crate::helpers::*;

#[test]
fn a_fault_is_found_on_any_line() {
    const COUNT: usize = 70_000;
    let values = numbers(1, 12, COUNT);
    let integers = lines(&values, |value| value.to_string());
    let table = lines(&values, |value| format!("7;{value}"));
    let floats = lines(&values, |value| (value as f64 / 4096.0).to_string());
    let column = "--width 12 --column 2";
    let cases = [
        (&integers, "--width 12", "4096", "does not fit 12 bits: `4096` needs --width 13"),
        (&integers, "--width 12", "-1", "is negative"),
        (&integers, "--width 12", "1.5", "has `1.5`, which is not an integer"),
        (&integers, "--width 12", "#N/A", "has `#N/A`"),
        (&integers, "--width 12", "18446744073709551616", "does not fit 64 bits"),
        (&integers, "--width 12", "n/a", "has `n/a`"),
        (&integers, "--width 12", "4O95", "has `4O95`, which is not an integer"),
        (&"0,5\n".repeat(COUNT), "--width 12", "1,3", "is outside [0, 1)"),
        (&floats, "--width 12", "1.0", "is outside [0, 1)"),
        (&floats, "--width 12", "NaN", "is outside [0, 1)"),
        (&lines(&values, |value| format!("{value:012b}")), "", "011012001010", "has `2`, which is not 0 or 1"),
        (&lines(&values, |value| format!("{value:#b}")), "--width 12", "0b200", "has `0b200`, which is not a binary"),
        (&lines(&values, |value| format!("{value:08x}")), "", "00g00abc", "has `g`, which is not a hex digit"),
    ];
    for (text, flags, line, complaint) in cases {
        for number in [1, 3, 50_001, COUNT] {
            refused(with_line(text, number, line), flags, &[&format!("line {number} {complaint}")]);
        }
    }
    for (line, complaint) in [("7;", "has no value in column 2"), ("7;1;234", "has 3 fields"), ("7;n/a", "has `n/a`")] {
        for number in [2, 3, 50_001, COUNT] {
            refused(
                with_line(&format!("t;v\n{table}"), number, line),
                column,
                &[&format!("line {number} {complaint}")],
            );
        }
    }
}

#[test]
fn lost_digits_are_refused() {
    let payload = bytes(2, 300);
    let hex = lines(&payload, |byte| format!("{byte:02X}"));
    refused(format!("{hex}A\n\n"), "", &["line 301", "half a byte left over"]);
    refused(
        lines(&payload, |byte| format!("{byte:b}")),
        "",
        &["line ", "leading zeros", "--input-format binary --width 8"],
    );
    refused(lines(&payload, |byte| format!("{byte:x}")), "", &["leading zeros", "--input-format words --width 8"]);
    let by_spreadsheet = |line: &str| line.parse::<u8>().map_or(line.into(), |number| number.to_string());
    refused(lines(&hex.lines().collect::<Vec<_>>(), by_spreadsheet), "", &["leading zeros"]);

    let wide = numbers(3, 64, 300);
    refused(lines(&wide, |value| format!("{:.5E}", value as f64)), "--width 64", &["line 1 ", "rounded"]);
    refused(lines(&wide, |value| format!("{:.5E}", (value >> 32) as f64)), "--width 32", &["line 1 ", "rounded"]);
    refused(lines(&wide, |value| (value / 10_000 * 10_000).to_string()), "--width 64", &["line 1 ", "rounded"]);
    refused("type: d\ncount: 3\nnumbit: 32\n17\n45\n", "", &["line 5 ", "after 2 numbers", "count is 3"]);
}

#[test]
fn floats_must_carry_their_width() {
    let fractions: Vec<_> =
        numbers(4, 53, 200_000).iter().map(|&value| value as f64 / 2f64.powi(53) * 0.999_999).collect();
    let six_digits = lines(&fractions, |fraction| format!("{fraction:.6}"));
    refused(&six_digits, "", &["--width"]);
    refused(&six_digits, "--width 32", &["6 decimal digits carry at most 19 bits", "--width 11"]);
    refused(&six_digits, "--width 19", &["evenly enough", "--width 11"]);
    assert!(read(&six_digits, "--width 11", Order::LowestFirst).is_ok());
    let singles = lines(&numbers(5, 24, 100), |value| (value as f64 / 2f64.powi(24)).to_string());
    refused(singles, "--width 32", &["multiples of 2^-24", "--width 24"]);
}

#[test]
fn what_is_ambiguous_names_its_option() {
    let values = numbers(6, 12, 100);
    let rows: String = values.iter().enumerate().map(|(time, value)| format!("{time},{value}\n")).collect();
    let integers = lines(&values, |value| value.to_string());
    refused(&integers, "", &["--width 12"]);
    refused(lines(&values, |value| format!("{value:#x}")), "", &["--width 12"]);
    refused(&rows, "--width 12", &["line 1 ", "column 1 counts up", "--column"]);
    refused(lines(&values, |value| format!("{value},0")), "--width 12", &["column 2 never changes", "--column"]);
    refused(lines(&numbers(6, 12, 900), |value| format!("0,{value}")), "--width 12", &["column 1 never changes"]);
    refused(format!("time,value\n{rows}"), "--width 12", &["line 2 ", "time, value", "--column"]);
    refused(format!("time,value\n{rows}"), "--width 12 --column volts", &["`volts`", "--column takes time, value"]);
    refused(format!("v,v\n{rows}"), "--width 12 --column v", &["several columns"]);
    refused(&rows, "--width 12 --column 3", &["2 columns"]);
    refused(with_line(&integers, 5, "(17)"), "--width 12", &["line 5 ", "in brackets", "minus sign"]);
    let noted = lines(&values, |value| format!("{value},ok"));
    refused(with_line(&noted, 5, "7,\"board\n12\""), "--width 12 --column 1", &["line 6 ", "line break"]);
    assert_eq!(read(&rows, "--width 12 --column all", Order::LowestFirst).unwrap().1.1, 2400);
    refused(lines(&values, |value| format!("q83vEjRWeJq8{value}Zw+/kLmN")), "", &["line ", "--input-format raw"]);
    let dump: String = values.iter().enumerate().map(|(row, value)| format!("{:08x} {value:04x}\n", 2 * row)).collect();
    refused(dump, "", &["column 1 counts up"]);
    let row = |(row, four): (usize, &[u64])| format!("{:07x} {}", 8 * row, lines(four, |two| format!("{two:04x}")));
    let dump =
        numbers(6, 16, 400).chunks(4).enumerate().map(row).map(|row| row.replace('\n', " ") + "\n").collect::<String>();
    refused(dump, "", &["offsets of a hex dump", "xxd -p"]);
    refused(lines(&values, |value| (value as i64 % 2 * 2 - 1).to_string()), "", &["decimal integers", "--width 2"]);
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let payload = bytes(7, 1000);
    refused(&payload, "--bits 0-30", &["--bits needs --width"]);
    refused(&payload, "--endian big", &["--endian needs --width"]);
    refused(&payload, "--width 12 --endian big", &["whole bytes"]);
    refused(&payload, "--width 32 --bits 0-32", &["outside numbers of 32 bits"]);
    refused(&payload, "--column 1", &["--column needs a table"]);
    refused(&payload, "--input-format hex", &["line "]);
    refused("0x12, 0x34", "--endian big", &["--endian is for bytes"]);
    refused("0x12, 0x34", "--bits 0-8", &["outside numbers of 8 bits"]);
}

#[test]
fn what_holds_no_data_is_refused() {
    for content in ["", "\r\n", "\u{FEFF}", "# nothing has been measured on this board yet\n"] {
        refused(content, "", &["empty"]);
    }
    for row in ["\"\"\n", ";;\r\n", "\r\n"] {
        refused(row.repeat(100), "", &["empty"]);
    }
    refused("time;value\n", "--column value", &["empty"]);
    refused([b"PK\x03\x04", &bytes(8, 1000)[..]].concat(), "", &["workbook", "--input-format raw"]);
    let unmarked: Vec<_> =
        lines(&bytes(9, 100), |byte| format!("{byte:08b}")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    refused(unmarked, "", &["UTF-16"]);
}

/// No damage may panic, whatever else it does.
#[test]
fn damaged_text_never_panics() {
    let pieces = [
        "0",
        "1",
        "7",
        "12",
        "f",
        "0x",
        "0b",
        "e",
        "E-",
        "-",
        "+",
        ".",
        ",",
        ";",
        " ",
        "\t",
        "\n",
        "\r",
        "\"",
        "#",
        ":",
        "\u{A0}",
        "v",
        "0.5\n",
        "99999999999",
        "type: d\nnumbit: 8\n",
    ];
    let flags = [
        "",
        "--width 8",
        "--width 64",
        "--column v",
        "--column 2 --width 3",
        "--input-format floats --width 53",
        "--input-format words",
        "--input-format bits",
    ];
    let mut outcomes = [0; 2];
    for seed in 0..4000 {
        let alphabet = numbers(seed, 16, 2 + seed as usize % 5);
        let piece = |&pick: &u64| pieces[alphabet[pick as usize % alphabet.len()] as usize % pieces.len()];
        let text: String = numbers(!seed, 16, seed as usize % 97).iter().map(piece).collect();
        outcomes[usize::from(read(text, flags[seed as usize % 8], ORDERS[seed as usize / 8 % 2]).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
