//! What the generators' own tests share.

use rngcrush_core::{Source, View};

/// The seed of the answers taken from testingRNG, and of most others.
pub const SEED: u64 = 12345678;

pub fn read(source: &mut dyn Source, count: usize) -> Vec<u32> {
    let mut words = vec![0; count];
    assert_eq!(source.fill(&mut words), Ok(count));
    words
}

/// The start of the generator's full view at `seed`.
pub fn bytes(name: &str, seed: u64, count: usize) -> Vec<u8> {
    let mut source = crate::find(name).unwrap().open(seed, View::Full).unwrap();
    bytemuck::cast_slice(&read(&mut *source, count.div_ceil(4)))[..count].to_vec()
}

/// Output number `index` at [`SEED`], or its low 128 bits.
pub fn output(name: &str, index: u64) -> u128 {
    let entry = crate::find(name).unwrap();
    let mut source = entry.open(SEED, View::Full).unwrap();
    let first = index * u64::from(entry.width);
    source.skip(first / 32).unwrap();
    let words = read(&mut *source, 5);
    let bit = |place: usize| u128::from(words[place / 32] >> (place % 32) & 1);
    (0..entry.width.min(128) as usize).map(|place| bit(first as usize % 32 + place) << place).sum()
}

/// Checks outputs 0, 1 and 1,000,000 at [`SEED`].
#[track_caller]
pub fn known_answers(name: &str, expected: [u128; 3]) {
    let found = [0, 1, 1_000_000].map(|index| output(name, index));
    assert!(found == expected, "{name} gives {found:x?}, not {expected:x?}");
}

/// Checks the first outputs at [`SEED`] against another implementation's.
#[track_caller]
pub fn agrees_with(name: &str, mut oracle: impl FnMut() -> u64) {
    let expected: Vec<u8> = (0..5000).flat_map(|_| oracle().to_le_bytes()).collect();
    assert!(bytes(name, SEED, expected.len()) == expected, "{name} differs");
}

/// Checks the first 256 bits at seed 0, written in hexadecimal.
#[track_caller]
pub fn starts_with(name: &str, hex: &str) {
    let found: String = bytes(name, 0, 32).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(found, hex, "{name}");
}
