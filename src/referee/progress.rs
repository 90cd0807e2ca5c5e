//! Progress on stderr: a bar with an ETA on a terminal, plain lines elsewhere.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::process;

const LINE_INTERVAL: Duration = Duration::from_secs(1);
/// After this many warnings the journal alone has them.
const MAX_WARNINGS: u32 = 20;

pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Option<Instant>,
    warnings: u32,
    interrupted: bool,
}

/// Text from an engine or a file, made safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

impl Progress {
    pub fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let template = format!("{{bar:24}} {{pos}}/{{len}} {unit}, ETA {{eta}}  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is sound");
        let bar = ProgressBar::new(total)
            .with_style(style)
            .with_position(done);
        bar.reset_eta();
        bar.tick();
        Self {
            bar,
            unit,
            last_line: None,
            warnings: 0,
            interrupted: false,
        }
    }

    pub fn advance(&mut self, status: impl FnOnce() -> String) {
        self.bar.inc(1);
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        if !self.bar.is_hidden() {
            self.bar.set_message(printable(&status()));
        } else if done == total
            || self
                .last_line
                .is_none_or(|last| last.elapsed() >= LINE_INTERVAL)
        {
            self.last_line = Some(Instant::now());
            self.say(&format!("{done}/{total} {}  {}", self.unit, status()));
        }
    }

    /// A closed stderr must not end a run, so a failed write is ignored.
    pub fn say(&self, line: &str) {
        let line = printable(line) + "\n";
        let _ = self
            .bar
            .suspend(|| std::io::stderr().write_all(line.as_bytes()));
    }

    pub fn warn(&mut self, line: &str) {
        self.warnings = self.warnings.saturating_add(1);
        if self.warnings <= MAX_WARNINGS {
            self.say(line);
        } else if self.warnings == MAX_WARNINGS + 1 {
            self.say("Further forfeits are counted without a message");
        }
    }

    pub fn watch_for_interrupt(&mut self) {
        if process::winding_down() && !process::stopping_now() && !self.interrupted {
            self.interrupted = true;
            self.say(&format!(
                "Finishing the running {}; press Ctrl-C again to stop at once",
                self.unit
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
