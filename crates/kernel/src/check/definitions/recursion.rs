//! Whether recursive equations have a solution: they terminate, or else they have a least fixed point.

use super::overlap::facts;
use super::{Condition, Definitions, Equation};
use crate::check::arithmetic::{Relation, comparison};
use crate::check::polynomial::Polynomials;
use crate::check::size_change::{Graph, Size, check_descent};
use crate::check::{Verdict, require};
use crate::logic::{Args, Literal, Number, Operator, Symbol, Term, TermMap, Terms, deep};
use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;
use petgraph::graphmap::DiGraphMap;

/// A body is followed as a tree.
const MAX_VISITS: usize = 200_000;
const MAX_MEASURES: usize = 16;

/// A call within the group, and what holds wherever its value matters.
struct Call {
    caller: Term,
    callee: Term,
    facts: Vec<Condition>,
    /// Whether it gives the caller's value, or the caller's truth grows with its own.
    is_last: bool,
}

struct CallFinder<'a> {
    definitions: &'a Definitions<'a>,
    group: &'a [Symbol],
    has_call: HashMap<Term, bool>,
    caller: Term,
    path: Vec<Condition>,
    /// For each start of the path, the terms that were searched under it. More conditions could only help them.
    searched: Vec<HashSet<(Term, bool)>>,
    calls: Vec<Call>,
    visits: usize,
}

impl CallFinder<'_> {
    fn has_call(&mut self, term: Term) -> bool {
        if term.is_variable() {
            return false;
        }
        if let Some(&known) = self.has_call.get(&term) {
            return known;
        }
        let terms = &self.definitions.terms;
        let found = self.group.contains(&terms.head(term))
            || deep(|| terms.args(term).iter().any(|&arg| self.has_call(arg)));
        self.has_call.insert(term, found);
        found
    }

    fn search_equation(&mut self, equation: &Equation) -> Verdict {
        self.caller = equation.call;
        self.path.clear();
        self.searched.clear();
        for &condition in &equation.conditions {
            self.search(condition.0, false)?;
            self.path.push(condition);
        }
        self.search(equation.value, true)
    }

    fn search(&mut self, term: Term, is_last: bool) -> Verdict {
        if !self.has_call(term) {
            return Ok(());
        }
        self.searched.resize_with(self.path.len() + 1, HashSet::new);
        if self.searched.iter().any(|it| it.contains(&(term, is_last))) {
            return Ok(());
        }
        self.searched[self.path.len()].insert((term, is_last));
        self.visits += 1 + self.path.len() / 16;
        require(self.visits <= MAX_VISITS, "a definition is too large")?;
        let Definitions { problem, terms, .. } = self.definitions;
        let head = terms.head(term);
        let args = terms.args(term);
        if self.group.contains(&head) {
            self.calls.push(Call {
                caller: self.caller,
                callee: term,
                facts: facts(terms, &self.path),
                is_last,
            });
        }
        let is_conditional = problem.signature.operator_of(head) == Some(Operator::IfThenElse);
        let outer = self.path.len();
        for (place, &arg) in args.iter().enumerate() {
            let passes_on = match head {
                Symbol::AND | Symbol::OR | Symbol::FORALL | Symbol::EXISTS => true,
                _ => (head == Symbol::IMPLIES || is_conditional) && place > 0,
            };
            deep(|| self.search(arg, is_last && passes_on))?;
            match head {
                Symbol::AND | Symbol::IMPLIES => self.path.push((arg, true)),
                Symbol::OR => self.path.push((arg, false)),
                _ if is_conditional => {
                    self.shorten(outer);
                    self.path.push((args[0], place == 0));
                }
                _ => (),
            }
        }
        self.shorten(outer);
        Ok(())
    }

    fn shorten(&mut self, length: usize) {
        self.path.truncate(length);
        self.searched.truncate(length + 1);
    }
}

