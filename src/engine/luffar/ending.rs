//! Carries a proven line on to the end of the game.
//!
//! The search's line stops where the table or the tactics knew the result, so they are asked again.

use super::board::Board;
use super::cells::{Cell, CellSet};
use super::network::{Evaluator, Network};
use super::prover::{Answer, By, PROVER_BYTES, Tactician, play_out, prove_with};
use super::threat::Threat;
use crate::engine::search::score::{PROVEN, WIN};
use crate::engine::search::table::Table;
use crate::engine::search::{Meter, Signals};
use crate::engine::{Report, Request};
use crate::game::Score;
use crate::rules::Game;
use crate::rules::luffar::{Point, Position};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use web_time::Instant;

/// The most nodes for one line, which take a few milliseconds.
const EFFORT: u64 = 30_000;
/// The most for one win by fours.
const FOURS_EFFORT: u64 = 300;

/// Lengthens a report's line, if its score is proven. `spare` keeps a board for the next time.
pub(super) fn complete(
    report: &mut Report<Point>,
    game: &Position,
    (table, network): (&Table, &Arc<Network>),
    request: &Request<Point>,
    spare: &mut Option<Board>,
) {
    let winner = match report.score {
        Score::Win(..Score::UNMEASURED) => game.to_move(),
        Score::Loss(..Score::UNMEASURED) => !game.to_move(),
        _ => return,
    };
    let (known, mut game) = (game.moves().len(), game.clone());
    if !report.line.iter().all(|&at| game.play(at).is_ok()) {
        return;
    }
    // An analysis may list every losing move on the board.
    let is_also_ran = report.rank > 0 && matches!(report.score, Score::Loss(_));
    let effort = if is_also_ran { EFFORT / 30 } else { EFFORT };
    let stop = AtomicBool::new(false);
    // The search may have used its time up, so this must fit into what the clock keeps back.
    let shares = [
        request.clock.turn.map(|turn| turn / 50),
        request.clock.remaining.map(|left| left / 200),
    ];
    let time = shares.into_iter().flatten().min();
    let deadline = time.and_then(|time| Instant::now().checked_add(time));
    let signals = Signals::new(&stop, Some(effort), deadline);
    let board = spare.take().filter(|board| board.fits(&game));
    let tactician = Tactician::new(board, &game, Meter::new(&signals), 0);
    let mut finder = LineCompleter { tactician, table };
    while game.outcome().is_none() {
        let next = match game.to_move() == winner {
            true => finder.quickest_win(true),
            false => finder.longest_defence(true),
        };
        let board = &mut finder.tactician.board;
        match next {
            Some((_, cell)) if game.play(board.geometry.point(cell)).is_ok() => board.play(cell),
            None if game.to_move() != winner && is_unstoppable(board) => play_out(&mut game),
            _ => break,
        }
    }
    report.line = game.moves()[known..].to_vec();
    if game.outcome().is_none() && !is_also_ran && table.bytes() >= PROVER_BYTES {
        // The table has lost a step.
        let signals = Signals::new(&stop, Some(EFFORT), deadline);
        let evaluator = |board: &Board| Evaluator::new(network.clone(), board);
        let board = &mut finder.tactician.board;
        let defence = (game.to_move() != winner)
            .then(|| plausible_defence(board))
            .flatten();
        let defence = defence.filter(|&at| game.play(at).is_ok());
        if game.to_move() == winner
            && let (Answer::Win(proof), _) =
                prove_with(evaluator, &game, By::Any, &signals, PROVER_BYTES)
        {
            report.line.extend(defence.into_iter().chain(proof.line()));
        }
    }
    *spare = Some(finder.tactician.board);
}

