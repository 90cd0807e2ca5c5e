//! The Windows builds under wine. Opt in with
//! `FIVEMILL_WINDOWS_DIR=<folder of the .exe files> cargo test --test brain -- --ignored wine`.

use crate::pipe::{Engine, LUFFAR, QUICK};
use crate::{dialogues, managers};
use std::path::Path;
use std::process::Command;

fn wine(program: &str) -> Command {
    let folder = std::env::var_os("FIVEMILL_WINDOWS_DIR").expect("FIVEMILL_WINDOWS_DIR is not set");
    let mut command = Command::new("wine");
    command.env("WINEDEBUG", "-all");
    command.arg(Path::new(&folder).join(program).with_extension("exe"));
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
        let mut engine = Engine::spawn(&mut wine(name));
        engine.send(QUICK);
        dialogues::perform(engine, dialogue, str::to_owned);
    }
}
