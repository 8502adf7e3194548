//! The laws against independent values.

use rngcrush_math::PValue;
use rngcrush_math::laws::{
    anderson_darling, binomial_masses, bounds, chi_square, normal, poisson, weighted_chi_square,
};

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
        (4.0, 1400.0, -693.447492112965),
        (60.0, 2000.0, -870.902737758592),
        (5.0, 5000.0, -2488.5480139142123),
        (1000.0, 4000.0, -811.9787284882528),
        (16711680.0, 16740000.0, -14.530364706982091),
    ] {
        assert_ln(chi_square(degrees, x), ln_upper);
    }
    for (degrees, x, ln_lower) in [
        (3.0, 0.001, -11.686336551214486),
        (100.0, 20.0, -43.13137931408243),
        (400.0, 2.0, -864.226999774645),
        (2000.0, 400.0, -813.587980256002),
        (99999.0, 90000.0, -272.0010463511803),
        (99999.0, 50000.0, -9662.648164064352),
        (16711680.0, 16680000.0, -17.683629988012182),
    ] {
        assert_ln(chi_square(degrees, x).complement(), ln_lower);
    }
    assert_eq!([0.0, f64::INFINITY].map(|x| chi_square(3.0, x)), [PValue::ONE, PValue::ZERO]);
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

/// TestU01 1.2.3's `fbar_AndersonDarling`, on each of its pieces, for samples of 1, 2 and 1,000.
#[test]
fn anderson_darling_equals_testu01() {
    for (x, tails) in [
        (0.1, [1.0, 0.9999747252066, 0.9999747252066]),
        (0.17, [1.0, 0.9964697074271, 0.9964697074271]),
        (0.22, [1.0, 0.9841997968, 0.9838265448]),
        (0.39, [0.9391823917494, 0.8443082344, 0.8587173584]),
        (0.93, [0.3523834421006, 0.3824381844, 0.39612921746]),
        (4.98, [5.070507608161e-3, 3.7958124e-3, 2.940215024e-3]),
        (5.3, [3.679378467009e-3, 2.722879223691e-3, 2.075869466707e-3]),
        (9.9, [3.691714942952e-5, 2.076866037129e-5, 1.583361742748e-5]),
        (10.5, [2.026039243901e-5, 8.303978992356e-6, 8.303978992356e-6]),
    ] {
        for (size, tail) in [1, 2, 1000].into_iter().zip(tails) {
            let ours = anderson_darling(size, x).value();
            assert!((ours - tail).abs() <= 1e-7 * f64::min(tail, 1.0 - tail), "{size} {x}: {ours}");
        }
    }
    assert_eq!(anderson_darling(5, 0.0), PValue::ONE);
    // One point in every row of the tables.
    let total: f64 = (0..96).map(|row| anderson_darling(2, 0.22 + 0.05 * f64::from(row)).value()).sum();
    assert!((total - 16.0068188148000).abs() < 1e-9, "{total}");
}

/// A bound that is valid may still be too weak to find anything. These values come from the definitions, in mpmath:
/// Chernoff's exponents by a numerical search, Agrawal's theorem as he states it, and the mixtures by quadrature.
#[test]
fn bounds_are_as_tight_as_their_theorems() {
    assert_ln(bounds::walk(100.0, 30.0), 2f64.ln() - 4.5);
    assert_ln(bounds::chi_square(5.0, 40.0), -12.3013961458);
    assert_ln(bounds::chi_square(300.0, 420.0), -9.529164506818);
    assert_ln(bounds::multinomial(&[50, 30, 0, 20], &[0.25, 0.4, 0.05, 0.3]), -9.556082036955);
    assert_ln(bounds::rare_events(&[0, 14, 5], 3.0), -7.592017689235);
    assert_ln(bounds::martingales(&[(90.0, 400.0), (-70.0, 400.0)]), -9.594314739739);
}

/// Imhof's integral (1961), in mpmath.
#[test]
fn a_weighted_chi_square_keeps_both_tails() {
    let tail = |x| weighted_chi_square(&[1.0, 1.3, 1.9], 40, x);
    assert_ln(tail(60.0).complement(), 1.585692258046e-11f64.ln());
    assert_ln(tail(200.0), 0.08284394257327f64.ln());
    assert_ln(tail(420.0), 1.079831360562e-15f64.ln());
}

#[test]
fn a_weighted_chi_square_refuses_what_it_would_get_wrong() {
    for (weights, degrees) in [([3.0, 3.0], 3), ([3.0, 7.0], 2), ([0.0, 0.0], 2), ([0.5, 1.5], 2)] {
        assert!(std::panic::catch_unwind(|| weighted_chi_square(&weights, degrees, 1.0)).is_err(), "{weights:?}");
    }
}
