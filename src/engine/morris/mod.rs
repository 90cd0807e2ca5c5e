//! The Morris engine.

mod bench;
pub(crate) mod board;
mod book;
mod eval;
mod features;
pub(crate) mod geometry;
mod grades;
mod house;
mod key_history;
mod oracle;
mod order;
pub(crate) mod params;
mod patterns;
mod perft;
mod prover;
mod search;
mod small;
pub(crate) mod solved;
pub mod tablebase;
#[cfg(test)]
mod tests;
pub(crate) mod training;
mod weights;

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use web_time::Instant;

pub use bench::bench;
pub use perft::perft;
pub(crate) use perft::perft_until;
pub use weights::{Weights, WeightsError};

use super::search::Team;
use super::search::table::Table;
use super::{Engine, Event, Report, Request};
use crate::rules::Game;
use crate::rules::morris::{Morris, Position, Turn};
use grades::Grades;
use oracle::TablebaseProbe;
use search::{Search, TrapSearch};
use small::{Solution, SolutionSearcher};
use solved::Solved;
use tablebase::{Tablebase, Value, is_solved_game};

/// Plays every Morris variant.
#[derive(Default)]
pub struct MorrisEngine {
    table: Table,
    team: Team,
    tablebase: Option<Tablebase>,
    /// Of the small game that was last played.
    solution: Option<Solution>,
    /// Replaces the built-in networks.
    weights: Option<Weights>,
    ignores_book: bool,
}

impl MorrisEngine {
    /// An engine that uses `weights` in every variant.
    pub fn with_weights(weights: Weights) -> MorrisEngine {
        MorrisEngine {
            weights: Some(weights),
            ..MorrisEngine::default()
        }
    }

    /// Plays from these tables from now on.
    pub fn set_tablebase(&mut self, tablebase: Option<Tablebase>) {
        self.tablebase = tablebase;
        self.table.clear();
    }

    /// The tables in use.
    pub fn tablebase(&self) -> Option<&Tablebase> {
        self.tablebase.as_ref()
    }

    /// Solves the game from `position` on if it is a small one, which otherwise the first search does
    /// on its own clock.
    pub fn prepare(&mut self, position: &Position) {
        if let Some(solved @ Solved::Small(_)) = self.solved(position) {
            solved.distance(position);
        }
    }

    /// What knows the values of this game, if anything does.
    pub(crate) fn solved(&mut self, position: &Position) -> Option<Solved<'_>> {
        if !position.variant().is_small() {
            let tables = self.tablebase.as_ref();
            return tables
                .filter(|_| is_solved_game(position))
                .map(Solved::Tables);
        }
        Some(Solved::Small(solution_for(&mut self.solution, position)))
    }

    fn play_small(&mut self, game: &Morris, task: Task) -> Option<Report<Turn>> {
        let (request, stop, observer) = task;
        let solution = solution_for(&mut self.solution, game.position());
        let mut turns = game.legal_moves();
        turns.retain(|turn| !request.excluded.contains(turn));
        let (mut grades, foresight) = match is_full_strength(request) {
            true => (
                Grades::of(Solved::Small(solution), game.position(), &turns, request),
                u32::MAX,
            ),
            false => (Grades::default(), request.strength.into()),
        };
        grades.narrow(&mut turns, request.lines);
        // So that even a search with no time takes the shortest way to a win.
        let after =
            |&turn: &Turn| Solved::Small(solution).distance(&game.position().play(turn).ok()?);
        if is_full_strength(request) {
            turns.sort_by_cached_key(|turn| Reverse(after(turn).map(Value::appeal)));
        }
        let searchers = &mut [SolutionSearcher::new(solution, game, foresight)];
        grades.deepen((&mut self.team, searchers), &turns, request, stop, observer)
    }

    fn play_large(&mut self, game: &Morris, task: Task) -> Option<Report<Turn>> {
        let ((request, stop, observer), position) = (task, game.position());
        if let Some(bytes) = self.table.prepare(request.hash_bytes) {
            observer(Event::SmallerHash(bytes));
        }
        let full_strength = is_full_strength(request);
        let tablebase = self.tablebase.as_ref();
        let tablebase = tablebase.filter(|_| full_strength && is_solved_game(position));
        let mut oracle = tablebase.map(|tablebase| TablebaseProbe {
            tablebase,
            memory: &self.table,
        });
        let built_in = || Weights::built_in(game.rules().variant());
        let Weights(network) = self.weights.clone().unwrap_or_else(built_in);
        let mut turns = Search::new(game, &network, &self.table, None).root_turns();
        turns.retain(|turn| !request.excluded.contains(turn));

        let mut grades = Grades::default();
        match oracle {
            Some(TablebaseProbe { tablebase, .. }) if tablebase.probe(position).is_none() => {
                grades = Grades::of(Solved::Tables(tablebase), position, &turns, request);
                grades.narrow(&mut turns, request.lines);
            }
            Some(known)
                if request.lines <= 1
                    && keep_best(known.tablebase, game, &mut turns) == Some(Value::DRAW) =>
            {
                grades = Grades::drawn(&turns);
                oracle = None;
                if TrapSearch::is_due(game) {
                    let searchers = &mut [TrapSearch::new(game, known)];
                    return grades.deepen(
                        (&mut self.team, searchers),
                        &turns,
                        request,
                        stop,
                        observer,
                    );
                }
            }
            _ => {}
        }

        let mut request = request.clone();
        let plays = full_strength && request.lines <= 1 && !request.analyse && !self.ignores_book;
        if let Some(turn) = book::turn(position).filter(|turn| plays && turns.contains(turn)) {
            // Time saved is worth having only on a match clock. Otherwise it goes into the score.
            turns = vec![turn];
            request.analyse = request.clock.remaining.is_none();
        }
        let searchers =
            (0..request.threads.max(1)).map(|_| Search::new(game, &network, &self.table, oracle));
        let mut searchers: Vec<_> = searchers.collect();
        let mut report = grades.deepen(
            (&mut self.team, &mut searchers),
            &turns,
            &request,
            stop,
            observer,
        )?;
        // With no time for one ply, the turn is at least not one that loses on the spot.
        if report.depth == 0 && full_strength && searchers[0].loses_at_once(report.line[0]) {
            let safe = turns
                .iter()
                .find(|&&turn| !searchers[0].loses_at_once(turn));
            report.line = safe.map_or(report.line, |&turn| vec![turn]);
        }
        Some(report)
    }
}

