//! Fourier transforms of bit strings, whose ones count as +1 and whose zeros count as -1.

mod lanes;
mod mixed_radix;
mod peaks;
mod point;

use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{RealFftPlanner, RealToComplex};

use crate::bits::window;
use lanes::LanePlan;
pub use peaks::{PeakCounter, PeakScratch};

/// The transform of sequences of one length, in double precision.
pub struct BitSpectrum {
    transform: Arc<dyn RealToComplex<f64>>,
}

impl BitSpectrum {
    /// Plans for sequences of `length` bits.
    pub fn new(length: usize) -> Self {
        Self { transform: RealFftPlanner::new().plan_fft_forward(length) }
    }

    /// The coefficients 0 to length / 2, unscaled, of the sequence that starts at bit `start`.
    pub fn coefficients(&self, bits: &[u64], start: usize) -> Vec<Complex<f64>> {
        let mut signs = self.transform.make_input_vec();
        for (i, signs) in signs.chunks_mut(64).enumerate() {
            let word = window(bits, start + 64 * i);
            for (j, sign) in signs.iter_mut().enumerate() {
                *sign = f64::from_bits((!word << j) & 1 << 63 | 1f64.to_bits());
            }
        }
        let mut coefficients = self.transform.make_output_vec();
        self.transform.process(&mut signs, &mut coefficients).expect("the plan sized both buffers");
        coefficients
    }
}

/// Sums the power at each frequency over many sequences of one length.
///
/// Powers of two from 2^10 to 2^20 take a single-precision path. Each power is then good to about
/// 1e-6 of the mean power, and the errors average out over the sequences.
pub struct PowerSums {
    length: usize,
    single: BitSpectrum,
    pairs: Option<LanePlan>,
}

impl PowerSums {
    /// Plans for sequences of `length` bits.
    pub fn new(length: usize) -> Self {
        let in_lanes = length.is_power_of_two() && (1 << 10..=1 << 20).contains(&length);
        Self { length, single: BitSpectrum::new(length), pairs: in_lanes.then(|| LanePlan::new(length)) }
    }

    /// The sums at frequencies 0 to length / 2, over `count` sequences `stride` bits apart.
    pub fn of(&self, bits: &[u64], stride: usize, count: usize) -> Vec<f64> {
        let (mut sums, done) = match &self.pairs {
            Some(plan) => (plan.power_sums(bits, stride, count / 2), count / 2 * 2),
            None => (vec![0.0; self.length / 2 + 1], 0),
        };
        for sequence in done..count {
            for (sum, value) in sums.iter_mut().zip(self.single.coefficients(bits, sequence * stride)) {
                *sum += value.norm_sqr();
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    #[test]
    fn coefficients_agree_with_the_definition() {
        for length in [4, 63, 100, 257] {
            let sequence = random_bits(6, length + 5);
            let found = BitSpectrum::new(length).coefficients(&packed(sequence.clone()), 5);
            assert_eq!(found.len(), length / 2 + 1);
            for (k, found) in found.into_iter().enumerate() {
                let term = |(j, &bit): (usize, &bool)| {
                    Complex::from_polar(if bit { 1.0 } else { -1.0 }, -TAU * (j * k) as f64 / length as f64)
                };
                let expected: Complex<f64> = sequence[5..].iter().enumerate().map(term).sum();
                assert!((found - expected).norm() < 1e-10);
            }
        }
    }

    /// The errors of the sums relative to their mean, against realfft in double precision.
    fn relative_errors(length: usize, count: usize) -> Vec<f64> {
        let stride = length + 7;
        let bits = packed(random_bits(7, stride * count));
        let plan = PowerSums::new(length);
        let sums = plan.of(&bits, stride, count);
        for_each_level(|_| assert!(plan.of(&bits, stride, count) == sums));
        let exact = PowerSums { pairs: None, ..plan }.of(&bits, stride, count);
        assert_eq!(sums.len(), exact.len());
        sums.iter().zip(exact).map(|(sum, exact)| (sum - exact) / (length * count) as f64).collect()
    }

    #[test]
    fn single_precision_is_close_and_the_same_at_every_level() {
        for (length, count) in [(1 << 10, 1), (1 << 10, 131), (1 << 11, 6), (1 << 14, 5)] {
            assert!(relative_errors(length, count).iter().all(|error| error.abs() < 2e-6));
        }
    }

    /// Fourier3 multiplies a common bias by 20,000 standard deviations.
    #[test]
    fn single_precision_has_no_common_bias() {
        let errors = relative_errors(1 << 14, 200);
        let bias = errors.iter().sum::<f64>() / errors.len() as f64;
        assert!(bias.abs() < 3e-9, "{bias:e}");
    }
}
