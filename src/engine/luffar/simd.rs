//! Picks vector code at run time.
//!
//! A [`Kernel`] is plain array code, compiled once for each instruction set. Only the three
//! operations that compilers do not find by themselves are written with intrinsics.

use std::array;

/// The 16-bit numbers in the widest register.
pub(crate) const LANES: usize = 32;

pub(super) type Lanes = [i16; LANES];
pub(super) type Sums = [i32; LANES / 2];

pub(crate) trait Vector {
    /// Adds the products of `a` and `b` to `sums`, two neighbouring lanes to each.
    fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums;

    /// The rounded products, where 2 to the 15th stands for 1.0. No lane of `a` may be negative.
    fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes;

    /// A bit for each even lane that is not zero, and one for each such odd lane.
    fn occupied_halves(lanes: &Lanes) -> [u16; 2];
}

/// Work to be compiled for each instruction set. `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

struct Portable;

impl Vector for Portable {
    #[inline(always)]
    fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        array::from_fn(|i| sums[i].wrapping_add(product(2 * i).wrapping_add(product(2 * i + 1))))
    }

    #[inline(always)]
    fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes {
        array::from_fn(|i| ((i32::from(a[i]) * i32::from(b[i]) + (1 << 14)) >> 15) as i16)
    }

    #[inline(always)]
    fn occupied_halves(lanes: &Lanes) -> [u16; 2] {
        let mut halves = [0; 2];
        for (lane, &value) in lanes.iter().enumerate() {
            halves[lane % 2] |= u16::from(value != 0) << (lane / 2);
        }
        halves
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Simd(Level);

impl Simd {
    /// All that this processor has, the widest last.
    pub fn available() -> impl Iterator<Item = Simd> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "aarch64")]
            (Level::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_feature = "simd128")]
            (Level::Simd128, true),
        ];
        levels
            .into_iter()
            .filter_map(|(level, present)| present.then_some(Simd(level)))
    }

    pub fn widest() -> Simd {
        Simd::available().last().unwrap_or(Simd(Level::Portable))
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => run_portable(kernel),
            // SAFETY: a `Simd` of this level is made only after its features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(kernel) },
            // SAFETY: a `Simd` of this level is made only after NEON was detected.
            #[cfg(target_arch = "aarch64")]
            Level::Neon => unsafe { arm::run_neon(kernel) },
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => wasm::run_simd128(kernel),
        }
    }
}

