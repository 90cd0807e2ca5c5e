//! `pbrain-morris` speaking UCI.

mod game;
mod options;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::inbox::{Closing, Inbox, Urge};
use super::output::say;
use super::tables::Tables;
use super::thinker::Thinker;
use crate::engine::morris::MorrisEngine;
use crate::engine::{Clock, Engine, Event, Report, Request, Score};
use crate::protocol::uci::{Command, Go, Token};
use crate::protocol::{Info, InfoKey, Line};
use crate::rules::morris::{Turn, Variant};
use crate::rules::{Game, Side};
use game::TokenGame;
use options::Options;

const NAP: Duration = Duration::from_millis(1);

/// A command, or why the line was none.
type Order = Result<Command, String>;

/// What the reading thread must know to answer `isready` during a search.
#[derive(Default)]
struct Activity {
    /// `go` commands not yet answered.
    searches: AtomicUsize,
    searching: AtomicBool,
}

impl Activity {
    /// Waits for earlier commands, and tells whether a search is then under way.
    fn is_busy(&self) -> bool {
        while self.searches.load(SeqCst) > 0 && !self.searching.load(SeqCst) {
            thread::sleep(NAP);
        }
        self.searching.load(SeqCst)
    }
}

/// Plays until `quit` or the end of `lines`, then ends the process.
pub(super) fn serve(variant: Variant, tables: Tables, lines: impl Iterator<Item = Line>) -> ! {
    let (inbox, activity) = (Inbox::new(), Arc::new(Activity::default()));
    let options = Options::new(variant);
    let brain = UciBrain {
        thinker: Thinker::new(inbox.clone()),
        position: TokenGame::new(options.rules(), None, &[]),
        options,
        tables,
        planned: None,
        activity: activity.clone(),
    };
    super::start_worker(move || brain.work());
    // After `stop`, `readyok` waits its turn: managers use it to know that `bestmove` has come.
    let mut stopped = false;
    for line in lines {
        log::debug!("< {}", line.text);
        let order = line.defect.map_or_else(
            || Command::parse(&line.text),
            |defect| Err(defect.to_string()),
        );
        match order {
            Ok(Command::Quit) => inbox.close(Closing::End),
            Ok(Command::IsReady) if !stopped && activity.is_busy() => say("readyok"),
            Ok(Command::Stop) => {
                stopped = true;
                inbox.push(Urge::Stop, order);
            }
            Ok(Command::Go(_)) => {
                stopped = false;
                activity.searches.fetch_add(1, SeqCst);
                inbox.push(Urge::Wait, order);
            }
            _ => inbox.push(Urge::Wait, order),
        }
    }
    inbox.close(Closing::EndOfInput)
}

struct UciBrain {
    thinker: Thinker<MorrisEngine, Order>,
    options: Options,
    tables: Tables,
    /// The position, or why the last one given was refused: a move in an older one would mislead.
    position: Result<TokenGame, String>,
    /// The position after our last mill, and the search that chose its capture too.
    planned: Option<(TokenGame, Report<Turn>)>,
    activity: Arc<Activity>,
}

