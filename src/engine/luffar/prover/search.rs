//! A depth-first proof-number search, with one number.
//!
//! An open position has a cost: the work that its proof seems to need. The attacker follows his
//! cheapest move, the defender has the sum of all his, and a branch is left once it costs clearly
//! more than another. Only the order of the search rests on guesses, never a result.

use super::super::cells::{Cell, CellSet};
use super::super::threat::Threat;
use super::super::worker::MAX_PLY;
use super::By;
use super::fours::Fours;
use super::graph::{Attack, Defence, Edge, Graph, Status};
use super::guess::Guesser;
use super::plan::PlanId;
use super::tactician::Tactician;
use crate::rules::luffar::Rule;

/// The cost of a position that lies too deep to follow. It is neither proved nor refuted.
const OUT_OF_REACH: f32 = 1e30;
/// An attack multiplies the cost after it, and adds to it, which keeps the search from diving.
const STEP_FACTOR: f32 = 1.45;
const THREAT_STEP_FACTOR: f32 = 1.2;
const STEP_COST: f32 = 4.7;
/// What each position that was opened in vain adds.
const WORK_COST: f32 = 0.14;
/// An attack is left when it costs this many times the next.
const ATTACK_SLACK: f32 = 1.36;
/// A defence is left when its cost has grown so many times, to see whether another holds.
const DEFENCE_SLACK: f32 = 1.8;
/// The power of its work by which a defence falls behind those that were looked at less.
const CURIOSITY: f32 = 0.68;
/// How much the defences other than the hardest count.
const SIDE_LINES: f32 = 1.3;
/// How much dearer a quiet move is than its likeliest defences, and what its pass costs of those.
const QUIET: f32 = 4.0;
const PASS: f32 = 0.23;
/// The nodes for a win by fours: to find one in passing, and to shorten a threat.
const GLANCE: u64 = 20;
const SHORTENING: u64 = 56;
/// The nodes that a search by any moves gets, for each one of the search by threats beside it.
const ANY_SHARE: f32 = 1.5;
/// The attacks that a position is opened with. More are added as they come to seem cheapest.
const FIRST_ATTACKS: usize = 8;
/// The defences to a quiet move that are searched before the rest are tried against its threat.
const FIRST_DEFENCES: usize = 6;

/// One of the two searches that take turns, and how far it has come.
struct Turn {
    by: By,
    share: f32,
    cost: f32,
    /// Its nodes, divided by its share.
    spent: f32,
}

impl Turn {
    fn new(by: By, share: f32) -> Turn {
        Turn {
            by,
            share,
            cost: 0.0,
            spent: 0.0,
        }
    }
}

pub(super) struct Search<'a> {
    pub tactician: Tactician<'a>,
    guesser: Guesser<'a>,
    graph: Graph,
    /// For the graph, and as much again for the plans.
    bytes: usize,
    /// The search whose turn it is.
    by: By,
    opened: u64,
}

impl<'a> Search<'a> {
    pub fn new(tactician: Tactician<'a>, guesser: Guesser<'a>, bytes: usize) -> Self {
        Search {
            tactician,
            guesser,
            graph: Graph::default(),
            bytes,
            by: By::Threats,
            opened: 0,
        }
    }

    /// Quiet moves can lead the search far astray, so one by threats alone takes turns with it.
    pub fn run(&mut self, by: By) -> Status {
        let mut turns = vec![Turn::new(By::Threats, 1.0)];
        turns.extend((by == By::Any).then(|| Turn::new(By::Any, ANY_SHARE)));
        while let Some(mut turn) = turns.pop().filter(|_| !self.must_stop()) {
            let before = self.tactician.meter.nodes();
            self.by = turn.by;
            match self.attack(1.1 * turn.cost) {
                Status::Open(cost) if cost < OUT_OF_REACH => turn.cost = cost,
                proved @ Status::Proved(_) => return proved,
                Status::Refuted if turn.by == by => return Status::Refuted,
                _ => continue,
            }
            turn.spent += (self.tactician.meter.nodes() - before) as f32 / turn.share;
            turns.push(turn);
            turns.sort_by(|a, b| b.spent.total_cmp(&a.spent));
        }
        Status::Open(OUT_OF_REACH)
    }

