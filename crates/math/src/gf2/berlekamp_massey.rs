//! Linear complexity, by the algorithm of Berlekamp and Massey.
//!
//! The plain algorithm keeps two polynomials: C, the shortest recurrence so far, and B, the one
//! before the last jump in complexity, shifted up to the current bit. We keep their products with
//! the sequence instead, the *residuals*, so that the discrepancy at bit k is just coefficient k
//! of C's. The next 64 steps depend on one word of each residual, and add up to a 2 x 2 matrix of
//! polynomials, which carry-less multiplication applies to the other words.

use super::carryless::{LANES, Lanes, Multiplier, with_multiplier};
use super::polynomial::{add, add_product};
use crate::bits::window;

/// Up to this length, quadratic work on eight sequences at once beats divide and conquer.
const LONGEST_IN_LANES: usize = 1 << 18;

/// The linear complexity of every prefix of a sequence, and the shortest recurrence of the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// Every rise in complexity, in order.
    pub jumps: Vec<Jump>,
    /// C in the layout of [`super::polynomial`]: the sum of `c[i] * s[k - i]` is zero for every
    /// `k` from the complexity on.
    pub recurrence: Vec<u64>,
}

/// A rise in linear complexity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    /// The bit, counted from 0, that causes it.
    pub position: usize,
    /// How much the complexity rises.
    pub size: usize,
}

impl Profile {
    /// The profile of the first `length` bits, in time O(length^1.59).
    ///
    /// # Panics
    /// If `bits` is too short.
    pub fn of(bits: &[u64], length: usize) -> Self {
        Self::starting_at(bits, 0, length)
    }

    fn starting_at(bits: &[u64], start: usize, length: usize) -> Self {
        assert!(start + length <= 64 * bits.len(), "the bit string is too short");
        let (c, b): (Vec<_>, Vec<_>) = first_residuals(bits, start, length).unzip();
        let mut solver = Solver { slack: [0], remaining: length, position: 0, complexity: 0, jumps: Vec::new() };
        let recurrence = if length == 0 {
            vec![1]
        } else {
            let [row, _] = solver.advance([&c, &b]);
            trimmed(combine(&row, [&[1], &[2]]))
        };
        Self { jumps: solver.jumps, recurrence }
    }

    /// The length of the shortest shift register that gives the whole sequence.
    pub fn complexity(&self) -> usize {
        self.jumps.iter().map(|jump| jump.size).sum()
    }
}

/// The linear complexities of the first `count` blocks of `length` bits.
///
/// # Panics
/// If `bits` is too short.
pub fn linear_complexities(bits: &[u64], length: usize, count: usize) -> Vec<usize> {
    assert!(length * count <= 64 * bits.len(), "the bit string is too short");
    if length > LONGEST_IN_LANES {
        (0..count).map(|i| Profile::starting_at(bits, i * length, length).complexity()).collect()
    } else {
        with_multiplier!(multiplier => across_lanes(multiplier, bits, length, count))
    }
}

/// The words of the residuals of C = 1 and B = x. By convention B's first discrepancy is 1.
#[inline(always)]
fn first_residuals(bits: &[u64], start: usize, length: usize) -> impl Iterator<Item = (u64, u64)> {
    (0..length.div_ceil(64)).scan(1, move |carry, i| {
        let word = window(bits, start + 64 * i).reverse_bits();
        Some((word, word << 1 | std::mem::replace(carry, word >> 63)))
    })
}

/// The outcome of up to 64 steps in each of `L` lanes.
struct Steps<const L: usize> {
    /// The new C, as the factors of the old C and B.
    c: [[u64; L]; 2],
    /// Likewise the new B, divided by x so that it fits a word.
    b: [[u64; L]; 2],
    /// Bit i is set if the complexity rose at step i.
    jumps: [u64; L],
}

