//! The one place that writes to stdout.

use std::fmt::Display;
use std::io::{self, Write};
use std::process;
use std::time::Duration;

/// Prints a line in a single write, since qpiskvork does not join partial reads. With nobody
/// left to read it, the process ends quietly.
pub(super) fn say(line: impl Display) {
    log::debug!("> {line}");
    let line = format!("{line}\n");
    let mut stdout = io::stdout().lock();
    if stdout
        .write_all(line.as_bytes())
        .and_then(|()| stdout.flush())
        .is_err()
    {
        process::exit(0);
    }
}

/// Piskvork reads stderr as protocol, so logging is off unless `RUST_LOG` asks for it, and a
/// panic's text goes out as a `MESSAGE`.
pub(super) fn keep_stderr_silent() {
    let filter = env_logger::Env::default().default_filter_or("off");
    // The referee, which also runs these loops, may have installed its logger already.
    let _ = env_logger::Builder::from_env(filter).try_init();
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string().replace(['\r', '\n'], " ");
        say(format_args!("MESSAGE internal error: {text}"));
    }));
}

/// Prints a bench's last line.
pub fn print_bench((nodes, time): (u64, Duration)) {
    let speed = nodes as f64 / time.as_secs_f64().max(1e-9);
    say(format_args!("{nodes} nodes {speed:.0} nps"));
}
