//! Formats and statistics, end to end.

use serde_json::{Value, json};

use crate::support::{Lab, assert_has};

fn column(standings: &Value, key: &str) -> Value {
    standings["engines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|engine| engine[key].clone())
        .collect()
}

/// Each of these beats every later one: it makes five, or the other crashes first.
fn ladder(engines: usize) -> String {
    let engine = |rank: usize| {
        format!(
            " @e{rank}:seed={rank}:fault=crash:at={}",
            2 * (engines - rank)
        )
    };
    (0..engines).map(engine).collect()
}

#[test]
fn a_round_robin_ranks_and_counts_forfeits_apart_from_losses() {
    let standings =
        Lab::new().standings("@c:fault=crash @b:seed=1 @a:row=0 --games 4 --anchor b=1500");
    assert_eq!(column(&standings, "name"), json!(["a", "b", "c"]));
    assert_eq!(column(&standings, "points"), json!([8.0, 4.0, 0.0]));
    assert_eq!(column(&standings, "played_losses"), json!([0, 4, 0]));
    assert_eq!(
        column(&standings, "forfeits"),
        json!([{}, {}, {"crash": 8}])
    );
    assert_eq!(
        (
            &standings["engines"][1]["elo"],
            &standings["engines"][1]["elo_error"]
        ),
        (&json!(1500.0), &json!(0.0))
    );
    // One won every game and one lost them all, so no finite difference fits either.
    assert_eq!(column(&standings, "elo"), json!([null, 1500.0, null]));
}

#[test]
fn a_gauntlet_sets_the_first_engine_against_the_rest() {
    let games = Lab::new().play("@a @b @c @d --format gauntlet --games 4");
    assert_eq!(games.len(), 12);
    assert_eq!(games.iter().filter(|game| game["first"] == "a").count(), 6);
    assert_eq!(games.iter().filter(|game| game["second"] == "a").count(), 6);
}

#[test]
fn a_swiss_finds_the_winner_and_shares_the_byes() {
    let standings = Lab::new().standings(&format!("{} --format swiss --concurrency 2", ladder(7)));
    assert_eq!(standings["games"], 18);
    assert_eq!(
        (
            &standings["engines"][0]["name"],
            &standings["engines"][0]["points"]
        ),
        (&json!("e0"), &json!(6.0))
    );
    assert_eq!(standings["pairings"].as_array().unwrap().len(), 9);
    assert_eq!(
        column(&standings, "byes")
            .as_array()
            .unwrap()
            .iter()
            .filter(|&byes| byes == 1)
            .count(),
        3
    );
}

#[test]
fn repeated_games_are_counted_and_warned_of() {
    let ran = Lab::new()
        .run("match @a:row=0 @b:row=1 --games 100")
        .exits(0);
    assert_has(&ran.stdout, "a vs b: +50 -50 =0, pairs [0, 0, 1, 0, 0]");
    assert_has(&ran.stdout, "Warning: Only 2 distinct games among 100");
    assert_has(&ran.stderr, "100/100 games  a vs b: +50 -50 =0\n");
}

#[test]
fn an_sprt_stops_a_sweep_at_the_same_pair_whatever_the_concurrency() {
    let lab = Lab::with_long_book();
    for (engines, verdict) in [("@a:row=0 @b:seed=1", "H1"), ("@b:seed=1 @a:row=0", "H0")] {
        let flags = format!("{engines} --openings book.txt --sprt elo0=0 elo1=20 model=normalized");
        let alone = lab.standings(&format!("{flags} --out {verdict}"));
        assert_eq!(alone["sprt"]["verdict"], verdict);
        assert!(alone["games"].as_u64() < Some(100));
        assert_eq!(
            lab.standings(&format!("{flags} --concurrency 3"))["sprt"],
            alone["sprt"]
        );
        assert_eq!(
            lab.standings(&format!("{flags} --out {verdict}"))["games"],
            alone["games"]
        );
        assert_eq!(
            lab.run(&format!("stats {verdict} --json")).exits(0).json()["llr"],
            alone["sprt"]["llr"]
        );
    }
}

#[test]
fn stats_gives_the_documented_fields() {
    let lab = Lab::new();
    let expected = [
        ("elo", 55.5798),
        ("elo_error", 27.6534),
        ("nelo", 57.9356),
        ("nelo_error", 28.2754),
        ("los", 0.99997),
        ("llr", 1.3374),
    ];
    let found = lab
        .run("stats --pairs 34,54,63,64,75 --sprt elo0=0 elo1=5 model=logistic --json")
        .exits(0)
        .json();
    let empty = lab.run("stats --pairs 0,0,0,0,0 --json").exits(0).json();
    for (key, value) in expected {
        assert!(
            (found[key].as_f64().unwrap() - value).abs() < 0.001,
            "{key}"
        );
        assert!(empty[key].is_number());
    }
    assert_has(
        &lab.run("stats --results 96,111,136").exits(0).stdout,
        "Elo +40.7 +/- 30.4",
    );
    lab.refuses("stats --pairs 1,2,3", "expected 5 counts");
}

#[cfg(target_os = "linux")]
#[test]
fn engines_run_on_the_cpus_that_they_are_given() {
    let allowed = |process: &str| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
            .unwrap()
            .trim()
            .to_owned()
    };
    let lab = Lab::new();
    let ours = allowed("self");
    let cpu = ours.rsplit([',', '-']).next().unwrap();
    let mut referee = lab.spawn(&format!(
        "match @a:gate=gate:pids=pids @b --each tc=0/100 --games 1 --affinity {cpu}"
    ));
    crate::support::eventually(|| lab.read("pids").ends_with('\n'));
    assert_eq!(allowed(lab.read("pids").trim()), cpu);
    lab.write("gate", "");
    assert!(referee.wait().unwrap().success());
}

