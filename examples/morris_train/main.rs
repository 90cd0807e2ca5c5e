//! Trains a Morris network from nothing, by rounds of self-play and fitting.

mod fit;
mod games;

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use fivemill::engine::morris::tablebase::Tablebase;
use fivemill::engine::morris::training::Network;
use fivemill::rules::morris::Variant;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Rounds whose games are still fitted.
const MEMORY: usize = 4;

#[derive(Parser)]
struct Options {
    /// nine, twelve or lasker
    #[arg(long, default_value = "nine")]
    variant: Variant,
    /// Where the network goes after each round
    #[arg(long)]
    out: PathBuf,
    /// Tables whose solved values join the labels
    #[arg(long)]
    tablebase: Option<PathBuf>,
    #[arg(long, default_value_t = 8)]
    rounds: u32,
    /// Games in the last round; earlier rounds play fewer
    #[arg(long, default_value_t = 6_000)]
    games: u32,
    /// Nodes a move
    #[arg(long, default_value_t = 1_500)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let tablebase = options
        .tablebase
        .as_deref()
        .map(Tablebase::open)
        .transpose()?;
    let mut random = ChaCha8Rng::seed_from_u64(options.seed);
    let mut model = fit::Model::new(&mut random);
    let mut weights = Vec::new();
    let mut rounds = Vec::new();
    let started = Instant::now();
    for round in 1..=options.rounds {
        let mut arena = games::Arena::new(
            options.variant,
            Arc::new(Network::new(weights.into_iter())),
            options.nodes,
            tablebase.as_ref(),
        );
        let games = 0..options.games * round / options.rounds;
        rounds.push(
            games
                .flat_map(|_| arena.play(&mut random))
                .collect::<Vec<_>>(),
        );
        let fresh_error = model.error(&rounds[rounds.len() - 1]);
        let mut samples = rounds[rounds.len().saturating_sub(MEMORY)..].concat();
        model.fit(&mut samples, &mut random);
        weights = model.quantised();
        let bytes: Vec<u8> = weights
            .iter()
            .flat_map(|weight| weight.to_le_bytes())
            .collect();
        std::fs::write(&options.out, bytes)?;
        println!(
            "round {round}: {} positions, error {fresh_error:.5} on new games, {:.5} fitted, {:.0?}",
            samples.len(),
            model.error(&samples),
            started.elapsed(),
        );
    }
    Ok(())
}
