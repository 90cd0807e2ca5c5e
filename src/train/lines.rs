//! Every cell's rows, straight from a list of stones. Setting up a board for each sample would
//! take as long as learning from it.

use crate::engine::luffar::cells::{Cell, CellSet, bits};
use crate::engine::luffar::network::parameters::ROWS;
use crate::engine::luffar::network::rows::ROW_MAP;
use crate::engine::luffar::pattern::Code;
use crate::rules::luffar::Point;
use std::array::from_fn;

const REACH: usize = 5;
const SEEN: u32 = (1 << REACH) - 1;
/// More than any board has in one direction.
const LINES: usize = 64;

/// For each direction and line, a bit for each cell, with [`REACH`] spare bits below.
type Masks = [[u32; LINES]; 4];

/// One position's lines. Each pair has the mover's part first.
pub(super) struct Lines {
    stones: [Masks; 2],
    /// A cell and a row for each line that shows it an own stone. Diagonals count on from [`ROWS`].
    pub rows: [Vec<(Cell, u16)>; 2],
    /// The cells that have any. The others have no features.
    pub active: CellSet,
}

impl Default for Lines {
    fn default() -> Lines {
        Lines {
            stones: bytemuck::Zeroable::zeroed(),
            rows: Default::default(),
            active: CellSet::default(),
        }
    }
}

pub(super) struct LineReader {
    /// Each cell's line in each direction, and its place on that line.
    places: Vec<[(u8, u8); 4]>,
    /// The cell at each place of each line.
    cells: Box<[[[u16; 32]; LINES]; 4]>,
    size: usize,
    on_board: Masks,
    /// Half a code, from five cells' own stones and five cells' obstacles: behind, and ahead.
    halves: [[u8; 1 << (2 * REACH)]; 2],
}

/// Bit 0 is the nearest cell.
fn half_code(own: u32, obstacles: u32) -> u8 {
    let marker = 1 << (obstacles | 1 << REACH).trailing_zeros();
    (own & (marker - 1) | marker) as u8
}

impl LineReader {
    pub fn new(size: usize) -> LineReader {
        // The directions, and the way that each runs, are those of the engine's board.
        let place = |cell: usize| {
            let (x, y) = ((cell % size) as u8, (cell / size) as u8);
            [(y, x), (x, y), (size as u8 + x - y, x), (x + y, x)]
        };
        let split = |index: usize| [index as u32 & SEEN, index as u32 >> REACH];
        let behind = |index| split(index).map(|bits| bits.reverse_bits() >> (32 - REACH));
        let half = |[own, obstacles]: [u32; 2]| half_code(own, obstacles);
        let mut reader = LineReader {
            places: (0..size * size).map(place).collect(),
            cells: bytemuck::zeroed_box(),
            size,
            on_board: [[0; LINES]; 4],
            halves: [from_fn(|i| half(behind(i))), from_fn(|i| half(split(i)))],
        };
        for (cell, place) in reader.places.iter().enumerate() {
            for (way, &(line, along)) in place.iter().enumerate() {
                reader.on_board[way][usize::from(line)] |= 1 << (usize::from(along) + REACH);
                reader.cells[way][usize::from(line)][usize::from(along)] = cell as u16;
            }
        }
        reader
    }

    /// The last of `stones` is the enemy's.
    #[inline(always)]
    pub fn read(&self, stones: &[Point], lines: &mut Lines) {
        let mut used = [[0_u64; 4]; 2];
        lines.stones = bytemuck::Zeroable::zeroed();
        for (age, at) in stones.iter().rev().enumerate() {
            let (view, cell) = (
                1 - age % 2,
                usize::from(at.y) * self.size + usize::from(at.x),
            );
            for (way, &(line, along)) in self.places[cell].iter().enumerate() {
                let line = usize::from(line) % LINES;
                lines.stones[view][way][line] |= 1 << (usize::from(along) + REACH);
                used[view][way] |= 1 << line;
            }
        }
        let map = &*ROW_MAP;
        lines.active = CellSet::default();
        for (view, used) in used.into_iter().enumerate() {
            lines.rows[view].clear();
            for (way, used) in used.into_iter().enumerate() {
                for line in bits(used) {
                    let masks = self.masks(lines, view, way, line);
                    for along in bits(in_sight(masks).into()) {
                        let cell = Cell(self.cells[way][line][along % 32]);
                        let row = map.row(self.code(masks, along)) + way / 2 * ROWS;
                        lines.rows[view].push((cell, row as u16));
                        lines.active.insert(cell);
                    }
                }
            }
        }
    }

    /// One view's code for one of a cell's lines.
    #[inline(always)]
    pub fn code_at(&self, lines: &Lines, view: usize, cell: Cell, way: usize) -> Code {
        let (line, along) = self.places[cell.index()][way];
        self.code(self.masks(lines, view, way, line.into()), along.into())
    }

    /// A line's own stones, and its obstacles.
    #[inline(always)]
    fn masks(&self, lines: &Lines, view: usize, way: usize, line: usize) -> [u32; 2] {
        let of = |masks: &Masks| masks[way][line % LINES];
        let obstacles = of(&lines.stones[1 - view]) | !of(&self.on_board);
        [of(&lines.stones[view]), obstacles]
    }

    #[inline(always)]
    fn code(&self, [own, obstacles]: [u32; 2], along: usize) -> Code {
        let half = |side: usize| {
            let bits = |mask: u32| (mask >> (along + side * (REACH + 1)) & SEEN) as usize;
            self.halves[side][bits(own) | bits(obstacles) << REACH]
        };
        Code::from_le_bytes([half(0), half(1)])
    }
}

/// A bit for each place on a line that is empty, and sees an own stone.
#[inline(always)]
fn in_sight([own, obstacles]: [u32; 2]) -> u32 {
    let empty = !(own | obstacles);
    let (mut ahead, mut behind, mut all) = (own, own, 0);
    for _ in 0..REACH {
        ahead = ahead << 1 & empty;
        behind = behind >> 1 & empty;
        all |= ahead | behind;
    }
    all >> REACH
}
