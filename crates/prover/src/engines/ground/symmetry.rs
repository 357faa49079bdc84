//! The least number heuristic (Zhang and Zhang, 1995), with a proof.
//!
//! If no clause tells some elements apart, a term's value may be taken to be the first of them.
//! No rule of the kernel says so. Instead the elements are listed anew, by constants that are
//! defined to swap two of them if the term is the later one.

use super::domain::{Domain, equation};
use crate::prepare::{ClauseSet, skolemize};
use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{
    Args, Clause, Derivation, FreeVariables, Inference, Literal, Origin, Premise, Rule, Sort,
    StepId, Symbol, Term,
};

/// The proof is cubic in their number.
const MAX_ELEMENTS: usize = 24;

/// Replaces the domain, and the clauses that keep its elements apart. Adds the bounds on some terms.
pub(super) fn break_symmetry(set: &mut ClauseSet, sort: Sort, domain: &mut Domain) {
    let count = domain.elements.len();
    if count > MAX_ELEMENTS {
        return;
    }
    let terms = &set.derivation.terms;
    let separated = |clause: &Clause| match *clause.literals {
        [literal] if !literal.positive => terms
            .sides(literal.atom)
            .filter(|sides| sides.iter().all(|side| domain.elements.contains(side))),
        _ => None,
    };
    let mut apart = HashMap::new();
    let mut others = Vec::new();
    for clause in &set.clauses {
        match separated(clause) {
            Some(sides) => _ = apart.insert(unordered(sides), clause.step),
            None => others.push(clause.clone()),
        }
    }
    if apart.len() != count * (count - 1) / 2 {
        return;
    }
    set.clauses = others;
    let symbols = set.symbols();
    let used: HashSet<Symbol> = symbols.iter().copied().collect();
    let is_named = |element: &Term| used.contains(&terms.head(*element));
    domain.elements.sort_by_key(|element| !is_named(element));
    let named = domain.elements.iter().filter(|it| is_named(it)).count();

    let signature = &set.derivation.signature;
    let is_own = |&symbol: &Symbol| {
        let info = &signature[symbol];
        let is_element = domain.elements.iter().any(|&it| terms.head(it) == symbol);
        info.result == sort && info.args.iter().all(|&arg| arg == sort) && !is_element
    };
    let own = symbols.into_iter().filter(is_own);
    let (constants, functions): (Vec<_>, Vec<_>) =
        own.partition(|&it| signature[it].args.is_empty());
    let first = if constants.is_empty() {
        named.max(1)
    } else {
        named
    };
    let mut constants = constants.into_iter();

    let mut listing = Listing::new(&mut set.derivation, sort, domain, apart);
    let mut steps = Vec::new();
    for place in first..count - 1 {
        let Some(symbol) = constants.next().or(functions.first().copied()) else {
            break;
        };
        // One column of the table: its cycles then lie side by side.
        let elements = &listing.domain.elements;
        let arity = listing.derivation.signature[symbol].args.len();
        let argument = |number| elements[if number == 0 { place - 1 } else { 0 }];
        let args: Args = (0..arity).map(argument).collect();
        let term = listing.derivation.terms.apply(symbol, &args);
        steps.push(listing.bound(term, place));
    }
    let mut apart = Vec::from_iter(listing.apart.into_values());
    apart.sort_unstable();
    for step in steps.into_iter().chain(apart) {
        set.clauses.push(set.derivation.clause(step, false));
    }
}

fn unordered([one, other]: [Term; 2]) -> [Term; 2] {
    [one.min(other), one.max(other)]
}

/// The elements in some order, with the proofs that they are all and are distinct.
struct Listing<'a> {
    derivation: &'a mut Derivation,
    sort: Sort,
    domain: &'a mut Domain,
    apart: HashMap<[Term; 2], StepId>,
    conditional: Conditional,
}

/// What says which constant has become which, if the test holds and if it fails.
struct Swap {
    test: Literal,
    cases: [Vec<Premise>; 2],
}

impl<'a> Listing<'a> {
    fn new(
        derivation: &'a mut Derivation,
        sort: Sort,
        domain: &'a mut Domain,
        apart: HashMap<[Term; 2], StepId>,
    ) -> Self {
        Self {
            conditional: Conditional::new(derivation, sort),
            derivation,
            sort,
            domain,
            apart,
        }
    }

    /// Changes the list from `place` on. Gives the step that the term is no later element than the one there.
    fn bound(&mut self, term: Term, place: usize) -> StepId {
        let mut bound = Premise {
            step: self.domain.closure,
            values: [term].into(),
        };
        for later in place + 1..self.domain.elements.len() {
            let swap = self.swap_if(term, place, later);
            let mut left = self.domain.elements.clone();
            left.drain(place + 1..=later);
            let literals = self.is_among(term, &left);
            bound = self.by_cases(&swap, &literals, &[bound]).into();
        }
        bound.step
    }

    fn is_among(&mut self, term: Term, elements: &[Term]) -> Vec<Literal> {
        let is = |&element: &Term| equation(self.derivation, self.sort, [term, element]);
        elements.iter().map(is).collect()
    }

