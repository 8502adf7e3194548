//! Whole numbers as people write them in options.

/// The value of `1000000`, `1_000_000`, `1e6`, `10^6` or `0xF4240`.
pub fn parse(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let power = |base: &str, exponent: &str| base.parse::<u64>().ok()?.checked_pow(exponent.parse().ok()?);
    let value = match (text.strip_prefix("0x"), text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some(digits), ..) => u64::from_str_radix(digits, 16).ok(),
        (_, Some((base, exponent)), _) => power(base, exponent),
        (.., Some((factor, exponent))) => power("10", exponent).and_then(|ten| ten.checked_mul(factor.parse().ok()?)),
        _ => text.parse().ok(),
    };
    value.ok_or("give a whole number below 2^64, such as 1000000, 1e6, 2^20 or 0xF4240")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn takes_exact_spellings_and_nothing_else() {
        assert_eq!(["1000000", "1_000_000", "1e6", "10E5", "10^6", "0xf4240"].map(parse), [Ok(1_000_000); 6]);
        assert_eq!(["0x1e6", "2^63"].map(parse), [Ok(486), Ok(1 << 63)]);
        for wrong in ["", "-1", "1.5e3", "1e-3", "e6", "2^64", "2e19", "1,000", "0x", "18446744073709551616"] {
            assert!(parse(wrong).is_err(), "{wrong}");
        }
    }
}
