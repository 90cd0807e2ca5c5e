//! Random openings for self-play.

use crate::rules::Game;
use crate::rules::luffar::{Point, Position};
use rand::Rng;

/// Two to eight stones scattered around a random spot, which may be near an edge.
pub(super) fn random_opening(empty: &Position, random: &mut impl Rng) -> Position {
    let size = empty.width() as i32;
    let centre = [(); 2].map(|()| random.random_range(1..size - 1));
    let spread = random.random_range(2..=4);
    let stones = random.random_range(2..=8);
    let mut position = empty.clone();
    while position.moves().len() < stones {
        let [x, y] = centre.map(|at| at + random.random_range(-spread..=spread));
        if let (Ok(x), Ok(y)) = (u8::try_from(x), u8::try_from(y)) {
            // An occupied or off-board point is refused, and another is drawn.
            let _ = position.play(Point::new(x, y));
        }
    }
    position
}
