//! One search thread's state, and its face to the deepening driver.

use super::board::{Board, MAX_EVALUATED};
use super::cells::{CELLS, Cell, CellSet};
use super::correction::Corrections;
use super::margins::{flattened, is_pruned, late_reduction};
use super::network::{Evaluation, Evaluator, Network, ScoredMove, Shortlist};
use super::order::{History, MoveList};
use super::params::{self, PLY};
use super::static_eval::StaticEval;
use super::threat::Threat;
use super::vcf::DeadEnds;
use super::window::{NodeType, Window};
use crate::engine::search::score::{INFINITE, PROVEN, loss_in, win_in};
use crate::engine::search::table::Table;
use crate::engine::search::{Meter, Searcher};
use crate::rules::luffar::{Point, Position};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The search stops here, well within what the network can follow.
pub(super) const MAX_PLY: usize = MAX_EVALUATED - 12;

/// What a thread keeps between searches, so that none of it is allocated during one.
pub(super) struct Workspace {
    pub board: Board,
    pub evaluator: Evaluator,
    pub history: History,
    pub corrections: Corrections,
    pub dead_ends: DeadEnds,
    /// The nodes that each first move has taken in this search.
    pub efforts: Box<[u64; CELLS]>,
    /// The moves to the node at which this search was cut off, if it was.
    pub unfinished: Vec<Cell>,
    /// Two for each ply, since a singular search runs at its node's own ply.
    pub lists: Vec<MoveList>,
    /// The principal variation from each ply, backwards.
    pub lines: Vec<Vec<Cell>>,
}

impl Workspace {
    pub fn new(position: &Position, network: Arc<Network>) -> Self {
        let board = Board::fitting(position);
        Workspace {
            evaluator: Evaluator::new(network, &board),
            board,
            history: History::default(),
            corrections: Corrections::default(),
            dead_ends: DeadEnds::default(),
            efforts: bytemuck::zeroed_box(),
            unfinished: Vec::with_capacity(MAX_EVALUATED),
            lists: vec![MoveList::default(); 2 * MAX_EVALUATED],
            lines: (0..MAX_EVALUATED)
                .map(|_| Vec::with_capacity(MAX_EVALUATED))
                .collect(),
        }
    }
}

pub(super) struct Worker<'a> {
    space: Workspace,
    pub table: &'a Table,
    /// The first moves that are not to be searched.
    excluded: CellSet,
    pub root: &'a Position,
}

impl Deref for Worker<'_> {
    type Target = Workspace;

    #[inline(always)]
    fn deref(&self) -> &Workspace {
        &self.space
    }
}

impl DerefMut for Worker<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Workspace {
        &mut self.space
    }
}

impl<'a> Worker<'a> {
    pub fn new(mut space: Workspace, table: &'a Table, root: &'a Position) -> Self {
        space.board.load(root);
        space.evaluator.reset(&space.board);
        space.efforts.fill(0);
        space.unfinished.clear();
        Worker {
            space,
            table,
            excluded: CellSet::default(),
            root,
        }
    }

    /// Keeps these first moves out of the last resorts.
    pub fn exclude(&mut self, moves: &[Point]) {
        let cells = self.board.geometry.cells();
        let is_excluded = |&cell: &Cell| moves.contains(&self.board.geometry.point(cell));
        self.excluded = cells.filter(is_excluded).collect();
    }

    /// The plies in which a move loses if it does not meet the present threat, if there is one.
    pub fn idle_loss(&self) -> Option<usize> {
        match self.board.has(!self.board.mover(), Threat::Five) {
            true => Some(2),
            false => self.board.choices().others_lose_in,
        }
    }

    pub fn into_workspace(self) -> Workspace {
        self.space
    }

    #[inline(always)]
    pub fn play(&mut self, cell: Cell) {
        self.table.prefetch(self.board.key_after(cell));
        self.board.play(cell);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.space.board.undo();
        self.space.evaluator.rewind(&self.space.board);
    }

    #[inline(always)]
    pub fn evaluate(&mut self) -> StaticEval {
        let Evaluation { value, uncertainty } = self.space.evaluator.evaluate(&self.space.board);
        StaticEval::new(flattened(value), uncertainty)
    }

    #[inline(always)]
    pub fn fill_list(
        &mut self,
        list: usize,
        cells: &CellSet,
        threatened: bool,
        shortlist: Shortlist,
    ) {
        let space = &mut self.space;
        space.lists[list].fill(
            &space.board,
            &mut space.evaluator,
            &mut space.history,
            cells,
            threatened,
            shortlist,
        );
    }

    #[inline(always)]
    pub fn next_move(&mut self, list: usize) -> Option<ScoredMove> {
        self.space.lists[list].next_best(self.space.board.simd)
    }

    /// Takes note that `best` cut off, after the others of `tried` had failed to.
    #[inline(always)]
    pub fn update_history(&mut self, best: Cell, tried: &[Cell], depth: i32) {
        let space = &mut self.space;
        space.history.record(&space.board, best, tried, depth);
    }

