//! The stones on a board, and the rows that they form.

use super::{Point, Rule};
use crate::rules::Side;

/// What lies on a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A player's stone.
    Stone(Side),
    /// A stone of a finished five in the continuous game. It acts like the edge.
    Dead,
}

pub(super) type Direction = (i32, i32);

pub(super) const DIRECTIONS: [Direction; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Grid {
    pub width: u8,
    pub height: u8,
    cells: Vec<Cell>,
}

/// An unbroken row through a point, as steps from that point.
pub(super) struct Row {
    pub first: i32,
    pub last: i32,
}

impl Row {
    pub fn len(&self) -> usize {
        (self.last - self.first + 1) as usize
    }
}

impl Grid {
    pub fn new(width: u8, height: u8) -> Self {
        let cells = vec![Cell::Empty; usize::from(width) * usize::from(height)];
        Grid {
            width,
            height,
            cells,
        }
    }

    fn index(&self, at: Point) -> usize {
        usize::from(at.y) * usize::from(self.width) + usize::from(at.x)
    }

    pub fn get(&self, at: Point) -> Option<Cell> {
        (at.x < self.width && at.y < self.height).then(|| self.cells[self.index(at)])
    }

    pub fn set(&mut self, at: Point, cell: Cell) {
        let index = self.index(at);
        self.cells[index] = cell;
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
    }

    /// The point `steps` away, if it is on the board.
    pub fn step(&self, from: Point, (dx, dy): Direction, steps: i32) -> Option<Point> {
        let x = u8::try_from(i32::from(from.x) + dx * steps).ok()?;
        let y = u8::try_from(i32::from(from.y) + dy * steps).ok()?;
        (x < self.width && y < self.height).then_some(Point::new(x, y))
    }

    pub fn holds(&self, from: Point, direction: Direction, steps: i32, cell: Cell) -> bool {
        let at = self.step(from, direction, steps);
        at.and_then(|at| self.get(at)) == Some(cell)
    }

    /// The row that `side` has through `at`, counting `at` as its stone.
    pub fn row(&self, at: Point, direction: Direction, side: Side) -> Row {
        let own = |steps: &i32| self.holds(at, direction, *steps, Cell::Stone(side));
        Row {
            first: (1..).map(|n| -n).take_while(own).last().unwrap_or(0),
            last: (1..).take_while(own).last().unwrap_or(0),
        }
    }

    /// The winning line that a stone of `side` on `at` is part of.
    pub fn winning_line(&self, rule: Rule, at: Point, side: Side) -> Option<Vec<Point>> {
        DIRECTIONS.into_iter().find_map(|direction| {
            let row = self.row(at, direction, side);
            let enemy = |steps| self.holds(at, direction, steps, Cell::Stone(!side));
            let closed = enemy(row.first - 1) && enemy(row.last + 1);
            let points = (row.first..=row.last).filter_map(|n| self.step(at, direction, n));
            rule.row_wins(side, row.len(), closed)
                .then(|| points.collect())
        })
    }
}
