//! The operating system's source. It ignores the seed, and no two runs see the same stream.

use crate::engine::counter::{Cipher, counter_mode};
use crate::entry::{Entry, Jump, seeding};

pub const NAME: &str = "urandom";

#[derive(Clone)]
struct System;

impl Cipher for System {
    const BLOCK_WORDS: usize = 2;

    fn blocks(&self, _: u64, words: &mut [u32]) {
        getrandom::fill(bytemuck::cast_slice_mut(words)).expect("the operating system gives random bytes");
    }
}

pub fn entry() -> Entry {
    Entry {
        name: NAME.into(),
        width: 64,
        state_bits: 0,
        jump: Jump::None,
        weakness: "none known; it ignores the seed, so its runs cannot be repeated",
        nanos_per_word: 10.0,
        seeding: seeding(|_| counter_mode::<_, u64>(System)),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::bytes;

    #[test]
    fn one_seed_gives_two_streams() {
        assert_ne!(bytes("urandom", 1, 32), bytes("urandom", 1, 32));
    }
}
