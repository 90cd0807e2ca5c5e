//! Cells, tiles and regions.

use super::super::floats::{Row, add_scaled};
use super::super::model::Gradient;
use super::{Pass, Scratch};
use crate::engine::luffar::cells::{CellSet, bits};
use crate::engine::luffar::network::parameters::{
    CELL_CEILING, LANES, POOL_SCALE, REGION_CEILING, edge_class,
};

#[inline(always)]
fn list(set: u128, into: &mut Vec<usize>) {
    into.clear();
    into.extend(bits(set as u64));
    into.extend(bits((set >> 64) as u64).map(|bit| bit + 64));
}

impl Pass<'_> {
    #[inline(always)]
    pub(super) fn cells(&mut self) {
        let (layout, [own, enemy], colours) = (self.model.layout, self.views(), self.colours());
        let scratch = &mut *self.scratch;
        layout.lines.read(self.sample.stones(), &mut scratch.lines);
        let (layers, mut tiles, mut regions) = (&mut *scratch.layers, 0_u128, 0_u128);
        scratch.cells.clear();
        for cell in scratch.lines.active.iter() {
            let class = edge_class(&layout.geometry, cell);
            layers.cells[cell.index()] = Row::of([own.bias[class], enemy.bias[class]]);
            scratch.cells.push(cell);
            tiles |= 1 << layout.tiling.tile(cell);
        }
        let candidates = match self.sample.teaches_moves() {
            true => self.sample.candidates,
            false => CellSet::default(),
        };
        for cell in (candidates - scratch.lines.active).iter() {
            tiles |= 1 << layout.tiling.tile(cell);
        }
        list(tiles, &mut scratch.tiles);
        for &tile in &scratch.tiles {
            layers.tiles[tile] = Row::ZERO;
            for region in layout.tiling.regions_of(tile) {
                regions |= 1 << region;
            }
        }
        list(regions, &mut scratch.regions);
        let rows = &self.model.tables[colours[0]].rows;
        for &(cell, row) in &scratch.lines.rows[0] {
            layers.cells[cell.index()] += rows[usize::from(row)];
        }
        let rows = &self.model.tables[colours[1]].rows;
        for &(cell, row) in &scratch.lines.rows[1] {
            layers.cells[cell.index()] += rows[usize::from(row)].swapped();
        }
        for &cell in &scratch.cells {
            let features = layers.cells[cell.index()].clipped(CELL_CEILING);
            layers.cells[cell.index()] = features;
            layers.tiles[layout.tiling.tile(cell)] += features;
        }
    }

    #[inline(always)]
    pub(super) fn regions(&mut self) {
        let [own, enemy] = self.views();
        let bias = Row::of([own.region_bias, enemy.region_bias]);
        let (tiling, scratch) = (&self.model.layout.tiling, &mut *self.scratch);
        let (layers, mut pools) = (&mut *scratch.layers, [Row::ZERO; 2]);
        for &tile in &scratch.tiles {
            pools[0] += layers.tiles[tile];
            layers.tiles[tile] = layers.tiles[tile].crossed();
            layers.mixed[tile] = layers.tiles[tile].mixed(&self.model.mix).crossed();
        }
        for &region in &scratch.regions {
            let mut sum = bias;
            for tile in tiling.tiles_of(region) {
                sum += layers.mixed[tile];
            }
            layers.regions[region] = sum.clipped(REGION_CEILING);
            pools[1] += layers.regions[region];
        }
        layers.pools = [pools[0] * POOL_SCALE, pools[1] * POOL_SCALE];
    }

    #[inline(always)]
    pub(super) fn clear_slopes(&mut self) {
        let scratch = &mut *self.scratch;
        for &region in &scratch.regions {
            scratch.layers.region_slopes[region] = Row::ZERO;
        }
        if self.sample.teaches_moves() {
            for &cell in &scratch.cells {
                scratch.layers.cell_slopes[cell.index()] = Row::ZERO;
            }
            for &tile in &scratch.tiles {
                scratch.layers.tile_slopes[tile] = Row::ZERO;
                scratch.layers.around_slopes[tile] = Row::ZERO;
            }
        }
    }

    #[inline(always)]
    pub(super) fn clear_trunk(&mut self) {
        let scratch = &mut *self.scratch;
        for &cell in &scratch.cells {
            scratch.layers.cells[cell.index()] = Row::ZERO;
        }
        for &tile in &scratch.tiles {
            scratch.layers.mixed[tile] = Row::ZERO;
        }
    }

    /// Leaves the slope against each tile's sum.
    #[inline(always)]
    pub(super) fn regions_backwards(&mut self, gradient: &mut Gradient, pool_slopes: [Row; 2]) {
        let (colours, tiling) = (self.colours(), &self.model.layout.tiling);
        let Scratch {
            layers,
            tiles,
            regions,
            ..
        } = self.scratch;
        let mut bias = Row::ZERO;
        for &region in &*regions {
            let slope = layers.region_slopes[region] + pool_slopes[1];
            layers.region_slopes[region] = slope.through(layers.regions[region], REGION_CEILING);
            bias += layers.region_slopes[region];
        }
        for (colour, slopes) in colours.into_iter().zip(bias.views()) {
            add_scaled(&mut gradient.colours[colour].region_bias, slopes, 1.0);
        }
        for &tile in &*tiles {
            let mut slope = Row::ZERO;
            for region in tiling.regions_of(tile) {
                slope += layers.region_slopes[region];
            }
            layers.tile_slopes[tile] = slope.crossed();
        }
        // Four lanes at a time share the loads, and hide each other's latency.
        for first in (0..LANES).step_by(4) {
            let mut sums = [Row::ZERO; 4];
            for &tile in &*tiles {
                let (slope, inputs) = (layers.tile_slopes[tile], &layers.tiles[tile]);
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum += slope * inputs.spread(first + lane);
                }
            }
            for (lane, sum) in sums.into_iter().enumerate() {
                gradient.mix[first + lane] += sum;
            }
        }
        for &tile in &*tiles {
            let slope = layers.tile_slopes[tile].mixed(&self.model.mix_backwards);
            layers.tile_slopes[tile] = slope.crossed() + pool_slopes[0];
        }
    }

    #[inline(always)]
    pub(super) fn cells_backwards(&mut self, gradient: &mut Gradient) {
        let (layout, colours, scratch) = (self.model.layout, self.colours(), &mut *self.scratch);
        let layers = &mut *scratch.layers;
        for &cell in &scratch.cells {
            let mut slope = layers.tile_slopes[layout.tiling.tile(cell)];
            if self.sample.teaches_moves() {
                slope += layers.cell_slopes[cell.index()];
            }
            let slope = slope.through(layers.cells[cell.index()], CELL_CEILING);
            layers.cell_slopes[cell.index()] = slope;
            let class = edge_class(&layout.geometry, cell);
            for (colour, slopes) in colours.into_iter().zip(slope.views()) {
                add_scaled(&mut gradient.colours[colour].bias[class], slopes, 1.0);
            }
        }
        let rows = &mut gradient.tables[colours[0]].rows;
        for &(cell, row) in &scratch.lines.rows[0] {
            rows[usize::from(row)] += layers.cell_slopes[cell.index()];
        }
        let rows = &mut gradient.tables[colours[1]].rows;
        for &(cell, row) in &scratch.lines.rows[1] {
            rows[usize::from(row)] += layers.cell_slopes[cell.index()].swapped();
        }
    }
}
