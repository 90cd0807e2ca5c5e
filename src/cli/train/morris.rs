//! The `fivemill train morris` commands.

use std::path::PathBuf;
use std::time::Instant;

use clap::value_parser;

use crate::cli::console::{self, CliError, Result};
use crate::engine::morris::tablebase::{Prover, Tablebase};
use crate::rules::morris::{Position, Rules, Variant};
use crate::storage::Output;
use crate::train::morris::{Trainer, book};

/// Make the Morris engine's networks and its opening book
#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Fit(Fit),
    Book(Book),
}

impl Command {
    pub fn run(&self) -> Result {
        match self {
            Command::Fit(fit) => fit.run(),
            Command::Book(book) => book.run(),
        }
    }
}

/// Train a network from nothing, for `pbrain-morris --weights`
#[derive(Debug, clap::Args)]
pub(crate) struct Fit {
    /// nine, twelve, lasker or morabaraba
    #[arg(long, default_value = "nine")]
    variant: Variant,
    /// Where the network goes after each round
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Tables whose solved values join the labels. With all nine pieces and the placing phase, they teach a larger network
    #[arg(long, value_name = "DIR")]
    tablebase: Option<PathBuf>,
    /// Rounds of self-play and fitting
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u64).range(1..=1_000))]
    rounds: u64,
    /// Games in the last round; earlier rounds play fewer
    #[arg(long, value_name = "N", default_value_t = 6_000, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 1_500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The same seed gives the same network
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Fit {
    fn run(&self) -> Result {
        if self.variant.is_small() {
            return Err(CliError::input(
                "the small games are solved, and use no network",
            ));
        }
        let tables = self.tablebase.iter().flat_map(std::fs::read_dir).flatten();
        let tables = tables.flatten().map(|entry| entry.path());
        let tables = tables.filter(|path| path.extension().is_some_and(|ending| ending == "fmtb"));
        let output = Output::claim(&self.out, self.force, tables)?;
        output.rehearse()?;
        let tablebase = self.tablebase.as_deref().map(Tablebase::open).transpose();
        let tablebase = tablebase.map_err(CliError::input)?;
        let trainer = Trainer::new(self.variant, self.nodes, tablebase, self.seed);
        let mut trainer = trainer.map_err(CliError::input)?;
        let games = |round: u64| (self.games * round / self.rounds).max(1);
        let bar = console::progress_bar("games", 0, (1..=self.rounds).map(games).sum());
        for number in 1..=self.rounds {
            let round = trainer.round(games(number), || bar.inc(1));
            output.write(round.weights.to_bytes())?;
            let line = format!(
                "round {number}: {} positions, error {:.5} on new games, {:.5} fitted, {:.0?}\n",
                round.positions,
                round.fresh_error,
                round.fitted_error,
                bar.elapsed(),
            );
            bar.suspend(|| console::print(line))?;
        }
        Ok(())
    }
}

/// Solve the start position from the tables, and print the opening book's lines for it
#[derive(Debug, clap::Args)]
pub(crate) struct Book {
    /// Pieces a side
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(3..=9))]
    pieces: u64,
    /// Tables for at least that many
    #[arg(long, value_name = "DIR")]
    tablebase: PathBuf,
    /// Megabytes for remembered answers
    #[arg(long, value_name = "MB", default_value_t = 2_048)]
    memory: u32,
}

impl Book {
    fn run(&self) -> Result {
        let (pieces, started) = (self.pieces, Instant::now());
        let start = Position::start(
            Rules::default()
                .with_pieces(pieces)
                .map_err(CliError::input)?,
        );
        let memory = (self.memory as usize).saturating_mul(1 << 20);
        let mut prover = Prover::new(&self.tablebase, memory).map_err(CliError::failed)?;
        let verdict = prover.solve(&start).map_err(CliError::input)?;
        console::note(format_args!(
            "{pieces} pieces: {verdict:?} for White, {} positions, {:.0?}",
            prover.nodes,
            started.elapsed()
        ));
        for line in book::lines(&mut prover, start).map_err(CliError::input)? {
            let turns: Vec<_> = line.iter().map(ToString::to_string).collect();
            console::print(format_args!("{pieces} {}\n", turns.join(" ")))?;
        }
        Ok(())
    }
}
