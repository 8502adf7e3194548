//! What the generators' own tests share.

use rngcrush_core::View;

use crate::answers::{self, Known, PLACES};
pub(crate) use crate::answers::{SEED, read};

/// The start of the generator's full view at `seed`.
pub fn bytes(name: &str, seed: u64, count: usize) -> Vec<u8> {
    let mut source = crate::find(name).unwrap().open(seed, View::Full).unwrap();
    bytemuck::cast_slice(&read(&mut *source, count.div_ceil(4)))[..count].to_vec()
}

/// Checks the first outputs at [`SEED`] against another implementation's, and that the known answers are its own.
#[track_caller]
pub fn agrees_with(name: &str, oracle: impl FnMut() -> u64) {
    let theirs: Vec<u64> = std::iter::repeat_with(oracle).take(PLACES[2] as usize + 1).collect();
    let (theirs, size) = (bytemuck::cast_slice::<_, u8>(&theirs), crate::find(name).unwrap().width as usize / 8);
    assert!(bytes(name, SEED, 40_000) == theirs[..40_000], "{name} differs");
    let little_endian = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte));
    let theirs = PLACES.map(|place| little_endian(&theirs[place as usize * size..][..size]));
    let known = answers::all().into_iter().find(|answers| answers.generator == name).unwrap().known;
    assert!(matches!(known, Known::Outputs(ours) if ours == theirs), "{name} should have the answers {theirs:X?}");
}
