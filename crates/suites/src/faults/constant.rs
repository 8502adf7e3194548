//! Bit positions that never change.
//!
//! Over N words a position is constant with chance 2^(1 - N), independently of the others, so the number of constant
//! positions is binomial. Its exact tail is multiplied by the number of widths that are tried.

use std::f64::consts::LN_2;

use rngcrush_core::{FAIL_BELOW, PValue, SUSPECT_BELOW, Statistic, Tails};
use rngcrush_math::laws::{binomial_at_least, ln_gamma};

use super::Layout;

const WIDTHS: [usize; 9] = [8, 16, 24, 32, 48, 64, 128, 256, 512];
/// So many 32-bit words hold a whole number of words of each of those widths.
const PERIOD: usize = 48;

pub(super) struct ConstantBits {
    layout: Layout,
    /// For each 32-bit word of a period, the bits that have been 0 and those that have been 1.
    seen: [Vec<u32>; 2],
    next: usize,
    words: u64,
}

/// For each bit of a word, from the lowest, its value if it never changes.
type Constants = Vec<Option<u8>>;

impl ConstantBits {
    pub fn new(layout: Layout, first_word: u64) -> Self {
        let holds_whole_numbers = |words: &usize| (32 * words).is_multiple_of(layout.width.unwrap_or(1) as usize);
        let period = (PERIOD..).step_by(PERIOD).find(holds_whole_numbers).expect("some multiple does");
        Self { layout, seen: [vec![0; period], vec![0; period]], next: (first_word % period as u64) as usize, words: 0 }
    }

    pub fn add(&mut self, mut words: &[u32]) {
        self.words += words.len() as u64;
        let [zeros, ones] = &mut self.seen;
        while !words.is_empty() {
            let (now, later) = words.split_at(words.len().min(ones.len() - self.next));
            for ((zeros, ones), word) in zeros[self.next..].iter_mut().zip(&mut ones[self.next..]).zip(now) {
                *zeros |= !word;
                *ones |= word;
            }
            (words, self.next) = (later, (self.next + now.len()) % ones.len());
        }
    }

    pub fn statistic(&self) -> Statistic {
        let stated = self.layout.width.map(|width| width as usize);
        let widths: Vec<_> =
            stated.into_iter().chain(WIDTHS.into_iter().filter(|&width| Some(width) != stated)).collect();
        let judge = |&width: &usize| {
            let constants = self.constants(width);
            let count = constants.iter().flatten().count();
            let ln_p = ln_chance(width, count, 32 * self.words / width as u64) + (widths.len() as f64).ln();
            (PValue::from_ln(ln_p), count, constants)
        };
        // A fault shows at every multiple of its width, and is best described at the first width that fails.
        let rank = |p: &PValue| p.value().max(FAIL_BELOW / 2.0);
        let worst = widths.iter().map(judge).min_by(|a, b| rank(&a.0).total_cmp(&rank(&b.0)));
        let (p, count, constants) = worst.expect("there are widths");
        let note = (p.value() < SUSPECT_BELOW).then(|| self.describe(constants));
        let count = if note.is_some() { count } else { 0 };
        Statistic { note, ..Statistic::new("constant bits", count as f64, p, Tails::Low) }
    }

    fn constants(&self, width: usize) -> Constants {
        let top_first = self.layout.top_first;
        let mut seen = vec![[false; 2]; width];
        for (value, words) in self.seen.iter().enumerate() {
            for position in (0..32 * words.len()).filter(|position| words[position / 32] >> (position % 32) & 1 == 1) {
                seen[if top_first { width - 1 - (position ^ 7) % width } else { position % width }][value] = true;
            }
        }
        seen.into_iter().map(|[zero, one]| (zero != one).then_some(u8::from(one))).collect()
    }

    fn describe(&self, mut constants: Constants) -> String {
        let (width, stated) = (constants.len(), self.layout.width);
        let swapped: Constants = constants.rchunks(8).flatten().copied().collect();
        let big_endian = stated.is_none() && longest_varying(&swapped).len() > longest_varying(&constants).len();
        if big_endian {
            constants = swapped;
        }
        let positions: Vec<_> = (0..width).filter(|&bit| constants[bit].is_some()).collect();
        let span = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let (bits, is, change, them) = match positions[..] {
            [bit] if bit == width - 1 => ("the top bit".into(), "is", "changes", "it"),
            [0] => ("the lowest bit".into(), "is", "changes", "it"),
            [bit] => (format!("bit {bit}"), "is", "changes", "it"),
            _ => {
                let spans: Vec<_> = positions.chunk_by(|a, b| a + 1 == *b).map(span).collect();
                (format!("bits {}", spans.join(", ")), "are", "change", "them")
            }
        };
        let fault = match constants[positions[0]] {
            Some(value) if constants.iter().flatten().all(|&other| other == value) => format!("{is} {value}"),
            _ => format!("never {change}"),
        };
        let (order, endian) = if big_endian { ("big-endian ", "--endian big ") } else { ("", "") };
        let word = if width == 8 { "byte".into() } else { format!("{order}{width}-bit word") };
        let kept = longest_varying(&constants);
        let can_drop = !kept.is_empty() && stated.map_or(width <= 64, |stated| stated as usize == width);
        let advice = self.layout.lowest_bit.filter(|_| can_drop).map_or_else(String::new, |lowest| {
            let flag = if stated.is_none() { format!("--width {width} ") } else { String::new() };
            let (low, high) = (lowest as usize + kept.start, lowest as usize + kept.end - 1);
            format!("; {flag}{endian}--bits {low}-{high} drops {them}")
        });
        format!("{bits} of every {word} {fault}{advice}")
    }
}

/// ln of the chance that at least `count` of `width` positions are constant over `words` words.
fn ln_chance(width: usize, count: usize, words: u64) -> f64 {
    let ln_one = (1.0 - words as f64) * LN_2;
    match words {
        0 | 1 => 0.0,
        2..100 => binomial_at_least(width as u64, ln_one.exp(), count as u64).ln(),
        // The first term is the whole tail, to more digits than a float has.
        _ => {
            let [width, count] = [width as f64, count as f64];
            if count == 0.0 {
                return 0.0;
            }
            ln_gamma(width + 1.0) - ln_gamma(count + 1.0) - ln_gamma(width - count + 1.0) + count * ln_one
        }
    }
}

fn longest_varying(constants: &Constants) -> std::ops::Range<usize> {
    let from = |start: usize| start..start + constants[start..].iter().take_while(|bit| bit.is_none()).count();
    (0..constants.len()).map(from).max_by_key(ExactSizeIterator::len).unwrap_or_default()
}
