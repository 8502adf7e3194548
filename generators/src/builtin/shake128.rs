//! SHAKE128 (FIPS 202) of the seed's eight bytes, little-endian.

use shake::{ExtendableOutput, Shake128, Shake128Reader, Update, XofReader};

use crate::answers::Answers;
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

impl Generator for Shake128Reader {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.read(&mut bytes);
        u64::from_le_bytes(bytes)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "shake128".into(),
        width: 64,
        state_bits: 1600,
        jump: Jump::None,
        weakness: "none known",
        nanos_per_word: 10.0,
        seeding: seeding(|seed| Shake128::default().chain(seed.to_le_bytes()).finalize_xof()),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "shake128",
    "Python's hashlib",
    &[0xB5AC_F726_581F_4FDA, 0xB274_F8E8_85C6_950B, 0x81E5_9C9D_0C3B_9B57],
)];
