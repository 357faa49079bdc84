//! Runs a program's equations on values that may have holes. Nothing here is trusted.
//!
//! Values are shared terms, and each call is remembered, so a run on a slightly different input is cheap.
//! A variable as a result says that the hole of that number must be filled first.

mod domains;
mod narrowing;
mod operators;
mod testing;

pub use domains::{Domain, Domains, ELEMENTS};
pub use narrowing::{Narrowing, Step};
pub use testing::{Query, Tester, pass_tests};

use super::program::{Program, tested};
use fastrand::Rng;
use hashbrown::HashMap;
use indexmap::IndexSet;
use mep_base::grown;
use mep_kernel::check::Equation;
use mep_kernel::logic::{Args, Literal, Operator, Problem, Signature, Sort, Symbol, Term, Terms};
use std::sync::Arc;

/// The threads of a race have stack enough for this.
const MAX_DEPTH: u32 = 2_500;
/// A larger part of a body may be shared, and is evaluated once in each call.
const SHARED_SIZE: u32 = 24;
/// A quantifier is tried on so many values of each variable, and on no more than `MAX_TUPLES` in all.
const QUANTIFIED_VALUES: usize = 8;
const MAX_TUPLES: usize = 64;
const MAX_VALUES: usize = 1_500_000;

/// A result that filling no hole will give.
pub fn unknown() -> Term {
    Term::variable(Term::MAX_VARIABLES)
}

/// What the calls give that no equation covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    Least,
    Random,
    /// Random, but a predicate that has equations is false where none applies, as their author mostly means.
    Intended,
    Unknown,
}

enum Meaning {
    Constructor,
    Operator(Operator),
    /// Each with its number of variables. An uninterpreted symbol has none.
    Equations(Vec<(Equation, usize)>),
}

/// The evaluation ran out of fuel or depth.
struct Aborted;
type Evaluated = Result<Term, Aborted>;

/// Where a term is evaluated.
#[derive(Clone, Copy)]
struct Frame<'a> {
    source: &'a Terms,
    meanings: &'a [Meaning],
    first_variable: usize,
    first_shared: usize,
    depth: u32,
}

pub struct Evaluator {
    pub values: Terms,
    pub domains: Domains,
    pub rng: Rng,
    pub work: u64,
    /// The calls that were left open, since the results were last forgotten.
    pub opened: IndexSet<(Term, Term)>,
    signature: Signature,
    meanings: Arc<[Meaning]>,
    world: World,
    truths: [Term; 2],
    /// By call.
    results: Vec<Option<Term>>,
    choices: HashMap<Term, Term>,
    samples: HashMap<Term, Arc<[Args]>>,
    variables: Vec<Term>,
    shared: Vec<(Term, Term)>,
    deadline: u64,
}

impl Evaluator {
    pub fn new(problem: &Problem, program: &Program) -> Self {
        let signature = &problem.signature;
        let variables = |equation: &Equation| {
            let parts = equation.conditions.iter().map(|condition| condition.0);
            let parts = parts.chain([equation.call, equation.value]);
            let count = parts.map(|part| variable_count(&program.terms, part)).max();
            (equation.clone(), count.unwrap_or(0))
        };
        let meaning = |symbol| match signature.operator_of(symbol) {
            Some(Operator::Store | Operator::ConstantArray) => Meaning::Constructor,
            Some(operator) => Meaning::Operator(operator),
            None if problem
                .constructors(signature[symbol].result)
                .is_some_and(|all| all.contains(&symbol)) =>
            {
                Meaning::Constructor
            }
            None => Meaning::Equations(
                program
                    .equations
                    .get(&symbol)
                    .into_iter()
                    .flatten()
                    .map(variables)
                    .collect(),
            ),
        };
        let mut evaluator = Self {
            values: Terms::default(),
            domains: Domains::new(problem),
            rng: Rng::with_seed(0),
            work: 0,
            opened: IndexSet::new(),
            signature: signature.clone(),
            meanings: signature.symbols().map(meaning).collect(),
            world: World::Least,
            truths: [Term::NONE; 2],
            results: Vec::new(),
            choices: HashMap::new(),
            samples: HashMap::new(),
            variables: Vec::new(),
            shared: Vec::new(),
            deadline: 0,
        };
        evaluator.enter(World::Least);
        evaluator
    }

