//! The fine policy.

use super::super::floats::Row;
use super::super::model::{Gradient, link_row};
use super::policy::COARSE_SHARE;
use super::{Pass, Scratch};
use crate::engine::luffar::cells::{CELLS, Cell};
use crate::engine::luffar::network::parameters::{LINK_REACH, POOL_SCALE};
use crate::engine::luffar::network::rows::{LINKS, NO_LINK, bit_of_link};
use crate::engine::luffar::network::{POINTS_PER_NAT, ScoredMove, Shortlist};
use bytemuck::Zeroable;

/// Taken from the shortlist's gap, in turn. Were it always full, nothing would keep the fine logits
/// level with the coarse ones, which they meet in the search's shorter lists.
const NARROWINGS: [i32; 4] = [0, 160, 64, 112];

#[derive(Clone, Copy, Zeroable)]
struct Link {
    far: u16,
    /// Its row in each view.
    rows: [u16; 2],
}

/// What was computed for one move.
#[derive(Clone, Copy, Zeroable)]
struct Refined {
    inputs: Row,
    units: Row,
    links: [Link; 4 * LINKS],
    link_count: usize,
}

pub(super) struct Shortlisted {
    scored: Vec<ScoredMove>,
    /// The moves' places among the candidates.
    places: Box<[u16; CELLS]>,
    count: usize,
    moves: Box<[Refined; Shortlist::FULL.most]>,
    /// The weights from their units.
    output: Row,
}

impl Default for Shortlisted {
    fn default() -> Shortlisted {
        Shortlisted {
            scored: Vec::new(),
            places: bytemuck::zeroed_box(),
            count: 0,
            moves: bytemuck::zeroed_box(),
            output: Row::ZERO,
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    pub(super) fn fine_policy(&mut self) {
        let (own, context, colour) = (self.views()[0], self.context(), self.colours()[0]);
        let Scratch {
            layers,
            moves,
            shortlist,
            ..
        } = self.scratch;
        let scored = |&logit: &f32| ScoredMove::new(Cell(0), (logit * POINTS_PER_NAT) as i32);
        shortlist.scored.clear();
        shortlist.scored.extend(moves.coarse.iter().map(scored));
        let turn = self.sample.stones().len() / 2;
        let narrowed = Shortlist {
            gap: Shortlist::FULL.gap - NARROWINGS[turn % NARROWINGS.len()],
            ..Shortlist::FULL
        };
        shortlist.count = narrowed.choose(&shortlist.scored, &mut shortlist.places);
        let guide = layers.hidden.times(&own.fine.output_by_hidden);
        shortlist.output = Row(own.fine.output[context]) + guide * POOL_SCALE;
        moves.fine.clone_from(&moves.coarse);
        for rank in 0..shortlist.count {
            let place = usize::from(self.scratch.shortlist.places[rank]);
            let cell = self.scratch.moves.cells[place];
            self.find_links(cell, rank);
            let (scratch, mut inputs) = (&mut *self.scratch, Row::ZERO);
            let (layers, refined) = (&*scratch.layers, &mut scratch.shortlist.moves[rank]);
            let features = layers.cells[cell.index()];
            inputs += features * Row(own.fine.by_place[0]);
            inputs += features.swapped() * Row(own.fine.by_place[1]);
            inputs +=
                layers.around[self.model.layout.tiling.tile(cell)] * Row(own.fine.by_place[2]);
            let table = &self.model.tables[colour].links;
            for link in &refined.links[..refined.link_count] {
                let weights = table[usize::from(link.rows[0])] + table[usize::from(link.rows[1])];
                inputs += layers.cells[Cell(link.far).index()] * weights;
            }
            refined.inputs = inputs;
            let sums = refined.inputs.times(&self.model.fine_inputs[colour]);
            refined.units = (sums + Row(own.fine.unit_bias)).clipped(f32::INFINITY);
            scratch.moves.fine[place] +=
                refined.units.dot(scratch.shortlist.output) + own.fine_bias[context];
        }
    }

    #[inline(always)]
    fn find_links(&mut self, cell: Cell, rank: usize) {
        let (layout, colours, scratch) = (self.model.layout, self.colours(), &mut *self.scratch);
        let (refined, mut count) = (&mut scratch.shortlist.moves[rank], 0);
        for line in 0..4 {
            let code = |view: usize| layout.lines.code_at(&scratch.lines, view, cell, line);
            let own = layout.links[colours[0]].links(code(0));
            let enemy = layout.links[colours[1]].links(code(1));
            for link in 0..LINKS {
                let classes = [own.class(link), enemy.class(link)];
                let row = |view| link_row(view, line / 2, classes[view], link % LINK_REACH) as u16;
                refined.links[count % (4 * LINKS)] = Link {
                    far: layout.geometry.seen(cell, 16 * line + bit_of_link(link)).0,
                    rows: [row(0), row(1)],
                };
                count += usize::from(classes[0].min(classes[1]) != NO_LINK);
            }
        }
        refined.link_count = count;
    }

    /// Adds to the slopes of the cells and of `around`, and returns those of the hidden units.
    #[inline(always)]
    pub(super) fn fine_backwards(&mut self, gradient: &mut Gradient, weight: f32) -> Row {
        let (own, context, colour) = (&self.views()[0].fine, self.context(), self.colours()[0]);
        let (table, link_slopes) = (
            &self.model.tables[colour].links,
            &mut gradient.tables[colour].links,
        );
        let Scratch {
            layers,
            moves,
            shortlist,
            ..
        } = self.scratch;
        let (slopes, mut output) = (&mut gradient.colours[colour], Row::ZERO);
        let places = shortlist.places[..shortlist.count].iter();
        for (&place, refined) in places.zip(&*shortlist.moves) {
            let cell = moves.cells[usize::from(place)];
            let slope = weight * (1.0 - COARSE_SHARE) * moves.fine_slopes[usize::from(place)];
            slopes.fine_bias[context] += slope;
            output += refined.units * slope;
            let units = (shortlist.output * slope).through(refined.units, f32::INFINITY);
            units.add_to(&mut slopes.fine.unit_bias);
            let mut inputs = Row::ZERO;
            for unit in units.live() {
                (refined.inputs * units.0[unit]).add_to(&mut slopes.fine.units[unit]);
                inputs += Row(own.units[unit]) * units.0[unit];
            }
            let (features, tile) = (
                layers.cells[cell.index()],
                self.model.layout.tiling.tile(cell),
            );
            (inputs * features).add_to(&mut slopes.fine.by_place[0]);
            (inputs * features.swapped()).add_to(&mut slopes.fine.by_place[1]);
            (inputs * layers.around[tile]).add_to(&mut slopes.fine.by_place[2]);
            layers.cell_slopes[cell.index()] +=
                inputs * Row(own.by_place[0]) + (inputs * Row(own.by_place[1])).swapped();
            layers.around_slopes[tile] += inputs * Row(own.by_place[2]);
            for link in &refined.links[..refined.link_count] {
                let (far, rows) = (Cell(link.far).index(), link.rows.map(usize::from));
                let by_weight = inputs * layers.cells[far];
                link_slopes[rows[0]] += by_weight;
                link_slopes[rows[1]] += by_weight;
                layers.cell_slopes[far] += inputs * (table[rows[0]] + table[rows[1]]);
            }
        }
        output.add_to(&mut slopes.fine.output[context]);
        let (matrix, guide) = (&own.output_by_hidden, output * POOL_SCALE);
        layers
            .hidden
            .times_backwards(matrix, &mut slopes.fine.output_by_hidden, guide)
    }
}