impl UciBrain {
    fn work(mut self) {
        while let Some(order) = self.thinker.next_order() {
            if let Err(cause) = order.and_then(|command| self.obey(command)) {
                say(format_args!("info string error: {cause}"));
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Uci => {
                say(format_args!(
                    "id name fivemill Morris {}",
                    env!("CARGO_PKG_VERSION")
                ));
                say("id author The fivemill authors");
                self.options.declarations().for_each(say);
                say("uciok");
            }
            Command::IsReady => say("readyok"),
            Command::NewGame => {
                self.thinker.forget();
                self.position = TokenGame::new(self.options.rules(), None, &[]);
                self.planned = None;
            }
            Command::SetOption { name, value } if name.eq_ignore_ascii_case(options::TABLEBASE) => {
                self.tables
                    .choose(if value == "<empty>" { "" } else { &value });
                self.tell_of_tables();
            }
            Command::SetOption { name, value } => {
                let before = self.options.rules();
                if !self
                    .options
                    .set(&name, &value, &mut self.thinker.settings)?
                {
                    say(format_args!("info string there is no option {:.40}", name));
                } else if self.options.rules() != before {
                    self.position = TokenGame::new(self.options.rules(), None, &[]);
                }
            }
            Command::Position { set_up, tokens } => {
                self.position = TokenGame::new(self.options.rules(), set_up.as_ref(), &tokens);
                self.position.as_ref().map_err(String::clone)?;
            }
            Command::Go(go) => {
                self.activity.searching.store(true, SeqCst);
                let best = self.think(go);
                self.activity.searching.store(false, SeqCst);
                self.activity.searches.fetch_sub(1, SeqCst);
                say(format_args!("bestmove {best}"));
            }
            Command::Stop | Command::Quit => {}
        }
        Ok(())
    }

    fn tell_of_tables(&mut self) {
        for news in self.tables.update(&mut self.thinker.engine) {
            say(format_args!("info string {news}"));
        }
    }

    /// The word that follows `bestmove`.
    fn think(&mut self, go: Go) -> String {
        let Ok(position) = self.position.clone() else {
            return "none".into();
        };
        if let Some(outcome) = position.game.outcome() {
            return outcome.winner.map_or("draw", |_| "none").into();
        }
        self.tell_of_tables();
        let planned = self
            .planned
            .take()
            .filter(|(at, _)| *at == position && !go.infinite);
        let report = planned
            .map(|(_, report)| report)
            .or_else(|| self.search(&position, go));
        self.tell_of_tables();
        let Some(report) = report else {
            return "none".into();
        };
        say(describe(&position, &report));
        let token = position.tokens(&report.line)[0];
        if let Token::Step(step) = token {
            self.planned = Some((
                TokenGame {
                    mill: Some(step),
                    ..position
                },
                report,
            ));
        }
        token.to_string()
    }

    fn search(&mut self, position: &TokenGame, go: Go) -> Option<Report<Turn>> {
        for (key, limit) in [(InfoKey::MaxDepth, go.depth), (InfoKey::MaxNode, go.nodes)] {
            let limit = limit.filter(|_| !go.infinite);
            let limit = limit.map_or(0, |limit| limit.clamp(1, i64::MAX as u64) as i64);
            self.thinker.settings.apply(&Info::Number(key, limit));
        }
        let side = position.game.to_move().index();
        let request = Request {
            clock: Clock {
                turn: go.move_time.map(Duration::from_millis),
                remaining: go.time[side].map(Duration::from_millis),
                increment: Duration::from_millis(go.increment[side].unwrap_or(0)),
            },
            lines: self.options.lines,
            excluded: position.ruled_out(),
            analyse: go.infinite,
            ..self.thinker.request()
        };
        let mut observer = |event| {
            if let Event::Line(report) = event {
                say(describe(position, &report));
            }
        };
        self.thinker.on_the_clock(|engine, stop| {
            let report = engine.search(&position.game, &request, stop, &mut observer);
            while go.infinite && !stop.load(SeqCst) {
                thread::sleep(NAP);
            }
            report
        })
    }
}

/// An `info` line. As in Sanmill, the score is White's; a mate counts the winner's turns.
fn describe(position: &TokenGame, report: &Report<Turn>) -> String {
    let sign = if position.game.to_move() == Side::First {
        1
    } else {
        -1
    };
    let score = match report.score {
        Score::Estimate(value) => format!("cp {}", sign * value),
        Score::Win(plies) => format!("mate {}", sign * plies.div_ceil(2) as i32),
        Score::Loss(plies) => format!("mate {}", -sign * plies.div_ceil(2) as i32),
    };
    let line: Vec<_> = position
        .tokens(&report.line)
        .iter()
        .map(Token::to_string)
        .collect();
    format!(
        "info depth {} seldepth {} multipv {} score {score} nodes {} time {} pv {}",
        report.depth,
        report.selective_depth,
        report.rank + 1,
        report.nodes,
        report.time.as_millis(),
        line.join(" "),
    )
}