    /// Starts afresh. All values so far become invalid.
    pub fn enter(&mut self, world: World) {
        self.world = world;
        self.values = Terms::default();
        self.truths = [false, true].map(|truth| self.values.truth(truth));
        self.choices.clear();
        self.samples.clear();
        self.forget();
    }

    pub fn forget(&mut self) {
        self.results.clear();
        self.opened.clear();
    }

    /// Starts afresh if the values take much memory, and says so.
    pub fn make_room(&mut self) -> bool {
        let is_full = self.values.count() > MAX_VALUES;
        if is_full {
            self.enter(self.world);
        }
        is_full
    }

    pub fn truth(&self, truth: bool) -> Term {
        self.truths[usize::from(truth)]
    }

    pub fn least(&mut self, sort: Sort) -> Term {
        self.domains.least(&mut self.values, sort)
    }

    pub fn random(&mut self, sort: Sort, size: u32) -> Term {
        self.work += 10 * u64::from(size);
        self.domains
            .random(&mut self.values, sort, size, &mut self.rng)
    }

    /// Variable `n` is `inputs[n]`. The source has the program's terms. Past `fuel` work, the result is unknown.
    pub fn evaluate(&mut self, source: &Terms, term: Term, inputs: &[Term], fuel: u64) -> Term {
        self.variables.clear();
        self.variables.extend(inputs);
        self.shared.clear();
        self.deadline = self.work + fuel;
        let meanings = self.meanings.clone();
        let frame = Frame {
            source,
            meanings: &meanings,
            first_variable: 0,
            first_shared: 0,
            depth: 0,
        };
        self.value(frame, term).unwrap_or(unknown())
    }

    fn value(&mut self, mut frame: Frame, term: Term) -> Evaluated {
        if term.is_variable() {
            return Ok(self.variables[frame.first_variable + term.index()]);
        }
        self.work += 3;
        frame.depth += 1;
        if self.work > self.deadline || frame.depth > MAX_DEPTH {
            return Err(Aborted);
        }
        if frame.source.size(term) < SHARED_SIZE {
            return self.compute(frame, term);
        }
        let shared = &self.shared[frame.first_shared..];
        self.work += shared.len() as u64 / 16;
        if let Some(&(_, known)) = shared.iter().find(|known| known.0 == term) {
            return Ok(known);
        }
        let value = mep_base::deep(|| self.compute(frame, term))?;
        self.shared.push((term, value));
        Ok(value)
    }

    fn compute(&mut self, frame: Frame, term: Term) -> Evaluated {
        let head = frame.source.head(term);
        let parts = frame.source.args(term);
        match head {
            Symbol::NOT => return self.value(frame, parts[0]).map(|it| self.signed(it, false)),
            Symbol::OR => return self.any(frame, parts.iter().map(|&it| (it, true))),
            Symbol::IMPLIES => {
                return self.any(frame, [(parts[0], false), (parts[1], true)].into_iter());
            }
            Symbol::AND => {
                if let Some(choice) = as_choice(frame.source, parts) {
                    return self.choose(frame, &choice);
                }
                let fails = self.any(frame, parts.iter().map(|&it| (it, false)))?;
                return Ok(self.signed(fails, false));
            }
            Symbol::FORALL | Symbol::EXISTS => return self.quantified(frame, term),
            _ if head == Symbol::IFF || head.is_equality() => return self.equation(frame, term),
            _ if head.is_numeral() => return Ok(self.values.apply(head, &[])),
            _ => (),
        }
        let meaning = &frame.meanings[head.index()];
        if let Meaning::Operator(Operator::IfThenElse) = meaning {
            return self.choose(frame, parts);
        }
        let mut args = Args::new();
        for &part in parts {
            args.push(self.value(frame, part)?);
        }
        match meaning {
            Meaning::Constructor => Ok(self.values.apply(head, &args)),
            Meaning::Operator(operator) => Ok(self.operate(*operator, head, &args)),
            Meaning::Equations(equations) => self.call(frame, head, equations, &args),
        }
    }

