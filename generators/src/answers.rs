//! What other implementations of the generators give. The tests and `rngcrush selftest` check ours against it.

use rngcrush_core::{BLOCK, Source, View};

use crate::builtin::*;
use crate::{Entry, catalogue, find};

/// The seed of the answers taken from testingRNG, and of most others.
pub(crate) const SEED: u64 = 12345678;
/// The outputs that are known, from 0.
pub(crate) const PLACES: [u64; 3] = [0, 1, 1_000_000];

pub(crate) const TESTINGRNG: &str = "Daniel Lemire's testingRNG, commit 2794294";
pub(crate) const MODEL: &str = "separate models of the definitions";
pub(crate) const NUMPY: &str = "numpy 2.4.6";
pub(crate) const RAND_CRATES: &str = "rand_chacha, rand_mt, rand_pcg and rand_xoshiro";
pub(crate) const STS: &str = "NIST's sts 2.1.2";

/// Some of one generator's outputs.
#[derive(Clone, Copy, Debug)]
pub struct Answers {
    /// The generator's name.
    pub generator: &'static str,
    /// The implementation that gave them.
    pub source: &'static str,
    pub(crate) known: Known,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Known {
    /// The outputs at [`PLACES`] from [`SEED`], or their low 128 bits.
    Outputs(&'static [u128]),
    /// The start of the full view, in hexadecimal.
    Bytes { seed: u64, hex: &'static str },
}

/// Every known answer.
pub fn all() -> Vec<Answers> {
    [
        aesctr::ANSWERS,
        aesdragontamer::ANSWERS,
        ara32::ANSWERS,
        cg128::ANSWERS,
        cg128_64::ANSWERS,
        cg64::ANSWERS,
        chacha::ANSWERS,
        flea32x1::ANSWERS,
        glibc_rand::ANSWERS,
        java::ANSWERS,
        jenkinssmall::ANSWERS,
        jsf32_1rot::ANSWERS,
        lcg64::ANSWERS,
        lehmer128::ANSWERS,
        lehmer64::ANSWERS,
        mersennetwister::ANSWERS,
        mitchellmoore::ANSWERS,
        mt19937_64::ANSWERS,
        mulberry32::ANSWERS,
        mwc::ANSWERS,
        nist::bbs::ANSWERS,
        nist::ccg::ANSWERS,
        nist::lcg::ANSWERS,
        nist::micali_schnorr::ANSWERS,
        nist::modexp::ANSWERS,
        nist::qcg1::ANSWERS,
        nist::qcg2::ANSWERS,
        nist::sha1::ANSWERS,
        nist::xor::ANSWERS,
        pcg32::ANSWERS,
        pcg64::ANSWERS,
        pcg64dxsm::ANSWERS,
        philox::ANSWERS,
        sfc64::ANSWERS,
        sfc8::ANSWERS,
        sfc_v1_16::ANSWERS,
        shake128::ANSWERS,
        splitmix63::ANSWERS,
        splitmix64::ANSWERS,
        subsetsum::ANSWERS,
        trivium::ANSWERS,
        trunclcg::ANSWERS,
        widynski::ANSWERS,
        wyhash64::ANSWERS,
        wyrand::ANSWERS,
        xoroshiro128plus::ANSWERS,
        xoroshiro128plusplus::ANSWERS,
        xorshift1024::ANSWERS,
        xorshift128plus::ANSWERS,
        xorshift32::ANSWERS,
        xorshift64star::ANSWERS,
        xorshift_k4::ANSWERS,
        xorshift_k5::ANSWERS,
        xorwow::ANSWERS,
        xoshiro256::ANSWERS,
    ]
    .concat()
}

impl Answers {
    pub(crate) const fn outputs(generator: &'static str, source: &'static str, outputs: &'static [u128]) -> Self {
        Self { generator, source, known: Known::Outputs(outputs) }
    }

    pub(crate) const fn bytes(generator: &'static str, source: &'static str, seed: u64, hex: &'static str) -> Self {
        Self { generator, source, known: Known::Bytes { seed, hex } }
    }

    /// Checks our generator at the SIMD level in force, both reading whole blocks and skipping.
    pub fn check(&self) -> Result<(), String> {
        let entry = find(self.generator).map_err(|error| error.to_string())?;
        match self.known {
            Known::Outputs(outputs) => PLACES.into_iter().zip(outputs).try_for_each(|(place, &expected)| {
                let found = [false, true].map(|skips| output(&entry, place, skips));
                let wrong = found.into_iter().find(|&found| found != expected);
                wrong.map_or(Ok(()), |wrong| {
                    Err(format!("output {place} of {} is {wrong:#x}, not {expected:#x}", entry.name))
                })
            }),
            Known::Bytes { seed, hex } => {
                let words = read(&mut *open(&entry, seed, View::Full), hex.len() / 8);
                let found: String = words.iter().map(|word| format!("{:08x}", word.swap_bytes())).collect();
                if found == hex { Ok(()) } else { Err(format!("{} starts with {found}, not {hex}", entry.name)) }
            }
        }
    }
}

/// A few answers do not touch every lane. This checks that whole blocks of each fast generator, in every view, are what
/// single steps give, and says how many generators that was.
pub fn check_blocks() -> Result<usize, String> {
    let entries: Vec<_> =
        catalogue().into_iter().filter(|entry| entry.is_repeatable() && entry.nanos_per_word < 5.0).collect();
    for entry in &entries {
        for view in views(entry) {
            // The short read puts the later blocks astride the engine's batches.
            let mut source = open(entry, SEED, view);
            let words = [BLOCK, 10, BLOCK, BLOCK].map(|count| read(&mut *source, count)).concat();
            if words != stepped(entry, SEED, view, words.len()) {
                return Err(format!("blocks of {} in view {view} differ from its single outputs", entry.name));
            }
        }
    }
    Ok(entries.len())
}

fn open(entry: &Entry, seed: u64, view: View) -> Box<dyn Source> {
    entry.open(seed, view).expect("the seed is alive, and the view fits")
}

pub(crate) fn read(source: &mut dyn Source, count: usize) -> Vec<u32> {
    let mut words = vec![0; count];
    assert_eq!(source.fill(&mut words), Ok(count));
    words
}

/// Output number `index` at [`SEED`], or its low 128 bits.
fn output(entry: &Entry, index: u64, skips: bool) -> u128 {
    let (mut source, first_bit) = (open(entry, SEED, View::Full), index as usize * entry.width as usize);
    let passed = if skips { first_bit / 32 } else { first_bit / 32 / BLOCK * BLOCK };
    if skips {
        source.skip(passed as u64).expect("a generator has no end");
    } else {
        (0..passed / BLOCK).for_each(|_| drop(read(&mut *source, BLOCK)));
    }
    let (words, first_bit) = (read(&mut *source, if skips { 5 } else { BLOCK + 5 }), first_bit - 32 * passed);
    let bit = |place: usize| u128::from(words[place / 32] >> (place % 32) & 1);
    (0..entry.width.min(128) as usize).map(|place| bit(first_bit + place) << place).sum()
}

pub(crate) fn views(entry: &Entry) -> Vec<View> {
    View::ALL.into_iter().filter(|view| view.fits(entry.width)).collect()
}

/// The first `count` words of a view, made one output at a time.
pub(crate) fn stepped(entry: &Entry, seed: u64, view: View, count: usize) -> Vec<u32> {
    let per_word = if view == View::Full { 1 } else { entry.width as usize / 32 };
    let mut whole = vec![0; (count * per_word).next_multiple_of(16)];
    entry.seeded(seed).expect("the seed is alive").step_into(&mut whole);
    let halves = whole.into_iter().skip(view.is_high().into()).step_by(per_word).take(count);
    halves
        .map(match view {
            View::LsbBitrev | View::MsbBitrev => u32::reverse_bits,
            View::LsbByterev | View::MsbByterev => u32::swap_bytes,
            _ => std::convert::identity,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use rngcrush_math::simd::for_each_level;

    use super::*;

    #[test]
    fn the_known_answers_hold() {
        for_each_level(|level| all().iter().for_each(|answers| assert_eq!(answers.check(), Ok(()), "at {level}")));
    }

    #[test]
    fn whole_blocks_follow_the_single_outputs() {
        for_each_level(|level| assert!(check_blocks().expect(level) > 50));
    }

    #[test]
    fn another_generators_answers_do_not_hold() {
        for answers in [pcg32::ANSWERS[0], java::ANSWERS[0]] {
            assert!(Answers { generator: "xorshift32", ..answers }.check().is_err());
        }
    }
}
