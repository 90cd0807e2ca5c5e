//! The Morris engine, on stdin and stdout.

use clap::{Parser, Subcommand};
use fivemill::rules::morris::Variant;
use fivemill::{brain, engine};

/// A Nine Men's Morris engine. It reads commands from stdin: try START, then BEGIN.
#[derive(Parser)]
#[command(name = "pbrain-morris", version)]
struct Arguments {
    /// The board until `INFO variant` names another: nine, twelve or lasker
    #[arg(long, default_value = "nine")]
    variant: Variant,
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
        None => brain::morris::run(arguments.variant),
    }
}
