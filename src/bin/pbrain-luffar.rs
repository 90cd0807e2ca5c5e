//! The five-in-a-row engine, on stdin and stdout.

use clap::{Parser, Subcommand};
use fivemill::rules::luffar::Rule;
use fivemill::{brain, engine};

/// A five-in-a-row engine. It reads the Gomocup protocol from stdin: try START 15, then BEGIN.
#[derive(Parser)]
#[command(name = "pbrain-luffar", version)]
struct Arguments {
    /// The rule until `INFO rule` names another: freestyle, standard (exactly five), renju, caro,
    /// freestyle-caro, or a Gomocup code
    #[arg(long, global = true, default_value_t)]
    rule: Rule,
    #[command(subcommand)]
    job: Option<Job>,
}

#[derive(Subcommand)]
enum Job {
    /// Search fixed positions to a fixed depth, and print the nodes and the speed
    Bench {
        /// Search to this depth instead
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        depth: Option<u32>,
    },
}

fn main() {
    let arguments = Arguments::parse();
    match arguments.job {
        Some(Job::Bench { depth }) => brain::print_bench(match depth {
            Some(depth) => engine::luffar::bench_at(arguments.rule, depth),
            None => engine::luffar::bench(arguments.rule),
        }),
        None => brain::luffar::run(arguments.rule),
    }
}
