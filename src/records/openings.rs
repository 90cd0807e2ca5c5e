//! Opening books: an opening a line.

use nom::Parser;
use nom::bytes::complete::is_a;
use nom::character::complete::i16 as offset;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;

use super::{Move, Setup, text};
use crate::rules::{luffar, morris};

/// Reads a book. Every opening is legal and leaves a game to play; otherwise the error names its line.
pub fn parse_book(book: &str, setup: Setup) -> Result<Vec<Vec<Move>>, String> {
    let mut openings = Vec::new();
    for (number, line) in text::content_lines(book) {
        let opening =
            parse_opening(line, setup).map_err(|cause| format!("line {number}: {cause}"))?;
        if !opening.is_empty() {
            openings.push(opening);
        }
    }
    Ok(openings)
}

/// Spreadsheets add quotes and separators, and word processors replace the minus sign.
pub(super) fn plain(line: &str) -> String {
    line.replace(['"', ',', ';', '\t'], " ")
        .replace(['\u{2212}', '\u{2013}'], "-")
}

fn parse_opening(line: &str, setup: Setup) -> Result<Vec<Move>, String> {
    let moves = parse_moves(plain(line).trim(), setup)?;
    match setup.replay(&moves)?.outcome() {
        Some(outcome) => Err(format!("the opening ends the game ({})", outcome.ending)),
        None => Ok(moves),
    }
}

pub(super) fn parse_moves(line: &str, setup: Setup) -> Result<Vec<Move>, String> {
    Ok(match setup {
        Setup::Luffar(board)
            if line.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) =>
        {
            parse_offsets(line, board.size())?
        }
        Setup::Luffar(_) => {
            let points = luffar::parse_moves(line).map_err(|cause| cause.to_string())?;
            points.into_iter().map(Move::Luffar).collect()
        }
        Setup::Morris(_) => {
            let turns = morris::parse_turns(line).map_err(|cause| cause.to_string())?;
            turns.into_iter().map(Move::Morris).collect()
        }
    })
}

/// Gomocup's notation: pairs of offsets from the centre.
fn parse_offsets(line: &str, size: u8) -> Result<Vec<Move>, String> {
    let parsed: nom::IResult<_, _> = all_consuming(separated_list1(is_a(" "), offset)).parse(line);
    let numbers = parsed
        .ok()
        .map(|(_, numbers)| numbers)
        .filter(|numbers| numbers.len() % 2 == 0);
    let numbers = numbers.ok_or("expected pairs of offsets from the centre, such as 0,0, 1,-1")?;
    let coordinate = |offset: i16| {
        u8::try_from(i32::from(offset) + i32::from(size / 2))
            .ok()
            .filter(|&at| at < size)
    };
    let point = |pair: &[i16]| match (coordinate(pair[0]), coordinate(pair[1])) {
        (Some(x), Some(y)) => Ok(Move::Luffar(luffar::Point::new(x, y))),
        _ => Err(format!(
            "the offset {},{} is off the {size}x{size} board",
            pair[0], pair[1]
        )),
    };
    numbers.chunks(2).map(point).collect()
}

/// An opening as a book's line.
pub fn format_opening(moves: &[Move]) -> String {
    let separator = if matches!(moves.first(), Some(Move::Morris(_))) {
        " "
    } else {
        ""
    };
    moves
        .iter()
        .map(Move::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(book: &str, setup: Setup) -> Result<Vec<String>, String> {
        Ok(parse_book(book, setup)?
            .iter()
            .map(|moves| format_opening(moves))
            .collect())
    }

    #[test]
    fn every_spelling_gives_the_same_opening() {
        for line in [
            "h8i7",
            " H8 I7 # note",
            "0,0, 1,-1",
            "0,0,1,-1,",
            "0,0 +1,\u{2212}1",
            "\"0;0\"\t1;-1",
        ] {
            assert_eq!(read(line, Setup::default()).unwrap(), ["h8i7"], "{line}");
        }
        let morris = Setup::Morris(morris::Rules::default());
        assert_eq!(
            read(",,\nA1 d2, a4\td3  a7 xD2", morris).unwrap(),
            ["a1 d2 a4 d3 a7xd2"]
        );
    }

    #[test]
    fn a_bad_opening_is_refused_with_its_line() {
        for (line, cause) in [
            ("h8h8", "move 2, h8, is illegal: h8 is occupied"),
            ("h8p1", "move 2, p1, is illegal: p1 is off the board"),
            ("0,0, -8,0", "the offset -8,0 is off the 15x15 board"),
            (
                "0,0, 1",
                "expected pairs of offsets from the centre, such as 0,0, 1,-1",
            ),
            ("a1a2b1b2c1c2d1d2e1", "the opening ends the game (five)"),
        ] {
            assert_eq!(
                read(&format!("h8\n\n{line}"), Setup::default()),
                Err(format!("line 3: {cause}"))
            );
        }
    }
}