    fn must_stop(&self) -> bool {
        self.tactician.meter.stopped() || self.tactician.plans.bytes() > self.bytes
    }

    /// The two searches share only their proofs.
    fn key(&self) -> u64 {
        self.tactician.board.key() ^ self.by as u64
    }

    /// Follows an edge, and keeps what `work` finds out there.
    fn follow(&mut self, edge: &mut Edge, work: impl FnOnce(&mut Self) -> Status) {
        let (opened, context) = (self.opened, self.guesser.context);
        match edge.cell {
            Some(cell) => self.tactician.play(cell),
            None => self.tactician.board.pass(),
        }
        edge.status = work(self);
        match edge.cell {
            Some(_) => self.tactician.undo(),
            None => self.tactician.board.undo_pass(),
        }
        self.guesser.evaluator.rewind(&self.tactician.board);
        self.guesser.context = context;
        edge.work += (self.opened - opened) as f32;
    }

    /// Works on a position with the attacker to move, until it is solved or costs over `limit`.
    fn attack(&mut self, limit: f32) -> Status {
        let (position, key) = (self.tactician.board.key(), self.key());
        if let Some(&plan) = self.graph.proved.get(&position) {
            return Status::Proved(plan);
        }
        let mut node = match self
            .graph
            .attacks
            .remove(&key)
            .map_or_else(|| self.open_attack(), Ok)
        {
            Ok(node) => node,
            Err(status) => return status,
        };
        let is_forced = self
            .tactician
            .board
            .has(!self.tactician.board.mover(), Threat::Five);
        let factor = if self.by == By::Any {
            STEP_FACTOR
        } else {
            THREAT_STEP_FACTOR
        };
        let status = loop {
            node.edges
                .sort_by(|a, b| a.status.cost().total_cmp(&b.status.cost()));
            let runner_up = node
                .edges
                .get(1)
                .map_or(f32::INFINITY, |edge| edge.status.cost());
            let best = node
                .edges
                .first()
                .map_or(Status::Refuted, |edge| edge.status);
            let Status::Open(cost) = best else {
                break best;
            };
            let own = STEP_COST + WORK_COST * node.work;
            if own + factor * cost > limit || self.must_stop() {
                break Status::Open(own + factor * cost);
            }
            let limit = ((limit - own) / factor)
                .min(runner_up * ATTACK_SLACK)
                .max(cost);
            let Some(attack) = node.edges[0].cell else {
                node.edges.remove(0);
                self.widen(&mut node);
                continue;
            };
            let opened = self.opened;
            self.follow(&mut node.edges[0], |this| {
                if !is_forced {
                    this.guesser.context.attack = Some(attack);
                }
                this.defend(attack, cost, limit)
            });
            node.work += (self.opened - opened) as f32;
        };
        if let Status::Proved(plan) = status {
            self.graph.proved.insert(position, plan);
            if !is_forced {
                self.guesser.note_winner(self.tactician.plans[plan].attack);
            }
        } else {
            self.graph.attacks.insert(key, node);
        }
        status
    }

    fn open_attack(&mut self) -> Result<Box<Attack>, Status> {
        self.opened += 1;
        self.graph.keep_within(self.bytes);
        if let Some(plan) = self.quick_fours() {
            return Err(Status::Proved(plan));
        }
        let (board, mut node) = (&self.tactician.board, Box::<Attack>::default());
        // With two points left, Black may have to fill the last with a foul.
        let may_end_in_foul = board.tables[(!board.mover()).index()].has_fouls && !board.may_pass;
        if board.room() < 3 - usize::from(may_end_in_foul) {
            return Err(Status::Refuted);
        } else if board.height >= MAX_PLY {
            return Err(Status::Open(OUT_OF_REACH));
        } else if board.has(!board.mover(), Threat::Five) {
            node.edges = self.blocks();
        } else {
            let choices = board.choices();
            node.untried = choices
                .others_lose_in
                .map_or(board.empty(), |_| choices.cells);
            self.add_attacks(&mut node, choices.cells);
        }
        Ok(node)
    }

