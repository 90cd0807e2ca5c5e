use std::fs;

use crate::{run, run_in};

const JOURNAL: &str = include_str!("../data/games/journal.jsonl");

#[test]
fn a_game_goes_through_every_format_and_comes_back() {
    let start = "a1a2b1b2c1c2d1d2e1\n";
    let mut text = start.to_owned();
    for format in ["psq", "sgf", "journal", "rec", "list"] {
        text = run(&format!("convert - --to {format}"), &text).output();
    }
    assert_eq!(text, start);
}

#[test]
fn psq_is_written_as_gomocup_writes_it() {
    assert_eq!(
        run("convert journal.jsonl --index 2 --to psq", "").output(),
        "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,9,12\r\nold\r\nnew\r\n-1\r\n1,standard\r\n"
    );
}

#[test]
fn many_games_need_a_folder_and_no_file_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let convert = |arguments: &str| {
        run_in(
            folder.path(),
            format!("convert {arguments}").split(' '),
            JOURNAL,
        )
    };
    convert("- one.psq").fails(2, "it holds 2 games");
    convert("- games/ --to psq").output();
    convert("games all.txt").output();
    convert("- all.txt --index 2").fails(2, "--force");
    let list = || fs::read_to_string(folder.path().join("all.txt")).unwrap();
    assert_eq!(list(), "a1a2b1b2c1c2d1d2e1\nh8i9\n");
    convert("- all.txt --index 2 --force").output();
    assert_eq!(list(), "h8i9\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn what_a_format_cannot_hold_is_refused_or_noted() {
    run("convert saved-morris.sgf --to psq", "").fails(2, "psq holds only five in a row");
    run("convert saved-luffar.sgf --to journal", "").fails(2, "only finished games");
    run("convert saved-luffar.sgf", "").fails(2, "--to");
    run("convert - --to sgf", "h8\nh8i9h8\n").fails(2, "line 2: move 3, h8, is illegal");
    let noted = run("convert saved-luffar.sgf --to list", "");
    assert!(
        noted
            .stderr
            .contains("does not record that the game is Luffar, renju")
    );
    assert_eq!(noted.output(), "h8i9j8\n");
}

#[test]
fn games_that_share_an_id_are_numbered_afresh() {
    let journal = run("convert - --to journal", &JOURNAL.repeat(2)).output();
    crate::assert_in_order(
        &journal,
        &[r#""id":0"#, r#""id":1"#, r#""id":2"#, r#""id":3"#],
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_kept_and_its_file_is_replaced_whole() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, old] = ["file.txt", "link.txt", "old"].map(|name| folder.path().join(name));
    fs::write(&file, "before").unwrap();
    fs::hard_link(&file, &old).unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    run_in(folder.path(), ["convert", "-", "link.txt", "--force"], "h8").output();
    assert!(link.is_symlink());
    assert_eq!(
        [file, old].map(|path| fs::read_to_string(path).unwrap()),
        ["h8\n", "before"]
    );
}
