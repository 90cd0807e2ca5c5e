//! The coarse policy, and the loss of both policies.

use super::super::floats::Row;
use super::super::model::Gradient;
use super::{Pass, Scratch};
use crate::engine::luffar::cells::Cell;
use crate::engine::luffar::network::parameters::{POOL_SCALE, offset_class};

/// The coarse policy's share of the loss. The search uses it alone near the horizon.
pub(in super::super) const COARSE_SHARE: f32 = 0.4;
/// A move whose logit lies further below the best has no chance worth counting.
const HOPELESS: f32 = 16.0;

/// Lists with an item for each candidate.
#[derive(Default)]
pub(super) struct Moves {
    pub cells: Vec<Cell>,
    /// The classes of offset from the last two moves.
    offsets: Vec<[Option<u8>; 2]>,
    /// The logits, and the slope of each one's own loss.
    pub coarse: Vec<f32>,
    pub fine: Vec<f32>,
    coarse_slopes: Vec<f32>,
    pub fine_slopes: Vec<f32>,
}

/// Leaves the `slopes` of a softmax's cross-entropy. Returns that, and the likeliest move.
#[inline(always)]
fn softmax(
    cells: &[Cell],
    logits: &[f32],
    targets: &[(Cell, f32)],
    slopes: &mut Vec<f32>,
) -> (f32, Cell) {
    let (mut top, mut likeliest) = (f32::MIN, Cell::default());
    for (&cell, &logit) in cells.iter().zip(logits) {
        if logit > top {
            top = logit;
            likeliest = cell;
        }
    }
    slopes.clear();
    slopes.extend(
        logits
            .iter()
            .map(|logit| (logit - top).max(-HOPELESS).exp()),
    );
    let total: f32 = slopes.iter().sum();
    slopes.iter_mut().for_each(|odds| *odds *= 1.0 / total);
    let mut loss = total.ln();
    for &(cell, target) in targets.iter().filter(|(_, target)| *target > 0.0) {
        let place = cells.partition_point(|other| other.0 < cell.0);
        loss -= target * (logits[place] - top);
        slopes[place] -= target;
    }
    (loss, likeliest)
}

impl Pass<'_> {
    #[inline(always)]
    pub(super) fn coarse_policy(&mut self) {
        let (own, context, layout) = (self.views()[0], self.context(), self.model.layout);
        let Scratch {
            layers,
            tiles,
            moves,
            ..
        } = self.scratch;
        let guide = layers.hidden.times(&own.policy_by_hidden);
        let common = Row(own.policy[context]) + guide * POOL_SCALE;
        for &tile in &*tiles {
            let mut around = Row::ZERO;
            for region in layout.tiling.regions_of(tile) {
                around += layers.regions[region];
            }
            layers.around[tile] = around * POOL_SCALE;
            layers.policies[tile] =
                common + layers.around[tile] * Row(own.policy_by_region[context]);
        }
        let mut stones = self.sample.stones().iter().rev();
        let recent = [stones.next(), stones.next()];
        moves.cells.clear();
        moves.offsets.clear();
        moves.coarse.clear();
        for cell in self.sample.candidates.iter() {
            let point = layout.geometry.point(cell);
            let offset = |age: usize| recent[age].map(|&at| offset_class(point, at) as u8);
            let offsets = [offset(0), offset(1)];
            let mut logit =
                layers.cells[cell.index()].dot(layers.policies[layout.tiling.tile(cell)]);
            for (table, offset) in own.nearness[context].iter().zip(offsets) {
                logit += offset.map_or(0.0, |offset| table[usize::from(offset)]);
            }
            moves.cells.push(cell);
            moves.offsets.push(offsets);
            moves.coarse.push(logit);
        }
    }

    #[inline(always)]
    pub(super) fn policy_loss(&mut self) {
        let (Scratch { moves, totals, .. }, targets) = (&mut *self.scratch, &self.sample.moves);
        let (coarse, _) = softmax(
            &moves.cells,
            &moves.coarse,
            targets,
            &mut moves.coarse_slopes,
        );
        let (fine, likeliest) = softmax(&moves.cells, &moves.fine, targets, &mut moves.fine_slopes);
        totals.moves += 1.0;
        totals.coarse += f64::from(coarse);
        totals.policy += f64::from(fine);
        totals.hits += f64::from(likeliest == targets[0].0);
    }

    /// Adds to the slopes of the cells and the regions, and returns those of the hidden units.
    #[inline(always)]
    pub(super) fn coarse_backwards(&mut self, gradient: &mut Gradient, weight: f32) -> Row {
        let (own, context, tiling) = (self.views()[0], self.context(), &self.model.layout.tiling);
        let slopes = &mut gradient.colours[self.colours()[0]];
        let Scratch {
            layers,
            tiles,
            moves,
            ..
        } = self.scratch;
        for (place, &cell) in moves.cells.iter().enumerate() {
            let slope = COARSE_SHARE * moves.coarse_slopes[place]
                + (1.0 - COARSE_SHARE) * moves.fine_slopes[place];
            let (slope, tile) = (weight * slope, tiling.tile(cell));
            layers.tile_slopes[tile] += layers.cells[cell.index()] * slope;
            layers.cell_slopes[cell.index()] += layers.policies[tile] * slope;
            for (table, offset) in slopes.nearness[context]
                .iter_mut()
                .zip(moves.offsets[place])
            {
                if let Some(offset) = offset {
                    table[usize::from(offset)] += slope;
                }
            }
        }
        let mut common = Row::ZERO;
        for &tile in &*tiles {
            let slope = layers.tile_slopes[tile];
            common += slope;
            (slope * layers.around[tile]).add_to(&mut slopes.policy_by_region[context]);
            let around = slope * Row(own.policy_by_region[context]) + layers.around_slopes[tile];
            for region in tiling.regions_of(tile) {
                layers.region_slopes[region] += around * POOL_SCALE;
            }
        }
        common.add_to(&mut slopes.policy[context]);
        let (matrix, guide) = (&own.policy_by_hidden, common * POOL_SCALE);
        layers
            .hidden
            .times_backwards(matrix, &mut slopes.policy_by_hidden, guide)
    }
}
