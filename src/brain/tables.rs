//! The Morris engine's tablebase, as either protocol chooses it and hears of it.

use std::path::Path;

use crate::engine::morris::MorrisEngine;
use crate::engine::morris::tablebase::{TableError, Tablebase};

#[derive(Default)]
pub(super) struct Tables {
    /// The folder in use. Managers send it again for every game.
    folder: String,
    /// A choice that the engine has yet to be given.
    chosen: Option<Result<Option<Tablebase>, TableError>>,
}

impl Tables {
    pub fn new(tablebase: Option<Tablebase>) -> Tables {
        Tables {
            folder: String::new(),
            chosen: tablebase.map(|tablebase| Ok(Some(tablebase))),
        }
    }

    /// Opens a folder, which may be in quotes. No name means no tables.
    pub fn choose(&mut self, folder: &str) {
        let folder = folder.trim_matches('"');
        if folder != self.folder || folder.is_empty() {
            let opened = (!folder.is_empty())
                .then(|| Tablebase::open(Path::new(folder)))
                .transpose();
            self.folder = if opened.is_ok() {
                folder.to_owned()
            } else {
                String::new()
            };
            self.chosen = Some(opened);
        }
    }

    /// Gives the engine the latest choice, and returns what the user should be told. A table that
    /// cannot be used is no reason to forfeit: the engine plays on without it.
    pub fn update(&mut self, engine: &mut MorrisEngine) -> Vec<String> {
        let (mut news, mut faults) = (Vec::new(), Vec::new());
        if let Some(chosen) = self.chosen.take() {
            engine.set_tablebase(chosen.map_err(|fault| faults.push(fault)).ok().flatten());
            news.extend(
                engine
                    .tablebase()
                    .map(|found| format!("tablebase: {} tables", found.tables())),
            );
        }
        faults.extend(
            engine
                .tablebase()
                .into_iter()
                .flat_map(Tablebase::take_faults),
        );
        news.extend(
            faults
                .iter()
                .map(|fault| format!("tablebase: not using {fault}")),
        );
        news.iter()
            .map(|text| text.replace(char::is_control, " "))
            .collect()
    }
}
