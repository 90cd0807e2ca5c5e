//! What depends only on the board's size.

use super::cells::{CELLS, Cell, CellSet};
use super::pattern::{Code, REACH};
use crate::rules::luffar::{MAX_SIZE, Point};
use std::array;

/// The eight ways from a cell; `2n` and `2n + 1` are the two halves of line `n`.
const WAYS: [(i32, i32); 8] = [
    (-1, 0),
    (1, 0),
    (0, -1),
    (0, 1),
    (-1, -1),
    (1, 1),
    (-1, 1),
    (1, -1),
];

/// What one colour sees from a cell: the [`Code`]s of its four lines, so a byte for each way.
/// Bit `8 * way + n` stands for the cell `n + 1` steps that way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Sight(pub u64);

impl Sight {
    #[inline(always)]
    pub fn code(self, line: usize) -> Code {
        (self.0 >> (16 * line)) as Code
    }

    /// The bits of the visible empty cells. Sight is mutual, so these are also the cells whose
    /// own sight a stone here changes.
    #[inline(always)]
    pub fn empties(self) -> u64 {
        const EACH: u64 = u64::MAX / 255;
        let mut below_marker = self.0 >> 1 & (0x1f * EACH);
        below_marker |= below_marker >> 1 & (0x0f * EACH);
        below_marker |= below_marker >> 2 & (0x07 * EACH);
        below_marker |= below_marker >> 4 & EACH;
        below_marker & !self.0
    }

    /// The part of [`Sight::empties`] on one line.
    #[inline(always)]
    pub fn empties_on(self, line: usize) -> u64 {
        self.empties() & 0xffff << (16 * line)
    }
}

/// The cells along a line that one vector holds: a stone, those that it sees, and some spare.
pub(super) const STRIP: usize = 16;
/// Room for four [slots](Geometry::slot) a cell.
pub(super) const SLOTS: usize = 4 * CELLS;

/// The bit of the centre's [`Code`] that stands for a lane of its strip.
pub(super) fn bit_of_lane(lane: usize) -> Option<usize> {
    (0..16).find(|bit| bit % 8 < REACH as usize && lane_of_bit(*bit) == lane)
}

/// Undoes [`bit_of_lane`].
#[inline(always)]
pub(super) fn lane_of_bit(bit: usize) -> usize {
    const LANES: [u8; 16] = [4, 3, 2, 1, 0, 0, 0, 0, 6, 7, 8, 9, 10, 0, 0, 0];
    usize::from(LANES[bit % 16]) % STRIP
}

/// Wide enough that the difference of two [spots](Geometry::spot) tells their offset.
pub(super) const SPOT_STRIDE: usize = 2 * MAX_SIZE;

pub(crate) struct Geometry {
    pub width: usize,
    pub height: usize,
    /// The difference in cell number for each bit of a [`Sight`].
    steps: [i16; 64],
    /// The same for each lane of the four strips.
    strip_steps: [i16; 4 * STRIP],
    slots: [[u16; 4]; CELLS],
    points: [Point; CELLS],
    /// Where play may continue around a stone: two cells all round, three along its lines.
    pub(super) near: [CellSet; CELLS],
    /// The cells that can share a five with a cell.
    pub(super) in_line: [CellSet; CELLS],
    /// The cells whose codes can show a cell.
    pub(super) in_sight: [CellSet; CELLS],
    /// The sight from each cell on an empty board.
    pub(super) open_sights: [Sight; CELLS],
}