/// A search's request, its stop flag and its observer.
type Task<'a> = (
    &'a Request<Turn>,
    &'a AtomicBool,
    &'a mut dyn FnMut(Event<Turn>),
);

fn is_full_strength(request: &Request<Turn>) -> bool {
    request.strength >= Request::<Turn>::default().strength
}

fn solution_for<'a>(kept: &'a mut Option<Solution>, position: &Position) -> &'a Solution {
    kept.take_if(|solution| !solution.suits(position));
    kept.get_or_insert_with(|| Solution::new(position))
}

impl Engine for MorrisEngine {
    type Game = Morris;

    fn search(
        &mut self,
        game: &Morris,
        request: &Request<Turn>,
        stop: &AtomicBool,
        observer: &mut dyn FnMut(Event<Turn>),
    ) -> Option<Report<Turn>> {
        // Reading tables counts against the clock too.
        let request = Request {
            started: request.started.or_else(|| Some(Instant::now())),
            ..request.clone()
        };
        match game.rules().variant().is_small() {
            _ if game.outcome().is_some() => None,
            true => self.play_small(game, (&request, stop, observer)),
            false => self.play_large(game, (&request, stop, observer)),
        }
    }

    fn reset(&mut self) {
        self.table = Table::default();
    }

    fn clear(&mut self) {
        self.table.clear();
    }
}

/// If the tables hold the position, puts the best turns first, so that even a search with no time
/// plays one, and returns the value that they leave. In a drawn position it drops the rest.
fn keep_best(tablebase: &Tablebase, game: &Morris, turns: &mut Vec<Turn>) -> Option<Value> {
    let own = tablebase.probe(game.position())?;
    let after = |turn: Turn| {
        let next = game.position().play(turn).ok()?;
        if next.outcome().is_some() {
            Some(Value::LOST)
        } else {
            tablebase.probe(&next)
        }
    };
    let mut valued: Vec<_> = turns.iter().map(|&turn| (turn, after(turn))).collect();
    // A turn into a sector that has no table ranks just below a draw.
    let appeal = |value: Option<Value>| value.map_or(255, |value| 2 * u32::from(value.appeal()));
    valued.sort_by_key(|&(_, value)| Reverse(appeal(value)));
    let best = valued
        .first()?
        .1
        .filter(|&best| best != Value::DRAW || own == Value::DRAW);
    if best == Some(Value::DRAW) {
        valued.retain(|&(_, value)| value == best);
    }
    *turns = valued.into_iter().map(|(turn, _)| turn).collect();
    best
}
