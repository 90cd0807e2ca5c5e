//! A game in other programs' formats. Names and details stay text in each of them.

use std::io::{self, Write};

use super::{Format, GameRecord, GameResult, Sheet};

/// The columns of [`write_csv`].
pub const CSV_HEADER: &str =
    "id,first,second,result,score,reason,opening,length,first_ms,second_ms,moves,detail\r\n";

/// Text with no line break or other control character.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Gomocup's code for a result: 1 if `side` (0 or 1) won, 2 if it lost, 0 for a draw.
pub fn result_code(result: GameResult, side: usize) -> usize {
    match result {
        GameResult::Draw => 0,
        GameResult::FirstWins => 1 + side,
        GameResult::SecondWins => 2 - side,
    }
}

fn write_as(out: &mut dyn Write, game: &GameRecord, format: Format) -> io::Result<()> {
    Sheet::from_record(game)
        .map_err(io::Error::other)?
        .write(out, format)
}

/// Piskvork's format, with the trailer that Gomocup's judge writes.
pub fn write_psq(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    write_as(out, game, Format::Psq)
}

/// SGF, for either game.
pub fn write_sgf(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    write_as(out, game, Format::Sgf)
}

/// PGN for BayesElo and Ordo. They credit the first move to White, so White is the first side; and
/// they read chess, so two filler moves stand for the game.
pub fn write_pgn(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    // Ordo does not read PGN's escapes, so the characters that need one are replaced.
    let text = |text: &str| one_line(text).replace('"', "'").replace('\\', "/");
    for (tag, value) in [
        ("Event", "fivemill".to_owned()),
        ("Site", "?".to_owned()),
        ("Date", "????.??.??".to_owned()),
        ("Round", game.id.to_string()),
        ("White", text(&game.first)),
        ("Black", text(&game.second)),
        ("Result", game.result.to_string()),
        ("Termination", game.reason.to_string()),
    ] {
        writeln!(out, "[{tag} \"{value}\"]")?;
    }
    writeln!(out, "\n1. d4 d5 {}\n", game.result)
}

/// One row under [`CSV_HEADER`].
pub fn write_csv(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    // A spreadsheet would run a cell that starts like a formula.
    let text = |text: &str| {
        let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
            "'"
        } else {
            ""
        };
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    };
    let time = |side: usize| {
        let times = (side..game.moves.len())
            .step_by(2)
            .filter_map(|ply| game.time_of(ply));
        times.fold(0, u64::saturating_add).to_string()
    };
    let cells = [
        game.id.to_string(),
        text(&one_line(&game.first)),
        text(&one_line(&game.second)),
        game.result.to_string(),
        (game.result.half_points() as f64 / 2.0).to_string(),
        game.reason.to_string(),
        game.opening.to_string(),
        game.moves.len().to_string(),
        time(0),
        time(1),
        text(&one_line(&game.moves.join(" "))),
        text(&one_line(game.detail.as_deref().unwrap_or(""))),
    ];
    write!(out, "{}\r\n", cells.join(","))
}
