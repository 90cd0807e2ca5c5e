//! The weights that training starts from when there are none.

use crate::engine::luffar::network::weights::{LANES, Model, Weights};
use crate::engine::luffar::pattern::Pattern;
use rand::Rng;

/// Small random weights, plus one hand-set feature so that the first self-play is not aimless:
/// longer lines are better, to have and to block.
pub(super) fn untrained(random: &mut impl Rng) -> Model {
    let mut model = Model(bytemuck::zeroed_vec::<Weights>(1));
    let weights = &mut model.0[0];
    let mut scatter = |numbers: &mut [f32], low: f32, high: f32| {
        numbers.fill_with(|| random.random_range(low..high))
    };
    scatter(weights.by_pattern.as_flattened_mut(), -0.15, 0.2);
    scatter(weights.hidden.as_flattened_mut(), -0.15, 0.15);
    scatter(&mut weights.value, -0.03, 0.03);
    scatter(weights.policy.as_flattened_mut(), -0.03, 0.03);
    for (pattern, row) in weights.by_pattern.iter_mut().enumerate() {
        let steps = pattern.saturating_sub(Pattern::ClosedOne as usize).min(9) as f32;
        (row[0], row[LANES]) = (0.012 * steps * steps, 0.0);
    }
    for (unit, sign) in [(0, 1.0), (1, -1.0)] {
        (weights.hidden[0][unit], weights.hidden[LANES][unit]) = (2.0 * sign, -1.6 * sign);
        weights.value[unit] = sign;
    }
    for policy in &mut weights.policy {
        (policy[0], policy[LANES]) = (3.0, 2.5);
    }
    model
}
