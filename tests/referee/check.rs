//! `referee check`.

use crate::support::{Lab, MOCK, Ran, assert_has};

fn check(mock_arguments: &str, flags: &str) -> Ran {
    let command = format!("'{}' {mock_arguments}", MOCK.display());
    let mut referee = Lab::new().command("check");
    referee
        .current_dir(std::env::temp_dir())
        .arg(command)
        .args(flags.split_whitespace());
    referee.output().unwrap().into()
}

/// The names of the checks that failed.
fn failures(ran: Ran) -> Vec<String> {
    let findings = ran.json();
    let failed = findings["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["status"] == "fail");
    failed
        .map(|finding| finding["check"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn our_engines_pass_every_check() {
    for game in ["luffar", "morris"] {
        let findings = Lab::new()
            .run(&format!(
                "check --game {game} builtin --json --engine tolerance=100"
            ))
            .exits(0)
            .json();
        // A loaded machine can push a move past its limit, which is a warning.
        for finding in findings["checks"].as_array().unwrap() {
            assert!(
                finding["status"] == "pass"
                    || finding["problem"].as_str().unwrap().starts_with("took"),
                "{finding}"
            );
        }
    }
}

#[test]
fn lacking_optional_commands_only_warns() {
    let ran = check("restart=refuse", "--engine tolerance=100").exits(0);
    assert_has(&ran.stdout, "warn  RESTART: answered UNKNOWN");
    assert_has(&ran.stdout, "ok    BEGIN");
}

#[test]
fn a_failure_is_explained_with_the_dialogue() {
    let ran = check("fault=crash at=0", "").exits(1);
    for part in [
        "FAIL  start-up: ended with exit status 3",
        "flush stdout",
        "> START 15",
        "! assertion failed: ?[31m",
    ] {
        assert_has(&ran.stdout, part);
    }
}

#[test]
fn each_fault_fails_its_own_checks() {
    let failed =
        |arguments, flags| failures(check(arguments, &format!("--json --engine {flags}")).exits(1));
    assert_eq!(failed("split=yes", "tolerance=100"), ["clean output"]);
    assert_eq!(
        failed("fault=ballast", "tolerance=100 memory=20MB"),
        ["memory"]
    );
    assert_eq!(
        failed("fault=amnesia", "tolerance=100"),
        ["BOARD", "BOARD owners"]
    );
    assert!(failed("linger=100000", "tolerance=0").contains(&"END".to_owned()));
    let slow = failed("fault=zero-is-forever", "tolerance=0.1");
    assert!(slow.contains(&"no time".to_owned()) && !slow.contains(&"BEGIN".to_owned()));
}
