//! A proof as the prover holds it, and the test of whether it outlasts an extra enemy stone.

use super::super::cells::{Cell, CellSet};
use super::super::threat::{Foul, Threat};
use super::By;
use super::tactician::Tactician;
use crate::rules::Side;
use rustc_hash::FxHashMap;
use std::ops::Index;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in super::super) struct PlanId(u32);

/// A defence, and how it is beaten.
type Reply = (Cell, PlanId);

/// How the attacker wins from one position.
#[derive(Debug, Clone)]
pub(in super::super) struct Plan {
    pub attack: Cell,
    /// The defences that need an answer of their own, the longest first.
    pub replies: Box<[Reply]>,
    /// The win after a pass, which answers every other defence too. A four needs none.
    pub otherwise: Option<PlanId>,
    /// Of the line through each first reply, up to the five.
    pub plies: u16,
    /// Against any defence, listed or not.
    pub most_plies: u16,
    pub by: By,
}

/// Plans share their parts, so they lie side by side and name each other by number.
#[derive(Debug, Clone, Default)]
pub(in super::super) struct Plans {
    all: Vec<Plan>,
    /// The same few lines of fours are found again and again, and are kept once: by their first
    /// move, its one reply if there is any, and whether it makes five.
    lines: FxHashMap<(Cell, Option<Reply>, bool), PlanId>,
}

impl Index<PlanId> for Plans {
    type Output = Plan;

    fn index(&self, id: PlanId) -> &Plan {
        &self.all[id.0 as usize]
    }
}

impl Plans {
    /// About what they take, with their replies, the tables that name them, and room to grow.
    pub fn bytes(&self) -> usize {
        5 * size_of::<Plan>() * self.all.len()
    }

    pub fn five(&mut self, attack: Cell) -> PlanId {
        let id = self.line_of_fours(attack, None, true);
        let plan = &mut self.all[id.0 as usize];
        (plan.plies, plan.most_plies) = (1, 1);
        id
    }

    /// `replies` are all its permitted blocks.
    pub fn four(&mut self, attack: Cell, replies: Vec<Reply>) -> PlanId {
        match replies[..] {
            [] | [_] => self.line_of_fours(attack, replies.first().copied(), false),
            _ => self.add(attack, By::Fours, replies, None),
        }
    }

    fn line_of_fours(&mut self, attack: Cell, reply: Option<Reply>, is_five: bool) -> PlanId {
        if let Some(&known) = self.lines.get(&(attack, reply, is_five)) {
            return known;
        }
        let id = self.add(attack, By::Fours, Vec::from_iter(reply), None);
        self.lines.insert((attack, reply, is_five), id);
        id
    }

    /// `kind` is that of `attack` itself.
    pub fn add(
        &mut self,
        attack: Cell,
        kind: By,
        mut replies: Vec<Reply>,
        otherwise: Option<PlanId>,
    ) -> PlanId {
        replies.sort_by_key(|&(_, next)| std::cmp::Reverse(self[next].plies));
        let kinds = replies.iter().map(|&(_, next)| self[next].by);
        let answers = replies.iter().map(|&(_, next)| next).chain(otherwise);
        let longest = answers.map(|next| self[next].most_plies).max();
        self.all.push(Plan {
            attack,
            plies: 2 + replies.first().map_or(1, |&(_, next)| self[next].plies),
            most_plies: 2 + longest.unwrap_or(1),
            by: kinds.fold(kind, By::max),
            replies: replies.into(),
            otherwise,
        });
        PlanId(self.all.len() as u32 - 1)
    }

    /// A plan's moves against the longest defence, up to the attack that cannot be met.
    pub fn line(&self, id: PlanId) -> impl Iterator<Item = Cell> {
        let reply = |plan: &Plan| plan.replies.first().copied();
        let plans = std::iter::successors(Some(&self[id]), move |plan| Some(&self[reply(plan)?.1]));
        plans
            .flat_map(move |plan| [Some(plan.attack), reply(plan).map(|r| r.0)])
            .flatten()
    }
}

