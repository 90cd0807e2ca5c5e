//! A finished proof, as a line and as a game tree.

use super::super::cells::Cell;
use super::super::geometry::Geometry;
use super::plan::{PlanId, Plans};
use super::{By, Tactician};
use crate::game::Board;
use crate::records::proof::{ANY_OTHER_MOVE, WON_ABOVE};
use crate::records::{NodeId, Record};
use crate::rules::Game;
use crate::rules::luffar::{self, Point, Position};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A tree that would have more nodes gives each position's win only once.
const LARGEST_REPEATED: usize = 100_000;

/// A win for the side to move, against every defence.
#[derive(Clone)]
pub struct Proof {
    start: Position,
    geometry: Arc<Geometry>,
    plans: Plans,
    root: PlanId,
    is_shortest: bool,
}

impl std::fmt::Debug for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Proof").field(&self.line()).finish()
    }
}

impl Proof {
    /// `start` has no history.
    pub(super) fn new(start: &Position, work: Tactician, root: PlanId, is_shortest: bool) -> Proof {
        Proof {
            start: start.clone(),
            geometry: work.board.geometry,
            plans: work.plans,
            root,
            is_shortest,
        }
    }

    /// The kind of attack that this proof needs: fours alone, threats too, or quiet moves as well.
    pub fn by(&self) -> By {
        self.plans[self.root].by
    }

    /// Whether this is a win by fours, and none has fewer.
    pub fn is_shortest(&self) -> bool {
        self.is_shortest
    }

    /// Its parts, and the one that it starts with.
    pub(in super::super) fn plans(&self) -> (&Plans, PlanId) {
        (&self.plans, self.root)
    }

    /// The longest defence that the proof lists, up to five or to a foul that cannot be avoided.
    pub fn line(&self) -> Vec<Point> {
        let mut game = self.start.clone();
        let cells = self.plans.line(self.root);
        cells.for_each(|cell| play(&mut game, self.geometry.point(cell)));
        play_out(&mut game);
        game.moves().to_vec()
    }

    /// The whole proof, in the form that [`check`](crate::records::proof::check) verifies.
    /// `None` for a board that no record can hold: one that is not square, or has dead stones.
    pub fn record(&self) -> Option<Record> {
        self.record_of_at_most(LARGEST_REPEATED)
    }

    pub(super) fn record_of_at_most(&self, nodes: usize) -> Option<Record> {
        let is_dead = |at: Point| self.start.cell(at) == Some(luffar::Cell::Dead);
        if self.start.width() != self.start.height() || self.start.points().any(is_dead) {
            return None;
        }
        let mut record = Record::from(&Board::Luffar(self.start.clone()));
        let mut game = self.start.clone();
        self.line().into_iter().for_each(|at| play(&mut game, at));
        record.verdict = game.outcome().map(Into::into);
        let written = |shared: Option<FxHashSet<PlanId>>| {
            let mut writer = Writer {
                proof: self,
                record: record.clone(),
                shared,
                room: nodes,
            };
            let whole = writer.write(NodeId::ROOT, self.start.clone(), self.root);
            whole.map(|()| writer.record)
        };
        written(None).or_else(|| written(Some(FxHashSet::default())))
    }
}

fn play(game: &mut Position, at: Point) {
    game.play(at).expect("a plan's moves are legal");
}

/// Ends a game whose mover cannot stop five: with a block and the five, or with a foul.
pub(in super::super) fn play_out(game: &mut Position) {
    let attacker = !game.to_move();
    while game.outcome().is_none() {
        let empty = game
            .points()
            .filter(|&at| game.cell(at) == Some(luffar::Cell::Empty));
        let rank = |&at: &Point| match game.five_at(at, attacker) {
            Some(_) => u8::from(game.is_forbidden(at) && game.to_move() != attacker),
            None => 2,
        };
        let next = empty.min_by_key(rank);
        play(game, next.expect("a game in progress has an empty point"));
    }
}

struct Writer<'a> {
    proof: &'a Proof,
    record: Record,
    /// The plans that are in the tree, if each is to be written once.
    shared: Option<FxHashSet<PlanId>>,
    /// The nodes that may still be added, if not.
    room: usize,
}

impl Writer<'_> {
    fn add(&mut self, from: NodeId, game: &mut Position, cell: Cell) -> NodeId {
        let at = self.proof.geometry.point(cell);
        play(game, at);
        self.room = self.room.saturating_sub(1);
        self.record.add_checked(from, Some(at.into()))
    }

    /// Writes the plan for `game` below `from`. `None` if the tree grows too large.
    fn write(&mut self, from: NodeId, mut game: Position, id: PlanId) -> Option<()> {
        let plan = &self.proof.plans[id];
        match &mut self.shared {
            None if self.room == 0 => return None,
            Some(shared) if plan.by > By::Fours && shared.contains(&id) => {
                self.record.notes_mut(from).comment = WON_ABOVE.into();
                return Some(());
            }
            Some(shared) => drop(shared.insert(id)),
            None => {}
        }
        let attack = self.add(from, &mut game, plan.attack);
        for &(reply, next) in &plan.replies {
            let mut game = game.clone();
            let reply = self.add(attack, &mut game, reply);
            self.write(reply, game, next)?;
        }
        if plan.replies.is_empty() {
            let mut ending = game.as_puzzle(game.to_move());
            play_out(&mut ending);
            let add = |from, &at: &Point| self.record.add_checked(from, Some(at.into()));
            ending.moves().iter().fold(attack, add);
        }
        if let Some(threat) = plan.otherwise {
            let pass = self.record.add_checked(attack, None);
            self.record.notes_mut(pass).comment = ANY_OTHER_MOVE.into();
            self.write(pass, game.as_puzzle(!game.to_move()), threat)?;
        }
        Some(())
    }
}
