//! Matches and tournaments between engines. It judges with `rules` alone, and knows engines only
//! as processes.
//!
//! `config` turns flags and files into a `Tournament`. `runner` walks its `schedule`, has the `crew`
//! play each `game` between two `player`s, and appends the records to the `folder`. `tally` counts
//! them, and `standings` and `report` are derived from that.

mod adjudicate;
mod book;
mod check;
mod clock;
mod commands;
mod config;
mod crew;
mod error;
mod folder;
mod game;
mod player;
mod process;
mod progress;
mod report;
mod runner;
mod schedule;
mod standings;
mod stats;
mod swiss;
mod tally;

pub use commands::main;
