//! The clock and the other limits that a manager sets, and the search that fits them.

use crate::engine::{Clock, Request};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const MB: u64 = 1 << 20;
/// The limit for a move when the manager gives no time at all.
pub(crate) const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// Managers send this much `time_left`, or more, when there is no match clock.
const UNLIMITED_MS: i64 = i32::MAX as i64;
/// The `timeout_turn` and `timeout_match` by which Yixin-Board means no clock at all.
const YIXIN_UNLIMITED: [Option<i64>; 2] = [Some(2_000_000), Some(100_000_000)];
/// A Windows program may run under wine, whose server a referee counts as the engine's.
const HOST_MEMORY: u64 = if cfg!(windows) { 8 * MB } else { 0 };
/// Everything but the hash table and the search threads.
const BASE_MEMORY: u64 = 14 * MB + HOST_MEMORY;
const THREAD_MEMORY: u64 = 4 * MB;
pub(super) const MAX_THREADS: u64 = 256;
/// Under a node limit, room for the entries of several moves' searches.
const HASH_PER_NODE: u64 = 64;
const HASH_PER_SECOND: u64 = 64 * MB;
const MIN_HASH: u64 = 64 << 10;
/// The largest `hash_size`, as a power of two of KB.
pub(crate) const MAX_HASH_LOG2: u32 = 25;

/// Times are in milliseconds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Limits {
    pub turn: Option<i64>,
    pub increment: i64,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub threads: Option<u64>,
    pub hash_kb: Option<u64>,
    pub memory: Option<u64>,
    pub strength: Option<i64>,
    match_time: Option<i64>,
    /// The match clock: the manager's last word, less what we have used since.
    left_ms: Option<i64>,
    /// Whether `left_ms` came from the manager after our last move.
    left_is_fresh: bool,
}

fn millis(value: i64) -> Duration {
    Duration::from_millis(value.try_into().unwrap_or(0))
}

impl Limits {
    pub fn set_time_left(&mut self, left: i64) {
        self.left_ms = Some(left);
        self.left_is_fresh = true;
    }

    pub fn set_match_time(&mut self, time: i64) {
        if self.match_time.replace(time) != Some(time) {
            self.new_game();
        }
    }

    /// Refills the match clock. Yixin-Board sends `time_left` just before `START`; that stands.
    pub fn new_game(&mut self) {
        self.left_ms = self.left_ms.filter(|_| self.left_is_fresh);
    }

    /// Keeps the match clock for managers that do not send `time_left` before every move.
    pub fn charge(&mut self, spent: Duration) {
        let spent = i64::try_from(spent.as_millis() + 1).unwrap_or(i64::MAX);
        let running = self.remaining_ms().filter(|_| !self.match_is_unlimited());
        self.left_ms =
            running.map(|left| left.saturating_sub(spent).saturating_add(self.increment));
        self.left_is_fresh = false;
    }

    fn match_is_unlimited(&self) -> bool {
        self.match_time.is_some_and(|limit| limit <= 0)
    }

    fn remaining_ms(&self) -> Option<i64> {
        let left = match self.left_ms {
            // Echoes `timeout_match 0`, rather than telling of a spent clock.
            Some(0) if self.match_is_unlimited() => None,
            Some(left) => Some(left),
            None => self.match_time.filter(|&limit| limit > 0),
        };
        left.filter(|&left| left < UNLIMITED_MS)
    }

    fn clock(&self) -> Clock {
        if [self.turn, self.match_time] == YIXIN_UNLIMITED {
            return Clock::default();
        }
        let remaining = self.remaining_ms().map(millis);
        let turn = self.turn.map(millis);
        Clock {
            turn: turn.or(remaining.is_none().then_some(DEFAULT_TURN)),
            remaining,
            increment: millis(self.increment),
        }
    }

    /// Touching fresh memory is slow, so the table is no larger than a move's work can fill. It
    /// follows the limits, not the running clock: a change of size would empty it.
    fn default_hash(&self) -> u64 {
        let turn = self.turn.map(|ms| ms.max(0).unsigned_abs());
        let share = self
            .match_time
            .filter(|&ms| ms > 0)
            .map(|ms| ms.unsigned_abs() / 20);
        let move_ms = turn.into_iter().chain(share).min().unwrap_or(1_000);
        let for_time = (move_ms.saturating_mul(HASH_PER_SECOND) / 1_000).clamp(8 * MB, 256 * MB);
        let nodes = self.nodes.unwrap_or(u64::MAX);
        nodes.saturating_mul(HASH_PER_NODE).clamp(MB, for_time)
    }

