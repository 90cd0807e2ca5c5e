//! Whole games in each manager's own words, read as strictly as that manager reads.

use crate::pipe::{Engine, LUFFAR, QUICK, block, pair, point};
use fivemill::rules::Game;
use fivemill::rules::luffar::{Point, Position, Rule, parse_moves};

fn game(rule: Rule, size: usize, opening: &str) -> Position {
    let mut game = Position::new(rule, size).unwrap();
    parse_moves(opening)
        .unwrap()
        .into_iter()
        .for_each(|at| game.play(at).unwrap());
    game
}

fn launch(line_end: &'static str) -> Engine {
    let mut engine = Engine::new(LUFFAR);
    engine.line_end = line_end;
    engine.send(QUICK);
    engine
}

/// Takes the engine's move, then plays a careless opponent until the engine has won.
fn play_out(
    engine: &mut Engine,
    game: &mut Position,
    first: Point,
    ask: impl Fn(&Position) -> String,
) {
    let ours = game.to_move();
    let mut reply = first;
    loop {
        game.play(reply).unwrap();
        if game.outcome().is_some() {
            return assert_eq!(game.outcome().unwrap().winner, Some(ours));
        }
        let moves = game.legal_moves();
        game.play(moves[game.moves().len() * 37 % moves.len()])
            .unwrap();
        reply = engine.point(&ask(game));
    }
}

fn turn(time_left: i64) -> impl Fn(&Position) -> String {
    move |game| {
        format!(
            "INFO time_left {time_left}\nTURN {}",
            pair(*game.moves().last().unwrap())
        )
    }
}

/// Piskvork's session, which the wine test repeats with the Windows build.
pub fn piskvork(mut engine: Engine) {
    let settings = "INFO max_memory 83886080\nINFO timeout_match 0\nINFO timeout_turn 30000\n\
        INFO game_type 0\nINFO rule 0\nINFO time_left 2147483647";
    engine.line_end = "\r\n";
    engine.send(QUICK);
    for (start, opening) in [
        ("START 20", ""),
        ("RESTART", "k10"),
        ("RESTART", "k10l11j12"),
    ] {
        assert_eq!(engine.ask(start), "OK");
        engine.send(settings);
        engine
            .send_bytes(b"INFO folder C:\\U\x9eivatel\xe9\\Piskvork data\r\nINFO evaluate 3,4\r\n");
        let mut game = game(Rule::Freestyle, 20, opening);
        let first = engine.point(&match game.moves() {
            [] => "BEGIN".into(),
            [only] => format!("TURN {}", pair(*only)),
            moves => block("BOARD", moves),
        });
        play_out(&mut engine, &mut game, first, turn(2147483647));
        // The user undoes two moves, and tries the same one again.
        let (won, blunder) = (game.undo().unwrap(), game.undo().unwrap());
        assert_eq!(engine.ask(&format!("TAKEBACK {}", pair(won))), "OK");
        assert_eq!(engine.ask(&format!("TAKEBACK {}", pair(blunder))), "OK");
        game.play(blunder).unwrap();
        let first = engine.point(&turn(2147483647)(&game));
        play_out(&mut engine, &mut game, first, turn(2147483647));
    }
    engine.end();
}

#[test]
fn piskvork_plays_three_games_with_undo() {
    piskvork(Engine::new(LUFFAR));
}

/// GomocupJudge's start-up, which never waits for `OK`.
fn judge(rule: Rule, size: usize, first_request: &str) -> Engine {
    let mut engine = launch("\r\n");
    engine.send(&format!(
        "START {size}\nINFO timeout_turn 30000\nINFO timeout_match 180000\nINFO max_memory 367001600\n\
         INFO game_type 1\nINFO rule {}\nINFO folder ./folder\nINFO time_left 180000\n{first_request}",
        rule.code()
    ));
    assert_eq!(engine.reply(), "OK");
    engine
}

