//! What the network reads off a line's code: its row, its class, and its links.

use super::super::pattern::{CLOSED, CODES, Code, PATTERNS, all_codes, slot};
use super::super::threat::Tables;
use super::parameters::{LINK_REACH, ROWS};
use crate::rules::Side;
use crate::rules::luffar::Rule;
use std::sync::LazyLock;

/// Maps line codes to rows of the parameters' `by_row`.
pub(crate) struct Rows {
    of_code: Box<[u16; CODES]>,
    /// A code for each row.
    codes: Vec<Code>,
}

pub(crate) static ROW_MAP: LazyLock<Rows> = LazyLock::new(|| {
    let mut rows = Rows {
        of_code: bytemuck::zeroed_box(),
        codes: vec![0x0101],
    };
    for code in all_codes() {
        let mut halves = code.to_le_bytes().map(|half| half & !CLOSED);
        halves.sort_unstable();
        let plain = Code::from_le_bytes(halves);
        if code == plain && !halves.iter().all(|half| half.is_power_of_two()) {
            rows.of_code[slot(code)] = rows.codes.len() as u16;
            rows.codes.push(code);
        }
        // Codes come in an order that puts the plain form before its variants.
        rows.of_code[slot(code)] = rows.of_code[slot(plain)];
    }
    assert_eq!(rows.codes.len(), ROWS);
    rows
});

impl Rows {
    #[inline(always)]
    pub fn row(&self, code: Code) -> usize {
        self.of_code[slot(code)].into()
    }

    /// Each row's class.
    pub fn patterns(&self, rule: Rule, side: Side) -> Vec<usize> {
        let tables = Tables::get(rule, side);
        Vec::from_iter(self.codes.iter().map(|&code| class(tables, code)))
    }
}

/// The network does not tell a stone from the edge, so caro's classes are those of closed lines.
fn class(tables: &Tables, plain: Code) -> usize {
    let close = |half: u8| match half < CLOSED / 2 {
        true => half | tables.closed,
        false => half,
    };
    tables.pattern(Code::from_le_bytes(plain.to_le_bytes().map(close))) as usize
}

/// The class of a link to a cell that is occupied, or that the colour does not see.
pub(crate) const NO_LINK: usize = PATTERNS;
/// A cell's links along one line: behind it and then ahead, the nearest first.
pub(crate) const LINKS: usize = 2 * LINK_REACH;
const PLAIN: Code = Code::from_le_bytes([CLOSED - 1; 2]);

/// The bit of a line's code that stands for the far cell of a link.
#[inline(always)]
pub(crate) fn bit_of_link(link: usize) -> usize {
    link / LINK_REACH * 8 + link % LINK_REACH
}

/// The classes of one line's links, four bits each. A *link* joins two empty cells on a line, and
/// its class is what one colour would make with a stone on each.
#[derive(Clone, Copy)]
pub(crate) struct Links(u32);

impl Links {
    #[inline(always)]
    pub fn class(self, link: usize) -> usize {
        (self.0 >> (4 * link) & 15) as usize
    }
}

/// The [`Links`] of every code, for one colour under one rule.
pub(crate) struct LinkMap(Box<[u32; PLAIN as usize + 1]>);

impl LinkMap {
    pub fn new(rule: Rule, side: Side) -> LinkMap {
        let (tables, mut map) = (Tables::get(rule, side), LinkMap(bytemuck::zeroed_box()));
        for code in all_codes().filter(|code| code & !PLAIN == 0) {
            for link in 0..LINKS {
                let beyond = code.to_le_bytes()[link / LINK_REACH] >> (link % LINK_REACH);
                let class = match beyond > 1 && beyond & 1 == 0 {
                    true => class(tables, code | 1 << bit_of_link(link)),
                    false => NO_LINK,
                };
                map.0[usize::from(code)] |= (class as u32) << (4 * link);
            }
        }
        map
    }

    #[inline(always)]
    pub fn links(&self, code: Code) -> Links {
        Links(self.0[usize::from(code & PLAIN)])
    }
}
