//! Victory by continuous fours (VCF), which is this game's quiescence search.
//! It proves a win or says nothing.
//!
//! At the horizon only fours that follow from one another are tried, which is quick. Nodes with
//! depth to spare try every four in every order, so that no win stays hidden from a long search.

use super::cells::{Cell, CellSet};
use super::params::{self, PLY};
use super::static_eval::StaticEval;
use super::threat::Threat;
use super::worker::{MAX_PLY, Worker};
use crate::engine::search::Meter;
use crate::engine::search::score::win_in;
use crate::engine::search::table::Bound;
use crate::rules::Side;

/// The classes of fours that can be stopped, most promising first.
pub(super) const FOURS: [Threat; 3] = [Threat::FourThree, Threat::SupportedFour, Threat::Four];

/// Stands in for the static value of a position on the way to a win, which is never computed.
const WON_EVAL: i32 = 1_000;

const DEAD_ENDS: usize = 1 << 15;

/// Positions in which no order of fours wins. Without them, independent fours would be tried in
/// every order. A false match can only hide a win.
pub(super) struct DeadEnds(Box<[u32; DEAD_ENDS]>);

impl Default for DeadEnds {
    fn default() -> Self {
        DeadEnds(bytemuck::zeroed_box())
    }
}

impl DeadEnds {
    fn contains(&self, key: u64) -> bool {
        self.0[key as usize % DEAD_ENDS] == (key >> 32) as u32
    }

    fn insert(&mut self, key: u64) {
        self.0[key as usize % DEAD_ENDS] = (key >> 32) as u32;
    }
}

/// How far a search by fours may go on.
struct Reach {
    /// The fours that may still be played: in one branch if `linked`, else in all together.
    left: i32,
    /// Whether each four must lie in line with the one before.
    linked: bool,
}

impl Worker<'_> {
    /// The plies in which the mover wins by fours that follow from one another, and the first of
    /// them. Neither side may have a five to make.
    #[inline(always)]
    pub(super) fn quick_vcf(&mut self, meter: &mut Meter) -> Option<(usize, Cell)> {
        let mover = self.board.mover();
        let promising = self.board.has(mover, Threat::FourThree)
            || self.board.has(mover, Threat::SupportedFour)
            || self.hunts_fouls() && self.board.has(mover, Threat::Four);
        if !promising {
            return None;
        }
        self.try_linked(meter, &self.board.empty(), params::vcf_length())
    }

    /// The same by any fours, with an effort that suits a node of this depth.
    pub(super) fn full_vcf(&mut self, meter: &mut Meter, depth: i32) -> Option<(usize, Cell)> {
        let plies = depth / PLY;
        let mut reach = Reach {
            left: plies * plies * plies * params::vcf_effort() / 64,
            linked: false,
        };
        self.try_all(meter, &mut reach)
    }

    /// In renju, even White's bare four wins if its block is forbidden.
    #[inline(always)]
    fn hunts_fouls(&self) -> bool {
        self.board.mover() == Side::Second && self.board.tables[0].has_fouls
    }

    /// Tries the fours in `region`. A bare four builds nothing for the next one, and is left out.
    fn try_linked(
        &mut self,
        meter: &mut Meter,
        region: &CellSet,
        length: i32,
    ) -> Option<(usize, Cell)> {
        let mover = self.board.mover();
        for &class in &FOURS[..2 + usize::from(self.hunts_fouls())] {
            if !self.board.has(mover, class) {
                continue;
            }
            let left = match class {
                Threat::Four => length.min(2),
                _ => length,
            };
            for cell in (*self.board.cells(mover, class) & *region).iter() {
                if let Some(plies) = self.try_four(meter, cell, &mut Reach { left, linked: true }) {
                    return Some((plies, cell));
                }
            }
        }
        None
    }

    fn try_all(&mut self, meter: &mut Meter, reach: &mut Reach) -> Option<(usize, Cell)> {
        let mover = self.board.mover();
        let key = self.board.key();
        if self.board.fours(mover).is_empty() || self.dead_ends.contains(key) {
            return None;
        }
        for class in FOURS {
            for cell in self.board.cells(mover, class).iter() {
                if let Some(plies) = self.try_four(meter, cell, reach) {
                    return Some((plies, cell));
                }
            }
        }
        if reach.left > 0 && !meter.stopped() {
            self.dead_ends.insert(key);
        }
        None
    }

    /// Plays a four, and each of its blocks.
    fn try_four(&mut self, meter: &mut Meter, four: Cell, reach: &mut Reach) -> Option<usize> {
        if self.board.height + 2 >= MAX_PLY {
            reach.left = 0;
        }
        let at_end = reach.left <= 0 || self.board.room() < 3 || meter.stopped();
        if at_end || self.board.is_forbidden(four) {
            return None;
        }
        reach.left -= 1;
        self.board.play(four);
        meter.visit(self.board.height);
        let mut blocks = self.board.blocks().iter();
        let longest = blocks.try_fold(3, |longest: usize, block| {
            if self.board.is_forbidden(block) {
                return Some(longest);
            }
            self.board.play(block);
            meter.visit(self.board.height);
            let plies = self.press_on(meter, four, reach);
            self.board.undo();
            Some(longest.max(plies? + 2))
        });
        self.board.undo();
        longest
    }

    /// Continues after a block.
    #[inline(always)]
    fn press_on(&mut self, meter: &mut Meter, last_four: Cell, reach: &mut Reach) -> Option<usize> {
        if let Some(plies) = self.board.quick_win() {
            return Some(plies);
        }
        let mover = self.board.mover();
        if self.board.has(!mover, Threat::Five) {
            let is_four = |cell: &Cell| self.board.threat(mover, *cell) >= Threat::Four;
            let block = self.board.blocks().iter().find(is_four)?;
            return self.try_four(meter, block, reach);
        }
        if reach.linked {
            let region = self.board.geometry.in_line[last_four.index()];
            return Some(self.try_linked(meter, &region, reach.left)?.0);
        }
        // The next move's search may be too short to find this again, so each step is kept.
        let (plies, four) = self.try_all(meter, reach)?;
        let score = win_in(self.board.height + plies);
        self.store(
            score,
            StaticEval::assumed(WON_EVAL),
            Some(four),
            0,
            Bound::Lower,
        );
        Some(plies)
    }
}
