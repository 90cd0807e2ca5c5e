//! Game files, as the commands name them.

use std::io::Read;
use std::path::Path;

use crate::records::{Conditions, Format, MAX_FILE_BYTES, Setup, Sheet, text};
use crate::referee::{Error, Result, replace_file};

/// Every game in a file, or on stdin if the path is `-`.
pub(super) fn read(path: &Path, given: &Conditions) -> Result<Vec<Sheet>> {
    let games = match path == Path::new("-") {
        true => read_stdin().and_then(|content| Sheet::parse(&content, path, given)),
        false => Sheet::load(path, given),
    };
    games.map_err(|cause| Error::reading(path, cause))
}

fn read_stdin() -> std::result::Result<String, String> {
    let mut bytes = Vec::new();
    let mut input = std::io::stdin().take(MAX_FILE_BYTES + 1);
    match input
        .read_to_end(&mut bytes)
        .map_err(|cause| cause.to_string())? as u64
    {
        0..=MAX_FILE_BYTES => Ok(text::decode(&bytes)),
        _ => Err(format!(
            "the input is larger than the limit of {MAX_FILE_BYTES} bytes"
        )),
    }
}

/// The game with this number, counted from 1. A file of one game needs none.
pub(super) fn pick(
    mut games: Vec<Sheet>,
    number: Option<usize>,
    path: &Path,
    how: &str,
) -> Result<Sheet> {
    let count = games.len();
    match number {
        None if count == 1 => Ok(games.remove(0)),
        None => Err(Error::reading(
            path,
            format!("it holds {count} games; choose one with {how}"),
        )),
        Some(number) if (1..=count).contains(&number) => Ok(games.swap_remove(number - 1)),
        Some(number) => Err(Error::reading(
            path,
            format!("there is no game {number}; its games are 1 to {count}"),
        )),
    }
}

/// Refuses flags that the file contradicts, rather than pass over them.
pub(super) fn check_agreement(game: &Sheet, given: &Conditions, path: &Path) -> Result<()> {
    let (given, found) = (given.clone(), game.setup.conditions());
    let asked = Conditions {
        game: given.game.or(found.game),
        rule: given.rule.or(found.rule),
        size: given.size.or(found.size),
        variant: given.variant.or(found.variant),
        pieces: given.pieces.or(found.pieces),
        draw_plies: given.draw_plies.or(found.draw_plies),
    };
    match Setup::new(&asked) == Ok(game.setup) {
        true => Ok(()),
        false => Err(Error::reading(
            path,
            format!("it holds {}, which is not the game asked for", game.setup),
        )),
    }
}

/// Writes the games so that the file is either complete or as it was.
pub(super) fn write(path: &Path, games: &[Sheet], format: Format) -> Result<()> {
    // Given a link, `replace_file` would write through it directly.
    let target = path
        .canonicalize()
        .ok()
        .filter(|target| path.is_symlink() && target.is_file());
    replace_file(target.as_deref().unwrap_or(path), |file| {
        games.iter().try_for_each(|game| game.write(file, format))
    })
}

/// What reading this game back from `format` would get wrong, if anything.
pub(super) fn loss(game: &Sheet, format: Format) -> Option<String> {
    let mut bytes = Vec::new();
    game.write(&mut bytes, format).ok()?;
    let back = Sheet::parse(&text::decode(&bytes), Path::new(""), &Conditions::default());
    let result = |game: &Sheet| game.verdict.as_ref().map(|verdict| verdict.result);
    match back.ok().as_deref() {
        Some([back]) if back.setup == game.setup && result(back) == result(game) => None,
        Some([back]) if back.setup == game.setup => {
            Some("this format does not record the result".to_owned())
        }
        _ => Some(format!(
            "this format does not record that the game is {}",
            game.setup
        )),
    }
}
