//! Smart Game Format. Game 4 is five in a row. Game 5 is Morris, for which SGF defines no moves,
//! so they are written as we write them.

use std::io::{self, Write};

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{alpha1, anychar, char, multispace0, u64 as number};
use nom::combinator::{all_consuming, recognize};
use nom::multi::{many0_count, many1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::draft::{Damage, Draft};
use super::{Sheet, Verdict};
use crate::records::export::one_line;
use crate::records::{Conditions, GameResult, Move, Reason, Setup};
use crate::rules::luffar::{Point, Rule};

const OPENING_COMMENT: &str = "opening move";

struct Property<'a> {
    line: usize,
    /// In upper case.
    name: String,
    /// Still escaped. There is at least one.
    values: Vec<&'a str>,
}

impl Property<'_> {
    fn text(&self) -> String {
        let mut text = String::new();
        let mut chars = self.values[0].chars();
        while let Some(c) = chars.next() {
            match c {
                '\\' => text.extend(chars.next().filter(|&c| c != '\n')),
                c => text.push(c),
            }
        }
        one_line(&text).trim().to_owned()
    }

    fn refuse(&self, expected: &str) -> Damage {
        Damage::expected(
            self.line,
            expected,
            &format!("{}[{}]", self.name, self.values[0]),
        )
    }
}

/// Where the first game begins. Text may stand before it.
pub(super) fn start(content: &str) -> Option<usize> {
    let begins_tree = |&at: &usize| {
        let line_start = content[..at].trim_end_matches([' ', '\t']);
        (line_start.is_empty() || line_start.ends_with('\n'))
            && content[at + 1..].trim_start().starts_with(';')
    };
    content
        .match_indices('(')
        .map(|(at, _)| at)
        .find(begins_tree)
}

fn property(input: &str) -> IResult<&str, (&str, Vec<&str>)> {
    let text = recognize(many0_count(alt((
        is_not("\\]"),
        recognize((char('\\'), anychar)),
    ))));
    let value = delimited((multispace0, char('[')), text, char(']'));
    (alpha1, many1(value)).parse(input)
}

/// Each game's first line, and the properties along its main variation.
fn main_lines(content: &str) -> Result<Vec<(usize, Vec<Property<'_>>)>, Damage> {
    let mut rest = &content[start(content).unwrap_or(0)..];
    let mut line = 1 + content[..content.len() - rest.len()].matches('\n').count();
    let mut games: Vec<(usize, Vec<Property>)> = Vec::new();
    // A counter in place of recursion: some programs nest a variation for every move.
    let (mut depth, mut on_main_line) = (0_usize, false);
    while let Some(next) = rest.chars().next() {
        let mut after = &rest[next.len_utf8()..];
        match next {
            '(' if depth == 0 => {
                games.push((line, Vec::new()));
                (depth, on_main_line) = (1, true);
            }
            '(' => depth += 1,
            ')' if depth > 0 => (depth, on_main_line) = (depth - 1, false),
            ';' if depth > 0 => {}
            space if space.is_whitespace() => {}
            _ => {
                let found = || rest.lines().next().unwrap_or(rest);
                let (Some((_, game)), 1..) = (games.last_mut(), depth) else {
                    return Err(Damage::expected(line, "a game, beginning with (;", found()));
                };
                let (name, values);
                (after, (name, values)) = property(rest)
                    .map_err(|_| Damage::expected(line, "a property such as B[hh]", found()))?;
                if on_main_line {
                    game.push(Property {
                        line,
                        name: identifier(name),
                        values,
                    });
                }
            }
        }
        line += rest[..rest.len() - after.len()].matches('\n').count();
        rest = after;
    }
    match depth {
        0 => Ok(games),
        _ => Err(Damage::at(
            content.trim_end().lines().count(),
            "the game is cut short: no ) closes it",
        )),
    }
}

/// Old versions of the format spell `SZ` as `SiZe`.
fn identifier(name: &str) -> String {
    match name.contains(char::is_uppercase) {
        true => name.replace(char::is_lowercase, ""),
        false => name.to_uppercase(),
    }
}

pub(super) fn read(content: &str, given: &Conditions) -> Result<Vec<Draft>, Damage> {
    let games = main_lines(content)?.into_iter();
    games
        .map(|(line, properties)| Tree(&properties).draft(line, given))
        .collect()
}

