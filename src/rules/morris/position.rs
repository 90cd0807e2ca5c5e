//! One position and the turns that it allows, with no memory of how it arose.

use super::{IllegalTurn, Point, Rules, RulesError, Turn, Variant};
use crate::rules::{Ending, Outcome, Side};

/// Pieces on the board and in hand, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    variant: Variant,
    points: [Option<Side>; 24],
    hands: [u8; 2],
    to_move: Side,
}

impl Position {
    /// The empty board, White ([`Side::First`]) to move.
    pub fn start(rules: Rules) -> Position {
        Position {
            variant: rules.variant(),
            points: [None; 24],
            hands: [rules.pieces(); 2],
            to_move: Side::First,
        }
    }

    /// A set-up: the points of the side to move and of the other, and their hands in that order.
    pub fn set_up(
        rules: Rules,
        to_move: Side,
        mover: &[Point],
        other: &[Point],
        hands: [u8; 2],
    ) -> Result<Position, RulesError> {
        let mut position = Position {
            to_move,
            ..Position::start(rules)
        };
        let sides = [(to_move, mover, hands[0]), (!to_move, other, hands[1])];
        for (side, points, hand) in sides {
            for &point in points {
                if position.points[point.index()].replace(side).is_some() {
                    return Err(RulesError::PointTwice(point));
                }
            }
            let found = points.len() + usize::from(hand);
            if found > usize::from(rules.pieces()) {
                return Err(RulesError::TooManyPieces {
                    found,
                    allowed: rules.pieces(),
                });
            }
            position.hands[side.index()] = hand;
        }
        Ok(position)
    }

    /// The variant being played.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// Whose piece stands on `point`.
    pub fn at(&self, point: Point) -> Option<Side> {
        self.points[point.index()]
    }

    /// The points that `side` holds.
    pub fn points_of(&self, side: Side) -> impl Iterator<Item = Point> + '_ {
        Point::all().filter(move |&point| self.at(point) == Some(side))
    }

    /// How many pieces `side` has yet to place.
    pub fn in_hand(&self, side: Side) -> u8 {
        self.hands[side.index()]
    }

    /// How many pieces `side` has, on the board and in hand.
    pub fn pieces(&self, side: Side) -> usize {
        self.points_of(side).count() + usize::from(self.in_hand(side))
    }

    /// Whether `side` may move to any empty point: three pieces and an empty hand.
    pub fn can_fly(&self, side: Side) -> bool {
        self.in_hand(side) == 0 && self.pieces(side) == 3
    }

    /// Whether the piece on `point` is part of a mill.
    pub fn in_mill(&self, point: Point) -> bool {
        let owner = self.at(point);
        let mut through = self.variant.lines().filter(|line| line.contains(&point));
        owner.is_some() && through.any(|line| line.iter().all(|&p| self.at(p) == owner))
    }

    /// The opposing pieces that a mill may take: those outside mills, or any if none is outside.
    pub fn capturable(&self) -> Vec<Point> {
        let all = || self.points_of(!self.to_move);
        let loose: Vec<Point> = all().filter(|&point| !self.in_mill(point)).collect();
        if loose.is_empty() {
            all().collect()
        } else {
            loose
        }
    }

    /// The side that has fewer than three pieces, if any.
    fn beaten_side(&self) -> Option<Side> {
        [self.to_move, !self.to_move]
            .into_iter()
            .find(|&side| self.pieces(side) < 3)
    }

    /// How the position ends the game, repetition and the draw limit aside.
    pub fn outcome(&self) -> Option<Outcome> {
        if let Some(loser) = self.beaten_side() {
            Some(Outcome::win(!loser, Ending::TwoPieces))
        } else if self.points.iter().all(Option::is_some) {
            Some(Outcome::draw(Ending::FullBoard))
        } else if self.steps().next().is_none() {
            Some(Outcome::win(!self.to_move, Ending::Blocked))
        } else {
            None
        }
    }

    /// Every turn that the position allows, draw rules aside.
    pub fn legal_turns(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        if self.beaten_side().is_some() {
            return turns;
        }
        for (from, to) in self.steps() {
            if self.earns_capture(from, to) {
                let captures = self.capturable().into_iter().map(Some);
                turns.extend(captures.map(|capture| Turn { from, to, capture }));
            } else {
                turns.push(Turn {
                    from,
                    to,
                    capture: None,
                });
            }
        }
        turns
    }

    /// Every legal placement, slide and flight, before any capture.
    fn steps(&self) -> impl Iterator<Item = (Option<Point>, Point)> + '_ {
        let sources = std::iter::once(None).chain(self.points_of(self.to_move).map(Some));
        sources
            .flat_map(|from| Point::all().map(move |to| (from, to)))
            .filter(|&(from, to)| self.check_step(from, to).is_ok())
    }

    fn check_step(&self, from: Option<Point>, to: Point) -> Result<(), IllegalTurn> {
        let hand = self.in_hand(self.to_move);
        match from {
            None if hand == 0 => Err(IllegalTurn::EmptyHand),
            Some(_) if hand > 0 && !self.variant.slides_while_placing() => {
                Err(IllegalTurn::MustPlace(hand))
            }
            Some(from) if self.at(from) != Some(self.to_move) => Err(IllegalTurn::NotOwn(from)),
            _ if self.at(to).is_some() => Err(IllegalTurn::Occupied(to)),
            Some(from) if !self.variant.adjacent(from, to) && !self.can_fly(self.to_move) => {
                Err(IllegalTurn::NotAdjacent { from, to })
            }
            _ => Ok(()),
        }
    }

    fn closes_mill(&self, from: Option<Point>, to: Point) -> bool {
        self.after(Turn {
            from,
            to,
            capture: None,
        })
        .in_mill(to)
    }

    fn earns_capture(&self, from: Option<Point>, to: Point) -> bool {
        self.closes_mill(from, to) && self.points_of(!self.to_move).next().is_some()
    }

    /// The position after `turn`, or why the turn is not allowed. Draw rules play no part.
    pub fn play(&self, turn: Turn) -> Result<Position, IllegalTurn> {
        if self.beaten_side().is_some() {
            return Err(IllegalTurn::GameOver);
        }
        self.check_step(turn.from, turn.to)?;
        match turn.capture {
            None if self.earns_capture(turn.from, turn.to) => Err(IllegalTurn::MustCapture {
                example: Turn {
                    capture: self.capturable().first().copied(),
                    ..turn
                },
            }),
            Some(_) if !self.closes_mill(turn.from, turn.to) => Err(IllegalTurn::NoMill(turn.to)),
            Some(point) if self.at(point) != Some(!self.to_move) => {
                Err(IllegalTurn::NotOpposing(point))
            }
            Some(point) if !self.capturable().contains(&point) => {
                Err(IllegalTurn::Protected(point))
            }
            _ => Ok(self.after(turn)),
        }
    }

    fn after(&self, turn: Turn) -> Position {
        let mut next = Position {
            to_move: !self.to_move,
            ..*self
        };
        match turn.from {
            Some(from) => next.points[from.index()] = None,
            None => next.hands[self.to_move.index()] -= 1,
        }
        next.points[turn.to.index()] = Some(self.to_move);
        if let Some(point) = turn.capture {
            next.points[point.index()] = None;
        }
        next
    }
}
