//! What the evaluation sees of a position: small counts, the same under every symmetry.

use super::board::Board;
use super::geometry::{CORNERS, Geometry, MIDDLES, anticlockwise, clockwise};

/// The counts for each side.
const SIDE_COUNTS: usize = 16;
/// The mover's counts, then the other side's.
pub const COUNTS: usize = 2 * SIDE_COUNTS;
/// A count is cut to below this.
pub const COUNT_RANGE: usize = 16;
/// Placing, sliding, the mover flying, and only the other side flying.
pub const PHASES: usize = 4;

const MIDDLE_RING: u32 = 0xFF00;

/// A position as the network's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// Each below [`COUNT_RANGE`].
    pub counts: [u8; COUNTS],
    /// Below [`PHASES`].
    pub phase: u8,
    /// The lead in pieces and slides, which the network corrects. It plays the first training
    /// games alone, and still tells more from less where every position is won.
    pub lead: i16,
}

impl Features {
    #[inline(always)]
    pub fn of(board: Board, geometry: Geometry) -> Features {
        let own = side_counts(board, geometry);
        let other = side_counts(board.flipped(), geometry);
        let mut counts = [0; COUNTS];
        for (count, full) in counts.iter_mut().zip(own.into_iter().chain(other)) {
            *count = full.min(COUNT_RANGE as u32 - 1) as u8;
        }
        let phase = match board.own_hand | board.other_hand {
            0 if board.flies(geometry) => 2,
            0 if board.flipped().flies(geometry) => 3,
            0 => 1,
            _ => 0,
        };
        let worth = |counts: [u32; SIDE_COUNTS]| (120 * counts[0] + 10 * counts[2]) as i16;
        Features {
            counts,
            phase,
            lead: worth(own) - worth(other),
        }
    }
}

/// The counts for the side to move.
#[inline(always)]
fn side_counts(board: Board, geometry: Geometry) -> [u32; SIDE_COUNTS] {
    let Board { own, other, .. } = board;
    let empty = board.empty();
    let completions = geometry.completions(own);
    let (in_mills, open_pairs) = (completions & own, completions & empty);
    let (near, near_other) = (geometry.neighbours(own), geometry.neighbours(other));
    let closable = geometry.closable_by_slide(own);
    let territory = near & empty & !near_other;
    let [along, back, across] = pairing_points(own, empty, geometry);
    [
        board.pieces(),
        board.own_hand,
        geometry.edges(own, empty).count_ones(),
        (own & geometry.neighbours(empty)).count_ones(),
        (own & MIDDLE_RING & MIDDLES).count_ones(),
        (own & CORNERS).count_ones(),
        in_mills.count_ones(),
        open_pairs.count_ones(),
        (closable & empty).count_ones(),
        // Open pairs that no opposing piece can slide into.
        (open_pairs & !near_other).count_ones(),
        // Opposing pieces that are tied down, because leaving would allow a mill.
        (closable & other).count_ones(),
        // Pieces that can step out of a mill and back, unhindered.
        (in_mills & !near_other & geometry.neighbours(empty)).count_ones(),
        // Pieces in a mill that are one step from closing another.
        (in_mills & geometry.neighbours(closable & empty)).count_ones(),
        (territory | geometry.neighbours(territory) & empty & !near_other).count_ones(),
        (along | back | across).count_ones(),
        // Points where a new piece makes two open pairs at once.
        (along & back | (along | back) & across).count_ones(),
    ]
}

/// The empty points that share a line with one piece and one more empty point. A point lies on
/// up to three lines, so there is a set for each.
#[inline(always)]
fn pairing_points(own: u32, empty: u32, geometry: Geometry) -> [u32; 3] {
    let half_full = |a: fn(u32) -> u32, b: fn(u32) -> u32| a(own) & b(empty) | a(empty) & b(own);
    let middles = half_full(clockwise, anticlockwise) & MIDDLES;
    let along = half_full(clockwise, |set| clockwise(clockwise(set))) & CORNERS;
    let back = half_full(anticlockwise, |set| anticlockwise(anticlockwise(set))) & CORNERS;
    let across = half_full(|set| set << 8 | set >> 16, |set| set << 16 | set >> 8);
    [
        (middles | along) & empty,
        back & empty,
        across & geometry.spokes & empty,
    ]
}
