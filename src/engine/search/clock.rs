//! How long to think.

use std::time::Duration;

/// The time that a move may take. The default has no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Clock {
    /// The limit for this move.
    pub turn: Option<Duration>,
    /// What is left on the match clock.
    pub remaining: Option<Duration>,
    /// What the match clock gains after each move.
    pub increment: Duration,
}

/// One move's share of a [`Clock`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Budget {
    /// What an ordinary move should take. `None` when time saved cannot be used later.
    pub target: Option<Duration>,
    /// When the search is cut off.
    pub limit: Option<Duration>,
}

/// Kept back from the match clock, for the instant moves of a long ending.
const RESERVE: Duration = Duration::from_millis(150);
/// The same with no increment, when nothing pays back what those moves lose in the pipe.
const ENDING_RESERVE: Duration = Duration::from_millis(450);

/// The longest look at a forced move: too short for a player to wait on.
const GLANCE: Duration = Duration::from_millis(100);

/// The longest look at one that seems to win, so that the player is shown the proof.
const SECOND_LOOK: Duration = Duration::from_secs(1);

impl Budget {
    /// What a forced move may take if it seems to win. A match clock has better uses for that time.
    pub fn for_forced_win(self) -> Option<Duration> {
        match self.target {
            Some(_) => self.for_forced_move().limit,
            None => self.limit.map(|limit| limit.min(SECOND_LOOK)),
        }
    }

    /// For a move with no alternative, whose search only gives it a score and fills the table.
    pub fn for_forced_move(self) -> Budget {
        let usual = self.target.or(self.limit);
        Budget {
            target: None,
            limit: usual.map(|usual| GLANCE.min(usual / 8)),
        }
    }
}

/// Leaves room for the pipe and for a scheduler that wakes us late.
fn less_margin(limit: Duration) -> Duration {
    let margin = (limit / 5).min(Duration::from_millis(20) + limit / 50);
    limit - margin.min(Duration::from_millis(300))
}

impl Clock {
    /// At most `limit` for the move, and no match clock.
    pub fn per_move(limit: Duration) -> Clock {
        Clock {
            turn: Some(limit),
            ..Clock::default()
        }
    }

    /// Shares the match clock between the `moves_to_go` that are expected to matter.
    pub(crate) fn budget(&self, moves_to_go: u32) -> Budget {
        let turn = self.turn.map(less_margin);
        let Some(remaining) = self.remaining else {
            return Budget {
                target: None,
                limit: turn,
            };
        };
        let reserve = match self.increment {
            Duration::ZERO => ENDING_RESERVE.min(remaining / 16 * 15),
            _ => RESERVE.min(remaining / 2),
        };
        let usable = remaining - reserve;
        let share = (usable / moves_to_go.max(1)).saturating_add(self.increment / 4 * 3);
        let most = share.saturating_mul(4).min(usable / 3);
        let limit = turn.map_or(most, |turn| turn.min(most));
        let turn_binds = turn.is_some_and(|turn| turn <= share.min(most));
        Budget {
            target: (!turn_binds).then_some(share.min(limit)),
            limit: Some(limit),
        }
    }
}
