//! One league's parameters laid out for passes, and the gradient that passes add up.

use super::floats::add_scaled;
use super::floats::{Mix, Row};
use super::lines::LineReader;
use crate::engine::luffar::geometry::Geometry;
use crate::engine::luffar::network::parameters::{
    HIDDEN, LANES, LINK_REACH, POOL_SCALE, Parameters, ROWS, WIDTH,
};
use crate::engine::luffar::network::rows::{LinkMap, NO_LINK, ROW_MAP};
use crate::engine::luffar::network::tiling::Tiling;
use crate::engine::luffar::network::weights::seat;
use crate::engine::luffar::pattern::PATTERNS;
use crate::rules::Side;
use crate::rules::luffar::Rule;
use bytemuck::Zeroable;
use std::array::from_fn;

/// What passes need to know of a rule and a board.
pub(super) struct Layout {
    /// The seats of the colours that differ: one or two.
    pub seats: Vec<usize>,
    /// For each of them, each row's class.
    patterns: Vec<Vec<usize>>,
    pub links: Vec<LinkMap>,
    pub geometry: Box<Geometry>,
    pub tiling: Tiling,
    pub lines: LineReader,
}

impl Layout {
    pub fn new(rule: Rule, size: usize) -> Layout {
        let mut sides = vec![Side::First, Side::Second];
        sides.dedup_by_key(|side| seat(rule, *side));
        let geometry = Geometry::new(size, size);
        Layout {
            seats: sides.iter().map(|&side| seat(rule, side)).collect(),
            patterns: Vec::from_iter(sides.iter().map(|&side| ROW_MAP.patterns(rule, side))),
            links: Vec::from_iter(sides.iter().map(|&side| LinkMap::new(rule, side))),
            tiling: Tiling::new(&geometry),
            lines: LineReader::new(size),
            geometry,
        }
    }
}

const LINK_ROWS: usize = 4 * (NO_LINK + 1) * LINK_REACH;

/// The index into [`Tables::links`]. `slant` is 1 for a diagonal, and `gap` counts the cells between.
#[inline(always)]
pub(super) fn link_row(view: usize, slant: usize, class: usize, gap: usize) -> usize {
    ((2 * view + slant) * (NO_LINK + 1) + class) * LINK_REACH + gap
}

/// The arguments of [`link_row`] for every real link.
fn all_links() -> impl Iterator<Item = [usize; 4]> {
    (0..4 * PATTERNS * LINK_REACH).map(|n| [n % 2, n / 2 % 2, n / 4 % PATTERNS, n / 4 / PATTERNS])
}

/// One colour's tables, with the parts that their classes share added in; or slopes against those.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Tables {
    /// For straight lines, and then for diagonals.
    pub rows: [Row; 2 * ROWS],
    pub links: [Row; LINK_ROWS],
}

pub(super) struct Model<'a> {
    pub layout: &'a Layout,
    pub colours: Vec<&'a Parameters>,
    pub tables: Vec<Tables>,
    /// For each colour, the weights from each input of the fine policy to its units.
    pub fine_inputs: Vec<[[f32; HIDDEN]; WIDTH]>,
    pub mix: Mix,
    pub mix_backwards: Mix,
}

impl<'a> Model<'a> {
    pub fn new(layout: &'a Layout, seats: &'a [Parameters]) -> Model<'a> {
        let colours: Vec<_> = layout.seats.iter().map(|&seat| &seats[seat]).collect();
        let mut tables: Vec<Tables> = bytemuck::zeroed_vec(colours.len());
        for ((tables, own), patterns) in tables.iter_mut().zip(&colours).zip(&layout.patterns) {
            for (row, &pattern) in patterns.iter().enumerate().skip(1) {
                tables.rows[row] = Row(own.by_row[row]) + Row(own.by_pattern[pattern]);
                tables.rows[ROWS + row] = tables.rows[row] + Row(own.by_diagonal[pattern]);
            }
            for [view, slant, class, gap] in all_links() {
                tables.links[link_row(view, slant, class, gap)] =
                    Row(own.fine.by_link[view][slant][class][gap])
                        + Row(own.fine.by_class[view][class]);
            }
        }
        let mix = colours[0].mix;
        let transposed = mix.map(|matrix| from_fn(|to| from_fn(|from| matrix[from][to])));
        let side_by_side = |[plus, minus]: [[[f32; LANES]; LANES]; 2]| -> Mix {
            from_fn(|from| Row::of([plus[from], minus[from]]) * POOL_SCALE)
        };
        let fine_inputs =
            |own: &&Parameters| from_fn(|from| from_fn(|to| own.fine.units[to][from]));
        Model {
            layout,
            tables,
            fine_inputs: colours.iter().map(fine_inputs).collect(),
            mix: side_by_side(mix),
            mix_backwards: side_by_side(transposed),
            colours,
        }
    }
}

/// The loss's slopes against each colour's parameters.
pub(super) struct Gradient {
    pub colours: Vec<Parameters>,
    /// Against [`Model::tables`] and [`Model::mix`], until they are [settled](Gradient::settle).
    pub tables: Vec<Tables>,
    pub mix: Mix,
}

impl Default for Gradient {
    fn default() -> Gradient {
        Gradient {
            colours: bytemuck::zeroed_vec(2),
            tables: bytemuck::zeroed_vec(2),
            mix: Zeroable::zeroed(),
        }
    }
}

impl Gradient {
    pub fn clear(&mut self, layout: &Layout) {
        bytemuck::fill_zeroes(&mut self.colours[..layout.seats.len()]);
    }

    /// Takes the slopes to the parameters that the model's tables and mix were made of.
    pub fn settle(&mut self, layout: &Layout) {
        let colours = self.colours.iter_mut().zip(&mut self.tables);
        for ((own, tables), patterns) in colours.zip(&layout.patterns) {
            for (row, &pattern) in patterns.iter().enumerate().skip(1) {
                let diagonal = tables.rows[ROWS + row];
                let both = tables.rows[row] + diagonal;
                own.by_row[row] = both.0;
                both.add_to(&mut own.by_pattern[pattern]);
                diagonal.add_to(&mut own.by_diagonal[pattern]);
            }
            for [view, slant, class, gap] in all_links() {
                let slopes = tables.links[link_row(view, slant, class, gap)];
                own.fine.by_link[view][slant][class][gap] = slopes.0;
                slopes.add_to(&mut own.fine.by_class[view][class]);
            }
            bytemuck::write_zeroes(tables);
        }
        for (from, slopes) in self.mix.iter_mut().enumerate() {
            for (matrix, slopes) in self.colours[0].mix.iter_mut().zip(slopes.views()) {
                add_scaled(&mut matrix[from], slopes, POOL_SCALE);
            }
            *slopes = Row::ZERO;
        }
    }

    pub fn add(&mut self, other: &Gradient, layout: &Layout) {
        for colour in 0..layout.seats.len() {
            add_scaled(
                self.colours[colour].flat_mut(),
                other.colours[colour].flat(),
                1.0,
            );
        }
    }
}
