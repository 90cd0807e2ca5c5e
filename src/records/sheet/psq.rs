//! Piskvork's formats: `.psq`, and the older `.rec`.

use std::io::{self, Write};
use std::path::Path;

use nom::bytes::complete::{is_a, tag_no_case};
use nom::character::complete::{char, i64 as integer, one_of, space0, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::draft::{Damage, Draft};
use super::{Sheet, Verdict};
use crate::records::export::{one_line, result_code};
use crate::records::{GameResult, Move, Reason, Setup};
use crate::rules::Side;
use crate::rules::luffar::{Point, Rule};

/// Piskvork's status for a game that ended on time, and by an engine's error.
const TIMEOUT: i64 = 15;
const ERROR: i64 = -2;

const MOVE: &str = "a move as x,y,milliseconds";

type Lines<'a> = Vec<(usize, &'a str)>;

/// Without what editors and spreadsheets add around a line.
fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c))
}

fn lines(content: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(content.lines().map(trimmed))
}

fn separator(input: &str) -> IResult<&str, &str> {
    is_a(",;\t \"")(input)
}

fn header(line: &str) -> Option<(u32, u32)> {
    let size = separated_pair(number, delimited(space0, one_of("xX×"), space0), number);
    let parsed: IResult<_, _> = preceded((tag_no_case("Piskvorky"), space0), size).parse(line);
    parsed.ok().map(|(_, size)| size)
}

/// `x,y` and perhaps a time. A fraction of a millisecond is dropped.
fn move_line(line: &str) -> Option<(i64, i64, Option<i64>)> {
    let time = terminated(integer, opt((char('.'), is_a("0123456789"))));
    let fields = (
        integer,
        preceded(separator, integer),
        opt(preceded(separator, time)),
    );
    all_consuming(fields)
        .parse(line)
        .ok()
        .map(|(_, fields)| fields)
}

/// The judge's last line, such as `1,Renju`. We write `*` for an unfinished game.
fn result_line(line: &str) -> Option<(char, &str)> {
    let (league, code) = terminated(one_of("012*"), separator).parse(line).ok()?;
    (league.starts_with(char::is_alphabetic) && !league.contains(',')).then_some((code, league))
}

/// Whether a line that is no move was meant as one.
fn resembles_move(line: &str) -> bool {
    let start: IResult<_, _> = (integer, space0, one_of(",;")).parse(line);
    start.is_ok() && result_line(line).is_none()
}

pub(super) fn has_header(content: &str) -> bool {
    lines(content)
        .take(20)
        .any(|(_, line)| header(line).is_some())
}

/// Two names, then a move. A comment and offsets, as in a book of openings, are not that.
pub(super) fn resembles_rec(content: &str) -> bool {
    let start: Lines = lines(content)
        .filter(|(_, line)| !line.is_empty())
        .take(3)
        .collect();
    let is_name = |line: &str| !line.starts_with(['#', '/']) && !resembles_move(line);
    matches!(start[..], [(_, first), (_, second), (_, third)]
        if is_name(first) && is_name(second) && move_line(third).is_some())
}

/// Reads the moves, counted from `origin`, and returns the lines after them.
fn read_moves<'a>(
    draft: &mut Draft,
    lines: impl Iterator<Item = (usize, &'a str)>,
    origin: i64,
) -> Result<Lines<'a>, Damage> {
    let (mut trailer, mut times) = (Lines::new(), Vec::new());
    for (line, text) in lines {
        let Some((x, y, time)) = move_line(text) else {
            if resembles_move(text) {
                return Err(Damage::expected(line, MOVE, text));
            }
            trailer.push((line, text));
            continue;
        };
        let is_text = |(_, text): &(usize, &str)| !text.is_empty() && !text.starts_with('#');
        if let Some((line, text)) = trailer.drain(..).find(is_text) {
            return Err(Damage::expected(line, MOVE, text));
        }
        let coordinate = |at: i64| u8::try_from(at.checked_sub(origin)?).ok();
        let (column, row) = coordinate(x)
            .zip(coordinate(y))
            .ok_or_else(|| Damage::at(line, format!("{x},{y} is off the board")))?;
        draft
            .moves
            .push((line, Move::Luffar(Point::new(column, row))));
        times.push(time.unwrap_or(0).max(0).unsigned_abs());
    }
    // Only their lack of time marks the stones of an opening.
    if let Some(opening) = times.iter().position(|&time| time > 0) {
        (draft.opening, draft.times) = (opening, times.split_off(opening));
    }
    Ok(trailer)
}

