//! Solved values for the moving phase of Nine Men's Morris: making, storing and reading them.

mod audit;
mod build;
mod command;
mod file;
mod index;
mod machine;
mod probe;
mod prover;
mod retrograde;
#[cfg(test)]
mod tests;
mod value;
mod workers;

pub use build::SolveError;
pub use command::SolveCommand;
pub use file::{Fault, TableError};
pub use probe::Tablebase;
pub use prover::{Prover, Verdict};
pub use value::Value;
