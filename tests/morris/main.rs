//! Morris: rules, engine and tablebases.

mod data;
mod engine;
mod rules;
mod tables;
