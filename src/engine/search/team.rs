//! The threads beside the lead: what they search, and whose move is played.

use super::meter::Signals;
use super::root::{Root, RootMove};
use super::score::PROVEN;
use super::{Meter, Searcher};
use std::sync::atomic::Ordering::Relaxed;

/// Searches ahead of the lead, until the search ends. Threads on the same iteration mostly repeat
/// each other's work, so a helper skips to one or two plies beyond the lead's.
pub(super) fn assist<S: Searcher>(
    searcher: &mut S,
    moves: &[S::Move],
    index: usize,
    deepest: u32,
    signals: &Signals,
) -> Root<S::Move> {
    let mut root = Root::new(moves, searcher.estimate());
    let mut meter = Meter::new(signals);
    let ahead = 2 - index as u32 % 2;
    let mut depth = 0;
    while depth < deepest && !meter.stopped() {
        depth = (signals.lead_depth.load(Relaxed) + ahead).clamp(depth + 1, deepest);
        root.iterate(searcher, &mut meter, depth, 1, &mut |_| {});
    }
    root
}

/// The best of the threads' first choices: a proven win, or else the most deeply searched of those
/// that no thread has refuted. A loss that the lead has proved for every move stands.
pub(super) fn best_informed<'a, M: Copy + PartialEq>(
    lead: &'a Root<M>,
    helpers: &'a [Root<M>],
) -> &'a RootMove<M> {
    let own = &lead.moves[0];
    if own.score <= -PROVEN {
        return own;
    }
    let roots = || helpers.iter().chain([lead]);
    let choices = roots().map(|root| &root.moves[0]);
    choices
        .filter(|choice| !roots().any(|root| root.has_refuted(choice.line[0])))
        .max_by_key(|choice| (choice.score.max(PROVEN - 1), choice.depth, choice.score))
        .unwrap_or(own)
}
