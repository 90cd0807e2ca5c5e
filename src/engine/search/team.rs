//! Lazy SMP: what the helper threads search, and whose move is played.

use super::meter::Signals;
use super::root::{Root, RootMove};
use super::score::PROVEN;
use super::{Meter, Searcher};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::Ordering::Relaxed;

/// For any thread that searches: the search recurses deeply, and Windows gives a thread only 1 MB.
pub(crate) const STACK_BYTES: usize = 32 << 20;

/// When threads disagree, a ply counts as twice this many points: once for being begun, and once
/// for being finished. That gains 13 ± 13 Elo over going by depth alone.
const HALF_PLY_WORTH: i32 = 12;

/// An engine's helper threads. They sleep between searches, since a new thread can wait for a core
/// for longer than a fast game's move takes.
#[derive(Default)]
pub(crate) struct Team {
    pool: Option<ThreadPool>,
}

// A panic in a job is passed on to the caller, and leaves the pool as it was.
impl UnwindSafe for Team {}
impl RefUnwindSafe for Team {}

impl Team {
    /// Runs `lead` on this thread, and meanwhile `job` for each of `helpers` on a thread of its
    /// own. If the system refuses the threads, the lead works alone.
    pub(super) fn work<H: Send, R: Send>(
        &mut self,
        helpers: &mut [H],
        job: impl Fn(&mut H, usize) -> R + Sync,
        lead: impl FnOnce(),
    ) -> Vec<R> {
        if self
            .pool
            .as_ref()
            .map_or(0, ThreadPool::current_num_threads)
            != helpers.len()
        {
            let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
            let wanted = (!helpers.is_empty()).then(|| builder.num_threads(helpers.len()));
            self.pool = wanted.and_then(|builder| builder.build().ok());
        }
        let Some(pool) = &self.pool else {
            lead();
            return Vec::new();
        };
        let mut results: Vec<Option<R>> = helpers.iter().map(|_| None).collect();
        pool.in_place_scope(|scope| {
            for (index, (helper, result)) in helpers.iter_mut().zip(&mut results).enumerate() {
                let job = &job;
                scope.spawn(move |_| *result = Some(job(helper, index)));
            }
            lead();
        });
        results.into_iter().flatten().collect()
    }
}

/// Searches ahead of the lead, until the search ends. Threads on the same iteration mostly repeat
/// each other's work, so a helper skips to one or two plies beyond the lead's. Nothing is gained
/// (± 13 Elo) by skipping a ply further, by ABDADA, or by sharing finished iterations or the
/// correction history.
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

/// The best of the threads' first choices: a proven win, or else the best by score and depth of
/// those that no thread has refuted. A loss that the lead has proved for every move stands.
pub(super) fn best_informed<'a, M: Copy + PartialEq>(
    lead: &'a Root<M>,
    helpers: &'a [Root<M>],
) -> &'a RootMove<M> {
    let own = &lead.moves[0];
    if own.score <= -PROVEN {
        return own;
    }
    let roots = || helpers.iter().chain([lead]);
    let merit = |root: &&Root<M>| {
        let choice = &root.moves[0];
        let half_plies = (choice.depth + root.finished) as i32;
        let worth = choice.score.min(choice.ceiling) + HALF_PLY_WORTH * half_plies;
        // A thread that has searched nothing has only the root's estimate.
        (choice.score.max(PROVEN - 1), choice.depth > 0, worth)
    };
    roots()
        .filter(|one| !roots().any(|root| root.has_refuted(one.moves[0].line[0])))
        .max_by_key(merit)
        .map_or(own, |root| &root.moves[0])
}
