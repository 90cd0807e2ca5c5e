//! The static evaluation: a few counts for each side, weighted by that side's phase.

use super::board::Board;
use super::geometry::Geometry;

/// What each count is worth to a side.
struct Weights {
    piece: i32,
    /// A slide to an empty point.
    slide: i32,
    /// An empty point that would complete a mill.
    open_pair: i32,
    /// Such a point that can be reached next turn.
    threat: i32,
    /// Two or more threats, which one turn cannot block.
    fork: i32,
    piece_in_mill: i32,
}

const PLACING: Weights = Weights {
    piece: 200,
    slide: 26,
    open_pair: 0,
    threat: 20,
    fork: 70,
    piece_in_mill: 4,
};
const SLIDING: Weights = Weights {
    piece: 200,
    slide: 22,
    open_pair: 16,
    threat: 50,
    fork: 60,
    piece_in_mill: 16,
};
const FLYING: Weights = Weights {
    piece: 240,
    slide: 0,
    open_pair: 0,
    threat: 40,
    fork: 120,
    piece_in_mill: 0,
};

/// The value for the side to move.
#[inline(always)]
pub fn evaluate(board: Board, geometry: Geometry) -> i32 {
    movers_worth(board, geometry) - movers_worth(board.flipped(), geometry)
}

#[inline(always)]
fn movers_worth(board: Board, geometry: Geometry) -> i32 {
    let weights = match board.own_hand {
        0 if board.flies() => &FLYING,
        0 => &SLIDING,
        _ => &PLACING,
    };
    let count = |set: u32| set.count_ones() as i32;
    let completions = geometry.completions(board.own);
    let threats = count(board.mill_points(geometry));
    weights.piece * board.pieces() as i32
        + weights.slide * geometry.edges(board.own, board.empty()).count_ones() as i32
        + weights.open_pair * count(completions & board.empty())
        + weights.threat * threats
        + weights.fork * i32::from(threats >= 2)
        + weights.piece_in_mill * count(completions & board.own)
}
