//! Victory by continuous fours: the search beyond the horizon. It proves a win or says nothing.

use super::cells::{Cell, CellSet};
use super::params;
use super::threat::Threat;
use super::worker::{MAX_PLY, Worker};
use crate::engine::search::Meter;
use crate::rules::Side;

impl Worker<'_> {
    /// The plies in which the mover wins by fours alone. Neither side may have a five to make.
    #[inline(always)]
    pub(super) fn continuous_fours(&mut self, meter: &mut Meter) -> Option<(usize, Cell)> {
        let mover = self.board.mover();
        let promising = self.board.has(mover, Threat::FourThree)
            || self.board.has(mover, Threat::SupportedFour)
            || self.hunts_fouls() && self.board.has(mover, Threat::Four);
        if !promising {
            return None;
        }
        self.try_fours(meter, &self.board.empty(), params::vcf_length())
    }

    /// In renju, even White's bare four wins if its block is forbidden.
    #[inline(always)]
    fn hunts_fouls(&self) -> bool {
        self.board.mover() == Side::Second && self.board.tables[0].has_fouls
    }

    /// Tries the fours in `region`. A bare four builds nothing for the next one, and is left to
    /// the main search.
    fn try_fours(
        &mut self,
        meter: &mut Meter,
        region: &CellSet,
        length: i32,
    ) -> Option<(usize, Cell)> {
        let classes = [Threat::FourThree, Threat::SupportedFour, Threat::Four];
        let mover = self.board.mover();
        for &class in &classes[..2 + usize::from(self.hunts_fouls())] {
            if !self.board.has(mover, class) {
                continue;
            }
            for cell in (*self.board.cells(mover, class) & *region).iter() {
                let length = if class == Threat::Four {
                    length.min(2)
                } else {
                    length
                };
                if let Some(plies) = self.try_four(meter, cell, length) {
                    return Some((plies, cell));
                }
            }
        }
        None
    }

    /// Plays a four, and each of its blocks.
    fn try_four(&mut self, meter: &mut Meter, four: Cell, length: i32) -> Option<usize> {
        let out_of_depth = length == 0 || self.board.height + 2 >= MAX_PLY || self.board.room() < 3;
        if out_of_depth || meter.stopped() || self.board.is_forbidden(four) {
            return None;
        }
        self.board.play(four);
        meter.visit(self.board.height);
        let longest = self
            .board
            .blocks()
            .iter()
            .try_fold(3, |longest: usize, block| {
                if self.board.is_forbidden(block) {
                    return Some(longest);
                }
                self.board.play(block);
                meter.visit(self.board.height);
                let plies = self.press_on(meter, four, length - 1);
                self.board.undo();
                Some(longest.max(plies? + 2))
            });
        self.board.undo();
        longest
    }

    /// Continues after a block. Only fours in line with the last one follow from it; without
    /// this limit, independent fours would be tried in every order.
    #[inline(always)]
    fn press_on(&mut self, meter: &mut Meter, last_four: Cell, length: i32) -> Option<usize> {
        if let Some(plies) = self.board.quick_win() {
            return Some(plies);
        }
        let mover = self.board.mover();
        if self.board.has(!mover, Threat::Five) {
            let is_four = |cell: &Cell| self.board.threat(mover, *cell) >= Threat::Four;
            let block = self.board.blocks().iter().find(is_four)?;
            return self.try_four(meter, block, length);
        }
        let region = self.board.geometry.in_line[last_four.index()];
        self.try_fours(meter, &region, length)
            .map(|(plies, _)| plies)
    }
}