/// Takes `count` steps on one word of each residual. `slack` is the number of bits seen less
/// twice the complexity: a discrepancy raises the complexity unless that is negative.
#[inline(always)]
fn take_steps<const L: usize>(residuals: [[u64; L]; 2], slack: &mut [i64; L], count: usize) -> Steps<L> {
    let [mut c_residual, mut b_residual] = residuals;
    let mut b = [[0; L], [1; L]];
    let mut steps = Steps { c: [[1; L], [0; L]], b, jumps: [0; L] };
    for step in 0..count {
        for lane in 0..L {
            let wrong = (c_residual[lane] & 1).wrapping_neg();
            let jump = wrong & !(slack[lane] >> 63) as u64;
            let next = |c: u64, b: u64| (c ^ b & wrong, b ^ (b ^ c) & jump);
            (c_residual[lane], b_residual[lane]) = next(c_residual[lane], b_residual[lane]);
            c_residual[lane] >>= 1;
            for (i, b) in b.iter_mut().enumerate() {
                (steps.c[i][lane], steps.b[i][lane]) = next(steps.c[i][lane], b[lane]);
                b[lane] = steps.b[i][lane] << 1;
            }
            slack[lane] = (slack[lane] ^ jump as i64) + 1 + jump as i64;
            steps.jumps[lane] |= jump & 1 << step;
        }
    }
    steps
}

#[inline(always)]
fn across_lanes(multiplier: impl Multiplier, bits: &[u64], length: usize, count: usize) -> Vec<usize> {
    let mut residuals = vec![[[0; LANES]; 2]; length.div_ceil(64)];
    let mut complexities = Vec::with_capacity(count);
    for first in (0..count).step_by(LANES) {
        let lanes = LANES.min(count - first);
        for lane in 0..lanes {
            let words = first_residuals(bits, (first + lane) * length, length);
            for ([c, b], words) in residuals.iter_mut().zip(words) {
                (c[lane], b[lane]) = words;
            }
        }
        let mut slack = [0; LANES];
        for word in 0..residuals.len() {
            let steps = take_steps(residuals[word], &mut slack, (length - 64 * word).min(64));
            apply_in_lanes(multiplier, &steps, &mut residuals[word..]);
        }
        complexities.extend(slack[..lanes].iter().map(|slack| (length as i64 - slack) as usize / 2));
    }
    complexities
}

#[inline(always)]
fn apply_in_lanes(multiplier: impl Multiplier, steps: &Steps<LANES>, residuals: &mut [[Lanes; 2]]) {
    let mut carries = [[0; LANES]; 2];
    let mut last_b = [0; LANES];
    for words in residuals {
        let mut new = std::mem::take(&mut carries);
        for (row, factors) in [steps.c, steps.b].into_iter().enumerate() {
            for column in 0..2 {
                let [low, high] = multiplier.multiply(factors[column], words[column]);
                add(&mut new[row], &low);
                add(&mut carries[row], &high);
            }
        }
        words[0] = new[0];
        for lane in 0..LANES {
            words[1][lane] = new[1][lane] << 1 | last_b[lane] >> 63;
        }
        last_b = new[1];
    }
}

/// The factors of the old C and B that give a new one.
type Row = [Vec<u64>; 2];

/// Divide and conquer on one long sequence.
struct Solver {
    slack: [i64; 1],
    position: usize,
    remaining: usize,
    complexity: usize,
    jumps: Vec<Jump>,
}

impl Solver {
    /// Steps through the given words of the residuals, and returns the rows of the new C and B.
    fn advance(&mut self, residuals: [&[u64]; 2]) -> [Row; 2] {
        let words = residuals[0].len();
        if words == 1 {
            return self.advance_one_word(residuals.map(|residual| [residual[0]]));
        }
        let half = words / 2;
        let first = self.advance(residuals.map(|residual| &residual[..half]));
        // Words further back than the longest factor do not reach the second half.
        let longest = first.iter().flatten().map(Vec::len).max().unwrap_or(0);
        let skipped = half.saturating_sub(longest);
        let (moved, later) = (|row| combine(row, residuals.map(|r| &r[skipped..])), half - skipped..words - skipped);
        let c = moved(&first[0]);
        if self.coast(&c[later.clone()]) {
            let [c, b] = first;
            return [c, b.map(|factor| trimmed([vec![0; words - half], factor].concat()))];
        }
        let second = self.advance([&c[later.clone()], &moved(&first[1])[later]]);
        second.map(|row| [0, 1].map(|i| trimmed(combine(&row, [&first[0][i], &first[1][i]]))))
    }

    /// Passes over words in which C has no discrepancy, as it never has on a linear generator. B then only shifts.
    fn coast(&mut self, c_residual: &[u64]) -> bool {
        let count = self.remaining.min(64 * c_residual.len());
        let first_wrong = c_residual.iter().position(|word| *word != 0);
        let is_right = first_wrong.is_none_or(|word| 64 * word + c_residual[word].trailing_zeros() as usize >= count);
        if is_right {
            self.slack[0] += count as i64;
            self.position += count;
            self.remaining -= count;
        }
        is_right
    }

