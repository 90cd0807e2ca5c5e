//! The network's shape, and its parameters as floats.

use super::super::board::Board;
use super::super::cells::Cell;
use super::super::geometry::Geometry;
use super::super::pattern::PATTERNS;
use super::super::threat::Threat;
use crate::rules::luffar::Point;
use bytemuck::{Pod, Zeroable};

/// A cell or a region has this many features from each colour's view.
pub(crate) use super::super::simd::LANES;
/// Both views.
pub(crate) const WIDTH: usize = 2 * LANES;
pub(crate) const HIDDEN: usize = 64;
/// Row 0, for lines without an own stone, and one for each other code up to reflection.
pub(crate) const ROWS: usize = 1996;
/// A cell's features are clipped to the range from 0 to this.
pub(crate) const CELL_CEILING: f32 = 2.0;
/// A region's likewise.
pub(crate) const REGION_CEILING: f32 = 6.0;
/// Each layer that takes sums of many features, or hidden units, first multiplies them by this.
pub(crate) const POOL_SCALE: f32 = 0.125;
/// Offsets from a recent move, or from the edges, are told apart up to this distance.
const FARTHEST: usize = 6;
pub(crate) const OFFSETS: usize = (FARTHEST + 1) * (FARTHEST + 1);
pub(crate) const SITUATIONS: usize = 16;
/// The longest link: cells further apart cannot share a five.
pub(crate) const LINK_REACH: usize = 4;

/// The parameters of one colour under one rule. The weights file holds them in this order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Parameters {
    /// What a line of this colour adds to its cell: first to this colour's view, then to the other's.
    pub by_row: [[f32; WIDTH]; ROWS],
    /// The same, shared by all lines of a class. Rare lines learn from common ones through this.
    pub by_pattern: [[f32; WIDTH]; PATTERNS],
    /// What a line of each class adds besides, if it is a diagonal.
    pub by_diagonal: [[f32; WIDTH]; PATTERNS],
    /// By the cell's [`edge_class`]. Never positive, so a cell far from all stones has no features
    /// on a board of any size.
    pub bias: [[f32; LANES]; OFFSETS],
    /// From the sum of a tile's two views, and from their difference. The sum and the difference
    /// of the results are the two views again, so one product serves both. Black's are used.
    pub mix: [[[f32; LANES]; LANES]; 2],
    /// Never positive either.
    pub region_bias: [f32; LANES],
    /// This and the rest apply when the colour is to move, and its view comes first. The inputs
    /// are the sum of all cells, and the sum of all regions.
    pub hidden: [[[f32; HIDDEN]; WIDTH]; 2],
    pub hidden_bias: [f32; HIDDEN],
    /// Added to that bias, by the [`situation`].
    pub by_situation: [[f32; HIDDEN]; SITUATIONS],
    /// A second layer on the hidden one.
    pub upper: [[f32; HIDDEN]; HIDDEN],
    pub upper_bias: [f32; HIDDEN],
    /// The value's logit, from the hidden layer and from the upper one.
    pub value: [[f32; HIDDEN]; 2],
    /// How far a search is expected to move that logit, from the upper layer.
    pub uncertainty: [f32; HIDDEN],
    /// A move's coarse logit from its cell's features: in a quiet position, and under a threat.
    pub policy: [[f32; WIDTH]; 2],
    /// What each hidden unit adds to those weights.
    pub policy_by_hidden: [[f32; WIDTH]; HIDDEN],
    /// What the regions around the cell add to them, lane by lane.
    pub policy_by_region: [[f32; WIDTH]; 2],
    pub fine: Fine,
    /// Added to the logit, by the offset from the last move and from the one before.
    pub nearness: [[[f32; OFFSETS]; 2]; 2],
    /// Added to a fine logit: in a quiet position, and under a threat.
    pub fine_bias: [f32; 2],
    pub value_bias: f32,
    pub uncertainty_bias: f32,
    /// Fills the last cache line.
    spare: [f32; 8],
}

/// The fine policy, which corrects the logits of the likeliest moves. Its inputs are weighted sums,
/// lane by lane, of the features around a move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fine {
    /// For the far cell of a link: by view, straight or diagonal, the link's class and its length.
    pub by_link: [[[[[f32; WIDTH]; LINK_REACH]; PATTERNS]; 2]; 2],
    /// The same, shared by all links of a view and class.
    pub by_class: [[[f32; WIDTH]; PATTERNS]; 2],
    /// For the move's own cell, that with its views swapped, and the regions around it.
    pub by_place: [[f32; WIDTH]; 3],
    /// For each unit, its weights from the inputs.
    pub units: [[f32; WIDTH]; HIDDEN],
    pub unit_bias: [f32; HIDDEN],
    /// The correction, from the units: in a quiet position, and under a threat.
    pub output: [[f32; HIDDEN]; 2],
    /// What each hidden unit of the whole position adds to those weights.
    pub output_by_hidden: [[f32; HIDDEN]; HIDDEN],
}

impl Parameters {
    pub fn flat(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn flat_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

#[inline(always)]
fn class_of(distances: [usize; 2]) -> usize {
    let [dx, dy] = distances.map(|distance| distance.min(FARTHEST));
    dx.min(dy) * (FARTHEST + 1) + dx.max(dy)
}

/// The index into [`Parameters::nearness`].
#[inline(always)]
pub(crate) fn offset_class(a: Point, b: Point) -> usize {
    class_of([a.x.abs_diff(b.x).into(), a.y.abs_diff(b.y).into()])
}

/// The index into [`Parameters::bias`].
#[inline(always)]
pub(crate) fn edge_class(geometry: &Geometry, cell: Cell) -> usize {
    let point = geometry.point(cell);
    let inside = |at: u8, side: usize| usize::from(at).min(side - 1 - usize::from(at));
    class_of([
        inside(point.x, geometry.width),
        inside(point.y, geometry.height),
    ])
}

/// The index into [`Parameters::by_situation`]: which kinds of threat are on the board.
#[inline(always)]
pub(crate) fn situation(board: &Board) -> usize {
    let (mover, enemy) = (board.mover(), !board.mover());
    let bit = |side, [a, b]: [Threat; 2]| usize::from(board.has(side, a) | board.has(side, b));
    bit(enemy, [Threat::WinningFour, Threat::FourThree])
        | bit(mover, [Threat::SupportedFour, Threat::FourThree]) << 1
        | bit(enemy, [Threat::SupportedFour, Threat::FourThree]) << 2
        | usize::from(board.has(enemy, Threat::DoubleThree)) << 3
}
