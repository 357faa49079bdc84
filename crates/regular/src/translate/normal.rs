//! A normal form in which negations are below all temporal operators, and these are as high as they can go.
//! `~alw all1 i F` becomes `ev ex1 i ~F`, whose temporal operator has no free variable.

use crate::logic::formula::{Formula, Formulas, Mode, Node, Variable};
use hashbrown::HashMap;
use mep_base::deep;

pub fn normal_form(formulas: &mut Formulas, formula: Formula) -> Formula {
    let mut normaliser = Normaliser {
        formulas,
        signed: HashMap::new(),
        quantified: HashMap::new(),
    };
    normaliser.signed(formula, true)
}

/// `<=>` shares its operands, so without the two tables the time would be exponential.
struct Normaliser<'a> {
    formulas: &'a mut Formulas,
    signed: HashMap<(Formula, bool), Formula>,
    quantified: HashMap<(Mode, Variable, Formula), Formula>,
}

impl Normaliser<'_> {
    /// The normal form of the formula, or else of its negation.
    fn signed(&mut self, formula: Formula, is_positive: bool) -> Formula {
        if !self.formulas.is_temporal(formula) {
            return if is_positive {
                formula
            } else {
                self.formulas.not(formula)
            };
        }
        if let Some(&known) = self.signed.get(&(formula, is_positive)) {
            return known;
        }
        let signed = |mode: Mode| if is_positive { mode } else { mode.dual() };
        let result = deep(|| match self.formulas[formula] {
            Node::Not(body) => self.signed(body, !is_positive),
            Node::Junction(mode, left, right) => {
                let [left, right] = [left, right].map(|part| self.signed(part, is_positive));
                self.junction(signed(mode), left, right)
            }
            Node::Iff(left, right) => {
                let [if_true, if_false] = [true, false].map(|truth| {
                    let left = self.signed(left, truth);
                    let right = self.signed(right, truth == is_positive);
                    self.junction(Mode::All, left, right)
                });
                self.junction(Mode::Some, if_true, if_false)
            }
            Node::Quantified(mode, variable, body) => {
                let body = self.signed(body, is_positive);
                self.quantified(signed(mode), variable, body)
            }
            Node::Temporal(mode, body, place) => {
                let body = self.signed(body, is_positive);
                self.temporal(signed(mode), body, place)
            }
            _ => unreachable!("no other node is temporal"),
        });
        self.signed.insert((formula, is_positive), result);
        result
    }

    fn temporal(&mut self, mode: Mode, body: Formula, place: (usize, usize)) -> Formula {
        match self.formulas[body] {
            Node::Temporal(inner, ..) if inner == mode => body,
            _ if self.formulas.is_rigid(body) => body,
            _ => self.formulas.add(Node::Temporal(mode, body, place)),
        }
    }

    /// `ev F | ev G` is `ev (F | G)`, and a rigid formula goes below either temporal operator.
    fn junction(&mut self, mode: Mode, left: Formula, right: Formula) -> Formula {
        for (host, guest) in [(left, right), (right, left)] {
            let Node::Temporal(outer, body, place) = self.formulas[host] else {
                continue;
            };
            let added = match self.formulas[guest] {
                Node::Temporal(other, added, _) if outer == mode && other == mode => added,
                _ if self.formulas.is_rigid(guest) => guest,
                _ => continue,
            };
            // A second free variable would put the operator outside what can be translated.
            let own = self.formulas.free(host);
            let brought = self.formulas.free(guest);
            if own.len() > 1 || brought.iter().all(|variable| own.contains(variable)) {
                let body = deep(|| self.junction(mode, body, added));
                return self.temporal(outer, body, place);
            }
        }
        self.formulas.add(Node::Junction(mode, left, right))
    }

    fn quantified(&mut self, mode: Mode, variable: Variable, body: Formula) -> Formula {
        let has_variable = |formulas: &Formulas, part| formulas.free(part).contains(&variable);
        if !has_variable(self.formulas, body) {
            return body;
        }
        if let Some(&known) = self.quantified.get(&(mode, variable, body)) {
            return known;
        }
        let result = deep(|| match self.formulas[body] {
            Node::Temporal(inner, body, place) if inner == mode => {
                let body = self.quantified(mode, variable, body);
                self.temporal(mode, body, place)
            }
            Node::Junction(inner, left, right)
                if self.formulas.is_temporal(body)
                    && (inner == mode
                        || !has_variable(self.formulas, left)
                        || !has_variable(self.formulas, right)) =>
            {
                let [left, right] = [left, right].map(|part| self.quantified(mode, variable, part));
                self.junction(inner, left, right)
            }
            _ => self.formulas.add(Node::Quantified(mode, variable, body)),
        });
        self.quantified.insert((mode, variable, body), result);
        result
    }
}
