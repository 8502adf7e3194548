use rngcrush_core::testing::{from_fn, good, good_word};
use rngcrush_crush::families::{BirthdaySpacings, Collision, CollisionOver, CollisionPermut, Permutation, SerialOver};

use crate::harness::{compare, compare_on, compare_on_good};

#[test]
fn serial_over() {
    compare(&SerialOver { reps: 1, n: 600_000, r: 22, d: 32, t: 3 });
    compare_on_good(&SerialOver { reps: 3, n: 5001, r: 0, d: 4, t: 2 });
}

#[test]
fn collision() {
    compare(&Collision { reps: 1, n: 270_000, r: 0, d: 1 << 14, t: 2 });
    compare_on_good(&Collision { reps: 3, n: 20_001, r: 20, d: 8, t: 7 });
}

#[test]
fn collision_over() {
    compare(&CollisionOver { reps: 2, n: 100_000, r: 28, d: 4, t: 14 });
    compare_on_good(&CollisionOver { reps: 1, n: 600_000, r: 9, d: 1 << 12, t: 3 });
    compare_on_good(&CollisionOver { reps: 2, n: 30_000, r: 0, d: 2, t: 21 });
}

#[test]
fn birthday_spacings() {
    compare(&BirthdaySpacings { reps: 2, n: 5000, r: 26, d: 16, t: 9 });
    compare_on_good(&BirthdaySpacings { reps: 1, n: 300_000, r: 0, d: 1 << 25, t: 2 });
    compare_on_good(&BirthdaySpacings { reps: 2, n: 50_000, r: 7, d: 64, t: 7 });
}

/// With 2⁶⁴ cells the last spacing wraps round, and at this size the others are too wide for the fast count.
#[test]
fn birthday_spacings_in_the_longest_year() {
    let family = BirthdaySpacings { reps: 2, n: 3000, r: 14, d: 1 << 16, t: 4 };
    compare(&family);
    compare_on(&family, "a lattice", || from_fn(|index| (index as u32).wrapping_mul(good_word(1, 0))));
}

#[test]
fn permutation() {
    compare(&Permutation { reps: 1, n: 110_000, r: 5, t: 5 });
    compare_on_good(&Permutation { reps: 1, n: 1001, r: 0, t: 3 });
}

#[test]
fn collision_permut() {
    compare(&CollisionPermut { reps: 2, n: 10_000, r: 0, t: 10 });
    compare_on_good(&CollisionPermut { reps: 2, n: 150_000, r: 15, t: 13 });
}

/// Coordinates of a few bits tie all the time, and the statistics show which cell each tie went to.
#[test]
fn ties_fall_as_in_testu01() {
    compare_on_good(&Permutation { reps: 1, n: 20_000, r: 26, t: 5 });
    compare_on(&CollisionPermut { reps: 2, n: 100_000, r: 30, t: 13 }, "two bits a word", || good(1));
}
