use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::records::openings::format_opening;
use crate::rules::luffar::Rule;
use crate::rules::morris::Variant;

const FORMATS: [Format; 5] = [
    Format::Psq,
    Format::Rec,
    Format::Sgf,
    Format::List,
    Format::Journal,
];

fn parse(name: &str, content: &str) -> Result<Vec<Sheet>, String> {
    Sheet::parse(content, Path::new(name), &Conditions::default())
}

fn summary(game: &Sheet) -> String {
    let end = game.verdict.as_ref().map_or("*".to_owned(), |end| {
        format!("{} {}", end.result, end.reason)
    });
    format!(
        "{} | {} | {} | {end}",
        game.setup,
        game.names.join("/"),
        format_opening(&game.moves)
    )
}

fn written(game: &Sheet, format: Format) -> String {
    let mut bytes = Vec::new();
    game.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_writers_dialect_is_read() {
    #[rustfmt::skip]
    let cases = [
        ("a", "Piskvorky 20x20, 7:7, 0\n10,10,4\n1, 20\nann\nbo\n0\n", "Luffar, freestyle, 20x20 | ann/bo | j10a20 | *"),
        ("a", "Piskvorky 15x15, 7:7, 0\n8,8,4\nann\nbo\n15", "Luffar, standard, 15x15 | ann/bo | h8 | 1-0 time"),
        // The trailer's 1 is the side to move after the opening; the name's is Black.
        ("a", "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,7\nann\nbo\n-1\n1,Renju", "Luffar, renju, 15x15 | ann/bo | h8i9 | 0-1 adjudicated"),
        ("3_0_1_1.psq", "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,7\n-1", "Luffar, standard, 15x15 | / | h8i9 | 1-0 adjudicated"),
        ("a", "ann\nbo\n10,10,703\n0,1,31\n", "Luffar, freestyle, 20x20 | ann/bo | k11a2 | *"),
        ("a", "(;FF[4]GM[4]RU[Renju]PB[a\\]n]RE[W+R]AB[hh][ab]AW[ii]\n;W[aa](;B[bb]C[)];W[cc])(;B[dd]))", "Luffar, renju, 15x15 | a]n/ | h8i9a2a1b2c3 | 0-1 adjudicated"),
        ("a", "From the club:\n(;GaMe[4]SiZe[19]RE[Void];B[ss])", "Luffar, standard, 19x19 | / | s19 | *"),
        ("a", "1. H8 i9 2.j8 # note", "Luffar, standard, 15x15 | / | h8i9j8 | *"),
        ("a", "h8\ni9\n\nt20\n", "Luffar, standard, 20x20 | / | h8i9t20 | *"),
        ("a", "0,0, 9,-1", "Luffar, standard, 20x20 | / | k11t10 | *"),
        ("a", "a1a2b1b2c1c2d1d2e1", "Luffar, standard, 15x15 | / | a1a2b1b2c1c2d1d2e1 | 1-0 five"),
        ("a", "a1 d2 a4 d3 a7xd2", "Morris, 9 pieces | / | a1 d2 a4 d3 a7xd2 | *"),
        ("a", "g7 f6 h8", "Luffar, standard, 15x15 | / | g7f6h8 | *"),
    ];
    for (name, content, expected) in cases {
        let games = parse(name, content).unwrap_or_else(|cause| panic!("{content}: {cause}"));
        assert_eq!(games.iter().map(summary).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_game_that_ends_on_six_is_freestyle_unless_the_rule_is_given() {
    let moves = "1,1\n1,3\n2,1\n2,3\n3,1\n3,3\n5,1\n5,3\n6,1\n6,3\n4,1\n";
    let content = format!("Piskvorky 15x15, 11:11, 0\n{moves}");
    let guessed = summary(&parse("a", &content).unwrap()[0]);
    assert!(
        guessed.starts_with("Luffar, freestyle") && guessed.ends_with("1-0 five"),
        "{guessed}"
    );
    let given = Conditions {
        rule: Some("standard".to_owned()),
        ..Conditions::default()
    };
    assert_eq!(
        Sheet::parse(&content, Path::new("a"), &given).unwrap()[0].verdict,
        None
    );
}

#[test]
fn damage_is_named_with_its_line() {
    let journal = r#"{"format":1,"id":0,"first":"a","second":"b","result":"1-0","reason":"time","moves":["h8"]}"#;
    #[rustfmt::skip]
    let cases = [
        ("a", "Piskvorky 15x15\n8,8,0\n8,8,0", "line 3: move 2, h8, is illegal: h8 is occupied"),
        ("a", "Piskvorky 15x15\n8,8,0\n16,1,0", "line 3: move 2, p1, is illegal: p1 is off the board"),
        ("a", "Piskvorky 15x15\n0,8,0", "line 2: 0,8 is off the board"),
        ("a", "Piskvorky 15x15\n8,8,0\n9,x,0", "line 3: expected a move"),
        ("a", "Piskvorky 15x15\n8,8,0\n2,x,0", "line 3: expected a move"),
        ("a", "Piskvorky 15x15\n8,8,0\n9,", "line 3: expected a move"),
        ("a", "Piskvorky 15x15\n8,8,0\noops\n9,9,0", "line 3: expected a move"),
        ("a", "Piskvorky 15x20\n", "line 1: the board is 15x20"),
        ("a", "Piskvorky 99x99\n", "line 1: board size 99"),
        ("a.psq", "8,8,0\n", "line 1: expected a header"),
        ("a.rec", "ann\nbo\n1,1\nx\n", "line 4: expected a move"),
        ("a", "(;GM[4]\n;B[hh]\n;B[ii])", "line 3: expected a move by W"),
        ("a", "(;GM[4]C[two\nlines]\n;B[h])", "line 3: expected a point"),
        ("a", "(;GM[4]\n;B[hh]\n", "line 2: the game is cut short"),
        ("a", "(;GM[4]\n;B[hh", "line 2: expected a property"),
        ("a", "(;GM[1]SZ[19];B[dd])", "line 1: expected GM[4]"),
        ("a", "(;GM[4]\nAB[aa][bb])", "line 2: 2 black and 0 white"),
        ("a", "h8i9\n\nh8i9!", "line 3: expected a point"),
        ("a", "d6 d2\nd6 d2 a1xd2", "line 2: move 3, a1xd2, is illegal"),
        ("a", &format!("{journal}\n{}\n", journal.replace("\"h8\"", "\"h8\",\"h8\"")), "line 2: move 2"),
        ("a", &format!("{journal}\n{}", &journal[..40]), "line 2: the game is cut short"),
        ("a", "\n# nothing\n", "it holds no game"),
    ];
    for (name, content, expected) in cases {
        let error = parse(name, content).expect_err(content);
        assert!(error.starts_with(expected), "{content}: {error}");
    }
}

fn random_game(random: &mut ChaCha8Rng) -> Sheet {
    let conditions = match random.random() {
        true => Conditions {
            rule: Rule::ALL.choose(random).map(Rule::to_string),
            size: Some(random.random_range(5..=9)),
            ..Conditions::default()
        },
        false => Conditions {
            game: Some("morris".to_owned()),
            variant: Variant::ALL.choose(random).map(Variant::to_string),
            pieces: Some(random.random_range(3..=9)),
            draw_plies: Some(random.random_range(0..=1) * 6),
            ..Conditions::default()
        },
    };
    let setup = Setup::new(&conditions).unwrap();
    let mut board = setup.board();
    for _ in 0..random.random_range(4..60) {
        if let Some(&played) = board.legal_moves().choose(random) {
            board.play(played).unwrap();
        }
    }
    let mut game = Sheet::new(
        setup,
        ["né] \\".to_owned(), "(;B[aa".to_owned()],
        board.moves(),
    );
    game.opening = random.random_range(0..4);
    game.times = (game.opening..game.moves.len())
        .map(|_| random.random_range(1..900))
        .collect();
    if game.verdict.is_none() && random.random() {
        game.verdict = Some(Verdict::new(GameResult::SecondWins, Reason::Adjudicated));
    }
    game
}

#[test]
fn a_game_survives_every_format_that_can_hold_it() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..80 {
        let game = random_game(&mut random);
        for format in FORMATS
            .into_iter()
            .filter(|&format| game.check_fit(format).is_ok())
        {
            let content = written(&game, format);
            let given = match format {
                Format::Rec | Format::List => game.setup.conditions(),
                _ => Conditions::default(),
            };
            let read = Sheet::parse(&content, Path::new("-"), &given);
            let back = Sheet {
                original: None,
                ..read
                    .unwrap_or_else(|cause| panic!("{content}: {cause}"))
                    .remove(0)
            };
            match format {
                Format::List => assert_eq!(back.moves, game.moves),
                Format::Rec => assert_eq!(
                    (&back.moves, &back.names, &back.times),
                    (&game.moves, &game.names, &game.times)
                ),
                _ => assert_eq!(back, game, "{content}"),
            }
        }
    }
}

#[test]
fn a_name_is_never_read_as_a_move() {
    let mut game = parse("a", "h8i9").unwrap().remove(0);
    game.names = ["3,3,0".to_owned(), "4 4\n5,5".to_owned()];
    for format in [Format::Psq, Format::Rec] {
        assert_eq!(
            parse("a", &written(&game, format)).unwrap()[0].moves,
            game.moves
        );
    }
}

#[test]
fn no_damage_makes_a_reader_panic_or_keeps_the_line_secret() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut refused = 0;
    for _ in 0..40 {
        let game = random_game(&mut random);
        for format in FORMATS
            .into_iter()
            .filter(|&format| game.check_fit(format).is_ok())
        {
            let sound = written(&game, format).into_bytes();
            for _ in 0..8 {
                let mut bytes = sound.clone();
                let at = random.random_range(0..bytes.len());
                match random.random_range(0..3) {
                    0 => bytes.truncate(at + 1),
                    1 => bytes[at] = random.random(),
                    _ => bytes[at] = *b"()[];,\n9-\\".choose(&mut random).unwrap(),
                }
                if let Err(error) = parse("a", &text::decode(&bytes)) {
                    assert!(
                        error.starts_with("line ") || error == "it holds no game",
                        "{error}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn deep_nesting_is_read_without_recursion() {
    let content = format!(
        "(;GM[4];B[hh]{}{})",
        "(;".repeat(200_000),
        ")".repeat(200_000)
    );
    assert_eq!(parse("a", &content).unwrap()[0].moves.len(), 1);
}

#[test]
#[ignore = "needs the files in $FIVEMILL_RECORDS"]
fn shared_records_all_load() {
    let folder = std::path::PathBuf::from(std::env::var_os("FIVEMILL_RECORDS").unwrap());
    let load = |name: &str| {
        Sheet::load(&folder.join(name), &Conditions::default())
            .unwrap_or_else(|cause| panic!("{name}: {cause}"))
    };
    for (name, setup, length, result) in [
        (
            "piskvork-20x20-crlf.psq",
            "freestyle, 20x20",
            Some(16),
            Some(GameResult::SecondWins),
        ),
        (
            "gomocup2005.rec",
            "freestyle, 20x20",
            Some(30),
            Some(GameResult::SecondWins),
        ),
        (
            "gomocup2012-standard.psq",
            "freestyle, 15x15",
            None,
            Some(GameResult::SecondWins),
        ),
        ("gomocup2020-swap2.psq", "standard, 15x15", Some(45), None),
        (
            "gomocup2024-renju.psq",
            "renju, 15x15",
            Some(86),
            Some(GameResult::SecondWins),
        ),
        (
            "gomocup2024-caro.psq",
            "caro, 15x15",
            Some(34),
            Some(GameResult::SecondWins),
        ),
    ] {
        let game = load(name).remove(0);
        assert_eq!(game.setup.to_string(), format!("Luffar, {setup}"), "{name}");
        assert!(
            length.is_none_or(|length| length == game.moves.len()),
            "{name}"
        );
        assert_eq!(
            game.verdict.map(|end| (end.result, end.reason)),
            result.map(|result| (result, Reason::Five)),
            "{name}"
        );
    }
    assert_eq!(load("piskvork-openings.txt").len(), 41);
    assert!(load("c-gomoku-cli-pos-20x20.txt").len() > 1);
    assert!(load("gomocuponline-openings-20x20.txt").len() > 1);
    for rule in ["renju", "caro"] {
        let book = load(&format!("gomocup2024-openings-{rule}.txt"));
        let game = load(&format!("gomocup2024-{rule}.psq")).remove(0);
        assert_eq!(
            (book.len(), &book[0].moves[..]),
            (12, &game.moves[..game.opening])
        );
    }
}