    /// The parts are a condition and its two branches.
    fn choose(&mut self, frame: Frame, parts: &[Term]) -> Evaluated {
        let condition = self.value(frame, parts[0])?;
        match condition.is_variable() {
            true => Ok(condition),
            false => self.value(
                frame,
                parts[1 + usize::from(condition == self.truth(false))],
            ),
        }
    }

    fn signed(&self, value: Term, positive: bool) -> Term {
        match value.is_variable() {
            true => value,
            false => self.truth((value == self.truth(true)) == positive),
        }
    }

    /// Whether some part has the truth value beside it. A hole in one does not hide the others.
    fn any(&mut self, frame: Frame, parts: impl Iterator<Item = (Term, bool)>) -> Evaluated {
        let mut result = self.truth(false);
        for (part, wanted) in parts {
            let value = self.value(frame, part)?;
            if value == self.truth(wanted) {
                return Ok(self.truth(true));
            }
            result = first_hole(result, value);
        }
        Ok(result)
    }

    fn equation(&mut self, frame: Frame, atom: Term) -> Evaluated {
        let sides = frame.source.args(atom);
        let left = self.value(frame, sides[0])?;
        if left.is_variable() {
            return Ok(left);
        } else if tested(&self.signature, frame.source, atom).is_some() {
            return Ok(self.truth(self.values.head(left) == frame.source.head(sides[1])));
        }
        let right = self.value(frame, sides[1])?;
        Ok(self.equal(left, right))
    }

    /// Only a guess, from a few values.
    fn quantified(&mut self, mut frame: Frame, formula: Term) -> Evaluated {
        let (variables, body) = frame.source.binder(formula);
        let decisive = self.truth(frame.source.head(formula) == Symbol::EXISTS);
        let mut result = self.signed(decisive, false);
        frame.first_shared = self.shared.len();
        for tuple in self.tuples(frame.source, formula).iter() {
            for (variable, &value) in variables.iter().zip(tuple) {
                let place = frame.first_variable + variable.index();
                self.variables
                    .resize(self.variables.len().max(place + 1), Term::NONE);
                self.variables[place] = value;
            }
            let value = self.value(frame, body)?;
            self.shared.truncate(frame.first_shared);
            if value == decisive {
                return Ok(value);
            }
            result = first_hole(result, value);
        }
        Ok(result)
    }

    fn tuples(&mut self, source: &Terms, formula: Term) -> Arc<[Args]> {
        if let Some(known) = self.samples.get(&formula) {
            return known.clone();
        }
        let sorts = source.variable_sorts(&self.signature, [formula]);
        let variables = source.binder(formula).0;
        let mut tuples = IndexSet::new();
        for attempt in 0..2 * MAX_TUPLES as u32 {
            let tuple = variables
                .iter()
                .map(|&it| self.random(sorts.of(it), attempt / 4 % 8));
            tuples.insert(Args::from_iter(tuple));
        }
        let tuples = tuples
            .into_iter()
            .take(MAX_TUPLES.min(QUANTIFIED_VALUES * variables.len() * variables.len()));
        self.samples
            .entry(formula)
            .or_insert(tuples.collect())
            .clone()
    }