/// The moves of a side that has lost that are worth showing.
fn defences(board: &Board) -> CellSet {
    let attacker = !board.mover();
    if board.has(board.mover(), Threat::Five) {
        CellSet::default()
    } else if board.has(attacker, Threat::Five) {
        board.blocks()
    } else {
        // Where nothing helps, taking the attacker's point at least looks like a defence.
        board.choices().cells
            | *board.cells(attacker, Threat::WinningFour)
            | *board.cells(attacker, Threat::FourThree)
    }
}

fn plausible_defence(board: &mut Board) -> Option<Point> {
    let (mut permitted, attacker) = (defences(board).iter().collect::<Vec<_>>(), !board.mover());
    permitted.retain(|&cell| !board.is_forbidden(cell));
    let hottest = permitted
        .into_iter()
        .max_by_key(|&cell| board.threat(attacker, cell));
    hottest.map(|cell| board.geometry.point(cell))
}

/// Whether the mover faces a five that no permitted move stops, or has only fouls.
fn is_unstoppable(board: &mut Board) -> bool {
    board.has(!board.mover(), Threat::Five)
        && board.blocks().iter().all(|block| board.is_forbidden(block))
        || board.must_foul()
}

struct LineCompleter<'a> {
    tactician: Tactician<'a>,
    table: &'a Table,
}

/// The plies to the end of the game, and the first of them.
type Way = (usize, Cell);

impl LineCompleter<'_> {
    /// The quickest that the table knows of, or with `by_tactics` that a short search finds too.
    fn quickest_win(&mut self, by_tactics: bool) -> Option<Way> {
        let found = by_tactics.then(|| self.tactical_win()).flatten();
        let board = &self.tactician.board;
        let entry = self.table.probe(board.key(), 0);
        let proof = entry.filter(|entry| entry.is_proof() && entry.score >= PROVEN);
        let remembered = proof.and_then(|entry| {
            let cell = Cell(entry.best.checked_sub(1)?);
            board
                .empty()
                .contains(cell)
                .then_some(((WIN - entry.score) as usize, cell))
        });
        let known = found.into_iter().chain(remembered).min_by_key(|way| way.0);
        if known.is_some() || !board.has(!board.mover(), Threat::Five) {
            return known;
        }
        // The search keeps no entry for a forced block.
        let ways = self.ways(board.blocks(), |this| this.longest_defence(by_tactics));
        ways.min_by_key(|way| way.0)
    }

    fn tactical_win(&mut self) -> Option<Way> {
        let work = &mut self.tactician;
        let by_fours = work.fours(FOURS_EFFORT).plan().map(|plan| {
            let (plan, _) = work.shorten(plan, FOURS_EFFORT);
            (work.plans[plan].plies.into(), work.plans[plan].attack)
        });
        let quick = work.board.quick_win().filter(|&plies| plies == 5);
        let by_threes = quick.zip(work.board.winning_double_three());
        let is_quicker = |way: &Way| by_fours.is_none_or(|fours: Way| way.0 < fours.0);
        by_threes.filter(is_quicker).or(by_fours)
    }

    /// The defences that took a search are in the table, so tactics are asked only if it has none.
    fn longest_defence(&mut self, by_tactics: bool) -> Option<Way> {
        let cells = defences(&self.tactician.board);
        let mut longest = |by_tactics: bool| {
            let ways = self.ways(cells, |this| this.quickest_win(by_tactics));
            ways.max_by_key(|way| way.0)
        };
        longest(false).or_else(|| by_tactics.then(|| longest(true))?)
    }

    /// The way through each permitted one of `cells` for which `rest` knows how it goes on.
    fn ways(
        &mut self,
        cells: CellSet,
        rest: impl Fn(&mut Self) -> Option<Way>,
    ) -> impl Iterator<Item = Way> {
        cells.iter().filter_map(move |cell| {
            if self.tactician.meter.stopped() || self.tactician.board.is_forbidden(cell) {
                return None;
            }
            self.tactician.play(cell);
            let way = rest(self);
            self.tactician.undo();
            Some((way?.0 + 1, cell))
        })
    }
}
