//! Finite sets of words of one length, as acyclic automata that share their states.
//! Equal sets are the same node, and what is known of a suffix serves for all lengths.

use super::operations::with_key;
use crate::IndexSet;
use crate::automaton::{Letter, Nfa, State, Transducer};
use crate::meter::{Halt, Meter};
use hashbrown::HashMap;
use mep_base::deep;

/// The work of asking a cache, which is mostly a wait for memory.
const LOOKUP: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

/// In the order of the letters, each with the rests of the words that start with it.
pub type Children = Box<[(Letter, Node)]>;

impl Node {
    pub const EMPTY: Self = Self(0);
    /// The set of the empty word.
    pub const END: Self = Self(1);
    const FIRST_INNER: usize = 2;

    pub fn is_leaf(self) -> bool {
        self <= Self::END
    }

    fn end_if(accepts: bool) -> Self {
        if accepts { Self::END } else { Self::EMPTY }
    }
}

/// The caches make an operation that was cut short go on where it stopped.
/// They serve one transducer, and one automaton of initial words.
#[derive(Default)]
pub struct WordSets {
    nodes: IndexSet<Children>,
    unions: HashMap<(Node, Node), Node>,
    images: HashMap<(State, Node), Node>,
    slices: HashMap<(State, usize), Node>,
}

impl WordSets {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn children(&self, node: Node) -> &[(Letter, Node)] {
        match (node.0 as usize).checked_sub(Node::FIRST_INNER) {
            Some(index) => &self.nodes[index],
            None => &[],
        }
    }

    pub fn child(&self, node: Node, letter: Letter) -> Node {
        let found = with_key(self.children(node), letter, |child| child.0).first();
        found.map_or(Node::EMPTY, |child| child.1)
    }

    /// A letter may come several times, and in any order.
    pub fn node(&mut self, mut children: Vec<(Letter, Node)>, meter: &Meter) -> Result<Node, Halt> {
        meter.spend(4 * LOOKUP + 2 * children.len())?;
        children.retain(|child| child.1 != Node::EMPTY);
        children.sort();
        let mut joined: Vec<(Letter, Node)> = Vec::with_capacity(children.len());
        for (letter, rest) in children {
            match joined.last_mut() {
                Some(last) if last.0 == letter => last.1 = self.union(last.1, rest, meter)?,
                _ => joined.push((letter, rest)),
            }
        }
        if joined.is_empty() {
            return Ok(Node::EMPTY);
        }
        let index = self.nodes.insert_full(joined.into()).0;
        Ok(Node((index + Node::FIRST_INNER) as u32))
    }

    pub fn union(&mut self, left: Node, right: Node, meter: &Meter) -> Result<Node, Halt> {
        let key @ (least, greatest) = (left.min(right), left.max(right));
        if least == Node::EMPTY || least == greatest {
            return Ok(greatest);
        }
        meter.spend(LOOKUP)?;
        if let Some(&known) = self.unions.get(&key) {
            return Ok(known);
        }
        let children = [self.children(left), self.children(right)].concat();
        let union = deep(|| self.node(children, meter))?;
        self.unions.insert(key, union);
        Ok(union)
    }

    /// The words of this length that the automaton accepts.
    pub fn slice(&mut self, set: &Nfa, length: usize, meter: &Meter) -> Result<Node, Halt> {
        let mut all = Node::EMPTY;
        for &state in &set.initial {
            let words = self.slice_from(set, state, length, meter)?;
            all = self.union(all, words, meter)?;
        }
        Ok(all)
    }

    fn slice_from(
        &mut self,
        set: &Nfa,
        state: State,
        length: usize,
        meter: &Meter,
    ) -> Result<Node, Halt> {
        if length == 0 {
            return Ok(Node::end_if(set.is_accepting(state)));
        }
        if let Some(&known) = self.slices.get(&(state, length)) {
            return Ok(known);
        }
        let mut children = Vec::new();
        for &(letter, target) in set.edges_of(state) {
            children.push((
                letter,
                deep(|| self.slice_from(set, target, length - 1, meter))?,
            ));
        }
        let slice = self.node(children, meter)?;
        self.slices.insert((state, length), slice);
        Ok(slice)
    }

    pub fn image(&mut self, step: &Transducer, words: Node, meter: &Meter) -> Result<Node, Halt> {
        let mut all = Node::EMPTY;
        for &state in &step.initial {
            let image = self.image_from(step, state, words, meter)?;
            all = self.union(all, image, meter)?;
        }
        Ok(all)
    }

    /// The image under the transducer, started in this state.
    pub fn image_from(
        &mut self,
        step: &Transducer,
        state: State,
        words: Node,
        meter: &Meter,
    ) -> Result<Node, Halt> {
        if words.is_leaf() {
            return Ok(Node::end_if(words == Node::END && step.is_accepting(state)));
        }
        meter.spend(LOOKUP)?;
        if let Some(&known) = self.images.get(&(state, words)) {
            return Ok(known);
        }
        let image = deep(|| {
            let mut children = Vec::new();
            meter.spend(self.children(words).len())?;
            for index in 0..self.children(words).len() {
                let (letter, rest) = self.children(words)[index];
                for &((_, written), target) in step.reading(state, letter) {
                    children.push((written, self.image_from(step, target, rest, meter)?));
                }
            }
            self.node(children, meter)
        })?;
        self.images.insert((state, words), image);
        Ok(image)
    }

    pub fn automaton(&self, words: Node, meter: &Meter) -> Result<Nfa, Halt> {
        Nfa::explore([words], meter, |&node, edges| {
            edges.extend(self.children(node));
            Ok(node == Node::END)
        })
    }
}
