//! Judges the counts of overlapping tuples.
//!
//! Overlap spoils the chi-square law, but not a martingale: whatever the earlier symbols are, the newest has its known
//! law. Each table is judged twice. Its largest coefficient in a product basis finds one relation among a few symbols,
//! with far less data than a sum of squares needs; a sum over all contexts finds flaws that are spread thin.

use std::f64::consts::{PI, TAU};
use std::iter::Sum;
use std::ops::Mul;

use realfft::num_complex::Complex64;
use rngcrush_math::laws::bounds;

use super::evidence::Evidence;
use super::field::Field;

/// A complex sum is bounded by its projections on this many directions.
const DIRECTIONS: usize = 16;
/// The bets on a sum of weights are spread over about the square root of this many standard deviations.
const BET_VARIANCE: f64 = 64.0;

/// Applies `matrix` along each digit of the index.
fn transform<T: Copy + Mul<Output = T> + Sum, const RADIX: usize>(values: &mut [T], matrix: [[T; RADIX]; RADIX]) {
    // Each pass moves the lowest digit to the top, so that all passes are alike.
    let (mut from, part) = (values.to_vec(), values.len() / RADIX);
    for _ in 0..values.len().ilog(RADIX) {
        for (row, out) in matrix.iter().zip(values.chunks_mut(part)) {
            for (out, group) in out.iter_mut().zip(from.as_chunks::<RADIX>().0) {
                *out = (0..RADIX).map(|digit| row[digit] * group[digit]).sum();
            }
        }
        from.copy_from_slice(values);
    }
}

/// The place and size of the largest.
fn largest(sizes: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    sizes.fold((0, -1.0), |best, each| if each.1 > best.1 { each } else { best })
}

/// Names the non-zero digits of `index`, whose lowest belongs to word n.
fn terms(index: usize, radix: usize, name: impl Fn(usize, String) -> String) -> Vec<String> {
    let word = |lag| if lag == 0 { "x[n]".into() } else { format!("x[n-{lag}]") };
    let digits = (0..=index.max(1).ilog(radix)).map(|lag| (lag, index / radix.pow(lag) % radix));
    digits.filter(|&(_, digit)| digit > 0).map(|(lag, digit)| name(digit, word(lag))).collect()
}

/// The better of one relation and of fair `signs`, given as a sum and a number for each context.
fn or_spread(relation: Evidence, signs: &[(f64, f64)], symbols: u32) -> Evidence {
    let finding = if symbols == 1 {
        "the values are uneven".into()
    } else {
        format!("the patterns of {symbols} in a row are uneven")
    };
    let spread = Evidence { ln_p: bounds::martingales(signs).ln(), finding };
    if spread.ln_p < relation.ln_p.min(-1.0) { spread } else { relation }.out_of(2)
}

/// Symbols 1 and 2 are equally likely, in every alphabet here.
fn ones_against_twos(counts: &[f64], radix: usize) -> Vec<(f64, f64)> {
    counts.chunks(radix).map(|next| (next[1] - next[2], next[1] + next[2])).collect()
}

/// For plain bits. A parity that takes in a bit of the newest symbol is a fresh fair sign at each step.
pub fn parities(mut counts: Vec<f64>, field: Field) -> Evidence {
    let (radix, total) = (1 << field.bits, counts.iter().sum::<f64>());
    let (mut signs, mut level) = (Vec::new(), counts.clone());
    for _ in 0..field.bits {
        signs.extend(level.chunks(2).map(|pair| (pair[0] - pair[1], pair[0] + pair[1])));
        level = level.chunks(2).map(|pair| pair[0] + pair[1]).collect();
    }
    transform(&mut counts, [[1.0, 1.0], [1.0, -1.0]]);
    let (mask, sum) =
        largest(counts.iter().map(|sum| sum.abs()).enumerate().filter(|(mask, _)| mask & (radix - 1) > 0));
    let terms = terms(mask, radix, |bits, word| format!("{word} & {:#x}", (bits as u64) << field.low));
    let finding = format!("the parity of {} is biased (z = {:.1})", terms.join(", "), sum / total.sqrt());
    let relation = Evidence { ln_p: 2f64.ln() - sum * sum / (2.0 * total), finding }.out_of(counts.len());
    or_spread(relation, &signs, counts.len().ilog(radix))
}

