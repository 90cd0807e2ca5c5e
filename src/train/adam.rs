//! The optimiser: Adam, with weight decay on the per-line rows.

use crate::engine::luffar::network::weights::Model;

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;
/// Large enough that a line seen once does not take a full step.
const EPSILON: f32 = 1e-5;
/// What the weights file and the integer network can hold.
const MAX_WEIGHT: f32 = 7.9;

pub(super) struct Adam {
    mean: Model,
    variance: Model,
    steps: i32,
    /// Pulls a line's own row towards zero, and so the line towards its pattern.
    row_decay: f32,
}

impl Adam {
    pub fn new(model: &Model, row_decay: f32) -> Adam {
        Adam {
            mean: model.zeroed_like(),
            variance: model.zeroed_like(),
            steps: 0,
            row_decay,
        }
    }

    /// Follows `gradient`, a sum over `samples` positions, and clears it.
    pub fn step(&mut self, model: &mut Model, gradient: &mut Model, samples: usize, rate: f32) {
        self.steps += 1;
        let step =
            rate * (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        for (colour, weights) in model.0.iter_mut().enumerate() {
            let moments = self.mean.0[colour]
                .flat_mut()
                .iter_mut()
                .zip(self.variance.0[colour].flat_mut());
            let numbers = weights
                .flat_mut()
                .iter_mut()
                .zip(gradient.0[colour].flat_mut());
            for ((weight, sum), (mean, variance)) in numbers.zip(moments) {
                // The tiny term keeps the moments of unused weights from going subnormal, which is slow.
                let slope = std::mem::take(sum) / samples as f32 + 1e-15;
                *mean += (1.0 - MOMENTUM) * (slope - *mean);
                *variance += (1.0 - SMOOTHING) * (slope * slope - *variance);
                *weight = (*weight - step * *mean / (variance.sqrt() + EPSILON))
                    .clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
            for weight in weights.by_row.as_flattened_mut() {
                *weight *= 1.0 - rate * self.row_decay;
            }
            weights.bias = weights.bias.map(|bias| bias.min(0.0));
        }
    }
}
