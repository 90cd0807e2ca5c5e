//! The fine policy, which corrects the scores of the likeliest moves.
//!
//! A move is good for what it prepares: the stone that follows it, or the block that it forces.
//! So this reads the features of every cell that the move is [linked](super::rows::Links) to.

use super::super::board::Board;
use super::super::cells::{CELLS, Cell};
use super::super::pattern::PATTERNS;
use super::super::simd::{Kernel, Vector};
use super::coarse::{AROUND_SHIFT, Guide, POLICY_ONE};
use super::lanes::{Layer, Views, Wide, wide};
use super::parameters::{LINK_REACH, POOL_SCALE, Parameters};
use super::rows::{LINKS, NO_LINK, bit_of_link};
use super::value::activated;
use super::{
    CELL_MAX, Evaluator, FEATURE_ONE, HIDDEN_ONE, POINTS_PER_NAT, SUM_ONE, ScoredMove, of_side,
};
use crate::rules::Side;

/// A cell's features are shifted up by this, before they are scaled.
const CELL_SHIFT: u32 = 6;
const _: () = assert!((1 << AROUND_SHIFT) as f32 == POOL_SCALE * (1 << CELL_SHIFT) as f32);
const INPUT_ONE: f32 = 512.0;
const WEIGHT_ONE: f32 = INPUT_ONE / FEATURE_ONE * (1 << (15 - CELL_SHIFT)) as f32;
const OUTPUT_SHIFT: u32 = ((HIDDEN_ONE * POLICY_ONE / POINTS_PER_NAT) as u32).ilog2();
/// The step by which a shortlist's gap is narrowed, while it has too many moves.
const NARROWING: i32 = 16;

/// Which moves get a fine score.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shortlist {
    /// How far below the best coarse score they may lie.
    pub gap: i32,
    pub most: usize,
}

impl Shortlist {
    /// The longest that the fine policy is fitted on.
    pub const FULL: Shortlist = Shortlist { gap: 288, most: 16 };

    /// Lists the chosen moves by their places in `moves`, and returns their number.
    #[inline(always)]
    pub fn choose(self, moves: &[ScoredMove], places: &mut [u16; CELLS]) -> usize {
        let top = moves.iter().fold(i32::MIN, |top, scored| top.max(scored.0));
        let mut floor = ScoredMove(top).score() - self.gap;
        let mut count = 0;
        for (place, scored) in moves.iter().enumerate() {
            places[count % CELLS] = place as u16;
            count += usize::from(scored.score() >= floor);
        }
        while count > self.most {
            floor += NARROWING;
            for index in 0..std::mem::take(&mut count) {
                let place = places[index % CELLS];
                places[count % CELLS] = place;
                count += usize::from(moves[usize::from(place)].score() >= floor);
            }
        }
        count
    }
}

pub(super) struct FineHead {
    /// As the parameters' `by_link`, with zeros for [`NO_LINK`].
    links: Box<[[[[Views; LINK_REACH]; NO_LINK + 1]; 2]; 2]>,
    by_place: [Views; 3],
    units: Layer,
    unit_bias: [Wide; 2],
    output: Guide,
    bias: [i32; 2],
}

impl FineHead {
    pub fn new(own: &Parameters) -> FineHead {
        let fine = &own.fine;
        let mut head = FineHead {
            links: bytemuck::zeroed_box(),
            by_place: fine.by_place.map(|row| Views::of(WEIGHT_ONE, &row)),
            units: Layer::new(SUM_ONE / INPUT_ONE, |from, to| fine.units[to][from]),
            unit_bias: wide(SUM_ONE, |unit| fine.unit_bias[unit]),
            output: Guide::new(&fine.output, &fine.output_by_hidden),
            bias: own
                .fine_bias
                .map(|bias| (bias * POINTS_PER_NAT).round() as i32),
        };
        for (view, slant) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for class in 0..PATTERNS {
                let shared = &fine.by_class[view][class];
                head.links[view][slant][class] = fine.by_link[view][slant][class]
                    .map(|own| Views::rounded(WEIGHT_ONE, |at| own[at] + shared[at]));
            }
        }
        head
    }
}

impl Evaluator {
    /// Corrects the likeliest of `moves`, which [`Evaluator::score_moves`] has just scored.
    #[inline(always)]
    pub fn refine(
        &mut self,
        board: &Board,
        threatened: bool,
        shortlist: Shortlist,
        moves: &mut [ScoredMove],
    ) {
        board.simd.run(Refinement {
            evaluator: self,
            board,
            threatened,
            shortlist,
            moves,
        })
    }

    /// With the mover's view first.
    #[inline(always)]
    fn features(&self, board: &Board, cell: Cell) -> Views {
        let features = self.levels[board.height].cell(&self.cells, cell);
        let features = features.seen_by(board.mover()).clipped(CELL_MAX);
        features.shifted_up(CELL_SHIFT)
    }

    #[inline(always)]
    fn fine_inputs<V: Vector>(&self, board: &Board, head: &FineHead, cell: Cell) -> Views {
        let (mover, own) = (board.mover(), self.features(board, cell));
        let around = self.summary.around(&self.tiling, self.tiling.tile(cell));
        let around = around.seen_by(mover).shifted_up(AROUND_SHIFT);
        let mut inputs = own
            .scaled::<V>(&head.by_place[0])
            .plus(&own.seen_by(Side::Second).scaled::<V>(&head.by_place[1]))
            .plus(&around.scaled::<V>(&head.by_place[2]));
        let maps = [mover, !mover].map(|side| of_side(&self.network.links, side));
        for line in 0..4 {
            let codes = board.codes(cell, line);
            let own = maps[0].links(codes[mover.index()]);
            let enemy = maps[1].links(codes[(!mover).index()]);
            for link in 0..LINKS {
                // A cell that is occupied or off the board is read too: its weights are zero.
                let far = board.geometry.seen(cell, 16 * line + bit_of_link(link));
                let weights = head.links[0][line / 2][own.class(link)][link % LINK_REACH]
                    .plus(&head.links[1][line / 2][enemy.class(link)][link % LINK_REACH]);
                inputs = inputs.plus(&self.features(board, far).scaled::<V>(&weights));
            }
        }
        inputs
    }
}

struct Refinement<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
    threatened: bool,
    shortlist: Shortlist,
    moves: &'a mut [ScoredMove],
}

impl Kernel for Refinement<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let count = self
            .shortlist
            .choose(self.moves, &mut self.evaluator.places);
        if count < 2 {
            return;
        }
        let (evaluator, board) = (&*self.evaluator, self.board);
        let head = &of_side(&evaluator.network.heads, board.mover()).fine;
        let hidden = &evaluator.summary.hidden;
        let output = head.output.weights::<V>(hidden, self.threatened);
        for &place in &evaluator.places[..count] {
            let scored = &mut self.moves[usize::from(place)];
            let inputs = evaluator.fine_inputs::<V>(board, head, scored.cell());
            let units = activated(&head.units.apply::<V>(&inputs, head.unit_bias));
            let correction =
                (units.dot::<V>(&output) >> OUTPUT_SHIFT) + head.bias[usize::from(self.threatened)];
            *scored = ScoredMove::new(scored.cell(), scored.score() + correction);
        }
    }
}
