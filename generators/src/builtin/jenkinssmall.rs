//! Jenkins's small fast generator in its 64-bit form with three rotations (JSF64).

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::{Generator, Scalar};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Jsf64([u64; 4]);

impl Generator for Jsf64 {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0.map(Scalar);
        let e = a - b.rotate_left(7);
        let a = b ^ c.rotate_left(13);
        self.0 = [a, c + d.rotate_left(37), d + e, e + a].map(|word| word.0);
        self.0[3]
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "jenkinssmall".into(),
        width: 64,
        state_bits: 256,
        jump: Jump::None,
        weakness: "none known; it has no proven least period",
        nanos_per_word: 0.68,
        seeding: seeding(|seed| Jsf64([0xF1EA_5EED, seed, seed, seed]).after(20)),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "jenkinssmall",
    TESTINGRNG,
    &[0xC1DC_EC7F_A31E_4B03, 0xCDAE_5477_5DCE_C370, 0x454D_A496_B324_09CD],
)];
