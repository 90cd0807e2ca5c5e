//! Where the pieces stand, as the evaluation sees it: the pattern on each ring and on each wedge.
//!
//! A wedge is three neighbouring points of a ring, with the same three of the other rings. Patterns
//! that a symmetry maps to each other form a class, so all images of a position have one value.

use std::sync::LazyLock;

use super::board::Board;
use super::geometry::image;

/// Eight wedges and three rings.
pub const PATTERNS: usize = 11;
/// The classes of all four kinds of pattern.
const CLASSES: usize = 12_600;
/// A class has a row of weights while pieces are placed, and another afterwards.
pub const PATTERN_ROWS: usize = 2 * CLASSES;

const WEDGE_CODES: u16 = 3_u16.pow(9);
const RING_CODES: u16 = 3_u16.pow(8);
const CODES: usize = 2 * (WEDGE_CODES + RING_CODES) as usize;

/// A side's wedge, a corner's wedge, the outer or inner ring, and the middle ring: the points of
/// one pattern of that kind, and its place among the [`codes`].
const KINDS: [(u32, usize); 4] = [(0x07_0707, 0), (0x0E_0E0E, 1), (0xFF, 8), (0xFF00, 9)];

/// For the pieces on a ring, as base-3 digits: those on each wedge, and those on the whole ring.
static DIGITS: ([[u16; 8]; 256], [u16; 256]) = {
    let (mut wedges, mut rings) = ([[0; 8]; 256], [0; 256]);
    let mut cell = 0;
    while cell < 256 * 8 {
        let (set, point) = (cell / 8, cell % 8);
        let from_here = (set as u8).rotate_right(point as u32) as u16;
        wedges[set][point] = (from_here & 1) + 3 * (from_here >> 1 & 1) + 9 * (from_here >> 2 & 1);
        rings[set] += (from_here & 1) * 3_u16.pow(point as u32);
        cell += 1;
    }
    (wedges, rings)
};

/// Each pattern as a base-3 number, after all the numbers of the earlier [`KINDS`].
#[inline(always)]
fn codes(own: u32, other: u32) -> [u16; PATTERNS] {
    let mut wedges: [u16; 8] = std::array::from_fn(|wedge| wedge as u16 % 2 * WEDGE_CODES);
    let mut rings = [0, RING_CODES, 0].map(|start| 2 * WEDGE_CODES + start);
    for (ring, scale) in [1, 27, 27 * 27].into_iter().enumerate() {
        let own = usize::from((own >> (8 * ring)) as u8);
        let other = usize::from((other >> (8 * ring)) as u8);
        for (wedge, code) in wedges.iter_mut().enumerate() {
            *code += (DIGITS.0[own][wedge] + 2 * DIGITS.0[other][wedge]) * scale;
        }
        rings[ring] += DIGITS.1[own] + 2 * DIGITS.1[other];
    }
    let mut codes = [0; PATTERNS];
    codes[..8].copy_from_slice(&wedges);
    codes[8..].copy_from_slice(&rings);
    codes
}

fn subsets(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
}

/// The class of each code. Classes are numbered in the order of their least codes.
pub struct Classes(Vec<u16>);

impl Classes {
    pub fn shared() -> &'static Classes {
        static SHARED: LazyLock<Classes> = LazyLock::new(Classes::new);
        &SHARED
    }

    fn new() -> Classes {
        let mut table = vec![u16::MAX; CODES];
        for (points, place) in KINDS {
            let keeping = Vec::from_iter((0..16).filter(|&turn| image(turn, points) == points));
            for own in subsets(points) {
                for other in subsets(points ^ own) {
                    let code = |&turn: &u32| codes(image(turn, own), image(turn, other))[place];
                    if table[usize::from(code(&0))] == u16::MAX {
                        let least = keeping.iter().map(code).fold(u16::MAX, u16::min);
                        for turn in &keeping {
                            table[usize::from(code(turn))] = least;
                        }
                    }
                }
            }
        }
        let mut next = 0;
        for code in 0..CODES {
            let least = usize::from(table[code]);
            table[code] = if least == code { next } else { table[least] };
            next += u16::from(least == code);
        }
        Classes(table)
    }

    /// The row of each of a position's patterns, below [`PATTERN_ROWS`].
    #[inline(always)]
    pub fn rows(&self, board: Board) -> [u16; PATTERNS] {
        let first = CLASSES as u16 * u16::from(board.own_hand | board.other_hand == 0);
        let mut rows = codes(board.own, board.other);
        for row in &mut rows {
            *row = first + self.0[usize::from(*row)];
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::random_positions;
    use super::*;
    use crate::rules::morris::Rules;

    #[test]
    fn the_classes_are_as_many_as_burnside_s_lemma_counts() {
        let fixed = |orbits: &[u32]| orbits.iter().map(|&n| 3_usize.pow(n)).sum::<usize>();
        let wedge = fixed(&[9, 6, 6, 5]) / 4;
        let ring = fixed(&[8, 2, 4, 2, 5, 5, 5, 5]) / 8;
        assert_eq!(2 * (wedge + ring), CLASSES);
        let last = Classes::shared().0.iter().max().unwrap();
        assert_eq!(usize::from(*last) + 1, CLASSES);
    }

    #[test]
    fn every_image_of_a_position_has_the_same_rows() {
        for position in random_positions(Rules::default(), 10) {
            let board = Board::of(&position);
            let rows = |turn| {
                let (own, other) = (image(turn, board.own), image(turn, board.other));
                let mut rows = Classes::shared().rows(Board {
                    own,
                    other,
                    ..board
                });
                rows.sort();
                rows
            };
            assert!((1..16).all(|turn| rows(turn) == rows(0)), "{position:?}");
        }
    }
}
