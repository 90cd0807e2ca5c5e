//! The positions that led to a node, for the draw rules.

use super::board::Board;
use crate::rules::morris::Morris;

/// Counts of keys by their low bits, so that most nodes skip the scan for a repetition.
const FILTER: usize = 1 << 12;

#[derive(Clone)]
pub struct Trail {
    /// The keys from the last placement or capture of the game to the current node's parent.
    keys: Vec<u64>,
    filter: Box<[u32; FILTER]>,
    /// The number of quiet turns that draws.
    pub limit: u32,
}

impl Trail {
    /// The trail of `game`, its current position included.
    pub fn of(game: &Morris) -> Trail {
        let limit = match game.rules().draw_plies() {
            0 => u32::MAX,
            plies => plies,
        };
        let mut trail = Trail {
            keys: Vec::new(),
            filter: Box::new([0; FILTER]),
            limit,
        };
        for position in &game.positions()[game.positions().len() - 1 - game.quiet_plies()..] {
            trail.push(Board::of(position).key());
        }
        trail
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64) {
        self.keys.push(key);
        self.filter[key as usize % FILTER] += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.filter[key as usize % FILTER] -= 1;
        }
    }

    /// Whether a node, reached by `quiet` turns without a placement or capture, counts as a draw.
    /// One repetition is enough: a side that could do better would not have come back.
    #[inline(always)]
    pub fn is_draw(&self, key: u64, quiet: u32) -> bool {
        quiet >= self.limit
            || self.filter[key as usize % FILTER] > 0 && self.earlier(quiet).any(|seen| seen == key)
    }

    /// The keys of the last `quiet` positions that had the same side to move.
    #[inline(always)]
    fn earlier(&self, quiet: u32) -> impl Iterator<Item = u64> {
        self.keys
            .iter()
            .rev()
            .take(quiet as usize)
            .skip(1)
            .step_by(2)
            .copied()
    }

    /// Whether a game that ends in `plies` does so before the draw limit can.
    #[inline(always)]
    pub fn has_room(&self, quiet: u32, plies: u32) -> bool {
        quiet.saturating_add(plies) <= self.limit
    }

    /// A digest of the positions that would draw if they occurred once more. Proofs found before
    /// it changed may lead through them, so it is mixed into the hash table's keys.
    pub fn digest(&self) -> u64 {
        let mut keys = self.keys.clone();
        keys.sort_unstable();
        let twice = keys.windows(2).filter(|pair| pair[0] == pair[1]);
        twice.fold(0, |digest, pair| digest ^ pair[0].rotate_left(17))
    }
}
