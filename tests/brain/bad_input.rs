//! A bad line gets one `ERROR` or `UNKNOWN`, and changes nothing.

use crate::pipe::{BOTH, Engine, LUFFAR, MORRIS, QUICK};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Checks each `(lines, cause)`, then that the engine moves as one that never saw them.
fn change_nothing(program: &str, start: &str, set_up: &str, bad: &[(&str, &str)]) {
    let prepared = || {
        let mut engine = Engine::started(program, start, QUICK);
        assert!(!engine.ask(set_up).starts_with("ERROR"));
        engine
    };
    let (mut troubled, mut calm) = (prepared(), prepared());
    for (lines, cause) in bad {
        troubled.refuses(lines, cause);
    }
    troubled.send_bytes(b"TURN \xff\xfe\n");
    assert_eq!(troubled.reply(), "ERROR the line is not valid UTF-8");
    troubled.refuses(&format!("BEGIN{}x", " ".repeat(20 << 20)), "longer than");
    troubled.refuses("INFO max_node 99999999999999999999999", "integer");
    troubled.refuses("INFO", "key");
    troubled.refuses("DONE", "block");
    assert_eq!(troubled.ask("dance\u{1b}"), "UNKNOWN command 'DANCE?'");
    assert_eq!(troubled.ask("BEGIN"), calm.ask("BEGIN"));
    let outcome = |engine: &Engine| {
        (
            engine.report().pv,
            engine.report().eval,
            engine.report().nodes,
        )
    };
    assert_eq!(outcome(&troubled), outcome(&calm));
    troubled.end();
}

#[test]
fn luffar_keeps_its_state() {
    let bad = [
        ("TURN 7,7", "7,7 is occupied"),
        ("TURN 15,0", "off the 15x15 board"),
        ("TURN -1,0", "off the"),
        ("TURN 263,7", "off the"),
        ("TURN 4294967296,0", "a point"),
        ("TURN 1,2,3", "a point"),
        ("TURN", "a point"),
        ("PLAY 7,7", "occupied"),
        ("TAKEBACK 0,14", "empty"),
        ("START 4", "size 4"),
        ("START 23", "size 23"),
        ("RECTSTART 15,0", "size 0"),
        ("START", "size"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "occupied"),
        ("BOARD\n1,1,1\nx\n2,2,7\nDONE", "'x'"),
        ("BOARD\n1,15,1\nDONE", "off the"),
        ("YXBOARD\n1,1\nDONE", "a stone"),
        ("SWAP2BOARD\n1,1\nDONE", "0, 3 or 5"),
        ("YXBLOCK\n99,0\nDONE", "off the"),
        ("YXNBEST 0", "from 1"),
    ];
    change_nothing(LUFFAR, "START 15", "TURN 7,7", &bad);
}

#[test]
fn morris_keeps_its_state() {
    let bad = [
        ("TURN d6", "occupied"),
        ("TURN d4", "not a point"),
        ("TURN d6d7", "in hand"),
        ("TURN 7,7", "not a turn"),
        ("START 2", "pieces"),
        ("START 99999999999", "pieces"),
        ("TAKEBACK d6", "last turn"),
        ("PERFT -1", "depth"),
        ("PERFT 4000000000", "at most"),
        ("BOARD\na1\na1\nDONE", "turn 2"),
        ("SETBOARD\na1,1\na1,2\nDONE", "twice"),
        ("SETBOARD\na1,1\nd7\nDONE", "set-up"),
        ("SETBOARD\nHAND 10,9\nDONE", "10 pieces"),
    ];
    change_nothing(MORRIS, "START", "TURN d6", &bad);
}

#[test]
fn nothing_is_played_before_start() {
    for (program, start, first) in BOTH {
        let mut engine = Engine::new(program);
        for command in [
            "BEGIN",
            &format!("TURN {first}"),
            "BOARD\nDONE",
            "TAKEBACK",
            "RESTART",
        ] {
            engine.refuses(command, "START");
        }
        assert_eq!(engine.ask(&format!("STOP\n{start}")), "OK");
        engine.end();
    }
}

#[test]
fn a_block_without_done_is_refused_and_the_next_command_obeyed() {
    for (program, start, _) in BOTH {
        let mut engine = Engine::started(program, start, QUICK);
        engine.refuses("BOARD\nRESTART", "DONE");
        assert_eq!(engine.reply(), "OK");
        engine.send("BOARD");
        assert_eq!(engine.close_input(), ["ERROR BOARD was not closed by DONE"]);
    }
}

#[test]
fn random_commands_never_break_an_engine() {
    let words = "START|START 5|START 7|RECTSTART 6,5|RESTART|BEGIN|BEGIN|BEGIN|TURN #,#|TURN d#|TURN a#|\
        PLAY #,#|TAKEBACK|TAKEBACK #,#|BOARD|YXBOARD|SETBOARD|SWAP2BOARD|YXBLOCK|DONE|DONE|#,#,1|#,#,2|#,#,3|#,#|\
        a#,1|g#,2|HAND #,#|YXNBEST #|YXSHOWFORBID|YXSHOWINFO|YXSWAP2STEP#|LEGAL|PERFT 2|STOP|INFO rule #|\
        INFO rule 4|INFO strength #|INFO thread_num #|INFO hash_size #|INFO max_memory #|INFO show_detail #|\
        INFO pondering #|INFO draw_plies #|INFO time_increment 9223372036854775807|INFO time_left 9#99|\
        INFO timeout_turn 9223372036854775807";
    let words: Vec<_> = words.split('|').collect();
    for (program, start, _) in BOTH {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut engine = Engine::started(program, start, "INFO max_node 200");
        for _ in 0..4_000 {
            let word = words.choose(&mut random).unwrap().chars();
            let digit = |c| {
                if c == '#' {
                    random.random_range('0'..='5')
                } else {
                    c
                }
            };
            engine.send(&word.map(digit).collect::<String>());
        }
        engine.send("DONE\nDONE\nINFO rule 0\nRESTART");
        assert_eq!(engine.close_input().last().unwrap(), "OK");
    }
}