impl Tactician<'_> {
    /// Whether `threat`, a plan for the position after a pass, also wins after `defence`.
    pub(super) fn outlasts(&mut self, threat: PlanId, defence: Cell) -> bool {
        self.play(defence);
        let holds = self.holds(threat);
        self.undo();
        holds
    }

    /// The mover's permitted moves that spoil `threat`, a win by fours after a pass.
    pub(super) fn defences(&mut self, threat: PlanId) -> CellSet {
        let suspects = self.suspects(threat).unwrap_or(self.board.empty());
        let spoils = |&cell: &Cell| !self.board.is_forbidden(cell) && !self.outlasts(threat, cell);
        suspects.iter().filter(spoils).collect()
    }

    /// Whether a plan by fours or threats wins here move for move, though it was made elsewhere.
    fn holds(&mut self, id: PlanId) -> bool {
        let attack = self.plans[id].attack;
        if self.board.has(self.board.mover(), Threat::Five) {
            return self.board.room() > 0;
        }
        let is_playable = self.board.room() >= 3 && self.board.empty().contains(attack);
        if !is_playable || self.meter.stopped() || self.board.is_forbidden(attack) {
            return false;
        }
        let memo = (self.plans[id].by > By::Fours).then(|| (self.board.key(), id));
        if memo.is_some_and(|memo| self.held.contains(&memo)) {
            return true;
        }
        self.play(attack);
        let holds = self.answers_all(id);
        self.undo();
        self.held.extend(memo.filter(|_| holds));
        holds
    }

    /// The same, once the plan's attack is on the board.
    fn answers_all(&mut self, id: PlanId) -> bool {
        let (defender, otherwise) = (self.board.mover(), self.plans[id].otherwise);
        let (defences, otherwise) = match otherwise {
            _ if self.board.has(defender, Threat::Five) => return false,
            _ if self.board.has(!defender, Threat::Five) => (self.board.blocks(), None),
            Some(threat) if self.passing(|this| this.holds(threat)) => {
                let suspects = self.suspects(threat);
                (suspects.unwrap_or(self.board.empty()), otherwise)
            }
            _ => return false,
        };
        defences.iter().all(|cell| {
            let listed = self.plans[id].replies.iter().find(|reply| reply.0 == cell);
            let answers = [listed.map(|reply| reply.1), otherwise];
            self.board.is_forbidden(cell)
                || answers
                    .into_iter()
                    .flatten()
                    .any(|answer| self.outlasts(answer, cell))
        })
    }

    /// The cells where the mover's stone might spoil `threat`; `None` if any might.
    fn suspects(&mut self, threat: PlanId) -> Option<CellSet> {
        let mut cells = CellSet::default();
        self.passing(|this| this.mark(threat, &mut cells))?;
        Some(cells & self.board.empty())
    }

    /// A stone spoils fours by lying in their way, or by making a four with their blocks. Where
    /// they turn on a foul, it may do so from afar.
    fn mark(&mut self, id: PlanId, cells: &mut CellSet) -> Option<()> {
        let (attacker, attack) = (self.board.mover(), self.plans[id].attack);
        let counters =
            self.board.fours(!attacker) | *self.board.cells(!attacker, Threat::WinningFour);
        *cells = *cells | counters;
        if self.board.has(attacker, Threat::Five) {
            self.mark_fives(attacker, cells);
            return Some(());
        }
        let kinds = self.board.kinds(attacker, attack);
        if self.board.tables[attacker.index()].foul(kinds) != Foul::No {
            return None;
        }
        cells.insert(attack);
        self.play(attack);
        self.mark_fives(attacker, cells);
        let marked = self.board.blocks().iter().try_for_each(|block| {
            if self.board.is_forbidden(block) {
                return None;
            }
            // A four that is a foul now has no class, but may have been legal earlier.
            if self.board.tables[(!attacker).index()].has_fouls {
                *cells = *cells | self.board.geometry.in_line[block.index()];
            }
            let &(_, next) = self.plans[id]
                .replies
                .iter()
                .find(|reply| reply.0 == block)?;
            self.play(block);
            let marked = self.mark(next, cells);
            self.undo();
            marked
        });
        self.undo();
        marked
    }

    fn mark_fives(&self, attacker: Side, cells: &mut CellSet) {
        for five in self.board.cells(attacker, Threat::Five).iter() {
            cells.insert(five);
            if !self.board.fours_force() {
                *cells = *cells | self.board.geometry.in_sight[five.index()];
            }
        }
    }
}