    /// The mover's win by fours, if it is easy to find.
    fn quick_fours(&mut self) -> Option<PlanId> {
        use Threat::*;
        let board = &self.tactician.board;
        let has = |class: Threat| board.has(board.mover(), class);
        let classes = [Five, WinningFour, FourThree, SupportedFour];
        let promising = classes.into_iter().any(has) || board.rule == Rule::Renju;
        promising.then(|| self.tactician.fours(GLANCE).plan())?
    }

    /// The blocks of a four. They cost nothing, so that the position after them is looked at.
    fn blocks(&mut self) -> Vec<Edge> {
        let board = &mut self.tactician.board;
        let blocks = board
            .blocks()
            .iter()
            .filter(|&cell| !board.is_forbidden(cell));
        blocks.map(|cell| Edge::new(Some(cell), 0.0)).collect()
    }

    fn widen(&mut self, node: &mut Attack) {
        let tried: CellSet = node.edges.iter().filter_map(|edge| edge.cell).collect();
        self.add_attacks(node, node.untried | tried);
    }

    /// Adds the cheapest untried ones of `cells`, and an edge for all that are left.
    fn add_attacks(&mut self, node: &mut Attack, cells: CellSet) {
        let board = &mut self.tactician.board;
        let mut guesses = self.guesser.attacks(board, &cells, self.by);
        guesses.retain(|guess| node.untried.contains(guess.cell));
        let count = FIRST_ATTACKS.max(node.edges.len());
        let mut rest = 0.0;
        if guesses.len() > count {
            rest = guesses
                .select_nth_unstable_by(count, |a, b| a.cost.total_cmp(&b.cost))
                .1
                .cost;
            guesses.truncate(count);
        }
        for guess in guesses {
            node.untried.toggle(guess.cell);
            if !board.is_forbidden(guess.cell) {
                node.edges.push(guess.into());
            }
        }
        if !node.untried.is_empty() {
            node.edges.push(Edge::new(None, rest));
        }
    }

    /// As [`Self::attack`], for the position after `attack`, which last cost `known`.
    fn defend(&mut self, attack: Cell, known: f32, limit: f32) -> Status {
        let key = self.key();
        let mut node = match self.graph.defences.remove(&key) {
            None => self.open_defence(GLANCE),
            Some(Defence::Unclear(effort)) => self.open_defence(effort.saturating_mul(8)),
            Some(node) => node,
        };
        let status = loop {
            node = match &mut node {
                Defence::Refuted => break Status::Refuted,
                Defence::Unclear(_) => break Status::Open(8.0 * known + 1.0),
                Defence::Forced(edges, threat) => match self.answer(edges, limit) {
                    Some(Status::Refuted) => Defence::Refuted,
                    Some(open) => break open,
                    None => break Status::Proved(self.plan(attack, edges, *threat)),
                },
                Defence::Quiet(edges) => match self.answer(edges, limit / QUIET) {
                    Some(Status::Refuted) => Defence::Refuted,
                    Some(open) => break Status::Open((QUIET * open.cost()).max(known)),
                    None => self.sweep(edges),
                },
            }
        };
        self.graph.defences.insert(key, node);
        status
    }

    /// Works on the defences until one holds or they cost over `limit`. `None` if all have lost.
    fn answer(&mut self, edges: &mut Vec<Edge>, limit: f32) -> Option<Status> {
        // A pass that the rule does not have only stands in for other moves.
        let may_pass = self.tactician.board.may_pass;
        loop {
            edges.retain(|edge| edge.status != Status::Refuted || edge.cell.is_some() || may_pass);
            let costs = edges.iter().map(Edge::weighed);
            let (sum, most) = (costs.clone().sum::<f32>(), costs.fold(0.0, f32::max));
            let urge = |edge: &Edge| edge.weighed() / (1.0 + edge.work).powf(CURIOSITY);
            let open = edges.iter_mut().filter(|edge| edge.status.plan().is_none());
            let edge = open.max_by(|a, b| urge(a).total_cmp(&urge(b)))?;
            let Status::Open(cost) = edge.status else {
                return Some(Status::Refuted);
            };
            let total = most + SIDE_LINES * (sum - most);
            if total > limit || self.must_stop() {
                return Some(Status::Open(total.min(OUT_OF_REACH)));
            }
            let limit = (cost + (limit - total) / edge.weight).min(DEFENCE_SLACK * cost + 2.0);
            let defence = edge.cell;
            self.follow(edge, |this| {
                this.guesser.context.defence = defence;
                this.attack(limit)
            });
            if let Some(defence) = defence.filter(|_| edge.weighed() >= most && edge.weight == 1.0)
            {
                self.guesser.note_holder(defence);
            }
        }
    }

