//! Correction history: adjusts the static evaluation by how it has erred in similar positions.
//!
//! A search stays near one position, so the network makes the same few mistakes all over its tree.

use super::board::{Board, GOLDEN_RATIO};
use super::cells::Cell;
use super::params::{self, PLY};
use crate::engine::search::tuning::update_with_gravity;
use crate::rules::Side;

const SLOTS: usize = 1 << 14;
/// A correction tends to this when every error has the same sign.
const FULL: i32 = 8192;
/// The units of a correction that make one point, at a weight of 64.
const POINT: i32 = 32;
/// A larger error is a tactic, which says little about other positions.
const LARGEST_ERROR: i32 = 250;

/// A position's slot in each table: by the last move, by the last two, by the fours on offer, and
/// by what the last move saw.
#[derive(Clone, Copy)]
pub(super) struct CorrectionKey([usize; 4]);

impl CorrectionKey {
    #[inline(always)]
    pub fn of(board: &Board) -> CorrectionKey {
        let [last, before] = board.recent().map(|cell| cell.unwrap_or_default().0);
        let fours = [Side::First, Side::Second].map(|side| board.fours(side));
        let sights = [Side::First, Side::Second].map(|side| board.sight(side, Cell(last)).0);
        let keys = [
            u64::from(last),
            u64::from(last) << 16 | u64::from(before),
            fours[0].digest() ^ fours[1].digest().rotate_left(32),
            sights[0].wrapping_mul(GOLDEN_RATIO) >> 7 ^ sights[1] ^ u64::from(last) << 40,
        ];
        let slot = |key: u64| key.wrapping_mul(GOLDEN_RATIO) >> (64 - SLOTS.ilog2());
        CorrectionKey(keys.map(|key| slot(key) as usize ^ board.mover().index()))
    }
}

pub(super) struct Corrections(Box<[[i16; SLOTS]; 4]>);

impl Default for Corrections {
    fn default() -> Self {
        Corrections(bytemuck::zeroed_box())
    }
}

impl Corrections {
    /// The points to add to the static value.
    #[inline(always)]
    pub fn get(&self, CorrectionKey(slots): CorrectionKey) -> i32 {
        let entry = |table: usize| i32::from(self.0[table][slots[table] % SLOTS]);
        let sum = entry(0) * params::correction_by_move()
            + entry(1) * params::correction_by_moves()
            + entry(2) * params::correction_by_fours()
            + entry(3) * params::correction_by_sight();
        sum / (64 * POINT)
    }

    /// Takes note that a search of `depth` came out `error` above the corrected value.
    #[inline(always)]
    pub fn learn(&mut self, CorrectionKey(slots): CorrectionKey, error: i32, depth: i32) {
        let weight = (depth + PLY).min(8 * PLY) * params::correction_rate();
        let step = error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * weight / (16 * PLY);
        let step = step.clamp(-FULL / 4, FULL / 4);
        for (table, slot) in self.0.iter_mut().zip(slots) {
            update_with_gravity(&mut table[slot % SLOTS], step, FULL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::luffar::{Rule, parse_moves};

    fn after(moves: &str) -> CorrectionKey {
        let mut board = Board::new(Rule::Standard, 15, 15);
        board.replay(&parse_moves(moves).unwrap());
        CorrectionKey::of(&board)
    }

    #[test]
    fn an_error_is_learned_for_like_positions_and_the_same_mover() {
        let (mut corrections, seen) = (Corrections::default(), after("h8i9g7j9"));
        for _ in 0..200 {
            corrections.learn(seen, 100 - corrections.get(seen), 3 * PLY);
        }
        assert!((95..=100).contains(&corrections.get(seen)));
        assert!((10..95).contains(&corrections.get(after("h8i9f7j9"))));
        assert_eq!(corrections.get(after("h8i9g7")), 0);
    }
}
