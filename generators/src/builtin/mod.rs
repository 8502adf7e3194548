//! One file a generator or family: where it comes from, its recurrence, its catalogue entry and its known answers.

pub mod aesctr;
pub mod aesdragontamer;
pub mod ara32;
pub mod cg128;
pub mod cg128_64;
pub mod cg64;
pub mod chacha;
pub mod flea32x1;
pub mod glibc_rand;
pub mod java;
pub mod jenkinssmall;
pub mod jsf32_1rot;
pub mod lcg64;
pub mod lehmer128;
pub mod lehmer64;
pub mod mersennetwister;
pub mod mitchellmoore;
pub mod mrg32k3a;
pub mod mt19937_64;
pub mod mulberry32;
pub mod mwc;
pub mod nist;
pub mod pcg32;
pub mod pcg64;
pub mod pcg64dxsm;
pub mod philox;
pub mod sfc64;
pub mod sfc8;
pub mod sfc_v1_16;
pub mod shake128;
pub mod splitmix63;
pub mod splitmix64;
pub mod subsetsum;
pub mod trivium;
pub mod trunclcg;
pub mod urandom;
pub mod widynski;
pub mod wyhash64;
pub mod wyrand;
pub mod xoroshiro128plus;
pub mod xoroshiro128plusplus;
pub mod xorshift1024;
pub mod xorshift128plus;
pub mod xorshift32;
pub mod xorshift64star;
pub mod xorshift_k4;
pub mod xorshift_k5;
pub mod xorwow;
pub mod xoshiro256;

use crate::Entry;
use crate::engine::Generator;
use crate::engine::weyl::Weyl;

/// Generators whose names are a prefix and parameters.
pub struct Family {
    pub prefix: &'static str,
    /// The valid names, in words.
    pub members: &'static str,
    /// The parameters of the members that the catalogue lists.
    pub listed: &'static [&'static str],
    pub member: fn(&str) -> Option<Entry>,
}

/// The first outputs of splitmix64 from `seed`. No two are equal, so at most one is zero.
fn seed_words<const N: usize>(seed: u64) -> [u64; N] {
    let mut words = Weyl::<splitmix64::SplitMix64>::new(seed);
    std::array::from_fn(|_| words.next())
}

/// The low halves of the seed words.
fn seed_u32s<const N: usize>(seed: u64) -> [u32; N] {
    seed_words(seed).map(|word| word as u32)
}

/// The seed words in pairs, the first of each on top.
fn seed_u128s<const N: usize>(seed: u64) -> [u128; N] {
    let mut words = Weyl::<splitmix64::SplitMix64>::new(seed);
    std::array::from_fn(|_| u128::from(words.next()) << 64 | u128::from(words.next()))
}