#[test]
fn gomocup_judge_plays_every_league() {
    let leagues = Rule::ALL
        .iter()
        .map(|&rule| (rule, 15))
        .chain([(Rule::Freestyle, 20)]);
    for (rule, size) in leagues {
        for opening in ["", "h8i9j7"] {
            let mut game = game(rule, size, opening);
            let mut engine = judge(rule, size, &block("BOARD", game.moves()));
            let first = point(&engine.reply());
            play_out(&mut engine, &mut game, first, turn(170_000));
            engine.end();
        }
    }
}

#[test]
fn gomocup_judge_runs_swap2() {
    let mut game = game(Rule::Standard, 15, "");
    let request = |game: &Position| {
        let stones: String = game.moves().iter().map(|&at| pair(at) + "\n").collect();
        format!("SWAP2BOARD\n{stones}DONE")
    };
    let take = |game: &mut Position, reply: String| {
        let stones = reply.split(' ').filter(|_| reply != "SWAP");
        stones.map(|stone| game.play(point(stone)).unwrap()).count()
    };
    let mut first = judge(Rule::Standard, 15, &request(&game));
    assert_eq!(take(&mut game, first.reply()), 3);
    let mut second = judge(Rule::Standard, 15, &request(&game));
    let added = take(&mut game, second.reply());
    assert!(added <= 2);
    if added == 2 {
        let reply = first.ask(&request(&game));
        assert!(take(&mut game, reply) <= 1);
    }
    // Play begins with a full BOARD, and no START or RESTART.
    for mut engine in [first, second] {
        let mut game = game.clone();
        let reply = engine.point(&block("BOARD", game.moves()));
        play_out(&mut engine, &mut game, reply, turn(170_000));
        engine.end();
    }
}

#[test]
fn c_gomoku_cli_starts_each_game_in_the_same_process() {
    let mut engine = launch("\n");
    assert!(
        engine
            .ask("ABOUT")
            .starts_with("name=\"Luffar\", version=\"")
    );
    for (rule, by_board) in [
        (Rule::Freestyle, false),
        (Rule::Standard, true),
        (Rule::Renju, false),
    ] {
        assert_eq!(engine.ask("START 15"), "OK");
        engine.send(&format!(
            "INFO rule {}\nINFO timeout_turn 30000\nINFO timeout_match 0\nINFO max_depth 6\n\
             INFO max_memory 367001600\nINFO thread_num 1\nINFO custom_key a b\nINFO time_left 2147483647",
            rule.code()
        ));
        let mut game = game(rule, 15, "h8h9");
        let first = engine.point(&block("BOARD", game.moves()));
        let ask = |game: &Position| {
            if by_board {
                block("BOARD", game.moves())
            } else {
                turn(2147483647)(game)
            }
        };
        play_out(&mut engine, &mut game, first, ask);
    }
    engine.end();
}

#[test]
fn qpiskvork_mixes_line_ends_and_reads_first_letters() {
    let mut engine = launch("\r\n");
    engine.send("START 15\nABOUT\nINFO timeout_match 900000\nINFO timeout_turn 30000\nINFO max_memory 1073741824\nINFO game_type 0\nINFO rule 9");
    let mut game = game(Rule::Caro, 15, "h8i9");
    engine.send_bytes(format!("{}\r\n", block("BOARD", game.moves())).as_bytes());
    assert_eq!(engine.reply(), "OK");
    assert!(engine.reply().starts_with("name="));
    let first = point(&engine.reply());
    play_out(&mut engine, &mut game, first, turn(890_000));
    engine.send("END");
    assert_eq!(engine.close_input(), [""; 0]);
}

#[test]
fn pygomo_sends_its_keys_in_upper_case() {
    let mut engine = Engine::started(
        LUFFAR,
        "START 15",
        "INFO TIMEOUT_TURN 3600000\nINFO MAX_DEPTH 3\nINFO RULE 0",
    );
    engine.point("TURN 7,7");
    assert_eq!(engine.report().depth, Some(3));
    engine.point("INFO MAX_DEPTH 0\nTURN 0,0\nSTOP");
    engine.end();
}
