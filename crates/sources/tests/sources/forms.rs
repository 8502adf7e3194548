//! One payload in the forms that people save it in.

use rngcrush_math::simd::for_each_level;
use rngcrush_sources::Order;

use crate::helpers::*;

/// The text as other systems and programs would save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n").into(),
        format!("Noise of board 3, \u{b5}V\n# saved 2024-01-05\n```\n{text}\n```\n").into(),
        format!("{windows}\x1A").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

fn wrapped(digits: &str, length: usize) -> String {
    digits.as_bytes().chunks(length).map(|line| format!("{}\n", str::from_utf8(line).unwrap())).collect()
}

fn spellings(payload: &[u8]) -> Vec<(&'static str, String)> {
    let each = |spell: fn(&u8) -> String| payload.iter().map(spell).collect::<String>();
    let (bits, hex) = (each(|byte| format!("{byte:08b}")), each(|byte| format!("{byte:02x}")));
    let mut texts =
        vec![("0/1", bits.clone()), ("0/1", bits.replace('0', "0,").replace('1', "1,")), ("hex", hex.clone())];
    texts.extend([1, 8, 25, 64].map(|length| ("0/1", wrapped(&bits, length))));
    texts.extend([2, 8, 60, 75].map(|length| ("hex", wrapped(&hex, length))));
    texts.push(("hex", wrapped(&each(|byte| format!("{byte:02X} ")), 48)));
    texts.push(("hex", wrapped(&each(|byte| format!("{byte:02x}:")), 45)));
    texts.push((
        "hex words",
        format!("uint8_t data[] = {{\n{}}};\n", wrapped(&each(|byte| format!("{byte:#04x}, ")), 72)),
    ));
    texts
}

/// Numbers of 32 bits: the form, the flags and the text.
fn listings(values: &[u64]) -> Vec<(&'static str, &'static str, String)> {
    let fraction = |value| value as f64 / 2f64.powi(32);
    let rows = |row: &dyn Fn(usize, u64) -> String| -> String {
        values.iter().enumerate().map(|(index, &value)| row(index, value) + "\n").collect()
    };
    let (plain, w) = (lines(values, |value| value.to_string()), "--width 32");
    let (named, second) = ("--width 32 --column value", "--width 32 --column 2");
    vec![
        ("decimal", w, plain.clone()),
        ("decimal", w, format!("{values:?}\n")),
        ("decimal", w, lines(values, |value| (value as i32).to_string())),
        ("decimal", w, lines(values, |value| format!("\"{value}.0\""))),
        ("decimal", w, lines(values, |value| format!("{:.18e}", value as f64))),
        ("decimal", w, lines(values, |value| grouped(value, ","))),
        ("decimal", w, lines(values, |value| grouped(value, "."))),
        ("decimal", w, lines(values, |value| grouped(value, "\u{A0}"))),
        ("decimal", w, values.chunks(5).map(|row| format!("{row:?}\n").replace(['[', ']'], "")).collect()),
        ("decimal", named, format!("Value\n{plain}")),
        ("decimal", named, format!("time;value\ns;-\n{}", rows(&|time, value| format!("{time};{value}")))),
        (
            "decimal",
            named,
            format!("value,note\n{},\n", rows(&|_, value| format!("\"{}\",\"a, b\"", grouped(value, ",")))),
        ),
        ("decimal", named, format!("# time  value\n{}", rows(&|time, value| format!("{time:7} {value:12}")))),
        ("decimal", second, format!("Samples\tnine\nt\tv\n{}", rows(&|time, value| format!("{time}\t{value}")))),
        ("decimal", second, rows(&|time, value| format!("12:00:{time}, {value},"))),
        (
            "dieharder",
            "",
            format!(
                "#====\n# generator x\ntype: d\ncount: {}\nnumbit: 32\n{}",
                values.len(),
                lines(values, |v| format!("{v:10}"))
            ),
        ),
        ("hex words", "", lines(values, |value| format!("{value:#010x},"))),
        ("hex words", "", lines(values, |value| format!("0X{value:08X}UL"))),
        ("hex words", w, lines(values, |value| format!("{value:#x}"))),
        ("hex words", "--width 32 --input-format words", lines(values, |value| format!("{value:x}"))),
        ("binary", w, lines(values, |value| format!("{value:#b}"))),
        ("binary", "--width 32 --input-format binary", lines(values, |value| format!("{value:b}"))),
        ("floats", w, lines(values, |value| fraction(value).to_string())),
        ("floats", w, lines(values, |value| format!("{:.11}", fraction(value)))),
        ("floats", w, lines(values, |value| format!("{:.14E}", fraction(value)))),
        ("floats", w, lines(values, |value| format!("{:.15}", fraction(value)).replace('.', ","))),
        (
            "floats",
            named,
            format!("t;value\n{}", rows(&|time, value| format!("{time};{}", fraction(value)).replace('.', ","))),
        ),
    ]
}

