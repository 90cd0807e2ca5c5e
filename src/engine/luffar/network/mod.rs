//! The evaluation: a small network over line codes, for a position's value and its moves' promise.
//!
//! Each line of an empty cell adds a learned row to the cell's features, once for each colour's
//! view. The clipped features give the cell's move score; summed over the board, they pass one
//! hidden layer and give the value. All of it is integer arithmetic, the same on every processor.

mod evaluator;
pub(crate) mod weights;

pub(crate) use evaluator::{Evaluator, ScoredMove};

use super::geometry::SPOT_STRIDE;
use super::simd::{Lanes, Sums};
use crate::rules::Side;
use crate::rules::luffar::{MAX_SIZE, Point, Rule};
use bytemuck::{Pod, Zeroable};
use std::array;
use weights::{
    CEILING, HIDDEN, LANES, Model, OFFSETS, POOL_SCALE, ROW_MAP, ROWS, Weights, offset_class,
};

/// Score points for each unit of the value's logit.
pub(crate) const POINTS_PER_LOGIT: f32 = 200.0;
/// Move score points for each unit of the policy's logit.
const POINTS_PER_NAT: f32 = 64.0;

const FEATURE_ONE: f32 = 128.0;
const FEATURE_MAX: i16 = (CEILING * FEATURE_ONE) as i16;
const HIDDEN_WEIGHT_ONE: f32 = 4096.0;
/// Takes the hidden layer's sums down to 256 for 1.0.
const HIDDEN_SHIFT: u32 = 11;
const VALUE_SHIFT: u32 = 12;
const POLICY_SHIFT: u32 = 10;

/// Something for each of two views, on cache lines of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Views([Lanes; 2]);

/// The part that depends on who is to move.
#[repr(C, align(64))]
struct Head {
    /// For each view and pair of its lanes, the pair's weights to every hidden unit.
    hidden: [[[Lanes; HIDDEN / 16]; LANES / 2]; 2],
    hidden_bias: [Sums; HIDDEN / 16],
    policy: [Views; 2],
    value: [[i32; 16]; HIDDEN / 16],
    value_bias: i32,
    /// Indexed by `SAME_SPOT` plus the difference of two spots.
    nearness: [[[i16; SPOTS]; 2]; 2],
}

/// A [`Model`] in integers, for one rule. Views are in colour order throughout.
pub(crate) struct Network {
    /// The rows of one colour or of both: own view first.
    rows: Vec<[Views; ROW_SLOTS]>,
    bias: Views,
    heads: [Head; 2],
}

/// A power of two, so that indexing needs no check.
const ROW_SLOTS: usize = ROWS.next_power_of_two();

const SAME_SPOT: usize = (MAX_SIZE - 1) * (SPOT_STRIDE + 1);
const NO_MOVE: usize = 2 * SAME_SPOT + 1;
const SPOTS: usize = (NO_MOVE + SAME_SPOT + 1).next_power_of_two();

/// Spreads a nearness table out, so that a look-up needs no coordinates.
fn by_spot(table: &[f32; OFFSETS]) -> [i16; SPOTS] {
    let origin = Point::new(MAX_SIZE as u8 - 1, MAX_SIZE as u8 - 1);
    array::from_fn(|spot| {
        let point = Point::new((spot % SPOT_STRIDE) as u8, (spot / SPOT_STRIDE) as u8);
        if spot < NO_MOVE {
            rounded(table[offset_class(origin, point)], POINTS_PER_NAT)
        } else {
            0
        }
    })
}

fn rounded(value: f32, one: f32) -> i16 {
    (value * one).round() as i16
}

impl Network {
    pub fn new(model: &Model, rule: Rule) -> Network {
        let sides = [Side::First, Side::Second];
        let weights = |side: Side| &model.0[model.index(side)];
        let colours = if rule == Rule::Renju {
            2
        } else {
            model.0.len()
        };
        let mut rows: Vec<[Views; ROW_SLOTS]> = bytemuck::zeroed_vec(colours);
        for (rows, side) in rows.iter_mut().zip(sides) {
            for (row, &pattern) in ROW_MAP.patterns(rule, side).iter().enumerate().skip(1) {
                let parts = (
                    &weights(side).by_row[row],
                    &weights(side).by_pattern[pattern],
                );
                let lane = |i: usize| rounded(parts.0[i] + parts.1[i], FEATURE_ONE);
                rows[row] = Views([0, LANES].map(|view| array::from_fn(|i| lane(view + i))));
            }
        }
        Network {
            rows,
            bias: Views(sides.map(|side| weights(side).bias.map(|b| rounded(b, FEATURE_ONE)))),
            heads: sides.map(|side| Head::new(weights(side), side)),
        }
    }
}

impl Head {
    fn new(weights: &Weights, mover: Side) -> Head {
        let input = |view: usize, lane: usize| (view ^ mover.index()) * LANES + lane;
        let hidden = |view: usize, pair: usize, block: usize, i: usize| {
            let weight = weights.hidden[input(view, 2 * pair + i % 2)][16 * block + i / 2];
            rounded(weight * POOL_SCALE, HIDDEN_WEIGHT_ONE)
        };
        let units = |floats: &[f32; HIDDEN], one: f32| {
            array::from_fn(|block| {
                array::from_fn(|i| (floats[16 * block + i] * one).round() as i32)
            })
        };
        let sum_one = FEATURE_ONE * HIDDEN_WEIGHT_ONE;
        let value_one = POINTS_PER_LOGIT * (1 << VALUE_SHIFT) as f32;
        let policy_one = POINTS_PER_NAT * (1 << POLICY_SHIFT) as f32 / FEATURE_ONE;
        Head {
            hidden: array::from_fn(|view| {
                array::from_fn(|pair| {
                    array::from_fn(|block| array::from_fn(|i| hidden(view, pair, block, i)))
                })
            }),
            hidden_bias: units(&weights.hidden_bias, sum_one),
            value: units(
                &weights.value,
                value_one * (1 << HIDDEN_SHIFT) as f32 / sum_one,
            ),
            value_bias: (weights.value_bias * value_one) as i32,
            policy: weights.policy.map(|policy| {
                Views([0, 1].map(|view| {
                    array::from_fn(|lane| rounded(policy[input(view, lane)], policy_one))
                }))
            }),
            nearness: weights
                .nearness
                .map(|tables| tables.map(|table| by_spot(&table))),
        }
    }
}
