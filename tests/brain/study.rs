//! Yixin-Board's Defend, Balance, blocked paths and hash files.

use crate::pipe::{Engine, pair, point};
use crate::yixin::{launch, realtime, set_position};
use fivemill::game::Score;
use fivemill::protocol::SearchReport;
use fivemill::rules::luffar::{Point, parse_moves};
use std::collections::BTreeSet;

/// The lines of a command that takes a game's moves.
pub fn with_moves(command: &str, moves: &str) -> String {
    let moves = parse_moves(moves).unwrap().into_iter();
    let lines: String = moves.map(|at| pair(at) + "\n").collect();
    format!("{command}\n{lines}done")
}

/// The points of a variation that was named for Yixin-Board.
fn line(report: &SearchReport) -> Vec<Point> {
    let named = parse_moves(&report.pv.join(" ")).unwrap().into_iter();
    named.map(|at| Point::new(14 - at.y, at.x)).collect()
}

fn value(engine: &Engine) -> i32 {
    match engine.report().eval {
        Some(Score::Estimate(value)) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn defend_scores_every_point_and_marks_those_that_lose() {
    let mut engine = launch(15, 15, 0);
    set_position(&mut engine, "g8a1h8a15i8");
    let played = engine.point("INFO max_depth 2\nyxsearchdefend");
    let lost: BTreeSet<_> = realtime(&engine, "LOSE").into_iter().map(point).collect();
    let reports = engine.reports();
    let last = reports
        .iter()
        .filter(|report| report.rank.is_some() && report.depth == Some(2));
    let holds: Vec<_> = last
        .map(|report| line(report)[0])
        .filter(|at| !lost.contains(at))
        .collect();
    assert_eq!(
        BTreeSet::from_iter(holds.clone()),
        parse_moves("f8j8").unwrap().into_iter().collect()
    );
    assert_eq!((lost.len(), played), (218, holds[0]));
    engine.end();
}

#[test]
fn balance_finds_the_score_that_is_asked_for() {
    let mut engine = launch(15, 15, 1);
    engine.send("INFO max_depth 2");
    let mut score = |command: &str| {
        set_position(&mut engine, "h8h9j10");
        engine.point(command);
        value(&engine)
    };
    let best = score("yxnbest 1");
    for wanted in [best - 150, best - 350] {
        let found = score(&format!("yxbalanceone {wanted}"));
        assert!((found - wanted).abs() < 75, "{found} for {wanted}");
    }
    engine.end();
}

#[test]
fn a_balancing_pair_leaves_the_board_as_each_gui_has_it() {
    for (detail, second_is_played) in [(1, false), (3, true)] {
        let mut engine = launch(15, 15, 1);
        set_position(&mut engine, "h8h9j10");
        engine.send(&format!(
            "info show_detail {detail}\nINFO max_node 300\nyxbalancetwo 0"
        ));
        let reply =
            std::iter::repeat_with(|| engine.reply()).find(|line| !line.starts_with("INFO"));
        let pair: Vec<_> = reply.unwrap().split(' ').map(str::to_owned).collect();
        assert!(value(&engine).abs() < 100);
        assert_eq!(
            engine.ask(&format!("takeback {}", pair[1])) == "OK",
            second_is_played
        );
        assert_eq!(engine.ask(&format!("takeback {}", pair[0])), "OK");
        engine.end();
    }
}

#[test]
fn every_search_ends_in_one_move_however_it_ends() {
    let mut engine = launch(15, 15, 0);
    for search in [
        "yxsearchdefend",
        "yxbalanceone",
        "yxbalancetwo 5",
        "yxnbest 2",
    ] {
        set_position(&mut engine, "h8i9");
        point(
            engine
                .ask(&format!("{search}\nyxstop"))
                .split(' ')
                .next()
                .unwrap(),
        );
        set_position(&mut engine, "a1a2b1b2c1c2d1d2e1");
        assert_eq!(engine.ask(search), "-1,-1");
        assert!(engine.messages[0].contains("the game is over"));
    }
    engine.end();
}

#[test]
fn a_blocked_path_bars_its_last_move_after_its_others() {
    // Black's four, White's block, and then an open four.
    const GAME: &str = "e8d8f8a1g8a15h6o1h7o15";
    let mut engine = launch(15, 15, 0);
    let others = (0..225).map(|n| Point::new(n / 15, n % 15));
    let others = others
        .filter(|at| at.to_string() != "h8")
        .map(|at| at.to_string());
    engine.send(&with_moves("yxblock", &others.collect::<String>()));
    let mut search = |before: &str| {
        engine.send(before);
        set_position(&mut engine, GAME);
        engine.point("INFO max_depth 4\nyxnbest 1");
        (engine.report().eval.unwrap(), line(&engine.report()))
    };
    let path = |command, last| with_moves(command, &format!("{GAME}h8i8{last}"));
    let win = Score::Win(5);
    assert_eq!(search("").0, win);
    let (eval, line) = search(&path("yxblockpath", "h9"));
    assert_eq!(
        (eval, &line[..3]),
        (win, &parse_moves("h8i8h5").unwrap()[..])
    );
    assert_ne!(search(&path("yxblockpath", "h5")).0, win);
    assert_eq!(
        search(&path("yxblockpathundo", "h9")).1[2].to_string(),
        "h9"
    );
    assert_eq!(
        search(&format!("{}\nyxblockpathreset", path("yxblockpath", "h9"))).0,
        win
    );
    engine.end();
}

#[test]
fn all_paths_but_one_can_be_blocked_even_during_a_search() {
    let mut engine = launch(15, 15, 0);
    set_position(&mut engine, "h8");
    engine.send("yxnbest 1");
    for (x, y) in (0..22 * 22)
        .map(|n| (n / 22, n % 22))
        .filter(|&at| at != (2, 3))
    {
        engine.send(&format!("yxblockpath\n7,7\n{x},{y}\ndone"));
    }
    engine.point("yxstop");
    set_position(&mut engine, "h8");
    assert_eq!(engine.ask("INFO max_depth 2\nyxnbest 1"), "2,3");
    set_position(&mut engine, "h7");
    assert_ne!(engine.ask("yxnbest 1"), "2,3");
    engine.end();
}

#[test]
fn a_point_can_be_forbidden_to_one_side() {
    let mut engine = launch(15, 15, 1);
    for (command, wins) in [
        ("add 4 0 1", true),
        ("add 4 0 0", false),
        ("del 4 0 0", true),
    ] {
        set_position(&mut engine, "a1a2b1b3c1c5d1d7");
        let reply = engine.ask(&format!("yxforbid {command}\nINFO max_depth 1\nyxnbest 1"));
        assert_eq!(reply == "4,0", wins, "{command}");
    }
}

#[test]
fn a_saved_hash_table_shortens_another_engine_s_search() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my hash");
    let name = file.display();
    let nodes = |engine: &mut Engine| {
        set_position(engine, "h8i9h10");
        engine.point("INFO max_depth 7\nyxnbest 1");
        engine.report().nodes.unwrap()
    };
    let mut first = launch(15, 15, 1);
    let cold = nodes(&mut first);
    let usage = |engine: &mut Engine| {
        engine.ask("yxshowhashusage\nabout");
        let count = engine.messages.last().unwrap().split(' ').nth(2).unwrap();
        count.parse::<u64>().unwrap()
    };
    first.send(&format!("yxhashdump\n{name}"));
    let entries = usage(&mut first);
    let saved = std::fs::read(&file).unwrap();

    let mut second = launch(15, 15, 0);
    second.refuses(&format!("yxhashload\n{name}"), "another rule");
    second.send("INFO rule 1\nINFO hash_size 4096");
    let mut damaged = saved.clone();
    damaged[saved.len() / 2] ^= 1;
    for (bytes, cause) in [
        (&damaged[..], "damaged"),
        (&saved[..99], "cut short"),
        (b"text", "not a hash"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        second.refuses(&format!("yxhashload\n{name}"), cause);
    }
    assert_eq!(usage(&mut second), 0);
    std::fs::write(&file, saved).unwrap();
    second.send(&format!("yxhashload\n{name}"));
    assert_eq!(usage(&mut second), entries);
    assert!(nodes(&mut second) < cold);
}

#[test]
fn hash_files_of_every_format_load() {
    for (format, entries) in [(1, 99), (2, 289), (3, 80)] {
        let mut engine = launch(15, 15, 1);
        let folder = env!("CARGO_MANIFEST_DIR");
        let file = format!("{folder}/tests/data/database/format-{format}.hash");
        engine.ask(&format!("yxhashload\n{file}\nyxshowhashusage\nabout"));
        let usage = format!("Hash usage: {entries} entries");
        assert!(
            engine.messages[1].starts_with(&usage),
            "{:?}",
            engine.messages
        );
    }
}
