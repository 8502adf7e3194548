//! Wrapping machine words, one at a time or a vector at a time, so that a recurrence is written once.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rngcrush_math::simd::fearless_simd::{SimdIntElement, prelude::*};

/// `u32` or `u64`.
pub trait Element: SimdIntElement + Pod + From<u32> + Into<u64> + Send + Sync {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = S::u8s>;
    type Scalar: Word<Self>;
    /// The size in 32-bit words.
    const WORDS: usize = size_of::<Self>() / 4;

    fn wrap(self) -> Self::Scalar;
    fn unwrap(scalar: Self::Scalar) -> Self;
}

/// One `E` or a vector of them. Arithmetic wraps, and the right operand may be a plain `E`.
pub trait Word<E>:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Add<E, Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Mul<E, Output = Self>
    + BitXor<Output = Self>
    + BitXor<E, Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<E, Output = Self>
    + BitOr<Output = Self>
    + BitOr<E, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The size in 32-bit words.
    const WORDS: usize = size_of::<Self>() / 4;

    /// A word of the same kind with `value` in every lane.
    fn splat(self, value: E) -> Self;
    /// A word of the same kind, read from the start of `words`.
    fn load(self, words: &[u32]) -> Self;
    fn store(self, words: &mut [u32]);

    /// The word itself, as parentheses that the optimiser respects. It regroups a chain of exclusive ors without
    /// regard to which operand comes last, which costs a scalar recurrence one cycle in four.
    #[inline(always)]
    fn grouped(self) -> Self {
        self
    }

    #[inline(always)]
    fn rotate_left(self, places: u32) -> Self {
        (self << places) | (self >> (8 * size_of::<E>() as u32 - places))
    }
}

/// What 64-bit generators need besides.
pub trait Word64: Word<u64> {
    /// The low and the high half of `self * other + carry`.
    fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self);
    /// Rotates right by `places`, which is below 64.
    fn rotate_right_by(self, places: Self) -> Self;
    /// Rotates the low half right by `places`, which is below 32. The high half is left arbitrary.
    fn rotate_low_half_right_by(self, places: Self) -> Self;

    /// The exclusive or of the two halves of the 128-bit product.
    #[inline(always)]
    fn folded_mul(self, other: Self) -> Self {
        let (low, high) = self.carrying_mul(other, self.splat(0));
        low ^ high
    }
}

#[derive(Clone, Copy)]
pub struct Scalar<E>(pub E);

/// The widest vector of `E` at the SIMD level `S`.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, E: Element>(pub E::Vector<S>);

impl<S: Simd, E: Element> Vector<S, E> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self(SimdBase::splat(simd, E::default()))
    }
}

macro_rules! operator {
    ($element:ty, $trait:ident, $method:ident, $wrapping:ident) => {
        impl $trait<$element> for Scalar<$element> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $element) -> Self {
                Self(self.0.$wrapping(other))
            }
        }
        impl $trait for Scalar<$element> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.$method(other.0)
            }
        }
    };
    (vector, $trait:ident, $method:ident) => {
        impl<S: Simd, E: Element> $trait<E> for Vector<S, E> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: E) -> Self {
                Self(self.0.$method(other))
            }
        }
        impl<S: Simd, E: Element> $trait for Vector<S, E> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}

macro_rules! shift {
    ($trait:ident, $method:ident) => {
        impl<E: $trait<u32, Output = E>> $trait<u32> for Scalar<E> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, places: u32) -> Self {
                Self(self.0.$method(places))
            }
        }
        impl<S: Simd, E: Element> $trait<u32> for Vector<S, E> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, places: u32) -> Self {
                Self(self.0.$method(places))
            }
        }
    };
}

