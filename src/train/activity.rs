//! Keeping the hidden units alive.
//!
//! Their inputs are sums that are never negative, so Adam moves all of a unit's weights the same
//! way, and a few steps can silence it for good. Steps are therefore taken as if each input had a
//! mean of zero and a spread of one, and a unit that is silent all the same is started afresh.

use super::floats::add_scaled;
use super::model::Model;
use super::pass::{Pass, Scratch};
use super::samples::Sample;
use crate::engine::luffar::network::parameters::{HIDDEN, Parameters, WIDTH};
use crate::engine::luffar::simd::Simd;
use rand::Rng;
use std::array::from_fn;

const INPUTS: usize = 2 * WIDTH;
/// An input that hardly varies is treated as if it varied this much.
const LEAST_SPREAD: f32 = 0.125;
/// So many inputs move a unit at once, that each takes only this part of its step.
const SLOWING: f32 = 0.25;
/// A unit is silent if it fires in fewer than one of this many positions.
const RARE: usize = 200;

/// What the hidden layer took in and gave out on some positions.
#[derive(Default)]
pub(super) struct Activity(Vec<([f32; INPUTS], [f32; HIDDEN])>);

impl Activity {
    pub fn watch(&mut self, model: &Model, samples: &[Sample]) {
        let (scratch, simd) = (&mut Scratch::default(), Simd::widest());
        for sample in samples {
            simd.run(Pass {
                model,
                sample,
                scratch,
                learn: None,
            });
            self.0.push(scratch.hidden_layer());
        }
    }

    pub fn silent_units(&self) -> Vec<usize> {
        let firings = |unit: usize| self.0.iter().filter(|(_, units)| units[unit] > 0.0).count();
        Vec::from_iter((0..HIDDEN).filter(|&unit| firings(unit) * RARE < self.0.len()))
    }

    pub fn inputs(&self) -> Inputs {
        let count = self.0.len() as f32;
        let values = |input: usize| self.0.iter().map(move |(inputs, _)| inputs[input]);
        let means: [f32; INPUTS] = from_fn(|input| values(input).sum::<f32>() / count);
        let spread = |input: usize| {
            let squares = values(input).map(|value| (value - means[input]).powi(2));
            (squares.sum::<f32>() / count).sqrt().max(LEAST_SPREAD)
        };
        Inputs {
            means,
            spreads: from_fn(spread),
        }
    }
}

/// Where each input of the hidden layer lies.
pub(super) struct Inputs {
    means: [f32; INPUTS],
    spreads: [f32; INPUTS],
}

impl Inputs {
    /// Makes a unit fire about half the time, with almost no effect on the network's answers.
    pub fn revive(&self, parameters: &mut Parameters, unit: usize, random: &mut impl Rng) {
        parameters.hidden_bias[unit] = 0.0;
        for (input, weights) in parameters.hidden.as_flattened_mut().iter_mut().enumerate() {
            weights[unit] = random.random_range(-0.15..0.15) / self.spreads[input];
            parameters.hidden_bias[unit] -= weights[unit] * self.means[input];
        }
        parameters.value[0][unit] = if random.random() { 0.03 } else { -0.03 };
        parameters.policy_by_hidden[unit].fill(0.0);
        parameters.fine.output_by_hidden[unit].fill(0.0);
        parameters.upper[unit]
            .iter_mut()
            .for_each(|weight| *weight *= 0.1);
        parameters
            .by_situation
            .iter_mut()
            .for_each(|bias| bias[unit] = 0.0);
    }

    /// Turns a gradient into the one that inputs with a mean of zero would have given.
    pub fn centre(&self, gradient: &mut Parameters) {
        for (slopes, mean) in gradient
            .hidden
            .as_flattened_mut()
            .iter_mut()
            .zip(self.means)
        {
            add_scaled(slopes, &gradient.hidden_bias, -mean);
        }
    }

    /// Takes a `step` that follows such a gradient, and carries it over to the real inputs.
    pub fn take(&self, parameters: &mut Parameters, step: impl FnOnce(&mut [f32])) {
        let before = parameters.hidden;
        step(parameters.flat_mut());
        let rows = parameters.hidden.as_flattened_mut().iter_mut();
        for (input, (row, old)) in rows.zip(before.as_flattened()).enumerate() {
            let changes: [f32; HIDDEN] =
                from_fn(|at| (row[at] - old[at]) * SLOWING / self.spreads[input]);
            *row = from_fn(|at| old[at] + changes[at]);
            add_scaled(&mut parameters.hidden_bias, &changes, -self.means[input]);
        }
    }
}