    fn advance_one_word(&mut self, residuals: [[u64; 1]; 2]) -> [Row; 2] {
        let count = self.remaining.min(64);
        let steps = take_steps(residuals, &mut self.slack, count);
        let [mut jumps] = steps.jumps;
        while jumps != 0 {
            let position = self.position + jumps.trailing_zeros() as usize;
            let size = position + 1 - 2 * self.complexity;
            self.jumps.push(Jump { position, size });
            self.complexity += size;
            jumps &= jumps - 1;
        }
        self.position += count;
        self.remaining -= count;
        [steps.c.map(Vec::from), steps.b.map(|[b]| trimmed(vec![b << 1, b >> 63]))]
    }
}

fn combine(row: &Row, terms: [&[u64]; 2]) -> Vec<u64> {
    let mut sum = vec![0; (row[0].len() + terms[0].len()).max(row[1].len() + terms[1].len())];
    add_product(&mut sum, &row[0], terms[0]);
    add_product(&mut sum, &row[1], terms[1]);
    sum
}

fn trimmed(mut polynomial: Vec<u64>) -> Vec<u64> {
    while polynomial.pop_if(|word| *word == 0).is_some() {}
    polynomial
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    /// Massey's statement of the algorithm, one bit at a time.
    fn naive_profile(s: &[bool]) -> Profile {
        let mut c = vec![false; s.len() + 2];
        c[0] = true;
        let (mut b, mut shift, mut complexity, mut jumps) = (c.clone(), 1, 0, Vec::new());
        for k in 0..s.len() {
            if (0..=complexity).fold(false, |sum, i| sum ^ (c[i] & s[k - i])) {
                let before = c.clone();
                c[shift..].iter_mut().zip(&b).for_each(|(c, b)| *c ^= b);
                if 2 * complexity <= k {
                    jumps.push(Jump { position: k, size: k + 1 - 2 * complexity });
                    (b, shift, complexity) = (before, 0, k + 1 - complexity);
                }
            }
            shift += 1;
        }
        let recurrence = trimmed(packed(c).iter().map(|word| word.reverse_bits()).collect());
        Profile { jumps, recurrence }
    }

    fn trinomial(length: usize, degree: usize) -> Vec<bool> {
        let mut bits = random_bits(4, length);
        for i in degree..length {
            bits[i] = bits[i - degree] ^ bits[i - 1];
        }
        bits
    }

    /// Random, constant, linear, and linear but for one late bit.
    fn sequences(length: usize) -> Vec<Vec<bool>> {
        let spoilt = |bits: Vec<bool>| (0..length).map(|i| bits[i] ^ (i == length * 7 / 8)).collect();
        let plain = [vec![false; length], vec![true; length], trinomial(length, 127)];
        let mut all = vec![random_bits(5, length)];
        all.extend(plain.clone());
        all.extend(plain.map(spoilt));
        all
    }

    #[test]
    fn profiles_agree_with_the_plain_algorithm() {
        for length in [0, 1, 2, 63, 64, 65, 128, 129, 500, 4097, 15_000] {
            for sequence in sequences(length) {
                let expected = naive_profile(&sequence);
                let bits = packed(sequence);
                for_each_level(|_| assert!(Profile::of(&bits, length) == expected, "{length} bits"));
            }
        }
    }

    #[test]
    fn blocks_agree_with_the_plain_algorithm() {
        for length in [1, 13, 64, 65, 500, 1024] {
            let mut blocks = sequences(length);
            blocks.extend((10..22).map(|seed| random_bits(seed, length)));
            let expected: Vec<_> = blocks.iter().map(|b| naive_profile(b).complexity()).collect();
            let bits = packed(blocks.concat());
            for_each_level(|_| assert_eq!(linear_complexities(&bits, length, 19), expected));
        }
    }

    /// x^127 + x + 1 is primitive, so it is the shortest recurrence of what it generates.
    #[test]
    fn long_blocks_give_up_their_recurrence() {
        let length = LONGEST_IN_LANES + 1;
        let bits = packed([trinomial(length, 127), vec![true; length]].concat());
        assert_eq!(Profile::of(&bits, length).recurrence, [3, 1 << 63]);
        assert_eq!(linear_complexities(&bits, length, 2), [127, 1]);
    }
}
