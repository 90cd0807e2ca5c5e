//! Both games for people: boards in the terminal, analysis, and game files.
//!
//! A `Session` is a game and its controls, with no terminal. It takes `Action`s from `screen` or
//! from `lines`, and leaves the thinking to two `Thinker` threads: the opponent and the analyst.

mod action;
mod adviser;
mod commands;
mod entry;
mod files;
mod guest;
mod lines;
mod picture;
mod screen;
mod session;
mod thinker;
mod words;

pub use commands::Command;
