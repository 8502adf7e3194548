//! Carry-less multiplication of 64-bit words, eight at a time.
//!
//! It has its own dispatch because the AVX2 level does not promise the instruction.

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [u64; LANES];

pub(super) trait Multiplier: Copy {
    /// The low and the high word of each lane's product.
    fn multiply(self, a: Lanes, b: Lanes) -> [Lanes; 2];
}

/// Evaluates the expression, compiled for the best [`Multiplier`] of the current SIMD level.
macro_rules! with_multiplier {
    ($multiplier:ident => $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            {
                use fearless_simd::Simd;
                if let Some($multiplier) = crate::simd::level().as_avx512() {
                    break 'chosen $multiplier.vectorize(
                        #[inline(always)]
                        || $body,
                    );
                }
                if let Some($multiplier) = super::carryless::x86::Pclmul::detect() {
                    break 'chosen $multiplier.enable(
                        #[inline(always)]
                        || $body,
                    );
                }
            }
            let $multiplier = super::carryless::Portable;
            break 'chosen $body;
        }
    };
}
pub(super) use with_multiplier;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Multiplier for Portable {
    fn multiply(self, a: Lanes, b: Lanes) -> [Lanes; 2] {
        let products: [u128; LANES] = std::array::from_fn(|i| portable_product(a[i], b[i]));
        [products.map(|p| p as u64), products.map(|p| (p >> 64) as u64)]
    }
}

/// Integer products of every fifth bit: the gaps between the bits absorb the carries.
fn portable_product(a: u64, b: u64) -> u128 {
    const COMB: u128 = (((1 << 125) - 1) / 31) << 5 | 1;
    let teeth = |word: u64, phase: usize| u128::from(word & (COMB << phase) as u64);
    (0..5).fold(0, |product, phase| {
        let sum = (0..5).fold(0, |sum, i| sum ^ (teeth(a, i) * teeth(b, (5 + phase - i) % 5)));
        product | sum & COMB << phase
    })
}

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::prelude::*;
    use fearless_simd::{Avx512, kernel, u64x8};

    use super::{Lanes, Multiplier};

    kernel!(
        #[inline(always)]
        fn wide_products(_simd: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
            let even = _mm512_clmulepi64_epi128::<0x00>(a, b);
            let odd = _mm512_clmulepi64_epi128::<0x11>(a, b);
            [_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)]
        }
    );

    impl Multiplier for Avx512 {
        #[inline(always)]
        fn multiply(self, a: Lanes, b: Lanes) -> [Lanes; 2] {
            let (a, b) = (u64x8::load_array(self, a), u64x8::load_array(self, b));
            let [low, high] = wide_products(self, a.into(), b.into());
            [u64x8::simd_from(self, low).to_array(), u64x8::simd_from(self, high).to_array()]
        }
    }

    /// Proof that the processor has AVX2 and PCLMULQDQ.
    #[derive(Clone, Copy)]
    pub struct Pclmul(());

    impl Pclmul {
        pub fn detect() -> Option<Self> {
            let avx2 = crate::simd::level().as_avx2().is_some();
            (avx2 && is_x86_feature_detected!("pclmulqdq")).then_some(Self(()))
        }

        pub fn enable<R>(self, body: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,pclmulqdq")]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
            // SAFETY: `self` proves that the processor has both features.
            unsafe { enabled(body) }
        }
    }

    impl Multiplier for Pclmul {
        #[inline(always)]
        fn multiply(self, a: Lanes, b: Lanes) -> [Lanes; 2] {
            let (a, b): ([__m128i; 4], [__m128i; 4]) = (cast(a), cast(b));
            let mut halves = [a; 2];
            for i in 0..4 {
                // SAFETY: `self` proves that the processor has PCLMULQDQ.
                unsafe {
                    let even = _mm_clmulepi64_si128::<0x00>(a[i], b[i]);
                    let odd = _mm_clmulepi64_si128::<0x11>(a[i], b[i]);
                    halves[0][i] = _mm_unpacklo_epi64(even, odd);
                    halves[1][i] = _mm_unpackhi_epi64(even, odd);
                }
            }
            cast(halves)
        }
    }
}
