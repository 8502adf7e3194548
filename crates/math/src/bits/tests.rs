//! Each kernel against its definition, taken one bit at a time, at every SIMD level.

use super::*;
use crate::simd::for_each_level;

/// Seeded words: fair, sparse, dense, in long runs, and constant.
fn streams(count: usize) -> Vec<Vec<u32>> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut next = move || {
        state = (state.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (state >> 32) as u32
    };
    let mut stream =
        |word: fn([u32; 3]) -> u32| -> Vec<u32> { (0..count).map(|_| word([next(), next(), next()])).collect() };
    vec![
        stream(|[a, _, _]| a),
        stream(|[a, b, c]| a & b & c),
        stream(|[a, b, c]| a | b | c),
        stream(|[a, b, _]| [0, u32::MAX, u32::MAX, b][a as usize >> 30]),
        stream(|_| 0),
        stream(|_| u32::MAX),
    ]
}

fn field_bits(words: &[u32], field: Field) -> Vec<bool> {
    let bits = |word: u32| (field.r..field.r + field.s).map(move |i| (word << i) >> 31 == 1);
    words.iter().copied().flat_map(bits).collect()
}

fn packed(bits: &[bool]) -> Vec<u64> {
    let mut words = vec![0; bits.len().div_ceil(64)];
    for (i, &bit) in bits.iter().enumerate() {
        words[i / 64] |= u64::from(bit) << (63 - i % 64);
    }
    words
}

fn ones(bits: &[bool]) -> u64 {
    bits.iter().filter(|&&bit| bit).count() as u64
}

/// Lengths on and beside the boundaries of words, vectors and batches.
const LENGTHS: [usize; 16] =
    [0, 1, 63, 64, 65, 511, 512, 1024, 1025, 1089, 5000, 16_383, 16_384, 16_385, 16_448, 40_000];

/// Calls `check` with strings that go on past every length in `LENGTHS`.
fn for_every_string(check: impl Fn(&[u64], &[bool], usize)) {
    for words in streams(1260) {
        let bits = field_bits(&words, Field { r: 0, s: 32 });
        let string = packed(&bits);
        for_each_level(|_| LENGTHS.iter().for_each(|&length| check(&string, &bits, length)));
    }
}

#[test]
fn pack_puts_every_field_end_to_end() {
    let streams = streams(300);
    for_each_level(|_| {
        let mut out = vec![u64::MAX; 200];
        for words in [&streams[0], &streams[5]] {
            for s in 1..=32 {
                for r in [0, (32 - s) / 2, 32 - s] {
                    for count in [300, 0, 1, 7, 16, 127, 128, 129, 256] {
                        let field = Field { r, s };
                        pack(&words[..count], field, &mut out);
                        assert_eq!(out, packed(&field_bits(&words[..count], field)), "{field:?}");
                    }
                }
            }
        }
    });
}

#[test]
#[should_panic(expected = "does not lie within a word")]
fn pack_refuses_a_field_past_the_word() {
    pack(&[0], Field { r: 30, s: 3 }, &mut Vec::new());
}

#[test]
fn counts_match_bit_by_bit_counts() {
    for_every_string(|string, bits, length| {
        for start in [0, 1, 64, 127] {
            let range = start..start + length;
            assert_eq!(count_ones(string, range.clone()), ones(&bits[range]));
            let lag = start + 1;
            let differences = (0..length).filter(|&i| bits[i] != bits[i + lag]).count() as u64;
            let tight = &string[..(length + lag).div_ceil(64)];
            assert_eq!(count_differences(tight, lag, length), differences);
            assert_eq!(count_differences(string, lag, length), differences);
        }
    });
}

#[test]
fn runs_of_ones_match_a_split_at_the_zeros() {
    for_every_string(|string, bits, length| {
        for start in [0, 5, 64] {
            let pieces = bits[start..start + length].split(|&bit| !bit);
            let runs: Vec<u64> = pieces.map(|run| run.len() as u64).collect();
            let expected = RunsOfOnes {
                length: length as u64,
                leading: runs[0],
                longest: *runs.iter().max().unwrap(),
                trailing: runs[runs.len() - 1],
            };
            assert_eq!(runs_of_ones(string, start..start + length), expected);
        }
    });
}

