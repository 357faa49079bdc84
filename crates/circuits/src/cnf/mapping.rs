//! Covering the gates with small functions that take few clauses (Eén, Mishchenko and Sörensson, 2007).

use super::truth::{self, Covers, MAX_VARIABLES, VARIABLES};
use crate::Signal;
use crate::netlist::Netlist;
use smallvec::SmallVec;

const CUTS_PER_NODE: usize = 4;
/// What a variable costs the solver, in clauses.
const VARIABLE_COST: f32 = 1.0;

/// A node as a function of earlier ones.
#[derive(Clone, Copy)]
pub struct Cut {
    /// Ascending.
    leaves: [u32; MAX_VARIABLES],
    len: u8,
    clauses: u8,
    pub truth: u64,
    /// Its cost, and its share of its leaves' costs.
    flow: f32,
}

type Cuts = SmallVec<[Cut; CUTS_PER_NODE + 1]>;

impl Cut {
    fn of_node(node: usize) -> Self {
        Self {
            leaves: [node as u32; MAX_VARIABLES],
            len: 1,
            clauses: 2,
            truth: VARIABLES[0],
            flow: 0.0,
        }
    }

    pub fn leaves(&self) -> &[u32] {
        &self.leaves[..self.len as usize]
    }

    /// None if that has too many leaves.
    fn and(&self, other: &Self) -> Option<Self> {
        let mut cut = *self;
        let mut len = 0;
        let mut left = self.leaves();
        let mut right = other.leaves();
        while let Some(&least) = left.first().into_iter().chain(right.first()).min() {
            *cut.leaves.get_mut(len)? = least;
            len += 1;
            left = left.strip_prefix(&[least]).unwrap_or(left);
            right = right.strip_prefix(&[least]).unwrap_or(right);
        }
        cut.truth = self.truth_over(&cut.leaves[..len]) & other.truth_over(&cut.leaves[..len]);
        cut.len = truth::shrink(&mut cut.truth, &mut cut.leaves[..len]) as u8;
        Some(cut)
    }

    fn truth_over(&self, more_leaves: &[u32]) -> u64 {
        let mut truth = self.truth;
        let mut place = more_leaves.len();
        for (variable, leaf) in self.leaves().iter().enumerate().rev() {
            place -= 1;
            while more_leaves[place] != *leaf {
                place -= 1;
            }
            truth = truth::rename(truth, variable, place);
        }
        truth
    }
}

pub struct Mapping<'a> {
    netlist: &'a Netlist,
    /// By node, the best first. None for a leaf.
    cuts: Vec<Cuts>,
    /// By node: how many cuts are expected to read it.
    readers: Vec<f32>,
    /// By node: the flow of its best cut, for each reader.
    shares: Vec<f32>,
}

impl<'a> Mapping<'a> {
    pub fn new(netlist: &'a Netlist, covers: &mut Covers) -> Self {
        let mut mapping = Self {
            netlist,
            cuts: vec![Cuts::new(); netlist.len()],
            readers: vec![0.0; netlist.len()],
            shares: vec![0.0; netlist.len()],
        };
        for signal in netlist
            .gates
            .iter()
            .flatten()
            .copied()
            .chain(netlist.roots())
        {
            mapping.readers[signal.node()] += 1.0;
        }
        for (node, &operands) in (netlist.first_gate()..).zip(&netlist.gates) {
            mapping.enumerate(node, operands, covers);
            mapping.rank(node);
        }
        for _ in 0..2 {
            let counts = mapping.count_readers();
            for (node, &count) in counts.iter().enumerate().skip(netlist.first_gate()) {
                mapping.readers[node] = (mapping.readers[node] + 2.0 * count as f32) / 3.0;
                mapping.rank(node);
            }
        }
        mapping
    }

    pub fn best(&self, node: usize) -> &Cut {
        &self.cuts[node][0]
    }

    /// By node: how many roots and needed cuts read it.
    pub fn count_readers(&self) -> Vec<u32> {
        let mut counts = vec![0; self.netlist.len()];
        for root in self.netlist.roots() {
            counts[root.node()] += 1;
        }
        for node in (self.netlist.first_gate()..self.netlist.len()).rev() {
            if counts[node] > 0 {
                for &leaf in self.best(node).leaves() {
                    counts[leaf as usize] += 1;
                }
            }
        }
        counts
    }

    fn flow(&self, cut: &Cut) -> f32 {
        let own = if cut.len < 2 {
            0.0
        } else {
            f32::from(cut.clauses) + VARIABLE_COST
        };
        let leaves = cut.leaves().iter();
        own + leaves.map(|&leaf| self.shares[leaf as usize]).sum::<f32>()
    }

    fn cuts_of(&self, signal: Signal) -> Cuts {
        let mut cuts = Cuts::from_slice(&self.cuts[signal.node()]);
        cuts.push(Cut::of_node(signal.node()));
        if signal.is_negated() {
            for cut in &mut cuts {
                cut.truth = !cut.truth;
            }
        }
        cuts
    }

    fn enumerate(&mut self, node: usize, [left, right]: [Signal; 2], covers: &mut Covers) {
        let mut best = Cuts::new();
        let others = self.cuts_of(right);
        for first in &self.cuts_of(left) {
            for mut cut in others.iter().filter_map(|second| first.and(second)) {
                if best.iter().any(|kept| kept.leaves() == cut.leaves()) {
                    continue;
                }
                cut.clauses = covers.of(cut.truth).len() as u8;
                cut.flow = self.flow(&cut);
                let place =
                    best.partition_point(|kept| (kept.flow, kept.len) <= (cut.flow, cut.len));
                best.insert(place, cut);
                best.truncate(CUTS_PER_NODE);
            }
        }
        self.cuts[node] = best;
    }

    fn rank(&mut self, node: usize) {
        for place in 0..self.cuts[node].len() {
            self.cuts[node][place].flow = self.flow(&self.cuts[node][place]);
        }
        self.cuts[node].sort_by(|a, b| a.flow.total_cmp(&b.flow));
        self.shares[node] = self.best(node).flow / self.readers[node].max(1.0);
    }
}
