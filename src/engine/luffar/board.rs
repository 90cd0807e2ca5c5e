//! The search's board: line codes and threat sets, updated as stones come and go.

use super::cells::{CELLS, Cell, CellSet};
use super::geometry::{Geometry, Sight};
use super::simd::Simd;
use super::threat::{Kinds, THREATS, Tables, Threat};
use super::update::{DEAD, Edits};
use crate::rules::luffar::{self, Point, Position, Rule};
use crate::rules::{Game, Side};
use std::sync::Arc;

/// The most moves that can stand between two calls of [`Board::settle`].
pub(super) const MAX_MOVES: usize = 128;
/// A move changes at most 40 cells.
pub(super) const MAX_CHANGES: usize = 8192;
const _: () = assert!(MAX_MOVES * 40 + CELLS <= MAX_CHANGES);

/// What is known about an empty cell. It is frozen while the cell is occupied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[repr(C, align(32))]
pub(super) struct CellState {
    /// Each line's code.
    pub codes: [Pair; 4],
    /// The [`Kinds`].
    pub kinds: Pair,
    /// Names this state: the cell's own number when settled, else `CELLS` plus the number of the
    /// [`Change`] that made it. The network keeps its sums by version, and so needs no undo.
    pub version: u16,
}

/// Sixteen bits for each colour, the first player's lowest, so that both are updated at once.
pub(super) type Pair = u32;

#[inline(always)]
pub(super) fn half(pair: Pair, side: usize) -> u16 {
    (pair >> (16 * side)) as u16
}

/// One line of one cell, changed by a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Change {
    pub codes_before: Pair,
    pub codes_after: Pair,
    pub kinds_before: Pair,
    pub version_before: u16,
    /// Four times the cell's number, plus the line.
    pub place: u16,
}

/// A cell's move from one threat set to another.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub cell: Cell,
    pub from: u8,
    pub to: u8,
}

/// The state after a move.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub near: CellSet,
    pub key: u64,
    /// The size of each colour's threat sets.
    pub counts: [u16; 2 * THREATS],
    /// The last move and the one before it.
    pub recent: [Option<Cell>; 2],
    /// The ends of the journals.
    pub changes: usize,
    pub shifts: usize,
}

#[derive(Clone)]
pub(crate) struct Board {
    pub geometry: Arc<Geometry>,
    pub rule: Rule,
    pub(super) tables: [&'static Tables; 2],
    pub(super) edits: Edits,
    pub(super) simd: Simd,
    pub(super) states: Box<[CellState; CELLS]>,
    pub(super) sets: [CellSet; 2 * THREATS],
    pub(super) empty: CellSet,
    pub(super) mover: Side,
    /// The moves left before the game is drawn.
    pub(super) room: isize,
    pub(super) frames: Box<[Frame; MAX_MOVES]>,
    /// The moves made since the board was settled.
    pub(super) height: usize,
    pub(super) changes: Box<[Change; MAX_CHANGES]>,
    pub(super) shifts: Box<[Shift; 2 * MAX_CHANGES]>,
}

/// Fills an array on the heap, without building it on the stack first.
pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    let Ok(array) = vec![value; N].try_into() else {
        unreachable!("the vector has N items")
    };
    array
}

/// The hash of `what` (0 and 1 for the colours, 2 for a dead stone) on a cell.
#[inline(always)]
pub(super) fn stone_key(cell: Cell, what: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |x: u64| (x ^ x >> 29).wrapping_mul(GOLDEN_RATIO);
    mix(mix(mix((cell.index() * 4 + what + 1) as u64)))
}

const TURN_KEY: u64 = 0x5851_f00d_6c3a_9e27;

#[inline(always)]
pub(super) fn set_index(side: usize, threat: Threat) -> usize {
    (side * THREATS + threat as usize) % (2 * THREATS)
}

impl Board {
    pub fn new(rule: Rule, width: usize, height: usize) -> Board {
        let shift = Shift {
            cell: Cell(0),
            from: 0,
            to: 0,
        };
        let mut board = Board {
            geometry: Geometry::new(width, height).into(),
            rule,
            tables: [Side::First, Side::Second].map(|side| Tables::get(rule, side)),
            edits: Edits::new(Tables::get(rule, Side::First).closed),
            simd: Simd::widest(),
            states: boxed(CellState::default()),
            sets: Default::default(),
            empty: CellSet::default(),
            mover: Side::First,
            room: 0,
            frames: boxed(Frame::default()),
            height: 0,
            changes: boxed(Change::default()),
            shifts: boxed(shift),
        };
        board.replay(&[]);
        board
    }

    /// Whether this board has the rule and size of `position`.
    pub fn fits(&self, position: &Position) -> bool {
        let size = (self.geometry.width, self.geometry.height);
        self.rule == position.rule() && size == (position.width(), position.height())
    }

