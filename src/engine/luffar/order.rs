//! Hands out a node's moves, likeliest first.

use super::board::{Board, boxed};
use super::cells::{CELLS, Cell, CellSet};
use super::network::{Evaluator, ScoredMove};
use super::params::{self, PLY};
use super::simd::{Kernel, Simd, Vector};
use crate::rules::Side;

const FULL_HISTORY: i32 = 4096;

/// How each cell has done lately for each side, elsewhere in the tree.
pub(super) struct History {
    credits: Box<[[i16; CELLS]; 2]>,
    /// The credits as move score points.
    bonuses: Box<[[i16; CELLS]; 2]>,
}

impl Default for History {
    fn default() -> Self {
        History {
            credits: boxed([0; CELLS]),
            bonuses: boxed([0; CELLS]),
        }
    }
}

impl History {
    /// Credits the move that cut off, and debits those tried before it.
    pub fn record(&mut self, side: Side, best: Cell, tried: &[Cell], depth: i32) {
        let step = (depth * params::history_step() / PLY).min(FULL_HISTORY / 4);
        for &cell in tried {
            let credit = &mut self.credits[side.index()][cell.index()];
            let change = if cell == best { step } else { -step / 2 };
            *credit += (change - i32::from(*credit) * change.abs() / FULL_HISTORY) as i16;
            let bonus = i32::from(*credit) * params::history_weight() / FULL_HISTORY;
            self.bonuses[side.index()][cell.index()] = bonus as i16;
        }
    }
}

/// The moves that one vector holds.
const CHUNK: usize = 16;

/// A node's moves. Few of them are ever tried, so finding each in turn beats sorting.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct MoveList {
    moves: [ScoredMove; CELLS],
    chunks: usize,
    /// The move last handed out.
    last: ScoredMove,
}

impl Default for MoveList {
    fn default() -> Self {
        MoveList {
            moves: [ScoredMove::LOWEST; CELLS],
            chunks: 0,
            last: ScoredMove::HIGHEST,
        }
    }
}

impl MoveList {
    pub fn fill(
        &mut self,
        board: &Board,
        evaluator: &mut Evaluator,
        history: &History,
        cells: &CellSet,
        threatened: bool,
    ) {
        let bonuses = &history.bonuses[board.mover().index()];
        let count = evaluator.score_moves(board, cells, threatened, bonuses, &mut self.moves);
        self.moves[count..count + CHUNK].fill(ScoredMove::LOWEST);
        (self.chunks, self.last) = (count.div_ceil(CHUNK), ScoredMove::HIGHEST);
    }

    #[inline(always)]
    pub fn next_best(&mut self, simd: Simd) -> Option<ScoredMove> {
        self.last = simd.run(&*self);
        (self.last != ScoredMove::LOWEST).then_some(self.last)
    }
}

/// Finds the best move below the last one.
impl Kernel for &MoveList {
    type Output = ScoredMove;

    #[inline(always)]
    fn run<V: Vector>(self) -> ScoredMove {
        let mut best = [i32::MIN; CHUNK];
        for chunk in &self.moves.as_chunks::<CHUNK>().0[..self.chunks] {
            for (best, scored) in best.iter_mut().zip(chunk) {
                *best = (*best).max(if scored.0 < self.last.0 {
                    scored.0
                } else {
                    i32::MIN
                });
            }
        }
        ScoredMove(best.into_iter().fold(i32::MIN, i32::max))
    }
}
