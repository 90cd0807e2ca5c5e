//! The optimiser, for any list of numbers.

use crate::engine::luffar::simd::{Kernel, Simd, Vector};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;
/// Large enough that a weight whose input was seen once does not take a full step.
const EPSILON: f32 = 1e-5;

pub(super) struct Adam {
    mean: Vec<f32>,
    variance: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(weights: usize) -> Adam {
        Adam {
            mean: vec![0.0; weights],
            variance: vec![0.0; weights],
            steps: 0,
        }
    }

    /// Follows `gradient`, which is a sum over `samples` positions.
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], samples: usize, rate: f32) {
        self.steps += 1;
        let step =
            rate * (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        Simd::widest().run(Step {
            adam: self,
            weights,
            gradient,
            share: 1.0 / samples as f32,
            step,
        });
    }
}

struct Step<'a> {
    adam: &'a mut Adam,
    weights: &'a mut [f32],
    gradient: &'a [f32],
    share: f32,
    step: f32,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (share, step) = (self.share, self.step);
        let moments = self.adam.mean.iter_mut().zip(&mut self.adam.variance);
        let weights = self.weights.iter_mut().zip(self.gradient);
        for ((weight, sum), (mean, variance)) in weights.zip(moments) {
            // The tiny term keeps the moments of unused weights from going subnormal, which is slow.
            let slope = sum * share + 1e-15;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *variance += (1.0 - SMOOTHING) * (slope * slope - *variance);
            *weight -= step * *mean / (variance.sqrt() + EPSILON);
        }
    }
}
