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
