//! Reading and writing points and turns.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, space0};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Point, Variant};

/// A whole turn: a placement, slide or flight, and the capture that it earns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn {
    /// Where the piece comes from; `None` for the hand.
    pub from: Option<Point>,
    /// Where the piece goes.
    pub to: Point,
    /// The opposing piece taken.
    pub capture: Option<Point>,
}

/// Why a text is not a point or a turn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text does not have the shape of a turn.
    #[error("{0:?} is not a turn; write d6, a1a4 or a1a4xd7")]
    NotATurn(String),
    /// The text names no point of the board.
    #[error("{0:?} is not a point of the board")]
    NotAPoint(String),
    /// A compass slide that follows no line.
    #[error("no line leads {direction} from {from}")]
    NoLine {
        /// Where the slide starts.
        from: Point,
        /// `north`, `south`, `east` or `west`.
        direction: &'static str,
    },
}

/// Enough of a user's text to recognise it in a message.
pub(super) fn excerpt(text: &str) -> String {
    text.trim().chars().take(24).collect()
}

/// A letter and a digit, not yet known to be a point.
#[derive(Clone, Copy)]
struct Square(char, char);

enum Target {
    Square(Square),
    Compass(char),
}

type Spelling = (Square, Option<Target>, Option<Square>);

fn square(input: &str) -> IResult<&str, Square> {
    (
        satisfy(|c| c.is_ascii_alphabetic()),
        satisfy(|c| c.is_ascii_digit()),
    )
        .map(|(column, row)| Square(column.to_ascii_lowercase(), row))
        .parse(input)
}

fn spelling(input: &str) -> IResult<&str, Spelling> {
    let dash = delimited(space0, char('-'), space0);
    // A square is tried first, so that the e of `e4e3` is not taken for east.
    let target = alt((
        preceded(opt(dash), square).map(Target::Square),
        one_of("nsewNSEW").map(|c| Target::Compass(c.to_ascii_lowercase())),
    ));
    let capture = preceded((space0, one_of("xX"), space0), square);
    (square, opt(target), opt(capture)).parse(input)
}

impl Square {
    fn point(self) -> Result<Point, NotationError> {
        let Square(column, row) = self;
        Point::at(column as u8 - b'a', (row as u8).wrapping_sub(b'1'))
            .ok_or_else(|| NotationError::NotAPoint(format!("{column}{row}")))
    }
}

fn neighbour(from: Point, compass: char) -> Result<Point, NotationError> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let (direction, way) = match compass {
        'n' => ("north", (Equal, Greater)),
        's' => ("south", (Equal, Less)),
        'e' => ("east", (Greater, Equal)),
        _ => ("west", (Less, Equal)),
    };
    Point::all()
        .filter(|&to| Variant::Nine.adjacent(from, to))
        .find(|to| (to.x().cmp(&from.x()), to.y().cmp(&from.y())) == way)
        .ok_or(NotationError::NoLine { from, direction })
}

fn resolve((first, target, capture): Spelling) -> Result<Turn, NotationError> {
    let first = first.point()?;
    let (from, to) = match target {
        None => (None, first),
        Some(Target::Square(to)) => (Some(first), to.point()?),
        Some(Target::Compass(compass)) => (Some(first), neighbour(first, compass)?),
    };
    let capture = capture.map(Square::point).transpose()?;
    Ok(Turn { from, to, capture })
}

/// Reads turns separated by white space, in any spelling: `d6 a1-a4 xd7 b2n` is three turns.
pub fn parse_turns(text: &str) -> Result<Vec<Turn>, NotationError> {
    let mut turns = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        match spelling(rest) {
            Ok((after, turn)) if after.chars().next().is_none_or(char::is_whitespace) => {
                turns.push(resolve(turn)?);
                rest = after.trim_start();
            }
            _ => {
                let word = rest.split_whitespace().next().unwrap_or(rest);
                return Err(NotationError::NotATurn(excerpt(word)));
            }
        }
    }
    Ok(turns)
}

impl FromStr for Point {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match all_consuming(square).parse(text.trim()) {
            Ok((_, square)) => square.point(),
            Err(_) => Err(NotationError::NotAPoint(excerpt(text))),
        }
    }
}

impl FromStr for Turn {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match all_consuming(spelling).parse(text.trim()) {
            Ok((_, turn)) => resolve(turn),
            Err(_) => Err(NotationError::NotATurn(excerpt(text))),
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.from.map(|from| from.to_string()).unwrap_or_default();
        let capture = self
            .capture
            .map(|point| format!("x{point}"))
            .unwrap_or_default();
        f.pad(&format!("{from}{}{capture}", self.to))
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