impl Geometry {
    pub fn new(width: usize, height: usize) -> Box<Geometry> {
        let mut geometry = Box::new(Geometry {
            width,
            height,
            steps: array::from_fn(|bit| {
                let (dx, dy) = WAYS[bit / 8];
                ((dy * width as i32 + dx) * (bit as i32 % 8 + 1)) as i16
            }),
            strip_steps: array::from_fn(|lane| {
                let (dx, dy) = WAYS[2 * (lane / STRIP) + 1];
                ((dy * width as i32 + dx) * ((lane % STRIP) as i32 - REACH as i32)) as i16
            }),
            slots: [[0; 4]; CELLS],
            points: array::from_fn(|n| Point::new((n % width) as u8, (n / width) as u8)),
            near: [CellSet::default(); CELLS],
            in_line: [CellSet::default(); CELLS],
            in_sight: [CellSet::default(); CELLS],
            open_sights: [Sight::default(); CELLS],
        });
        for cell in geometry.cells() {
            let square = (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy)));
            let star = |reach: i32| (1..=reach).flat_map(|n| WAYS.map(|(dx, dy)| (dx * n, dy * n)));
            let shifted = |by: (i32, i32)| geometry.shifted(cell, by);
            let near = square.chain(star(3)).filter_map(shifted).collect();
            let in_line = star(4).filter_map(shifted).collect();
            let in_sight = star(REACH as i32).filter_map(shifted).collect();
            geometry.in_sight[cell.index()] = in_sight;
            geometry.near[cell.index()] = near;
            geometry.in_line[cell.index()] = in_line;
            geometry.open_sights[cell.index()] = geometry.open_sight(cell);
        }
        (0..4).for_each(|line| geometry.number_slots(line));
        geometry
    }

    fn number_slots(&mut self, line: usize) {
        let (back, on) = (WAYS[2 * line], WAYS[2 * line + 1]);
        let starts = self
            .cells()
            .filter(|&cell| self.shifted(cell, back).is_none());
        let along =
            |start: Cell| std::iter::successors(Some(start), |&cell| self.shifted(cell, on));
        let order: Vec<Cell> = starts.flat_map(along).collect();
        // The margin keeps the strips of different directions apart.
        for (slot, cell) in (line * CELLS + REACH as usize..).zip(order) {
            self.slots[cell.index()][line] = slot as u16;
        }
    }

    /// Where the codes of one of a cell's lines are kept: next to those of its neighbours on it.
    #[inline(always)]
    pub(super) fn slot(&self, cell: Cell, line: usize) -> usize {
        usize::from(self.slots[cell.index()][line]) % SLOTS
    }

    /// The cell in a lane of the four strips around `cell`.
    #[inline(always)]
    pub(super) fn in_strip(&self, cell: Cell, lane: usize) -> Cell {
        Cell(
            cell.0
                .wrapping_add_signed(self.strip_steps[lane % (4 * STRIP)]),
        )
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..(self.width * self.height) as u16).map(Cell)
    }

    pub fn cell(&self, point: Point) -> Cell {
        Cell(u16::from(point.y) * self.width as u16 + u16::from(point.x))
    }

    #[inline(always)]
    pub fn point(&self, cell: Cell) -> Point {
        self.points[cell.index()]
    }

    /// The cell's number on a board of `SPOT_STRIDE` columns.
    #[inline(always)]
    pub(super) fn spot(&self, cell: Cell) -> usize {
        let point = self.point(cell);
        usize::from(point.y) * SPOT_STRIDE + usize::from(point.x)
    }

    /// The cell that `bit` of the sight from `cell` stands for.
    #[inline(always)]
    pub fn seen(&self, cell: Cell, bit: usize) -> Cell {
        Cell(cell.0.wrapping_add_signed(self.steps[bit % 64]))
    }

    fn shifted(&self, cell: Cell, (dx, dy): (i32, i32)) -> Option<Cell> {
        let point = self.point(cell);
        let (x, y) = (i32::from(point.x) + dx, i32::from(point.y) + dy);
        let inside = (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y);
        inside.then(|| self.cell(Point::new(x as u8, y as u8)))
    }

    fn open_sight(&self, cell: Cell) -> Sight {
        Sight(u64::from_le_bytes(WAYS.map(|(dx, dy)| {
            let inside = |n: &i32| self.shifted(cell, (dx * n, dy * n)).is_some();
            1 << (1..=REACH as i32).filter(inside).count()
        })))
    }
}
