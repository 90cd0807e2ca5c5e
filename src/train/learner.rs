//! Weights while they are fitted: a part that all rules share, and a part for each seat.
//!
//! Every game teaches the shared part. A seat's own part learns more slowly and decays, so it keeps
//! only what its rule really needs.

use super::activity::Inputs;
use super::adam::Adam;
use super::floats::add_scaled;
use crate::engine::luffar::Weights;
use crate::engine::luffar::network::parameters::Parameters;

/// How fast a seat's own part learns, against the shared one.
const OWN_RATE: f32 = 0.3;
/// How fast the dense layers decay, against the rows.
const LAYER_DECAY: f32 = 0.3;
/// What the weights file and the integer network can hold.
const MAX_WEIGHT: f32 = 7.9;

struct Part {
    parameters: Box<Parameters>,
    adam: Adam,
}

impl Part {
    fn new() -> Part {
        let parameters: Box<Parameters> = bytemuck::zeroed_box();
        let adam = Adam::new(parameters.flat().len());
        Part { parameters, adam }
    }
}

pub(super) struct Learner {
    shared: Part,
    /// `None` for a seat without games, which stays as it was.
    own: Vec<Option<Part>>,
    /// The sums of the two, as of each seat's last refresh.
    pub seats: Vec<Parameters>,
    inputs: Inputs,
    decay: f32,
}

fn scale(numbers: &mut [f32], factor: f32) {
    numbers.iter_mut().for_each(|number| *number *= factor);
}

/// Without this, a long fit lets the dense layers grow until [`MAX_WEIGHT`] cuts them off.
fn decay_layers(parameters: &mut Parameters, keep: f32) {
    let layers = [
        parameters.mix.as_flattened_mut().as_flattened_mut(),
        parameters.hidden.as_flattened_mut().as_flattened_mut(),
        &mut parameters.hidden_bias,
        parameters.by_situation.as_flattened_mut(),
        parameters.upper.as_flattened_mut(),
        &mut parameters.upper_bias,
        parameters.policy_by_hidden.as_flattened_mut(),
        parameters.fine.units.as_flattened_mut(),
        &mut parameters.fine.unit_bias,
        parameters.fine.output_by_hidden.as_flattened_mut(),
    ];
    layers.into_iter().for_each(|layer| scale(layer, keep));
}

fn cap_biases(parameters: &mut Parameters) {
    let cells = parameters.bias.as_flattened_mut().iter_mut();
    for bias in cells.chain(&mut parameters.region_bias) {
        *bias = bias.min(0.0);
    }
}

impl Learner {
    /// Only the seats in `taught` will change. The shared part begins as their mean.
    pub fn new(seats: Vec<Parameters>, taught: &[usize], inputs: Inputs, decay: f32) -> Learner {
        let mut shared = Part::new();
        for &seat in taught {
            let share = 1.0 / taught.len() as f32;
            add_scaled(shared.parameters.flat_mut(), seats[seat].flat(), share);
        }
        let own = |seat: usize| {
            let mut own = Part::new();
            add_scaled(own.parameters.flat_mut(), seats[seat].flat(), 1.0);
            add_scaled(own.parameters.flat_mut(), shared.parameters.flat(), -1.0);
            own
        };
        let owns = (0..seats.len()).map(|seat| taught.contains(&seat).then(|| own(seat)));
        Learner {
            own: owns.collect(),
            shared,
            seats,
            inputs,
            decay,
        }
    }

    /// Brings a seat up to date with the steps that were taken.
    pub fn refresh(&mut self, seat: usize) {
        let Some(own) = &self.own[seat] else { return };
        let parts = own
            .parameters
            .flat()
            .iter()
            .zip(self.shared.parameters.flat());
        for (sum, (own, shared)) in self.seats[seat].flat_mut().iter_mut().zip(parts) {
            *sum = (own + shared).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
        cap_biases(&mut self.seats[seat]);
    }

    /// Follows the gradients of one or two `seats`, which are sums over `samples` positions.
    pub fn step(
        &mut self,
        seats: &[usize],
        gradients: &mut [Parameters],
        samples: usize,
        rate: f32,
    ) {
        let keep = 1.0 - rate * self.decay;
        for (&seat, gradient) in seats.iter().zip(&mut *gradients) {
            self.inputs.centre(gradient);
            let Some(own) = &mut self.own[seat] else {
                continue;
            };
            self.inputs.take(&mut own.parameters, |weights| {
                own.adam
                    .step(weights, gradient.flat(), samples, rate * OWN_RATE);
            });
            scale(own.parameters.flat_mut(), keep);
        }
        if let [first, second] = gradients {
            add_scaled(first.flat_mut(), second.flat(), 1.0);
        }
        let Part { parameters, adam } = &mut self.shared;
        self.inputs.take(parameters, |weights| {
            adam.step(weights, gradients[0].flat(), samples, rate);
        });
        // This pulls a line's or a link's own row towards zero, and so towards its class.
        scale(parameters.by_row.as_flattened_mut(), keep);
        scale(bytemuck::cast_slice_mut(&mut parameters.fine.by_link), keep);
        decay_layers(parameters, 1.0 - rate * self.decay * LAYER_DECAY);
        cap_biases(parameters);
    }

    pub fn weights(&mut self) -> Weights {
        (0..self.seats.len()).for_each(|seat| self.refresh(seat));
        Weights(self.seats.clone().into())
    }
}
