//! The laws against independent values.

use rngcrush_math::PValue;
use rngcrush_math::laws::{anderson_darling, binomial_masses, chi_square, normal, poisson};

fn assert_ln(ours: PValue, expected: f64) {
    assert!((ours.ln() - expected).abs() < 1e-6 * expected.abs().max(1.0), "{} is not {expected}", ours.ln());
}

/// Logarithms of tails from mpmath, at 40 digits.
#[test]
fn continuous_tails_equal_mpmath() {
    for (z, ln_tail) in [
        (0.5, -1.1759117615936185),
        (6.0, -20.736768949974707),
        (35.0, -616.9751012619225),
        (40.0, -804.6084420137538),
        (1000.0, -500007.82669481216),
    ] {
        assert_ln(normal(z), ln_tail);
        assert_ln(normal(-z).complement(), ln_tail);
    }
    for (degrees, x, ln_upper) in [
        (1.0, 3.0, -2.48573279098608),
        (10.0, 80.0, -28.320083785705577),
        (5.0, 5000.0, -2488.5480139142123),
        (1000.0, 4000.0, -811.9787284882528),
        (16711680.0, 16740000.0, -14.530364706982091),
    ] {
        assert_ln(chi_square(degrees, x), ln_upper);
    }
    for (degrees, x, ln_lower) in [
        (3.0, 0.001, -11.686336551214486),
        (100.0, 20.0, -43.13137931408243),
        (99999.0, 90000.0, -272.0010463511803),
        (99999.0, 50000.0, -9662.648164064352),
        (16711680.0, 16680000.0, -17.683629988012182),
    ] {
        assert_ln(chi_square(degrees, x).complement(), ln_lower);
    }
}

/// From the Poisson masses e^-2 (1, 2, 2, 4/3, …).
#[test]
fn a_count_gets_its_nearer_tail() {
    let unit = (-2f64).exp();
    assert_ln(poisson(2.0, 0).complement(), -2.0);
    assert_ln(poisson(2.0, 1).complement(), (3.0 * unit).ln());
    assert_ln(poisson(2.0, 3), (1.0 - 5.0 * unit).ln());
    assert_ln(poisson(2.0, 2), (1.0 - 3.0 * unit).ln());
    assert_eq!(poisson(1.4, 1), PValue::HALF);
}

#[test]
fn binomial_masses_follow_pascals_triangle() {
    for (mass, ways) in binomial_masses(4, 0.5).into_iter().zip([1.0, 4.0, 6.0, 4.0, 1.0]) {
        assert!((mass - ways / 16.0).abs() < 1e-14);
    }
}

/// The limiting percentage points in Marsaglia and Marsaglia, "Evaluating the Anderson-Darling distribution" (2004).
#[test]
fn anderson_darling_has_the_published_percentage_points() {
    for (point, p) in [(1.93295783, 0.1), (2.49236716, 0.05), (3.87812502, 0.01)] {
        assert!((anderson_darling(1_000_000, point).value() - p).abs() < 1e-5);
    }
}