/// For residues of numbers of `bits` bits. Residue 0 has one number more than the others, so a character has mean
/// 2^−bits. Less that, its projection on any direction is small and of known variance, as Freedman's inequality needs.
pub fn residues<const MODULUS: usize>(counts: &[f64], bits: u32) -> Evidence {
    let (total, mean) = (counts.iter().sum::<f64>(), 0.5f64.powi(bits as i32));
    let roots: [[Complex64; MODULUS]; MODULUS] = std::array::from_fn(|row| {
        std::array::from_fn(|column| Complex64::cis(TAU * (row * column % MODULUS) as f64 / MODULUS as f64))
    });
    let of_factor = |factor: usize| {
        let centred = |next: &[f64]| next.iter().zip(roots[factor]).map(|(count, root)| (root - mean) * count).sum();
        let mut sums: Vec<Complex64> = counts.chunks(MODULUS).map(centred).collect();
        transform(&mut sums, roots);
        let (context, square) = largest(sums.iter().map(Complex64::norm_sqr).enumerate());
        (context * MODULUS + factor, square.sqrt())
    };
    // The other factors give the conjugates.
    let (index, size) = largest((1..=MODULUS / 2).map(of_factor));
    let (projection, variance) = (size * (PI / DIRECTIONS as f64).cos(), total * (1.0 + mean) / 2.0);
    let ln_p = -projection * projection / (2.0 * (variance + projection * (1.0 + mean) / 3.0));
    let terms = terms(index, MODULUS, |factor, word| if factor == 1 { word } else { format!("{factor} {word}") });
    let finding = format!("{} is uneven (z = {:.1})", terms.join(" + "), size / variance.sqrt());
    let relation = Evidence { ln_p, finding }.out_of(DIRECTIONS * counts.len() / MODULUS * (MODULUS / 2));
    or_spread(relation, &ones_against_twos(counts, MODULUS), counts.len().ilog(MODULUS))
}

/// For classes of weights, after Blackman and Vigna; the `middle` class has this chance.
///
/// The newest symbol gives two steps of range 2: low against high, and middling against not. Earlier symbols only scale
/// them, so exp(t sum − t² variance / 2) is a supermartingale (Hoeffding), which we average over a normal t.
pub fn weights(counts: &[f64], middle: f64) -> Evidence {
    let (total, side, odds) = (counts.iter().sum::<f64>(), (1.0 - middle).sqrt().recip(), middle / (1.0 - middle));
    let basis = [[1.0; 3], [0.0, side, -side], [odds.sqrt().recip(), -odds.sqrt(), -odds.sqrt()]];
    let signs = ones_against_twos(counts, 3);
    let middling = |next: &[f64]| {
        let all: f64 = next.iter().sum();
        (2.0 * (next[0] - middle * all), all)
    };
    let relation = |(steps, newest): (&[(f64, f64)], usize)| {
        let (mut sums, mut variances): (Vec<f64>, Vec<f64>) = steps.iter().copied().unzip();
        transform(&mut sums, basis);
        transform(&mut variances, basis.map(|row| row.map(|factor| factor * factor)));
        let prior = total / BET_VARIANCE;
        let squares = sums.iter().zip(&variances).map(|(sum, variance)| sum * sum / (variance + prior));
        let (context, square) = largest(squares.enumerate());
        let terms = terms(3 * context + newest, 3, |power, word| if power == 1 { word } else { word + "²" });
        let finding = format!("the product of {} is biased (z = {:.1})", terms.join(", "), square.sqrt());
        Evidence { ln_p: ((variances[context] / prior).ln_1p() - square) / 2.0, finding }.out_of(2 * sums.len())
    };
    let middles: Vec<_> = counts.chunks(3).map(middling).collect();
    let relation = Evidence::strongest([(&signs[..], 1), (&middles, 2)].map(relation)).expect("there are two");
    or_spread(relation, &signs, counts.len().ilog(3))
}
