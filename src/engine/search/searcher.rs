//! What iterative deepening needs of a game's search.

use super::Meter;
use super::score::INFINITE;

/// One thread's node search, standing on the root position.
pub(crate) trait Searcher: Send {
    type Move: Copy + PartialEq + Send + Sync;
    /// The deepest iteration that is worth starting.
    const MAX_DEPTH: u32;
    /// Half the width of the first aspiration window.
    const ASPIRATION: i32;

    /// The root's static value, reported when there is no time to search.
    fn estimate(&mut self) -> i32;

    /// How many more of the mover's moves should share the match clock.
    fn moves_to_go(&self) -> u32;

    /// Plays `first`, searches it as the root of a `depth` search would, takes it back and returns
    /// its fail-soft score for the root's mover. `searched` moves came before it in this window:
    /// at 0 it gets the whole window, later ones a null window first.
    fn search_move(
        &mut self,
        meter: &mut Meter,
        first: Self::Move,
        searched: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> i32;

    /// Appends the moves expected after the first move that was last searched.
    fn append_continuation(&self, line: &mut Vec<Self::Move>);

    /// Lets a prover look for a win at the root, for up to `nodes`. Returns its first move and its
    /// score, which later searches of that move must see too.
    fn prove(&mut self, _meter: &mut Meter, _nodes: u64) -> Option<(Self::Move, i32)> {
        None
    }

    /// The first moves beside `listed` that must lose too, before the position is proven lost.
    fn last_resorts(&mut self, _listed: &[Self::Move]) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The best score of what is neither listed nor a last resort, such as a pass.
    fn search_unlisted(&mut self, _meter: &mut Meter, _depth: u32) -> i32 {
        -INFINITE
    }
}