struct Tree<'a>(&'a [Property<'a>]);

impl Tree<'_> {
    /// The first property of this name that has a value.
    fn find(&self, name: &str) -> Option<&Property<'_>> {
        self.0
            .iter()
            .find(|found| found.name == name && !found.values[0].trim().is_empty())
    }

    fn text(&self, name: &str) -> Option<String> {
        self.find(name).map(Property::text)
    }

    fn draft(&self, line: usize, given: &Conditions) -> Result<Draft, Damage> {
        let is_morris = self.text("GM").as_deref() == Some("5");
        let colours = if is_morris { ["W", "B"] } else { ["B", "W"] };
        let mut draft = Draft {
            line,
            id: self.text("GN").and_then(|name| name.parse().ok()),
            stated: if is_morris {
                self.morris_rules()?
            } else {
                self.luffar_rules(given)?
            },
            rule_is_open: !is_morris,
            names: colours.map(|colour| self.text(&format!("P{colour}")).unwrap_or_default()),
            verdict: self.verdict(colours),
            ..Draft::default()
        };
        self.read_stones(&mut draft, is_morris)?;
        for property in self.0 {
            let ply = draft.moves.len();
            match property.name.as_str() {
                name if name == colours[ply % 2] => {
                    draft.moves.push((
                        property.line,
                        read_move(property, property.values[0], is_morris)?,
                    ));
                }
                "B" | "W" => {
                    return Err(property.refuse(&format!("a move by {}", colours[ply % 2])));
                }
                "C" if ply > 0 => read_comment(&mut draft, &property.text()),
                _ => {}
            }
        }
        Ok(draft)
    }

    fn luffar_rules(&self, given: &Conditions) -> Result<Conditions, Damage> {
        let rule = match self
            .find("RU")
            .map(|found| (found, found.text().to_lowercase()))
        {
            None => None,
            Some((found, name)) => match name.as_str() {
                "gomoku" => None,
                "2" | "rif" => Some(Rule::Renju),
                name => match name.parse() {
                    Err(_) if given.rule.is_some() => None,
                    rule => Some(rule.map_err(|cause| Damage::at(found.line, cause))?),
                },
            },
        };
        // Programs that grew out of Go editors leave GM[1] standing.
        let vouched_for = rule.is_some() || given.game.is_some();
        let foreign = |game: &&Property| game.text() != "4" && !(game.text() == "1" && vouched_for);
        if let Some(game) = self.find("GM").filter(foreign) {
            return Err(game.refuse("GM[4], five in a row, or GM[5], Morris"));
        }
        let read_size = |size: &Property| {
            let text = size.text();
            let (width, height) = text.split_once(':').unwrap_or((&text, &text));
            width
                .parse()
                .ok()
                .filter(|_| width == height)
                .ok_or_else(|| size.refuse("the side of a square board"))
        };
        Ok(Conditions {
            rule: rule.map(|rule| rule.name().to_owned()),
            size: self.find("SZ").map(read_size).transpose()?,
            ..Conditions::default()
        })
    }

    /// `RU[variant pieces]`, and the draw limit if it is not the usual one.
    fn morris_rules(&self) -> Result<Conditions, Damage> {
        let mut stated = Conditions {
            game: Some("morris".to_owned()),
            ..Conditions::default()
        };
        if let Some(rules) = self.find("RU") {
            let text = rules.text();
            let mut words = text.split_whitespace();
            stated.variant = words.next().map(str::to_owned);
            let mut count = || {
                words
                    .next()
                    .map(str::parse)
                    .transpose()
                    .map_err(|_| rules.refuse("rules such as RU[nine 9]"))
            };
            stated.pieces = count()?;
            stated.draw_plies = count()?.or(Some(crate::rules::morris::Rules::DRAW_PLIES));
        }
        Ok(stated)
    }

    /// Set-up stones become an opening, if taking turns could have placed them.
    fn read_stones(&self, draft: &mut Draft, is_morris: bool) -> Result<(), Damage> {
        let mut stones = [Vec::new(), Vec::new()];
        let (mut play_began, mut line) = (false, draft.line);
        for property in self.0 {
            match property.name.as_str() {
                "B" | "W" => play_began = true,
                "AB" | "AW" if !play_began && !is_morris => {
                    line = property.line;
                    for value in &property.values {
                        stones[usize::from(property.name == "AW")]
                            .push((line, read_move(property, value, false)?));
                    }
                }
                "AB" | "AW" | "AE" => return Err(property.refuse("a move")),
                _ => {}
            }
        }
        let [black, white] = stones.each_ref().map(Vec::len);
        if !(white..=white + 1).contains(&black) {
            let cause = format!(
                "{black} black and {white} white set-up stones cannot come from taking turns"
            );
            return Err(Damage::at(line, cause));
        }
        draft.opening = black + white;
        draft.moves = (0..draft.opening)
            .map(|ply| stones[ply % 2][ply / 2])
            .collect();
        Ok(())
    }

    fn verdict(&self, colours: [&str; 2]) -> Option<Verdict> {
        let text = self.text("RE")?.to_uppercase();
        let (result, margin) = match text.split_once('+') {
            Some((winner, margin)) if winner == colours[0] => (GameResult::FirstWins, margin),
            Some((winner, margin)) if winner == colours[1] => (GameResult::SecondWins, margin),
            _ if text == "0" || text == "DRAW" => (GameResult::Draw, ""),
            _ => return None,
        };
        // We write `reason: detail` in GC, and c-gomoku-cli writes its own words in TE.
        let comment = self.text("GC").unwrap_or_default();
        let (word, detail) = comment
            .split_once(": ")
            .map_or((&*comment, None), |(word, detail)| (word, Some(detail)));
        let (reason, detail) = match (serde_json::from_value(word.into()), margin) {
            (Ok(reason), _) => (reason, detail.map(str::to_owned)),
            (_, "T" | "TIME") => (Reason::Time, None),
            (_, "F" | "FORFEIT") => (Reason::Error, None),
            (_, "R" | "RESIGN") => (Reason::Adjudicated, Some("resigned".to_owned())),
            _ => (Reason::Adjudicated, self.text("TE")),
        };
        Some(Verdict {
            result,
            reason,
            detail,
        })
    }
}

