//! The static evaluation: a small network over a position's counts and patterns, with an output for
//! each phase.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::board::Board;
use super::features::{COUNT_RANGE, COUNTS, Features, PHASES};
use super::geometry::Geometry;
use super::patterns::{Classes, PATTERN_ROWS};

/// The number of hidden units.
pub const HIDDEN: usize = 32;
/// A hidden unit's value at full activation.
pub const UNIT: i32 = 255;
/// An output weight is this many times the score that its unit adds at full activation.
pub const OUTPUT_SCALE: i32 = 16;
/// A pattern's weight is kept in a byte, in steps of this size.
pub const PATTERN_STEP: i16 = 2;
/// No evaluation is larger.
const LARGEST: i32 = 2_500;

/// The weights for one variant.
#[repr(align(64))]
pub struct Network {
    /// What each value of each count adds to the hidden units.
    inputs: [[[i16; HIDDEN]; COUNT_RANGE]; COUNTS],
    outputs: [[i16; HIDDEN]; PHASES],
    /// What each pattern adds to the hidden units. Only solved positions are enough to learn this from.
    patterns: Option<(&'static Classes, Vec<PatternRow>)>,
}

/// Aligned, so that it lies in one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct PatternRow([i8; HIDDEN]);

impl Network {
    /// The number of weights for the counts and the outputs.
    pub const WEIGHTS: usize = (COUNTS * COUNT_RANGE + PHASES) * HIDDEN;
    /// The number for the patterns, if it has them.
    pub const PATTERN_WEIGHTS: usize = PATTERN_ROWS * HIDDEN;

    /// A network from the input weights, by count and value, and then the output weights, by
    /// phase. Any that are lacking are zero.
    pub fn new(weights: impl Iterator<Item = i16>) -> Network {
        let mut network = Network {
            inputs: [[[0; HIDDEN]; COUNT_RANGE]; COUNTS],
            outputs: [[0; HIDDEN]; PHASES],
            patterns: None,
        };
        let slots = network
            .inputs
            .iter_mut()
            .flatten()
            .chain(&mut network.outputs)
            .flatten();
        slots.zip(weights).for_each(|(slot, weight)| *slot = weight);
        network
    }

    /// Adds the patterns' weights: [`Network::PATTERN_WEIGHTS`] signed bytes, or none.
    pub fn with_patterns(mut self, weights: &[u8]) -> Network {
        let rows = || (Classes::shared(), bytemuck::pod_collect_to_vec(weights));
        self.patterns = (!weights.is_empty()).then(rows);
        self
    }

    /// What [`Network::with_patterns`] took.
    pub(super) fn pattern_weights(&self) -> &[u8] {
        let patterns = self.patterns.as_ref();
        patterns.map_or(&[], |(_, rows)| bytemuck::cast_slice(rows))
    }

    /// Counts only pieces and slides.
    pub(super) fn untrained() -> &'static Network {
        static UNTRAINED: LazyLock<Network> = LazyLock::new(|| Network::new(std::iter::empty()));
        &UNTRAINED
    }

    /// The weights, in the order that [`Network::new`] takes.
    pub(super) fn weights(&self) -> impl Iterator<Item = i16> {
        let rows = self.inputs.iter().flatten().chain(&self.outputs);
        rows.flatten().copied()
    }

    /// The value for the side to move.
    #[inline(always)]
    pub fn evaluate(&self, board: Board, geometry: Geometry) -> i32 {
        let features = Features::of(board, geometry);
        let Some((classes, rows)) = &self.patterns else {
            return self.score(&features, [0; HIDDEN]);
        };
        let mut steps = [0_i16; HIDDEN];
        for row in classes.rows(board) {
            for (sum, &weight) in steps.iter_mut().zip(&rows[usize::from(row)].0) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
        self.score(&features, steps)
    }

    /// Plain loops over fixed arrays, which the compiler turns into the vector code at hand. A branch
    /// between them would stop it, and make the search several times slower.
    #[inline(always)]
    fn score(&self, features: &Features, pattern_steps: [i16; HIDDEN]) -> i32 {
        let mut hidden = [0_i16; HIDDEN];
        for (by_value, &count) in self.inputs.iter().zip(&features.counts) {
            for (sum, &weight) in hidden
                .iter_mut()
                .zip(&by_value[usize::from(count) % COUNT_RANGE])
            {
                *sum = sum.wrapping_add(weight);
            }
        }
        let outputs = &self.outputs[usize::from(features.phase) % PHASES];
        let mut total = 0;
        for unit in 0..HIDDEN {
            let sum = hidden[unit].wrapping_add(pattern_steps[unit].wrapping_mul(PATTERN_STEP));
            total += i32::from(sum.clamp(0, UNIT as i16)) * i32::from(outputs[unit]);
        }
        (i32::from(features.lead) + total / (UNIT * OUTPUT_SCALE)).clamp(-LARGEST, LARGEST)
    }
}