pub(super) fn read_psq(content: &str, path: &Path) -> Result<Draft, Damage> {
    let mut lines = lines(content);
    let found = lines.find_map(|(line, text)| Some((line, header(text)?)));
    let Some((line, (width, height))) = found else {
        let first = content.lines().next().unwrap_or("");
        return Err(Damage::expected(
            1,
            "a header such as Piskvorky 15x15, 11:11, 0",
            first,
        ));
    };
    if width != height {
        return Err(Damage::at(
            line,
            format!("the board is {width}x{height}; only square ones are read"),
        ));
    }
    let mut draft = Draft {
        line,
        rule_is_open: true,
        ..Draft::default()
    };
    draft.stated.size = Some(width);
    let mut trailer = read_moves(&mut draft, lines, 1)?;
    trailer.retain(|(_, text)| !text.is_empty());
    // A lone number is a status, or what is left of a move that was cut short.
    if let [(line, text)] = trailer[..]
        && text
            .parse()
            .is_ok_and(|status: i64| status > 0 && status != TIMEOUT)
    {
        return Err(Damage::expected(line, MOVE, text));
    }
    read_trailer(
        &mut draft,
        trailer.into_iter().map(|(_, text)| text).collect(),
        path,
    );
    Ok(draft)
}

/// Two names, a status and the judge's result line, any of which may be missing.
fn read_trailer(draft: &mut Draft, mut trailer: Vec<&str>, path: &Path) {
    let judged = trailer.last().copied().and_then(result_line);
    trailer.truncate(trailer.len() - usize::from(judged.is_some()));
    let status = match trailer[..] {
        [status] | [_, _, status, ..] => status.parse().ok(),
        _ => None,
    };
    if let [black, white, ..] = trailer[..] {
        draft.names = [black, white].map(read_name);
    }
    draft.stated.rule = judged.and_then(|(_, league)| rule_of_league(league));

    let side_at = |ply: usize| [Side::First, Side::Second][ply % 2];
    let forfeit = |reason| Verdict::new(Some(!side_at(draft.moves.len())).into(), reason);
    let decided = |code, side: Side| {
        let winner = match code {
            '0' => None,
            '1' => Some(side),
            '2' => Some(!side),
            _ => return None,
        };
        Some(Verdict::new(winner.into(), Reason::Adjudicated))
    };
    draft.verdict = match (status, judged) {
        (Some(TIMEOUT), _) => Some(forfeit(Reason::Time)),
        (Some(ERROR), _) => Some(forfeit(Reason::Error)),
        (_, Some(('*', _))) => None,
        // The name is the surer of the two, since the trailer counts from the end of the opening.
        _ => result_in_name(path)
            .and_then(|code| decided(code, Side::First))
            .or_else(|| decided(judged?.0, side_at(draft.opening))),
    };
}

/// Gomocup's leagues are named like `Renju`, `Freestyle20` and `Fastgame`.
fn rule_of_league(league: &str) -> Option<String> {
    let name = league.trim_end_matches(|c: char| !c.is_alphabetic());
    let fast = name
        .eq_ignore_ascii_case("fastgame")
        .then_some(Rule::Freestyle);
    name.parse()
        .ok()
        .or(fast)
        .map(|rule: Rule| rule.name().to_owned())
}