fn read_move(property: &Property, value: &str, is_morris: bool) -> Result<Move, Damage> {
    if is_morris {
        return value
            .parse()
            .map(Move::Morris)
            .map_err(|cause| Damage::at(property.line, cause));
    }
    match value.trim().to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Move::Luffar(Point::new(x - b'a', y - b'a'))),
        _ => Err(Damage::expected(
            property.line,
            "a point as two letters, such as hh",
            value,
        )),
    }
}

/// A comment on the latest move. Those of c-gomoku-cli and ours give its time, or mark the book.
fn read_comment(draft: &mut Draft, comment: &str) {
    let ply = draft.moves.len() - 1;
    let time: IResult<_, _> =
        all_consuming(preceded(multispace0, terminated(number, tag("ms")))).parse(comment);
    match time {
        Ok((_, time)) if ply == draft.opening + draft.times.len() => draft.times.push(time),
        _ if comment == OPENING_COMMENT && ply == draft.opening && draft.times.is_empty() => {
            draft.opening += 1
        }
        _ => {}
    }
}

fn escape(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace(']', "\\]")
}

pub(super) fn write(out: &mut dyn Write, game: &Sheet) -> io::Result<()> {
    let colours = game.setup.colours().map(|colour| &colour[..1]);
    write!(out, "(;FF[4]CA[UTF-8]")?;
    match game.setup {
        Setup::Luffar(board) => write!(out, "GM[4]SZ[{}]RU[{}]", board.size(), board.rule.code())?,
        Setup::Morris(rules) => {
            let limit = match rules.draw_plies() {
                crate::rules::morris::Rules::DRAW_PLIES => String::new(),
                limit => format!(" {limit}"),
            };
            write!(
                out,
                "GM[5]RU[{} {}{limit}]",
                rules.variant(),
                rules.pieces()
            )?
        }
    }
    write!(out, "GN[{}]", game.id)?;
    for (colour, name) in colours.iter().zip(&game.names) {
        write!(out, "P{colour}[{}]", escape(name))?;
    }
    if let Some(verdict) = &game.verdict {
        write_verdict(out, verdict, colours)?;
    }
    writeln!(out)?;
    for (ply, played) in game.moves.iter().enumerate() {
        write!(out, ";{}", colours[ply % 2])?;
        match played {
            Move::Luffar(point) => write!(
                out,
                "[{}{}]",
                char::from(b'a' + point.x),
                char::from(b'a' + point.y)
            )?,
            Move::Morris(turn) => write!(out, "[{turn}]")?,
        }
        match game.time_of(ply) {
            Some(time) => write!(out, "C[{time}ms]")?,
            None if ply < game.opening => write!(out, "C[{OPENING_COMMENT}]")?,
            None => {}
        }
    }
    writeln!(out, ")")
}

fn write_verdict(
    out: &mut dyn Write,
    verdict: &Verdict,
    [first, second]: [&str; 2],
) -> io::Result<()> {
    let margin = match verdict.reason {
        Reason::Time => "T",
        reason if reason.is_forfeit() => "F",
        _ => "1",
    };
    let result = match verdict.result {
        GameResult::FirstWins => format!("{first}+{margin}"),
        GameResult::SecondWins => format!("{second}+{margin}"),
        GameResult::Draw => "0".to_owned(),
    };
    let detail = verdict
        .detail
        .as_ref()
        .map_or(String::new(), |detail| format!(": {}", escape(detail)));
    write!(out, "RE[{result}]GC[{}{detail}]", verdict.reason)
}
