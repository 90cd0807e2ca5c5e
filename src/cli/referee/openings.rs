//! `openings`: a book of random openings that an engine finds level, or leaning to one side.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::flags::{Keys, help, hide};
use super::progress::Progress;
use crate::cli::console::{self, CliError, Result};
use crate::game::Conditions;
use crate::interrupt;
use crate::players::{Cmd, EngineSettings};
use crate::records::openings::format_opening;
use crate::referee::config::{EngineKeys, WorkerKeys};
use crate::referee::crew::Crew;
use crate::referee::openings::{Search, judges};
use crate::setting::{number, range};
use crate::storage::Output;

const DEFAULT_NODES: u64 = 50_000;

/// Generate a level or leaning opening book with any engine that reports scores
#[derive(Args)]
#[command(mut_arg("engine", help(format!(
    "The judge, with the keys of a match [default: cmd=builtin nodes={DEFAULT_NODES}]"
))))]
#[command(
    mut_arg("each", hide),
    mut_arg("concurrency", help("Engines at a time [default: 1]"))
)]
pub struct Openings {
    /// Openings to find
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Moves in an opening, both sides counted
    #[arg(long, value_name = "N[-M]", default_value = "3-6", value_parser = |text: &str| range(text, 1..=40))]
    moves: RangeInclusive<usize>,
    /// The largest score for either side, on the engine's scale
    #[arg(long, value_name = "SCORE", default_value_t = 50)]
    margin: u32,
    /// The least score for either side. Openings that lean tell near-equal engines apart sooner
    #[arg(long, value_name = "SCORE", default_value_t = 0)]
    lean: u32,
    /// Fixes the candidates
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = |text: &str| number(text, 0..=u64::MAX))]
    seed: u64,
    /// The file for the book [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keys: Keys<Conditions, EngineKeys, WorkerKeys>,
}

pub fn run(flags: Openings) -> Result {
    let (lean, margin) = (flags.lean, flags.margin);
    if lean > margin {
        return Err(CliError::Input(format!(
            "no score is at least --lean {lean} and at most --margin {margin}; raise --margin"
        )));
    }
    let draft = flags.keys.draft()?;
    let setup = draft.setup()?;
    let builtin = EngineSettings {
        cmd: Some(Cmd::builtin()),
        ..EngineSettings::default()
    };
    let mut judge = draft.single_engine(setup, builtin)?;
    if judge.tc.is_none() && judge.depth.is_none() {
        judge.nodes.get_or_insert(DEFAULT_NODES);
    }
    let claim = |out: &PathBuf| Output::claim(out, flags.force, judge.home.files());
    let out = flags.out.as_ref().map(claim).transpose()?;
    let count = flags.count as usize;
    let search = Search {
        setup,
        seed: flags.seed,
        lengths: flags.moves,
        scores: lean.into()..=margin.into(),
    };
    let crew = Crew {
        workers: &draft.workers()?,
        engines: &judges(judge),
        setup,
    };

    interrupt::catch_interrupts();
    let mut lines = Vec::new();
    let progress = Progress::new("openings", 0, count as u64);
    let outcome = search.run(&crew, count, |moves, tried| {
        lines.push(format_opening(moves) + "\n");
        progress.advance(|| format!("from {tried} candidates"));
    });
    drop(progress);

    // What was found is kept even if the search then failed.
    let found = lines.len();
    if found > 0 {
        let kind = match lean {
            0 => format!("within {margin} of level"),
            _ => format!("that lean by {lean} to {margin}"),
        };
        let book = format!("# {setup}: {found} openings {kind}\n") + &lines.concat();
        match out {
            Some(out) => out.write(book)?,
            None => console::print(book)?,
        }
    }
    outcome?;
    (found == count).then_some(()).ok_or(CliError::Interrupted)
}
