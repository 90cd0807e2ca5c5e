//! The network in floating point, forwards and backwards, for one position.

use super::samples::{Sample, sigmoid};
use crate::engine::luffar::board::Board;
use crate::engine::luffar::cells::Cell;
use crate::engine::luffar::geometry::Sight;
use crate::engine::luffar::network::weights::{
    CEILING, HIDDEN, LANES, Model, POOL_SCALE, ROW_MAP, ROWS, WIDTH, offset_class,
};
use crate::engine::luffar::simd::{Kernel, Vector};
use crate::rules::Side;
use crate::rules::luffar::Rule;
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;

/// A number for each lane of two views.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row([f32; WIDTH]);

impl Row {
    #[inline(always)]
    fn swapped(&self) -> Row {
        let [own, other]: [[f32; LANES]; 2] = bytemuck::cast(self.0);
        Row(bytemuck::cast([other, own]))
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for lane in 0..N {
        sum[lane] += terms[lane] * factor;
    }
}

/// Sums in a fixed order that vectorises, so every instruction set gives the same result.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

/// One colour's line rows under one rule, with the pattern part added in, and their gradient.
pub(super) struct LineTable {
    colour: usize,
    patterns: Vec<usize>,
    rows: Vec<Row>,
    gradient: Vec<Row>,
}

impl LineTable {
    /// A table for each colour that differs under `rule`.
    pub fn for_rule(model: &Model, rule: Rule) -> Vec<LineTable> {
        let colours = if rule == Rule::Renju {
            2
        } else {
            model.0.len()
        };
        let table = |&side: &Side| LineTable {
            colour: model.index(side),
            patterns: ROW_MAP.patterns(rule, side),
            rows: bytemuck::zeroed_vec(ROWS),
            gradient: bytemuck::zeroed_vec(ROWS),
        };
        [Side::First, Side::Second][..colours]
            .iter()
            .map(table)
            .collect()
    }

    pub fn load(&mut self, model: &Model) {
        let weights = &model.0[self.colour];
        for row in 1..ROWS {
            self.rows[row].0 = weights.by_row[row];
            add_scaled(
                &mut self.rows[row].0,
                &weights.by_pattern[self.patterns[row]],
                1.0,
            );
        }
    }

    /// Moves the gradient to the two parts that each row is made of.
    pub fn unload(&mut self, gradient: &mut Model) {
        let weights = &mut gradient.0[self.colour];
        for row in 1..ROWS {
            let Row(lanes) = std::mem::replace(&mut self.gradient[row], Row::zeroed());
            add_scaled(&mut weights.by_row[row], &lanes, 1.0);
            add_scaled(&mut weights.by_pattern[self.patterns[row]], &lanes, 1.0);
        }
    }
}

/// Sums over positions.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Losses {
    pub positions: f64,
    /// Cross-entropy of the value.
    pub value: f64,
    pub moves: f64,
    /// Cross-entropy of the policy.
    pub policy: f64,
    /// How often the likeliest move was the one played.
    pub hits: f64,
}

/// An empty cell during a pass. Views are in the order mover, enemy.
pub(super) struct Active {
    cell: Cell,
    /// The rows of the mover's lines and of the enemy's.
    rows: [[u16; 4]; 2],
    features: Row,
    /// The move's logit, then the loss's slope against it; `None` if it is no candidate.
    logit: Option<f32>,
}

/// One position's pass through the network.
pub(super) struct Pass<'a> {
    pub model: &'a Model,
    pub tables: &'a mut [LineTable],
    pub board: &'a Board,
    pub sample: &'a Sample,
    pub played: Cell,
    /// Where to add the gradient, and the policy's weight in it against the value's.
    pub learn: Option<(&'a mut Model, f32)>,
    pub losses: &'a mut Losses,
    pub scratch: &'a mut Vec<Active>,
}

