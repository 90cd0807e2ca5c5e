//! Counts one thread's nodes and tells it when to stop.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use web_time::Instant;

/// Reading the clock costs as much as a node, so it is done only this often.
const NODES_PER_POLL: u64 = 512;

/// How far a search has come and what ends it, shared by its threads.
pub(crate) struct Signals<'a> {
    pub stop: &'a AtomicBool,
    pub finished: AtomicBool,
    pub nodes: AtomicU64,
    /// The iteration that the lead thread is on.
    pub lead_depth: AtomicU32,
    pub node_limit: u64,
    pub deadline: Option<Instant>,
}

impl<'a> Signals<'a> {
    pub fn new(stop: &'a AtomicBool, node_limit: Option<u64>, deadline: Option<Instant>) -> Self {
        Signals {
            stop,
            finished: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            lead_depth: AtomicU32::new(1),
            node_limit: node_limit.unwrap_or(u64::MAX),
            deadline,
        }
    }
}

pub(crate) struct Meter<'a> {
    signals: &'a Signals<'a>,
    nodes: u64,
    published: u64,
    next_poll: u64,
    deepest: usize,
    stopped: bool,
    /// The search's limits, unless this thread is to end sooner.
    node_limit: u64,
    deadline: Option<Instant>,
}

impl<'a> Meter<'a> {
    pub fn new(signals: &'a Signals<'a>) -> Self {
        let mut meter = Meter {
            signals,
            nodes: 0,
            published: 0,
            next_poll: 0,
            deepest: 0,
            stopped: false,
            node_limit: signals.node_limit,
            deadline: signals.deadline,
        };
        meter.poll();
        meter
    }

    /// Ends this thread's search at these limits, which lie within the whole search's.
    pub(super) fn end_sooner(&mut self, node_limit: Option<u64>, deadline: Option<Instant>) {
        self.node_limit = node_limit.unwrap_or(u64::MAX).min(self.node_limit);
        self.deadline = deadline;
    }

    /// Undoes [`Meter::end_sooner`].
    pub(super) fn go_on(&mut self) {
        self.node_limit = self.signals.node_limit;
        self.deadline = self.signals.deadline;
    }

    /// Counts a node that lies `ply` moves below the root.
    #[inline(always)]
    pub fn visit(&mut self, ply: usize) {
        self.nodes += 1;
        self.deepest = self.deepest.max(ply);
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Once this is true, scores are meaningless and must not be stored.
    #[inline(always)]
    pub fn stopped(&self) -> bool {
        self.stopped
    }

    /// This thread's nodes.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// All threads' nodes.
    pub(super) fn total_nodes(&self) -> u64 {
        self.signals.nodes.load(Relaxed) + self.nodes - self.published
    }

    pub(super) fn deepest(&self) -> usize {
        self.deepest
    }

    /// The signals for a side search of up to `nodes`, which keeps within this one's limits.
    pub fn lend(&self, nodes: u64) -> Signals<'a> {
        let left = self.node_limit.saturating_sub(self.total_nodes());
        Signals::new(self.signals.stop, Some(nodes.min(left)), self.deadline)
    }

    /// Counts the nodes of such a search.
    pub fn charge(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.poll();
    }

    /// Looks at the clock now, after a node that may have been slow.
    #[cold]
    pub fn poll(&mut self) {
        let signals = self.signals;
        let fresh = self.nodes - self.published;
        let total = signals.nodes.fetch_add(fresh, Relaxed) + fresh;
        self.published = self.nodes;
        let allowed = self.node_limit.saturating_sub(total);
        // The first nodes may be a thousand times slower, while the table's pages are faulted in.
        let interval = NODES_PER_POLL.min(1 + self.nodes / 4);
        self.next_poll = self.nodes + allowed.min(interval);
        self.stopped |= allowed == 0
            || signals.stop.load(Relaxed)
            || signals.finished.load(Relaxed)
            || self.deadline.is_some_and(|end| Instant::now() >= end);
    }
}
