//! The normal, gamma and chi-square laws.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::gamma::{gamma_lr, gamma_ur, ln_gamma};

use crate::PValue;

/// Below this the libraries run out of exponent, and an asymptotic form takes over.
const TINY: f64 = 1e-280;

/// P(Z ≥ z) for a standard normal Z.
pub fn normal(z: f64) -> PValue {
    let distance = z.abs();
    let tail = 0.5 * libm::erfc(distance / SQRT_2);
    let tail = if tail < TINY {
        PValue::from_ln(-0.5 * (distance * distance + TAU.ln()) - (distance + distance.recip()).ln())
    } else {
        PValue::new(tail)
    };
    if z < 0.0 { tail.complement() } else { tail }
}

/// P(X ≥ x) for a gamma variable of this `shape` and scale 1: the regularised upper incomplete gamma function.
pub fn gamma(shape: f64, x: f64) -> PValue {
    if x <= 0.0 {
        return PValue::ONE;
    }
    if x == f64::INFINITY {
        return PValue::ZERO;
    }
    let ln_density = (shape - 1.0) * x.ln() - x - ln_gamma(shape);
    // Far out the density falls off geometrically, so the tail is the density over its rate of decay.
    if x > shape {
        let tail = gamma_ur(shape, x);
        if tail < TINY { PValue::from_ln(ln_density - (1.0 - (shape - 1.0) / x).ln()) } else { PValue::new(tail) }
    } else {
        let tail = gamma_lr(shape, x);
        let far = || PValue::from_ln(ln_density + (x / shape).ln() - (1.0 - x / (shape + 1.0)).ln());
        if tail < TINY { far() } else { PValue::new(tail) }.complement()
    }
}

/// P(X ≥ x) for a chi-square variable.
pub fn chi_square(degrees: f64, x: f64) -> PValue {
    gamma(degrees / 2.0, x / 2.0)
}
