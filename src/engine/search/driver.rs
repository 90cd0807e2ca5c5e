//! Iterative deepening within a time budget, on one thread or several.

use super::clock::Budget;
use super::meter::Signals;
use super::root::{Root, RootMove};
use super::score::{PROVEN, WIN};
use super::skill::Skill;
use super::team::{Team, assist, best_informed};
use super::{Event, Meter, Report, Request, Searcher};
use crate::game::Score;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use web_time::Instant;

/// The longest look at a forced move, where the clock may not end it.
const FORCED_NODES: u64 = 100_000;
/// The same for one that seems to win: about a second's work.
const FORCED_WIN_NODES: u64 = 1_000_000;

/// From this score on, the prover gets a share of the nodes, and a forced move a second look.
const SEEMS_WON: i32 = 500;
/// The prover first tries after this many nodes, and again whenever they have doubled.
const FIRST_PROOF_NODES: u64 = 10_000;

impl Team {
    /// Searches `moves` (the likeliest first, excluded ones already removed) with a thread for each
    /// of `searchers`. The threads share their hash table, and the first one leads.
    pub fn deepen<S: Searcher>(
        &mut self,
        searchers: &mut [S],
        moves: &[S::Move],
        request: &Request<S::Move>,
        stop: &AtomicBool,
        observer: &mut dyn FnMut(Event<S::Move>),
    ) -> Option<Report<S::Move>> {
        let started = request.started.unwrap_or_else(Instant::now);
        let (main, others) = searchers.split_first_mut()?;
        moves.first()?;
        let forced = moves.len() == 1 && !request.analyse;
        let mut budget = request.clock.budget(main.moves_to_go());
        // Under a limit of nodes or depth, the game must not depend on the machine's speed.
        let is_counted = request.nodes.is_some() || request.depth.is_some();
        let mut longest = budget.limit;
        if forced && !is_counted {
            longest = budget.for_forced_win();
            budget = budget.for_forced_move();
        }
        let skill = Skill::for_level(request.strength);
        let node_limits = [
            request.nodes,
            skill.as_ref().map(|level| level.nodes),
            (forced && is_counted).then_some(FORCED_WIN_NODES),
        ];
        let end = |limit: Option<Duration>| limit.and_then(|limit| started.checked_add(limit));
        let signals = Signals::new(stop, node_limits.into_iter().flatten().min(), end(longest));
        let depth_limits = [
            request.depth,
            skill.as_ref().map(|level| level.depth),
            (forced && budget.limit.is_none()).then_some(2),
        ];
        let deepest = depth_limits.into_iter().flatten();
        let deepest = deepest.fold(S::MAX_DEPTH, u32::min).max(1);
        let shown = request.lines.clamp(1, moves.len());
        let mut lead = MainThread {
            root: Root::new(moves, main.estimate()),
            meter: Meter::new(&signals),
            signals: &signals,
            started,
            deepest,
            next_proof: skill.is_none().then_some(FIRST_PROOF_NODES),
            shown,
            lines: skill
                .as_ref()
                .map_or(shown, |level| level.lines.clamp(shown, moves.len())),
        };
        let glance = (forced && is_counted).then_some(FORCED_NODES);
        lead.meter.end_sooner(glance, end(budget.limit));
        let helpers = self.work(
            others,
            |other, index| assist(other, moves, index, deepest, &signals),
            || {
                let _stop_helpers = StopHelpers(&signals.finished);
                lead.run(main, budget, observer);
            },
        );
        let chosen = match skill {
            Some(level) => &lead.root.moves[level.choose(&lead.root.moves, request.seed)],
            // Only the lead has ranked several lines, and the move must be the first of them.
            None if shown > 1 => &lead.root.moves[0],
            None => best_informed(&lead.root, &helpers),
        };
        Some(lead.report(0, chosen))
    }
}

/// Ends the helpers' search when the lead's ends, even by a panic.
struct StopHelpers<'a>(&'a AtomicBool);

