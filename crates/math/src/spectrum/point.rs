//! Complex numbers in single precision, sixteen at a time.

use std::f64::consts::TAU;

use fearless_simd::prelude::*;
use realfft::num_complex::Complex;

pub const LANES: usize = 16;

/// A complex number in each lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Point {
    pub re: [f32; LANES],
    pub im: [f32; LANES],
}

impl Point {
    pub fn from_fn(value: impl Fn(usize) -> Complex<f64>) -> Self {
        let values: [_; LANES] = std::array::from_fn(value);
        Self { re: values.map(|z| z.re as f32), im: values.map(|z| z.im as f32) }
    }

    pub fn power(&self, lane: usize) -> f64 {
        f64::from(self.re[lane]).powi(2) + f64::from(self.im[lane]).powi(2)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, lane: usize) -> Vector<S> {
        let lanes = lane..lane + S::f32s::LEN;
        Vector {
            re: S::f32s::from_slice(simd, &self.re[lanes.clone()]),
            im: S::f32s::from_slice(simd, &self.im[lanes]),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lane: usize, value: Vector<S>) {
        value.re.store_slice(&mut self.re[lane..lane + S::f32s::LEN]);
        value.im.store_slice(&mut self.im[lane..lane + S::f32s::LEN]);
    }
}

/// As many lanes of a [`Point`] as a register holds.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd> {
    pub re: S::f32s,
    pub im: S::f32s,
}

impl<S: Simd> Vector<S> {
    /// The product, rounded alike at every level.
    #[inline(always)]
    pub fn times(self, w: Self) -> Self {
        Self { re: self.re * w.re - self.im * w.im, im: self.re * w.im + self.im * w.re }
    }

    /// The product, fused where the level can.
    #[inline(always)]
    pub fn fused_times(self, w: Self) -> Self {
        Self { re: self.re.mul_sub(w.re, self.im * w.im), im: self.re.mul_add(w.im, self.im * w.re) }
    }

    /// `self * factor + addend`, fused where the level can.
    #[inline(always)]
    pub fn scaled_plus(self, factor: f32, addend: Self) -> Self {
        Self { re: self.re.mul_add(factor, addend.re), im: self.im.mul_add(factor, addend.im) }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: Complex<f32>) -> Self {
        Self { re: S::f32s::splat(simd, value.re), im: S::f32s::splat(simd, value.im) }
    }

    /// a + b and a - b.
    #[inline(always)]
    pub fn plus_minus(self, b: Self) -> (Self, Self) {
        (Self { re: self.re + b.re, im: self.im + b.im }, Self { re: self.re - b.re, im: self.im - b.im })
    }

    /// a + ib and a - ib.
    #[inline(always)]
    pub fn plus_minus_i(self, b: Self) -> (Self, Self) {
        (Self { re: self.re - b.im, im: self.im + b.re }, Self { re: self.re + b.im, im: self.im - b.re })
    }
}

/// exp(-2 pi i k / n).
pub fn root(k: usize, n: usize) -> Complex<f64> {
    let (sin, cos) = libm::sincos(-TAU * (k % n) as f64 / n as f64);
    Complex::new(cos, sin)
}
