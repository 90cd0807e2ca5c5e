//! The search's board: line codes and threat sets, updated as stones come and go.

use super::cells::{CELLS, Cell, CellSet, bits};
use super::geometry::{Geometry, Sight};
use super::pattern::{Code, blocked};
use super::threat::{Kinds, THREATS, Tables, Threat};
use crate::rules::luffar::{self, Point, Position, Rule};
use crate::rules::{Game, Side};
use std::sync::Arc;

/// The most moves that can stand between two calls of [`Board::settle`].
pub(super) const MAX_MOVES: usize = 128;
/// A move changes at most 40 cells.
pub(super) const MAX_CHANGES: usize = 8192 - CELLS;
const _: () = assert!(MAX_MOVES * 40 <= MAX_CHANGES);

/// What is known about an empty cell, for each colour. It is frozen while the cell is occupied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct CellState {
    pub sights: [Sight; 2],
    pub kinds: [Kinds; 2],
    /// Names this state: the cell's own number when settled, else `CELLS` plus the number of the
    /// [`Change`] that made it. The network keeps its sums by version, and so needs no undo.
    pub version: u16,
}

/// One line of one cell, changed by a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Change {
    pub before: CellState,
    pub codes_after: [Code; 2],
    pub cell: Cell,
    pub line: u16,
}

/// A cell's move from one threat set to another.
#[derive(Clone, Copy)]
struct Shift {
    cell: Cell,
    from: u8,
    to: u8,
}

/// The state after a move.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    near: CellSet,
    key: u64,
    /// The size of each colour's threat sets.
    counts: [u16; 2 * THREATS],
    /// The last move and the one before it.
    pub recent: [Option<Cell>; 2],
    /// The ends of the journals.
    pub changes: usize,
    shifts: usize,
}

#[derive(Clone)]
pub(crate) struct Board {
    pub geometry: Arc<Geometry>,
    pub rule: Rule,
    pub(super) tables: [&'static Tables; 2],
    pub(super) states: Box<[CellState; CELLS]>,
    sets: [CellSet; 2 * THREATS],
    empty: CellSet,
    mover: Side,
    /// The moves left before the game is drawn.
    room: isize,
    pub(super) frames: Box<[Frame; MAX_MOVES]>,
    /// The moves made since the board was settled.
    pub(super) height: usize,
    pub(super) changes: Box<[Change; MAX_CHANGES]>,
    shifts: Box<[Shift; 2 * MAX_CHANGES]>,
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
fn stone_key(cell: Cell, what: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |x: u64| (x ^ x >> 29).wrapping_mul(GOLDEN_RATIO);
    mix(mix(mix((cell.index() * 4 + what + 1) as u64)))
}

const TURN_KEY: u64 = 0x5851_f00d_6c3a_9e27;

#[inline(always)]
fn set_index(side: usize, threat: Threat) -> usize {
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
            let sights = [self.geometry.open_sights[cell.index()]; 2];
            self.states[cell.index()] = CellState {
                sights,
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
                Some(luffar::Cell::Dead) => self.update::<2>(cell),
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
        self.states[cell.index()].sights[side.index()]
    }

    #[inline(always)]
    pub(super) fn kinds(&self, side: Side, cell: Cell) -> Kinds {
        self.states[cell.index()].kinds[side.index()]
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
        match side {
            Side::First => self.update::<0>(cell),
            Side::Second => self.update::<1>(cell),
        }
    }

    /// `STONE` is the colour's index, or 2 for a dead stone. The loop has no branches, since
    /// whether a given cell's threat changes cannot be predicted.
    fn update<const STONE: usize>(&mut self, cell: Cell) {
        let (geometry, tables) = (&*self.geometry, self.tables);
        let (states, changes, shifts) = (&mut *self.states, &mut *self.changes, &mut *self.shifts);
        let [previous, frame] = &mut self.frames[self.height..self.height + 2] else {
            unreachable!("the range holds two frames")
        };
        let (mut changed, mut shifted) = (previous.changes, previous.shifts);
        let mut shift = |cell: Cell, side: usize, from: Threat, to: Threat| {
            let [from, to] = [from, to].map(|threat| set_index(side, threat) as u8);
            shifts[shifted] = Shift { cell, from, to };
            shifted += usize::from(from != to);
        };
        let placed = states[cell.index()];
        for (side, kinds) in placed.kinds.into_iter().enumerate() {
            shift(cell, side, tables[side].threat(kinds), Threat::None);
        }
        let closed = if STONE == 2 { 0 } else { tables[0].closed };
        let seen_by = placed.sights.map(Sight::empties);
        for bit in bits(seen_by[0] | seen_by[1]) {
            let target = geometry.seen(cell, bit);
            let state = &mut states[target.index()];
            let before = *state;
            let (line, back) = (bit / 16, (bit as u32 ^ 8) % 16);
            let mut codes_after = [0; 2];
            for side in 0..2 {
                let old = before.sights[side].code(line);
                let new = if side == STONE {
                    old | 1 << back
                } else {
                    blocked(old, back, closed)
                };
                let visible = (seen_by[side] >> bit & 1) as Code;
                let difference = (old ^ new) & visible.wrapping_neg();
                codes_after[side] = old ^ difference;
                state.sights[side].0 ^= u64::from(difference) << (16 * line);
                let kinds = before.kinds[side].with(line, tables[side].kind(codes_after[side]));
                state.kinds[side] = kinds;
                shift(
                    target,
                    side,
                    tables[side].threat(before.kinds[side]),
                    tables[side].threat(kinds),
                );
            }
            state.version = (CELLS + changed) as u16;
            changes[changed] = Change {
                before,
                codes_after,
                cell: target,
                line: line as u16,
            };
            changed += 1;
        }
        frame.near = previous.near | geometry.near[cell.index()];
        frame.key = previous.key ^ stone_key(cell, STONE);
        frame.counts = previous.counts;
        frame.recent = [Some(cell), previous.recent[0]];
        (frame.changes, frame.shifts) = (changed, shifted);
        for shift in &shifts[previous.shifts..shifted] {
            let [from, to] = [shift.from, shift.to].map(|set| usize::from(set) % (2 * THREATS));
            self.sets[from].toggle(shift.cell);
            self.sets[to].toggle(shift.cell);
            // The count of `Threat::None` means nothing, and may wrap.
            frame.counts[from] = frame.counts[from].wrapping_sub(1);
            frame.counts[to] = frame.counts[to].wrapping_add(1);
        }
        self.empty.toggle(cell);
        self.mover = !self.mover;
        self.room -= 1;
        self.height += 1;
    }

    pub fn undo(&mut self) {
        let (previous, frame) = (&self.frames[self.height - 1], &self.frames[self.height]);
        for change in &self.changes[previous.changes..frame.changes] {
            self.states[change.cell.index()] = change.before;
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
