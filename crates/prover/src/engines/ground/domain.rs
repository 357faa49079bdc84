//! Problems whose axioms list all elements. Their clauses are flattened, and all instances go to the
//! SAT solver, as in the search for a model. But here each has a proof, so a failure is a refutation.

use super::symmetry::break_symmetry;
use super::{Grounding, Instances};
use crate::engines::finite::advance;
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::ClauseSet;
use indexmap::IndexMap;
use mep_base::deep;
use mep_kernel::logic::{
    Args, Clause, Derivation, Inference, Literal, Premise, Sort, StepId, Symbol, Term, Terms,
};

/// Bounds the memory of the solver.
const MAX_INSTANCES: usize = 2_000_000;

/// The elements of a sort.
#[derive(Clone)]
pub(super) struct Domain {
    pub elements: Vec<Term>,
    /// It says that variable 0 is one of them.
    pub closure: StepId,
}

pub struct ClosedDomain {
    derivation: Derivation,
    domains: IndexMap<Sort, Domain>,
    /// The flat clauses that have instances left, each with the sorts of its variables. The last is next.
    pending: Vec<(Clause, Vec<Sort>)>,
    tuple: Vec<usize>,
    instances: Instances,
}

/// The constants of a clause `X = a | X = b | …`.
pub fn closure_elements(terms: &Terms, literals: &[Literal]) -> Option<Vec<Term>> {
    let mut variable = None;
    let mut elements = Vec::new();
    for literal in literals {
        let mut sides = terms.sides(literal.atom).filter(|_| literal.positive)?;
        sides.sort_by_key(|side| !side.is_variable());
        let [own, element] = sides;
        let is_constant = element.is_ground() && terms.args(element).is_empty();
        if !own.is_variable() || *variable.get_or_insert(own) != own || !is_constant {
            return None;
        }
        elements.push(element);
    }
    variable.map(|_| elements)
}

impl ClosedDomain {
    /// None unless each sort in use is closed, and the instances fit.
    pub fn new(set: &ClauseSet) -> Option<Self> {
        let Derivation {
            signature, terms, ..
        } = &set.derivation;
        let mut domains = IndexMap::new();
        for clause in &set.clauses {
            if let Some(elements) = closure_elements(terms, &clause.literals) {
                let sort = signature[terms.head(elements[0])].result;
                let closure = clause.step;
                domains.entry(sort).or_insert(Domain { elements, closure });
            }
        }
        if domains.is_empty() {
            return None;
        }
        let mut set = set.clone();
        for (&sort, domain) in &mut domains {
            set.clauses.retain(|clause| clause.step != domain.closure);
            break_symmetry(&mut set, sort, domain);
        }
        let symbols = set.symbols();
        let mut engine = Self {
            derivation: set.derivation,
            domains,
            pending: Vec::new(),
            tuple: Vec::new(),
            instances: Instances::new(&Grounding::default(), false),
        };
        for symbol in symbols {
            engine.add_function(symbol)?;
        }
        for clause in &set.clauses {
            engine.add_flattened(clause);
        }
        let mut count = 0_usize;
        for (_, sorts) in &engine.pending {
            let mut own = 1_usize;
            for sort in sorts {
                own = own.saturating_mul(engine.domains.get(sort)?.elements.len());
            }
            count = count.saturating_add(own);
        }
        // Units go first, and spare the solver the instances that they make true.
        let order = |clause: &Clause| std::cmp::Reverse((clause.literals.len(), clause.variables));
        engine.pending.sort_by_key(|it| order(&it.0));
        (count <= MAX_INSTANCES).then_some(engine)
    }

    fn add(&mut self, inference: Inference, literals: &[Literal], premises: Vec<Premise>) {
        let step = self.derivation.infer(inference, literals, premises);
        let clause = self.derivation.clause(step, false);
        let sorts = self.derivation.variable_sorts(&clause);
        let sorts = (0..clause.variables).map(|number| sorts.of(Term::variable(number)));
        let sorts = sorts.collect();
        self.pending.push((clause, sorts));
    }

    fn sort(&self, application: Term) -> Sort {
        self.derivation.signature[self.derivation.terms.head(application)].result
    }

    fn is_flat(&self, term: Term) -> bool {
        let has = |domain: &Domain| domain.elements.contains(&term);
        term.is_variable() || self.domains.get(&self.sort(term)).is_some_and(has)
    }