    fn call(
        &mut self,
        outer: Frame,
        head: Symbol,
        equations: &[(Equation, usize)],
        args: &[Term],
    ) -> Evaluated {
        let call = self.values.apply(head, args);
        if let Some(known) = *grown(&mut self.results, call.index()) {
            return Ok(known);
        }
        // Beside a condition that waits for a hole, the same call may come up again.
        self.results[call.index()] = args.iter().copied().find(|arg| arg.is_variable());
        let frame = Frame {
            first_variable: self.variables.len(),
            first_shared: self.shared.len(),
            ..outer
        };
        let mut result = self.truth(false);
        let mut is_covered = false;
        for (equation, variables) in equations {
            self.work += 6;
            self.variables
                .resize(frame.first_variable + variables, Term::NONE);
            let applies = self.applies(frame, equation, call)?;
            is_covered = applies == self.truth(true);
            result = match is_covered {
                true => self.value(frame, equation.value)?,
                false => first_hole(result, applies),
            };
            self.variables.truncate(frame.first_variable);
            self.shared.truncate(frame.first_shared);
            if is_covered {
                break;
            }
        }
        if !is_covered && !result.is_variable() {
            result = self.open(call);
        }
        self.results[call.index()] = Some(result);
        Ok(result)
    }

    fn applies(&mut self, frame: Frame, equation: &Equation, call: Term) -> Evaluated {
        let matches = self.matches(frame, equation.call, call);
        if matches != self.truth(true) {
            return Ok(matches);
        }
        let conditions = equation.conditions.iter();
        let fails = self.any(frame, conditions.map(|&(formula, truth)| (formula, !truth)))?;
        Ok(self.signed(fails, false))
    }

    fn matches(&mut self, frame: Frame, pattern: Term, value: Term) -> Term {
        if pattern.is_variable() {
            let known = &mut self.variables[frame.first_variable + pattern.index()];
            return match std::mem::replace(known, value) {
                Term::NONE => self.truth(true),
                earlier => self.equal(earlier, value),
            };
        } else if value.is_variable() {
            return value;
        } else if frame.source.head(pattern) != self.values.head(value) {
            return self.truth(false);
        }
        let mut result = self.truth(true);
        for (place, &part) in frame.source.args(pattern).iter().enumerate() {
            let matches = self.matches(frame, part, self.values.args(value)[place]);
            if matches == self.truth(false) {
                return matches;
            }
            result = first_hole(result, matches);
        }
        result
    }

    fn open(&mut self, call: Term) -> Term {
        if !call.is_ground() {
            let mut hole = self.truth(false);
            self.values
                .visit(call, |part| hole = first_hole(hole, part));
            return hole;
        }
        let sort = self.signature[self.values.head(call)].result;
        let meaning = &self.meanings[self.values.head(call).index()];
        let is_defined = matches!(meaning, Meaning::Equations(equations) if !equations.is_empty());
        let value = match (self.choices.get(&call), self.world) {
            (Some(&chosen), _) => chosen,
            (_, World::Unknown) => return unknown(),
            (_, World::Least) => self.least(sort),
            (_, World::Intended) if sort == Sort::BOOLEAN && is_defined => self.least(sort),
            (_, World::Random | World::Intended) => self.random(sort, 3),
        };
        self.choices.insert(call, value);
        self.opened.insert((call, value));
        value
    }
}

/// The condition and the branches of `(c ⇒ a) ∧ (c ∨ b)`, as which the readers write a choice between formulas.
fn as_choice(terms: &Terms, conjuncts: &[Term]) -> Option<[Term; 3]> {
    let &[first, second] = conjuncts else {
        return None;
    };
    match (
        terms.head(first),
        terms.args(first),
        terms.head(second),
        terms.args(second),
    ) {
        (Symbol::IMPLIES, &[condition, then], Symbol::OR, &[same, otherwise])
            if same == condition =>
        {
            Some([condition, then, otherwise])
        }
        _ => None,
    }
}

/// The first of the two that is a hole, or else that is unknown, or else the first.
fn first_hole(one: Term, other: Term) -> Term {
    let gives_way = other.is_variable() && (!one.is_variable() || one == unknown());
    if gives_way { other } else { one }
}

/// One more than the highest number of a variable, bound or free.
pub fn variable_count(terms: &Terms, term: Term) -> usize {
    terms.variable_bound(&[Literal::new(term, true)]) as usize
}
