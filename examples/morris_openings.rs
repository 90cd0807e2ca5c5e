//! Solves the start position from the tables, and prints the opening book's lines for it.

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use fivemill::engine::morris::tablebase::{Prover, TableError};
use fivemill::engine::morris::training::class_of;
use fivemill::rules::Side;
use fivemill::rules::morris::{Position, Rules};

/// The book's length.
const PLIES: u32 = 5;

#[derive(Parser)]
struct Options {
    /// Pieces a side
    #[arg(long, value_parser = clap::value_parser!(u64).range(3..=9))]
    pieces: u64,
    /// Tables for at least that many
    #[arg(long)]
    tablebase: PathBuf,
    /// Megabytes for remembered answers
    #[arg(long, default_value_t = 2_048)]
    memory: u32,
}

struct Author {
    prover: Prover,
    seen: HashSet<u64>,
}

impl Author {
    /// Prints a safe turn for `side` here and after every reply, once for each symmetry class.
    fn write(
        &mut self,
        position: Position,
        side: Side,
        line: &str,
        ply: u32,
    ) -> Result<(), TableError> {
        let is_ours = position.to_move() == side;
        if ply == PLIES || is_ours && !self.seen.insert(class_of(&position)) {
            return Ok(());
        }
        let turns = match is_ours {
            true => Vec::from_iter(self.prover.safe_turn(&position)?),
            false => position.legal_turns(),
        };
        for turn in turns {
            let line = format!("{line} {turn}");
            if is_ours {
                println!("{line}");
            }
            self.write(
                position.play(turn).expect("a legal turn"),
                side,
                &line,
                ply + 1,
            )?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options {
        pieces,
        tablebase,
        memory,
    } = Options::parse();
    let start = Position::start(Rules::default().with_pieces(pieces)?);
    let mut prover = Prover::new(&tablebase, (memory as usize) << 20)?;
    let started = Instant::now();
    let verdict = prover.solve(&start)?;
    eprintln!(
        "{pieces} pieces: {verdict:?} for White, {} positions, {:.0?}",
        prover.nodes,
        started.elapsed()
    );
    let mut author = Author {
        prover,
        seen: HashSet::new(),
    };
    for side in [Side::First, Side::Second] {
        author.write(start, side, &pieces.to_string(), 0)?;
    }
    Ok(())
}
