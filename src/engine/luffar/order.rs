//! Move ordering: the network's policy, the history heuristic and countermoves.

use super::board::{Board, boxed};
use super::cells::{CELLS, Cell, CellSet};
use super::network::{Evaluator, ScoredMove, Shortlist};
use super::params::{self, PLY};
use super::simd::{Kernel, Simd, Vector};
use crate::engine::search::tuning::update_with_gravity;

const FULL_HISTORY: i32 = 4096;

/// How each cell has done lately for each side, elsewhere in the tree.
pub(super) struct History {
    scores: Box<[[i16; CELLS]; 2]>,
    /// The same, in points of the policy score.
    bonuses: Box<[[i16; CELLS]; 2]>,
    /// The move that last refuted each enemy move. Fights are local, so it often does again.
    countermoves: Box<[[Option<Cell>; CELLS]; 2]>,
}

impl Default for History {
    fn default() -> Self {
        History {
            scores: boxed([0; CELLS]),
            bonuses: boxed([0; CELLS]),
            countermoves: boxed([None; CELLS]),
        }
    }
}

impl History {
    /// Gives a bonus to the move that caused a beta cut-off, and a malus to those tried before it.
    pub fn record(&mut self, board: &Board, best: Cell, tried: &[Cell], depth: i32) {
        let side = board.mover();
        if let Some(last) = board.recent()[0] {
            self.countermoves[side.index()][last.index()] = Some(best);
        }
        let step = (depth * params::history_step() / PLY).min(FULL_HISTORY / 4);
        for &cell in tried {
            let score = &mut self.scores[side.index()][cell.index()];
            let change = if cell == best { step } else { -step / 2 };
            update_with_gravity(score, change, FULL_HISTORY);
            let bonus = i32::from(*score) * params::history_weight() / FULL_HISTORY;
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
        history: &mut History,
        cells: &CellSet,
        threatened: bool,
        shortlist: Shortlist,
    ) {
        let side = board.mover().index();
        let bonuses = &mut history.bonuses[side];
        let countermove =
            board.recent()[0].and_then(|last| history.countermoves[side][last.index()]);
        let (countermove, bonus) =
            countermove.map_or((0, 0), |cell| (cell.index(), params::countermove_bonus()));
        bonuses[countermove] += bonus as i16;
        let count = evaluator.score_moves(board, cells, threatened, bonuses, &mut self.moves);
        bonuses[countermove] -= bonus as i16;
        if shortlist.most > 1 {
            evaluator.refine(board, threatened, shortlist, &mut self.moves[..count]);
        }
        self.moves[count..count + CHUNK].fill(ScoredMove::LOWEST);
        self.chunks = count.div_ceil(CHUNK);
        self.last = ScoredMove::HIGHEST;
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
