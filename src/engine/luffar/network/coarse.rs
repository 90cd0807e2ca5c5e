//! The coarse policy, which is cheap enough to score every move.

use super::super::board::Board;
use super::super::cells::{CELLS, Cell, CellSet};
use super::super::geometry::SPOT_STRIDE;
use super::super::simd::{Kernel, Vector};
use super::lanes::{Layer, Views, narrowed, rounded};
use super::parameters::{HIDDEN, OFFSETS, POOL_SCALE, Parameters, WIDTH, offset_class};
use super::{CELL_MAX, Evaluator, FEATURE_ONE, HIDDEN_ONE, MATRIX_ONE, POINTS_PER_NAT, of_side};
use crate::rules::luffar::{MAX_SIZE, Point};
use bytemuck::Zeroable;
use std::array::from_fn;

const POLICY_SHIFT: u32 = 10;
pub(super) const POLICY_ONE: f32 = POINTS_PER_NAT * (1 << POLICY_SHIFT) as f32 / FEATURE_ONE;
const GUIDE_SHIFT: u32 = ((HIDDEN_ONE * MATRIX_ONE / POOL_SCALE / POLICY_ONE) as u32).ilog2();
/// Four regions are shifted up by this, before they are scaled.
pub(super) const AROUND_SHIFT: u32 = 3;
const GATE_ONE: f32 = POOL_SCALE * POLICY_ONE / FEATURE_ONE * (1 << (15 - AROUND_SHIFT)) as f32;

const SAME_SPOT: usize = (MAX_SIZE - 1) * (SPOT_STRIDE + 1);
const NO_MOVE: usize = 2 * SAME_SPOT + 1;
const SPOTS: usize = (NO_MOVE + SAME_SPOT + 1).next_power_of_two();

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

/// Weights for scoring moves, which follow the position's hidden layer.
pub(super) struct Guide {
    /// In a quiet position, and under a threat.
    base: [Views; 2],
    by_hidden: Layer,
}

impl Guide {
    pub fn new(base: &[[f32; WIDTH]; 2], by_hidden: &[[f32; WIDTH]; HIDDEN]) -> Guide {
        Guide {
            base: base.map(|row| Views::of(POLICY_ONE, &row)),
            by_hidden: Layer::new(MATRIX_ONE, |from, to| by_hidden[from][to]),
        }
    }

    #[inline(always)]
    pub fn weights<V: Vector>(&self, hidden: &Views, threatened: bool) -> Views {
        let sums = self.by_hidden.apply::<V>(hidden, Zeroable::zeroed());
        self.base[usize::from(threatened)].plus(&narrowed(&sums, |sum| (sum >> GUIDE_SHIFT) as i16))
    }
}

pub(super) struct CoarseHead {
    guide: Guide,
    by_region: [Views; 2],
    /// Indexed by `SAME_SPOT` plus the difference of two spots.
    nearness: [[[i16; SPOTS]; 2]; 2],
}

/// Spreads a nearness table out, so that a look-up needs no coordinates.
fn by_spot(table: &[f32; OFFSETS]) -> [i16; SPOTS] {
    let origin = Point::new(MAX_SIZE as u8 - 1, MAX_SIZE as u8 - 1);
    from_fn(|spot| {
        let point = Point::new((spot % SPOT_STRIDE) as u8, (spot / SPOT_STRIDE) as u8);
        if spot < NO_MOVE {
            rounded(table[offset_class(origin, point)], POINTS_PER_NAT)
        } else {
            0
        }
    })
}

impl CoarseHead {
    pub fn new(own: &Parameters) -> CoarseHead {
        CoarseHead {
            guide: Guide::new(&own.policy, &own.policy_by_hidden),
            by_region: own.policy_by_region.map(|row| Views::of(GATE_ONE, &row)),
            nearness: own
                .nearness
                .map(|tables| tables.map(|table| by_spot(&table))),
        }
    }
}

impl Evaluator {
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
}

struct Policy<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
    cells: &'a CellSet,
    threatened: bool,
    bonuses: &'a [i16; CELLS],
    moves: &'a mut [ScoredMove; CELLS],
}

impl Policy<'_> {
    #[inline(always)]
    fn weigh_tiles<V: Vector>(&mut self) {
        let (tiling, summary) = (&self.evaluator.tiling, &mut *self.evaluator.summary);
        let mover = self.board.mover();
        let head = &of_side(&self.evaluator.network.heads, mover).coarse;
        let common = head.guide.weights::<V>(&summary.hidden, self.threatened);
        let common = common.seen_by(mover);
        let gates = head.by_region[usize::from(self.threatened)].seen_by(mover);
        for tile in tiling.real_tiles() {
            let around = summary.around(tiling, tile).shifted_up(AROUND_SHIFT);
            summary.policies[tile] = common.plus(&around.scaled::<V>(&gates));
        }
    }
}

impl Kernel for Policy<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> usize {
        self.evaluator.summarise::<V>(self.board);
        self.weigh_tiles::<V>();
        let (evaluator, board) = (&*self.evaluator, self.board);
        let head = &of_side(&evaluator.network.heads, board.mover()).coarse;
        let nearness = &head.nearness[usize::from(self.threatened)];
        // Without a recent move, the table is read where it holds zeros.
        let origin = |recent: Option<Cell>| {
            recent.map_or(NO_MOVE, |cell| SAME_SPOT - board.geometry.spot(cell))
        };
        let origins = [origin(board.recent()[0]), origin(board.recent()[1])];
        let (level, mut count) = (&evaluator.levels[board.height], 0);
        for cell in self.cells.iter() {
            let features = level.cell(&evaluator.cells, cell).clipped(CELL_MAX);
            let weights = &evaluator.summary.policies[evaluator.tiling.tile(cell)];
            let mut score = features.dot::<V>(weights) >> POLICY_SHIFT;
            for (table, origin) in nearness.iter().zip(origins) {
                score += i32::from(table[(origin + board.geometry.spot(cell)) % SPOTS]);
            }
            score += i32::from(self.bonuses[cell.index()]);
            self.moves[count % CELLS] = ScoredMove::new(cell, score);
            count += 1;
        }
        count
    }
}
