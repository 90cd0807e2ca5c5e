//! One iteration over the first moves: aspiration windows and several lines.

use super::score::{INFINITE, PROVEN};
use super::{Event, Meter, Searcher};

pub(super) struct RootMove<M> {
    /// The move and its expected continuation.
    pub line: Vec<M>,
    /// The last score that was more than an upper bound.
    pub score: i32,
    /// The iteration that gave `score`.
    pub depth: u32,
    /// The nodes spent on it in all iterations.
    pub nodes: u64,
    /// The proven loss, if it has one.
    loss: Option<i32>,
}

/// The first moves, best first. The order stays sound when a search is cut off, since a move
/// rises only after a finished search has shown it to be better.
pub(super) struct Root<M> {
    pub moves: Vec<RootMove<M>>,
}

impl<M: Copy> Root<M> {
    pub fn new(moves: &[M], estimate: i32) -> Self {
        let unsearched = |&first: &M| RootMove {
            line: vec![first],
            score: estimate,
            depth: 0,
            nodes: 0,
            loss: None,
        };
        let moves = moves.iter().map(unsearched).collect();
        Root { moves }
    }

    /// Whether `first` was proved to lose.
    pub fn has_refuted(&self, first: M) -> bool
    where
        M: PartialEq,
    {
        let refuted = |root: &RootMove<M>| root.line[0] == first && root.loss.is_some();
        self.moves.iter().any(refuted)
    }

    /// Finds the best `lines` moves at `depth`, unless the meter stops it.
    pub fn iterate<S: Searcher<Move = M>>(
        &mut self,
        searcher: &mut S,
        meter: &mut Meter,
        depth: u32,
        lines: usize,
        observer: &mut dyn FnMut(Event<M>),
    ) {
        for rank in 0..lines {
            let expected = self.moves[rank].score;
            let mut width = S::ASPIRATION;
            let mut window = if depth < 4 || expected.abs() >= PROVEN {
                (-INFINITE, INFINITE)
            } else {
                (expected - width, expected + width)
            };
            loop {
                let score = self.sweep(searcher, meter, depth, rank, window, observer);
                if meter.stopped() {
                    return self.avoid_proven_loss(rank);
                }
                width *= 2;
                if score <= window.0 {
                    window.0 = widened(score - width);
                } else if score >= window.1 {
                    window.1 = widened(score + width);
                } else {
                    break;
                }
            }
            self.moves[..=rank].sort_by_key(|root| -root.score);
        }
    }

    /// Searches the moves from `rank` on within one window, and returns the best score.
    fn sweep<S: Searcher<Move = M>>(
        &mut self,
        searcher: &mut S,
        meter: &mut Meter,
        depth: u32,
        rank: usize,
        (mut alpha, beta): (i32, i32),
        observer: &mut dyn FnMut(Event<M>),
    ) -> i32 {
        let mut best = -INFINITE;
        let mut searched = 0;
        for index in rank..self.moves.len() {
            let root = &mut self.moves[index];
            if root.loss.is_some_and(|loss| loss <= best) {
                continue;
            }
            let (first_move, before) = (root.line[0], meter.nodes());
            observer(Event::Entered(first_move));
            let score = searcher.search_move(meter, first_move, searched, depth, alpha, beta);
            root.nodes += meter.nodes() - before;
            if meter.stopped() {
                break;
            }
            let loses = score <= -PROVEN && score < beta;
            observer(Event::Left { first_move, loses });
            root.loss = loses.then_some(score);
            searched += usize::from(!loses || alpha <= -PROVEN);
            best = best.max(score);
            if score > alpha {
                (root.score, root.depth, alpha) = (score, depth, score);
                root.line.truncate(1);
                searcher.append_continuation(&mut root.line);
                self.moves[rank..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        best
    }

    /// Time ran out just after the leader was refuted: any unrefuted move is a better try, and a
    /// loss may not be claimed while there is one.
    fn avoid_proven_loss(&mut self, rank: usize) {
        let rest = &mut self.moves[rank..];
        if let Some(index @ 1..) = rest.iter().position(|root| root.loss.is_none()) {
            rest[index].score = rest[index].score.min(rest[0].score.max(-1_000));
            rest[..=index].rotate_right(1);
        }
    }
}

/// Beyond the range of ordinary scores, small steps only waste searches.
fn widened(bound: i32) -> i32 {
    if bound.abs() > 3_000 {
        bound.signum() * INFINITE
    } else {
        bound
    }
}
