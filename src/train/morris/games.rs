//! Self-play, and the labels that it gives.

use std::sync::Arc;

use crate::engine::morris::MorrisEngine;
use crate::engine::morris::board::{Board, Move};
use crate::engine::morris::geometry::Geometry;
use crate::engine::morris::tablebase::{Tablebase, Value};
use crate::engine::morris::training::{Network, engine_with};
use crate::engine::{Engine, Request};
use crate::game::Score;
use crate::rules::morris::{Morris, Position, Rules, Turn, Variant};
use crate::rules::{Game, Side};
use crate::solve::Results;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::fit::{Label, Sample, expectation};

/// Long shuffling teaches little for its cost.
const DRAW_PLIES: u32 = 30;
/// How much of a label comes from the next position's, and the rest from the search.
const CARRY: f32 = 0.85;
/// How much of a solved position's label is its solved value.
const SOLVED_SHARE: f32 = 0.3;

/// The solved positions that are drawn near each searched one, while pieces are placed and
/// afterwards. Nine in ten draws that an engine without tables spoils, it spoils while placing.
const NEARBY: [usize; 2] = [48, 6];

pub struct Arena<'a> {
    variant: Variant,
    engine: MorrisEngine,
    request: Request<Turn>,
    tablebase: Option<&'a Tablebase>,
    results: Option<&'a Results>,
}

/// A position that was searched.
struct Searched {
    position: Position,
    score: Score,
    captured: bool,
}

impl<'a> Arena<'a> {
    pub fn new(
        variant: Variant,
        network: Arc<Network>,
        nodes: u64,
        tablebase: Option<&'a Tablebase>,
        results: Option<&'a Results>,
    ) -> Self {
        let request = Request::new()
            .nodes(nodes)
            .hash_bytes(1 << 19)
            .analyse(true);
        Arena {
            variant,
            engine: engine_with(network),
            request,
            tablebase,
            results,
        }
    }

    /// Plays a game from a random opening, and labels its positions.
    pub fn play(&mut self, random: &mut impl Rng) -> Vec<Sample> {
        let mut rules = Rules::new(self.variant).with_draw_plies(DRAW_PLIES);
        if self.variant == Variant::Nine && random.random_ratio(1, 6) {
            rules = rules.with_pieces(7).expect("a legal number");
        }
        let mut game = Morris::new(rules);
        let most = if random.random_ratio(1, 4) { 14 } else { 6 };
        for _ in 0..random.random_range(2..=most) {
            if let Some(&turn) = game.legal_moves().choose(random) {
                game.play(turn).expect("a legal turn");
            }
        }
        let (mut steps, mut samples) = (Vec::new(), Vec::new());
        while let Some(report) = self.engine.best(&game, &self.request) {
            let (position, turn) = (*game.position(), report.line[0]);
            steps.push(Searched {
                position,
                score: report.score,
                captured: turn.capture.is_some(),
            });
            if let Some(results) = self.results {
                let board = Board::of(&position);
                for _ in 0..NEARBY[usize::from(board.own_hand == 0)] {
                    samples.extend(nearby(board, &report.line, random).map(|board| Sample {
                        board,
                        label: Label::Solved(results.of(board)),
                    }));
                }
            }
            game.play(turn).expect("a legal turn");
        }
        let winner = game.outcome().and_then(|outcome| outcome.winner);
        samples.extend(self.label(&steps, winner));
        samples
    }

    /// Works back from the result. Each label is the mover's expected share of the point.
    fn label(&self, steps: &[Searched], winner: Option<Side>) -> Vec<Sample> {
        let mut samples = Vec::new();
        let last_mover = steps.last().map(|step| step.position.to_move());
        let mut next = winner.map_or(0.5, |winner| f32::from(Some(winner) != last_mover));
        for step in steps.iter().rev() {
            let searched = expectation(step.score.value() as f32);
            let mut label = CARRY * (1.0 - next) + (1.0 - CARRY) * searched;
            if let Some(value) = self
                .tablebase
                .and_then(|tables| tables.probe(&step.position))
            {
                label += SOLVED_SHARE * (solved_expectation(value) - label);
            }
            // The search settles captures and short wins itself.
            if !step.captured && !matches!(step.score, Score::Win(..5) | Score::Loss(..5)) {
                samples.push(Sample {
                    board: Board::of(&step.position),
                    label: Label::Played(label),
                });
            }
            next = label;
        }
        samples
    }
}

/// A position such as a search meets: some turns down its `line`, one turn at random, and up to two
/// more that capture if they can. There is none if the game ends on the way.
fn nearby(board: Board, line: &[Turn], random: &mut impl Rng) -> Option<Board> {
    let line = line.iter().take(random.random_range(0..4));
    let mut board = line.fold(board, |board, &turn| board.play(Move::of(turn)));
    for step in 0..random.random_range(1..=3) {
        let mut moves = board.moves(Geometry::NINE);
        if step > 0 && moves.iter().any(|mv| mv.is_capture()) {
            moves.retain(|mv| mv.is_capture());
        }
        board = board.play(*moves.choose(random)?);
    }
    (board.pieces() >= 3).then_some(board)
}

/// A distant win counts for less: it is hard to find, and the draw limit may come first.
fn solved_expectation(value: Value) -> f32 {
    let edge = value
        .plies()
        .map_or(0.0, |plies| 0.5 - plies as f32 / 600.0);
    if value.is_win() {
        0.5 + edge
    } else {
        0.5 - edge
    }
}
