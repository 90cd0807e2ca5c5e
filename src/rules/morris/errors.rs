//! What can be wrong with a turn, a set-up or a choice of rules.

use super::{Point, Turn};

/// Why a turn is not allowed, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalTurn {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// A placement with nothing left to place.
    #[error("no piece is left to place; move one, as in a1a4")]
    EmptyHand,
    /// A slide or flight with this many pieces still in hand.
    #[error("pieces cannot move until all are placed ({0} still in hand)")]
    MustPlace(u8),
    /// The mover has no piece on the starting point.
    #[error("the side to move has no piece on {0}")]
    NotOwn(Point),
    /// The destination is taken.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// A flight by a side that may only slide.
    #[error(
        "{from} is not next to {to}, and only a side with three pieces and an empty hand flies"
    )]
    NotAdjacent {
        /// Where the piece stands.
        from: Point,
        /// Where it was sent.
        to: Point,
    },
    /// A mill with no capture named.
    #[error("the turn closes a mill and must take a piece, as in {example}")]
    MustCapture {
        /// The same turn with a legal capture.
        example: Turn,
    },
    /// A capture without a mill.
    #[error("{0} closes no mill, so nothing can be taken")]
    NoMill(Point),
    /// A capture on an empty point or of the mover's own piece.
    #[error("the opponent has no piece on {0}")]
    NotOpposing(Point),
    /// A capture from a mill while other pieces can be taken.
    #[error("{0} is in a mill, and safe while its side has a piece outside mills")]
    Protected(Point),
}

/// Why rules or a set-up cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No variant has this name.
    #[error("unknown Morris variant {0:?}; choose nine, twelve or lasker")]
    UnknownVariant(String),
    /// The number of pieces is out of range.
    #[error("a side has 3 to 12 pieces, not {0}")]
    Pieces(u64),
    /// A set-up names a point twice.
    #[error("{0} is given twice")]
    PointTwice(Point),
    /// A set-up gives a side more pieces than it starts with.
    #[error("a side has {found} pieces on the board and in hand, but the game has {allowed}")]
    TooManyPieces {
        /// On the board and in hand.
        found: usize,
        /// Pieces a side under the rules.
        allowed: u8,
    },
}
