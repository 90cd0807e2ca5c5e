//! The positions to learn from, and their targets.

use super::shard::{Shard, TrainingGame};
use crate::engine::luffar::board::Board;
use crate::engine::luffar::cells::{Cell, CellSet};
use crate::engine::luffar::network::POINTS_PER_LOGIT;
use crate::engine::luffar::network::parameters::situation;
use crate::engine::luffar::threat::Threat;
use crate::engine::search::score::PROVEN;
use crate::rules::luffar::Point;
use std::sync::Arc;

/// One game in this many is held out.
const HELD_OUT: u32 = 40;
/// The moves that a policy target is spread over.
const TAUGHT_MOVES: usize = 6;
/// A shorter search mostly repeats the network's own first move, so its choice counts for less.
const TRUSTED_NODES: f32 = 1_000.0;

/// How a game's labels become targets.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Targets {
    /// The weight of the next position's target against this one's search score: at 0 only scores
    /// count, and at 1 only the result.
    pub foresight: f32,
    /// The share of the move target that is spread by the search's effort. Its choice has the rest.
    pub spread: f32,
}

/// A position, as a prefix of a game.
#[derive(Clone)]
pub(super) struct Sample {
    /// The moves that the search would consider.
    pub candidates: CellSet,
    pub threatened: bool,
    pub situation: u8,
    game: Arc<[Point]>,
    ply: u16,
    /// The mover's expected result, from 0 to 1.
    pub value: f32,
    /// The search's own score, as a logit.
    pub logit: f32,
    /// Each move's chance, the search's choice first. All are zero where every move loses, or the
    /// search was a cheap one.
    pub moves: [(Cell, f32); TAUGHT_MOVES],
    /// How much those chances count, up to 1.
    pub trust: f32,
}

impl Sample {
    #[inline(always)]
    pub fn teaches_moves(&self) -> bool {
        self.moves[0].1 > 0.0
    }

    #[inline(always)]
    pub fn stones(&self) -> &[Point] {
        &self.game[..self.ply.into()]
    }
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Decided by the game itself, so that no later fit learns from a game that an earlier one held out.
fn is_held_out(game: &TrainingGame) -> bool {
    let opening = game.moves[..game.opening()].iter();
    let bytes: Vec<u8> = opening.flat_map(|at| [at.x, at.y]).collect();
    crc32fast::hash(&bytes).is_multiple_of(HELD_OUT)
}

impl Targets {
    /// A shard's samples to learn from, and those that are held out.
    pub(super) fn split(self, shard: &Shard) -> [Vec<Sample>; 2] {
        let empty = &shard.empty;
        let mut board = Board::new(empty.rule(), empty.width(), empty.height());
        let mut parts = [Vec::new(), Vec::new()];
        for game in &shard.games {
            let part = &mut parts[usize::from(is_held_out(game))];
            for line in game.family() {
                self.select(&mut board, line, shard.header.nodes, part);
            }
        }
        parts
    }

    fn values(self, game: &TrainingGame) -> Vec<f32> {
        let mut values = vec![0.0; game.labels.len()];
        let played = game.labels.iter().zip(&game.moves[game.opening()..]);
        let mut next: Option<f32> = None;
        for (value, (label, &played)) in values.iter_mut().zip(played).rev() {
            let own = sigmoid(f32::from(label.score) / POINTS_PER_LOGIT);
            // What follows a stray move says nothing about the position before it.
            let follows = played == label.efforts[0].0 && i32::from(label.score).abs() < PROVEN;
            let later = next.filter(|_| follows);
            *value = later.map_or(own, |later| own + self.foresight * (1.0 - later - own));
            next = Some(*value);
        }
        values
    }

    /// Keeps the positions that the search would evaluate: no four to block and no quick win.
    fn select(
        self,
        board: &mut Board,
        game: &TrainingGame,
        mean_nodes: u64,
        samples: &mut Vec<Sample>,
    ) {
        let shared: Arc<[Point]> = game.moves.as_slice().into();
        board.replay(&game.moves[..game.opening()]);
        let plies = (game.opening()..).zip(self.values(game));
        for ((ply, value), label) in plies.zip(&game.labels) {
            if board.quick_win().is_none() && !board.has(!board.mover(), Threat::Five) {
                let choices = board.choices();
                let efforts = label.efforts.iter();
                let efforts = efforts.map(|&(at, share)| (board.geometry.cell(at), share));
                let teaches = i32::from(label.score) > -PROVEN
                    && label.nodes >= mean_nodes
                    && choices
                        .cells
                        .contains(board.geometry.cell(label.efforts[0].0));
                let taught = efforts.filter(|&(cell, _)| teaches && choices.cells.contains(cell));
                samples.push(Sample {
                    candidates: choices.cells,
                    threatened: choices.others_lose_in.is_some(),
                    situation: situation(board) as u8,
                    logit: f32::from(label.score) / POINTS_PER_LOGIT,
                    game: shared.clone(),
                    ply: ply as u16,
                    value,
                    moves: self.chances(taught),
                    trust: (label.nodes as f32 / TRUSTED_NODES).min(1.0).powi(2),
                });
            }
            board.advance(game.moves[ply]);
        }
    }

    fn chances(self, efforts: impl Iterator<Item = (Cell, u8)>) -> [(Cell, f32); TAUGHT_MOVES] {
        let mut moves = [(Cell::default(), 0.0); TAUGHT_MOVES];
        for (slot, (cell, share)) in moves.iter_mut().zip(efforts) {
            *slot = (cell, f32::from(share.max(1)));
        }
        let total: f32 = moves.iter().map(|(_, effort)| effort).sum();
        if total > 0.0 {
            moves = moves.map(|(cell, effort)| (cell, self.spread * effort / total));
            moves[0].1 += 1.0 - self.spread;
        }
        moves
    }
}
