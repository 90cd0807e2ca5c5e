//! Counts how often the engine's turn keeps the result of a won or drawn solved endgame.
//!
//! `cargo run --release --example morris_endgames -- [MILLISECONDS]`

#[path = "../tests/morris/data.rs"]
#[allow(dead_code)]
mod data;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Parser;
use fivemill::engine::morris::MorrisEngine;
use fivemill::engine::{Clock, Engine, Request, Score};

#[derive(Parser)]
struct Options {
    /// The time for each position.
    #[arg(default_value_t = 200)]
    milliseconds: u64,
}

fn main() {
    let mut request = Request::default();
    request.clock = Clock::per_move(Duration::from_millis(Options::parse().milliseconds));
    let (mut won, mut drawn) = ([0, 0], [0, 0]);
    for row in data::endgames() {
        let tally = match row.value {
            Score::Win(_) => &mut won,
            Score::Estimate(_) => &mut drawn,
            Score::Loss(_) => continue,
        };
        let stop = AtomicBool::new(false);
        let report = MorrisEngine::default().search(&row.game, &request, &stop, &mut |_| {});
        tally[0] += u32::from(report.is_some_and(|report| row.keeping.contains(&report.line[0])));
        tally[1] += 1;
    }
    let all = [won[0] + drawn[0], won[1] + drawn[1]];
    for (name, [kept, rows]) in [("won", won), ("drawn", drawn), ("all", all)] {
        let share = 100.0 * f64::from(kept) / f64::from(rows);
        println!("{name}: kept {kept} of {rows} ({share:.1}%)");
    }
}