    /// Sets up the game with these moves, which must be legal.
    pub fn replay(&mut self, moves: &[Point]) {
        for cell in self.geometry.cells() {
            let sight = self.geometry.open_sights[cell.index()];
            let codes = [0, 1, 2, 3].map(|line| Pair::from(sight.code(line)) * 0x1_0001);
            self.states[cell.index()] = CellState {
                codes,
                ..CellState::default()
            };
        }
        self.sets = Default::default();
        self.empty = self.geometry.cells().collect();
        self.mover = Side::First;
        let cells = self.geometry.width * self.geometry.height;
        self.room = self
            .rule
            .stone_limit()
            .map_or(cells, |limit| limit.min(cells)) as isize;
        (self.frames[0], self.height) = (Frame::default(), 0);
        moves.iter().for_each(|&point| self.advance(point));
        self.settle();
    }

    /// Plays a move that cannot be taken back, nor evaluated until the board is set up again.
    pub fn advance(&mut self, point: Point) {
        self.play(self.geometry.cell(point));
        self.forget_journal();
    }

    /// Sets up a position that this board [`fits`](Board::fits).
    pub fn load(&mut self, position: &Position) {
        self.replay(&[]);
        for point in position.points() {
            let cell = self.geometry.cell(point);
            match position.cell(point) {
                Some(luffar::Cell::Stone(side)) => self.put(cell, side),
                Some(luffar::Cell::Dead) => self.place(cell, DEAD),
                _ => continue,
            }
            self.forget_journal();
        }
        // A set-up may already be past renju's limit; the move asked for is then the last.
        self.room = self.room.max(isize::from(!self.empty.is_empty()));
        self.mover = position.to_move();
        let mut recent = position
            .moves()
            .iter()
            .rev()
            .map(|&point| self.geometry.cell(point));
        self.frames[0].recent = [recent.next(), recent.next()];
        self.settle();
    }

    fn forget_journal(&mut self) {
        self.frames[0] = Frame {
            changes: 0,
            shifts: 0,
            ..*self.frame()
        };
        self.height = 0;
    }

    /// Makes the present position the one that moves are counted from.
    fn settle(&mut self) {
        self.forget_journal();
        for cell in self.geometry.cells() {
            self.states[cell.index()].version = cell.0;
        }
    }

    #[inline(always)]
    pub(super) fn frame(&self) -> &Frame {
        &self.frames[self.height % MAX_MOVES]
    }

    #[inline(always)]
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// The moves left before the game is drawn.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.room.max(0) as usize
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.frame().key ^ (TURN_KEY * self.mover.index() as u64)
    }

    /// The key after the mover plays `cell`.
    #[inline(always)]
    pub fn key_after(&self, cell: Cell) -> u64 {
        self.key() ^ TURN_KEY ^ stone_key(cell, self.mover.index())
    }

    /// The last move and the one before it.
    #[inline(always)]
    pub fn recent(&self) -> [Option<Cell>; 2] {
        self.frame().recent
    }

    #[inline(always)]
    pub fn empty(&self) -> CellSet {
        self.empty
    }

    /// The empty cells near a stone, or all of them if there is none such.
    #[inline(always)]
    pub fn candidates(&self) -> CellSet {
        let near = self.frame().near & self.empty;
        if near.is_empty() { self.empty } else { near }
    }

    #[inline(always)]
    pub fn sight(&self, side: Side, cell: Cell) -> Sight {
        let codes = &self.states[cell.index()].codes;
        let code = |line: usize| u64::from(half(codes[line], side.index())) << (16 * line);
        Sight(code(0) | code(1) | code(2) | code(3))
    }

    #[inline(always)]
    pub(super) fn kinds(&self, side: Side, cell: Cell) -> Kinds {
        Kinds(half(self.states[cell.index()].kinds, side.index()))
    }

    /// What a stone of `side` on this empty cell would threaten.
    #[inline(always)]
    pub fn threat(&self, side: Side, cell: Cell) -> Threat {
        self.tables[side.index()].threat(self.kinds(side, cell))
    }

    /// The empty cells of exactly this class, which is not [`Threat::None`].
    #[inline(always)]
    pub fn cells(&self, side: Side, threat: Threat) -> &CellSet {
        &self.sets[set_index(side.index(), threat)]
    }

    #[inline(always)]
    pub fn count(&self, side: Side, threat: Threat) -> u16 {
        self.frame().counts[set_index(side.index(), threat)]
    }

    #[inline(always)]
    pub fn has(&self, side: Side, threat: Threat) -> bool {
        self.count(side, threat) != 0
    }

    #[inline(always)]
    pub fn play(&mut self, cell: Cell) {
        self.put(cell, self.mover);
    }

    /// Puts a stone of either side. The turn passes all the same, so that `undo` is one thing.
    #[inline(always)]
    pub(super) fn put(&mut self, cell: Cell, side: Side) {
        self.place(cell, side.index());
    }
}
