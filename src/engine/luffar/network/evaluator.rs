//! Keeps the network's cells and tiles in step with a board.
//!
//! A move writes new versions of those that it changes, so nothing needs undoing.

use super::super::board::{Board, CELLS_IN_SIGHT, MAX_EVALUATED, Pair};
use super::super::cells::{CELLS, Cell, bits};
use super::super::geometry::lane_of_bit;
use super::super::simd::{Kernel, Vector};
use super::lanes::{Views, multiply_two, narrowed};
use super::parameters::edge_class;
use super::rows::{ROW_MAP, Rows};
use super::tiling::{TILES, Tiling};
use super::value::Summary;
use super::{CELL_MAX, MATRIX_SHIFT, Network, ROW_SLOTS, RowTables};
use bytemuck::Zeroable;
use std::sync::Arc;

const CELL_VERSIONS: usize = (CELLS + MAX_EVALUATED * CELLS_IN_SIGHT).next_power_of_two();
/// A move's lines stay within five tiles by five.
const TILES_IN_SIGHT: usize = 25;
const TILE_VERSIONS: usize = (TILES + MAX_EVALUATED * TILES_IN_SIGHT).next_power_of_two();

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Tile {
    /// Of the clipped features of its empty cells.
    sum: Views,
    /// What it adds to its regions.
    pub mixed: Views,
}

/// The versions that hold at one height of the board.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Level {
    /// The clipped features of all empty cells, summed.
    pub pool: Views,
    cells: [u16; CELLS],
    tiles: [u16; TILES],
}

impl Level {
    #[inline(always)]
    pub fn cell<'a>(&self, versions: &'a [Views; CELL_VERSIONS], cell: Cell) -> &'a Views {
        &versions[usize::from(self.cells[cell.index()]) % CELL_VERSIONS]
    }

    #[inline(always)]
    pub fn tile<'a>(&self, versions: &'a [Tile; TILE_VERSIONS], tile: usize) -> &'a Tile {
        &versions[usize::from(self.tiles[tile % TILES]) % TILE_VERSIONS]
    }
}

pub(crate) struct Evaluator {
    pub(super) network: Arc<Network>,
    pub(super) tiling: Tiling,
    /// Unclipped features.
    pub(super) cells: Box<[Views; CELL_VERSIONS]>,
    pub(super) tiles: Box<[Tile; TILE_VERSIONS]>,
    pub(super) levels: Box<[Level; MAX_EVALUATED]>,
    pub(super) summary: Box<Summary>,
    /// Room for a shortlist.
    pub(super) places: Box<[u16; CELLS]>,
    /// What the move being applied does to each tile's sum. Otherwise zero.
    changes: Box<[Views; TILES]>,
    /// The levels are right up to this height. Moves above it are applied only when needed, so
    /// forced sequences cost nothing.
    height: usize,
}

/// Looks up what a line adds to its cell.
struct Lines<'a> {
    map: &'a Rows,
    rows: [&'a RowTables; 2],
}

impl<'a> Lines<'a> {
    #[inline(always)]
    fn new(network: &'a Network) -> Self {
        let rows = [&network.rows[0], &network.rows[network.rows.len() - 1]];
        Lines {
            map: &ROW_MAP,
            rows,
        }
    }

    #[inline(always)]
    fn sum(&self, line: usize, &[first, second]: &Pair) -> Views {
        let row =
            |colour: usize, code| &self.rows[colour][line / 2 % 2][self.map.row(code) % ROW_SLOTS];
        let second = row(1, second);
        row(0, first).plus(&Views([second.0[1], second.0[0]]))
    }
}

impl Evaluator {
    /// For boards of the rule and size of this one.
    pub fn new(network: Arc<Network>, board: &Board) -> Self {
        Evaluator {
            network,
            tiling: Tiling::new(&board.geometry),
            cells: bytemuck::zeroed_box(),
            tiles: bytemuck::zeroed_box(),
            levels: bytemuck::zeroed_box(),
            summary: bytemuck::zeroed_box(),
            places: bytemuck::zeroed_box(),
            changes: bytemuck::zeroed_box(),
            height: 0,
        }
    }

