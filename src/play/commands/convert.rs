//! `fivemill convert`.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::rules::RuleFlags;
use crate::play::files;
use crate::records::{Conditions, Format, Sheet};
use crate::referee::{Error, Result, print};

#[derive(clap::Args)]
pub struct Convert {
    /// A game file, a folder of them, or - for stdin; the content tells the format
    input: PathBuf,
    /// The file to write, or a folder (ending in /) to get a file for each game [default: stdout]
    output: Option<PathBuf>,
    /// The format to write [default: told by OUTPUT's ending]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Convert only this game, counted from 1
    #[arg(long, value_name = "N", value_parser = super::game_number())]
    index: Option<usize>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        let output = self
            .output
            .as_deref()
            .filter(|&path| path != Path::new("-"));
        let format = self
            .to
            .or_else(|| Format::of_path(output?))
            .ok_or_else(|| {
                Error::input(
                    "name the format with --to, or end OUTPUT in .psq, .rec, .sgf, .txt or .jsonl",
                )
            })?;
        let games = self.games()?;
        for (game, number) in games.iter().zip(self.index.unwrap_or(1)..) {
            let misfit = |cause| Error::reading(&self.input, format!("game {number}: {cause}"));
            game.check_fit(format).map_err(misfit)?;
        }
        match output {
            Some(folder) if is_folder(folder) => self.write_each(folder, &games, format)?,
            _ if games.len() > 1 && !format.holds_many_games() => {
                let (count, name) = (games.len(), format.extension());
                let cause = format!(
                    "it holds {count} games, and {name} holds one; use --index, or a folder as OUTPUT"
                );
                return Err(Error::reading(&self.input, cause));
            }
            Some(path) => {
                self.check_free(path)?;
                files::write(path, &games, format)?;
            }
            None => {
                let mut bytes = Vec::new();
                let written = games
                    .iter()
                    .try_for_each(|game| game.write(&mut bytes, format));
                written.map_err(|cause| Error::Failed(cause.to_string()))?;
                print(String::from_utf8_lossy(&bytes))?;
            }
        }
        if matches!(format, Format::Rec | Format::List)
            && let Some(loss) = games.iter().find_map(|game| files::loss(game, format))
        {
            let _ = writeln!(std::io::stderr(), "note: {loss}");
        }
        Ok(())
    }

    fn games(&self) -> Result<Vec<Sheet>> {
        let given = self.rules.conditions()?;
        let mut games = match self.input.is_dir() {
            true => read_folder(&self.input, &given)?,
            false => read_file(&self.input, &given)?,
        };
        // In a journal, an id stands for one game.
        let mut ids = HashSet::new();
        if !games.iter().all(|game| ids.insert(game.id)) {
            games
                .iter_mut()
                .zip(0..)
                .for_each(|(game, id)| game.id = id);
        }
        match self.index {
            Some(_) => Ok(vec![files::pick(
                games,
                self.index,
                &self.input,
                "--index",
            )?]),
            None => Ok(games),
        }
    }

    fn check_free(&self, path: &Path) -> Result<()> {
        match path.is_file() && !self.force {
            true => Err(Error::reading(
                path,
                "this file exists; --force replaces it",
            )),
            false => Ok(()),
        }
    }

    /// The files are numbered from 1, with zeroes in front so that they sort.
    fn write_each(&self, folder: &Path, games: &[Sheet], format: Format) -> Result<()> {
        let digits = games.len().to_string().len();
        let name =
            |number: usize| folder.join(format!("game-{number:0digits$}.{}", format.extension()));
        let paths: Vec<_> = (self.index.unwrap_or(1)..)
            .take(games.len())
            .map(name)
            .collect();
        paths.iter().try_for_each(|path| self.check_free(path))?;
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        paths
            .iter()
            .zip(games.chunks(1))
            .try_for_each(|(path, game)| files::write(path, game, format))
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

fn read_file(path: &Path, given: &Conditions) -> Result<Vec<Sheet>> {
    let games = files::read(path, given)?;
    games
        .iter()
        .try_for_each(|game| files::check_agreement(game, given, path))?;
    Ok(games)
}

/// The files with a game file's ending, by name.
fn read_folder(folder: &Path, given: &Conditions) -> Result<Vec<Sheet>> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|cause| Error::reading(folder, cause))?;
    // macOS leaves a hidden `._name.psq` beside each file that it copies.
    let is_hidden = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    paths.retain(|path| path.is_file() && !is_hidden(path) && Format::of_path(path).is_some());
    if paths.is_empty() {
        return Err(Error::reading(
            folder,
            "it holds no .psq, .rec, .sgf, .txt or .jsonl file",
        ));
    }
    paths.sort();
    let mut games = Vec::new();
    for path in paths {
        games.extend(read_file(&path, given)?);
    }
    games
        .iter_mut()
        .zip(0..)
        .for_each(|(game, id)| game.id = id);
    Ok(games)
}
