//! How soon blocks of bits come round again.

use super::{sum_of_logs, window};
use crate::dispatch;

/// Maurer's sum: over the `tested` blocks of `width` bits that follow the first `initial`, the base-2 logarithm of the
/// distance back to the last equal block, or to just before the start if there is none.
pub fn sum_of_log_gaps(bits: &[u64], width: usize, initial: usize, tested: usize) -> f64 {
    assert!((1..=16).contains(&width), "blocks have 1 to 16 bits");
    let mut last_seen = vec![0; 1 << width];
    let mut gaps = [0; 3840];
    let mut sum = 0.0;
    for (blocks, weight) in [(0..initial, 0.0), (initial..initial + tested, 1.0)] {
        for first in blocks.clone().step_by(gaps.len()) {
            let gaps = &mut gaps[..(blocks.end - first).min(3840)];
            dispatch!(_ => if width <= 8 {
                fill_gaps::<8>(bits, width, first, &mut last_seen, gaps);
            } else {
                fill_gaps::<4>(bits, width, first, &mut last_seen, gaps);
            });
            sum += weight * sum_of_logs(gaps);
        }
    }
    sum
}

/// The gaps of the blocks from number `first`, which are read `GROUP` to a word.
#[inline(always)]
fn fill_gaps<const GROUP: usize>(bits: &[u64], width: usize, first: usize, last_seen: &mut [u32], gaps: &mut [u32]) {
    let mask = (1 << width) - 1;
    let last_seen = &mut last_seen[..=mask];
    let (groups, rest) = gaps.as_chunks_mut::<GROUP>();
    let mut block = first;
    let mut fill = |gaps: &mut [u32]| {
        let mut word = window(bits, block * width);
        for gap in gaps {
            word = word.rotate_left(width as u32);
            block += 1;
            *gap = block as u32 - std::mem::replace(&mut last_seen[word as usize & mask], block as u32);
        }
    };
    for group in groups {
        fill(group);
    }
    fill(rest);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    #[test]
    fn sums_agree_with_a_search_backwards() {
        for (width, initial, tested) in [(2, 4, 6), (7, 1281, 9001), (8, 0, 3840), (9, 100, 4003), (16, 3, 500)] {
            let sequence = random_bits(12, width * (initial + tested));
            let blocks: Vec<_> = sequence.chunks(width).collect();
            let gap = |i: usize| (1..=i).find(|back| blocks[i - back] == blocks[i]).unwrap_or(i + 1);
            let expected: f64 = (initial..initial + tested).map(|i| (gap(i) as f64).log2()).sum();
            let bits = packed(sequence.clone());
            for_each_level(|_| assert!((sum_of_log_gaps(&bits, width, initial, tested) - expected).abs() < 1e-7));
        }
    }
}