#[test]
fn a_book_is_made_of_what_the_engine_finds_level() {
    let lab = Lab::new();
    let book = |flags: &str| {
        lab.run(&format!(
            "openings @a:score=20 --count 30 --moves 4 {flags}"
        ))
    };
    let first = book("--seed 1").exits(0).stdout;
    assert_eq!(first, book("--seed 1 --concurrency 3").exits(0).stdout);
    assert_ne!(first, book("--seed 2").exits(0).stdout);
    book("--seed 1 --out book").exits(0);
    book("--seed 2 --out book").exits(2);
    assert_eq!(lab.read("book"), first);
    let standings = lab.standings("@a @b --openings book --max-moves 4");
    assert_eq!(
        (&standings["games"], &standings["distinct_games"]),
        (&json!(60), &json!(60))
    );

    assert_has(&book("--margin 19").exits(1).stderr, "found only 0 of 30");
    lab.refuses("openings @a", "the engine reports no scores");
}

#[test]
fn a_screened_search_waits_longer_for_a_rare_opening() {
    let lab = Lab::new();
    let vain = |nodes: u32| {
        let run = lab.run(&format!(
            "openings @a:score=20 --each nodes={nodes} --margin 19"
        ));
        run.exits(1).stderr
    };
    assert_has(&vain(99_999), "none among the last 2000 candidates");
    assert_has(&vain(100_000), "none among the last 20000 candidates");
}

#[test]
fn a_leaning_book_holds_what_the_deep_search_finds_leaning() {
    use fivemill::engine::luffar::LuffarEngine;
    use fivemill::engine::{Engine, Request};
    use fivemill::rules::Game;
    use fivemill::rules::luffar::{Position, Rule, parse_moves};

    let lab = Lab::new();
    let command = "openings --count 4 --lean 90 --margin 220 --engine cmd=builtin nodes=100000";
    let book = lab.run(command).exits(0).stdout;
    assert_has(&book, "4 openings that lean by 90 to 220");
    for opening in book.lines().skip(1) {
        let mut game = Position::new(Rule::Standard, 15).unwrap();
        let moves = parse_moves(opening).unwrap();
        moves.into_iter().for_each(|at| game.play(at).unwrap());
        let report = LuffarEngine::default().best(&game, &Request::new().nodes(100_000));
        let score = report.unwrap().score.value();
        assert!((90..=220).contains(&score.abs()), "{opening}: {score}");
    }

    // Both sides claim the advantage.
    let vain = lab.run("openings @a:score=20 --lean 10");
    assert_has(&vain.exits(1).stderr, "found only 0");
    assert_has(
        &lab.run("openings --lean 90").exits(2).stderr,
        "raise --margin",
    );
}
