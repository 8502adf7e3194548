//! The longest run of ones.

use std::ops::Range;

use super::{funnel, leading_mask, window};
use crate::dispatch;

/// The runs of ones that matter when strings are put end to end. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunsOfOnes {
    /// Bits in the string.
    pub length: u64,
    /// Ones before the first zero.
    pub leading: u64,
    /// The longest run, the two at the ends included.
    pub longest: u64,
    /// Ones after the last zero.
    pub trailing: u64,
}

impl RunsOfOnes {
    /// Whether the string holds no zero.
    pub fn is_all_ones(self) -> bool {
        self.leading == self.length
    }

    /// The runs of this string followed by `range` of `bits`.
    ///
    /// Records are soon rare, so a batch of words is first searched in vectors for any run longer
    /// than the record, and measured word by word only if it has one.
    #[must_use]
    pub fn extended(self, bits: &[u64], range: Range<usize>) -> Self {
        dispatch!(_ => {
            let mut runs = self;
            let mut position = range.start;
            while position < range.end {
                let mut length = (64 - position % 64).min(range.end - position);
                let aligned = position.is_multiple_of(64) && range.end - position > 64 * BATCH;
                if aligned && let Some(batch) = bits.get(position / 64..).and_then(<[_]>::first_chunk) {
                    length = 64 * BATCH;
                    if !may_beat(batch, runs.longest) {
                        runs = runs.then(Self {
                            length: length as u64,
                            leading: batch[0].leading_ones().into(),
                            longest: 0,
                            trailing: batch[BATCH - 1].trailing_ones().into(),
                        });
                        position += length;
                        continue;
                    }
                }
                for start in (position..position + length).step_by(64) {
                    runs = runs.then(Self::of_word(window(bits, start), length.min(64)));
                }
                position += length;
            }
            runs
        })
    }

    /// The runs of this string followed by `next`.
    #[inline(always)]
    fn then(self, next: Self) -> Self {
        let joint = self.trailing + next.leading;
        Self {
            length: self.length + next.length,
            leading: if self.is_all_ones() { joint } else { self.leading },
            longest: self.longest.max(next.longest).max(joint),
            trailing: if next.is_all_ones() { joint } else { next.trailing },
        }
    }

    /// The runs in the first `length` bits of `word`; `1 <= length <= 64`.
    #[inline(always)]
    fn of_word(word: u64, length: usize) -> Self {
        let word = word & leading_mask(length);
        let (mut remains, mut longest) = (word, 0);
        while remains != 0 {
            remains &= remains << 1;
            longest += 1;
        }
        Self {
            length: length as u64,
            leading: word.leading_ones().into(),
            longest,
            trailing: (word >> (64 - length)).trailing_ones().into(),
        }
    }
}

/// Words that are searched at once for a run that would beat the record.
const BATCH: usize = 16;

/// The runs of ones in `range`.
pub fn runs_of_ones(bits: &[u64], range: Range<usize>) -> RunsOfOnes {
    RunsOfOnes::default().extended(bits, range)
}

/// Whether a run that starts in the batch is longer than `record`, or than 31.
///
/// Such a run shows whole in a word or in the 64 bits that straddle two words.
#[inline(always)]
fn may_beat(batch: &[u64; BATCH + 1], record: u64) -> bool {
    // Each step lengthens the run that a surviving bit stands for, at most doubling it.
    let wanted = (record + 1).min(32);
    let steps = [1, 2, 4, 8, 16].map(|known| wanted.saturating_sub(known).min(known));
    let mut found = 0;
    for i in 0..BATCH {
        let (mut word, mut straddle) = (batch[i], funnel(batch[i], batch[i + 1], 32));
        for step in steps {
            word &= word << step;
            straddle &= straddle << step;
        }
        found |= word | straddle;
    }
    found != 0
}
