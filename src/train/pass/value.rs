//! The hidden and upper layers, the value and its uncertainty.

use super::super::floats::Row;
use super::super::model::Gradient;
use super::super::samples::sigmoid;
use super::{Pass, Scratch};
use crate::engine::luffar::network::parameters::POOL_SCALE;

/// Beyond this logit a position is decided, and the difference is no surprise.
const DECIDED: f32 = 4.0;

impl Pass<'_> {
    /// Returns the logit and the uncertainty, and their losses' slopes against them.
    #[inline(always)]
    pub(super) fn value(&mut self) -> ([f32; 2], [f32; 2]) {
        let (own, sample) = (self.views()[0], self.sample);
        let Scratch { layers, totals, .. } = self.scratch;
        let sums = layers.pools[0].times(&own.hidden[0]) + layers.pools[1].times(&own.hidden[1]);
        let bias = Row(own.hidden_bias) + Row(own.by_situation[usize::from(sample.situation)]);
        layers.hidden = (sums + bias).clipped(f32::INFINITY);
        layers.upper = (layers.hidden.times(&own.upper) * POOL_SCALE + Row(own.upper_bias))
            .clipped(f32::INFINITY);
        let logit = layers.hidden.dot(Row(own.value[0]))
            + layers.upper.dot(Row(own.value[1]))
            + own.value_bias;
        let uncertainty = layers.upper.dot(Row(own.uncertainty)) + own.uncertainty_bias;
        let surprise = sample.logit.clamp(-DECIDED, DECIDED) - logit.clamp(-DECIDED, DECIDED);
        let (chance, target) = (sigmoid(logit).clamp(1e-6, 1.0 - 1e-6), sample.value);
        let slopes = [chance - target, uncertainty - surprise.abs()];
        totals.positions += 1.0;
        totals.value -= f64::from(target * chance.ln() + (1.0 - target) * (1.0 - chance).ln());
        totals.uncertainty += f64::from(slopes[1] * slopes[1] / 2.0);
        ([logit, uncertainty], slopes)
    }

    /// Returns the slope against each cell's features, and against each region's.
    #[inline(always)]
    pub(super) fn value_backwards(
        &self,
        gradient: &mut Gradient,
        [value, uncertainty]: [f32; 2],
        by_policy: Row,
    ) -> [Row; 2] {
        let (own, layers) = (self.views()[0], &*self.scratch.layers);
        let slopes = &mut gradient.colours[self.colours()[0]];
        slopes.value_bias += value;
        slopes.uncertainty_bias += uncertainty;
        (layers.hidden * value).add_to(&mut slopes.value[0]);
        (layers.upper * value).add_to(&mut slopes.value[1]);
        (layers.upper * uncertainty).add_to(&mut slopes.uncertainty);
        let upper = Row(own.value[1]) * value + Row(own.uncertainty) * uncertainty;
        let upper = upper.through(layers.upper, f32::INFINITY);
        upper.add_to(&mut slopes.upper_bias);
        let by_upper =
            layers
                .hidden
                .times_backwards(&own.upper, &mut slopes.upper, upper * POOL_SCALE);
        let units = Row(own.value[0]) * value + by_upper + by_policy;
        let units = units.through(layers.hidden, f32::INFINITY);
        units.add_to(&mut slopes.hidden_bias);
        units.add_to(&mut slopes.by_situation[usize::from(self.sample.situation)]);
        let mut pools = layers.pools;
        for ((pool, matrix), slopes) in pools.iter_mut().zip(&own.hidden).zip(&mut slopes.hidden) {
            *pool = pool.times_backwards(matrix, slopes, units) * POOL_SCALE;
        }
        pools
    }
}
