//! The engine binaries, driven over real pipes.

mod bad_input;
mod clocks;
mod dialogues;
mod lifetime;
mod luffar;
mod managers;
mod morris;
mod pipe;
mod wine;
mod yixin;
