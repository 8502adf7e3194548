//! Every test catches a stream with the fault that it looks for.

use dashu_int::UBig;
use rngcrush_core::testing::from_fn;
use rngcrush_core::{Stream, View};
use rngcrush_suites::paranoid::Numbers;

use super::*;

const BYTES: usize = 1 << 17;

fn words(word: impl Fn(u64) -> u32) -> Vec<u8> {
    (0..BYTES as u64 / 4).flat_map(|index| word(index).to_le_bytes()).collect()
}

fn generator(name: &str) -> Vec<u8> {
    let mut words = vec![0; BYTES / 4];
    rngcrush_generators::find(name).unwrap().open(1, View::Full).unwrap().fill(&mut words).unwrap();
    bytemuck::cast_slice(&words).to_vec()
}

/// Bit n is the XOR of bits n − 89 and n − 38.
fn shift_register() -> Vec<u8> {
    let mut bits: Vec<u8> = good(1, 89).iter().map(|byte| byte & 1).collect();
    (89..8 * BYTES).for_each(|n| bits.push(bits[n - 89] ^ bits[n - 38]));
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |byte, bit| byte << 1 | bit)).collect()
}

/// The match has no catch-all, so a new test must name its fault.
fn faulty(test: Test) -> Vec<u8> {
    use Test::*;
    let word = |index| good_word(1, index);
    match test {
        Frequency | BlockFrequency | BlockFrequencies | RandomWalk => words(|i| word(i) | 1),
        Runs | Serial | ApproximateEntropy => words(|i| word(i) & !2 | (word(i) & 1) << 1),
        LongestRuns | OverlappingTemplateMatching | NonOverlappingTemplateMatching => {
            words(|i| if i % 64 == 0 { word(i) | 0x7fff } else { word(i) })
        }
        BinaryMatrixRank => words(|i| word(i) ^ word(i).count_ones() & 1),
        Spectral => words(|i| word(i % 4096)),
        Universal => words(|i| word(i) | 0x0101_0101),
        Evenness => words(|i| word(i / 2) ^ (i as u32 % 2).wrapping_neg()),
        LinearComplexity(_) | LinearComplexityScatter(..) | LargeBinaryMatrixRank => shift_register(),
        FindBias(_) | NumberBias => java(1, BYTES),
        StridedBias => generator("trunclcg28"),
        NumberRepeats => words(|i| word(i % 32_000)),
        NumberRange => words(|i| word(i) >> u32::from(i % 64 == 7)),
    }
}

fn fails(test: Test, bytes: &[u8]) -> bool {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let count = words.len() as u64;
    let source = rngcrush_core::testing::read_once(from_fn(move |index| words[index as usize]), count);
    let (numbers, _) = Numbers::read(&mut Stream::new(source, 1), &(UBig::ONE << 256)).unwrap();
    failing(&run(Plan { numbers: Some(&numbers), ..plan(&[test]) }, bytes)).contains(&&*test.to_string())
}

#[test]
fn each_test_tells_its_fault_from_good_bits() {
    let good = good(1, BYTES);
    let useless: Vec<_> =
        Test::ALL.into_iter().filter(|&test| !fails(test, &faulty(test)) || fails(test, &good)).collect();
    assert_eq!(useless, []);
}
