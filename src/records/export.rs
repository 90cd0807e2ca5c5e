//! A game in other programs' formats. Names and details stay text in each of them.

use std::io::{self, Write};

use super::{GameRecord, GameResult, Move, Setup};

/// The columns of [`write_csv`].
pub const CSV_HEADER: &str =
    "id,first,second,result,score,reason,opening,length,first_ms,second_ms,moves,detail\r\n";

fn one_line(text: &str) -> String {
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

fn read(game: &GameRecord) -> io::Result<(Setup, Vec<Move>)> {
    game.read()
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// Piskvork's format, with the trailer that Gomocup's judge writes.
pub fn write_psq(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    let (Setup::Luffar(board), moves) = read(game)? else {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "psq holds only five in a row",
        ));
    };
    write!(out, "Piskvorky {0}x{0}, 11:11, 0\r\n", board.size())?;
    for (ply, played) in moves.into_iter().enumerate() {
        if let Move::Luffar(point) = played {
            let [x, y] = [point.x, point.y].map(|at| u32::from(at) + 1);
            write!(out, "{x},{y},{}\r\n", game.time_of(ply).unwrap_or(0))?;
        }
    }
    // A name with a comma could be read as one more move.
    let [black, white] = [&game.first, &game.second].map(|name| one_line(name).replace(',', ";"));
    let result = result_code(game.result, game.opening % 2);
    write!(out, "{black}\r\n{white}\r\n-1\r\n{result},fivemill\r\n")
}

/// SGF: game 4 is five in a row, and game 5 is Morris, whose moves are written as we write them.
pub fn write_sgf(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    let text = |text: &str| one_line(text).replace('\\', "\\\\").replace(']', "\\]");
    let (setup, moves) = read(game)?;
    let [first, second] = setup.colours().map(|colour| &colour[..1]);
    write!(out, "(;FF[4]CA[UTF-8]")?;
    match setup {
        Setup::Luffar(board) => write!(out, "GM[4]SZ[{}]RU[{}]", board.size(), board.rule.code())?,
        Setup::Morris(rules) => write!(out, "GM[5]RU[{} {}]", rules.variant(), rules.pieces())?,
    }
    let margin = match game.reason {
        super::Reason::Time => "T",
        reason if reason.is_forfeit() => "F",
        _ => "1",
    };
    let result = match game.result {
        GameResult::FirstWins => format!("{first}+{margin}"),
        GameResult::SecondWins => format!("{second}+{margin}"),
        GameResult::Draw => "0".to_owned(),
    };
    write!(
        out,
        "GN[{}]P{first}[{}]P{second}[{}]",
        game.id,
        text(&game.first),
        text(&game.second)
    )?;
    writeln!(out, "RE[{result}]GC[{}]", text(&game.ending()))?;
    for (ply, played) in moves.into_iter().enumerate() {
        write!(out, ";{}", [first, second][ply % 2])?;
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
            None if ply < game.opening => write!(out, "C[opening move]")?,
            None => {}
        }
    }
    writeln!(out, ")")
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
