//! A probability that keeps both of its tails.

use std::f64::consts::{LN_2, LN_10};
use std::fmt;

use serde::{Deserialize, Serialize};

/// A p-value, held as ln(p / (1 − p)) so that 1 − 1e-40 and 1e-5000 both survive.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct PValue {
    log_odds: f64,
}

/// Stands for infinite log-odds, which JSON cannot hold.
const CERTAIN: f64 = 1e300;

impl PValue {
    /// Exactly 0.
    pub const ZERO: Self = Self { log_odds: -CERTAIN };
    /// Exactly 1/2.
    pub const HALF: Self = Self { log_odds: 0.0 };
    /// Exactly 1.
    pub const ONE: Self = Self { log_odds: CERTAIN };

    /// From p itself. Rounding may have put it a little outside [0, 1].
    ///
    /// # Panics
    /// On NaN, which would otherwise pass every threshold.
    pub fn new(p: f64) -> Self {
        let p = p.clamp(0.0, 1.0);
        Self::from_log_odds(p.ln() - (-p).ln_1p())
    }

    /// From ln p.
    pub fn from_ln(ln_p: f64) -> Self {
        let ln_p = ln_p.clamp(f64::NEG_INFINITY, 0.0);
        let ln_rest = if ln_p < -LN_2 { (-ln_p.exp()).ln_1p() } else { (-ln_p.exp_m1()).ln() };
        Self::from_log_odds(ln_p - ln_rest)
    }

    fn from_log_odds(log_odds: f64) -> Self {
        assert!(!log_odds.is_nan(), "a p-value is NaN");
        Self { log_odds: log_odds.clamp(-CERTAIN, CERTAIN) }
    }

    /// 1 − p.
    pub fn complement(self) -> Self {
        Self { log_odds: -self.log_odds }
    }

    /// p as an ordinary number, which loses the far tails.
    pub fn value(self) -> f64 {
        if self.log_odds < -700.0 { self.log_odds.exp() } else { 1.0 / (1.0 + (-self.log_odds).exp()) }
    }

    /// ln p; hugely negative but finite at 0.
    pub fn ln(self) -> f64 {
        self.log_odds.min(0.0) - (-self.log_odds.abs()).exp().ln_1p()
    }

    /// The smaller of p and 1 − p.
    pub fn smaller_tail(self) -> Self {
        Self { log_odds: -self.log_odds.abs() }
    }
}

/// Short, for people: `0.36`, `3.7e-4`, `1 - 2.5e-5`, `1.2e-5000`.
impl fmt::Display for PValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tail = self.smaller_tail();
        let log10 = tail.ln() / LN_10;
        let near_one = self.log_odds > 0.0;
        let prefix = if near_one { "1 - " } else { "" };
        let text = if tail == Self::ZERO {
            u8::from(near_one).to_string()
        } else if log10 >= -3.0 {
            format!("{:.4}", self.value())
        } else if log10 >= -300.0 {
            format!("{prefix}{:.1e}", tail.value())
        } else {
            format!("{prefix}1e{:.0}", log10)
        };
        f.pad(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_tails_survive() {
        let near_one = PValue::new(1e-40).complement();
        assert_eq!(near_one.value(), 1.0);
        assert!((near_one.smaller_tail().value() / 1e-40 - 1.0).abs() < 1e-12);
        assert!((PValue::from_ln(-1e4).ln() + 1e4).abs() < 1e-9);
        assert!((PValue::from_ln(-720.0).value().ln() + 720.0).abs() < 1e-6);
        assert!((PValue::from_ln(-1e-30).complement().value() / 1e-30 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn the_ends_are_exact() {
        for (p, constant) in [(0.0, PValue::ZERO), (0.5, PValue::HALF), (1.0, PValue::ONE)] {
            assert_eq!(PValue::new(p), constant);
            assert_eq!(constant.value(), p);
        }
    }

    #[test]
    fn prints_the_tail_that_matters() {
        assert_eq!(PValue::new(0.36).to_string(), "0.3600");
        assert_eq!(PValue::new(2.5e-5).complement().to_string(), "1 - 2.5e-5");
        assert_eq!(PValue::from_ln(-5000.0 * LN_10).to_string(), "1e-5000");
        assert_eq!([PValue::ZERO, PValue::ONE].map(|p| p.to_string()), ["0", "1"]);
    }

    #[test]
    #[should_panic(expected = "NaN")]
    fn refuses_nan() {
        PValue::new(f64::NAN);
    }
}
