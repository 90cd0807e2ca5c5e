//! Hands out a node's moves, likeliest first.

use super::board::{Board, boxed};
use super::cells::{CELLS, Cell, CellSet};
use super::network::{Evaluator, ScoredMove};
use super::params::{self, PLY};
use crate::rules::Side;

const FULL_HISTORY: i32 = 4096;

/// How each cell has done lately for each side, elsewhere in the tree.
pub(super) struct History(Box<[[i16; CELLS]; 2]>);

impl Default for History {
    fn default() -> Self {
        History(boxed([0; CELLS]))
    }
}

impl History {
    /// Credits the move that cut off, and debits those tried before it.
    pub fn record(&mut self, side: Side, best: Cell, tried: &[Cell], depth: i32) {
        let step = (depth * params::history_step() / PLY).min(FULL_HISTORY / 4);
        for &cell in tried {
            let entry = &mut self.0[side.index()][cell.index()];
            let change = if cell == best { step } else { -step / 2 };
            *entry += (change - i32::from(*entry) * change.abs() / FULL_HISTORY) as i16;
        }
    }
}

/// A node's untried moves.
#[derive(Clone)]
pub(super) struct MoveList {
    moves: [ScoredMove; CELLS],
    count: usize,
}

impl Default for MoveList {
    fn default() -> Self {
        MoveList {
            moves: [ScoredMove::default(); CELLS],
            count: 0,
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
        self.count = evaluator.score_moves(board, cells, threatened, &mut self.moves);
        let history = &history.0[board.mover().index()];
        for scored in &mut self.moves[..self.count] {
            let bonus =
                i32::from(history[scored.cell().index()]) * params::history_weight() / FULL_HISTORY;
            *scored = ScoredMove::new(scored.cell(), scored.score() + bonus);
        }
    }

    /// Few of the moves are ever tried, so picking beats sorting.
    #[inline(always)]
    pub fn pop_best(&mut self) -> Option<ScoredMove> {
        let moves = &mut self.moves[..self.count];
        let best = moves.iter().copied().max()?;
        let index = moves.iter().position(|&scored| scored == best)?;
        self.count -= 1;
        moves[index] = moves[self.count];
        Some(best)
    }
}
