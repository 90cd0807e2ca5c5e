//! Placing a stone on the [`Board`] and taking it back: the search's hottest code.

use super::board::{Board, Change, MAX_CHANGES, Pair, Shift, half, set_index, stone_key};
use super::cells::{CELLS, Cell, bits};
use super::pattern::{Code, blocked};
use super::simd::{Kernel, Vector};
use super::threat::{Kinds, THREATS};
use crate::rules::Side;
use std::array;

/// Stands beside the colours' indices for a dead stone.
pub(super) const DEAD: usize = 2;

/// What a stone does to a line's codes: they become `codes & keep | set`.
#[derive(Clone, Copy)]
struct Edit {
    keep: Pair,
    set: Pair,
}

/// By the stone, the bit of its own code that stands for the changed cell, and a bit for each
/// colour that sees from one to the other.
#[derive(Clone)]
pub(super) struct Edits(Box<[[[Edit; 4]; 16]; 3]>);

impl Edits {
    pub fn new(closed: u8) -> Edits {
        let edit = |stone: usize, bit: usize, seen_by: usize| {
            // From the changed cell, the stone lies as far the other way.
            let back = bit as u32 ^ 8;
            let edited = |code: Code, side: usize| match stone {
                _ if seen_by >> side & 1 == 0 => code,
                _ if stone == side => code | 1 << back,
                DEAD => blocked(code, back, 0),
                _ => blocked(code, back, closed),
            };
            let both = |code: Code| Pair::from(edited(code, 0)) | Pair::from(edited(code, 1)) << 16;
            Edit {
                keep: both(Code::MAX),
                set: both(0),
            }
        };
        Edits(Box::new(array::from_fn(|stone| {
            array::from_fn(|bit| array::from_fn(|seen_by| edit(stone, bit, seen_by)))
        })))
    }
}

/// In a pair of [`Kinds`], the bits of one line.
const LINE_KINDS: Pair = 0x7_0007;
/// The bits that are set only by a three or better, without which there is no threat.
const FORCING_KINDS: Pair = 0o6666 * 0x1_0001;

struct Placement<'a> {
    board: &'a mut Board,
    cell: Cell,
    stone: usize,
}

impl Kernel for Placement<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Placement { board, cell, stone } = self;
        let (previous, near) = (*board.frame(), &board.geometry.near[cell.index()]);
        board.height += 1;
        let frame = &mut board.frames[board.height];
        frame.near = previous.near | *near;
        frame.key = previous.key ^ stone_key(cell, stone);
        frame.recent = [Some(cell), previous.recent[0]];
        (frame.counts, frame.shifts) = (previous.counts, previous.shifts);

        let mut stirred = [0; 64];
        let count = board.edit_lines(cell, stone, previous.changes, &mut stirred);
        board.shift(cell, board.states[cell.index()].kinds, 0);
        for &index in &stirred[..count] {
            let change = &board.changes[usize::from(index) % MAX_CHANGES];
            let target = Cell(change.place / 4);
            board.shift(
                target,
                change.kinds_before,
                board.states[target.index()].kinds,
            );
        }
        board.empty.toggle(cell);
        board.mover = !board.mover;
        board.room -= 1;
    }
}

impl Board {
    /// `stone` is a colour's index, or [`DEAD`].
    #[inline(always)]
    pub(super) fn place(&mut self, cell: Cell, stone: usize) {
        self.simd.run(Placement {
            board: self,
            cell,
            stone,
        });
    }

    /// Updates every cell that sees `cell`, journalling from `first` on. The changes that may
    /// alter a threat go to `stirred`, and their number is returned. The loop has no branches,
    /// since none of this can be predicted.
    #[inline(always)]
    fn edit_lines(
        &mut self,
        cell: Cell,
        stone: usize,
        first: usize,
        stirred: &mut [u16; 64],
    ) -> usize {
        let seen_by = [
            self.sight(Side::First, cell).empties(),
            self.sight(Side::Second, cell).empties(),
        ];
        let (geometry, tables, edits) = (&*self.geometry, self.tables, &self.edits.0[stone]);
        let (states, changes) = (&mut *self.states, &mut *self.changes);
        let (mut index, mut count) = (first, 0);
        for bit in bits(seen_by[0] | seen_by[1]) {
            let (target, line) = (geometry.seen(cell, bit), bit / 16);
            let state = &mut states[target.index()];
            let edit =
                edits[bit % 16][(seen_by[0] >> bit & 1 | (seen_by[1] >> bit & 1) << 1) as usize];
            let codes = state.codes[line] & edit.keep | edit.set;
            let kind = tables[0].kind(half(codes, 0)) as Pair
                | (tables[1].kind(half(codes, 1)) as Pair) << 16;
            let kinds = state.kinds & !(LINE_KINDS << (3 * line)) | kind << (3 * line);
            changes[index % MAX_CHANGES] = Change {
                codes_before: state.codes[line],
                codes_after: codes,
                kinds_before: state.kinds,
                version_before: state.version,
                place: target.0 * 4 + line as u16,
            };
            stirred[count % 64] = index as u16;
            count +=
                usize::from((kinds != state.kinds) & ((kinds | state.kinds) & FORCING_KINDS != 0));
            (state.codes[line], state.kinds, state.version) =
                (codes, kinds, (CELLS + index) as u16);
            index += 1;
        }
        self.frames[self.height].changes = index;
        count
    }

    /// Moves a cell between threat sets, as its kinds change.
    #[inline(always)]
    fn shift(&mut self, cell: Cell, before: Pair, after: Pair) {
        let frame = &mut self.frames[self.height];
        for (side, tables) in self.tables.into_iter().enumerate() {
            let from = set_index(side, tables.threat(Kinds(half(before, side))));
            let to = set_index(side, tables.threat(Kinds(half(after, side))));
            if from != to {
                self.sets[from].toggle(cell);
                self.sets[to].toggle(cell);
                // The set and count of `Threat::None` mean nothing, and the count may wrap.
                frame.counts[from] = frame.counts[from].wrapping_sub(1);
                frame.counts[to] = frame.counts[to].wrapping_add(1);
                self.shifts[frame.shifts] = Shift {
                    cell,
                    from: from as u8,
                    to: to as u8,
                };
                frame.shifts += 1;
            }
        }
    }

    pub fn undo(&mut self) {
        let (previous, frame) = (&self.frames[self.height - 1], &self.frames[self.height]);
        for change in &self.changes[previous.changes..frame.changes] {
            let state = &mut self.states[Cell(change.place / 4).index()];
            state.codes[usize::from(change.place % 4)] = change.codes_before;
            (state.kinds, state.version) = (change.kinds_before, change.version_before);
        }
        for shift in &self.shifts[previous.shifts..frame.shifts] {
            for set in [shift.from, shift.to] {
                self.sets[usize::from(set) % (2 * THREATS)].toggle(shift.cell);
            }
        }
        self.empty.toggle(frame.recent[0].unwrap_or_default());
        self.mover = !self.mover;
        self.room += 1;
        self.height -= 1;
    }
}
