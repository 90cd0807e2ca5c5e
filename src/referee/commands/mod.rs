//! The `referee` command line.

mod check;
mod merge;
mod openings;
mod play;
mod report;
mod stats;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::error::{Error, Result};

type Handler = fn(&ArgMatches) -> Result<()>;

fn subcommands() -> Vec<(Command, Handler)> {
    vec![
        (play::demo_command(), play::demo),
        (play::match_command(), play::play),
        (play::run_command(), play::play),
        (report::command(), report::run),
        (check::command(), check::run),
        (openings::command(), openings::run),
        (stats::command(), stats::run),
        (merge::command(), merge::run),
    ]
}

/// The whole command line.
pub(crate) fn command() -> Command {
    Command::new("referee")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Matches and tournaments between five-in-a-row or Morris engines")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(subcommands().into_iter().map(|(command, _)| command))
}

/// Runs the referee with the process's arguments.
pub fn main() -> ExitCode {
    let matches = command().get_matches();
    let chosen = |(command, handler): &(Command, Handler)| {
        matches.subcommand_matches(command.get_name()).map(handler)
    };
    match subcommands().iter().find_map(chosen) {
        Some(Err(error)) => {
            let _ = writeln!(std::io::stderr(), "referee: {error}");
            ExitCode::from(error.exit_status())
        }
        _ => ExitCode::SUCCESS,
    }
}

fn json_flag() -> Arg {
    Arg::new("json")
        .long("json")
        .action(ArgAction::SetTrue)
        .help("Print the results as JSON")
}

/// Prints results in the form that [`json_flag`] chose.
fn present(matches: &ArgMatches, results: &(impl Display + serde::Serialize)) -> Result<()> {
    match matches.get_flag("json") {
        true => print(
            serde_json::to_string(results).map_err(|cause| Error::Failed(cause.to_string()))?
                + "\n",
        ),
        false => print(results),
    }
}

/// A reader that has seen enough, such as `head`, is not a failure.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write the results: {cause}")))
        }
        _ => Ok(()),
    }
}
