use rngcrush_core::{Cuts, Piece, ReadError, Statistic, Stream};
use rngcrush_math::bits::{pack, sum_of_logs, window};
use rngcrush_math::dispatch;
use rngcrush_math::memory::Buffer;

use crate::bit_blocks::{Blocks, seconds};
use crate::family::parameters;
use crate::goodness::normal_sum;
use crate::{Demand, Family, Words};

/// Maurer's universal test (Maurer, 1992; TestU01's `svaria_AppearanceSpacings`).
///
/// After `q` blocks of `l` bits, it finds for each of `k` more how many blocks ago that value last appeared; a value
/// never seen counts from block 0. The mean base-2 logarithm of those gaps estimates the entropy of a block. It is close
/// to normal, with Maurer's mean and the variance of Coron and Naccache (1998), when `q` is at least 10 × 2^`l` and `k`
/// is much larger. Blocks shorter than a field are cut from its low end, and `l` must then divide `s`.
#[derive(Clone, Copy, Debug)]
pub struct AppearanceSpacings {
    /// Replications.
    pub reps: u64,
    /// Blocks that only fill the table.
    pub q: u64,
    /// Blocks whose gaps are measured.
    pub k: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
    /// Bits in a block.
    pub l: u64,
}
parameters!(AppearanceSpacings: reps, q, k, r, s, l);

/// The longest block whose tables fit in memory.
const MAX_LENGTH: u64 = 24;
/// Words in a piece: long beside the table, which is mended for each piece, yet short enough to copy from a pipe.
const PIECE_WORDS: usize = 1 << 23;
/// Spans of words in a batch. Batches are cut at fixed places, since they decide the rounding.
const BATCH: usize = 1 << 11;

/// For `l` from 1 to 16, as TestU01 gives them: Maurer's mean and variance of one logarithm, and Coron and Naccache's
/// d and e, which allow for the dependence between gaps.
const MOMENTS: [[f64; 4]; 16] = [
    [0.73264948, 0.68977, 1.0, 0.0],
    [1.53743829, 1.33774, 1.0, 0.0],
    [2.40160681, 1.90133, 0.2732725, 0.4890883],
    [3.31122472, 2.35774, 0.3045101, 0.4435381],
    [4.25342659, 2.70455, 0.3296587, 0.4137196],
    [5.21770525, 2.95403, 0.3489769, 0.3941338],
    [6.19625065, 3.12539, 0.3631815, 0.3813210],
    [7.18366555, 3.23866, 0.3732189, 0.3730195],
    [8.17642476, 3.31120, 0.3800637, 0.3677118],
    [9.17232431, 3.35646, 0.3845867, 0.3643695],
    [10.1700323, 3.38409, 0.3874942, 0.3622979],
    [11.1687649, 3.40065, 0.3893189, 0.3610336],
    [12.1680703, 3.41043, 0.3904405, 0.3602731],
    [13.1676926, 3.41614, 0.3911178, 0.3598216],
    [14.1674884, 3.41943, 0.3915202, 0.3595571],
    [15.1673788, 3.42130, 0.3917561, 0.3594040],
];

/// Where in a piece a value first and last appears, counting blocks from 1.
#[derive(Clone, Copy)]
struct Appearance {
    value: u32,
    first: u32,
    last: u32,
}

/// What a piece shows without knowing what came before it.
struct Summary {
    blocks: u32,
    /// The sum of the logarithms of the gaps that lie wholly inside it.
    logs: f64,
    appearances: Vec<Appearance>,
}

/// One thread's scratch.
struct Scanner {
    blocks: Blocks,
    /// Each value's last place in the piece, or 0.
    places: Buffer<u32>,
    bits: Vec<u64>,
    /// A batch of values, which then become their gaps.
    batch: Vec<u32>,
}

impl Scanner {
    fn new(blocks: Blocks) -> Self {
        Self { blocks, places: Buffer::zeroed(1 << blocks.length), bits: Vec::new(), batch: Vec::new() }
    }

    fn summarise(&mut self, mut piece: Piece) -> Result<Summary, ReadError> {
        let mut summary = Summary { blocks: 0, logs: 0.0, appearances: Vec::new() };
        while piece.remaining() > 0 {
            self.cut(piece.read(piece.remaining().min((BATCH * self.blocks.span()) as u64) as usize)?);
            // A good stream soon shows every value, and the loop then needs no branch.
            if summary.appearances.len() < self.places.len() {
                self.find_gaps::<true>(&mut summary);
            } else {
                self.find_gaps::<false>(&mut summary);
            }
            summary.blocks += self.batch.len() as u32;
            summary.logs += sum_of_logs(&self.batch);
        }
        for appearance in &mut summary.appearances {
            appearance.last = std::mem::take(&mut self.places[appearance.value as usize]);
        }
        Ok(summary)
    }

    /// Turns the batch's values into their gaps. A value's first appearance has none, and counts as 1.
    fn find_gaps<const SOME_UNSEEN: bool>(&mut self, summary: &mut Summary) {
        let mask = self.places.len() - 1;
        let places = &mut self.places[..=mask];
        for (place, slot) in (summary.blocks + 1..).zip(&mut self.batch) {
            let value = *slot;
            let before = std::mem::replace(&mut places[value as usize & mask], place);
            *slot = place - before;
            if SOME_UNSEEN && before == 0 {
                summary.appearances.push(Appearance { value, first: place, last: 0 });
                *slot = 1;
            }
        }
    }

