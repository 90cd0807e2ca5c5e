use serde_json::{Value, json};

use crate::{assert_in_order, run};

fn analyse(arguments: &str) -> Value {
    serde_json::from_str(
        &run(
            &format!("analyse --json --depth 4 --nodes 5000 {arguments}"),
            "",
        )
        .output(),
    )
    .unwrap()
}

#[test]
fn the_best_move_is_found_however_the_position_is_given() {
    for position in [
        "a1a2b1b2c1c2d1d2",
        "a1 a2 b1 b2 c1 c2 d1 d2",
        "a1a2b1b2c1c2d1d2e1 --ply 8",
        "--game luffar --black a1,b1,c1,d1 --white a2,b2,c2,d2 --to-move black",
    ] {
        let report = analyse(position);
        assert_eq!(
            (&report["best"][0]["move"], &report["best"][0]["score"]),
            (&json!("e1"), &json!("+M1"))
        );
        assert_eq!(
            (&report["format"], &report["to_move"], &report["size"]),
            (&json!(1), &json!("first"), &json!(15))
        );
    }
    let report =
        analyse("--game morris --white d2,f4,c5 --black a1,d1,g4,b6 --to-move black --best 2");
    assert_eq!(report["best"].as_array().unwrap().len(), 2);
    assert!(
        report["best"][0]["move"]
            .as_str()
            .unwrap()
            .starts_with("g4g1x")
    );
    assert_eq!(analyse("d6 d2")["game"], "morris");
}

#[test]
fn a_review_marks_the_move_that_lost() {
    // O answers X's closed four elsewhere.
    let game = "a1h8b1i9c1g10d1j6e1";
    let report = analyse(game);
    assert_eq!(
        (&report["losing_mistake"], &report["result"]),
        (&json!(8), &json!("1-0"))
    );
    let fatal = &report["moves"][7];
    assert_eq!(
        [
            &fatal["move"],
            &fatal["score"],
            &fatal["better"]["move"],
            &fatal["mark"]
        ],
        ["j6", "-M2", "e1", "losing-mistake"]
    );
    let text = run("analyse - --depth 4 --nodes 5000", game).output();
    assert_in_order(
        &text,
        &[
            "1-0 (five)",
            "j6",
            "?? the losing mistake",
            "The losing mistake: O's j6, at ply 8. Better: e1",
        ],
    );
}

#[test]
fn a_game_lost_on_time_has_no_losing_mistake() {
    let report = analyse("journal.jsonl --index 2");
    assert_eq!(
        (&report["reason"], &report["losing_mistake"]),
        (&json!("time"), &Value::Null)
    );
    assert_eq!(report["moves"].as_array().unwrap().len(), 2);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("h8h8", "move 2, h8, is illegal"),
        ("gone.psq", "gone.psq: "),
        ("journal.jsonl", "it holds 2 games; choose one with --index"),
        ("journal.jsonl --index 3", "there is no game 3"),
        ("h8 --ply 2", "ends at ply 1"),
        ("a1a2b1b2c1c2d1d2e1 --best 1", "the game is over"),
        ("h8 --rule renju --pieces 7", "this setting is for Morris"),
        (
            "saved-luffar.sgf --size 20",
            "it holds Luffar, renju, 15x15",
        ),
        ("--game morris --white a1,a2 --to-move white", "not a point"),
    ] {
        run(&format!("analyse {arguments}"), "").fails(2, cause);
    }
}
