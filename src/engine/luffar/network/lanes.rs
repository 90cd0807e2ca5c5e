//! The integer network's arithmetic, as array code that compiles to whole vectors.

use super::super::simd::{LANES, Lanes, Sums, Vector};
use crate::rules::Side;
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;

/// Something for each of two views, on cache lines of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Views(pub [Lanes; 2]);

#[inline(always)]
fn zip(a: &Lanes, b: &Lanes, operation: impl Fn(i16, i16) -> i16) -> Lanes {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = operation(a[lane], b[lane]);
    }
    result
}

pub(super) fn rounded(value: f32, one: f32) -> i16 {
    (value * one).round() as i16
}

impl Views {
    pub const ZERO: Views = Views([[0; LANES]; 2]);

    /// `float` gives the first view's lanes and then the second's, and `one` stands for 1.0.
    pub fn rounded(one: f32, float: impl Fn(usize) -> f32) -> Views {
        Views(from_fn(|view| {
            from_fn(|lane| rounded(float(view * LANES + lane), one))
        }))
    }

    pub fn of(one: f32, floats: &[f32]) -> Views {
        Views::rounded(one, |at| floats[at])
    }

    /// Turns colour order into the order that has `side` first, or back.
    #[inline(always)]
    pub fn seen_by(&self, side: Side) -> Views {
        Views([self.0[side.index()], self.0[1 - side.index()]])
    }

    /// The products with `fractions`, in which 2 to the 15th stands for 1.0. No lane of these
    /// views may be negative.
    #[inline(always)]
    pub fn scaled<V: Vector>(&self, fractions: &Views) -> Views {
        Views([
            V::multiply_fractions(&self.0[0], &fractions.0[0]),
            V::multiply_fractions(&self.0[1], &fractions.0[1]),
        ])
    }

    #[inline(always)]
    pub fn shifted_up(&self, bits: u32) -> Views {
        self.zip(self, |lane, _| lane << bits)
    }

    #[inline(always)]
    pub fn zip(&self, other: &Views, operation: impl Fn(i16, i16) -> i16 + Copy) -> Views {
        Views([
            zip(&self.0[0], &other.0[0], operation),
            zip(&self.0[1], &other.0[1], operation),
        ])
    }

    #[inline(always)]
    pub fn plus(&self, other: &Views) -> Views {
        self.zip(other, i16::wrapping_add)
    }

    #[inline(always)]
    pub fn minus(&self, other: &Views) -> Views {
        self.zip(other, i16::wrapping_sub)
    }

    #[inline(always)]
    pub fn clipped(&self, ceiling: i16) -> Views {
        self.zip(self, |lane, _| lane.max(0).min(ceiling))
    }

    /// The sum of the two views, and their difference.
    #[inline(always)]
    pub fn crossed(&self) -> Views {
        let [a, b] = &self.0;
        Views([zip(a, b, i16::wrapping_add), zip(a, b, i16::wrapping_sub)])
    }

    #[inline(always)]
    pub fn dot<V: Vector>(&self, other: &Views) -> i32 {
        let sums = V::multiply_add([0; LANES / 2], &self.0[0], &other.0[0]);
        let sums = V::multiply_add(sums, &self.0[1], &other.0[1]);
        sums.iter().fold(0, |total, &sum| total.wrapping_add(sum))
    }
}

/// The weights from one vector of inputs to one of outputs. For each pair of inputs it holds the
/// pair's weights side by side, to the first half of the outputs and then to the second.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Matrix([Views; LANES / 2]);

/// A [`Matrix`]'s outputs, before they are narrowed.
pub(super) type Wide = [Sums; 2];

impl Matrix {
    /// `weight` takes an input and an output.
    pub fn new(one: f32, weight: impl Fn(usize, usize) -> f32) -> Matrix {
        let half = |pair: usize, first: usize| {
            from_fn(|i| rounded(weight(2 * pair + i % 2, first + i / 2), one))
        };
        Matrix(from_fn(|pair| {
            Views([half(pair, 0), half(pair, LANES / 2)])
        }))
    }
}

/// The weights from both views of some inputs to both of some outputs.
pub(super) struct Layer([[Matrix; 2]; 2]);

impl Layer {
    /// `weight` takes an input and an output.
    pub fn new(one: f32, weight: impl Fn(usize, usize) -> f32) -> Layer {
        Layer(from_fn(|input| {
            from_fn(|output| {
                Matrix::new(one, |from, to| {
                    weight(input * LANES + from, output * LANES + to)
                })
            })
        }))
    }

    /// Adds the product with `inputs` to `sums`.
    #[inline(always)]
    pub fn apply<V: Vector>(&self, inputs: &Views, mut sums: [Wide; 2]) -> [Wide; 2] {
        for (matrices, inputs) in self.0.iter().zip(&inputs.0) {
            sums = multiply_two::<V>(sums, matrices, [inputs; 2]);
        }
        sums
    }
}

/// A [`Layer`]'s sums before any input.
pub(super) fn wide(one: f32, bias: impl Fn(usize) -> f32) -> [Wide; 2] {
    bytemuck::cast::<[i32; 2 * LANES], _>(from_fn(|unit| (bias(unit) * one).round() as i32))
}

/// Adds to each of two `sums` the product of its own matrix and inputs. The four chains of
/// additions hide each other's latency.
#[inline(always)]
pub(super) fn multiply_two<V: Vector>(
    mut sums: [Wide; 2],
    matrices: &[Matrix; 2],
    inputs: [&Lanes; 2],
) -> [Wide; 2] {
    // Read back from memory, a pair is spread over a vector by the load itself.
    let inputs = std::hint::black_box(inputs);
    // WebAssembly's narrow registers hold one part's sums, but not both.
    let together = if cfg!(target_feature = "simd128") {
        1
    } else {
        2
    };
    for first in (0..2).step_by(together) {
        for pair in 0..LANES / 2 {
            for part in first..first + together {
                let both: i32 = bytemuck::cast(inputs[part].as_chunks::<2>().0[pair]);
                let spread: Lanes = bytemuck::cast([both; LANES / 2]);
                let [low, high] = &matrices[part].0[pair].0;
                sums[part] = [
                    V::multiply_add(sums[part][0], &spread, low),
                    V::multiply_add(sums[part][1], &spread, high),
                ];
            }
        }
    }
    sums
}

#[inline(always)]
pub(super) fn narrowed(sums: &[Wide; 2], narrow: impl Fn(i32) -> i16) -> Views {
    let mut views = Views::ZERO;
    for (lanes, wide) in views.0.iter_mut().zip(sums) {
        for (lane, &sum) in lanes.iter_mut().zip(wide.as_flattened()) {
            *lane = narrow(sum);
        }
    }
    views
}
