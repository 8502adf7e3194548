//! Kernels on bit strings.
//!
//! A string is a `[u64]` read from the most significant bit down: bit `i` is bit `63 - i % 64`
//! of word `i / 64`. Bits past the end of the slice read as zero.

mod count;
mod excursions;
mod logs;
mod longest_run;
mod pack;
mod patterns;
mod recurrence;
mod run_lengths;
mod walk;
mod weights;

pub use count::{count_differences, count_ones};
pub use excursions::Excursions;
pub use logs::sum_of_logs;
pub use longest_run::{RunsOfOnes, runs_of_ones};
pub use pack::{Field, pack};
pub use patterns::{PatternCounter, aperiodic_templates, mark_ones_in_a_row, shorten_patterns};
pub use recurrence::sum_of_log_gaps;
pub use run_lengths::RunLengths;
pub use walk::{WalkExtremes, walk_extremes};
pub use weights::BlockWeigher;

/// The 64 bits that start at `position`, the first of them in the top bit.
#[inline(always)]
pub fn window(bits: &[u64], position: usize) -> u64 {
    let (first, second) = match bits.get(position / 64..position / 64 + 2) {
        Some(pair) => (pair[0], pair[1]),
        None => {
            std::hint::cold_path();
            (bits.get(position / 64).copied().unwrap_or(0), 0)
        }
    };
    funnel(first, second, position % 64)
}

/// The 64 bits that start `shift` bits into `first` and go on into `second`; `shift < 64`.
#[inline(always)]
fn funnel(first: u64, second: u64, shift: usize) -> u64 {
    (first << shift) | ((second >> 1) >> (63 - shift))
}

/// A word whose first `count` bits are set; `count <= 64`.
#[inline(always)]
fn leading_mask(count: usize) -> u64 {
    !u64::MAX.unbounded_shr(count as u32)
}

#[cfg(test)]
mod tests;
