//! Closures, and interleaved streams.

use rngcrush_core::testing::{from_fn, good_word, read_once};
use rngcrush_core::{ReadError, Source};
use rngcrush_math::simd::for_each_level;
use rngcrush_sources::interleave::{Interleave, Rule};
use rngcrush_sources::{Order, adapters};

use crate::helpers::*;

const COUNT: usize = 5024;

fn outputs(seed: u64, width: u32) -> Box<dyn Source> {
    let mut values = numbers(seed, width, COUNT).into_iter().cycle();
    read_once(adapters::from_fn(width, move || values.next().unwrap()), (COUNT / 32) as u64 * u64::from(width))
}

#[test]
fn a_closure_gives_its_outputs_end_to_end() {
    for_each_level(|level| {
        for width in [1, 8, 31, 32, 33, 64] {
            let expected = laid(&numbers(1, width, COUNT), width, Order::LowestFirst);
            assert!(drain(outputs(1, width)) == Ok(expected), "{width} bits at {level}");
        }
    });
}

#[test]
fn an_output_that_is_too_wide_breaks_the_source_for_good() {
    let mut count = 0;
    let mut source = adapters::from_fn(31, move || {
        count += 1;
        if count == 3000 { 1 << 31 } else { 1 }
    });
    let expected = Err(ReadError::Broken("number 3000 does not fit 31 bits: it is 0x80000000".into()));
    assert_eq!([source.fill(&mut [0; 4000]), source.fill(&mut [0; 1])], [expected.clone(), expected]);
}

#[test]
fn each_rule_gives_its_seeds_in_turn() {
    let rules = [
        ("consecutive", [u64::MAX, 0, 1]),
        ("stride:2^63", [u64::MAX, u64::MAX >> 1, 0]),
        ("stride:0x10", [u64::MAX, 15, 31]),
        ("flip", [!0, !1, !2]),
    ];
    for (rule, seeds) in rules {
        let seeds = if rule == "stride:2^63" { &seeds[..2] } else { &seeds };
        let interleave = Interleave { streams: seeds.len() as u32, rule: rule.parse().unwrap() };
        for width in [8, 31, 32, 64] {
            let streams: Vec<_> = seeds.iter().map(|&seed| numbers(seed, width, COUNT)).collect();
            let expected: Vec<_> = (0..COUNT).flat_map(|turn| streams.iter().map(move |stream| stream[turn])).collect();
            let source = interleave.open(u64::MAX, width, |seed| Ok(outputs(seed, width))).unwrap();
            assert!(drain(source) == Ok(laid(&expected, width, Order::LowestFirst)), "{rule}, {width} bits");
        }
    }
}

#[test]
fn the_rule_jump_spaces_streams_along_one() {
    let interleave = Interleave { streams: 100, rule: "jump".parse().unwrap() };
    let mut words = vec![0; 10_000];
    interleave.open(7, 64, |seed| Ok(from_fn(move |index| good_word(seed, index)))).unwrap().fill(&mut words).unwrap();
    let expected = (0..10_000).map(|index| good_word(7, ((index / 2 % 100) << 49) + index / 200 * 2 + index % 2));
    assert!(words.into_iter().eq(expected));
    assert!(interleave.open(7, 64, |seed| Ok(outputs(seed, 64))).is_err());
}

#[test]
fn rules_that_would_repeat_a_stream_are_refused() {
    for (streams, rule) in
        [(1, Rule::Consecutive), (66, Rule::Flip), (3, Rule::Stride(1 << 63)), (6, Rule::Jump(1 << 60))]
    {
        assert!(Interleave { streams, rule }.check(64).is_err(), "{streams} {rule}");
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
    assert!("stride:0".parse::<Rule>().is_err());
}