    /// Swaps the elements at two places, if the term is the later one.
    fn swap_if(&mut self, term: Term, place: usize, later: usize) -> Swap {
        let old = [place, later].map(|it| self.domain.elements[it]);
        let mut swap = Swap {
            test: equation(self.derivation, self.sort, [term, old[1]]),
            cases: Default::default(),
        };
        let new = [[old[1], old[0]], old].map(|[then, otherwise]| {
            let values = [term, old[1], then, otherwise];
            let derivation = &mut *self.derivation;
            let symbol = derivation
                .signature
                .introduce([].into(), self.sort, Origin::Definition);
            let name = derivation.terms.apply(symbol, &[]);
            let body = derivation.terms.substitute(self.conditional.term, &values);
            let definition = equation(derivation, self.sort, [name, body]).atom;
            let definition = derivation.push(definition, Rule::Define);
            for (premises, step) in swap.cases.iter_mut().zip(self.conditional.cases) {
                let values = values.into();
                premises.extend([definition.into(), Premise { step, values }]);
            }
            name
        });
        self.keep_apart(&swap, new, &[old]);
        for other in self.domain.elements.clone() {
            if !old.contains(&other) {
                for own in new {
                    self.keep_apart(&swap, [own, other], &old.map(|it| [it, other]));
                }
            }
        }
        self.apart
            .retain(|pair, _| !pair.iter().any(|it| old.contains(it)));
        self.domain.elements[place] = new[0];
        self.domain.elements[later] = new[1];
        let closure = self.is_among(Term::variable(0), &self.domain.elements.clone());
        self.domain.closure = self.by_cases(&swap, &closure, &[self.domain.closure.into()]);
        swap
    }

    fn keep_apart(&mut self, swap: &Swap, pair: [Term; 2], known: &[[Term; 2]]) {
        let known = Vec::from_iter(known.iter().map(|&it| self.apart[&unordered(it)].into()));
        let differ = equation(self.derivation, self.sort, pair).negated();
        let step = self.by_cases(swap, &[differ], &known);
        self.apart.insert(unordered(pair), step);
    }

    fn by_cases(&mut self, swap: &Swap, literals: &[Literal], known: &[Premise]) -> StepId {
        let unless = [&[swap.test.negated()], literals].concat();
        let premises = [&swap.cases[0], known].concat();
        let first = self
            .derivation
            .infer(Inference::Congruence, &unless, premises);
        let premises = [&[first.into()], &swap.cases[1][..], known].concat();
        self.derivation
            .infer(Inference::Congruence, literals, premises)
    }
}

/// A Skolem term that is variable 2 if the variables 0 and 1 are equal, and else variable 3.
struct Conditional {
    term: Term,
    /// The clauses for both cases.
    cases: [StepId; 2],
}

impl Conditional {
    fn new(derivation: &mut Derivation, sort: Sort) -> Self {
        let variables = [0, 1, 2, 3, 4].map(Term::variable);
        let [left, right, then, otherwise, result] = variables;
        let test = equation(derivation, sort, [left, right]);
        let cases = [(test, then), (test.negated(), otherwise)];
        let meaning = |derivation: &mut Derivation, result: Term| {
            cases.map(|(test, value)| [test.negated(), equation(derivation, sort, [result, value])])
        };
        let clauses = meaning(derivation, result).map(|it| derivation.terms.clause_formula(&it));
        let body = derivation.terms.junction(Symbol::AND, &clauses);
        let exists = derivation.terms.quantify(Symbol::EXISTS, &[result], body);
        let symbol =
            derivation
                .signature
                .introduce([sort; 4].into(), Sort::BOOLEAN, Origin::Definition);
        let name = Literal::new(derivation.terms.apply(symbol, &variables[..4]), true);
        let formula = derivation.terms.apply(Symbol::IFF, &[name.atom, exists]);
        let definition = derivation.push(formula, Rule::Define);
        let clause = |derivation: &mut Derivation, parent, literals: &[Literal]| {
            let formula = derivation.terms.clause_formula(literals);
            let variables = variables.into();
            derivation.push(formula, Rule::Clausify { parent, variables })
        };

        // Each case has its witness, so the name holds.
        let witnessed = cases.map(|(test, value)| {
            let differs = equation(derivation, sort, [result, value]).negated();
            Premise {
                step: clause(derivation, definition, &[name, test.negated(), differs]),
                values: [left, right, then, otherwise, value].into(),
            }
        });
        let holds = derivation.infer(Inference::Resolution, &[name], witnessed.into());

        let unless = derivation.terms.not(name.atom);
        let implied = derivation.terms.apply(Symbol::OR, &[unless, exists]);
        let parent = derivation.push(implied, Rule::Normalize(definition));
        let sorts = derivation
            .terms
            .variable_sorts(&derivation.signature, [implied]);
        let (formula, witnesses) =
            skolemize(derivation, &mut FreeVariables::default(), &sorts, implied);
        let term = witnesses[0];
        let witnesses = witnesses[..].into();
        let skolemized = derivation.push(formula, Rule::Skolemize { parent, witnesses });
        let cases = meaning(derivation, term).map(|[test, value]| {
            let step = clause(derivation, skolemized, &[name.negated(), test, value]);
            derivation.infer(
                Inference::Resolution,
                &[test, value],
                vec![holds.into(), step.into()],
            )
        });
        Self { term, cases }
    }
}
