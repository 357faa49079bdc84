//! States as trees of shared parts (Laarman, van de Pol and Weber, 2011). The root of a tree is one word.
//!
//! A store starts with each state as one leaf, which is the fastest, and is compressed when it has grown large.

use super::OutOfMemory;
use super::table::{Cursor, Id, Table};
use fixedbitset::FixedBitSet;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

const WORD: usize = size_of::<u64>();
/// So many states are moved at once, and so many tell where to cut.
const BATCH: usize = 1 << 10;
const SAMPLE: usize = 1 << 12;

enum Shape {
    /// These bytes of a state.
    Leaf(Range<usize>),
    /// The numbers of its parts in these two nodes.
    Pair(usize, usize),
}

struct Node {
    shape: Shape,
    table: Table,
}

/// Each node comes before its parts.
pub struct Tree {
    nodes: Vec<Node>,
    width: usize,
}

/// What one thread needs in order to add states.
#[derive(Default)]
pub struct Workspace {
    /// For each node: its cursor, and the numbers of the last states' parts.
    pub nodes: Vec<(Cursor, Vec<Id>)>,
    records: Vec<u8>,
}

impl Tree {
    pub fn new(width: usize) -> Result<Self, OutOfMemory> {
        let root = Node {
            shape: Shape::Leaf(0..width),
            table: Table::new(width / WORD)?,
        };
        Ok(Self {
            nodes: vec![root],
            width,
        })
    }

    /// Gives the node whose table is full, if one is.
    pub fn add_all(&self, states: &[u8], workspace: &mut Workspace) -> Result<(), usize> {
        let Workspace { nodes, records } = workspace;
        nodes.resize_with(self.nodes.len(), Default::default);
        for (at, Node { shape, table }) in self.nodes.iter().enumerate().rev() {
            records.clear();
            let records = match shape {
                Shape::Leaf(_) if at == 0 => states,
                Shape::Leaf(bytes) => {
                    records.resize(states.len() / self.width * table.record_bytes(), 0);
                    let rooms = records.chunks_exact_mut(table.record_bytes());
                    for (room, state) in rooms.zip(states.chunks_exact(self.width)) {
                        room[..bytes.len()].copy_from_slice(&state[bytes.clone()]);
                    }
                    &records[..]
                }
                Shape::Pair(left, right) => {
                    let pairs = nodes[*left].1.iter().zip(&nodes[*right].1);
                    records.resize(pairs.len() * WORD, 0);
                    for (room, (&left, &right)) in records.as_chunks_mut().0.iter_mut().zip(pairs) {
                        *room = (u64::from(right) << 32 | u64::from(left)).to_le_bytes();
                    }
                    &records[..]
                }
            };
            let (cursor, ids) = &mut nodes[at];
            table.add_all(records, cursor, ids).map_err(|_| at)?;
            if at > 0 {
                cursor.given.clear();
            }
        }
        Ok(())
    }

    /// `state` has a spare word at its end.
    #[inline]
    pub fn read(&self, node: usize, id: Id, state: &mut [u8]) {
        let Node { shape, table } = &self.nodes[node];
        let record = table.record(id);
        match shape {
            // The zeros after a leaf's bytes are overwritten by the next leaf.
            Shape::Leaf(bytes) => {
                for (room, word) in state[bytes.start..]
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(record)
                {
                    *room = word.load(Relaxed).to_le_bytes();
                }
            }
            Shape::Pair(left, right) => {
                let pair = record[0].load(Relaxed);
                self.read(*left, pair as Id, state);
                self.read(*right, (pair >> 32) as Id, state);
            }
        }
    }

    /// Makes room in a node's table. Whole states may take `plain_bytes`, and are then compressed.
    pub fn grow(&mut self, node: usize, plain_bytes: u64) -> Result<(), OutOfMemory> {
        let is_plain = self.nodes.len() == 1;
        if is_plain
            && self.width > WORD
            && self.nodes[0].table.taken() * self.width as u64 > plain_bytes
        {
            *self = self.compressed()?;
        }
        self.nodes[node].table.grow()
    }

    /// Each state keeps its number.
    fn compressed(&self) -> Result<Self, OutOfMemory> {
        let old = &self.nodes[0].table;
        let mut ids = FixedBitSet::with_capacity(old.taken() as usize);
        ids.extend(old.ids().map(|id| id as usize));
        let mut tree = Self {
            nodes: Vec::new(),
            width: self.width,
        };
        // Each node costs a probe, so there are two leaves up to 95 bytes, four up to 383, and so on.
        let depth = (self.width / 6).ilog2().clamp(2, 8) / 2;
        tree.add_node(0..self.width, depth, &self.variety())?;
        tree.nodes[0].table = old.successor(1)?;

        let mut workspace = Workspace::default();
        workspace.nodes.resize_with(1, Default::default);
        let mut states = Vec::new();
        let mut ids = ids.ones().map(|id| id as Id).peekable();
        while let Some(first) = ids.next() {
            let mut run = first..first + 1;
            while run.len() < BATCH && ids.next_if_eq(&run.end).is_some() {
                run.end += 1;
            }
            states.resize(run.len() * self.width, 0);
            for (id, state) in run.clone().zip(states.chunks_exact_mut(self.width)) {
                self.read(0, id, state);
            }
            workspace.nodes[0].0.free = run;
            while let Err(node) = tree.add_all(&states, &mut workspace) {
                tree.nodes[node].table.grow()?;
            }
        }
        Ok(tree)
    }

    /// About how many bits of information each byte of a state has.
    fn variety(&self) -> Vec<f64> {
        let mut counts = vec![[0_u16; 256]; self.width];
        let mut state = vec![0; self.width];
        for id in self.nodes[0].table.ids().take(SAMPLE) {
            self.read(0, id, &mut state);
            for (counts, &byte) in counts.iter_mut().zip(&state) {
                counts[byte as usize] += 1;
            }
        }
        let entropy = |counts: &[u16; 256]| {
            let total: f64 = counts.iter().map(|&count| f64::from(count)).sum();
            let shares = counts
                .iter()
                .filter(|&&count| count > 0)
                .map(|&count| f64::from(count) / total);
            shares.map(|share| -share * share.log2()).sum::<f64>()
        };
        // A byte that has not varied yet may do so later.
        counts.iter().map(|counts| entropy(counts) + 0.1).collect()
    }

    /// Cuts the bytes where both sides vary as much.
    fn add_node(
        &mut self,
        bytes: Range<usize>,
        depth: u32,
        variety: &[f64],
    ) -> Result<usize, OutOfMemory> {
        let at = self.nodes.len();
        let is_leaf = depth == 0 || bytes.len() <= WORD;
        self.nodes.push(Node {
            table: Table::new(if is_leaf {
                bytes.len().div_ceil(WORD)
            } else {
                1
            })?,
            shape: Shape::Leaf(bytes.clone()),
        });
        if !is_leaf {
            let mut rest = variety[bytes.clone()].iter().sum::<f64>() / 2.0;
            let is_past_middle = |&byte: &usize| {
                rest -= variety[byte - 1];
                rest < variety[byte] / 2.0
            };
            let middle = (bytes.start + 1..bytes.end)
                .find(is_past_middle)
                .unwrap_or(bytes.end - 1);
            let left = self.add_node(bytes.start..middle, depth - 1, variety)?;
            let right = self.add_node(middle..bytes.end, depth - 1, variety)?;
            self.nodes[at].shape = Shape::Pair(left, right);
        }
        Ok(at)
    }
}
