//! Nine Men's Morris and its variants.
//!
//! A mill takes one piece, even a double mill. Pieces in mills are safe unless all are in mills.
//! Three pieces and an empty hand fly. Fewer than three pieces, or no legal turn, loses.

mod board;
mod errors;
mod game;
mod notation;
mod position;

pub use board::{Point, Variant};
pub use errors::{IllegalTurn, RulesError};
pub use game::{Morris, Rules};
pub use notation::{NotationError, Turn, parse_turns};
pub use position::Position;
