//! The Morris engine, on stdin and stdout.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use fivemill::engine::morris::tablebase::Tablebase;
use fivemill::rules::morris::Variant;
use fivemill::{brain, engine};
use std::path::PathBuf;

/// A Nine Men's Morris engine. It reads commands from stdin: try START, then BEGIN, or uci.
#[derive(Parser)]
#[command(name = "pbrain-morris", version)]
struct Arguments {
    /// The board until `INFO variant` names another: nine, twelve or lasker
    #[arg(long, default_value = "nine")]
    variant: Variant,
    /// A folder of tables from `fivemill solve`
    #[arg(long, value_name = "DIR")]
    tablebase: Option<PathBuf>,
    #[command(subcommand)]
    job: Option<Job>,
}

#[derive(Subcommand)]
enum Job {
    /// Search fixed positions to a fixed depth, and print the nodes and the speed
    Bench,
}

fn main() {
    let arguments = Arguments::parse();
    match arguments.job {
        Some(Job::Bench) => brain::print_bench(engine::morris::bench()),
        None => match arguments
            .tablebase
            .as_deref()
            .map(Tablebase::open)
            .transpose()
        {
            Ok(tablebase) => brain::morris::run_with_tables(arguments.variant, tablebase),
            Err(error) => Arguments::command()
                .error(ErrorKind::ValueValidation, error)
                .exit(),
        },
    }
}
