//! The samples, damaged in a few places each. The seed is fixed, so a failure repeats.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const CASES: u32 = 2000;

/// What may take the place of a number.
const NUMBERS: [&str; 9] = ["", "0", "-1", "0.5", "4294967296", "18446744073709551615", "1e12", "1e308", "nan"];

#[derive(Clone, Debug)]
enum Damage {
    Byte(u8),
    Cut(usize),
    /// Takes a stretch from elsewhere.
    Paste(Index, usize),
    /// Replaces the next run of digits.
    Number(&'static str),
}

impl Damage {
    fn apply(&self, bytes: &mut Vec<u8>, place: Index) {
        let at = place.index(bytes.len() + 1);
        let stretch = |from: usize, length: usize| from..bytes.len().min(from + length);
        let (old, new) = match *self {
            Self::Byte(byte) => (stretch(at, 1), vec![byte]),
            Self::Cut(length) => (stretch(at, length), Vec::new()),
            Self::Paste(from, length) => (at..at, bytes[stretch(from.index(bytes.len() + 1), length)].into()),
            Self::Number(number) => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                (stretch(start, bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()), number.into())
            }
        };
        bytes.splice(old, new);
    }
}

/// `parser` must accept each of its samples, and survive any damage to them.
fn survives(name: &str, parser: fn(&[u8]) -> bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in &paths {
        assert!(parser(&fs::read(path).unwrap()), "{} is refused", path.display());
    }
    let damage = prop_oneof![
        any::<u8>().prop_map(Damage::Byte),
        (1..200usize).prop_map(Damage::Cut),
        (any::<Index>(), 1..200usize).prop_map(|(from, length)| Damage::Paste(from, length)),
        select(&NUMBERS[..]).prop_map(Damage::Number),
    ];
    let cases = (select(paths), prop::collection::vec((damage, any::<Index>()), 1..4));
    let config = Config { cases: CASES, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let accepted = Cell::new(0);
    let outcome = TestRunner::new(config).run(&cases, |(path, damages)| {
        let mut bytes = fs::read(path).unwrap();
        damages.iter().for_each(|(damage, place)| damage.apply(&mut bytes, *place));
        accepted.set(accepted.get() + u32::from(parser(&bytes)));
        Ok(())
    });
    outcome.unwrap();
    // Otherwise the damage is too mild or too wild to try much.
    assert!((CASES / 50..CASES - CASES / 50).contains(&accepted.get()), "{accepted:?}");
}

#[test]
fn damaged_input() {
    survives("input", rngcrush_fuzzing::input);
}

#[test]
fn damaged_logs() {
    survives("logs", rngcrush_fuzzing::logs);
}

#[test]
fn damaged_records() {
    survives("records", rngcrush_fuzzing::records);
}
