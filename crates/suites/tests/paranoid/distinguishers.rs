//! What a failure reports is checked here in the plainest way, on data that the suite never saw.

use dashu_int::UBig;
use rngcrush_suites::paranoid::Distinguisher;

use super::*;

/// What `test` finds in the first half of `bytes`.
fn found(test: Test, bytes: &[u8]) -> Distinguisher {
    run(plan(&[test]), &bytes[..bytes.len() / 2]).found.pop().expect("it fails, and says why").distinguisher
}

fn xor(bytes: &[u8], places: impl Iterator<Item = usize>) -> u8 {
    places.fold(0, |sum, place| sum ^ bytes[place / 8] >> (place % 8) & 1)
}

#[test]
fn the_multiplier_and_offset_hold() {
    let bytes = java(1, 20_000);
    let Distinguisher::Bias { multiplier, offset, .. } = found(Test::FindBias(256), &bytes) else { panic!() };
    let [multiplier, offset] = [multiplier, offset].map(|hex| UBig::from_str_radix(&hex[2..], 16).unwrap());
    for block in bytes.chunks(32) {
        let top = ((UBig::from_le_bytes(block) * &multiplier + &offset) >> 248) % 256u16;
        assert!(top == 0 || top == 255);
    }
}

#[test]
fn the_recurrence_holds() {
    let bytes = xorshift128(u64::wrapping_add, 20_000);
    let found = found(Test::LinearComplexityScatter(64, 50_000), &bytes);
    let Distinguisher::Recurrence { position: 0, step: 64, lags, start: 128, .. } = found else { panic!("{found}") };
    assert!((128..2500).all(|k| xor(&bytes, lags.iter().map(|lag| 64 * (k - lag))) == 0));
}

#[test]
fn the_rows_sum_to_zero() {
    let bytes = xorshift128(|_, y| y, 20_000);
    let Distinguisher::Rows { width, rows, .. } = found(Test::LargeBinaryMatrixRank, &bytes) else { panic!() };
    let mut shifts = 0..8 * bytes.len() - rows.last().unwrap() * width;
    assert!(shifts.all(|shift| xor(&bytes, rows.iter().map(|row| row * width + shift)) == 0));
}

#[test]
fn the_columns_sum_to_zero() {
    let mut bytes = good(1, 20_000);
    bytes.chunks_mut(16).for_each(|row| row[15] = row[0] ^ row[9]);
    let found = found(Test::LargeBinaryMatrixRank, &bytes);
    assert!(
        matches!(&found, Distinguisher::Columns { width: 128, columns, .. } if columns == &[0, 72, 120]),
        "{found}"
    );
}

#[test]
fn congruential_generators_with_fresh_constants_are_caught() {
    for seed in 0..8 {
        let draw = |part: u64| u128::from_le_bytes(good(4 * seed + part, 16).try_into().unwrap());
        let (multiplier, increment, mut state) = (draw(0) << 3 | 5, draw(1) | 1, draw(2));
        let truncated = std::iter::repeat_with(|| {
            state = state.wrapping_mul(multiplier).wrapping_add(increment);
            (state >> 64) as u64
        });
        let mut pair = draw(3) >> 1;
        let with_carry = std::iter::repeat_with(|| {
            pair = u128::from(pair as u64) * (multiplier >> 64 | 1 << 63) + (pair >> 64);
            pair as u64
        });
        for outputs in [truncated.take(800).collect::<Vec<_>>(), with_carry.take(800).collect()] {
            assert_eq!(failing(&run(plan(&[Test::FindBias(256)]), bytemuck::cast_slice(&outputs))), ["FindBias[256]"]);
        }
    }
}
