//! Openings, game files and the referee's journal.

pub(crate) mod export;
mod journal;
pub(crate) mod openings;
mod setup;
pub(crate) mod text;

pub(crate) use journal::Score;
pub use journal::{GameRecord, GameResult, JournalError, JournalReader, Reason};
pub(crate) use setup::{Board, Conditions, Move, Setup};
