//! The weights that training starts from.

use crate::engine::luffar::Weights;
use crate::engine::luffar::network::parameters::{LANES, Parameters};
use crate::engine::luffar::network::weights::SEATS;
use crate::engine::luffar::pattern::Pattern;
use rand::Rng;

fn scatter(numbers: &mut [f32], low: f32, high: f32, random: &mut impl Rng) {
    numbers.fill_with(|| random.random_range(low..high));
}

/// Small random weights, plus one hand-set feature so that the first self-play is not aimless:
/// longer lines are better, to have and to block.
pub(crate) fn untrained(seed: u64) -> Weights {
    let random = &mut super::random_stream(seed, 0);
    let mut first: Box<Parameters> = bytemuck::zeroed_box();
    scatter(first.by_pattern.as_flattened_mut(), -0.15, 0.2, random);
    scatter(first.hidden[0].as_flattened_mut(), -0.15, 0.15, random);
    scatter(&mut first.value[0], -0.03, 0.03, random);
    scatter(first.policy.as_flattened_mut(), -0.03, 0.03, random);
    for (pattern, row) in first.by_pattern.iter_mut().enumerate() {
        let steps = pattern.saturating_sub(Pattern::ClosedOne as usize).min(9) as f32;
        row[0] = 0.012 * steps * steps;
        row[LANES] = 0.0;
    }
    for (unit, sign) in [(0, 1.0), (1, -1.0)] {
        first.hidden[0][0][unit] = 2.0 * sign;
        first.hidden[0][LANES][unit] = -1.6 * sign;
        first.value[0][unit] = sign;
    }
    for policy in &mut first.policy {
        policy[0] = 3.0;
        policy[LANES] = 2.5;
    }
    let mut seats: Vec<Parameters> = bytemuck::zeroed_vec(SEATS);
    for seat in &mut seats {
        seat.flat_mut().copy_from_slice(first.flat());
    }
    Weights(seats.into())
}

/// Gives random inputs to the layers that have none, as in weights of an earlier format: without
/// them they would never learn. Nothing reads them yet, so the network's answers stay as they were.
pub(super) fn wake(parameters: &mut Parameters, random: &mut impl Rng) {
    let fine = &mut parameters.fine;
    let layers = [
        (parameters.mix.as_flattened_mut().as_flattened_mut(), 0.4),
        (parameters.upper.as_flattened_mut(), 0.6),
        (fine.by_class.as_flattened_mut().as_flattened_mut(), 0.1),
        (fine.by_place.as_flattened_mut(), 0.5),
        (fine.units.as_flattened_mut(), 0.2),
    ];
    for (weights, spread) in layers {
        if weights.iter().all(|&weight| weight == 0.0) {
            scatter(weights, -spread, spread, random);
        }
    }
}