    /// Starts afresh from a board that has just been set up.
    pub fn reset(&mut self, board: &Board) {
        board.simd.run(Reset(self, board));
    }

    /// Must follow each undo of a move that may have been evaluated.
    #[inline(always)]
    pub fn rewind(&mut self, board: &Board) {
        self.height = self.height.min(board.height);
    }

    #[inline(always)]
    pub(super) fn catch_up<V: Vector>(&mut self, board: &Board) {
        for height in self.height + 1..=board.height {
            self.levels.copy_within(height - 1..height, height);
            let touched = self.update_cells(board, height);
            let (low, high) = (bits(touched as u64), bits((touched >> 64) as u64));
            let tiles = low.chain(high.map(|tile| tile + 64));
            for (version, tile) in (TILES + height * TILES_IN_SIGHT..).zip(tiles) {
                self.update_tile::<V>(height, tile % TILES, version % TILE_VERSIONS);
            }
        }
        self.height = board.height;
    }

    /// Applies the move that led to `height`, and returns a bit for each tile that it touched.
    #[inline(always)]
    fn update_cells(&mut self, board: &Board, height: usize) -> u128 {
        let (lines, level) = (Lines::new(&self.network), &mut self.levels[height]);
        let placed = board.frames[height].recent[0].unwrap_or_default();
        let tile = self.tiling.tile(placed);
        self.changes[tile] = Views::ZERO.minus(&level.cell(&self.cells, placed).clipped(CELL_MAX));
        let (change, mut touched) = (&board.changes[height], 1 << tile);
        for (version, bit) in (CELLS + height * CELLS_IN_SIGHT..).zip(bits(change.seen)) {
            let (cell, line, lane) = (board.geometry.seen(placed, bit), bit / 16, lane_of_bit(bit));
            let before = *level.cell(&self.cells, cell);
            let after = before
                .minus(&lines.sum(line, &change.before[line][lane]))
                .plus(&lines.sum(line, &change.after[line][lane]));
            self.cells[version % CELL_VERSIONS] = after;
            level.cells[cell.index()] = version as u16;
            let gain = after.clipped(CELL_MAX).minus(&before.clipped(CELL_MAX));
            let tile = self.tiling.tile(cell);
            self.changes[tile] = self.changes[tile].plus(&gain);
            touched |= 1 << tile;
        }
        touched
    }

    /// Takes a tile's change into a new version of it.
    #[inline(always)]
    fn update_tile<V: Vector>(&mut self, height: usize, tile: usize, version: usize) {
        let level = &mut self.levels[height];
        let change = std::mem::replace(&mut self.changes[tile], Views::ZERO);
        level.pool = level.pool.plus(&change);
        let sum = level.tile(&self.tiles, tile).sum.plus(&change);
        let Views([plus, minus]) = &sum.crossed();
        let half = bytemuck::cast([1 << (MATRIX_SHIFT - 1); 64]);
        let products = multiply_two::<V>(half, &self.network.mix, [plus, minus]);
        let mixed = narrowed(&products, |sum| (sum >> MATRIX_SHIFT) as i16).crossed();
        self.tiles[version] = Tile { sum, mixed };
        level.tiles[tile] = version as u16;
    }
}

struct Reset<'a>(&'a mut Evaluator, &'a Board);

impl Kernel for Reset<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Reset(evaluator, board) = self;
        let lines = Lines::new(&evaluator.network);
        // Tile version 0 is never written, and so stands for the border.
        evaluator.levels[0] = Level::zeroed();
        for cell in board.empty().iter() {
            let mut features = evaluator.network.bias[edge_class(&board.geometry, cell)];
            for line in 0..4 {
                features = features.plus(&lines.sum(line, board.codes(cell, line)));
            }
            evaluator.cells[cell.index()] = features;
            evaluator.levels[0].cells[cell.index()] = cell.0;
            let change = &mut evaluator.changes[evaluator.tiling.tile(cell)];
            *change = change.plus(&features.clipped(CELL_MAX));
        }
        for tile in evaluator.tiling.tiles() {
            evaluator.update_tile::<V>(0, tile, tile);
        }
        evaluator.height = 0;
        evaluator.summary.key = !board.key();
    }
}
