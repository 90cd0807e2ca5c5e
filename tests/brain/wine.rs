//! The Windows builds under wine. Opt in with
//! `FIVEMILL_WINDOWS_DIR=<folder of the .exe files> cargo test --test brain -- --ignored wine`.

use crate::pipe::{Engine, LUFFAR, QUICK};
use crate::{dialogues, managers};
use std::path::{Path, PathBuf};
use std::process::Command;

fn exe(program: &str) -> PathBuf {
    let folder = std::env::var_os("FIVEMILL_WINDOWS_DIR").expect("FIVEMILL_WINDOWS_DIR is not set");
    Path::new(&folder).join(program).with_extension("exe")
}

fn wine(program: &str) -> Command {
    let mut command = Command::new("wine");
    command.env("WINEDEBUG", "-all");
    command.arg(exe(program));
    command
}

#[test]
#[ignore = "needs wine and a Windows build"]
fn the_engines_hold_their_dialogues() {
    managers::piskvork(Engine::spawn(&mut wine("pbrain-luffar")));
    for (program, dialogue) in dialogues::manual() {
        let name = if program == LUFFAR {
            "pbrain-luffar"
        } else {
            "pbrain-morris"
        };
        let folder = tempfile::tempdir().unwrap();
        let mut engine = Engine::spawn(wine(name).current_dir(&folder));
        engine.send(QUICK);
        dialogues::perform(engine, dialogue, str::to_owned);
    }
}

#[test]
#[ignore = "needs wine and a Windows build"]
fn the_referee_plays_its_demo_without_a_forfeit() {
    let output = wine("referee").arg("demo").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{text}");
    let endings = text.lines().filter(|line| line.starts_with("Endings:"));
    let endings: Vec<_> = endings.collect();
    assert_eq!(endings.len(), 2, "{text}");
    for forfeit in ["time", "crash", "illegal-move", "error", "memory"] {
        assert!(endings.iter().all(|line| !line.contains(forfeit)), "{text}");
    }
}

#[test]
#[cfg(all(feature = "tools", target_os = "linux"))]
#[ignore = "needs wine and a Windows build"]
fn a_full_table_leaves_room_for_wines_server() {
    let engine = format!("cmd='{}'", exe("pbrain-luffar").display());
    let flags = "--each exe-wrapper=wine confine=true memory=70MB tc=0/1 \
        --rule freestyle --size 20 --max-moves 10 --games 2 --fail-on forfeit";
    let output = Command::new(env!("CARGO_BIN_EXE_referee"))
        .args(["match", "--engine", "name=a", &engine])
        .args(["--engine", "name=b", &engine])
        .args(flags.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
#[ignore = "needs wine and a Windows build"]
fn every_binary_starts() {
    for name in ["pbrain-luffar", "pbrain-morris", "referee", "fivemill"] {
        let output = wine(name).arg("--version").output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains(env!("CARGO_PKG_VERSION")), "{name}: {text}");
    }
}
