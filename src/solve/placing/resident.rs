//! Planes that are held in memory, for more probes than a disk could answer.

use std::path::Path;

use super::read;
use crate::engine::morris::board::Board;
use crate::engine::morris::geometry::Geometry;
use crate::engine::morris::tablebase::Wdl;
use crate::engine::morris::tablebase::file::TableError;
use crate::engine::morris::tablebase::volume::{GOALS, Plane};

/// The planes of one hand and goal, by White's pieces and Black's.
pub(super) struct Loaded([[Option<Bits>; 10]; 10]);

type Bits = (Plane, Vec<u8>);

impl Loaded {
    pub fn new(folder: &Path, pieces: u32, hand: u32, goal: Wdl) -> Result<Loaded, TableError> {
        let mut loaded = Loaded(Default::default());
        for plane in Plane::layer(pieces, hand, goal) {
            let slot = &mut loaded.0[plane.sector.mover as usize][plane.sector.opponent as usize];
            *slot = Some((plane, read(folder, plane)?));
        }
        Ok(loaded)
    }

    /// Whether White, to move, reaches the goal. It has no plane once it has lost.
    pub fn reaches(&self, board: Board) -> bool {
        let found = &self.0[board.own.count_ones() as usize][board.other.count_ones() as usize];
        found.as_ref().is_some_and(|(plane, bits)| {
            let (at, bit) = plane.place(plane.sector.slot(board.own, board.other));
            bits[at] & bit != 0
        })
    }
}

/// The result of every position of a game, by the pieces in hand and then by [`GOALS`].
pub(crate) struct Results(Vec<[Loaded; 2]>);

impl Results {
    /// Reads the tables of a whole solve. For nine `pieces` they take 3.6 GB.
    pub fn load(folder: &Path, pieces: u32) -> Result<Results, TableError> {
        let layer = |hand| {
            let [wins, holds] = GOALS.map(|goal| Loaded::new(folder, pieces, hand, goal));
            Ok([wins?, holds?])
        };
        (0..=pieces).map(layer).collect::<Result<_, _>>().map(Self)
    }

    /// The mover's result, without draw rules, where both sides still have three pieces.
    pub fn of(&self, board: Board) -> Wdl {
        let [wins, holds] = &self.0[board.other_hand as usize];
        let (is_won, is_held) = if board.own_hand == board.other_hand {
            (wins.reaches(board), holds.reaches(board))
        } else {
            let moves = board.moves(Geometry::NINE);
            let stops = |goal: &Loaded| moves.iter().any(|&mv| !goal.reaches(board.play(mv)));
            (stops(holds), stops(wins))
        };
        match (is_won, is_held) {
            (true, _) => Wdl::Win,
            (false, true) => Wdl::Draw,
            (false, false) => Wdl::Loss,
        }
    }
}
