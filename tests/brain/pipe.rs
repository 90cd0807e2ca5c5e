//! An engine process, as a manager holds it.

use fivemill::protocol::SearchReport;
use fivemill::rules::luffar::{Point, parse_moves};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

pub const LUFFAR: &str = env!("CARGO_BIN_EXE_pbrain-luffar");
pub const MORRIS: &str = env!("CARGO_BIN_EXE_pbrain-morris");

/// Each engine, with its `START` and a legal first move for the opponent.
pub const BOTH: [(&str, &str, &str); 2] = [(LUFFAR, "START 15", "7,7"), (MORRIS, "START", "d6")];

/// Far longer than any reply needs on a loaded machine, and far shorter than [`LONG_THINK`].
const PATIENCE: Duration = Duration::from_secs(60);
/// A search under this setting ends within a test only if something stops it.
pub const LONG_THINK: &str = "INFO timeout_turn 3600000";
/// Keeps searches short without a clock.
pub const QUICK: &str = "INFO max_node 3000";

pub struct Engine {
    pub child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    pub line_end: &'static str,
    /// The `MESSAGE` lines before the latest reply, without that word.
    pub messages: Vec<String>,
}

pub fn piped(command: &mut Command) -> Child {
    let command = command.env_remove("RUST_LOG").stdin(Stdio::piped());
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

impl Engine {
    pub fn new(program: &str) -> Engine {
        Engine::spawn(&mut Command::new(program))
    }

    pub fn spawn(command: &mut Command) -> Engine {
        let mut child = piped(command);
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        let stdin = child.stdin.take();
        Engine {
            child,
            stdin,
            lines,
            line_end: "\n",
            messages: Vec::new(),
        }
    }

    /// An engine that has answered `start` and then received `settings`.
    pub fn started(program: &str, start: &str, settings: &str) -> Engine {
        let mut engine = Engine::new(program);
        assert_eq!(engine.ask(start), "OK");
        engine.send(settings);
        engine
    }

    /// A quick Luffar engine on 15x15.
    pub fn luffar(rule: u8) -> Engine {
        Engine::started(LUFFAR, "START 15", &format!("{QUICK}\nINFO rule {rule}"))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, lines: &str) {
        self.send_bytes(format!("{lines}\n").replace('\n', self.line_end).as_bytes());
    }

    fn next_line(&mut self) -> Option<String> {
        let line = match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine is silent"),
        };
        assert!(!line.contains("internal error"), "{line}");
        assert!(
            !line.is_empty() && line == line.trim(),
            "padded line {line:?}"
        );
        Some(line)
    }

    pub fn line(&mut self) -> String {
        self.next_line().expect("the engine exited")
    }

    /// The next line that is not a `MESSAGE`.
    pub fn reply(&mut self) -> String {
        self.messages.clear();
        loop {
            let line = self.line();
            match line.strip_prefix("MESSAGE ") {
                Some(message) => self.messages.push(message.to_owned()),
                None => return line,
            }
            assert!(self.messages.len() < 100_000, "the engine only talks");
        }
    }

    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        self.reply()
    }

    /// Asks for a Luffar move.
    pub fn point(&mut self, lines: &str) -> Point {
        point(&self.ask(lines))
    }

    #[track_caller]
    pub fn refuses(&mut self, lines: &str, cause: &str) {
        let reply = self.ask(lines);
        assert!(
            reply.starts_with("ERROR ") && reply.contains(cause),
            "{lines}: {reply}"
        );
    }

    pub fn reports(&self) -> Vec<SearchReport> {
        self.messages
            .iter()
            .filter_map(|message| SearchReport::parse(message))
            .collect()
    }

    /// The report that came with the latest move.
    pub fn report(&self) -> SearchReport {
        self.reports().pop().expect("no report before the move")
    }

    /// Waits for a clean exit with stderr silent, and gives the replies still unread.
    pub fn exit(mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.next_line());
        let replies = lines.filter(|line| !line.starts_with("MESSAGE ")).collect();
        assert_quiet_exit(&mut self.child);
        replies
    }

    pub fn close_input(mut self) -> Vec<String> {
        self.stdin = None;
        self.exit()
    }

    /// Sends `END`, and checks that every reply was accounted for.
    pub fn end(mut self) {
        self.send("END");
        assert_eq!(self.exit(), [""; 0]);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn assert_quiet_exit(child: &mut Child) {
    let step = Duration::from_millis(5);
    let status = (0..PATIENCE.as_millis() / step.as_millis()).find_map(|_| {
        child.try_wait().unwrap().or_else(|| {
            thread::sleep(step);
            None
        })
    });
    let _ = child.kill();
    let mut stderr = String::new();
    child
        .stderr
        .take()
        .unwrap()
        .read_to_string(&mut stderr)
        .unwrap();
    assert_eq!(
        (status.and_then(|status| status.code()), &*stderr),
        (Some(0), "")
    );
}

/// Reads a move as strictly as the strictest manager.
#[track_caller]
pub fn point(reply: &str) -> Point {
    let pair = reply
        .split_once(',')
        .and_then(|(x, y)| Some(Point::new(x.parse().ok()?, y.parse().ok()?)));
    pair.unwrap_or_else(|| panic!("{reply:?} is not a move"))
}

pub fn pair(at: Point) -> String {
    format!("{},{}", at.x, at.y)
}

/// The block that gives `moves` to the side to move.
pub fn block(name: &str, moves: &[Point]) -> String {
    let stone = |(ply, &at)| format!("{},{}\n", pair(at), 1 + (moves.len() - ply) % 2);
    format!(
        "{name}\n{}DONE",
        moves.iter().enumerate().map(stone).collect::<String>()
    )
}

/// `BOARD` for a game such as `h8i9`.
pub fn board(moves: &str) -> String {
    block("BOARD", &parse_moves(moves).unwrap())
}
