//! `pbrain-morris`: the Morris protocol.

use super::output::say;
use super::tables::Tables;
use super::thinker::PlainView;
use super::{Brain, NOT_STARTED, ThinkerOf, Verdict};
use crate::engine::morris::tablebase::Tablebase;
use crate::engine::morris::{MorrisEngine, perft_until};
use crate::protocol::{self, Eval, Info, InfoKey, MorrisBlock, MorrisCommand};
use crate::rules::morris::{Morris, Position, Rules, Turn, Variant};
use crate::rules::{Game, Side};

type Command = protocol::Command<protocol::Morris>;
type Reply = protocol::Reply<protocol::Morris>;
type Thinker = ThinkerOf<MorrisBrain>;

/// Deeper counts would not end in a lifetime, or would overflow the stack in a forced cycle.
const MAX_PERFT_DEPTH: u32 = 32;

/// Plays on stdin and stdout, on `variant` until `INFO variant` says otherwise. Ends the process.
pub fn run(variant: Variant) -> ! {
    run_with_tables(variant, None)
}

/// Like [`run`], with tables until the manager names others. A first command `uci` selects UCI.
pub fn run_with_tables(variant: Variant, tablebase: Option<Tablebase>) -> ! {
    let (mut lines, tables) = (super::stdin_lines().peekable(), Tables::new(tablebase));
    if lines
        .peek()
        .is_some_and(|line| line.text.eq_ignore_ascii_case("uci"))
    {
        super::uci::serve(variant, tables, lines);
    }
    let brain = MorrisBrain {
        tables,
        game: None,
        variant: Ok(variant),
        pieces: None,
        draw_plies: Rules::DRAW_PLIES,
    };
    super::serve(brain, lines)
}

struct MorrisBrain {
    tables: Tables,
    game: Option<Morris>,
    /// The variant, or why the one asked for cannot be played.
    variant: Result<Variant, String>,
    /// The number that `START` gave.
    pieces: Option<u32>,
    draw_plies: u32,
}

impl Brain for MorrisBrain {
    type Dialect = protocol::Morris;
    type Engine = MorrisEngine;
    const NAME: &str = "Morris";

    fn configure(&mut self, info: &Info, thinker: &mut Thinker) {
        match info {
            &Info::Number(InfoKey::DrawPlies, plies) => {
                self.draw_plies = plies.clamp(0, u32::MAX.into()) as u32;
                if let Some(game) = &mut self.game {
                    game.set_draw_plies(self.draw_plies);
                }
            }
            Info::Text { key, value } if key == "tablebase" => {
                self.tables.choose(value);
                self.tell_of_tables(thinker);
            }
            Info::Text { key, value } if key == "variant" => {
                self.variant = value.parse::<Variant>().map_err(|error| error.to_string());
                // Managers send their settings after START. Another board means another game.
                if let (Some(game), Ok(rules)) = (&self.game, self.rules(self.pieces))
                    && game.rules().variant() != rules.variant()
                {
                    self.game = Some(Morris::new(rules));
                    thinker.forget();
                }
            }
            _ => {}
        }
    }

    fn complaint(&self) -> Option<String> {
        self.variant.clone().err()
    }

    fn expects_reply(_: &Command) -> bool {
        true
    }

    fn obey(&mut self, command: Command, thinker: &mut Thinker) -> Verdict {
        match command {
            Command::Start(pieces) => self.start(pieces, thinker)?,
            Command::Restart if self.game.is_none() => return Err(NOT_STARTED.into()),
            Command::Restart => self.start(self.pieces, thinker)?,
            Command::Begin => self.answer(self.game()?.clone(), thinker)?,
            Command::Turn(turn) => self.answer(self.game_after(turn)?, thinker)?,
            Command::Board(block) => self.answer(self.game_from(block)?, thinker)?,
            Command::SetBoard(block) => self.adopt(self.game_from(block)?, Reply::Ok, thinker),
            Command::Play(turn) => self.adopt(self.game_after(turn)?, Reply::Move(turn), thinker),
            Command::Takeback(turn) => self.adopt(self.game_before(turn)?, Reply::Ok, thinker),
            Command::Extra(MorrisCommand::Legal) => say(Reply::Legal(self.game()?.legal_moves())),
            Command::Extra(MorrisCommand::Probe) => self.probe(thinker)?,
            Command::Extra(MorrisCommand::Perft(depth)) => self.perft(depth, thinker)?,
            Command::Info(_) | Command::About | Command::Stop | Command::End => {}
        }
        Ok(())
    }
}

