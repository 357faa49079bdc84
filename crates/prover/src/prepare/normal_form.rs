//! Negation normal form, with truth constants evaluated and quantifiers miniscoped.

use mep_base::deep;
use mep_kernel::logic::{Args, FreeVariables, Symbol, Term, Terms};

pub(super) struct Normalizer<'a> {
    pub terms: &'a mut Terms,
    pub free: &'a mut FreeVariables,
    pub miniscope: bool,
}

pub(crate) fn negation_normal_form(terms: &mut Terms, formula: Term) -> Term {
    let free = &mut FreeVariables::default();
    Normalizer {
        terms,
        free,
        miniscope: false,
    }
    .normalize(formula, true)
}

impl Normalizer<'_> {
    /// Copies both sides of each equivalence, so subformulas are named first.
    pub fn normalize(&mut self, formula: Term, positive: bool) -> Term {
        let head = self.terms.head(formula);
        let args = self.terms.copy_args(formula);
        deep(|| match head {
            Symbol::NOT => self.normalize(args[0], !positive),
            Symbol::AND | Symbol::OR => {
                self.gather(head.under_sign(positive), vec![(formula, positive)])
            }
            Symbol::IMPLIES => {
                self.gather(Symbol::OR.under_sign(positive), vec![(formula, positive)])
            }
            Symbol::IFF => {
                let halves = [false, true].map(|left| {
                    self.gather(
                        Symbol::OR,
                        vec![(args[1], left != positive), (args[0], left)],
                    )
                });
                self.join(Symbol::AND, &halves)
            }
            Symbol::FORALL | Symbol::EXISTS => {
                let variables = &args[..args.len() - 1];
                let body = self.normalize(args[args.len() - 1], positive);
                let variables: Args = variables
                    .iter()
                    .copied()
                    .filter(|&variable| self.free.occurs(self.terms, variable, body))
                    .collect();
                match head.under_sign(positive) {
                    Symbol::EXISTS if self.miniscope && variables.len() <= MAX_MINISCOPED => {
                        variables
                            .iter()
                            .rfold(body, |body, &variable| self.push_exists(variable, body))
                    }
                    quantifier => self.terms.quantify(quantifier, &variables, body),
                }
            }
            _ if positive => formula,
            _ => self.terms.not(formula),
        })
    }

    /// Flattens from the top, so that a long chain is copied once. `pending` is last first.
    fn gather(&mut self, connective: Symbol, mut pending: Vec<(Term, bool)>) -> Term {
        let mut parts = Args::new();
        while let Some((formula, positive)) = pending.pop() {
            let head = self.terms.head(formula);
            let args = self.terms.args(formula);
            match head {
                Symbol::NOT => pending.push((args[0], !positive)),
                Symbol::IMPLIES if Symbol::OR.under_sign(positive) == connective => {
                    pending.extend([(args[1], positive), (args[0], !positive)])
                }
                _ if head.under_sign(positive) == connective => {
                    pending.extend(args.iter().rev().map(|&arg| (arg, positive)))
                }
                _ => parts.push(self.normalize(formula, positive)),
            }
        }
        self.join(connective, &parts)
    }

    fn join(&mut self, connective: Symbol, parts: &[Term]) -> Term {
        let mut flat = Args::new();
        for &part in parts {
            match (self.terms.head(part), self.terms.args(part)) {
                (head, args) if head == connective => flat.extend_from_slice(args),
                (Symbol::AND | Symbol::OR, []) => return part,
                _ => flat.push(part),
            }
        }
        self.terms.junction(connective, &flat)
    }

    /// Only existential quantifiers move, because only their scopes decide the arity of Skolem terms.
    fn push_exists(&mut self, variable: Term, body: Term) -> Term {
        if !self.free.occurs(self.terms, variable, body) {
            return body;
        }
        let head = self.terms.head(body);
        let parts = self.terms.copy_args(body);
        if head == Symbol::OR {
            let parts: Args = deep(|| {
                parts
                    .iter()
                    .map(|&part| self.push_exists(variable, part))
                    .collect()
            });
            return self.join(head, &parts);
        }
        if head == Symbol::AND {
            let (inside, mut outside): (Args, Args) = parts
                .iter()
                .copied()
                .partition(|&part| self.free.occurs(self.terms, variable, part));
            if !outside.is_empty() {
                let scope = self.terms.junction(head, &inside);
                outside.push(deep(|| self.push_exists(variable, scope)));
                return self.join(head, &outside);
            }
        }
        self.terms.quantify(Symbol::EXISTS, &[variable], body)
    }
}

/// Each variable of a quantifier costs a pass over its scope.
const MAX_MINISCOPED: usize = 64;
