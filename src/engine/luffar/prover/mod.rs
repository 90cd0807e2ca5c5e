//! Proves wins, against every defence on the board.
//!
//! ```
//! use fivemill::engine::Request;
//! use fivemill::engine::luffar::prover::{Answer, By, prove};
//! use fivemill::records::{NodeId, proof};
//! use fivemill::rules::Game;
//! use fivemill::rules::luffar::{Position, Rule, parse_moves};
//!
//! let mut game = Position::new(Rule::Standard, 15)?;
//! for point in parse_moves("e6 h3 h7 g5 f7 i4 c6")? {
//!     game.play(point)?;
//! }
//! let (request, stop) = (Request::new().nodes(100_000), false.into());
//! assert!(matches!(prove(&game, By::Fours, &request, &stop).answer, Answer::NoWin));
//! let Answer::Win(win) = prove(&game, By::Threats, &request, &stop).answer else {
//!     panic!("O has a win");
//! };
//! proof::check(&win.record().unwrap(), NodeId::ROOT)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by;
mod fours;
mod graph;
mod guess;
mod plan;
mod proof;
mod search;
mod tactician;
#[cfg(test)]
mod tests;

pub use by::By;
pub(super) use plan::{PlanId, Plans};
pub use proof::Proof;
pub(super) use proof::play_out;
pub(super) use tactician::Tactician;

use super::board::Board;
use super::network::{Evaluator, Network};
use crate::engine::Request;
use crate::engine::search::{Meter, Signals};
use crate::rules::Game;
use crate::rules::luffar::{Point, Position};
use fours::Fours;
use graph::Status;
use guess::Guesser;
use search::Search;
use std::borrow::BorrowMut;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use web_time::Instant;

/// Its memory when it works for a search. A smaller hash table than this shows that the limit
/// leaves none to spare.
pub(super) const PROVER_BYTES: usize = 1 << 20;

/// The nodes that fours alone get, before other moves are tried.
const FOURS_FIRST: u64 = 100_000;

/// What the prover found out.
#[derive(Debug, Clone)]
pub enum Answer {
    /// The side to move wins.
    Win(Box<Proof>),
    /// It has no win by that kind of move.
    NoWin,
    /// A limit was reached first.
    Unknown,
}

/// An answer, and what it took.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// Whether there is a win.
    pub answer: Answer,
    /// The moves that were tried.
    pub nodes: u64,
    /// The time that it took.
    pub time: Duration,
}

/// Seeks a win for the side to move, on one thread, until `stop` is set or a limit is reached.
///
/// Of `request` it heeds the time for a move, the nodes, and `hash_bytes`, as all its memory.
pub fn prove(game: &Position, by: By, request: &Request<Point>, stop: &AtomicBool) -> Finding {
    let started = request.started.unwrap_or_else(Instant::now);
    let deadline = request
        .clock
        .turn
        .and_then(|time| started.checked_add(time));
    let signals = Signals::new(stop, request.nodes, deadline);
    let evaluator = |board: &Board| Evaluator::new(Network::built_in(game.rule()), board);
    let (answer, nodes) = prove_with(evaluator, game, by, &signals, request.hash_bytes);
    Finding {
        answer,
        nodes,
        time: started.elapsed(),
    }
}

/// The same with an evaluator that may be lent, since one takes megabytes. Returns the nodes too.
pub(super) fn prove_with<E: BorrowMut<Evaluator>>(
    evaluator: impl FnOnce(&Board) -> E,
    game: &Position,
    by: By,
    signals: &Signals,
    bytes: usize,
) -> (Answer, u64) {
    let (game, bytes) = (&game.as_puzzle(game.to_move()), bytes / 3);
    let mut lent;
    let mut tactician = Tactician::new(None, game, Meter::new(signals), bytes);
    let effort = if by == By::Fours {
        u64::MAX
    } else {
        FOURS_FIRST
    };
    let mut is_shortest = false;
    let status = match tactician.fours(effort) {
        _ if game.outcome().is_some() => Status::Refuted,
        Fours::Win(mut plan) => {
            (plan, is_shortest) = tactician.shorten(plan, effort);
            Status::Proved(plan)
        }
        Fours::None if by == By::Fours => Status::Refuted,
        _ if by == By::Fours => Status::Open(0.0),
        _ => {
            lent = evaluator(&tactician.board);
            let guesser = Guesser::new(lent.borrow_mut(), &tactician.board);
            let mut search = Search::new(tactician, guesser, bytes);
            let status = search.run(by);
            tactician = search.tactician;
            status
        }
    };
    let nodes = tactician.meter.nodes();
    let answer = match status {
        Status::Proved(plan) => Answer::Win(Proof::new(game, tactician, plan, is_shortest).into()),
        Status::Refuted => Answer::NoWin,
        Status::Open(_) => Answer::Unknown,
    };
    (answer, nodes)
}
