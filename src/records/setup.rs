//! Either game behind one type, for code that learns which at run time.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{GameResult, Reason};
use crate::rules::{Ending, Game, Outcome, Side, luffar, morris};

/// A game and its rules as files spell them. What is left out has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw_plies: Option<u32>,
}

/// Five in a row, on a square board of a size that the rules accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LuffarSetup {
    pub rule: luffar::Rule,
    size: u8,
}

impl LuffarSetup {
    pub fn size(self) -> u8 {
        self.size
    }
}

/// A game and its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setup {
    Luffar(LuffarSetup),
    Morris(morris::Rules),
}

const DEFAULT_SIZE: u8 = 15;

impl Default for Setup {
    fn default() -> Self {
        Self::Luffar(LuffarSetup {
            rule: luffar::Rule::default(),
            size: DEFAULT_SIZE,
        })
    }
}

fn words(error: impl fmt::Display) -> String {
    error.to_string()
}

impl Setup {
    pub fn new(given: &Conditions) -> Result<Self, String> {
        match given.game.as_deref().unwrap_or("luffar") {
            "luffar" | "gomoku" => Self::luffar(given),
            "morris" => Self::morris(given),
            _ => Err("expected luffar or morris".to_owned()),
        }
    }

    fn luffar(given: &Conditions) -> Result<Self, String> {
        if given.variant.is_some() || given.pieces.is_some() || given.draw_plies.is_some() {
            return Err("this setting is for Morris, and the game is Luffar".to_owned());
        }
        let rule = given
            .rule
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(words)?
            .unwrap_or_default();
        let size = given.size.unwrap_or(DEFAULT_SIZE.into());
        luffar::Position::new(rule, size as usize).map_err(words)?;
        Ok(Self::Luffar(LuffarSetup {
            rule,
            size: size as u8,
        }))
    }

    fn morris(given: &Conditions) -> Result<Self, String> {
        if given.rule.is_some() || given.size.is_some() {
            return Err("this setting is for Luffar, and the game is Morris".to_owned());
        }
        let variant = given
            .variant
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(words)?;
        let mut rules = morris::Rules::new(variant.unwrap_or_default());
        if let Some(pieces) = given.pieces {
            rules = rules.with_pieces(pieces.into()).map_err(words)?;
        }
        Ok(Self::Morris(rules.with_draw_plies(
            given.draw_plies.unwrap_or(rules.draw_plies()),
        )))
    }

