//! One iteration over the first moves: aspiration windows and MultiPV.

use super::score::{DECISIVE, INFINITE, PROVEN};
use super::{Event, Meter, Searcher};

pub(super) struct RootMove<M> {
    /// The move and its expected continuation.
    pub line: Vec<M>,
    /// The last score that was more than an upper bound.
    pub score: i32,
    /// The iteration that gave `score`.
    pub depth: u32,
    /// What its last search showed that it cannot beat, if that search failed low.
    pub ceiling: i32,
    /// The nodes spent on it in all iterations.
    pub nodes: u64,
    /// The proven loss, if it has one.
    loss: Option<i32>,
    /// Whether it was listed only because all the others had lost.
    is_last_resort: bool,
}

impl<M> RootMove<M> {
    fn new(first: M, score: i32, is_last_resort: bool) -> Self {
        RootMove {
            line: vec![first],
            score,
            depth: 0,
            ceiling: INFINITE,
            nodes: 0,
            loss: None,
            is_last_resort,
        }
    }
}

/// The first moves, best first. The order stays sound when a search is cut off, since a move
/// rises only after a finished search has shown it to be better.
pub(super) struct Root<M> {
    pub moves: Vec<RootMove<M>>,
    /// The last iteration that was not cut off.
    pub finished: u32,
    /// The proven loss of every turn that is not among `moves`.
    unlisted: Option<i32>,
}

impl<M: Copy> Root<M> {
    pub fn new(moves: &[M], estimate: i32) -> Self {
        let unsearched = |&first: &M| RootMove::new(first, estimate, false);
        Root {
            moves: moves.iter().map(unsearched).collect(),
            finished: 0,
            unlisted: None,
        }
    }

    /// Whether `first` was proved to lose.
    pub fn has_refuted(&self, first: M) -> bool
    where
        M: PartialEq,
    {
        let refuted = |root: &RootMove<M>| root.line[0] == first && root.loss.is_some();
        self.moves.iter().any(refuted)
    }

    /// Puts a move first that was shown to win with `score`, unless it is not to be played.
    pub fn promote(&mut self, first: M, score: i32, depth: u32)
    where
        M: PartialEq,
    {
        if let Some(index) = self.moves.iter().position(|root| root.line[0] == first) {
            let root = &mut self.moves[index];
            (root.score, root.depth) = (score, depth);
            root.line.truncate(1);
            self.moves[..=index].rotate_right(1);
        }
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
                let score = self.search_root(searcher, meter, depth, rank, window, observer);
                let has_grown = rank == 0 && self.add_last_resorts(searcher);
                if meter.stopped() {
                    self.avoid_proven_loss(rank);
                    break;
                }
                width *= 2;
                if has_grown {
                    window = (-INFINITE, INFINITE);
                } else if score <= window.0 {
                    window.0 = widened(score - width);
                } else if score >= window.1 {
                    window.1 = widened(score + width);
                } else {
                    break;
                }
            }
            if rank == 0 && self.moves[0].score <= -PROVEN {
                self.moves[0].score = self
                    .proven_loss(searcher, meter, depth)
                    .unwrap_or(-DECISIVE);
            }
            if meter.stopped() {
                return;
            }
            self.moves[..=rank].sort_by_key(|root| -root.score);
        }
        self.finished = depth;
    }

    /// Lists the unlikely moves too if all others have lost, and says whether there were any.
    fn add_last_resorts<S: Searcher<Move = M>>(&mut self, searcher: &mut S) -> bool {
        if self.moves.iter().any(|root| root.loss.is_none()) {
            return false;
        }
        let listed = Vec::from_iter(self.moves.iter().map(|root| root.line[0]));
        let more = searcher.last_resorts(&listed).into_iter();
        self.moves
            .extend(more.map(|first| RootMove::new(first, -DECISIVE, true)));
        self.moves.len() > listed.len()
    }

    /// The longest loss, if every turn has been proven to lose.
    fn proven_loss<S: Searcher<Move = M>>(
        &mut self,
        searcher: &mut S,
        meter: &mut Meter,
        depth: u32,
    ) -> Option<i32> {
        let mut losses = self.moves.iter().map(|root| root.loss);
        let listed = losses.try_fold(-INFINITE, |longest, loss| Some(longest.max(loss?)))?;
        if self.unlisted.is_none() {
            let score = searcher.search_unlisted(meter, depth);
            self.unlisted = (score <= -PROVEN).then_some(score);
        }
        Some(listed.max(self.unlisted?))
    }

    /// Searches the moves from `rank` on within one window, and returns the best score.
    fn search_root<S: Searcher<Move = M>>(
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
            let first_move = root.line[0];
            let before = meter.nodes();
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
            root.ceiling = if score > alpha { INFINITE } else { score };
            if score > alpha {
                root.score = score;
                root.depth = depth;
                alpha = score;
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

    /// Time ran out just after the leader was refuted: any unrefuted move is a better try, unless
    /// it is a last resort that has not been seen to hold.
    fn avoid_proven_loss(&mut self, rank: usize) {
        let rest = &mut self.moves[rank..];
        let is_open =
            |root: &RootMove<M>| root.loss.is_none() && (root.depth > 0 || !root.is_last_resort);
        if let Some(index @ 1..) = rest.iter().position(is_open) {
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
