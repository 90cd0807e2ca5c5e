//! The arithmetic of fitting, as array code that compiles to whole vectors.
//!
//! Sums are taken in a fixed order, so every instruction set gives the same result.

use crate::engine::luffar::cells::bits;
use crate::engine::luffar::network::parameters::{LANES, WIDTH};
use bytemuck::{Pod, Zeroable, cast, cast_ref};
use std::ops::{Add, AddAssign, Mul};

/// A number for each lane of two views, the mover's first; or for each hidden unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [f32; WIDTH]);

/// A matrix on each view, as the two side by side: row `n` has the weights from both lanes `n`.
pub(super) type Mix = [Row; LANES];

impl Row {
    pub const ZERO: Row = Row([0.0; WIDTH]);

    #[inline(always)]
    pub fn of(views: [[f32; LANES]; 2]) -> Row {
        Row(cast(views))
    }

    #[inline(always)]
    pub fn views(&self) -> &[[f32; LANES]; 2] {
        cast_ref(&self.0)
    }

    #[inline(always)]
    fn zip(mut self, other: Row, operation: impl Fn(f32, f32) -> f32) -> Row {
        for lane in 0..WIDTH {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn swapped(self) -> Row {
        Row::of([self.views()[1], self.views()[0]])
    }

    /// The sum of the two views, and their difference. This is its own transpose.
    #[inline(always)]
    pub fn crossed(self) -> Row {
        self * Row::of([[1.0; LANES], [-1.0; LANES]]) + self.swapped()
    }

    #[inline(always)]
    pub fn clipped(self, ceiling: f32) -> Row {
        // Unlike `clamp`, these comparisons are single instructions.
        let floored = self.zip(self, |x, _| if x > 0.0 { x } else { 0.0 });
        floored.zip(self, |x, _| if x < ceiling { x } else { ceiling })
    }

    /// These slopes, where `output` was not clipped.
    #[inline(always)]
    pub fn through(self, output: Row, ceiling: f32) -> Row {
        let passes = |x: f32| (x > 0.0) & (x < ceiling);
        self.zip(output, |slope, x| if passes(x) { slope } else { 0.0 })
    }

    #[inline(always)]
    pub fn dot(self, other: Row) -> f32 {
        let [a, b, c, d]: [[f32; 16]; 4] = cast((self * other).0);
        let [e, f]: [[f32; 8]; 2] = cast(sum(sum(a, b), sum(c, d)));
        let [g, h]: [[f32; 4]; 2] = cast(sum(e, f));
        let [w, x, y, z] = sum(g, h);
        (w + y) + (x + z)
    }

    #[inline(always)]
    pub fn add_to(self, sums: &mut [f32; WIDTH]) {
        *sums = (Row(*sums) + self).0;
    }

    /// The lanes that are not zero.
    #[inline(always)]
    pub fn live(&self) -> impl Iterator<Item = usize> + use<> {
        let mut live = 0;
        for lane in 0..WIDTH {
            live |= u64::from(self.0[lane] != 0.0) << lane;
        }
        bits(live)
    }

    /// The outputs of a matrix with these inputs.
    #[inline(always)]
    pub fn times(&self, matrix: &[[f32; WIDTH]; WIDTH]) -> Row {
        let mut outputs = Row::ZERO;
        for lane in self.live() {
            outputs += Row(matrix[lane]) * self.0[lane];
        }
        outputs
    }

    /// Takes the `slopes` of a matrix's outputs back to its weights and to these inputs.
    #[inline(always)]
    pub fn times_backwards(
        &self,
        matrix: &[[f32; WIDTH]; WIDTH],
        gradient: &mut [[f32; WIDTH]; WIDTH],
        slopes: Row,
    ) -> Row {
        let mut input_slopes = Row::ZERO;
        // An input at zero was clipped, and so passes no slope on.
        for lane in self.live() {
            (slopes * self.0[lane]).add_to(&mut gradient[lane]);
            input_slopes.0[lane] = Row(matrix[lane]).dot(slopes);
        }
        input_slopes
    }

    /// Lane `n` of each view, all over that view.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Row {
        Row::of([[self.0[lane]; LANES], [self.0[LANES + lane]; LANES]])
    }

    #[inline(always)]
    pub fn mixed(&self, mix: &Mix) -> Row {
        let mut outputs = Row::ZERO;
        for (lane, &weights) in mix.iter().enumerate() {
            outputs += weights * self.spread(lane);
        }
        outputs
    }
}

#[inline(always)]
fn sum<const N: usize>(mut a: [f32; N], b: [f32; N]) -> [f32; N] {
    for lane in 0..N {
        a[lane] += b[lane];
    }
    a
}

impl Add for Row {
    type Output = Row;

    #[inline(always)]
    fn add(self, other: Row) -> Row {
        self.zip(other, |a, b| a + b)
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Row) {
        *self = *self + other;
    }
}

impl Mul for Row {
    type Output = Row;

    #[inline(always)]
    fn mul(self, other: Row) -> Row {
        self.zip(other, |a, b| a * b)
    }
}

impl Mul<f32> for Row {
    type Output = Row;

    #[inline(always)]
    fn mul(self, factor: f32) -> Row {
        self * Row([factor; WIDTH])
    }
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}
