//! The evaluation: a network over line codes, for a position's value and its moves' promise.
//!
//! 1. Each line of an empty cell adds a learned row to the cell's features, for each colour's view.
//! 2. The cells of a [tile](tiling) are summed and mixed, and four tiles give a region's features.
//! 3. The sums of all cells and of all regions pass two layers, which give the [value].
//! 4. A move's [coarse] score is a product of its cell's features, with weights that follow the
//!    hidden layer and the regions around it.
//! 5. The likeliest moves get a [fine] score, from the cells that each could share a five with.
//!
//! All of it is integer arithmetic, the same on every processor.

mod coarse;
mod evaluator;
mod fine;
mod lanes;
mod older;
pub(crate) mod parameters;
pub(crate) mod rows;
pub(crate) mod tiling;
mod value;
pub(crate) mod weights;

pub(crate) use coarse::ScoredMove;
pub(crate) use evaluator::Evaluator;
pub(crate) use fine::Shortlist;
pub(crate) use value::Evaluation;

use crate::rules::Side;
use crate::rules::luffar::Rule;
use lanes::{Matrix, Views};
use parameters::{CELL_CEILING, HIDDEN, LANES, OFFSETS, POOL_SCALE, Parameters, ROWS, WIDTH};
use rows::{LinkMap, ROW_MAP};
use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError};
use weights::{Weights, seat};

/// Score points for each unit of the value's logit.
pub(crate) const POINTS_PER_LOGIT: f32 = 200.0;
/// Move score points for each unit of the policy's logit.
pub(crate) const POINTS_PER_NAT: f32 = 64.0;

// What stands for 1.0 in each layer, and the shifts that lead from one scale to the next.
const FEATURE_ONE: f32 = 128.0;
const CELL_MAX: i16 = (CELL_CEILING * FEATURE_ONE) as i16;
const MATRIX_SHIFT: u32 = 12;
/// For a matrix whose inputs are sums, and so are scaled down.
const MATRIX_ONE: f32 = POOL_SCALE * (1 << MATRIX_SHIFT) as f32;
/// In a hidden unit before its activation.
const SUM_ONE: f32 = FEATURE_ONE * (1 << MATRIX_SHIFT) as f32;
const HIDDEN_SHIFT: u32 = 11;
const HIDDEN_ONE: f32 = SUM_ONE / (1 << HIDDEN_SHIFT) as f32;

const _: () = assert!(HIDDEN == WIDTH);

/// The part that depends on who is to move. The mover's view comes first in it.
struct Head {
    value: value::ValueHead,
    coarse: coarse::CoarseHead,
    fine: fine::FineHead,
}

/// A power of two, so that indexing needs no check.
const ROW_SLOTS: usize = ROWS.next_power_of_two();

/// One colour's rows, for straight lines and for diagonals. Its own view comes first.
type RowTables = [[Views; ROW_SLOTS]; 2];

/// One rule's [`Weights`] in integers. A list has one item if the colours are alike, else two.
pub(crate) struct Network {
    rows: Vec<RowTables>,
    links: Vec<LinkMap>,
    /// From here to the heads, the views are in colour order.
    bias: [Views; OFFSETS],
    mix: [Matrix; 2],
    region_bias: Views,
    heads: Vec<Head>,
}

#[inline(always)]
fn of_side<T>(list: &[T], side: Side) -> &T {
    &list[side.index().min(list.len() - 1)]
}

impl Network {
    /// The one that the built-in weights give. The latest is shared, and the weights themselves are
    /// not kept: they take 4 MB of the 16 that an engine may be given.
    pub fn built_in(rule: Rule) -> Arc<Network> {
        static LATEST: Mutex<Option<(Rule, Arc<Network>)>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(known, _)| *known != rule);
        let (_, network) = latest.get_or_insert_with(|| {
            let network = Network::new(&Weights::built_in(), rule);
            crate::engine::memory::release_freed();
            (rule, network.into())
        });
        network.clone()
    }

    pub fn new(weights: &Weights, rule: Rule) -> Network {
        let mut sides = vec![Side::First, Side::Second];
        let colours: [_; 2] = from_fn(|view| &weights.0[seat(rule, sides[view])]);
        sides.dedup_by_key(|side| seat(rule, *side));
        let mut rows: Vec<RowTables> = bytemuck::zeroed_vec(sides.len());
        for ([straight, diagonal], &side) in rows.iter_mut().zip(&sides) {
            let own = colours[side.index()];
            for (row, &pattern) in ROW_MAP.patterns(rule, side).iter().enumerate().skip(1) {
                let sum = |at: usize| own.by_row[row][at] + own.by_pattern[pattern][at];
                straight[row] = Views::rounded(FEATURE_ONE, sum);
                diagonal[row] =
                    Views::rounded(FEATURE_ONE, |at| sum(at) + own.by_diagonal[pattern][at]);
            }
        }
        let by_colour = |bias: &dyn Fn(&Parameters) -> [f32; LANES]| {
            Views::of(FEATURE_ONE, colours.map(bias).as_flattened())
        };
        let head = |side: &Side| Head {
            value: value::ValueHead::new(colours[side.index()]),
            coarse: coarse::CoarseHead::new(colours[side.index()]),
            fine: fine::FineHead::new(colours[side.index()]),
        };
        let mix = &colours[0].mix;
        Network {
            rows,
            links: Vec::from_iter(sides.iter().map(|&side| LinkMap::new(rule, side))),
            bias: from_fn(|class| by_colour(&|own| own.bias[class])),
            mix: from_fn(|part| Matrix::new(MATRIX_ONE, |from, to| mix[part][from][to])),
            region_bias: by_colour(&|own| own.region_bias),
            heads: sides.iter().map(head).collect(),
        }
    }
}
