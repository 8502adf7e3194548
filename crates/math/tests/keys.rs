//! Sorting, counting duplicates and tallying, against the standard library's sort and a plain histogram.

use rngcrush_math::duplicates::{DuplicateCounter, HashPartition};
use rngcrush_math::simd::for_each_level;
use rngcrush_math::sort::Sorter;
use rngcrush_math::tally::Tally;

/// On and beside the sizes of a block, a batch and a bucket, and past the longest bucket that columns sort.
const LENGTHS: [usize; 11] = [0, 1, 63, 64, 255, 256, 1025, 16_384, 16_385, 70_001, 270_000];

/// SplitMix64.
fn random(index: u64) -> u64 {
    let z = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

/// Calls `check` on lists of keys of `bits` bits, even and skewed.
fn for_each_list(bits: u32, mut check: impl FnMut(Vec<u64>, &str)) {
    type Shape = fn(u64) -> u64;
    let shapes: [(&str, Shape); 7] = [
        ("even", random),
        ("a few repeats", |index| random(if index % 997 == 0 { index % 5 } else { index })),
        ("period 1000", |index| random(index % 1000)),
        ("every magnitude", |index| random(index) >> (index % 64)),
        ("a ramp", |index| index << 45),
        ("zeros", |_| 0),
        ("the largest", |index| if index % 3 == 0 { random(index) } else { u64::MAX }),
    ];
    for len in LENGTHS {
        for (name, shape) in shapes {
            let keys = (0..len as u64).map(|index| shape(index) >> (64 - bits)).collect();
            check(keys, &format!("{len} keys of {bits} bits, {name}"));
        }
    }
}

#[test]
fn integers_come_out_in_order() {
    let mut sorter = Sorter::default();
    for bits in [3, 20, 64] {
        for_each_list(bits, |keys, case| {
            let mut expected = keys.clone();
            expected.sort_unstable();
            for_each_level(|level| {
                let mut keys = keys.clone();
                sorter.sort(&mut keys, bits);
                assert!(keys == expected, "{case}, {level}");
            });
        });
    }
}

#[test]
fn fractions_come_out_in_order() {
    let mut sorter = Sorter::default();
    for_each_list(64, |keys, case| {
        let values: Vec<f64> = keys.iter().map(|&key| key as f64 / u64::MAX as f64).collect();
        let mut expected = values.clone();
        expected.sort_unstable_by(f64::total_cmp);
        for_each_level(|level| {
            let mut values = values.clone();
            sorter.sort_fractions(&mut values);
            assert!(values == expected, "{case}, {level}");
        });
    });
}

#[test]
fn duplicates_are_counted_across_partitions() {
    let mut counter = DuplicateCounter::default();
    for bits in [24, 35, 64] {
        for_each_list(bits, |keys, case| {
            let mut distinct = keys.clone();
            distinct.sort_unstable();
            distinct.dedup();
            let mut partitions = [(); 2].map(|()| HashPartition::new(keys.len()));
            for_each_level(|level| {
                partitions.iter_mut().for_each(HashPartition::clear);
                keys.chunks(1500).enumerate().for_each(|(turn, keys)| partitions[turn % 2].add(keys));
                let count: u64 = (0..partitions[0].buckets()).map(|bucket| counter.count(&partitions, bucket)).sum();
                assert_eq!(count as usize, keys.len() - distinct.len(), "{case}, {level}");
            });
        });
    }
}

#[test]
fn keys_that_differ_only_in_their_high_half_are_distinct() {
    let mut partition = HashPartition::new(1 << 18);
    partition.add(&(0..100).map(|high| high << 32 | 7).collect::<Vec<_>>());
    let (partitions, mut counter) = ([partition], DuplicateCounter::default());
    assert!((0..partitions[0].buckets()).all(|bucket| counter.count(&partitions, bucket) == 0));
}

#[test]
fn tallies_carry_and_add_up() {
    for cells in [2, 6, 120, 4096, 4097, 100_000, 4_200_000] {
        let met: Vec<u64> =
            (0..200_000 + 2 * cells).map(|index| if index % 3 == 0 { 1 } else { random(index) % cells }).collect();
        let mut expected = vec![0; cells as usize];
        met.iter().for_each(|&cell| expected[cell as usize] += 1);
        let mut tallies = [(); 2].map(|()| Tally::new(cells as usize));
        met.chunks(1001).enumerate().for_each(|(turn, met)| tallies[turn % 2].add(met));
        assert!(Tally::total(&tallies, 0..cells as usize) == expected, "{cells} cells");
        assert_eq!(Tally::total(&tallies, 1..2), expected[1..2]);
    }
}