    /// The threads and hash bytes that were asked for, cut down to fit `max_memory`.
    pub fn resources(&self) -> (u64, u64) {
        let limit = self.memory.unwrap_or(u64::MAX);
        let room = limit.saturating_sub(BASE_MEMORY);
        let most_threads = (room / 2 / THREAD_MEMORY).clamp(1, MAX_THREADS);
        let threads = self.threads.unwrap_or(1).min(most_threads);
        let asked = self.hash_kb;
        let hash = asked.map_or(self.default_hash(), |kb| kb.min(1 << MAX_HASH_LOG2) << 10);
        let room = room.saturating_sub(threads * THREAD_MEMORY);
        (threads, hash.min(room).max(MIN_HASH))
    }

    /// Whether a search ends at a set size, and so should be reproducible.
    pub fn limits_size(&self) -> bool {
        self.depth.or(self.nodes).is_some()
    }

    pub fn request<M>(&self) -> Request<M> {
        let (threads, hash) = self.resources();
        let depth = self.depth;
        let full = Request::<M>::default();
        let level = |level: i64| level.clamp(1, full.strength.into()) as u8;
        Request {
            clock: self.clock(),
            depth: depth.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            nodes: self.nodes,
            threads: threads as usize,
            hash_bytes: hash.try_into().unwrap_or(usize::MAX / 4),
            strength: self.strength.map_or(full.strength, level),
            seed: if self.limits_size() {
                0
            } else {
                RandomState::new().hash_one(0)
            },
            ..full
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::brain::options::{LUFFAR, Options};
    use crate::protocol::Info;
    use crate::protocol::InfoKey::{self, *};

    fn settings(infos: &[(InfoKey, i64)]) -> Limits {
        let mut options = Options::new(&LUFFAR);
        for &(key, value) in infos {
            options.inform(&Info::Number(key, value)).unwrap();
        }
        options.limits
    }

    fn times(settings: &Limits) -> [Option<u128>; 2] {
        let clock = settings.clock();
        [clock.turn, clock.remaining].map(|time| time.map(|time| time.as_millis()))
    }

    #[test]
    fn special_clock_values() {
        let with_left = |left| {
            times(&settings(&[
                (TimeoutMatch, 0),
                (TimeoutTurn, 1000),
                (TimeLeft, left),
            ]))
        };
        assert_eq!(times(&settings(&[])), [Some(5000), None]);
        assert_eq!(
            times(&settings(&[(TimeoutMatch, 0), (TimeoutTurn, 1000)])),
            [Some(1000), None]
        );
        let yixin = settings(&[(TimeoutTurn, 2_000_000), (TimeoutMatch, 100_000_000)]);
        assert_eq!(times(&yixin), [None, None]);
        assert_eq!(with_left(2147483647), [Some(1000), None]);
        assert_eq!(with_left(0), [Some(1000), None]);
        assert_eq!(with_left(-1), [Some(1000), Some(0)]);
        assert_eq!(
            times(&settings(&[(TimeoutMatch, 9000), (TimeLeft, 0)])),
            [None, Some(0)]
        );
        assert_eq!(
            times(&settings(&[(TimeLeft, 70), (TimeoutMatch, 9000)])),
            [None, Some(70)]
        );
    }

    #[test]
    fn the_match_clock_runs_without_time_left() {
        let mut clock = settings(&[(TimeoutMatch, 9000), (TimeIncrement, 100)]);
        clock.charge(Duration::from_millis(999));
        assert_eq!(times(&clock)[1], Some(8100));
        clock.new_game();
        assert_eq!(times(&clock)[1], Some(9000));
        clock.set_time_left(500);
        clock.new_game();
        assert_eq!(times(&clock)[1], Some(500));
    }

    #[test]
    fn memory_outranks_hash_size_and_threads() {
        assert_eq!(settings(&[]).resources(), (1, 64 * MB));
        assert_eq!(settings(&[(TimeoutTurn, 2000)]).resources(), (1, 128 * MB));
        assert_eq!(settings(&[(TimeoutTurn, 0)]).resources(), (1, 8 * MB));
        assert_eq!(
            settings(&[(TimeoutMatch, i64::MAX)]).resources(),
            (1, 256 * MB)
        );
        assert_eq!(settings(&[(MaxNode, 1000)]).resources(), (1, MB));
        assert_eq!(
            settings(&[(HashSize, 1024), (ThreadNum, 3)]).resources(),
            (3, MB)
        );
        let greedy = [
            (HashSize, i64::MAX),
            (ThreadNum, i64::MAX),
            (MaxMemory, (80 * MB + HOST_MEMORY) as i64),
        ];
        assert_eq!(settings(&greedy).resources(), (8, 34 * MB));
        assert_eq!(settings(&[(MaxMemory, 1)]).resources(), (1, MIN_HASH));
    }
}