    fn plan(&mut self, attack: Cell, edges: &[Edge], threat: Option<PlanId>) -> PlanId {
        let Tactician { board, plans, .. } = &mut self.tactician;
        let kind = match threat.map(|threat| plans[threat].by) {
            None if board.has(!board.mover(), Threat::Five) => By::Fours,
            Some(By::Fours) => By::Threats,
            _ => By::Any,
        };
        let replies = edges
            .iter()
            .filter_map(|edge| edge.cell.zip(edge.status.plan()));
        plans.add(attack, kind, replies.collect(), threat)
    }

    fn open_defence(&mut self, effort: u64) -> Defence {
        self.opened += 1;
        let (board, defender) = (&self.tactician.board, self.tactician.board.mover());
        if board.has(defender, Threat::Five) {
            return Defence::Refuted;
        } else if board.has(!defender, Threat::Five) {
            return Defence::Forced(self.blocks(), None);
        }
        let threat = self.tactician.passing(|work| match work.fours(effort) {
            Fours::Win(plan) => Fours::Win(work.shorten(plan, SHORTENING).0),
            other => other,
        });
        match threat {
            Fours::Unknown if self.by == By::Threats => Defence::Unclear(effort),
            Fours::None if self.by == By::Threats => Defence::Refuted,
            _ if self.quick_fours().is_some() => Defence::Refuted,
            Fours::Win(threat) => {
                let cells = self.tactician.defences(threat);
                Defence::Forced(self.defences(cells), Some(threat))
            }
            _ => {
                let mut edges = self.defences(self.tactician.board.candidates());
                edges.truncate(FIRST_DEFENCES);
                let hardest = edges.first().map_or(0.0, |edge| edge.status.cost());
                edges.push(Edge::new(None, 1.0 + PASS * hardest));
                Defence::Quiet(edges)
            }
        }
    }

    /// The permitted ones of `cells`, or else any one move, so that the proof has a line to go on by.
    fn defences(&mut self, cells: CellSet) -> Vec<Edge> {
        let (empty, board) = (self.tactician.board.empty(), &mut self.tactician.board);
        let mut permitted = |cells: CellSet, most: usize| -> CellSet {
            let permitted = cells.iter().filter(|&cell| !board.is_forbidden(cell));
            permitted.take(most).collect()
        };
        let mut cells = permitted(cells, usize::MAX);
        if cells.is_empty() {
            cells = permitted(empty, 1);
        }
        let guesses = self.guesser.defences(&self.tactician.board, &cells);
        guesses.into_iter().map(Edge::from).collect()
    }

    /// The likeliest defences to a quiet move have lost. Finds all that spoil what it threatens.
    fn sweep(&mut self, lost: &[Edge]) -> Defence {
        let known = |cell: Option<Cell>| lost.iter().find(|edge| edge.cell == cell);
        let threat = known(None).and_then(|pass| pass.status.plan());
        let work = &mut self.tactician;
        // A threat with quiet moves of its own would take too long to replay, here and in a check.
        let replayable = threat.filter(|&plan| work.plans[plan].by <= By::Threats);
        let cells = work.board.empty().iter().filter(|&cell| {
            work.held.clear();
            work.board.is_forbidden(cell)
                || replayable.is_none_or(|plan| !work.outlasts(plan, cell))
        });
        let cells = cells.collect();
        let mut edges = self.defences(cells);
        for edge in &mut edges {
            edge.status = known(edge.cell).map_or(Status::Open(1.0), |lost| lost.status);
        }
        Defence::Forced(edges, threat)
    }
}
