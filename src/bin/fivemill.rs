//! The tools for people.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use fivemill::engine::morris::tablebase::SolveCommand;

/// Tools for five in a row and Nine Men's Morris
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Play(Box<fivemill::play::Command>),
    Solve(SolveCommand),
    Train(fivemill::train::Args),
}

fn run(command: Command) -> Result<ExitCode, Box<dyn Error>> {
    match command {
        Command::Play(command) => return Ok(command.run(Cli::command())),
        Command::Solve(solve) => std::io::stdout().write_all(solve.run()?.as_bytes())?,
        Command::Train(args) => fivemill::train::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    match run(Cli::parse().command) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
