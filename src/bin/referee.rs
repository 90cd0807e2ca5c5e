//! Matches and tournaments between engines.

use std::process::ExitCode;

use fivemill::{brain, referee};

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    // `cmd=builtin` starts this program again as `referee engine GAME`, so that the referee needs
    // no other file and still meets our engines only through pipes.
    match std::env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [command, game] if command == "engine" && game == "luffar" => {
            brain::luffar::run(Default::default())
        }
        [command, game] if command == "engine" && game == "morris" => {
            brain::morris::run(Default::default())
        }
        _ => referee::main(),
    }
}
