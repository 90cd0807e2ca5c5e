//! Morris: rules, engine and tablebases.

mod data;
mod rules;