    pub fn game(self) -> &'static str {
        match self {
            Self::Luffar(_) => "luffar",
            Self::Morris(_) => "morris",
        }
    }

    pub fn conditions(self) -> Conditions {
        let mut conditions = Conditions {
            game: Some(self.game().to_owned()),
            ..Conditions::default()
        };
        match self {
            Self::Luffar(LuffarSetup { rule, size }) => {
                conditions.rule = Some(rule.name().to_owned());
                conditions.size = Some(size.into());
            }
            Self::Morris(rules) => {
                conditions.variant = Some(rules.variant().to_string());
                conditions.pieces = Some(rules.pieces().into());
                conditions.draw_plies = Some(rules.draw_plies());
            }
        }
        conditions
    }

    /// The colour of the first side, then of the second.
    pub fn colours(self) -> [&'static str; 2] {
        match self {
            Self::Luffar(_) => ["Black", "White"],
            Self::Morris(_) => ["White", "Black"],
        }
    }

    pub fn board(self) -> Board {
        match self {
            Self::Luffar(LuffarSetup { rule, size }) => Board::Luffar(
                luffar::Position::new(rule, size.into()).expect("the size was checked"),
            ),
            Self::Morris(rules) => Board::Morris(morris::Morris::new(rules)),
        }
    }

    /// Reads a move that lies on this board.
    pub fn parse_move(self, text: &str) -> Result<Move, String> {
        match self {
            Self::Luffar(board) => match text.parse::<luffar::Point>().map_err(words)? {
                point if point.x.max(point.y) < board.size => Ok(Move::Luffar(point)),
                point => Err(format!("{point} is off the board")),
            },
            Self::Morris(_) => text.parse().map(Move::Morris).map_err(words),
        }
    }

    /// The game after `moves`, or which of them is illegal and why.
    pub fn replay(self, moves: &[Move]) -> Result<Board, String> {
        let mut board = self.board();
        for (&played, number) in moves.iter().zip(1..) {
            board
                .play(played)
                .map_err(|cause| format!("move {number}, {played}, is illegal: {cause}"))?;
        }
        Ok(board)
    }

    /// How many ways the board maps onto itself.
    pub fn symmetries(self) -> u64 {
        match self {
            Self::Luffar(_) => 8,
            Self::Morris(_) => 16,
        }
    }

    /// A legal move's image under one of the [`Self::symmetries`]; number 0 changes nothing.
    pub fn transform(self, played: Move, symmetry: u64) -> Move {
        let square = |x: u8, y: u8, last: u8| {
            let flip = |value: u8, bit: u64| {
                if symmetry & bit == 0 {
                    value
                } else {
                    last - value
                }
            };
            let (x, y) = (flip(x, 1), flip(y, 2));
            if symmetry & 4 == 0 { (x, y) } else { (y, x) }
        };
        match (self, played) {
            (Self::Luffar(setup), Move::Luffar(point)) => {
                let (x, y) = square(point.x, point.y, setup.size - 1);
                Move::Luffar(luffar::Point::new(x, y))
            }
            (_, Move::Morris(mut turn)) => {
                // Morris's inner and outer rings can also change places.
                let ring = |value: u8| {
                    if symmetry & 8 == 0 {
                        value
                    } else {
                        [2, 1, 0, 3, 6, 5, 4][usize::from(value)]
                    }
                };
                let image = |point: morris::Point| {
                    let (x, y) = square(ring(point.x()), ring(point.y()), 6);
                    morris::Point::at(x, y).unwrap_or(point)
                };
                (turn.from, turn.to, turn.capture) = (
                    turn.from.map(image),
                    image(turn.to),
                    turn.capture.map(image),
                );
                Move::Morris(turn)
            }
            _ => played,
        }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Luffar(LuffarSetup { rule, size }) => write!(f, "Luffar, {rule}, {size}x{size}"),
            Self::Morris(rules) if rules.variant() == morris::Variant::default() => {
                write!(f, "Morris, {} pieces", rules.pieces())
            }
            Self::Morris(rules) => {
                write!(f, "Morris, {}, {} pieces", rules.variant(), rules.pieces())
            }
        }
    }
}

/// A move of either game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Move {
    Luffar(luffar::Point),
    Morris(morris::Turn),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Luffar(point) => point.fmt(f),
            Self::Morris(turn) => turn.fmt(f),
        }
    }
}

/// A game in progress.
#[derive(Clone, Debug)]
pub(crate) enum Board {
    Luffar(luffar::Position),
    Morris(morris::Morris),
}

impl Board {
    /// The number of moves played.
    pub fn plies(&self) -> usize {
        match self {
            Self::Luffar(game) => game.moves().len(),
            Self::Morris(game) => game.moves().len(),
        }
    }

    pub fn moves(&self) -> Vec<Move> {
        match self {
            Self::Luffar(game) => game.moves().iter().copied().map(Move::Luffar).collect(),
            Self::Morris(game) => game.moves().iter().copied().map(Move::Morris).collect(),
        }
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            Self::Luffar(game) => game.legal_moves().into_iter().map(Move::Luffar).collect(),
            Self::Morris(game) => game.legal_moves().into_iter().map(Move::Morris).collect(),
        }
    }

    pub fn to_move(&self) -> Side {
        match self {
            Self::Luffar(game) => game.to_move(),
            Self::Morris(game) => game.to_move(),
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Luffar(game) => game.outcome(),
            Self::Morris(game) => game.outcome(),
        }
    }

    pub fn play(&mut self, played: Move) -> Result<(), String> {
        match (self, played) {
            (Self::Luffar(game), Move::Luffar(point)) => game.play(point).map_err(words),
            (Self::Morris(game), Move::Morris(turn)) => game.play(turn).map_err(words),
            _ => Err("it belongs to the other game".to_owned()),
        }
    }
}

impl From<Option<Side>> for GameResult {
    fn from(winner: Option<Side>) -> Self {
        match winner {
            Some(Side::First) => Self::FirstWins,
            Some(Side::Second) => Self::SecondWins,
            None => Self::Draw,
        }
    }
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Five => Self::Five,
            Ending::Forbidden => Self::Forbidden,
            Ending::FullBoard => Self::FullBoard,
            Ending::MoveLimit => Self::MoveLimit,
            Ending::TwoPieces => Self::TwoPieces,
            Ending::Blocked => Self::Blocked,
            Ending::Repetition => Self::Repetition,
            Ending::NoCapture => Self::NoCapture,
        }
    }
}
