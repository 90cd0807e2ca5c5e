//! What making the networks and the book needs of the engine's insides.

use std::sync::Arc;

pub use super::eval::{HIDDEN, Network, OUTPUT_SCALE, PATTERN_STEP, UNIT};
pub use super::features::{COUNT_RANGE, COUNTS, Features};
pub use super::patterns::{Classes, PATTERN_ROWS, PATTERNS};

use super::board::Board;
use super::{MorrisEngine, Weights};
use crate::rules::morris::Position;

/// An engine that evaluates with `network` instead of the embedded ones.
pub fn engine_with(network: Arc<Network>) -> MorrisEngine {
    MorrisEngine {
        weights: Some(Weights(network)),
        ignores_book: true,
        ..MorrisEngine::default()
    }
}

/// A number that is the same for a position's 16 images, and differs for any other position.
pub fn class_of(position: &Position) -> u64 {
    Board::of(position).least_image().0.id()
}
