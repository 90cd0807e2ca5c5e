//! Keeps the network's sums in step with a board, and reads values and move scores off them.

use super::super::board::{Board, CELLS_IN_SIGHT, MAX_MOVES, Pair};
use super::super::cells::{CELLS, Cell, CellSet, bits};
use super::super::geometry::lane_of_bit;
use super::super::simd::{Kernel, Lanes, Vector};
use super::weights::{LANES, ROW_MAP, Rows};
use super::{
    FEATURE_MAX, HIDDEN_SHIFT, NO_MOVE, Network, POLICY_SHIFT, ROW_SLOTS, SAME_SPOT, SPOTS,
    VALUE_SHIFT, Views,
};
use std::sync::Arc;

const VERSIONS: usize = (CELLS + MAX_MOVES * CELLS_IN_SIGHT).next_power_of_two();
/// Estimates stay well clear of proven scores.
const MAX_VALUE: i32 = 2_500;

/// A move and its score in one number, so that the best move is the largest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct ScoredMove(pub i32);

impl ScoredMove {
    pub const LOWEST: ScoredMove = ScoredMove(i32::MIN);
    pub const HIGHEST: ScoredMove = ScoredMove(i32::MAX);

    #[inline(always)]
    pub fn new(cell: Cell, score: i32) -> Self {
        ScoredMove(score << CELLS.ilog2() | cell.index() as i32)
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell((self.0 as usize % CELLS) as u16)
    }

    #[inline(always)]
    pub fn score(self) -> i32 {
        self.0 >> CELLS.ilog2()
    }
}

pub(crate) struct Evaluator {
    network: Arc<Network>,
    /// Cells' unclipped features. A move writes new versions, so nothing needs undoing.
    features: Box<[Views; VERSIONS]>,
    /// Where each cell's are, at each height of the board.
    versions: Box<[[u16; CELLS]; MAX_MOVES]>,
    /// The clipped features of all empty cells, summed, at each height of the board.
    pools: Box<[Views; MAX_MOVES]>,
    /// The sums are right up to this height. Moves above it are applied only when needed, so
    /// forced sequences cost nothing.
    height: usize,
}

#[inline(always)]
fn zip(a: &Lanes, b: &Lanes, operation: impl Fn(i16, i16) -> i16) -> Lanes {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = operation(a[lane], b[lane]);
    }
    result
}

#[inline(always)]
fn clipped(lanes: &Lanes) -> Lanes {
    zip(lanes, lanes, |lane, _| lane.clamp(0, FEATURE_MAX))
}

impl Views {
    #[inline(always)]
    fn plus(&self, other: &Views) -> Views {
        let add = i16::wrapping_add;
        Views([
            zip(&self.0[0], &other.0[0], add),
            zip(&self.0[1], &other.0[1], add),
        ])
    }

    #[inline(always)]
    fn minus(&self, other: &Views) -> Views {
        let subtract = i16::wrapping_sub;
        Views([
            zip(&self.0[0], &other.0[0], subtract),
            zip(&self.0[1], &other.0[1], subtract),
        ])
    }

    #[inline(always)]
    fn clipped(&self) -> Views {
        Views([clipped(&self.0[0]), clipped(&self.0[1])])
    }
}

/// Looks up what a line adds to its cell.
struct Lines<'a> {
    map: &'a Rows,
    rows: [&'a [Views; ROW_SLOTS]; 2],
}

impl<'a> Lines<'a> {
    #[inline(always)]
    fn new(network: &'a Network) -> Self {
        let rows = [&network.rows[0], &network.rows[network.rows.len() - 1]];
        Lines {
            map: &ROW_MAP,
            rows,
        }
    }