#[test]
fn digits_give_the_bytes_that_they_spell() {
    let payload = bytes(1, 603);
    for (form, text) in spellings(&payload) {
        for (saved, order) in savings(&text).into_iter().zip(ORDERS.into_iter().cycle()) {
            expect(saved, "", order, form, &whole(&payload));
        }
    }
}

#[test]
fn lists_give_their_numbers() {
    let values = numbers(2, 32, 301);
    for (form, flags, text) in listings(&values) {
        for (saved, order) in savings(&text).into_iter().zip(ORDERS.into_iter().cycle()) {
            expect(saved, flags, order, form, &laid(&values, 32, order));
        }
    }
}

#[test]
fn long_texts_are_read_across_chunks_at_every_level() {
    let (payload, values) = (bytes(3, 140_000), numbers(4, 32, 26_000));
    let (spellings, listings) = (spellings(&payload), listings(&values));
    let expected = laid(&values, 32, Order::HighestFirst);
    for_each_level(|_| {
        for (form, text) in &spellings {
            expect(text.replace('\n', "\r\n"), "", Order::LowestFirst, form, &whole(&payload));
        }
        for (form, flags, text) in &listings {
            expect(text, flags, Order::HighestFirst, form, &expected);
        }
    });
}

#[test]
fn every_width_is_laid_in_either_order() {
    for width in 2..=64 {
        let mut values = numbers(width.into(), width, 131);
        values.extend([0, u64::MAX >> (64 - width)]);
        let text = lines(&values, |value| value.to_string());
        let (low, high) = (width / 3, width - 1 - width / 4);
        let kept: Vec<_> = values.iter().map(|value| value << (63 - high) >> (63 - high + low)).collect();
        for order in ORDERS {
            expect(&text, &format!("--width {width}"), order, "decimal", &laid(&values, width, order));
            let flags = format!("--width {width} --bits {low}-{high}");
            expect(&text, &flags, order, "decimal", &laid(&kept, high - low + 1, order));
        }
    }
}

#[test]
fn digits_of_an_odd_width_are_a_list() {
    let values = numbers(5, 12, 301);
    let expected = laid(&values, 12, Order::LowestFirst);
    expect(lines(&values, |value| format!("{value:03X}")), "--width 12", Order::LowestFirst, "hex words", &expected);
    expect(lines(&values, |value| format!("{value:012b}")), "--width 12", Order::LowestFirst, "binary", &expected);
}

#[test]
fn bits_after_the_last_byte_go_only_to_a_reader_from_the_top() {
    for count in [1, 7, 27, 33, 63, 64, 65, 1002] {
        let bits = numbers(count, 1, count as usize);
        let text: String = bits.iter().map(u64::to_string).collect();
        expect(&text, "", Order::HighestFirst, "0/1", &laid(&bits, 1, Order::HighestFirst));
        expect(&text, "", Order::LowestFirst, "0/1", &laid(&bits[..bits.len() / 8 * 8], 1, Order::HighestFirst));
    }
}

#[test]
fn a_column_can_hold_digits() {
    let payload = bytes(6, 200);
    let bits = payload.iter().flat_map(|byte| (0..8).rev().map(move |place| byte >> place & 1));
    let text: String = bits.enumerate().map(|(time, bit)| format!("{time},{bit}\n")).collect();
    expect(format!("time,bit\n{text}"), "--column bit", Order::LowestFirst, "0/1", &whole(&payload));
    let text = lines(&payload, |byte| format!("ok;{byte:02x}"));
    expect(format!("state;byte\n{text}"), "--column 2", Order::LowestFirst, "hex", &whole(&payload));
}

#[test]
fn floats_give_their_leading_bits() {
    let values = numbers(7, 53, 500);
    let doubles = lines(&values, |value| (value as f64 / 2f64.powi(53)).to_string());
    for width in [1, 32, 52, 53] {
        let leading: Vec<_> = values.iter().map(|value| value >> (53 - width)).collect();
        expect(&doubles, &format!("--width {width}"), ORDERS[0], "floats", &laid(&leading, width, ORDERS[0]));
    }
    let values = numbers(8, 24, 500);
    let singles = lines(&values, |value| format!("{:.9}", value as f32 / 2f32.powi(24)));
    expect(singles, "--width 24", ORDERS[0], "floats", &laid(&values, 24, ORDERS[0]));
    let millionths: Vec<_> = numbers(9, 40, 500).iter().map(|value| value % 1_000_000).collect();
    let leading: Vec<_> = millionths.iter().map(|value| value * 1024 / 1_000_000).collect();
    expect(
        lines(&millionths, |value| format!("0.{value:06}")),
        "--width 10",
        ORDERS[0],
        "floats",
        &laid(&leading, 10, ORDERS[0]),
    );
}
