//! Runs the engine for the loop: searches under the settings, reports, and ponders when idle.

use super::inbox::{Inbox, Task};
use super::output::say;
use super::settings::Settings;
use crate::engine::{Clock, Engine, Event, MoveOf, Report, Request, Score};
use crate::protocol::{Eval, InfoKey, SearchReport};
use crate::rules::Game;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Iterations that end sooner than this are not worth a line each.
const FIRST_REPORT: Duration = Duration::from_millis(200);
/// Managers send commands in bursts; pondering waits for one to end.
const PONDER_DELAY: Duration = Duration::from_millis(20);

/// How a search is shown to the manager.
pub(super) trait View<M: Display> {
    /// A move as printed variations spell it.
    fn label(&self, mv: &M) -> String {
        mv.to_string()
    }

    /// Sees every event of the search.
    fn observe(&mut self, _event: &Event<M>) {}

    /// Sees the result, which an unfinished iteration may have changed since the last event.
    fn conclude(&self, _report: &Report<M>) {}
}

/// Reports, and nothing else.
pub(super) struct PlainView;

impl<M: Display> View<M> for PlainView {}

fn spell<M: Display>(report: &Report<M>, view: &impl View<M>) -> SearchReport {
    SearchReport {
        rank: None,
        depth: Some(report.depth),
        selective_depth: Some(report.selective_depth),
        eval: Some(match report.score {
            Score::Estimate(value) => Eval::Value(value),
            Score::Win(plies) => Eval::Win(Some(plies)),
            Score::Loss(plies) => Eval::Loss(Some(plies)),
        }),
        nodes: Some(report.nodes),
        nodes_per_ms: None,
        time_ms: report.time.as_millis().try_into().ok(),
        pv: report.line.iter().map(|mv| view.label(mv)).collect(),
    }
}

pub(super) struct Thinker<E: Engine, T> {
    pub settings: Settings,
    pub engine: E,
    inbox: Arc<Inbox<T>>,
    /// When the current command was taken up; its clock runs from here.
    taken_up: Instant,
    /// The position that we expect to be asked about next.
    expected: Option<E::Game>,
}

impl<E: Engine, T> Thinker<E, T> {
    pub fn new(inbox: Arc<Inbox<T>>) -> Self {
        Thinker {
            settings: Settings::default(),
            engine: E::default(),
            inbox,
            taken_up: Instant::now(),
            expected: None,
        }
    }

    /// The next command, pondering until it comes.
    pub fn next_order(&mut self) -> Option<T> {
        let wanted = self.settings.positive(InfoKey::Pondering).is_some();
        if wanted && self.expected.is_some() && self.inbox.stays_quiet(PONDER_DELAY) {
            self.ponder();
        }
        let order = self.inbox.pop();
        self.taken_up = Instant::now();
        order
    }

    pub fn stop_pondering(&mut self) {
        self.expected = None;
    }

    /// Makes the coming searches independent of the earlier ones.
    pub fn forget(&mut self) {
        self.stop_pondering();
        self.engine.clear();
    }

    /// The limits for the current command.
    pub fn request(&self) -> Request<MoveOf<E>> {
        Request {
            started: Some(self.taken_up),
            ..self.settings.request()
        }
    }

    /// Runs work of a fixed size that `STOP` can abandon.
    pub fn count<R>(&self, work: impl FnOnce(&AtomicBool) -> R) -> R {
        work(self.inbox.begin(Task::Fixed))
    }

    /// Runs `work` on the match clock. If it panics the result is `None`, not a forfeit.
    pub fn on_the_clock<R>(
        &mut self,
        work: impl FnOnce(&mut E, &AtomicBool) -> Option<R>,
    ) -> Option<R> {
        self.stop_pondering();
        let stop = self.inbox.begin(self.settings.task());
        let result = guarded(&mut self.engine, |engine| work(engine, stop));
        self.settings.charge(self.taken_up.elapsed());
        result
    }

    /// Searches and reports. `None` only if the game has no legal move.
    pub fn choose(
        &mut self,
        game: &E::Game,
        request: &Request<MoveOf<E>>,
        view: &mut impl View<MoveOf<E>>,
    ) -> Option<MoveOf<E>> {
        let mut observer = |event| {
            view.observe(&event);
            if let Event::Line(report) = event
                && (request.analyse || report.time >= FIRST_REPORT)
            {
                let mut line = spell(&report, view);
                if request.lines > 1 {
                    line.rank = Some(report.rank as u32 + 1);
                    // pygomo reads a ranked line only in Rapfi's layout, which has the speed.
                    line.nodes_per_ms = Some(report.nodes / line.time_ms.unwrap_or(0).max(1));
                }
                say(format_args!("MESSAGE {line}"));
            }
        };
        let found =
            self.on_the_clock(|engine, stop| engine.search(game, request, stop, &mut observer));
        let Some(report) = found else {
            return game.legal_moves().first().copied();
        };
        view.conclude(&report);
        say(format_args!("MESSAGE {}", spell(&report, view)));
        let chosen = report.line[0];
        if self.settings.positive(InfoKey::Pondering).is_some() {
            let mut next = game.clone();
            let played = report.line.iter().take(2).all(|&mv| next.play(mv).is_ok());
            self.expected = played.then_some(next);
        }
        Some(chosen)
    }

    /// Fills the hash table for the expected position, until input comes or the search ends.
    fn ponder(&mut self) {
        let Some(game) = &self.expected else { return };
        let request = Request {
            clock: Clock::default(),
            ..self.settings.request()
        };
        let stop = self.inbox.begin(Task::Ponder);
        let report = guarded(&mut self.engine, |engine| {
            engine.search(game, &request, stop, &mut |_| {})
        });
        if !stop.load(Relaxed) {
            self.expected = None;
            if let Some(report) = report {
                say(format_args!("DEBUG pondered {} nodes", report.nodes));
            }
        }
    }
}

/// Replaces an engine whose search panicked, since its state can no longer be trusted.
fn guarded<E: Engine, R>(engine: &mut E, work: impl FnOnce(&mut E) -> Option<R>) -> Option<R> {
    catch_unwind(AssertUnwindSafe(|| work(engine))).unwrap_or_else(|_| {
        *engine = E::default();
        None
    })
}