#[test]
fn a_record_by_one_is_found_wherever_it_lies() {
    for_each_level(|_| {
        for record in [1, 2, 7, 16, 30, 31, 32, 40, 70] {
            for start in 950..1100 {
                let mut bits = vec![false; 4000];
                bits[3..3 + record].fill(true);
                bits[1024 + start..][..record + 1].fill(true);
                assert_eq!(runs_of_ones(&packed(&bits), 0..4000).longest, record as u64 + 1);
            }
        }
    });
}

#[test]
fn run_lengths_match_a_grouping_of_equal_bits() {
    for_every_string(|string, bits, length| {
        let runs: Vec<_> = bits[..length].chunk_by(|a, b| a == b).collect();
        let mut finished = [[0; RunLengths::CAP]; 2];
        for run in runs.iter().rev().skip(1) {
            finished[usize::from(run[0])][run.len().min(RunLengths::CAP) - 1] += 1;
        }
        let whole = RunLengths::of(string, length);
        assert_eq!(whole.finished(), finished);
        assert_eq!(whole.runs_of_ones(), runs.iter().filter(|run| run[0]).count() as u64);
        assert_eq!(whole.open_run(), runs.last().map_or(0, |run| run.len() as u64));

        let mut joined = RunLengths::default();
        for part in bits[..length].chunks(length / 7 + 1) {
            joined.append(&RunLengths::of(&packed(part), part.len()));
            joined.append(&RunLengths::default());
        }
        assert_eq!(joined, whole);
    });
}

#[test]
fn walk_extremes_match_a_walk_step_by_step() {
    for_every_string(|string, bits, length| {
        let (mut min, mut max, mut end) = (0, 0, 0);
        for &bit in &bits[..length] {
            end += if bit { 1 } else { -1 };
            (min, max) = (min.min(end), max.max(end));
        }
        assert_eq!(walk_extremes(string, length), WalkExtremes { min, max, end });
    });
}

#[test]
fn block_weights_match_bit_by_bit_counts() {
    let streams = streams(701);
    for words in [&streams[0], &streams[5]] {
        for (r, s) in [(27, 3), (0, 4), (1, 7), (3, 8), (10, 10), (15, 15), (0, 16), (0, 30), (0, 32)] {
            let (field, s) = (Field { r, s }, s as usize);
            let bits = field_bits(words, field);
            for length in [1, 2, 7, 16, 30, 32, 33, 47, 64, 100, 128, 300, 1200, 2047] {
                let expected: Vec<u32> = if length >= s {
                    let blocks = bits.chunks_exact(length.next_multiple_of(s));
                    blocks.map(|block| ones(&block[..length]) as u32).collect()
                } else {
                    let blocks = bits.chunks(s).flat_map(|field| field.rchunks_exact(length));
                    blocks.map(|block| ones(block) as u32).collect()
                };
                for_each_level(|_| {
                    let mut weigher = BlockWeigher::new(field, length);
                    assert_eq!(weigher.weigh(words), expected, "{field:?}, {length}");
                });
            }
        }
    }
}

#[test]
fn sum_of_logs_matches_a_logarithm_a_value() {
    for words in streams(3000) {
        let values: Vec<u32> = words.iter().map(|&word| word.max(1)).collect();
        for count in [0, 1, 31, 32, 959, 960, 961, 3000] {
            let values = &values[..count];
            let expected: f64 = values.iter().map(|&value| f64::from(value).log2()).sum();
            let sum = sum_of_logs(values);
            assert!((sum - expected).abs() <= 1e-12 * expected, "{sum} {expected}");
            for_each_level(|_| assert_eq!(sum_of_logs(values), sum));
        }
    }
}
