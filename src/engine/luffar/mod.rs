//! The five-in-a-row engine.

mod bench;
pub(crate) mod board;
pub(crate) mod cells;
mod correction;
mod ending;
pub(crate) mod geometry;
pub(crate) mod guide;
mod last_resort;
mod margins;
pub(crate) mod network;
mod node;
mod order;
pub(crate) mod params;
pub(crate) mod pattern;
mod picker;
mod proofs;
pub mod prover;
pub(crate) mod simd;
mod snapshot;
#[cfg(test)]
mod soundness;
mod static_eval;
mod symmetry;
mod tactics;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod threat;
mod update;
mod vcf;
mod window;
mod worker;

pub use bench::bench;
pub(crate) use bench::bench_at;
pub use network::weights::{Weights, WeightsError};

use super::search::{Team, table::Table};
use super::{Engine, Event, Report, Request};
use crate::rules::Game;
use crate::rules::luffar::{Point, Position};
use guide::Guide;
use network::Network;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use worker::{Worker, Workspace};

/// Plays five in a row, under every rule and on every board that [`Position`] has.
#[derive(Default)]
pub struct LuffarEngine {
    table: Table,
    /// Replaces the built-in weights.
    weights: Option<Weights>,
    team: Team,
    /// For the rule and size of the last search; empty before the first.
    workspaces: Vec<Workspace>,
    network: Option<Arc<Network>>,
    /// For completing proven lines.
    spare_board: Option<board::Board>,
}

impl LuffarEngine {
    /// An engine that plays with these weights, instead of the built-in ones.
    pub fn with_weights(weights: Weights) -> Self {
        LuffarEngine {
            weights: Some(weights),
            ..LuffarEngine::default()
        }
    }

    /// The nodes that the last search's lead thread spent on each first move.
    pub(crate) fn efforts(&self) -> impl Iterator<Item = (Point, u64)> {
        self.workspaces.iter().take(1).flat_map(|space| {
            let geometry = &space.board.geometry;
            geometry
                .cells()
                .map(|cell| (geometry.point(cell), space.efforts[cell.index()]))
        })
    }

    /// The moves to the node at which the last search's lead thread was cut off.
    pub(crate) fn unfinished_line(&self) -> impl Iterator<Item = Point> {
        self.workspaces.iter().take(1).flat_map(|space| {
            let cells = space.unfinished.iter();
            cells.map(|&cell| space.board.geometry.point(cell))
        })
    }

    /// Makes a workspace for each thread. Another rule or size starts everything afresh.
    fn prepare(&mut self, game: &Position, threads: usize) -> Arc<Network> {
        if self.workspaces.len() > threads.max(1) {
            self.workspaces.truncate(threads.max(1));
            super::memory::release_freed();
        }
        if self
            .workspaces
            .first()
            .is_some_and(|space| !space.board.fits(game))
        {
            self.table.clear();
            self.workspaces.clear();
            self.network = None;
        }
        let network = self.network.get_or_insert_with(|| match &self.weights {
            Some(weights) => Network::new(weights, game.rule()).into(),
            None => Network::built_in(game.rule()),
        });
        self.workspaces
            .resize_with(threads.max(1), || Workspace::new(game, network.clone()));
        network.clone()
    }

    /// Searches as [`Engine::search`] does, but leaves a proven line unfinished. Finishing it can
    /// take longer than a short search.
    pub(crate) fn choose(
        &mut self,
        game: &Position,
        request: &Request<Point>,
    ) -> Option<Report<Point>> {
        let stop = AtomicBool::new(false);
        self.deepen(game, request, &Guide::default(), &stop, &mut |_| {}, false)
    }

    /// Searches as [`Engine::search`] does, with what an analyst knows or forbids.
    pub(crate) fn search_guided(
        &mut self,
        game: &Position,
        request: &Request<Point>,
        guide: &Guide,
        stop: &AtomicBool,
        observer: &mut dyn FnMut(Event<Point>),
    ) -> Option<Report<Point>> {
        self.deepen(game, request, guide, stop, observer, true)
    }

    fn deepen(
        &mut self,
        game: &Position,
        request: &Request<Point>,
        guide: &Guide,
        stop: &AtomicBool,
        observer: &mut dyn FnMut(Event<Point>),
        completes_lines: bool,
    ) -> Option<Report<Point>> {
        if game.outcome().is_some() {
            return None;
        }
        let network = self.prepare(game, request.threads);
        if let Some(bytes) = self.table.prepare(request.hash_bytes) {
            observer(Event::SmallerHash(bytes));
        }
        let spaces = self.workspaces.drain(..);
        let mut workers: Vec<Worker> = spaces
            .map(|space| Worker::new(space, &self.table, game))
            .collect();
        let mut moves = workers[0].root_moves(&request.excluded);
        let mut excluded = request.excluded.clone();
        guide.arrange(&mut moves, &excluded);
        // Mirror images would crowd other moves out of a list, unless it is to hold every move.
        let open = || {
            game.legal_moves()
                .iter()
                .filter(|at| !excluded.contains(at))
                .count()
        };
        let is_symmetric = !guide.paths.goes_deeper();
        if request.lines > 1 && request.lines < open() && is_symmetric {
            excluded.extend(symmetry::remove_images(game, &mut moves));
        }
        workers
            .iter_mut()
            .for_each(|worker| worker.exclude(&excluded));
        let mut finished = |mut report: Report<Point>| {
            if completes_lines {
                let spare = &mut self.spare_board;
                ending::complete(&mut report, game, (&self.table, &network), request, spare);
            }
            report
        };
        let observer = &mut |event: Event<Point>| match event {
            Event::Line(report) => observer(Event::Line(finished(report))),
            other => observer(other),
        };
        let team = &mut self.team;
        let report = match guide.is_empty() {
            true => team.deepen(&mut workers, &moves, request, stop, observer),
            false => guide.deepen(team, &mut workers, &moves, request, stop, observer),
        };
        let report = report.map(finished);
        self.workspaces
            .extend(workers.into_iter().map(Worker::into_workspace));
        report
    }
}

impl Engine for LuffarEngine {
    type Game = Position;

    fn search(
        &mut self,
        game: &Position,
        request: &Request<Point>,
        stop: &AtomicBool,
        observer: &mut dyn FnMut(Event<Point>),
    ) -> Option<Report<Point>> {
        self.search_guided(game, request, &Guide::default(), stop, observer)
    }

    fn reset(&mut self) {
        *self = LuffarEngine {
            weights: self.weights.take(),
            ..LuffarEngine::default()
        };
    }

    fn clear(&mut self) {
        self.table.clear();
        for space in &mut self.workspaces {
            space.history = Default::default();
            space.corrections = Default::default();
            space.dead_ends = Default::default();
        }
    }
}