#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Kernel, Lanes, Sums, Vector};
    use bytemuck::cast;
    use std::arch::x86_64::*;

    pub fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
    }

    pub fn has_avx512() -> bool {
        has_avx2() && is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    #[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2")]
    pub fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }

    struct Avx2;

    impl Vector for Avx2 {
        #[inline(always)]
        fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
            let [sums, a, b]: [[__m256i; 2]; 3] = [cast(sums), cast(*a), cast(*b)];
            // SAFETY: this type is private, and used only under `run_avx2`.
            cast(unsafe {
                [
                    _mm256_add_epi32(sums[0], _mm256_madd_epi16(a[0], b[0])),
                    _mm256_add_epi32(sums[1], _mm256_madd_epi16(a[1], b[1])),
                ]
            })
        }

        #[inline(always)]
        fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes {
            let [a, b]: [[__m256i; 2]; 2] = [cast(*a), cast(*b)];
            // SAFETY: as above.
            cast(unsafe {
                [
                    _mm256_mulhrs_epi16(a[0], b[0]),
                    _mm256_mulhrs_epi16(a[1], b[1]),
                ]
            })
        }

        #[inline(always)]
        fn occupied_halves(lanes: &Lanes) -> [u16; 2] {
            let (parts, mut halves): ([__m256i; 2], [u16; 2]) = (cast(*lanes), [0; 2]);
            for (part, shift) in parts.into_iter().zip([0, 8]) {
                // SAFETY: as above.
                unsafe {
                    let zeros = _mm256_cmpeq_epi16(part, _mm256_setzero_si256());
                    let even = _mm256_movemask_ps(cast(_mm256_slli_epi32::<16>(zeros)));
                    halves[0] |= u16::from(!even as u8) << shift;
                    halves[1] |= u16::from(!_mm256_movemask_ps(cast(zeros)) as u8) << shift;
                }
            }
            halves
        }
    }

    struct Avx512;

    impl Vector for Avx512 {
        #[inline(always)]
        fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
            // SAFETY: this type is private, and used only under `run_avx512`.
            cast(unsafe { _mm512_add_epi32(cast(sums), _mm512_madd_epi16(cast(*a), cast(*b))) })
        }

        #[inline(always)]
        fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes {
            // SAFETY: as above.
            cast(unsafe { _mm512_mulhrs_epi16(cast(*a), cast(*b)) })
        }

        #[inline(always)]
        fn occupied_halves(lanes: &Lanes) -> [u16; 2] {
            // SAFETY: as above.
            unsafe {
                [
                    _mm512_test_epi32_mask(cast(*lanes), _mm512_set1_epi32(0xffff)),
                    _mm512_test_epi32_mask(cast(*lanes), _mm512_set1_epi32(!0xffff)),
                ]
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::{Kernel, Lanes, Sums, Vector};
    use bytemuck::cast;
    use std::arch::aarch64::*;

    #[target_feature(enable = "neon")]
    pub fn run_neon<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Neon>()
    }

    struct Neon;

    impl Vector for Neon {
        #[inline(always)]
        fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
            let mut sums: [int32x4_t; 4] = cast(sums);
            let [a, b]: [[int16x8_t; 4]; 2] = [cast(*a), cast(*b)];
            for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
                // SAFETY: this type is private, and used only under `run_neon`.
                unsafe {
                    let low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
                    *sum = vaddq_s32(*sum, vpaddq_s32(low, vmull_high_s16(a, b)));
                }
            }
            cast(sums)
        }

        #[inline(always)]
        fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes {
            let [mut a, b]: [[int16x8_t; 4]; 2] = [cast(*a), cast(*b)];
            for (a, b) in a.iter_mut().zip(b) {
                // SAFETY: as above.
                *a = unsafe { vqrdmulhq_s16(*a, b) };
            }
            cast(a)
        }

        #[inline(always)]
        fn occupied_halves(lanes: &Lanes) -> [u16; 2] {
            let parts: [[uint16x8_t; 2]; 2] = cast(*lanes);
            let (values, mut halves) = (cast([1_u16, 2, 4, 8, 16, 32, 64, 128]), [0; 2]);
            for ([low, high], shift) in parts.into_iter().zip([0, 8]) {
                // SAFETY: as above.
                unsafe {
                    let split = [vuzp1q_u16(low, high), vuzp2q_u16(low, high)];
                    for (half, lanes) in halves.iter_mut().zip(split) {
                        *half |= vaddvq_u16(vandq_u16(vtstq_u16(lanes, lanes), values)) << shift;
                    }
                }
            }
            halves
        }
    }
}

/// WebAssembly cannot detect features, so the build chooses.
#[cfg(target_feature = "simd128")]
mod wasm {
    use super::{Kernel, Lanes, Sums, Vector};
    use bytemuck::cast;
    use std::arch::wasm32::*;

    #[inline(never)]
    pub fn run_simd128<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Simd128>()
    }

    struct Simd128;

    impl Vector for Simd128 {
        #[inline(always)]
        fn multiply_add(sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
            let [mut sums, a, b]: [[v128; 4]; 3] = [cast(sums), cast(*a), cast(*b)];
            for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(a, b));
            }
            cast(sums)
        }

        #[inline(always)]
        fn multiply_fractions(a: &Lanes, b: &Lanes) -> Lanes {
            let [mut a, b]: [[v128; 4]; 2] = [cast(*a), cast(*b)];
            for (a, b) in a.iter_mut().zip(b) {
                *a = i16x8_q15mulr_sat(*a, b);
            }
            cast(a)
        }

        #[inline(always)]
        fn occupied_halves(lanes: &Lanes) -> [u16; 2] {
            let [a, b, c, d]: [v128; 4] = cast(*lanes);
            // Narrowing saturates, so a lane that is not zero stays so.
            let (low, high) = (i8x16_narrow_i16x8(a, b), i8x16_narrow_i16x8(c, d));
            let even = i8x16_shuffle::<0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30>(
                low, high,
            );
            let odd = i8x16_shuffle::<1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31>(
                low, high,
            );
            let occupied = |half| i8x16_bitmask(i8x16_ne(half, i8x16_splat(0)));
            [occupied(even), occupied(odd)]
        }
    }
}
