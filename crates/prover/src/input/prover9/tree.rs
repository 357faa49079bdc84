//! Terms, formulas and commands as they were written.

use mep_kernel::logic::Keyword;
use smallvec::SmallVec;
use std::ops::Range;

pub const CONS: &str = "$cons";
pub const NIL: &str = "$nil";

#[derive(Clone, Copy)]
pub struct NodeId(usize);

pub struct Node<'a> {
    /// A quoted name has its quotes, since `"a"` is not `a`.
    pub name: &'a str,
    /// What the name meant where it was read.
    pub keyword: Option<Keyword>,
    pub args: SmallVec<[NodeId; 2]>,
    /// That of the name.
    pub span: Range<usize>,
}

impl<'a> Node<'a> {
    pub fn is(&self, keyword: Keyword) -> bool {
        self.keyword == Some(keyword) && self.args.len() == super::operators::arity(keyword)
    }

    pub fn unquoted(&self) -> &'a str {
        self.name.trim_matches('"')
    }
}

#[derive(Default)]
pub struct Tree<'a>(Vec<Node<'a>>);

impl<'a> Tree<'a> {
    pub fn add(&mut self, node: Node<'a>) -> NodeId {
        self.0.push(node);
        NodeId(self.0.len() - 1)
    }

    /// None unless the node is a list that ends in `[]`.
    pub fn elements(&self, mut list: NodeId) -> Option<Vec<NodeId>> {
        let mut elements = Vec::new();
        loop {
            match (self[list].name, &self[list].args[..]) {
                (NIL, []) => return Some(elements),
                (CONS, &[first, rest]) => {
                    elements.push(first);
                    list = rest;
                }
                _ => return None,
            }
        }
    }

    /// The operands of a chain such as `a & b & c`, from left to right.
    pub fn chain(&self, root: NodeId, keyword: Keyword) -> Vec<NodeId> {
        let mut operands = Vec::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if self[id].is(keyword) {
                pending.extend(self[id].args.iter().rev());
            } else {
                operands.push(id);
            }
        }
        operands
    }
}

impl<'a> std::ops::Index<NodeId> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.0[id.0]
    }
}
