//! The 24 points, and the boards and variants as data.

use std::fmt;
use std::str::FromStr;

use super::RulesError;

/// Point names by index: the outer, middle and inner ring, each clockwise from its top left.
const NAMES: [&str; 24] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4", //
    "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4", //
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4",
];

/// The lines of three by point index: 12 ring sides, 4 spokes and 4 diagonals.
#[rustfmt::skip]
const LINES: [[u8; 3]; 20] = [
    [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 0],
    [8, 9, 10], [10, 11, 12], [12, 13, 14], [14, 15, 8],
    [16, 17, 18], [18, 19, 20], [20, 21, 22], [22, 23, 16],
    [1, 9, 17], [3, 11, 19], [5, 13, 21], [7, 15, 23],
    [0, 8, 16], [2, 10, 18], [4, 12, 20], [6, 14, 22],
];

/// One of the board's 24 points, written `a1` (bottom left) to `g7`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u8);

impl Point {
    /// Every point, in the order of [`Point::index`].
    pub fn all() -> impl Iterator<Item = Point> + Clone {
        (0..24).map(Point)
    }

    /// The point in column `x` and row `y`, both from 0 at `a1`, if the board has one there.
    pub fn at(x: u8, y: u8) -> Option<Point> {
        Point::all().find(|point| (point.x(), point.y()) == (x, y))
    }

    /// The point with this [`Point::index`].
    pub fn from_index(index: usize) -> Option<Point> {
        (index < 24).then_some(Point(index as u8))
    }

    /// 0 to 23: the outer, middle and inner ring, each clockwise from its top left corner.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The column, 0 for `a`.
    pub fn x(self) -> u8 {
        NAMES[self.index()].as_bytes()[0] - b'a'
    }

    /// The row, 0 at the bottom.
    pub fn y(self) -> u8 {
        NAMES[self.index()].as_bytes()[1] - b'1'
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A member of the Morris family.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Nine Men's Morris.
    #[default]
    Nine,
    /// Twelve Men's Morris: diagonals carry slides and mills, and a full board is a draw.
    Twelve,
    /// Lasker Morris: ten pieces, and a side may slide before its hand is empty.
    Lasker,
}

struct VariantData {
    /// The first is written; all are read.
    names: &'static [&'static str],
    pieces: u8,
    lines: usize,
    slides_while_placing: bool,
}

impl Variant {
    /// Every variant.
    pub const ALL: &'static [Variant] = &[Variant::Nine, Variant::Twelve, Variant::Lasker];

    fn data(self) -> &'static VariantData {
        match self {
            Variant::Nine => &VariantData {
                names: &["nine", "standard", "9"],
                pieces: 9,
                lines: 16,
                slides_while_placing: false,
            },
            Variant::Twelve => &VariantData {
                names: &["twelve", "12"],
                pieces: 12,
                lines: 20,
                slides_while_placing: false,
            },
            Variant::Lasker => &VariantData {
                names: &["lasker"],
                pieces: 10,
                lines: 16,
                slides_while_placing: true,
            },
        }
    }

    /// The usual number of pieces a side.
    pub fn pieces(self) -> u8 {
        self.data().pieces
    }

    /// Whether a side with pieces in hand may slide instead of placing.
    pub fn slides_while_placing(self) -> bool {
        self.data().slides_while_placing
    }

    /// The board's lines of three, each in order from one end to the other.
    pub fn lines(self) -> impl Iterator<Item = [Point; 3]> {
        LINES[..self.data().lines]
            .iter()
            .map(|line| line.map(Point))
    }

    /// Whether a piece can slide between the two points.
    pub fn adjacent(self, a: Point, b: Point) -> bool {
        self.lines()
            .any(|line| line.windows(2).any(|pair| pair == [a, b] || pair == [b, a]))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.data().names[0])
    }
}

impl FromStr for Variant {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let is_named = |variant: &&Variant| {
            let names = variant.data().names;
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(text.trim()))
        };
        let found = Variant::ALL.iter().find(is_named).copied();
        found.ok_or_else(|| RulesError::UnknownVariant(super::notation::excerpt(text)))
    }
}
