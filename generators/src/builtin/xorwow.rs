//! Marsaglia's xorwow (2003), the default of Nvidia's cuRAND: a five-word xorshift generator plus a Weyl counter.
//! Paranoid's code keeps six words; this follows the paper.

use rngcrush_core::{ReadError, Source, View, Viewed};

use super::seed_u32s;
use crate::answers::{Answers, MODEL};
use crate::engine::linear::{Linear, Recurrence};
use crate::engine::{Generator, Word};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xorshift160;

impl Recurrence<u32, 5> for Xorshift160 {
    #[inline(always)]
    fn step<W: Word<u32>>([x, y, z, w, v]: [W; 5]) -> ([W; 5], W) {
        let t = x ^ (x >> 2);
        let next = v ^ (v << 4) ^ t ^ (t << 1);
        ([y, z, w, v, next], next)
    }
}

const INCREMENT: u32 = 362_437;

/// `linear` is the xorshift part, as a [`Generator`] or as a [`Source`].
#[derive(Clone)]
struct Xorwow<L> {
    linear: L,
    counter: u32,
}

impl Generator for Xorwow<Linear<Xorshift160, u32, 5>> {
    type Output = u32;

    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(INCREMENT);
        self.linear.next().wrapping_add(self.counter)
    }

    fn into_source(self, view: View) -> Box<dyn Source> {
        Viewed::wrap(Box::new(Xorwow { linear: self.linear.into_source(View::Full), counter: self.counter }), 32, view)
    }
}

impl Source for Xorwow<Box<dyn Source>> {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let (filled, mut counter) = (self.linear.fill(words)?, self.counter);
        for word in words {
            counter = counter.wrapping_add(INCREMENT);
            *word = word.wrapping_add(counter);
        }
        self.counter = counter;
        Ok(filled)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.counter = self.counter.wrapping_add(INCREMENT.wrapping_mul(count as u32));
        self.linear.skip(count)
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { linear: self.linear.fork()?, counter: self.counter }))
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorwow".into(),
        width: 32,
        state_bits: 192,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.24,
        seeding: seeding(|seed| {
            let [state @ .., counter] = seed_u32s::<6>(seed);
            Xorwow { linear: Linear::new(Xorshift160, state), counter }
        }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("xorwow", MODEL, &[0xA144_013D, 0x0362_A17E, 0xAF83_A0A1])];
