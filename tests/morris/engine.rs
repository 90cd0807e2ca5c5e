//! The engine, through the library.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fivemill::engine::morris::{MorrisEngine, bench, perft};
use fivemill::engine::{Clock, Engine, Report, Request};
use fivemill::game::Score;
use fivemill::rules::Game;
use fivemill::rules::morris::{Morris, Rules, Turn, Variant, parse_turns};

use crate::data::{endgames, perft_rows, position};

pub fn nodes(limit: u64) -> Request<Turn> {
    let mut request = Request::default();
    request.nodes = Some(limit);
    request.hash_bytes = 1 << 20;
    request
}

pub fn think(engine: &mut MorrisEngine, game: &Morris, request: &Request<Turn>) -> Report<Turn> {
    engine
        .search(game, request, &AtomicBool::new(false), &mut |_| {})
        .unwrap()
}

#[test]
fn every_perft_row_matches() {
    for (position, depth, nodes) in perft_rows() {
        assert_eq!(perft(&position, depth), nodes, "{position:?} depth {depth}");
    }
}

#[test]
fn the_bench_signature_is_unchanged() {
    assert_eq!(bench().0, 1_596_627);
}

#[test]
fn proofs_agree_with_solved_endgames() {
    let mut proofs = 0;
    for row in endgames() {
        let report = think(&mut MorrisEngine::default(), &row.game, &nodes(20_000));
        let context = format!("{:?}: {report:?}", row.game.position());
        match (report.score, row.value) {
            (Score::Win(found), Score::Win(best)) | (Score::Loss(found), Score::Loss(best)) => {
                assert!(
                    found >= best && row.keeping.contains(&report.line[0]),
                    "{context}"
                );
                proofs += 1;
            }
            (Score::Estimate(_), Score::Win(best) | Score::Loss(best)) => {
                assert!(best > 3, "{context}");
            }
            (Score::Estimate(_), Score::Estimate(_)) => {}
            _ => panic!("false proof in {context}"),
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn a_remembered_win_is_not_claimed_once_the_draw_limit_forbids_it() {
    let three_each = |game: &Morris| game.position().pieces(!game.to_move()) == 3;
    let wins = endgames().filter(|row| row.value == Score::Win(5) && three_each(&row.game));
    let mut checked = 0;
    for mut row in wins {
        let mut engine = MorrisEngine::default();
        assert_eq!(
            think(&mut engine, &row.game, &nodes(300_000)).score,
            Score::Win(5)
        );
        // The fifth turn captures, so it still counts when four quiet turns do not draw.
        row.game.set_draw_plies(5);
        assert_eq!(
            think(&mut engine, &row.game, &nodes(300_000)).score,
            Score::Win(5)
        );
        row.game.set_draw_plies(4);
        assert!(matches!(
            think(&mut engine, &row.game, &nodes(30_000)).score,
            Score::Estimate(_)
        ));
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn a_lost_side_takes_a_third_repetition() {
    let rules = Rules::default();
    let start = position(rules, "a1 a4 g7 c3", "b2 b4 d6 f6 f2 e4 e5 d2", [0, 0], "b");
    let mut game = Morris::from_position(start, rules);
    for turn in parse_turns("e5d5 g7d7 d5e5 d7g7 e5d5 g7d7 d5e5").unwrap() {
        game.play(turn).unwrap();
    }
    let report = think(&mut MorrisEngine::default(), &game, &nodes(20_000));
    assert_eq!(
        (report.line[0].to_string(), report.score),
        ("d7g7".into(), Score::Estimate(0))
    );
}

#[test]
fn whole_games_of_every_variant_have_legal_lines() {
    let mut instant = Request::default();
    instant.clock = Clock::per_move(Duration::ZERO);
    let mut threaded = nodes(3_000);
    threaded.threads = 3;
    for &variant in Variant::ALL {
        for request in [&nodes(2_000), &threaded, &instant] {
            let mut engine = MorrisEngine::default();
            let mut game = Morris::new(Rules::new(variant));
            while game.outcome().is_none() {
                let line = think(&mut engine, &game, request).line;
                let mut foreseen = game.clone();
                line.iter().for_each(|&turn| foreseen.play(turn).unwrap());
                game.play(line[0]).unwrap();
            }
            assert_eq!(
                engine.search(&game, request, &AtomicBool::new(false), &mut |_| {}),
                None
            );
        }
    }
}

#[test]
fn with_no_time_a_win_is_taken_and_a_loss_on_the_spot_avoided() {
    let rules = Rules::default();
    let game = |own, other| Morris::from_position(position(rules, own, other, [0, 0], "w"), rules);
    for request in [nodes(1), nodes(10), Request::new().time(Duration::ZERO)] {
        let turn = |game: &Morris| think(&mut MorrisEngine::default(), game, &request).line[0];
        let winning = turn(&game("a1 d1 f6", "c3 e5 d7"));
        assert!(winning.to_string().starts_with("f6g1x"), "{winning}");
        assert_eq!(turn(&game("a1 d2 f6", "c3 c4 d7")).to.to_string(), "c5");
    }
    for row in endgames().filter(|row| row.value == Score::Win(1)) {
        let mut game = row.game;
        game.play(think(&mut MorrisEngine::default(), &game, &nodes(1)).line[0])
            .unwrap();
        assert!(game.outcome().is_some(), "{:?}", game.position());
    }
}

#[test]
#[ignore = "takes a minute"]
fn most_won_or_drawn_endgames_keep_their_result() {
    let sound = endgames().filter(|row| !matches!(row.value, Score::Loss(_)));
    let keeps = |row: crate::data::Endgame| {
        let report = think(
            &mut MorrisEngine::default(),
            &row.game,
            &Request::new().nodes(200_000),
        );
        row.keeping.contains(&report.line[0])
    };
    let rows: Vec<_> = sound.map(keeps).collect();
    let kept = rows.iter().filter(|&&kept| kept).count();
    println!("kept {kept} of {}", rows.len());
    assert!(100 * kept >= 95 * rows.len());
}
