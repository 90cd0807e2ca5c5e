//! The Morris engine.

mod bench;
mod board;
mod eval;
mod geometry;
mod order;
mod perft;
mod search;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::atomic::AtomicBool;

#[doc(hidden)]
pub use bench::bench;
#[doc(hidden)]
pub use perft::{perft, perft_until};

use super::search::deepen;
use super::search::table::Table;
use super::{Engine, Event, Report, Request};
use crate::rules::Game;
use crate::rules::morris::{Morris, Turn};
use search::Search;

/// Plays every Morris variant.
#[derive(Default)]
pub struct MorrisEngine {
    table: Table,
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
        if game.outcome().is_some() {
            return None;
        }
        self.table.prepare(request.hash_bytes);
        let threads = 0..request.threads.max(1);
        let mut searchers: Vec<Search> = threads.map(|_| Search::new(game, &self.table)).collect();
        let mut turns = searchers[0].root_turns();
        turns.retain(|turn| !request.excluded.contains(turn));
        deepen(&mut searchers, &turns, request, stop, observer)
    }

    fn clear(&mut self) {
        self.table.clear();
    }
}
