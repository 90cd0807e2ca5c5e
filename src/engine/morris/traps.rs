//! Choosing among the turns that hold a solved draw: the one likeliest to draw an error.
//!
//! The opponent is taken to choose at random among the turns that look safe to it. A drawing turn
//! always does, and a losing one the more, the further off the loss is.

use super::board::{Board, Move};
use super::eval::Network;
use super::geometry::Geometry;
use super::oracle::Oracle;
use super::tablebase::Value;
use super::trail::Trail;
use crate::engine::search::{Meter, Searcher};
use crate::rules::morris::{Morris, Turn};

/// The score of a certain error.
const CERTAIN: i32 = 2_000;
/// A loss this many plies off looks as safe as a draw.
const FORESIGHT: i32 = 24;

pub struct Trapper<'a> {
    network: &'a Network,
    oracle: Oracle<'a>,
    root: Board,
    quiet: u32,
    trail: Trail,
}

impl<'a> Trapper<'a> {
    pub fn new(game: &Morris, network: &'a Network, oracle: Oracle<'a>) -> Trapper<'a> {
        let (root, quiet) = (Board::of(game.position()), game.quiet_plies() as u32);
        Trapper {
            network,
            oracle,
            root,
            quiet,
            trail: Trail::of(game),
        }
    }

    /// The chance of an error after `mv`, which holds the draw, looking `depth` more plies ahead.
    /// The opponent moves at odd plies.
    fn chance(
        &mut self,
        meter: &mut Meter,
        parent: (Board, u32),
        mv: Move,
        ply: u32,
        depth: u32,
    ) -> i32 {
        meter.visit(ply as usize);
        let (board, quiet) = (parent.0.play(mv), mv.quiet_after(parent.1));
        if self.trail.is_draw(board.key(), quiet) || meter.stopped() {
            return 0;
        }
        if depth == 0 {
            // Where no trap is in sight, a better position is likelier to offer one later.
            return (200 + self.network.evaluate(board, Geometry::NINE) / 4).clamp(1, 400);
        }
        self.trail.push(board.key());
        let (mut best, mut sum, mut weights) = (0, 0, 0);
        for next in board.moves(Geometry::NINE) {
            let value = self.oracle.value(board.play(next), meter);
            let (chance, weight) = match value.and_then(Value::plies) {
                _ if meter.stopped() => break,
                None => (
                    self.chance(meter, (board, quiet), next, ply + 1, depth - 1),
                    FORESIGHT.pow(2),
                ),
                Some(_) if ply.is_multiple_of(2) => continue,
                Some(plies) => {
                    let fits = self.trail.has_room(next.quiet_after(quiet), plies);
                    (
                        if fits { CERTAIN } else { CERTAIN / 2 },
                        FORESIGHT.min(plies as i32 + 1).pow(2),
                    )
                }
            };
            (best, sum, weights) = (best.max(chance), sum + chance * weight, weights + weight);
        }
        self.trail.pop();
        // A trap now is worth a little more than the same trap later.
        if ply.is_multiple_of(2) {
            best - best / 32
        } else {
            sum / weights.max(1)
        }
    }
}

impl Searcher for Trapper<'_> {
    type Move = Turn;
    const MAX_DEPTH: u32 = 6;
    /// Every score is exact, so a narrow window would save nothing.
    const ASPIRATION: i32 = 2 * CERTAIN;

    fn estimate(&mut self) -> i32 {
        0
    }

    fn moves_to_go(&self) -> u32 {
        40
    }

    fn search_move(
        &mut self,
        meter: &mut Meter,
        first: Turn,
        _: usize,
        depth: u32,
        _: i32,
        _: i32,
    ) -> i32 {
        self.chance(
            meter,
            (self.root, self.quiet),
            Move::of(first),
            1,
            2 * depth - 1,
        )
    }

    fn append_continuation(&self, _: &mut Vec<Turn>) {}
}
