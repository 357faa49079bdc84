//! And-inverter graphs with structural hashing.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

/// A node of a [`Graph`], or its negation.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Signal(u32);

impl Signal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    #[inline]
    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    #[inline]
    pub fn of_node(node: usize) -> Self {
        Self(u32::try_from(2 * node).expect("a graph has under 2^31 nodes"))
    }

    #[inline]
    pub fn node(self) -> usize {
        self.index() / 2
    }

    /// For tables by signal: twice the node, and one more if it is negated.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn negate_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    #[inline]
    pub fn as_constant(self) -> Option<bool> {
        (self.node() == 0).then_some(self.is_negated())
    }

    /// What this becomes when each node is replaced by its entry in `images`.
    #[inline]
    pub fn image(self, images: &[Self]) -> Self {
        images[self.node()].negate_if(self.is_negated())
    }
}

impl std::ops::Not for Signal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Node {
    False,
    Input(u32),
    Latch(u32),
    And(Signal, Signal),
}

/// Functions of inputs and latches. Node 0 is false, a gate comes after its operands, and no node is there twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Vec<Node>", try_from = "Vec<Node>")]
pub struct Graph {
    nodes: Vec<Node>,
    known: HashMap<Node, Signal>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: vec![Node::False],
            known: HashMap::new(),
        }
    }
}

impl Graph {
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline]
    pub fn node(&self, signal: Signal) -> Node {
        self.nodes[signal.node()]
    }

    fn intern(&mut self, node: Node) -> Signal {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Signal::of_node(self.nodes.len() - 1)
        })
    }

    /// The input with this number from 0.
    pub fn input(&mut self, number: usize) -> Signal {
        self.intern(Node::Input(number as u32))
    }

    /// The present value of the latch with this number from 0.
    pub fn latch(&mut self, number: usize) -> Signal {
        self.intern(Node::Latch(number as u32))
    }

    pub fn and(&mut self, left: Signal, right: Signal) -> Signal {
        let low = left.min(right);
        let high = left.max(right);
        if low == Signal::FALSE || low == !high {
            Signal::FALSE
        } else if low == Signal::TRUE || low == high {
            high
        } else {
            self.intern(Node::And(low, high))
        }
    }

    pub fn or(&mut self, left: Signal, right: Signal) -> Signal {
        !self.and(!left, !right)
    }

    pub fn implies(&mut self, premise: Signal, conclusion: Signal) -> Signal {
        self.or(!premise, conclusion)
    }

    pub fn xor(&mut self, left: Signal, right: Signal) -> Signal {
        // All ways to write the xor of two nodes share their gates.
        let low = Signal::of_node(left.node().min(right.node()));
        let high = Signal::of_node(left.node().max(right.node()));
        self.ite(low, !high, high)
            .negate_if(left.is_negated() != right.is_negated())
    }

    pub fn iff(&mut self, left: Signal, right: Signal) -> Signal {
        !self.xor(left, right)
    }

    pub fn ite(&mut self, condition: Signal, then: Signal, otherwise: Signal) -> Signal {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Signal::TRUE, _) => self.or(condition, otherwise),
            (_, Signal::TRUE) => self.or(!condition, then),
            _ => {
                let first = self.and(condition, then);
                let second = self.and(!condition, otherwise);
                self.or(first, second)
            }
        }
    }

    pub fn all(&mut self, signals: impl IntoIterator<Item = Signal>) -> Signal {
        let signals = signals.into_iter();
        signals.fold(Signal::TRUE, |all, signal| self.and(all, signal))
    }

    pub fn any(&mut self, signals: impl IntoIterator<Item = Signal>) -> Signal {
        !self.all(signals.into_iter().map(|signal| !signal))
    }

    /// Adds a node of another graph, whose earlier nodes have these images here.
    pub fn copy(&mut self, node: Node, images: &[Signal]) -> Signal {
        match node {
            Node::False => Signal::FALSE,
            Node::Input(_) | Node::Latch(_) => self.intern(node),
            Node::And(left, right) => self.and(left.image(images), right.image(images)),
        }
    }

    /// Adds all nodes of another graph, and gives their images.
    pub fn import(&mut self, other: &Self) -> Vec<Signal> {
        let mut images = Vec::with_capacity(other.nodes.len());
        for &node in &other.nodes {
            images.push(self.copy(node, &images));
        }
        images
    }

    /// By node: whether one of these signals reads it within one step.
    pub fn support(&self, roots: impl IntoIterator<Item = Signal>) -> Vec<bool> {
        let mut is_read = vec![false; self.nodes.len()];
        for root in roots {
            is_read[root.node()] = true;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (true, Node::And(left, right)) = (is_read[index], node) {
                is_read[left.node()] = true;
                is_read[right.node()] = true;
            }
        }
        is_read
    }
}

impl From<Graph> for Vec<Node> {
    fn from(graph: Graph) -> Self {
        graph.nodes
    }
}

impl TryFrom<Vec<Node>> for Graph {
    type Error = String;

    fn try_from(nodes: Vec<Node>) -> Result<Self, String> {
        let mut graph = Self::default();
        let mut images = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            if matches!(node, Node::And(left, right) if left.max(right).node() >= index) {
                return Err(format!("gate {index} reads a later node"));
            }
            images.push(graph.copy(node, &images));
            if images[index] != Signal::of_node(index) {
                return Err(format!("node {index} is redundant"));
            }
        }
        Ok(graph)
    }
}
