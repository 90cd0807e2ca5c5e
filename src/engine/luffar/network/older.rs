//! The earlier formats of the weights file. Their networks are parts of today's: with zeros for
//! what they lack, they give the same answers.

use super::parameters::{Parameters, WIDTH};
use super::weights::{WeightsError, fill};

/// They have no uncertainty, so every position gets about the usual one.
const USUAL_UNCERTAINTY: f32 = 1.0;

/// Format 1 has half the hidden units, and no regions.
pub(super) fn read_first(parameters: &mut Parameters, bytes: &[u8]) -> Result<(), WeightsError> {
    const UNITS: usize = 32;
    let mut parts = vec![
        parameters.by_row.as_flattened_mut(),
        parameters.by_pattern.as_flattened_mut(),
        &mut parameters.bias[0],
    ];
    let inputs: &mut [_; WIDTH] = &mut parameters.hidden[0];
    parts.extend(inputs.iter_mut().map(|units| &mut units[..UNITS]));
    parts.extend([
        &mut parameters.hidden_bias[..UNITS],
        &mut parameters.value[0][..UNITS],
        std::slice::from_mut(&mut parameters.value_bias),
        parameters.policy.as_flattened_mut(),
        parameters.nearness.as_flattened_mut().as_flattened_mut(),
    ]);
    fill(parts, bytes)?;
    complete(parameters);
    Ok(())
}

/// Format 2 has no upper layer and no fine policy.
pub(super) fn read_second(parameters: &mut Parameters, bytes: &[u8]) -> Result<(), WeightsError> {
    let parts = vec![
        parameters.by_row.as_flattened_mut(),
        parameters.by_pattern.as_flattened_mut(),
        &mut parameters.bias[0],
        parameters.mix.as_flattened_mut().as_flattened_mut(),
        &mut parameters.region_bias,
        parameters.hidden.as_flattened_mut().as_flattened_mut(),
        &mut parameters.hidden_bias,
        &mut parameters.value[0],
        parameters.policy.as_flattened_mut(),
        parameters.policy_by_hidden.as_flattened_mut(),
        parameters.policy_by_region.as_flattened_mut(),
        parameters.nearness.as_flattened_mut().as_flattened_mut(),
        std::slice::from_mut(&mut parameters.value_bias),
    ];
    fill(parts, bytes)?;
    complete(parameters);
    Ok(())
}

fn complete(parameters: &mut Parameters) {
    let everywhere = parameters.bias[0];
    parameters.bias.fill(everywhere);
    parameters.uncertainty_bias = USUAL_UNCERTAINTY;
}
