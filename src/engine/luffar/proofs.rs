//! The prover's wins, as the search takes them over.

use super::cells::Cell;
use super::prover::{Answer, By, PROVER_BYTES, PlanId, Plans, prove_with};
use super::worker::{MAX_PLY, Worker};
use crate::engine::memory::release_freed;
use crate::engine::search::Meter;
use crate::engine::search::score::{loss_in, win_in};
use crate::engine::search::table::Bound;
use crate::rules::luffar::Point;
use rustc_hash::FxHashSet;

impl Worker<'_> {
    /// The first move and the score of a win that the prover finds within `nodes`. The whole proof
    /// goes into the table, for the rest of this search and for the next moves.
    pub(super) fn borrow_proof(&mut self, meter: &mut Meter, nodes: u64) -> Option<(Point, i32)> {
        if self.table.bytes() < PROVER_BYTES {
            return None;
        }
        let (root, signals, space) = (self.root, meter.lend(nodes), &mut **self);
        let evaluator = &mut space.evaluator;
        let (answer, nodes) = prove_with(|_| evaluator, root, By::Any, &signals, PROVER_BYTES);
        space.evaluator.reset(&space.board);
        release_freed();
        meter.charge(nodes);
        let Answer::Win(proof) = answer else {
            return None;
        };
        let (plans, root) = proof.plans();
        self.store_plan(plans, root, &mut FxHashSet::default());
        let first = self.board.geometry.point(plans[root].attack);
        Some((first, win_in(plans[root].most_plies.into())))
    }

    fn store_plan(&mut self, plans: &Plans, id: PlanId, seen: &mut FxHashSet<u64>) {
        let (plan, ply) = (&plans[id], self.board.height);
        if plan.replies.is_empty() || ply + 2 > MAX_PLY || !seen.insert(self.board.key()) {
            return;
        }
        let end = ply + usize::from(plan.most_plies);
        self.store_proof(win_in(end), Some(plan.attack), Bound::Lower);
        self.play(plan.attack);
        self.store_proof(loss_in(end), None, Bound::Upper);
        for &(defence, next) in &plan.replies {
            self.play(defence);
            self.store_plan(plans, next, seen);
            self.undo();
        }
        self.undo();
    }

    /// Leaves a shorter proof in place.
    fn store_proof(&mut self, score: i32, best: Option<Cell>, bound: Bound) {
        let known = self.table.probe(self.board.key(), self.board.height);
        if !known.is_some_and(|entry| entry.is_proof() && entry.score.abs() >= score.abs()) {
            let eval = self.evaluate();
            self.store(score, eval, best, 0, bound);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::LuffarEngine;
    use super::super::tests::forced_wins;
    use crate::engine::{Engine, Event, Report, Request};
    use crate::game::Score;
    use crate::rules::Game;
    use crate::rules::luffar::{Point, Position};
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    /// Stops at the first proof. Forced moves are searched like any other.
    fn search(
        engine: &mut LuffarEngine,
        game: &Position,
        request: Request<Point>,
    ) -> Report<Point> {
        let request = Request {
            analyse: true,
            ..request.hash_bytes(16 << 20)
        };
        let stop = AtomicBool::new(false);
        let mut observer = |event| {
            if let Event::Line(Report { score, .. }) = event {
                stop.store(matches!(score, Score::Win(_)), Relaxed);
            }
        };
        engine.search(game, &request, &stop, &mut observer).unwrap()
    }

    #[test]
    fn every_forced_win_is_proved_and_then_won_in_time() {
        let (mut attacker, mut defender) = (LuffarEngine::default(), LuffarEngine::default());
        for mut game in forced_wins() {
            attacker.clear();
            let (winner, mut end) = (game.to_move(), None);
            while game.outcome().is_none() {
                let report = match game.to_move() == winner {
                    true => search(&mut attacker, &game, Request::new().nodes(4_000_000)),
                    false => search(&mut defender, &game, Request::new().nodes(2_000)),
                };
                match report.score {
                    _ if game.to_move() != winner => {}
                    Score::Win(plies) => end = end.or(Some(game.moves().len() + plies as usize)),
                    score => panic!("{score:?} in {game:?}"),
                }
                game.play(report.line[0]).unwrap();
            }
            assert_eq!(game.outcome().unwrap().winner, Some(winner), "{game:?}");
            assert!(Some(game.moves().len()) <= end, "{game:?}");
        }
    }
}