    #[inline(always)]
    fn sum(&self, &[first, second]: &Pair) -> Views {
        let second = &self.rows[1][self.map.row(second) % ROW_SLOTS];
        self.rows[0][self.map.row(first) % ROW_SLOTS].plus(&Views([second.0[1], second.0[0]]))
    }
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        Evaluator {
            network,
            features: bytemuck::zeroed_box(),
            versions: bytemuck::zeroed_box(),
            pools: bytemuck::zeroed_box(),
            height: 0,
        }
    }

    /// Starts afresh from a board that has just been set up.
    pub fn reset(&mut self, board: &Board) {
        let lines = Lines::new(&self.network);
        let mut pool = Views([[0; LANES]; 2]);
        for cell in board.empty().iter() {
            let add_line = |sum: Views, line: usize| sum.plus(&lines.sum(board.codes(cell, line)));
            self.features[cell.index()] = (0..4).fold(self.network.bias, add_line);
            self.versions[0][cell.index()] = cell.0;
            pool = pool.plus(&self.features[cell.index()].clipped());
        }
        (self.pools[0], self.height) = (pool, 0);
    }

    /// Must follow each undo of a move that may have been evaluated.
    #[inline(always)]
    pub fn rewind(&mut self, board: &Board) {
        self.height = self.height.min(board.height);
    }

    /// The position's value for the mover.
    #[inline(always)]
    pub fn value(&mut self, board: &Board) -> i32 {
        board.simd.run(Value(self, board))
    }

    /// Scores `cells` into `moves`, adds `bonuses` and returns their number. A move that is e times
    /// likelier to be best scores 64 more.
    #[inline(always)]
    pub fn score_moves(
        &mut self,
        board: &Board,
        cells: &CellSet,
        threatened: bool,
        bonuses: &[i16; CELLS],
        moves: &mut [ScoredMove; CELLS],
    ) -> usize {
        board.simd.run(Policy {
            evaluator: self,
            board,
            cells,
            threatened,
            bonuses,
            moves,
        })
    }

    #[inline(always)]
    fn catch_up(&mut self, board: &Board) {
        let (lines, features) = (Lines::new(&self.network), &mut *self.features);
        let mut pool = self.pools[self.height];
        for height in self.height + 1..=board.height {
            let (below, above) = self.versions.split_at_mut(height);
            let (old, new) = (&below[height - 1], &mut above[0]);
            new.copy_from_slice(old);
            let placed = board.frames[height].recent[0].unwrap_or_default();
            pool = pool.minus(&features[usize::from(old[placed.index()]) % VERSIONS].clipped());
            let change = &board.changes[height];
            for (version, bit) in (CELLS + height * CELLS_IN_SIGHT..).zip(bits(change.seen)) {
                let (cell, line, lane) =
                    (board.geometry.seen(placed, bit), bit / 16, lane_of_bit(bit));
                let removed = lines.sum(&change.before[line][lane]);
                let before = features[usize::from(old[cell.index()]) % VERSIONS];
                let after = before
                    .minus(&removed)
                    .plus(&lines.sum(&change.after[line][lane]));
                (features[version % VERSIONS], new[cell.index()]) = (after, version as u16);
                pool = pool.plus(&after.clipped().minus(&before.clipped()));
            }
            self.pools[height] = pool;
        }
        self.height = board.height;
    }
}

struct Value<'a>(&'a mut Evaluator, &'a Board);

impl Kernel for Value<'_> {
    type Output = i32;

    #[inline(always)]
    fn run<V: Vector>(self) -> i32 {
        let Value(evaluator, board) = self;
        evaluator.catch_up(board);
        let head = &evaluator.network.heads[board.mover().index()];
        let pairs: &[[i32; LANES / 2]; 2] = bytemuck::cast_ref(&evaluator.pools[board.height]);
        let mut sums = head.hidden_bias;
        for (&pair, weights) in pairs.as_flattened().iter().zip(head.hidden.as_flattened()) {
            let inputs: Lanes = bytemuck::cast([pair; LANES / 2]);
            for (sums, weights) in sums.iter_mut().zip(weights) {
                *sums = V::multiply_add(*sums, &inputs, weights);
            }
        }
        let mut total = head.value_bias;
        for (&sum, &weight) in sums.as_flattened().iter().zip(head.value.as_flattened()) {
            total = total.wrapping_add((sum.max(0) >> HIDDEN_SHIFT).wrapping_mul(weight));
        }
        (total >> VALUE_SHIFT).clamp(-MAX_VALUE, MAX_VALUE)
    }
}

struct Policy<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
    cells: &'a CellSet,
    threatened: bool,
    bonuses: &'a [i16; CELLS],
    moves: &'a mut [ScoredMove; CELLS],
}

impl Kernel for Policy<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Policy {
            evaluator,
            board,
            cells,
            threatened,
            bonuses,
            moves,
        } = self;
        evaluator.catch_up(board);
        let head = &evaluator.network.heads[board.mover().index()];
        let (weights, nearness) = (
            head.policy[usize::from(threatened)],
            &head.nearness[usize::from(threatened)],
        );
        // Without a recent move, the table is read where it holds zeros.
        let origin = |recent: Option<Cell>| {
            recent.map_or(NO_MOVE, |cell| SAME_SPOT - board.geometry.spot(cell))
        };
        let origins = [origin(board.recent()[0]), origin(board.recent()[1])];
        let (versions, mut count) = (&evaluator.versions[board.height], 0);
        for cell in cells.iter() {
            let version = usize::from(versions[cell.index()]);
            let features = evaluator.features[version % VERSIONS].clipped();
            let sums = V::multiply_add([0; LANES / 2], &features.0[0], &weights.0[0]);
            let sums = V::multiply_add(sums, &features.0[1], &weights.0[1]);
            let mut score = sums
                .iter()
                .fold(0, |total: i32, &sum| total.wrapping_add(sum))
                >> POLICY_SHIFT;
            for (table, origin) in nearness.iter().zip(origins) {
                score += i32::from(table[(origin + board.geometry.spot(cell)) % SPOTS]);
            }
            score += i32::from(bonuses[cell.index()]);
            moves[count % CELLS] = ScoredMove::new(cell, score);
            count += 1;
        }
        count
    }
}