    /// Says that a function has just one value at each place. None if its sort is not closed.
    fn add_function(&mut self, symbol: Symbol) -> Option<()> {
        let info = self.derivation.signature[symbol].clone();
        let arity = info.args.len() as u32;
        let args: Args = (0..arity).map(Term::variable).collect();
        let cell = self.derivation.terms.apply(symbol, &args);
        if !info.is_function() || self.is_flat(cell) {
            return Some(());
        }
        let Domain { elements, closure } = self.domains.get(&info.result)?.clone();
        let mut equation = |sides| equation(&mut self.derivation, info.result, sides);
        let total = Vec::from_iter(elements.iter().map(|&value| equation([cell, value])));
        let [one, other] = [arity, arity + 1].map(Term::variable);
        let unique = [
            equation([cell, one]).negated(),
            equation([cell, other]).negated(),
            equation([one, other]),
        ];
        let premise = Premise {
            step: closure,
            values: [cell].into(),
        };
        self.add(Inference::Simplification, &total, vec![premise]);
        self.add(Inference::EqualityAxiom, &unique, Vec::new());
        Some(())
    }

    fn add_flattened(&mut self, clause: &Clause) {
        let mut names = Names {
            first: clause.variables,
            cells: IndexMap::new(),
        };
        let mut literals = Vec::new();
        for literal in &clause.literals {
            let head = self.derivation.terms.head(literal.atom);
            let atom = match self.derivation.terms.sides(literal.atom) {
                Some(mut sides) => {
                    sides.sort_by_key(|&side| self.is_flat(side));
                    let sides = [
                        self.cell(sides[0], &mut names),
                        self.name(sides[1], &mut names),
                    ];
                    self.derivation.terms.apply(head, &sides)
                }
                None => self.cell(literal.atom, &mut names),
            };
            literals.push(Literal::new(atom, literal.positive));
        }
        for (cell, name) in names.cells {
            let sort = self.sort(cell);
            literals.push(equation(&mut self.derivation, sort, [cell, name]).negated());
        }
        self.add(
            Inference::Simplification,
            &literals,
            vec![clause.step.into()],
        );
    }

    /// The term with flat arguments.
    fn cell(&mut self, term: Term, names: &mut Names) -> Term {
        if term.is_variable() {
            return term;
        }
        let args = self.derivation.terms.copy_args(term).into_iter();
        let args: Args = deep(|| args.map(|arg| self.name(arg, names)).collect());
        let terms = &mut self.derivation.terms;
        terms.apply(terms.head(term), &args)
    }

    fn name(&mut self, term: Term, names: &mut Names) -> Term {
        if self.is_flat(term) {
            return term;
        }
        let cell = self.cell(term, names);
        let fresh = Term::variable(names.first + names.cells.len() as u32);
        *names.cells.entry(cell).or_insert(fresh)
    }

    /// False if none is left.
    fn add_instance(&mut self) -> bool {
        let Some((clause, sorts)) = self.pending.last() else {
            return false;
        };
        self.tuple.resize(sorts.len(), 0);
        let elements = |place: usize| &self.domains[&sorts[place]].elements;
        let values: Args = (0..sorts.len())
            .map(|it| elements(it)[self.tuple[it]])
            .collect();
        self.instances
            .add(&mut self.derivation.terms, clause, &values);
        if !advance(&mut self.tuple, |place| elements(place).len()) {
            self.pending.pop();
        }
        true
    }
}

/// The variables that stand for the values of one clause's cells.
struct Names {
    first: u32,
    cells: IndexMap<Term, Term>,
}

pub(super) fn equation(derivation: &mut Derivation, sort: Sort, sides: [Term; 2]) -> Literal {
    let equality = derivation.signature.equality(sort);
    Literal::new(derivation.terms.apply(equality, &sides), true)
}

impl Engine for ClosedDomain {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            if let Some(proof) = self.instances.proof(&mut self.derivation) {
                return Progress::Refuted(proof);
            } else if self.add_instance() {
                continue;
            } else if !self.instances.needs_solving() {
                return Progress::Exhausted { complete: false };
            }
            self.instances.solve(&mut self.derivation.terms);
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.instances.work()
    }

    fn counters(&self) -> Counters {
        self.instances.counters()
    }
}
