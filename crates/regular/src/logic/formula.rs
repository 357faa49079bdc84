//! Formulas of LTL(MSO) with their macros expanded (Abdulla, Jonsson, Nilsson, d'Orso and Saxena, 2004).

use crate::IndexMap;

/// Each operator has a dual. `All` is that of `&`, `all1` and `alw`, and `Some` that of `|`, `ex1` and `ev`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    All,
    Some,
}

impl Mode {
    pub fn dual(self) -> Self {
        match self {
            Self::All => Self::Some,
            Self::Some => Self::All,
        }
    }

    pub fn join(self, left: bool, right: bool) -> bool {
        match self {
            Self::All => left && right,
            Self::Some => left || right,
        }
    }
}

/// A position or a set of positions. No quantifier binds the variable of one around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    number: u32,
    pub is_set: bool,
}

impl Variable {
    pub fn index(self) -> usize {
        self.number as usize
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    /// None for a Boolean array, whose values are 0 and 1.
    pub values: Option<Vec<String>>,
}

impl Array {
    pub fn size(&self) -> u32 {
        self.values.as_ref().map_or(2, |values| values.len() as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub array: usize,
    pub position: Variable,
    pub is_next: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(bool),
    Value(Cell, u32),
    /// The position is in the set.
    Member(Variable, Variable),
    Less(Variable, Variable),
    /// The first is the second plus the number.
    Offset(Variable, Variable, u32),
    At(Variable, u32),
    Last(Variable),
    /// Some next configuration makes it true. It is not temporal.
    Guard(Formula),
    Not(Formula),
    Junction(Mode, Formula, Formula),
    Iff(Formula, Formula),
    Quantified(Mode, Variable, Formula),
    /// With its first and last offset in the text.
    Temporal(Mode, Formula, (usize, usize)),
}

#[derive(Clone, Default)]
struct Features {
    /// In order.
    free: Vec<Variable>,
    is_temporal: bool,
    reads_arrays: bool,
    reads_next: bool,
}

/// A bank of formulas in which equal ones are stored once.
#[derive(Clone, Default)]
pub struct Formulas {
    nodes: IndexMap<Node, Features>,
    variable_count: u32,
    pub arrays: Vec<Array>,
}

impl std::ops::Index<Formula> for Formulas {
    type Output = Node;

    fn index(&self, formula: Formula) -> &Node {
        self.nodes.get_index(formula.0).expect("it is stored").0
    }
}

impl Formulas {
    pub fn new_variable(&mut self, is_set: bool) -> Variable {
        let number = self.variable_count;
        self.variable_count += 1;
        Variable { number, is_set }
    }

    pub fn variable_count(&self) -> usize {
        self.variable_count as usize
    }

    pub fn free(&self, formula: Formula) -> &[Variable] {
        &self.nodes[formula.0].free
    }

    pub fn is_temporal(&self, formula: Formula) -> bool {
        self.nodes[formula.0].is_temporal
    }

    /// Whether it speaks only of positions, so that it has the same value at all times.
    pub fn is_rigid(&self, formula: Formula) -> bool {
        !self.is_temporal(formula) && !self.nodes[formula.0].reads_arrays
    }

    pub fn reads_next(&self, formula: Formula) -> bool {
        self.nodes[formula.0].reads_next
    }

    pub fn add(&mut self, node: Node) -> Formula {
        let features = self.features(node);
        Formula(self.nodes.insert_full(node, features).0)
    }

    fn features(&self, node: Node) -> Features {
        let (parts, variables): (&[Formula], &[Variable]) = match node {
            Node::Constant(_) => (&[], &[]),
            Node::Value(Cell { position, .. }, _)
            | Node::At(position, _)
            | Node::Last(position) => (&[], &[position]),
            Node::Member(left, right) | Node::Less(left, right) | Node::Offset(left, right, _) => {
                (&[], &[left, right])
            }
            Node::Guard(body)
            | Node::Not(body)
            | Node::Quantified(_, _, body)
            | Node::Temporal(_, body, _) => (&[body], &[]),
            Node::Junction(_, left, right) | Node::Iff(left, right) => (&[left, right], &[]),
        };
        let mut features = Features::default();
        features.free.extend(variables);
        for part in parts {
            let own = &self.nodes[part.0];
            features.free.extend(&own.free);
            features.is_temporal |= own.is_temporal;
            features.reads_arrays |= own.reads_arrays;
            features.reads_next |= own.reads_next;
        }
        features.free.sort_unstable();
        features.free.dedup();
        match node {
            Node::Value(cell, _) => {
                features.reads_arrays = true;
                features.reads_next = cell.is_next;
            }
            Node::Guard(_) => features.reads_next = false,
            Node::Quantified(_, bound, _) => features.free.retain(|&free| free != bound),
            Node::Temporal(..) => features.is_temporal = true,
            _ => (),
        }
        features
    }

    pub fn not(&mut self, formula: Formula) -> Formula {
        self.add(Node::Not(formula))
    }

    pub fn and(&mut self, left: Formula, right: Formula) -> Formula {
        self.add(Node::Junction(Mode::All, left, right))
    }

    pub fn implies(&mut self, left: Formula, right: Formula) -> Formula {
        let left = self.not(left);
        self.add(Node::Junction(Mode::Some, left, right))
    }

    /// As a balanced tree.
    pub fn join_all(&mut self, mode: Mode, parts: &[Formula]) -> Formula {
        match parts {
            [] => self.add(Node::Constant(mode == Mode::All)),
            &[only] => only,
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                let left = self.join_all(mode, left);
                let right = self.join_all(mode, right);
                self.add(Node::Junction(mode, left, right))
            }
        }
    }

    pub fn for_all(&mut self, variable: Variable, body: Formula) -> Formula {
        self.add(Node::Quantified(Mode::All, variable, body))
    }

    pub fn exists(&mut self, variable: Variable, body: Formula) -> Formula {
        self.add(Node::Quantified(Mode::Some, variable, body))
    }

    /// A cell of a Boolean array.
    pub fn flag(&mut self, array: usize, position: Variable, is_next: bool) -> Formula {
        let cell = Cell {
            array,
            position,
            is_next,
        };
        self.add(Node::Value(cell, 1))
    }
}
