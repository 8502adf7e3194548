use rngcrush_crush::families::HammingWeight;

use crate::harness::compare;

#[test]
fn agrees_with_testu01() {
    compare(&HammingWeight { reps: 1, n: 100_000, r: 0, s: 32, l: 32 });
    compare(&HammingWeight { reps: 3, n: 301, r: 5, s: 20, l: 50 });
}