impl Definitions<'_> {
    /// The sets of symbols that call each other. Each comes after those that it calls.
    pub fn groups(&self) -> Vec<Vec<Symbol>> {
        let mut graph = DiGraphMap::<Symbol, ()>::new();
        for (&symbol, equations) in &self.equations {
            graph.add_node(symbol);
            for equation in equations {
                let conditions = equation.conditions.iter().map(|condition| condition.0);
                for part in conditions.chain([equation.value]) {
                    self.terms.visit_symbols(part, |callee| {
                        if self.equations.contains_key(&callee) {
                            graph.add_edge(symbol, callee, ());
                        }
                    });
                }
            }
        }
        petgraph::algo::kosaraju_scc(&graph)
    }

    /// Calls in last place need not end: tail recursion has a solution (Manolios and Moore, 2003), and so
    /// has a monotone predicate (Tarski, 1955).
    pub fn check_recursion(&mut self, group: &[Symbol]) -> Verdict {
        let mut finder = CallFinder {
            definitions: self,
            group,
            has_call: HashMap::new(),
            caller: Term::NONE,
            path: Vec::new(),
            searched: Vec::new(),
            calls: Vec::new(),
            visits: 0,
        };
        for symbol in group {
            for equation in &finder.definitions.equations[symbol] {
                finder.search_equation(equation)?;
            }
        }
        let calls = finder.calls;
        if calls.iter().all(|call| call.is_last) {
            return Ok(());
        }
        let mut measures = IndexSet::new();
        for call in &calls {
            measures.extend(self.bounds(call, group));
        }
        measures.truncate(MAX_MEASURES);
        let graphs = calls.iter().map(|call| self.graph(call, group, &measures));
        check_descent(graphs.collect())
    }

    fn graph(&mut self, call: &Call, group: &[Symbol], measures: &IndexSet<Bound>) -> Graph {
        let shapes = self.shapes(&call.facts);
        let signature = &self.problem.signature;
        let [caller, callee] = [call.caller, call.callee].map(|term| {
            let head = self.terms.head(term);
            let sorts = signature[head].args.iter().copied();
            let args = self.terms.args(term).iter().copied().zip(sorts);
            let shape = |part| shapes.get(&part).copied();
            let size = |arg| Size::of(self.problem, signature, &self.terms, arg, shape);
            (head.index(), Vec::from_iter(args.map(size)))
        });
        let mut graph = Graph::new((caller.0, &caller.1), (callee.0, &callee.1));
        let own = self.bounds(call, group);
        for (quantity, bound) in (caller.1.len()..).zip(measures) {
            if let Some(falls) = self.fall(call, *bound) {
                let arc = (quantity, quantity);
                graph.arcs.insert(arc, falls && own.contains(bound));
            }
        }
        graph
    }

    /// For terms whose constructor the facts tell: that constructor over their selectors.
    fn shapes(&mut self, facts: &[Condition]) -> TermMap {
        let mut excluded: HashMap<Term, HashSet<Symbol>> = HashMap::new();
        let mut shapes = TermMap::new();
        for &(atom, truth) in facts {
            let Some([subject, other]) = self.terms.sides(atom) else {
                continue;
            };
            let Some(tested) = self.constructor(other) else {
                continue;
            };
            let mut left = vec![tested];
            if !truth && self.rebuilt(subject, tested) == Some(other) {
                let excluded = excluded.entry(subject).or_default();
                excluded.insert(tested);
                let sort = self.problem.signature[tested].result;
                left = self.problem.constructors(sort).unwrap_or_default().to_vec();
                left.retain(|constructor| !excluded.contains(constructor));
            } else if !truth {
                continue;
            }
            if let [only] = left[..] {
                // Facts that contradict each other may give a second shape.
                if let Some(shape) = self.rebuilt(subject, only) {
                    shapes.entry(subject).or_insert(shape);
                }
            }
        }
        shapes
    }

    fn rebuilt(&mut self, subject: Term, constructor: Symbol) -> Option<Term> {
        let signature = &self.problem.signature;
        let info = &signature[constructor];
        let mut parts = Args::new();
        for place in 0..info.args.len() as u32 {
            let selector =
                signature.operator(Operator::Selector { constructor, place }, info.result)?;
            parts.push(self.terms.apply(selector, &[subject]));
        }
        Some(self.terms.apply(constructor, &parts))
    }

    /// The inequalities among a call's facts that are about the caller's parameters alone.
    fn bounds(&mut self, call: &Call, group: &[Symbol]) -> Vec<Bound> {
        let parameters = self.terms.copy_args(call.caller);
        let mut bounds = Vec::new();
        for &(atom, truth) in &call.facts {
            let operator = self.problem.signature.operator_of(self.terms.head(atom));
            let mut is_fit = matches!(operator, Some(Operator::Less | Operator::LessOrEqual));
            let mut by_place = |terms: &mut Terms, part: Term| {
                if !part.is_variable() {
                    let head = terms.head(part);
                    is_fit &= !group.contains(&head) && !head.is_connective();
                    return None;
                }
                let place = parameters.iter().position(|&it| it == part);
                is_fit &= place.is_some();
                place.map(|place| Term::variable(place as u32))
            };
            let atom = self.terms.replace(atom, &mut TermMap::new(), &mut by_place);
            if is_fit {
                bounds.push((self.terms.head(call.caller), Literal::new(atom, truth)));
            }
        }
        bounds
    }

    /// None unless the call keeps the bound's slack from growing: then whether the slack falls where the bound holds.
    fn fall(&mut self, call: &Call, (symbol, bound): Bound) -> Option<bool> {
        let calls = [call.caller, call.callee];
        if calls.iter().any(|&term| self.terms.head(term) != symbol) {
            return None;
        }
        let atoms = calls.map(|term| {
            let args = self.terms.copy_args(term);
            self.terms.substitute(bound.atom, &args)
        });
        let signature = &self.problem.signature;
        let mut polynomials = Polynomials::default();
        let [before, after] = atoms.map(|atom| {
            let literal = Literal::new(atom, bound.positive);
            comparison(&mut polynomials, signature, &self.terms, literal).ok()
        });
        let (slack, relation, [floor, old]) = before?;
        let (mut change, _, [new_floor, new]) = after?;
        change.add_multiple(&slack, &Number::NEG_ONE);
        if let Some(change) = change.as_constant() {
            return (change <= Number::ZERO).then_some(change < Number::ZERO);
        }
        let least = Number::from(u8::from(relation != Relation::Above));
        let is_positive = self.terms.number(floor).is_some_and(|it| it >= least);
        let holds = call.facts.contains(&(atoms[0], bound.positive));
        (holds && is_positive && new_floor == floor && self.is_fraction(new, old)).then_some(true)
    }

    /// Whether the part is the whole divided by two or more.
    fn is_fraction(&self, part: Term, whole: Term) -> bool {
        !part.is_variable()
            && self.problem.signature.operator_of(self.terms.head(part)) == Some(Operator::Quotient)
            && self.terms.args(part)[0] == whole
            && self.terms.number(self.terms.args(part)[1]) > Some(Number::ONE)
    }
}

/// A function, and an inequality in which variable `n` is its argument `n`.
type Bound = (Symbol, Literal);
