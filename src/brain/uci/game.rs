//! A game told in UCI tokens, which may stop between a mill and its capture.

use crate::protocol::uci::{Fen, Token};
use crate::rules::Game;
use crate::rules::morris::{IllegalTurn, Morris, Position, Rules, Turn};

#[derive(Clone, PartialEq)]
pub(super) struct TokenGame {
    pub game: Morris,
    /// A step that closed a mill. It joins `game` with its capture.
    pub mill: Option<Turn>,
}

impl TokenGame {
    pub fn new(rules: Rules, set_up: Option<&Fen>, tokens: &[Token]) -> Result<TokenGame, String> {
        let start = TokenGame {
            game: Morris::new(rules),
            mill: None,
        };
        let mut game = set_up.map_or(Ok(start), |fen| TokenGame::set_up(rules, fen))?;
        for (number, &token) in (1..).zip(tokens) {
            game.play(token)
                .map_err(|cause| format!("move {number}, {token}: {cause}"))?;
        }
        Ok(game)
    }

    fn set_up(rules: Rules, fen: &Fen) -> Result<TokenGame, String> {
        let (own, other) = (fen.to_move.index(), (!fen.to_move).index());
        let position = |points: &[_], hand| {
            let hands = [hand, fen.hands[other]];
            Position::set_up(rules, fen.to_move, points, &fen.points[other], hands)
                .map_err(|e| e.to_string())
        };
        let (mut start, mut mill) = (position(&fen.points[own], fen.hands[own])?, None);
        if fen.capture_is_due {
            // Whatever closed the mill, placing one of its pieces leads to the same position.
            let in_mill = start
                .points_of(fen.to_move)
                .find(|&point| start.in_mill(point));
            let to = in_mill.ok_or("a capture is due, but the side to move has no mill")?;
            let rest: Vec<_> = start
                .points_of(fen.to_move)
                .filter(|&point| point != to)
                .collect();
            start = position(&rest, fen.hands[own] + 1)?;
            mill = Some(Turn {
                from: None,
                to,
                capture: None,
            });
        }
        let game = Morris::from_position(start, rules).after_quiet_plies(fen.quiet_plies);
        Ok(TokenGame { game, mill })
    }

    pub fn play(&mut self, token: Token) -> Result<(), String> {
        let turn = match (token, self.mill) {
            (Token::Step(turn), None) => turn,
            (Token::Capture(point), Some(step)) => Turn {
                capture: Some(point),
                ..step
            },
            (Token::Step(_), Some(_)) => return Err("a capture is due".into()),
            (Token::Capture(_), None) => return Err("no mill was closed".into()),
        };
        self.mill = match self.game.play(turn) {
            Ok(()) => None,
            Err(IllegalTurn::MustCapture { .. }) => Some(turn),
            Err(error) => return Err(error.to_string()),
        };
        Ok(())
    }

    /// The legal turns that do not begin with the step already made.
    pub fn ruled_out(&self) -> Vec<Turn> {
        let differs = |turn: &Turn| {
            self.mill
                .is_some_and(|step| (step.from, step.to) != (turn.from, turn.to))
        };
        self.game
            .legal_moves()
            .into_iter()
            .filter(differs)
            .collect()
    }

    /// The tokens that are still to be played of `line`.
    pub fn tokens(&self, line: &[Turn]) -> Vec<Token> {
        line.iter()
            .flat_map(|&turn| Token::of(turn))
            .skip(usize::from(self.mill.is_some()))
            .collect()
    }
}
