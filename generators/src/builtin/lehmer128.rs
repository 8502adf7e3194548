//! Paranoid's Lehmer generators: L'Ecuyer's multiplier modulo 2^128 on an odd state, giving the top bits.

use super::{Family, seed_u128s};
use crate::answers::{Answers, MODEL};
use crate::engine::congruential::{Lcg, Top64};
use crate::engine::packed::Packed;
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u128 = 25_096_281_518_912_105_342_191_851_917_838_718_629;

pub const FAMILY: Family = Family {
    prefix: "lehmer128",
    members: "lehmer128/BITS, where BITS is from 1 to 64",
    listed: &["", "/16", "/8"],
    member,
};

fn member(parameters: &str) -> Option<Entry> {
    let width = if parameters.is_empty() { 64 } else { parameters.strip_prefix('/')?.parse().ok()? };
    let whole = |seed| Lcg::step_first(Top64::<MULTIPLIER, 0>, seed_u128s::<1>(seed)[0] | 1);
    let (name, seeding, nanos_per_word) = match width {
        64 => ("lehmer128".into(), seeding(whole), 0.25),
        1..64 => (
            format!("lehmer128/{width}"),
            seeding(move |seed| Packed::top_bits(whole(seed), width)),
            30.0 / f64::from(width),
        ),
        _ => return None,
    };
    let weakness = "lattice structure, which is harder to find the fewer bits it shows";
    Some(Entry { name, width, state_bits: 127, jump: Jump::Power, weakness, nanos_per_word, seeding })
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs("lehmer128", MODEL, &[0xB06A_7FDD_304B_A93C, 0xCA88_7740_CD80_8952, 0x2494_F15A_B647_C919]),
    Answers::outputs("lehmer128/32", MODEL, &[0xB06A_7FDD, 0xCA88_7740, 0x2494_F15A]),
    Answers::outputs("lehmer128/16", MODEL, &[0xB06A, 0xCA88, 0x2494]),
    Answers::outputs("lehmer128/8", MODEL, &[0xB0, 0xCA, 0x24]),
];