/// The judge names a file `round_black_white_result.psq`.
fn result_in_name(path: &Path) -> Option<char> {
    let field = || terminated(number, char('_'));
    let name: IResult<_, _> = all_consuming(preceded((field(), field(), field()), one_of("012")))
        .parse(path.file_stem()?.to_str()?);
    name.ok().map(|(_, code)| code)
}

pub(super) fn read_rec(content: &str) -> Result<Draft, Damage> {
    let mut draft = Draft {
        line: 1,
        least_size: 20,
        rule_is_open: true,
        ..Draft::default()
    };
    let mut lines = lines(content).peekable();
    let mut names = Lines::new();
    while let Some(line) =
        lines.next_if(|(_, text)| move_line(text).is_none() && !resembles_move(text))
    {
        names.push(line);
    }
    names.retain(|(_, text)| !text.is_empty());
    match names[..] {
        [] if lines.peek().is_some() => {}
        [(_, name)] if lines.peek().is_some() => draft.names[0] = read_name(name),
        [(_, black), (_, white)] => draft.names = [black, white].map(read_name),
        [_, _, (line, text), ..] => return Err(Damage::expected(line, MOVE, text)),
        _ => return Err(Damage::at(1, "expected two names, and then moves")),
    }
    let trailer = read_moves(&mut draft, lines, 0)?;
    match trailer.into_iter().find(|(_, text)| !text.is_empty()) {
        Some((line, text)) => Err(Damage::expected(line, MOVE, text)),
        None => Ok(draft),
    }
}

/// Stands for a name that is not known, since an empty line would shift the others.
const NAMELESS: &str = "?";

fn read_name(text: &str) -> String {
    if text == NAMELESS {
        String::new()
    } else {
        text.to_owned()
    }
}

fn write_names(out: &mut dyn Write, game: &Sheet) -> io::Result<()> {
    game.names.iter().try_for_each(|name| {
        // A name with a comma could be read as one more move.
        let name = one_line(name).replace(',', ";");
        match trimmed(&name) {
            "" => write!(out, "{NAMELESS}\r\n"),
            name if move_line(name).is_some() || resembles_move(name) => write!(out, "'{name}\r\n"),
            name => write!(out, "{name}\r\n"),
        }
    })
}

fn write_moves(out: &mut dyn Write, game: &Sheet, origin: u32) -> io::Result<()> {
    let timed = game.opening > 0 || !game.times.is_empty();
    for (ply, played) in game.moves.iter().enumerate() {
        if let Move::Luffar(point) = played {
            let [x, y] = [point.x, point.y].map(|at| u32::from(at) + origin);
            // The first move with a time marks the end of the opening.
            let least = u64::from(timed && ply == game.opening);
            write!(
                out,
                "{x},{y},{}\r\n",
                game.time_of(ply).unwrap_or(0).max(least)
            )?;
        }
    }
    Ok(())
}

/// With the trailer that Gomocup's judge writes. The rule stands where it puts the league.
pub(super) fn write_psq(out: &mut dyn Write, game: &Sheet) -> io::Result<()> {
    let Setup::Luffar(board) = game.setup else {
        return Ok(());
    };
    write!(out, "Piskvorky {0}x{0}, 11:11, 0\r\n", board.size())?;
    write_moves(out, game, 1)?;
    write_names(out, game)?;
    // A game that ends with its opening has no time to mark that, and is read as having none.
    let opening = if game.opening < game.moves.len() {
        game.opening
    } else {
        0
    };
    let code = |result: GameResult| result_code(result, opening % 2).to_string();
    let result = game
        .verdict
        .as_ref()
        .map_or("*".to_owned(), |verdict| code(verdict.result));
    write!(out, "-1\r\n{result},{}\r\n", board.rule)
}

pub(super) fn write_rec(out: &mut dyn Write, game: &Sheet) -> io::Result<()> {
    write_names(out, game)?;
    write_moves(out, game, 0)
}
