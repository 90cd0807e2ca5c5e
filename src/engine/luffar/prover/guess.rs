//! What a proof seems to cost before it is searched, by the network and by what won elsewhere.
//!
//! The numbers were fitted by SPSA and by trial, to the nodes that proofs take.

use super::super::board::Board;
use super::super::cells::{CELLS, Cell, CellSet};
use super::super::network::{Evaluator, ScoredMove};
use super::super::threat::{Kind, Threat};
use super::By;
use rustc_hash::FxHashMap;

/// The attacker's value at which a proof costs 1, and the points that make it e times cheaper.
const EASY_VALUE: f32 = 2500.0;
const VALUE_SCALE: f32 = 415.0;
/// The network cannot tell a level position from a hidden win, so no guess goes beyond these.
const DEAREST: f32 = 485.0;
const WIDEST_GAP: f32 = 430.0;
/// The gap in move score that makes an attack e times dearer.
const ATTACK_GAP: f32 = 70.0;
/// The same where only threats may be played, which the network does not know of.
const THREAT_GAP: f32 = 110.0;
/// The gap that makes a defence e times cheaper to answer.
const DEFENCE_GAP: f32 = 117.0;
/// How much dearer an attack is if it makes only a two or a closed three, or not even that.
const SUPPORTING: f32 = 3.15;
const IDLE: f32 = 10.5;
/// How much cheaper it is if it won after the same two moves, or after the same attack.
const WON_AFTER_BOTH: f32 = 0.1;
const WON_AFTER_ATTACK: f32 = 0.26;
/// How much cheaper a defence is if it has lost to the same attack.
const LOST_BEFORE: f32 = 0.7;
/// The least weight of a four in defence. It mostly postpones the same proof.
const DELAY: f32 = 0.3;
/// How much dearer a defence is if it was the last to hold out against the same attack.
const HELD_BEFORE: f32 = 1.4;

/// The last attack that was not forced, and the defence to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub attack: Option<Cell>,
    pub defence: Option<Cell>,
}

pub(super) struct Guess {
    pub cell: Cell,
    pub cost: f32,
    /// The share of the cost that counts towards the position's.
    pub weight: f32,
}

pub(super) struct Guesser<'a> {
    pub evaluator: &'a mut Evaluator,
    pub context: Context,
    winners: FxHashMap<Context, Cell>,
    holders: FxHashMap<Option<Cell>, Cell>,
    scores: Box<[ScoredMove; CELLS]>,
}

impl<'a> Guesser<'a> {
    pub fn new(evaluator: &'a mut Evaluator, board: &Board) -> Self {
        evaluator.reset(board);
        Guesser {
            evaluator,
            context: Context::default(),
            winners: FxHashMap::default(),
            holders: FxHashMap::default(),
            scores: Box::new([ScoredMove::LOWEST; CELLS]),
        }
    }

    fn with_defence(&self, defence: Option<Cell>) -> Context {
        let attack = self.context.attack;
        Context { attack, defence }
    }

    pub fn note_winner(&mut self, attack: Cell) {
        self.winners.insert(self.context, attack);
        self.winners.insert(self.with_defence(None), attack);
    }

    pub fn note_holder(&mut self, defence: Cell) {
        self.holders.insert(self.context.attack, defence);
    }

    /// A guess for each of `cells`, for the attacker.
    pub fn attacks(&mut self, board: &Board, cells: &CellSet, by: By) -> Vec<Guess> {
        let scale = if by == By::Any {
            ATTACK_GAP
        } else {
            THREAT_GAP
        };
        let value = self.evaluator.evaluate(board).value;
        let contexts = [self.context, self.with_defence(None)];
        let [after_both, after_attack] = contexts.map(|key| self.winners.get(&key).copied());
        let whole = cost(value);
        let guess = |(cell, gap): (Cell, f32)| {
            let kinds = board.kinds(board.mover(), cell);
            let makes = |kind: Kind| (0..4).any(|line| kinds.is(line, kind));
            let by_shape = match () {
                () if makes(Kind::Three) || makes(Kind::Four) => 1.0,
                () if makes(Kind::Support) => SUPPORTING,
                () => IDLE,
            };
            let factor = by_shape * (gap.min(WIDEST_GAP) / scale).exp();
            let factor = match Some(cell) {
                cell if cell == after_both => factor.min(3.0) * WON_AFTER_BOTH,
                cell if cell == after_attack => factor * WON_AFTER_ATTACK,
                _ => factor,
            };
            let (cost, weight) = (whole * factor, 1.0);
            Guess { cell, cost, weight }
        };
        self.gaps(board, cells).map(guess).collect()
    }

    /// A guess for each of `cells`, for the defender, the hardest to answer first.
    pub fn defences(&mut self, board: &Board, cells: &CellSet) -> Vec<Guess> {
        let whole = cost(-self.evaluator.evaluate(board).value);
        let gaps: Vec<_> = self.gaps(board, cells).collect();
        let holder = self.holders.get(&self.context.attack).copied();
        let guess = |(cell, gap): (Cell, f32)| {
            let factor = match self.winners.contains_key(&self.with_defence(Some(cell))) {
                true => LOST_BEFORE,
                false if holder == Some(cell) => HELD_BEFORE,
                false => 1.0,
            };
            let weight = match board.threat(board.mover(), cell) >= Threat::Four {
                true => DELAY.max(0.8 * (-gap / 64.0).exp()),
                false => 1.0,
            };
            let cost = 1.0 + whole * factor * (-gap / DEFENCE_GAP).exp();
            Guess { cell, cost, weight }
        };
        let mut guesses: Vec<_> = gaps.into_iter().map(guess).collect();
        guesses.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        guesses
    }

    /// `cells`, each with how far the network scores it below the likeliest.
    fn gaps(&mut self, board: &Board, cells: &CellSet) -> impl Iterator<Item = (Cell, f32)> {
        let enemy = |class: Threat| board.has(!board.mover(), class);
        let threatened = enemy(Threat::WinningFour) || enemy(Threat::FourThree);
        let scores = &mut self.scores;
        let count = self
            .evaluator
            .score_moves(board, cells, threatened, &[0; CELLS], scores);
        let top = scores[..count].iter().max().map_or(0, |best| best.score());
        let gap = move |scored: &ScoredMove| (scored.cell(), (top - scored.score()) as f32);
        scores[..count].iter().map(gap)
    }
}

/// The cost of a position that has this value for the attacker.
fn cost(value: i32) -> f32 {
    1.0 + ((EASY_VALUE - value as f32) / VALUE_SCALE)
        .exp()
        .min(DEAREST)
}
