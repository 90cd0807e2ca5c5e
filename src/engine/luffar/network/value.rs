//! From the [`Evaluator`]'s sums to the hidden layer, and from there to a position's value.

use super::super::board::Board;
use super::super::simd::{Kernel, Vector};
use super::lanes::{Layer, Views, Wide, narrowed, wide};
use super::parameters::{POOL_SCALE, Parameters, REGION_CEILING, SITUATIONS, situation};
use super::tiling::{TILES, Tiling};
use super::{
    Evaluator, FEATURE_ONE, HIDDEN_ONE, HIDDEN_SHIFT, MATRIX_ONE, POINTS_PER_LOGIT, SUM_ONE,
    of_side,
};
use bytemuck::Zeroable;
use std::array::from_fn;

const REGION_MAX: i16 = (REGION_CEILING * FEATURE_ONE) as i16;
const VALUE_SHIFT: u32 = 12;
const VALUE_ONE: f32 = POINTS_PER_LOGIT * (1 << VALUE_SHIFT) as f32;
/// Estimates stay well clear of proven scores.
const MAX_VALUE: i32 = 2_500;

/// What the network makes of a position, in points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// For the mover.
    pub value: i32,
    /// How far a short search is expected to move it, either way.
    pub uncertainty: i32,
}

pub(super) struct ValueHead {
    /// From the cells, and from the regions.
    hidden: [Layer; 2],
    hidden_bias: [[Wide; 2]; SITUATIONS],
    upper: Layer,
    upper_bias: [Wide; 2],
    value: [Views; 2],
    value_bias: i32,
    uncertainty: Views,
    uncertainty_bias: i32,
}

impl ValueHead {
    pub fn new(own: &Parameters) -> ValueHead {
        let bias = |situation: usize| {
            wide(SUM_ONE, |unit| {
                own.hidden_bias[unit] + own.by_situation[situation][unit]
            })
        };
        ValueHead {
            hidden: from_fn(|pool| Layer::new(MATRIX_ONE, |from, to| own.hidden[pool][from][to])),
            hidden_bias: from_fn(bias),
            upper: Layer::new(POOL_SCALE * SUM_ONE / HIDDEN_ONE, |from, to| {
                own.upper[from][to]
            }),
            upper_bias: wide(SUM_ONE, |unit| own.upper_bias[unit]),
            value: own.value.map(|row| Views::of(VALUE_ONE / HIDDEN_ONE, &row)),
            value_bias: (own.value_bias * VALUE_ONE).round() as i32,
            uncertainty: Views::of(VALUE_ONE / HIDDEN_ONE, &own.uncertainty),
            uncertainty_bias: (own.uncertainty_bias * VALUE_ONE).round() as i32,
        }
    }
}

#[inline(always)]
pub(super) fn activated(sums: &[Wide; 2]) -> Views {
    narrowed(sums, |sum| {
        (sum >> HIDDEN_SHIFT).clamp(0, i16::MAX.into()) as i16
    })
}

/// The upper layers of the position that was last looked at. Its moves are often scored next.
#[derive(Zeroable)]
pub(super) struct Summary {
    pub key: u64,
    regions: [Views; TILES],
    pub hidden: Views,
    /// The coarse policy's weights on each tile.
    pub policies: [Views; TILES],
}

impl Summary {
    /// The sum of the regions that a tile lies in.
    #[inline(always)]
    pub fn around(&self, tiling: &Tiling, tile: usize) -> Views {
        let mut around = Views::ZERO;
        for region in tiling.regions_of(tile) {
            around = around.plus(&self.regions[region]);
        }
        around
    }
}

impl Evaluator {
    #[inline(always)]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        board.simd.run(Value(self, board))
    }

    #[inline(always)]
    pub(super) fn summarise<V: Vector>(&mut self, board: &Board) {
        self.catch_up::<V>(board);
        if self.summary.key == board.key() {
            return;
        }
        let (level, summary) = (&self.levels[board.height], &mut *self.summary);
        let mut pool = Views::ZERO;
        // A region's right half is the next one's left half. The first lies in the border.
        let (bias, mut left) = (self.network.region_bias, Views::ZERO);
        for region in self.tiling.regions() {
            let [_, above, _, below] = self.tiling.tiles_of(region);
            let right = level
                .tile(&self.tiles, above)
                .mixed
                .plus(&level.tile(&self.tiles, below).mixed);
            let features = bias.plus(&left).plus(&right).clipped(REGION_MAX);
            summary.regions[region] = features;
            pool = pool.plus(&features);
            left = right;
        }
        let head = &of_side(&self.network.heads, board.mover()).value;
        let mut sums = head.hidden_bias[situation(board)];
        for (layer, pool) in head.hidden.iter().zip([&level.pool, &pool]) {
            // On a large and crowded board, a sum may need the sign's bit.
            let pool = pool.zip(pool, |sum, _| (sum as u16).min(i16::MAX as u16) as i16);
            sums = layer.apply::<V>(&pool.seen_by(board.mover()), sums);
        }
        summary.hidden = activated(&sums);
        summary.key = board.key();
    }
}

struct Value<'a>(&'a mut Evaluator, &'a Board);

impl Kernel for Value<'_> {
    type Output = Evaluation;

    #[inline(always)]
    fn run<V: Vector>(self) -> Evaluation {
        let Value(evaluator, board) = self;
        evaluator.summarise::<V>(board);
        let head = &of_side(&evaluator.network.heads, board.mover()).value;
        let hidden = &evaluator.summary.hidden;
        let upper = activated(&head.upper.apply::<V>(hidden, head.upper_bias));
        let value = hidden.dot::<V>(&head.value[0]);
        let value = value.wrapping_add(upper.dot::<V>(&head.value[1]));
        let uncertainty = upper.dot::<V>(&head.uncertainty);
        Evaluation {
            value: (value.wrapping_add(head.value_bias) >> VALUE_SHIFT)
                .clamp(-MAX_VALUE, MAX_VALUE),
            uncertainty: (uncertainty.wrapping_add(head.uncertainty_bias) >> VALUE_SHIFT).max(0),
        }
    }
}