impl MorrisBrain {
    fn rules(&self, pieces: Option<u32>) -> Result<Rules, String> {
        // While the variant is refused a game can still be started, though not played.
        let variant = self.variant.clone().unwrap_or(Variant::Nine);
        let rules = Rules::new(variant).with_draw_plies(self.draw_plies);
        let counted = pieces.map_or(Ok(rules), |pieces| rules.with_pieces(pieces.into()));
        counted.map_err(|error| error.to_string())
    }

    fn start(&mut self, pieces: Option<u32>, thinker: &mut Thinker) -> Verdict {
        self.game = Some(Morris::new(self.rules(pieces)?));
        self.pieces = pieces;
        say(Reply::Ok);
        thinker.settings.new_game();
        thinker.forget();
        Ok(())
    }

    fn game(&self) -> Result<&Morris, String> {
        self.variant.clone()?;
        self.game.as_ref().ok_or_else(|| NOT_STARTED.into())
    }

    fn game_after(&self, turn: Turn) -> Result<Morris, String> {
        let mut game = self.game()?.clone();
        if game.outcome().is_some() {
            return Err(ending(&game));
        }
        game.play(turn)
            .map_err(|error| format!("{turn}: {error}"))?;
        Ok(game)
    }

    fn game_before(&self, named: Option<Turn>) -> Result<Morris, String> {
        let mut game = self.game()?.clone();
        let last = game.undo().ok_or("there is no turn to take back")?;
        match named {
            Some(named) if named != last => Err(format!("the last turn was {last}, not {named}")),
            _ => Ok(game),
        }
    }

    fn game_from(&self, block: MorrisBlock) -> Result<Morris, String> {
        let rules = self.game()?.rules();
        match block {
            MorrisBlock::Turns(turns) => {
                let mut game = Morris::new(rules);
                for (number, turn) in (1..).zip(turns) {
                    game.play(turn)
                        .map_err(|error| format!("turn {number}, {turn}: {error}"))?;
                }
                Ok(game)
            }
            MorrisBlock::Setup {
                mover,
                other,
                hands,
            } => {
                let side = if hands[0] > hands[1] {
                    Side::Second
                } else {
                    Side::First
                };
                let position = Position::set_up(rules, side, &mover, &other, hands);
                Ok(Morris::from_position(
                    position.map_err(|error| error.to_string())?,
                    rules,
                ))
            }
        }
    }

    fn adopt(&mut self, game: Morris, reply: Reply, thinker: &mut Thinker) {
        self.game = Some(game);
        thinker.stop_pondering();
        say(reply);
    }

    /// Adopts `game` and moves in it.
    fn answer(&mut self, game: Morris, thinker: &mut Thinker) -> Verdict {
        self.tell_of_tables(thinker);
        let game = self.game.insert(game);
        let chosen = thinker.choose(game, &thinker.request(), &mut PlainView);
        let turn = chosen.ok_or_else(|| ending(game))?;
        game.play(turn)
            .map_err(|error| format!("{turn}: {error}"))?;
        self.tell_of_tables(thinker);
        say(Reply::Move(turn));
        Ok(())
    }

    fn tell_of_tables(&mut self, thinker: &mut Thinker) {
        for news in self.tables.update(&mut thinker.engine) {
            say(Reply::Message(news));
        }
    }

    fn probe(&mut self, thinker: &mut Thinker) -> Verdict {
        self.tell_of_tables(thinker);
        let game = self.game()?;
        let value = thinker
            .engine
            .tablebase()
            .and_then(|tables| tables.verdict(game));
        self.tell_of_tables(thinker);
        say(Reply::Probe(value.map(|value| match value.plies() {
            None => Eval::Value(0),
            plies if value.is_win() => Eval::Win(plies),
            plies => Eval::Loss(plies),
        })));
        Ok(())
    }

    fn perft(&self, depth: u32, thinker: &Thinker) -> Verdict {
        let position = self.game()?.position();
        if depth > MAX_PERFT_DEPTH {
            return Err(format!("PERFT counts to depth {MAX_PERFT_DEPTH} at most"));
        }
        let nodes = thinker.count(|stop| perft_until(position, depth, stop));
        say(Reply::Perft(depth, nodes.ok_or("PERFT was stopped")?));
        Ok(())
    }
}

/// How a finished game ended. A set-up names no colours, so neither does this.
fn ending(game: &Morris) -> String {
    let Some(outcome) = game.outcome() else {
        return "there is no legal turn".into();
    };
    let result = match outcome.winner {
        None => "a draw",
        Some(winner) if winner == game.to_move() => "the side to move has won",
        Some(_) => "the side to move has lost",
    };
    format!("the game is over ({}): {result}", outcome.ending)
}
