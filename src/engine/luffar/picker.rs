//! The staged move picker.

use super::cells::{Cell, CellSet};
use super::network::Shortlist;
use super::worker::Worker;

/// Yields the hash move, and scores the others only if that does not cut off.
pub(super) struct Picker {
    list: usize,
    shortlist: Shortlist,
    hash_move: Option<Cell>,
    hash_move_due: bool,
    /// The best policy score, once the list is filled.
    top: Option<i32>,
}

impl Picker {
    /// `hash_move` is left out altogether unless it is `due`.
    pub fn new(list: usize, shortlist: Shortlist, hash_move: Option<Cell>, due: bool) -> Picker {
        Picker {
            list,
            shortlist,
            hash_move,
            hash_move_due: hash_move.is_some() && due,
            top: None,
        }
    }

    /// The next move, and how far its policy score lies below the best.
    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &mut Worker,
        cells: &CellSet,
        threatened: bool,
    ) -> Option<(Cell, i32)> {
        if std::mem::take(&mut self.hash_move_due) {
            return Some((self.hash_move?, 0));
        }
        if self.top.is_none() {
            worker.fill_list(self.list, cells, threatened, self.shortlist);
        }
        loop {
            let scored = worker.next_move(self.list)?;
            let top = *self.top.get_or_insert(scored.score());
            if Some(scored.cell()) != self.hash_move {
                return Some((scored.cell(), top - scored.score()));
            }
        }
    }
}