macro_rules! element {
    ($element:ty, $vector:ident) => {
        operator!($element, Add, add, wrapping_add);
        operator!($element, Sub, sub, wrapping_sub);
        operator!($element, Mul, mul, wrapping_mul);
        operator!($element, BitXor, bitxor, bitxor);
        operator!($element, BitAnd, bitand, bitand);
        operator!($element, BitOr, bitor, bitor);

        impl Element for $element {
            type Vector<S: Simd> = S::$vector;
            type Scalar = Scalar<Self>;
            #[inline(always)]
            fn wrap(self) -> Scalar<Self> {
                Scalar(self)
            }
            #[inline(always)]
            fn unwrap(scalar: Scalar<Self>) -> Self {
                scalar.0
            }
        }

        impl Word<$element> for Scalar<$element> {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            #[inline(always)]
            fn grouped(self) -> Self {
                let mut word = u64::from(self.0);
                // SAFETY: there is no instruction, so the register keeps its value and nothing else is touched.
                unsafe { std::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags)) };
                Self(word as $element)
            }
            #[inline(always)]
            fn splat(self, value: $element) -> Self {
                Self(value)
            }
            #[inline(always)]
            fn load(self, words: &[u32]) -> Self {
                Self(bytemuck::pod_read_unaligned(cast_slice(&words[..Self::WORDS])))
            }
            #[inline(always)]
            fn store(self, words: &mut [u32]) {
                words[..Self::WORDS].copy_from_slice(cast_slice(&[self.0]));
            }
        }
    };
}

element!(u32, u32s);
element!(u64, u64s);
operator!(vector, Add, add);
operator!(vector, Sub, sub);
operator!(vector, Mul, mul);
operator!(vector, BitXor, bitxor);
operator!(vector, BitAnd, bitand);
operator!(vector, BitOr, bitor);
shift!(Shl, shl);
shift!(Shr, shr);

impl<S: Simd, E: Element> Word<E> for Vector<S, E> {
    #[inline(always)]
    fn splat(self, value: E) -> Self {
        Self(SimdBase::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn load(self, words: &[u32]) -> Self {
        let bytes = S::u8s::from_slice(self.0.token(), cast_slice(&words[..Self::WORDS]));
        Self(Bytes::from_bytes(bytes))
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        self.0.to_bytes().store_slice(cast_slice_mut(&mut words[..Self::WORDS]));
    }
}

impl Word64 for Scalar<u64> {
    #[inline(always)]
    fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self) {
        let (low, high) = self.0.carrying_mul(other.0, carry.0);
        (Self(low), Self(high))
    }

    #[inline(always)]
    fn rotate_right_by(self, places: Self) -> Self {
        Self(self.0.rotate_right(places.0 as u32))
    }

    #[inline(always)]
    fn rotate_low_half_right_by(self, places: Self) -> Self {
        Self((self.0 as u32).rotate_right(places.0 as u32).into())
    }
}

pub const LOW_HALF: u64 = 0xFFFF_FFFF;

impl<S: Simd> Word64 for Vector<S, u64> {
    /// From four products of 32-bit halves. No partial sum overflows.
    #[inline(always)]
    fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self) {
        let (a0, a1, b0, b1) = (self & LOW_HALF, self >> 32, other & LOW_HALF, other >> 32);
        let low = a0 * b0 + (carry & LOW_HALF);
        let first = a1 * b0 + (carry >> 32) + (low >> 32);
        let second = a0 * b1 + (first & LOW_HALF);
        ((second << 32) | (low & LOW_HALF), a1 * b1 + (first >> 32) + (second >> 32))
    }

    #[inline(always)]
    fn rotate_right_by(self, places: Self) -> Self {
        let back = (self.splat(0) - places) & 63;
        Self((self.0 >> places.0) | (self.0 << back.0))
    }

    #[inline(always)]
    fn rotate_low_half_right_by(self, places: Self) -> Self {
        Self(((self & LOW_HALF) | (self << 32)).0 >> places.0)
    }
}

/// Whether vectors of this level make 128-bit products faster than the scalar multiplier does.
pub const fn wide_products_pay<S: Simd>() -> bool {
    S::u64s::LEN >= 8
}
