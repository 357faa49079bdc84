//! Congruence closure (Nelson and Oppen, 1980) with a proof forest (Nieuwenhuis and Oliveras, 2005),
//! for the few terms of one step. It is flat, so a case gets a copy and nothing is undone.

use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use mep_kernel::logic::{Symbol, Term, Terms};
use smallvec::{SmallVec, smallvec};

/// Nobody would follow a longer chain.
const MAX_LINKS: usize = 150;

pub(super) type Node = usize;
pub(super) type Pairs = SmallVec<[[Node; 2]; 2]>;
/// Terms, each with the label of the equation that gives it from the one before.
pub(super) type Links = Vec<(Term, usize)>;

struct Vertex {
    term: Term,
    /// None for a variable.
    head: Option<Symbol>,
    args: SmallVec<[Node; 2]>,
    parents: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: HashMap<Term, Node>,
    vertices: Vec<Vertex>,
}

impl Graph {
    pub fn add(&mut self, terms: &Terms, term: Term) -> Node {
        if let Some(&node) = self.nodes.get(&term) {
            return node;
        }
        let head = (!term.is_variable()).then(|| terms.head(term));
        let parts = head.map_or(&[][..], |_| terms.args(term));
        let args: SmallVec<[Node; 2]> =
            deep(|| parts.iter().map(|&arg| self.add(terms, arg)).collect());
        let node = self.vertices.len();
        for &arg in &args {
            self.vertices[arg].parents.push(node);
        }
        self.vertices.push(Vertex {
            term,
            head,
            args,
            parents: Vec::new(),
        });
        self.nodes.insert(term, node);
        node
    }

    pub fn count(&self) -> usize {
        self.vertices.len()
    }

    pub fn sides(&self, atom: Node) -> Option<[Node; 2]> {
        let Vertex { head, args, .. } = &self.vertices[atom];
        head.is_some_and(Symbol::is_equality)
            .then(|| [args[0], args[1]])
    }
}

/// To an equal node, by the equation with this label, or else by congruence.
type Edge = (Node, Option<usize>);

#[derive(Clone)]
pub(super) struct Classes<'a> {
    pub graph: &'a Graph,
    class: Vec<Node>,
    /// The members of a class form a ring.
    next: Vec<Node>,
    forest: Vec<Option<Edge>>,
}

impl<'a> Classes<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            class: (0..graph.count()).collect(),
            next: (0..graph.count()).collect(),
            forest: vec![None; graph.count()],
        }
    }

    pub fn are_equal(&self, [one, other]: [Node; 2]) -> bool {
        self.class[one] == self.class[other]
    }

    /// The node itself comes first.
    pub fn members(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), move |&member| {
            Some(self.next[member]).filter(|&next| next != node)
        })
    }

    /// The arguments of two congruent applications, in pairs. Those of equations may pair crosswise.
    pub fn equal_arguments(&self, [one, other]: [Node; 2]) -> Option<Pairs> {
        let [one, other] = [one, other].map(|node| &self.graph.vertices[node]);
        let head = one.head.filter(|_| one.head == other.head)?;
        let mut pairs: Pairs = std::iter::zip(&one.args, &other.args)
            .map(|(&a, &b)| [a, b])
            .collect();
        let all_equal = |pairs: &Pairs| pairs.iter().all(|&pair| self.are_equal(pair));
        if head.is_equality() && !all_equal(&pairs) {
            pairs = smallvec![[one.args[0], other.args[1]], [one.args[1], other.args[0]]];
        }
        all_equal(&pairs).then_some(pairs)
    }

    /// Returns the work that it took.
    pub fn merge(&mut self, sides: [Node; 2], label: usize) -> usize {
        let mut work = 0;
        let mut pending = vec![(sides, Some(label))];
        while let Some(([one, other], label)) = pending.pop() {
            if self.are_equal([one, other]) {
                continue;
            }
            let [above_one, above_other] = [one, other].map(|node| self.parents(node));
            for member in Vec::from_iter(self.members(one)) {
                self.class[member] = self.class[other];
            }
            self.next.swap(one, other);
            self.link(one, (other, label));
            work += (above_one.len() + 4) * (above_other.len() + 4);
            for &first in &above_one {
                for pair in above_other.iter().map(|&second| [first, second]) {
                    if !self.are_equal(pair) && self.equal_arguments(pair).is_some() {
                        pending.push((pair, None));
                    }
                }
            }
        }
        work
    }

    fn parents(&self, node: Node) -> Vec<Node> {
        let members = self.members(node);
        members
            .flat_map(|member| &self.graph.vertices[member].parents)
            .copied()
            .collect()
    }

    /// Turns the edges round on the way to the node's root.
    fn link(&mut self, mut node: Node, mut edge: Edge) {
        while let Some((above, label)) = self.forest[node].replace(edge) {
            edge = (node, label);
            node = above;
        }
    }

    /// The edges from one node to an equal one.
    fn path(&self, ends: [Node; 2]) -> Vec<([Node; 2], Option<usize>)> {
        let [mut up, mut down] = ends.map(|mut node| {
            let mut edges = Vec::new();
            while let Some((above, label)) = self.forest[node] {
                edges.push(([node, above], label));
                node = above;
            }
            edges
        });
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        up.extend(
            down.into_iter()
                .rev()
                .map(|([below, above], label)| ([above, below], label)),
        );
        up
    }

    /// The labels of the equations that make these pairs equal.
    pub fn explain(&self, mut pending: Pairs) -> Vec<usize> {
        let mut labels = Vec::new();
        let mut seen = HashSet::new();
        while let Some(ends) = pending.pop() {
            for (pair, label) in self.path(ends) {
                match label {
                    Some(label) => labels.push(label),
                    None if seen.insert(pair) => {
                        pending.extend(self.equal_arguments(pair).unwrap_or_default())
                    }
                    None => (),
                }
            }
        }
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// Adds the rewrites from one term to an equal one. None if they are too many.
    pub fn rewrite(&self, terms: &mut Terms, ends: [Node; 2], links: &mut Links) -> Option<()> {
        for (pair, label) in self.path(ends) {
            match label {
                Some(label) => links.push((self.graph.vertices[pair[1]].term, label)),
                None => deep(|| self.rewrite_arguments(terms, pair, links))?,
            }
        }
        (links.len() <= MAX_LINKS).then_some(())
    }

    /// The same for congruent applications. Arguments that need the same equation next take it together.
    pub fn rewrite_arguments(
        &self,
        terms: &mut Terms,
        ends: [Node; 2],
        links: &mut Links,
    ) -> Option<()> {
        let start = self.graph.vertices[ends[0]].term;
        let mut rewrites = Vec::new();
        for pair in self.equal_arguments(ends)? {
            let mut own = Links::new();
            self.rewrite(terms, pair, &mut own)?;
            rewrites.push(own.into_iter().peekable());
        }
        let mut args = terms.copy_args(start);
        while let Some((_, label)) = rewrites.iter_mut().find_map(|rest| rest.peek().copied()) {
            for (arg, rest) in args.iter_mut().zip(&mut rewrites) {
                *arg = rest
                    .next_if(|link| link.1 == label)
                    .map_or(*arg, |link| link.0);
            }
            links.push((terms.apply(terms.head(start), &args), label));
        }
        (links.len() <= MAX_LINKS).then_some(())
    }
}