    /// Fills the batch with the blocks in `words`.
    fn cut(&mut self, words: &[u32]) {
        let (Blocks { field, length }, span, shared) = (self.blocks, self.blocks.span(), self.blocks.per_span());
        let (mask, stride) = ((1 << length) - 1, span * field.s as usize);
        self.batch.resize(words.len() / span * shared, 0);
        let (batch, bits) = (&mut self.batch[..], &mut self.bits);
        if span > 2 {
            pack(words, field, bits);
        }
        dispatch!(_ => match (span, shared) {
            (1, 2) => {
                for (pair, &word) in batch.as_chunks_mut().0.iter_mut().zip(words) {
                    *pair = [field.of(word) & mask, field.of(word) >> length];
                }
            }
            (1, _) => {
                for (values, &word) in batch.chunks_exact_mut(shared).zip(words) {
                    for (block, value) in values.iter_mut().enumerate() {
                        *value = (field.of(word) >> (block * length)) & mask;
                    }
                }
            }
            (2, _) => {
                let from_second = length as u32 - field.s;
                for (value, &[first, second]) in batch.iter_mut().zip(words.as_chunks().0) {
                    *value = field.of(first) << from_second | field.of(second) >> (field.s - from_second);
                }
            }
            _ if 3 * stride + length <= 64 => unpack::<4>(bits, stride, length, batch),
            _ => unpack::<1>(bits, stride, length, batch),
        });
    }
}

/// Takes a value of `length` bits from every `stride` bits, `GROUP` of them from one window.
#[inline(always)]
fn unpack<const GROUP: usize>(bits: &[u64], stride: usize, length: usize, values: &mut [u32]) {
    let value = |window: u64, index: usize| (window >> (64 - length - index * stride)) as u32 & ((1 << length) - 1);
    let (groups, rest) = values.as_chunks_mut::<GROUP>();
    for (index, group) in groups.iter_mut().enumerate() {
        let window = window(bits, index * GROUP * stride);
        *group = std::array::from_fn(|index| value(window, index));
    }
    for (index, last) in rest.iter_mut().enumerate() {
        *last = value(window(bits, groups.len() * GROUP * stride), index);
    }
}

/// Each value's last place in a replication, counting blocks from 0.
struct History {
    places: Vec<u64>,
    blocks: u64,
}

impl History {
    /// Moves past a piece, and gives the sum of the logarithms of all the gaps that end in it.
    fn absorb(&mut self, piece: &Summary) -> f64 {
        let (mut gaps, mut logs) = (Vec::with_capacity(piece.appearances.len()), piece.logs);
        for &Appearance { value, first, last } in &piece.appearances {
            let before = std::mem::replace(&mut self.places[value as usize], self.blocks + u64::from(last - 1));
            match self.blocks + u64::from(first - 1) - before {
                gap @ 1..=0xffff_ffff => gaps.push(gap as u32),
                gap => logs += (gap as f64).log2(),
            }
        }
        self.blocks += u64::from(piece.blocks);
        logs + sum_of_logs(&gaps)
    }
}

impl AppearanceSpacings {
    fn blocks(&self) -> Blocks {
        let blocks = Blocks::new(self.r, self.s, self.l);
        assert!(blocks.span() > 1 || u64::from(self.s).is_multiple_of(self.l), "an l below s must divide it");
        blocks
    }

    /// The words that fill the table, and those that are measured; `None` if the test cannot be run.
    fn words(&self) -> Option<[u64; 2]> {
        let blocks = self.blocks();
        let words = [self.q, self.k].map(|count| count / blocks.per_span() as u64 * blocks.span() as u64);
        (self.l <= MAX_LENGTH && !words.contains(&0)).then_some(words)
    }

    /// Consumes `words` words, and gives the sum of the logarithms of their blocks' gaps.
    fn advance(&self, stream: &mut Stream, history: &mut History, mut words: u64) -> Result<f64, ReadError> {
        let blocks = self.blocks();
        let piece = (PIECE_WORDS / blocks.per_span() / blocks.span() * blocks.span()) as u64;
        // Summaries are large, so only a round of them is kept at a time.
        let round = piece * stream.threads() as u64 * self.pieces_a_thread();
        let mut logs = 0.0;
        while words > 0 {
            let cuts = Cuts { total: words.min(round), piece, overlap: 0 };
            for summary in stream.pieces(cuts, || Scanner::new(blocks), Scanner::summarise)?.1 {
                logs += history.absorb(&summary);
            }
            words -= cuts.total;
        }
        Ok(logs)
    }

    fn pieces_a_thread(&self) -> u64 {
        (1 << 20u64.saturating_sub(self.l)).min(32)
    }

    fn standardised(&self, logs: f64) -> f64 {
        let limit = [self.l as f64 - 0.832746, 3.423715, 0.3920729, 0.3592016];
        let [mean, variance, d, e] = MOMENTS.get(self.l as usize - 1).copied().unwrap_or(limit);
        let k = self.k as f64;
        (logs / k - mean) / ((d + e * (self.l as f64).exp2() / k) * variance / k).sqrt()
    }
}

impl Family for AppearanceSpacings {
    fn meaning(&self) -> &'static str {
        "blocks of bits come back too soon or too late"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec!["normal"]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.words().unwrap_or_default().iter().sum::<u64>();
        let memory = (16 + 12 * self.pieces_a_thread()) << self.l.min(MAX_LENGTH);
        Demand { words: Words::Exactly(words), memory, seconds: seconds(words, self.s, 0.06) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let Some([filling, measured]) = self.words() else {
            let reason = format!("it needs blocks of at most {MAX_LENGTH} bits, and a word of them in each phase");
            return Ok(vec![Statistic::not_applicable("normal", reason)]);
        };
        let mut values = Vec::new();
        for _ in 0..self.reps {
            let mut history = History { places: vec![0; 1 << self.l], blocks: 0 };
            self.advance(stream, &mut history, filling)?;
            values.push(self.standardised(self.advance(stream, &mut history, measured)?));
        }
        Ok(vec![normal_sum("normal", &values)])
    }
}