impl Drop for StopHelpers<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// The thread that reports and keeps the time.
struct MainThread<'a, M> {
    root: Root<M>,
    meter: Meter<'a>,
    signals: &'a Signals<'a>,
    started: Instant,
    /// The last iteration.
    deepest: u32,
    /// The nodes after which the prover may try again. A low level has no prover.
    next_proof: Option<u64>,
    /// The lines that are reported.
    shown: usize,
    /// The lines that are searched: a low level chooses among more than it shows.
    lines: usize,
}

impl<M: Copy + PartialEq> MainThread<'_, M> {
    fn run<S: Searcher<Move = M>>(
        &mut self,
        searcher: &mut S,
        budget: Budget,
        observer: &mut dyn FnMut(Event<M>),
    ) {
        let shown = self.shown;
        let lines = self.lines;
        let mut trend = Trend::default();
        for depth in 1..=self.deepest {
            self.signals.lead_depth.store(depth, Relaxed);
            let leader = self.root.moves[0].line[0];
            if !self.meter.stopped() {
                self.root
                    .iterate(searcher, &mut self.meter, depth, lines, observer);
            }
            if self.meter.stopped() {
                break;
            }
            if self.root.moves[0].score >= SEEMS_WON {
                self.meter.go_on();
                self.try_prover(searcher, depth);
            }
            for (rank, root) in self.root.moves[..shown].iter().enumerate() {
                observer(Event::Line(self.report(rank, root)));
            }
            let best = &self.root.moves[0];
            trend.update(depth, best.line[0] != leader, best.score);
            let share = best.nodes as f64 / self.meter.nodes().max(1) as f64;
            let spent = |target: Duration| {
                self.started.elapsed().as_secs_f64()
                    >= target.as_secs_f64() * trend.time_factor(share)
            };
            let proven = |rank: usize| self.root.moves[rank].score.abs() >= PROVEN;
            if ((0..shown).all(proven) && trend.proof_is_final(depth))
                || budget.target.is_some_and(spent)
            {
                break;
            }
        }
    }

    /// Where many moves seem to win, the search wanders among them. A prover keeps to one.
    fn try_prover<S: Searcher<Move = M>>(&mut self, searcher: &mut S, depth: u32) {
        let nodes = self.meter.nodes();
        if self.root.moves[0].score >= PROVEN || self.next_proof.is_none_or(|next| nodes < next) {
            return;
        }
        self.next_proof = Some(2 * nodes);
        if let Some((first, score)) = searcher.prove(&mut self.meter, nodes / 2) {
            self.root.promote(first, score, depth);
        }
    }

    fn report(&self, rank: usize, root: &RootMove<M>) -> Report<M> {
        Report {
            rank,
            depth: root.depth,
            selective_depth: root.depth.max(self.meter.deepest() as u32),
            score: Score::from_search(root.score),
            nodes: self.meter.total_nodes(),
            time: self.started.elapsed(),
            line: root.line.clone(),
        }
    }
}

/// How the best move and its score have moved over the iterations.
#[derive(Default)]
struct Trend {
    /// Recent changes of the best move, fading by half each iteration.
    instability: f64,
    /// A running mean of earlier scores.
    mean: i32,
    score: i32,
    /// Iterations for which the score has stood still.
    steady: u32,
}

impl Trend {
    fn update(&mut self, depth: u32, changed: bool, score: i32) {
        self.instability = self.instability / 2.0 + f64::from(changed);
        self.mean = if depth == 1 {
            score
        } else {
            (2 * self.mean + self.score) / 3
        };
        self.steady = if score == self.score {
            self.steady + 1
        } else {
            0
        };
        self.score = score;
    }

    /// The part of the target time after which no new iteration starts. `share` is the part of
    /// all nodes that went to the best move: it is high when the others were easily refuted.
    fn time_factor(&self, share: f64) -> f64 {
        let fall = f64::from(self.mean - self.score).clamp(-40.0, 120.0) / 160.0;
        0.7 * (1.0 + 0.5 * self.instability) * (1.0 + fall) * (1.5 - share)
    }

    /// A proof is polished for a few iterations, since a shorter one is often near.
    fn proof_is_final(&self, depth: u32) -> bool {
        let plies = (WIN - self.score.abs()).unsigned_abs();
        depth >= plies || self.steady >= 3
    }
}
