//! The full-screen board.

mod app;
mod buttons;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::io;
use std::time::Duration;

use ratatui::crossterm::event;

use super::session::Session;
use crate::referee::{self, Error, Result};
use app::App;

/// How often the engines' news is fetched while no key is pressed.
const TICK: Duration = Duration::from_millis(40);
/// Slow enough to follow a demo, and to see one's own move before the answer.
const PACE: Duration = Duration::from_millis(400);

pub(super) fn run(session: &mut Session) -> Result<()> {
    let failed = |cause: io::Error| Error::Failed(format!("the terminal failed: {cause}"));
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    session.pace = PACE;
    referee::catch_interrupts();
    let mut screen = terminal::Screen::open().map_err(failed)?;
    let mut app = App::new(session, colour);
    let mut changed = true;
    while !app.has_quit {
        if referee::winding_down() {
            return Err(Error::Interrupted);
        }
        let was_busy = app.session.is_busy();
        app.advance(Duration::ZERO)?;
        if changed || was_busy {
            screen
                .terminal
                .draw(|frame| view::draw(&mut app, frame))
                .map_err(failed)?;
        }
        changed = event::poll(TICK).map_err(failed)?;
        if changed {
            app.handle(event::read().map_err(failed)?);
        }
    }
    Ok(())
}