impl Kernel for Pass<'_> {
    /// The value's logit.
    type Output = f32;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> f32 {
        let choices = self.board.choices();
        let context = usize::from(choices.others_lose_in.is_some());
        let pool = self.features();
        let (logit, pool_slope) = self.value(&pool);
        let teaches_move = self.sample.teaches_move && choices.cells.contains(self.played);
        if teaches_move {
            self.policy(context, |cell| choices.cells.contains(cell));
        }
        self.backward(context, &pool_slope);
        logit
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn sides(&self) -> [Side; 2] {
        [self.board.mover(), !self.board.mover()]
    }

    /// Fills the scratch list, and returns the hidden layer's input.
    #[inline(always)]
    fn features(&mut self) -> Row {
        let sides = self.sides();
        let bias = Row(bytemuck::cast(
            sides.map(|side| self.model.0[self.model.index(side)].bias),
        ));
        let tables = sides.map(|side| &self.tables[side.index() % self.tables.len()].rows);
        let (map, mut pool) = (&*ROW_MAP, Row::zeroed());
        self.scratch.clear();
        for cell in self.board.empty().iter() {
            let [own, enemy] = [
                self.board.sight(sides[0], cell),
                self.board.sight(sides[1], cell),
            ];
            let row = |sight: Sight, line: usize| map.row(sight.code(line)) as u16;
            let rows: [[u16; 4]; 2] = [
                from_fn(|line| row(own, line)),
                from_fn(|line| row(enemy, line)),
            ];
            let mut features = bias;
            if rows != [[0; 4]; 2] {
                for (own, enemy) in rows[0].into_iter().zip(rows[1]) {
                    add_scaled(&mut features.0, &tables[0][usize::from(own)].0, 1.0);
                    add_scaled(
                        &mut features.0,
                        &tables[1][usize::from(enemy)].swapped().0,
                        1.0,
                    );
                }
            }
            for lane in &mut features.0 {
                *lane = lane.clamp(0.0, CEILING);
            }
            add_scaled(&mut pool.0, &features.0, POOL_SCALE);
            self.scratch.push(Active {
                cell,
                rows,
                features,
                logit: None,
            });
        }
        pool
    }

    /// Returns the logit, and the loss's slope against each cell's features.
    #[inline(always)]
    fn value(&mut self, pool: &Row) -> (f32, Row) {
        let colour = self.model.index(self.board.mover());
        let weights = &self.model.0[colour];
        let mut hidden = weights.hidden_bias;
        for input in 0..WIDTH {
            add_scaled(&mut hidden, &weights.hidden[input], pool.0[input]);
        }
        let hidden = hidden.map(|unit| unit.max(0.0));
        let logit = dot(&hidden, &weights.value) + weights.value_bias;
        let (chance, target) = (sigmoid(logit).clamp(1e-6, 1.0 - 1e-6), self.sample.target);
        self.losses.positions += 1.0;
        self.losses.value -= f64::from(target * chance.ln() + (1.0 - target) * (1.0 - chance).ln());

        let mut pool_slope = Row::zeroed();
        if let Some((gradient, _)) = &mut self.learn {
            let (gradient, slope) = (&mut gradient.0[colour], chance - target);
            let unit_slopes: [f32; HIDDEN] = from_fn(|unit| {
                if hidden[unit] > 0.0 {
                    slope * weights.value[unit]
                } else {
                    0.0
                }
            });
            gradient.value_bias += slope;
            add_scaled(&mut gradient.value, &hidden, slope);
            add_scaled(&mut gradient.hidden_bias, &unit_slopes, 1.0);
            for input in 0..WIDTH {
                add_scaled(&mut gradient.hidden[input], &unit_slopes, pool.0[input]);
                pool_slope.0[input] = dot(&weights.hidden[input], &unit_slopes) * POOL_SCALE;
            }
        }
        (logit, pool_slope)
    }

    /// A softmax over the candidates. It leaves each one's slope in the scratch list.
    #[inline(always)]
    fn policy(&mut self, context: usize, is_candidate: impl Fn(Cell) -> bool) {
        let (board, colour) = (self.board, self.model.index(self.board.mover()));
        let weights = &self.model.0[colour];
        let offsets = |cell: Cell| {
            board.recent().map(|recent| {
                Some(offset_class(
                    board.geometry.point(cell),
                    board.geometry.point(recent?),
                ))
            })
        };
        let (mut top, mut likeliest) = (f32::MIN, Cell::default());
        for active in self
            .scratch
            .iter_mut()
            .filter(|active| is_candidate(active.cell))
        {
            let mut logit = dot(&active.features.0, &weights.policy[context]);
            for (table, offset) in weights.nearness[context].iter().zip(offsets(active.cell)) {
                logit += offset.map_or(0.0, |offset| table[offset]);
            }
            active.logit = Some(logit);
            if logit > top {
                (top, likeliest) = (logit, active.cell);
            }
        }
        let mut total = 0.0;
        for logit in self
            .scratch
            .iter_mut()
            .filter_map(|active| active.logit.as_mut())
        {
            *logit = (*logit - top).max(-30.0).exp();
            total += *logit;
        }
        self.losses.moves += 1.0;
        self.losses.hits += f64::from(likeliest == self.played);
        for active in self.scratch.iter_mut() {
            let Some(odds) = active.logit else { continue };
            let played = active.cell == self.played;
            if played {
                self.losses.policy -= f64::from((odds / total).ln());
            }
            if let Some((gradient, weight)) = &mut self.learn {
                let (gradient, slope) = (
                    &mut gradient.0[colour],
                    (odds / total - f32::from(played)) * *weight,
                );
                add_scaled(&mut gradient.policy[context], &active.features.0, slope);
                for (table, offset) in gradient.nearness[context]
                    .iter_mut()
                    .zip(offsets(active.cell))
                {
                    offset.into_iter().for_each(|offset| table[offset] += slope);
                }
                active.logit = Some(slope);
            }
        }
    }

    /// Carries the slopes from each cell's features to its lines' rows.
    #[inline(always)]
    fn backward(&mut self, context: usize, pool_slope: &Row) {
        let sides = self.sides();
        let Some((gradient, _)) = &mut self.learn else {
            return;
        };
        let policy = &self.model.0[self.model.index(sides[0])].policy[context];
        let tables = sides.map(|side| side.index() % self.tables.len());
        let mut bias_slope = Row::zeroed();
        for active in self
            .scratch
            .iter()
            .filter(|active| active.rows != [[0; 4]; 2])
        {
            let mut slope = *pool_slope;
            add_scaled(&mut slope.0, policy, active.logit.unwrap_or(0.0));
            for lane in 0..WIDTH {
                let feature = active.features.0[lane];
                slope.0[lane] = if (feature > 0.0) & (feature < CEILING) {
                    slope.0[lane]
                } else {
                    0.0
                };
            }
            add_scaled(&mut bias_slope.0, &slope.0, 1.0);
            for (view, slope) in [slope, slope.swapped()].iter().enumerate() {
                let rows = &mut self.tables[tables[view]].gradient;
                for row in active.rows[view] {
                    add_scaled(&mut rows[usize::from(row)].0, &slope.0, 1.0);
                }
            }
        }
        for (side, slope) in sides.into_iter().zip(bias_slope.0.as_chunks::<LANES>().0) {
            add_scaled(&mut gradient.0[self.model.index(side)].bias, slope, 1.0);
        }
    }
}
