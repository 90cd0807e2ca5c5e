//! The engines' stdin loop: protocol in, engine, protocol out.

mod inbox;
pub mod luffar;
pub mod morris;
mod output;
mod settings;
mod tables;
mod thinker;
mod uci;

use crate::engine::Engine;
use crate::protocol::{About, Command, CommandError, Dialect, Info, InfoKey, Line, Reply};
use crate::protocol::{CommandParser, LineReader};
use inbox::{Inbox, Urge};
use output::say;
use std::{io, process, thread};
use thinker::Thinker;

pub use output::print_bench;

/// The search recurses deeply, and Windows gives a main thread only 1 MB.
const STACK_BYTES: usize = 32 << 20;

/// A command, or why the input was none.
type Order<D> = Result<Command<D>, CommandError>;

/// Whether a command was carried out; if not, the cause for the `ERROR` line.
type Verdict = Result<(), String>;

const NOT_STARTED: &str = "there is no board yet; send START first";

/// One game's side of the loop: its position, and the commands that touch it.
trait Brain: Send + 'static {
    type Dialect: Dialect;
    type Engine: Engine;
    const NAME: &str;

    /// Takes note of a setting. Settings have no reply, so a bad one waits in `complaint`.
    fn configure(&mut self, info: &Info, thinker: &mut ThinkerOf<Self>);

    /// Why the settings cannot be played, for as long as they cannot.
    fn complaint(&self) -> Option<String>;

    fn expects_reply(command: &Command<Self::Dialect>) -> bool;

    /// Carries out a command and prints its reply.
    fn obey(&mut self, command: Command<Self::Dialect>, thinker: &mut ThinkerOf<Self>) -> Verdict;
}

type ThinkerOf<B> = Thinker<<B as Brain>::Engine, Order<<B as Brain>::Dialect>>;

/// The lines of stdin. A pipe that fails has ended.
fn stdin_lines() -> impl Iterator<Item = Line> + Send + 'static {
    LineReader::new(io::BufReader::new(io::stdin())).map_while(Result::ok)
}

/// Plays until `END` or the end of `lines`, then ends the process.
fn serve<B: Brain>(brain: B, lines: impl Iterator<Item = Line>) -> ! {
    let inbox = Inbox::new();
    let thinker = Thinker::new(inbox.clone());
    start_worker(move || work(brain, thinker));
    let mut parser = CommandParser::<B::Dialect>::new();
    for line in lines {
        log::debug!("< {}", line.text);
        for order in parser.feed(&line) {
            if matches!(order, Ok(Command::End)) {
                inbox.close(inbox::Closing::End);
            }
            inbox.push(urge(&order), order);
        }
    }
    if let Some(error) = parser.finish() {
        inbox.push(Urge::Wait, Err(error));
    }
    inbox.close(inbox::Closing::EndOfInput)
}

/// Runs `work` on the thinking thread, and ends the process after it.
fn start_worker(work: impl FnOnce() + Send + 'static) {
    output::keep_stderr_silent();
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    let spawned = worker.spawn(move || {
        let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        process::exit(i32::from(ended.is_err()))
    });
    if let Err(error) = spawned {
        say(format_args!("ERROR cannot start a thread: {error}"));
        process::exit(1);
    }
}

fn urge<D: Dialect>(order: &Order<D>) -> Urge {
    match order {
        Ok(Command::Stop) => Urge::Stop,
        Ok(Command::Info(Info::Number(InfoKey::TimeoutTurn, ..=0))) => Urge::OutOfTime,
        Ok(Command::Info(_)) => Urge::Setting,
        _ => Urge::Wait,
    }
}

fn work<B: Brain>(mut brain: B, mut thinker: ThinkerOf<B>) {
    // A bad setting is reported at the next reply of any kind. After that it bars only moves,
    // so that a manager can go on to `START` another game.
    let mut unreported = None;
    while let Some(order) = thinker.next_order() {
        let verdict = match order {
            Err(error) => {
                say(error);
                continue;
            }
            Ok(Command::Stop) => {
                thinker.stop_pondering();
                continue;
            }
            Ok(Command::Info(info)) => {
                let before = brain.complaint();
                thinker.settings.apply(&info);
                brain.configure(&info, &mut thinker);
                if brain.complaint() != before {
                    unreported = brain.complaint();
                }
                continue;
            }
            Ok(command) if unreported.is_some() && B::expects_reply(&command) => {
                unreported.take().map_or(Ok(()), Err)
            }
            Ok(Command::About) => {
                say(about(B::NAME));
                continue;
            }
            Ok(command) => brain.obey(command, &mut thinker),
        };
        if let Err(cause) = verdict {
            say(Reply::<B::Dialect>::Error(cause));
        }
    }
}

fn about(name: &str) -> About {
    let fields = [
        ("name", name),
        ("version", env!("CARGO_PKG_VERSION")),
        ("author", "The fivemill authors"),
    ];
    About(fields.map(|(key, value)| (key.into(), value.into())).into())
}