    #[cold]
    pub fn note_unfinished(&mut self) {
        let space = &mut self.space;
        if space.unfinished.is_empty() {
            let frames = &space.board.frames[1..=space.board.height];
            let moves = frames.iter().filter_map(|frame| frame.recent[0]);
            space.unfinished.extend(moves);
        }
    }

    /// Makes this ply's best line `cell` and then the next ply's.
    pub fn extend_line(&mut self, cell: Cell) {
        let ply = self.board.height;
        self.lines.swap(ply, ply + 1);
        self.lines[ply].push(cell);
    }

    /// The first moves, likeliest first: a five, else the blocks of a four, else all near ones.
    /// A foul is offered only when no permitted point is left.
    pub fn root_moves(&mut self, excluded: &[Point]) -> Vec<Point> {
        let board = &mut self.space.board;
        let mover = board.mover();
        let geometry = board.geometry.clone();
        let permitted: CellSet = board
            .empty()
            .iter()
            .filter(|&cell| !board.is_forbidden(cell))
            .collect();
        let playable = if permitted.is_empty() {
            board.empty()
        } else {
            permitted
        };
        let allowed: CellSet = playable
            .iter()
            .filter(|&cell| !excluded.contains(&geometry.point(cell)))
            .collect();
        let none = CellSet::default();
        let forced = board.has(!mover, Threat::Five);
        let choices = board.choices();
        let centre = geometry.cell(Point::new(
            geometry.width as u8 / 2,
            geometry.height as u8 / 2,
        ));
        let untouched = board.empty() == geometry.cells().collect();
        let preferences = [
            *board.cells(mover, Threat::Five),
            if forced { board.blocks() } else { none },
            *board.cells(!mover, Threat::Five),
            if untouched {
                CellSet::from_iter([centre])
            } else {
                none
            },
            choices.cells | board.candidates(),
            allowed,
        ];
        let mut usable = preferences.into_iter().map(|cells| cells & allowed);
        let cells = usable.find(|cells| !cells.is_empty()).unwrap_or_default();
        self.fill_list(0, &cells, choices.others_lose_in.is_some(), Shortlist::FULL);
        let mut moves: Vec<Cell> = std::iter::from_fn(|| self.next_move(0))
            .map(|m| m.cell())
            .collect();
        // With no time to search, the first move is played: let it win or defend if one does.
        let wins = |cell: Cell| self.board.threat(mover, cell) >= Threat::WinningFour;
        moves.sort_by_key(|&cell| (!wins(cell), !choices.cells.contains(cell)));
        moves.into_iter().map(|cell| geometry.point(cell)).collect()
    }
}

impl Searcher for Worker<'_> {
    type Move = Point;
    const MAX_DEPTH: u32 = 90;
    const ASPIRATION: i32 = 33;

    fn estimate(&mut self) -> i32 {
        self.evaluate().value()
    }

    fn moves_to_go(&self) -> u32 {
        let stones = self.board.geometry.cells().count() - self.board.empty().iter().count();
        (params::moves_to_go() + stones as i32 / params::stones_per_move_to_go().max(1)) as u32
    }

    fn search_move(
        &mut self,
        meter: &mut Meter,
        first: Point,
        searched: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let cell = self.board.geometry.cell(first);
        self.lines[1].clear();
        if self.board.threat(self.board.mover(), cell) == Threat::Five {
            return win_in(1);
        }
        if self.board.is_forbidden(cell) {
            return loss_in(1);
        }
        let depth = depth as i32 * PLY;
        let counted = searched * params::root_move_share() as usize / 64;
        if alpha > -PROVEN && is_pruned(depth, counted, 0) {
            return alpha;
        }
        let before = meter.nodes();
        let reduction = (searched > 0).then(|| late_reduction(depth, searched));
        let score = self.search_child(
            meter,
            cell,
            depth - PLY,
            reduction,
            Window { alpha, beta },
            NodeType::Pv,
        );
        self.efforts[cell.index()] += meter.nodes() - before;
        score
    }

    fn append_continuation(&self, line: &mut Vec<Point>) {
        line.extend(
            self.lines[1]
                .iter()
                .rev()
                .map(|&cell| self.board.geometry.point(cell)),
        );
    }

    fn prove(&mut self, meter: &mut Meter, nodes: u64) -> Option<(Point, i32)> {
        self.borrow_proof(meter, nodes)
    }

    fn last_resorts(&mut self, listed: &[Point]) -> Vec<Point> {
        if self.idle_loss().is_some() {
            return Vec::new();
        }
        let geometry = self.board.geometry.clone();
        let open = self.board.empty() - self.excluded;
        let permitted = open.iter().filter(|&cell| !self.board.is_forbidden(cell));
        let points = permitted.map(|cell| geometry.point(cell));
        points.filter(|at| !listed.contains(at)).collect()
    }

    fn search_unlisted(&mut self, meter: &mut Meter, depth: u32) -> i32 {
        let everything = Window {
            alpha: -INFINITE,
            beta: INFINITE,
        };
        match self.idle_loss() {
            // A second pass would draw.
            _ if self.root.just_passed() => 0,
            Some(plies) => loss_in(plies),
            None => self.pass(meter, depth as i32 * PLY, everything, NodeType::Pv),
        }
    }
}
