//! From a formula with no temporal operator to an automaton, by Büchi's construction.
//!
//! Each free variable has a track of bits. A position is the first set bit of its track, and its
//! quantifier asks for exactly one. So an automaton's verdict on a track with none does not matter.

use super::encoding::{Bdd, Encoding};
use super::symbolic::Status::{Decided, Open};
use super::symbolic::{Dfa, Operations, Status, complement};
use crate::logic::formula::{Formula, Formulas, Mode, Node, Variable};
use crate::meter::{Halt, Meter};
use oxidd::BooleanFunction;

pub struct Compiler<'a> {
    formulas: &'a Formulas,
    encoding: &'a Encoding,
    operations: Operations<'a>,
    known: hashbrown::HashMap<Formula, Dfa>,
}

impl<'a> Compiler<'a> {
    pub fn new(formulas: &'a Formulas, encoding: &'a Encoding, meter: &'a Meter<'a>) -> Self {
        Self {
            formulas,
            encoding,
            operations: Operations {
                universe: encoding.everything.clone(),
                meter,
            },
            known: hashbrown::HashMap::new(),
        }
    }

    /// From now on only these current letters matter, which makes the automata smaller.
    pub fn restrict(&mut self, letters: Bdd) {
        self.operations.universe = letters;
    }

    pub fn compile(&mut self, formula: Formula) -> Result<Dfa, Halt> {
        if let Some(known) = self.known.get(&formula) {
            return Ok(known.clone());
        }
        let automaton = mep_base::deep(|| self.construct(self.formulas[formula]))?;
        self.known.insert(formula, automaton.clone());
        Ok(automaton)
    }

    fn construct(&mut self, node: Node) -> Result<Dfa, Halt> {
        let encoding = self.encoding;
        match node {
            Node::Constant(truth) => self.reader([], Decided(truth), |_, []| Decided(truth)),
            Node::Value(cell, value) => self.holds_at(
                cell.position,
                encoding.value(cell.array, cell.is_next, value),
            ),
            Node::Member(position, set) => self.holds_at(position, encoding.track(set)),
            Node::Less(left, right) => self.less(left, right),
            Node::Offset(left, right, offset) => self.offset(left, right, offset),
            Node::At(position, number) => {
                self.reader([encoding.track(position)], Open(0), |index, [is_here]| {
                    if is_here || index == number {
                        Decided(is_here && index == number)
                    } else {
                        Open(index + 1)
                    }
                })
            }
            Node::Last(position) => self.once(position, true),
            Node::Guard(body) => {
                let body = self.compile(body)?;
                self.operations.project(&body, &encoding.cubes[1])
            }
            Node::Not(body) => Ok(complement(self.compile(body)?)),
            Node::Junction(mode, left, right) => {
                let (left, right) = (self.compile(left)?, self.compile(right)?);
                self.operations
                    .product(&left, &right, |a, b| mode.join(a, b))
            }
            Node::Iff(left, right) => {
                let (left, right) = (self.compile(left)?, self.compile(right)?);
                self.operations.product(&left, &right, |a, b| a == b)
            }
            Node::Quantified(Mode::Some, variable, body) => {
                let body = self.compile(body)?;
                self.exists(variable, body)
            }
            Node::Quantified(Mode::All, variable, body) => {
                let body = complement(self.compile(body)?);
                Ok(complement(self.exists(variable, body)?))
            }
            Node::Temporal(..) => unreachable!("temporal operators are gone"),
        }
    }

    fn exists(&self, variable: Variable, mut body: Dfa) -> Result<Dfa, Halt> {
        if !variable.is_set {
            let is_position = self.once(variable, false)?;
            body = self
                .operations
                .product(&body, &is_position, |a, b| a && b)?;
        }
        let track = self.encoding.track(variable);
        self.operations.project(&body, track)
    }

    /// An automaton that looks at these tests of each letter, and accepts only once it has decided to.
    fn reader<const N: usize>(
        &self,
        tests: [&Bdd; N],
        start: Status<u32>,
        next: impl Fn(u32, [bool; N]) -> Status<u32>,
    ) -> Result<Dfa, Halt> {
        self.operations.build(start, |&state, edges| {
            for case in 0..1 << N {
                let results: [bool; N] = std::array::from_fn(|test| case >> test & 1 == 1);
                let mut guard = self.operations.universe.clone();
                for (test, passes) in tests.iter().zip(results) {
                    guard = if passes {
                        test.and(&guard)?
                    } else {
                        test.imp_strict(&guard)?
                    };
                }
                edges.push((guard, next(state, results)));
            }
            Ok(false)
        })
    }

    fn holds_at(&self, position: Variable, test: &Bdd) -> Result<Dfa, Halt> {
        let track = self.encoding.track(position);
        self.reader([track, test], Open(0), |_, [is_here, passes]| {
            if is_here { Decided(passes) } else { Open(0) }
        })
    }

    fn less(&self, left: Variable, right: Variable) -> Result<Dfa, Halt> {
        let tracks = [left, right].map(|variable| self.encoding.track(variable));
        self.reader(tracks, Open(0), |_, tracks| match tracks {
            [false, false] => Open(0),
            [_, is_right] => Decided(!is_right),
        })
    }

    /// The state is the distance from `right`, once that has been met.
    fn offset(&self, left: Variable, right: Variable, offset: u32) -> Result<Dfa, Halt> {
        let tracks = [left, right].map(|variable| self.encoding.track(variable));
        self.reader(tracks, Open(0), |distance, [is_left, is_right]| {
            let is_counting = distance > 0 || is_right;
            let is_due = is_counting && distance == offset;
            if is_left || is_due {
                Decided(is_left && is_due)
            } else {
                Open(distance + u32::from(is_counting))
            }
        })
    }

    /// The track has exactly one set bit, and if `is_last` then at the end.
    fn once(&self, position: Variable, is_last: bool) -> Result<Dfa, Halt> {
        let is_here = self.encoding.track(position);
        self.operations.build(Open(false), |&is_met, edges| {
            let on_set = if is_met { Decided(false) } else { Open(true) };
            let on_clear = if is_met && is_last {
                Decided(false)
            } else {
                Open(is_met)
            };
            edges.extend([(is_here.clone(), on_set), (is_here.not()?, on_clear)]);
            Ok(is_met)
        })
    }
}
