//! The network in floating point, forwards and backwards, for one position.

mod fine;
mod policy;
mod trunk;
mod value;

use super::floats::Row;
use super::lines::Lines;
use super::model::{Gradient, Model};
use super::samples::Sample;
use crate::engine::luffar::cells::{CELLS, Cell};
use crate::engine::luffar::network::parameters::{HIDDEN, Parameters, WIDTH};
use crate::engine::luffar::network::tiling::TILES;
use crate::engine::luffar::simd::{Kernel, Vector};
use bytemuck::Zeroable;

#[cfg(test)]
pub(super) use policy::COARSE_SHARE;

/// Sums over positions.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Totals {
    pub positions: f64,
    /// Cross-entropy of the value.
    pub value: f64,
    pub moves: f64,
    /// Cross-entropy of the policy, with its fine scores and without them.
    pub policy: f64,
    pub coarse: f64,
    /// How often the likeliest move was the search's choice.
    pub hits: f64,
    /// Half the squared error of the uncertainty.
    pub uncertainty: f64,
}

/// The weights of the other losses, against 1 for the value's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Emphasis {
    pub policy: f32,
    pub uncertainty: f32,
}

/// The layers' outputs, and the loss's slopes against them. Between passes, `cells` and `mixed`
/// hold zeros, so that a pass need touch only what lies near the stones.
#[derive(Zeroable)]
struct Layers {
    cells: [Row; CELLS],
    cell_slopes: [Row; CELLS],
    /// Each tile's sum, crossed.
    tiles: [Row; TILES],
    mixed: [Row; TILES],
    regions: [Row; TILES],
    region_slopes: [Row; TILES],
    tile_slopes: [Row; TILES],
    /// For each tile, the sum of its regions, and the coarse policy's weights.
    around: [Row; TILES],
    around_slopes: [Row; TILES],
    policies: [Row; TILES],
    pools: [Row; 2],
    hidden: Row,
    upper: Row,
}

/// What a thread keeps between passes.
pub(super) struct Scratch {
    layers: Box<Layers>,
    lines: Lines,
    /// The cells with features, the tiles that have those or candidates, and their regions.
    cells: Vec<Cell>,
    tiles: Vec<usize>,
    regions: Vec<usize>,
    moves: policy::Moves,
    shortlist: fine::Shortlisted,
    pub totals: Totals,
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch {
            layers: bytemuck::zeroed_box(),
            lines: Lines::default(),
            cells: Vec::new(),
            tiles: Vec::new(),
            regions: Vec::new(),
            moves: Default::default(),
            shortlist: Default::default(),
            totals: Totals::default(),
        }
    }
}

impl Scratch {
    /// The hidden layer's inputs and outputs in the last pass.
    pub fn hidden_layer(&self) -> ([f32; 2 * WIDTH], [f32; HIDDEN]) {
        (bytemuck::cast(self.layers.pools), self.layers.hidden.0)
    }

    /// Each candidate's coarse logit and its fine one, in the last pass that had moves to learn.
    #[cfg(test)]
    pub fn logits(&self) -> [&[f32]; 2] {
        [&self.moves.coarse, &self.moves.fine]
    }
}

pub(super) struct Pass<'a> {
    pub model: &'a Model<'a>,
    pub sample: &'a Sample,
    pub scratch: &'a mut Scratch,
    /// Where to add the gradient.
    pub learn: Option<(&'a mut Gradient, Emphasis)>,
}

impl Kernel for Pass<'_> {
    /// The value's logit, and its uncertainty.
    type Output = [f32; 2];

    #[inline(always)]
    fn run<V: Vector>(mut self) -> [f32; 2] {
        self.cells();
        self.regions();
        let (outputs, [value_slope, uncertainty_slope]) = self.value();
        let teaches_moves = self.sample.teaches_moves();
        if teaches_moves {
            self.coarse_policy();
            self.fine_policy();
            self.policy_loss();
        }
        if let Some((gradient, emphasis)) = self.learn.take() {
            self.clear_slopes();
            let mut hidden_slopes = Row::ZERO;
            if teaches_moves {
                let weight = emphasis.policy * self.sample.trust;
                hidden_slopes += self.fine_backwards(gradient, weight);
                hidden_slopes += self.coarse_backwards(gradient, weight);
            }
            let slopes = [value_slope, emphasis.uncertainty * uncertainty_slope];
            let pool_slopes = self.value_backwards(gradient, slopes, hidden_slopes);
            self.regions_backwards(gradient, pool_slopes);
            self.cells_backwards(gradient);
        }
        self.clear_trunk();
        outputs
    }
}

impl<'a> Pass<'a> {
    /// Where the model has the mover's colour, and the enemy's.
    #[inline(always)]
    fn colours(&self) -> [usize; 2] {
        // There are one or two.
        let (ply, last) = (self.sample.stones().len(), self.model.colours.len() - 1);
        [ply & last, !ply & last]
    }

    #[inline(always)]
    fn views(&self) -> [&'a Parameters; 2] {
        let [own, enemy] = self.colours();
        [self.model.colours[own], self.model.colours[enemy]]
    }

    #[inline(always)]
    fn context(&self) -> usize {
        self.sample.threatened.into()
    }
}
