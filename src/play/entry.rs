//! A person's move, put together from what they type or click.

use crate::records::{Board, Move};
use crate::rules::morris::{IllegalTurn, Morris, Point, Turn};
use crate::rules::{Game, Side, luffar};

/// How far a Morris turn has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Entry {
    #[default]
    Nothing,
    /// A piece is chosen, and needs somewhere to go.
    Lifted(Point),
    /// The turn closes a mill, and needs a piece to take.
    Mill(Turn),
}

impl Entry {
    /// Takes in a move or a part of one. Returns the move once it is whole and legal; a refusal
    /// says why, and leaves the same question open.
    pub fn add(&mut self, board: &Board, text: &str) -> Result<Option<Move>, String> {
        match board {
            Board::Luffar(game) => place(game, text).map(|point| Some(Move::Luffar(point))),
            Board::Morris(game) => Ok(self.add_to_turn(game, text)?.map(Move::Morris)),
        }
    }

    fn add_to_turn(&mut self, game: &Morris, text: &str) -> Result<Option<Turn>, String> {
        let position = game.position();
        let side = position.to_move();
        let may_move = position.in_hand(side) == 0 || position.variant().slides_while_placing();
        let turn = match *self {
            Entry::Mill(turn) => {
                let point = text.trim_start_matches(['x', 'X']).parse().map_err(words)?;
                Turn {
                    capture: Some(point),
                    ..turn
                }
            }
            _ => text.parse().map_err(words)?,
        };
        let turn = match (*self, turn.from) {
            (Entry::Lifted(from), None) if from == turn.to => return Ok(self.wait(Entry::Nothing)),
            (_, None)
                if may_move && turn.capture.is_none() && position.at(turn.to) == Some(side) =>
            {
                return Ok(self.wait(Entry::Lifted(turn.to)));
            }
            (Entry::Lifted(from), None) => Turn {
                from: Some(from),
                ..turn
            },
            _ => turn,
        };
        match position.play(turn) {
            Ok(_) => Ok(Some(turn)),
            Err(IllegalTurn::MustCapture { .. }) => Ok(self.wait(Entry::Mill(turn))),
            Err(cause) => Err(words(cause)),
        }
    }

    fn wait(&mut self, next: Entry) -> Option<Turn> {
        *self = next;
        None
    }
}

fn words(cause: impl std::fmt::Display) -> String {
    cause.to_string()
}

fn place(game: &luffar::Position, text: &str) -> Result<luffar::Point, String> {
    let point = text.parse().map_err(words)?;
    // The rules would accept a foul and end the game.
    if game.to_move() == Side::First && game.is_forbidden(point) {
        return Err(format!(
            "renju forbids X to play {point}: it makes two open threes, two fours, or six in a row"
        ));
    }
    game.clone().play(point).map_err(words)?;
    Ok(point)
}
