//! `fivemill train morris`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use fivemill::engine::morris::Weights;
use fivemill::engine::morris::tablebase::{Prover, Wdl};
use fivemill::rules::morris::{Position, Rules, parse_turns};

use crate::tables::TABLES;

fn train(arguments: &str, path: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fivemill"));
    command.args(["train", "morris"]).args(arguments.split(' '));
    command.arg(path).output().unwrap()
}

#[test]
fn a_seed_gives_one_network_and_no_file_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.net");
    let fit = |flags: &str| {
        let output = train(
            &format!("fit --rounds 2 --games 6 --nodes 100 {flags} --out"),
            &path,
        );
        (output.status.code(), fs::read(&path).unwrap())
    };
    let (status, first) = fit("--seed 1");
    assert!(status == Some(0) && Weights::from_bytes(&first).is_ok());
    assert!(fit("--seed 2") == (Some(2), first.clone()));
    assert!(fit("--seed 2 --force").1 != first);
    assert!(fit("--seed 1 --force").1 == first);
}

#[test]
fn no_line_of_a_book_loses() {
    let output = train("book --pieces 4 --memory 8 --tablebase", &TABLES);
    assert!(String::from_utf8_lossy(&output.stderr).contains("4 pieces: Draw for White"));
    let book = String::from_utf8(output.stdout).unwrap();
    let mut prover = Prover::new(&TABLES, 8 << 20).unwrap();
    let start = Position::start(Rules::default().with_pieces(4).unwrap());
    assert!(book.lines().count() > 50);
    for line in book.lines() {
        let turns = parse_turns(line.strip_prefix("4 ").unwrap()).unwrap();
        let end = turns
            .into_iter()
            .fold(start, |position, turn| position.play(turn).unwrap());
        assert_ne!(prover.solve(&end).unwrap(), Wdl::Win, "{line}");
    }
    let lacking = train("book --pieces 5 --memory 8 --tablebase", &TABLES);
    assert!(String::from_utf8_lossy(&lacking.stderr).contains("4v5.fmtb: missing"));
}

#[test]
fn bad_usage_and_files_in_the_way_are_refused_with_status_2() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let shard = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-2.games");
    fs::copy(shard, folder.join("a.games")).unwrap();
    fs::write(folder.join("best.fmnet"), "mine").unwrap();
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fivemill"));
        command.arg("train").args(arguments.split(' '));
        let output = command.current_dir(folder).output().unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        (output.status.code().unwrap(), complaint)
    };
    assert_eq!(run("fit --out start.fmnet").0, 0);
    for (arguments, cause) in [
        ("generate --out games --shards 1 --size 99", "99"),
        ("fit no-such-folder --out new.fmnet", "no-such-folder"),
        ("fit . --out best.fmnet", "--force"),
        ("fit . --out a.games --force", "never replaces"),
        (
            "fit . --from start.fmnet --out start.fmnet --force",
            "never replaces",
        ),
        ("run --dir . --rounds 0", "best.fmnet: is not this run's"),
    ] {
        let (status, complaint) = run(arguments);
        assert!(
            status == 2 && complaint.contains(cause),
            "{arguments}: {complaint}"
        );
    }
    assert_eq!(fs::read(folder.join("best.fmnet")).unwrap(), b"mine");
    assert_eq!(run("fit --out no-such-folder/new.fmnet").0, 1);
    assert_eq!(run("fit --out best.fmnet --force").0, 0);
    assert!(
        fs::read(folder.join("best.fmnet"))
            .unwrap()
            .starts_with(b"fmnet")
    );
}
