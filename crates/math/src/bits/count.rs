//! Population counts over stretches of a bit string.

use std::ops::Range;

use super::{funnel, leading_mask, window};
use crate::dispatch;

/// The number of ones in `range`.
///
/// # Panics
/// If the range goes past the end of `bits`.
pub fn count_ones(bits: &[u64], range: Range<usize>) -> u64 {
    if range.is_empty() {
        return 0;
    }
    let words = &bits[range.start / 64..range.end.div_ceil(64)];
    dispatch!(_ => {
        let all: u64 = words.iter().map(|word| u64::from(word.count_ones())).sum();
        let before = words[0] & leading_mask(range.start % 64);
        let after = words[words.len() - 1] & !leading_mask((range.end - 1) % 64 + 1);
        all - u64::from(before.count_ones() + after.count_ones())
    })
}

/// The number of `i < length` such that bits `i` and `i + lag` differ.
pub fn count_differences(bits: &[u64], lag: usize, length: usize) -> u64 {
    let later = bits.get(lag / 64..).unwrap_or_default();
    let whole = (length / 64).min(later.len().saturating_sub(1));
    dispatch!(_ => {
        let mut count = 0;
        for ((&word, &first), &second) in bits[..whole].iter().zip(later).zip(later.iter().skip(1)) {
            count += u64::from((word ^ funnel(first, second, lag % 64)).count_ones());
        }
        for start in (64 * whole..length).step_by(64) {
            let differences = window(bits, start) ^ window(bits, start + lag);
            count += u64::from((differences & leading_mask((length - start).min(64))).count_ones());
        }
        count
    })
}
