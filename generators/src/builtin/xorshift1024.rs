//! Vigna's xorshift1024* with its original multiplier (2016), and xorshift1024+ (2017). The state is the last sixteen
//! elements of a sequence.

use rngcrush_core::{Source, View};
use rngcrush_math::simd::fearless_simd::{Simd, dispatch};

use super::seed_words;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::lanes::{Kernel, Lanes, Run, STEPS};
use crate::engine::polynomial::{Jumps, sum_windows};
use crate::engine::word::Vector;
use crate::engine::{Generator, Scalar, Word};
use crate::entry::{Entry, Jump, seeding};

/// The next element, from the latest and the oldest of the sixteen, and the output.
#[inline(always)]
fn step<W: Word<u64>, const STAR: bool>(latest: W, oldest: W) -> (W, W) {
    let t = oldest ^ (oldest << 31);
    let next = ((t ^ (t >> 11)).grouped() ^ latest).grouped() ^ (latest >> 30);
    (next, if STAR { next * 1_181_783_497_276_652_981 } else { latest + oldest })
}

const LAG: usize = 16;
const DEGREE: usize = 64 * LAG;

#[derive(Clone)]
struct Xorshift1024<const STAR: bool> {
    /// Boxed, so that the other fields can live in registers.
    ring: Box<[u64; LAG]>,
    /// A copy of `ring[position]`.
    latest: u64,
    position: usize,
}

impl<const STAR: bool> Xorshift1024<STAR> {
    fn seeded(seed: u64) -> Self {
        let ring = Box::new(seed_words(seed));
        Self { latest: ring[0], ring, position: 0 }
    }
}

impl<const STAR: bool> Generator for Xorshift1024<STAR> {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.position = (self.position + 1) % LAG;
        let (Scalar(next), Scalar(output)) = step::<_, STAR>(Scalar(self.latest), Scalar(self.ring[self.position]));
        (self.ring[self.position], self.latest) = (next, next);
        output
    }

    fn into_source(mut self, view: View) -> Box<dyn Source> {
        let mut oldest_first = *self.ring;
        oldest_first.rotate_left(self.position + 1);
        let bits = std::iter::repeat_with(|| {
            self.next();
            self.latest & 1 == 1
        });
        let kernel = Kernel {
            run: |level, run| dispatch!(level, simd => run_lanes::<_, STAR>(simd, run)),
            element_words: 2,
            vectors: VECTORS,
            least_stretch: 2 * DEGREE,
        };
        Lanes::source(kernel, bytemuck::cast_slice(&oldest_first), Jumps::new(DEGREE, bits), view)
    }
}

/// Few, since each lane's jump adds up five hundred states of sixteen words.
const VECTORS: usize = 2;

/// Writes the sequence out row by row, so that the state before each step is a window of it.
#[inline(always)]
fn run_lanes<S: Simd, const STAR: bool>(simd: S, run: Run<'_>) {
    let (zero, vector) = (Vector::<S, u64>::zero(simd), Vector::<S, u64>::WORDS);
    let row = VECTORS * vector;
    let sequence = &mut run.scratch[..(LAG + STEPS) * row];
    sequence[..LAG * row].copy_from_slice(run.state);
    let mut latest = [zero; VECTORS];
    for (i, latest) in latest.iter_mut().enumerate() {
        *latest = zero.load(&sequence[(LAG - 1) * row + i * vector..]);
    }
    let outputs = &mut run.outputs[..STEPS * row];
    for n in 0..STEPS {
        let window = &mut sequence[n * row..][..(LAG + 1) * row];
        for (i, latest) in latest.iter_mut().enumerate() {
            let output;
            (*latest, output) = step::<_, STAR>(*latest, zero.load(&window[i * vector..]));
            latest.store(&mut window[LAG * row + i * vector..]);
            output.store(&mut outputs[(i * STEPS + n) * vector..]);
        }
    }
    run.state.copy_from_slice(&sequence[STEPS * row..]);
    if run.coefficients != 0 {
        sum_windows::<_, _, LAG>(zero, &[run.coefficients], sequence, row, run.sum);
    }
}

pub fn star_entry() -> Entry {
    Entry {
        name: "xorshift1024star".into(),
        width: 64,
        state_bits: 1024,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.25,
        seeding: seeding(Xorshift1024::<true>::seeded),
    }
}

pub fn plus_entry() -> Entry {
    Entry {
        name: "xorshift1024plus".into(),
        width: 64,
        state_bits: 1024,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.24,
        seeding: seeding(Xorshift1024::<false>::seeded),
    }
}

pub const ANSWERS: &[Answers] = &[
    Answers::outputs(
        "xorshift1024star",
        TESTINGRNG,
        &[0x8DD6_0CFE_4DF9_3FCB, 0x4859_6A3E_993C_5469, 0xDEB5_119D_B949_2E84],
    ),
    Answers::outputs(
        "xorshift1024plus",
        TESTINGRNG,
        &[0x7501_D44A_6A0D_7333, 0x91FB_F9C2_8552_53EB, 0xBEB7_CECE_754D_F85C],
    ),
];
