//! The positions to learn from, and their targets.

use super::shard::{Shard, TrainingGame};
use crate::engine::luffar::board::Board;
use crate::engine::luffar::network::POINTS_PER_LOGIT;
use crate::engine::luffar::threat::Threat;
use crate::engine::search::score::PROVEN;
use crate::rules::luffar::{Point, Rule};

/// A position, as a prefix of a game.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    game: u32,
    ply: u16,
    /// The move played is worth learning, since it was not chosen among lost ones.
    pub teaches_move: bool,
    /// The mover's expected result, from 0 to 1.
    pub target: f32,
}

/// One game in this many is held out.
const HELD_OUT: usize = 40;

#[derive(Default)]
pub(super) struct Samples {
    /// A board for each rule and size.
    pub boards: Vec<Board>,
    /// Each game's index into `boards`, and its moves.
    games: Vec<(usize, Vec<Point>)>,
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Samples {
    /// `foresight` is the weight of the next position's target against this one's search score:
    /// at 0 only scores count, and at 1 only the result.
    pub fn add(&mut self, shard: Shard, foresight: f32) {
        let board = self.board_for(shard.rule, shard.header.size);
        for game in shard.games {
            let samples = select(
                &mut self.boards[board],
                &game,
                self.games.len() as u32,
                foresight,
            );
            let held_out = self.games.len().is_multiple_of(HELD_OUT);
            if held_out {
                &mut self.held_out
            } else {
                &mut self.training
            }
            .extend(samples);
            self.games.push((board, game.moves));
        }
    }

    fn board_for(&mut self, rule: Rule, size: usize) -> usize {
        let known = self
            .boards
            .iter()
            .position(|board| board.rule == rule && board.geometry.width == size);
        known.unwrap_or_else(|| {
            self.boards.push(Board::new(rule, size, size));
            self.boards.len() - 1
        })
    }

    /// A sample's index into `boards`, the moves before it and the move played.
    pub fn get(&self, sample: &Sample) -> (usize, &[Point], Point) {
        let ((board, moves), ply) = (&self.games[sample.game as usize], usize::from(sample.ply));
        (*board, &moves[..ply], moves[ply])
    }
}

/// Keeps the positions that the search would evaluate: no four to block and no quick win.
fn select(board: &mut Board, game: &TrainingGame, index: u32, foresight: f32) -> Vec<Sample> {
    let mut targets = vec![0.0; game.scores.len()];
    let mut next: Option<f32> = None;
    for (target, &score) in targets.iter_mut().zip(&game.scores).rev() {
        let own = sigmoid(f32::from(score) / POINTS_PER_LOGIT);
        let later = next.filter(|_| i32::from(score).abs() < PROVEN);
        *target = later.map_or(own, |later| own + foresight * (1.0 - later - own));
        next = Some(*target);
    }
    board.replay(&game.moves[..game.opening()]);
    let mut samples = Vec::new();
    for ((ply, target), &score) in (game.opening()..).zip(targets).zip(&game.scores) {
        if board.quick_win().is_none() && !board.has(!board.mover(), Threat::Five) {
            let teaches_move = i32::from(score) > -PROVEN;
            samples.push(Sample {
                game: index,
                ply: ply as u16,
                teaches_move,
                target,
            });
        }
        board.advance(game.moves[ply]);
    }
    samples
}
