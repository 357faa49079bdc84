//! The problem as many small constraints: its conjuncts, at all values of their universal variables.

use super::TooLarge;
use super::cells::{Cells, Element, Set};
use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use mep_kernel::logic::{FreeVariables, Problem, Role, Symbol, Term, Terms, VariableSorts};

const MAX_INSTANCES: u64 = 20_000_000;
/// The search cannot pause within one evaluation.
const MAX_SYMBOLS: u64 = 200_000_000;

pub struct Conjunct {
    pub formula: Term,
    /// The truth value that it must have.
    pub holds: bool,
    pub statement: usize,
    variables: Vec<(usize, Element, u32)>,
    first_instance: u32,
}

pub struct Instances {
    conjuncts: Vec<Conjunct>,
    /// By instance.
    owners: Vec<u32>,
    /// By statement.
    pub sorts: Vec<VariableSorts>,
    /// One more than the highest number of a variable.
    pub variable_count: usize,
}

/// Whether the formula has this truth value just if all its parts have theirs.
pub fn is_conjunction(head: Symbol, holds: bool) -> bool {
    match head {
        Symbol::AND | Symbol::FORALL => holds,
        Symbol::OR | Symbol::EXISTS | Symbol::IMPLIES => !holds,
        _ => head == Symbol::NOT,
    }
}

/// The truth value of this argument that works towards the formula's.
pub fn sign_of_part(head: Symbol, place: usize, holds: bool) -> bool {
    holds != (head == Symbol::NOT || head == Symbol::IMPLIES && place == 0)
}

fn conjuncts(terms: &Terms, formula: Term, holds: bool) -> Vec<(Term, bool)> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![(formula, holds)];
    while let Some((formula, holds)) = pending.pop() {
        let head = terms.head(formula);
        if !seen.insert((formula, holds)) {
            continue;
        }
        if !is_conjunction(head, holds) {
            found.push((formula, holds));
        } else if head.is_quantifier() {
            pending.push((terms.binder(formula).1, holds));
        } else {
            let parts = terms.args(formula).iter().enumerate();
            pending.extend(parts.map(|(place, &part)| (part, sign_of_part(head, place, holds))));
        }
    }
    found
}

fn tuples(variables: &[Term], domain: &impl Fn(Term) -> Set) -> u64 {
    let sizes = variables
        .iter()
        .map(|&variable| domain(variable).size().into());
    sizes.fold(1, u64::saturating_mul)
}

/// The number of symbols with all quantifiers written out, saturating.
fn expanded_size(
    terms: &Terms,
    formula: Term,
    domain: &impl Fn(Term) -> Set,
    known: &mut HashMap<Term, u64>,
) -> u64 {
    let head = terms.head(formula);
    if !head.is_connective() {
        return terms.size(formula).into();
    }
    if let Some(&size) = known.get(&formula) {
        return size;
    }
    let mut size_of = |part| deep(|| expanded_size(terms, part, domain, known));
    let size = if head.is_quantifier() {
        let (variables, body) = terms.binder(formula);
        tuples(variables, domain).saturating_mul(size_of(body))
    } else {
        let sizes = terms.args(formula).iter().map(|&part| size_of(part));
        sizes.fold(1, u64::saturating_add)
    };
    known.insert(formula, size);
    size
}

impl Instances {
    pub fn new(problem: &Problem, cells: &Cells) -> Result<Self, TooLarge> {
        let mut instances = Self {
            conjuncts: Vec::new(),
            owners: Vec::new(),
            sorts: Vec::new(),
            variable_count: 0,
        };
        let mut free = FreeVariables::default();
        for (index, statement) in problem.statements.iter().enumerate() {
            let formulas = [statement.formula];
            instances
                .sorts
                .push(problem.terms.variable_sorts(&problem.signature, formulas));
            if statement.role != Role::Obligation {
                instances.add_statement(problem, cells, index, &mut free)?;
            }
        }
        Ok(instances)
    }

    fn add_statement(
        &mut self,
        problem: &Problem,
        cells: &Cells,
        index: usize,
        free: &mut FreeVariables,
    ) -> Result<(), TooLarge> {
        let terms = &problem.terms;
        let statement = &problem.statements[index];
        terms.visit(statement.formula, |part| {
            if part.is_variable() {
                self.variable_count = self.variable_count.max(part.index() + 1);
            }
        });
        let domain = |variable| cells.of_sort(self.sorts[index].of(variable));
        let mut sizes = HashMap::new();
        let holds = statement.role != Role::Conjecture;
        for (formula, holds) in conjuncts(terms, statement.formula, holds) {
            let variables = free.of(terms, formula);
            let first_instance = self.owners.len() as u32;
            let count = tuples(&variables, &domain).saturating_add(first_instance.into());
            if count > MAX_INSTANCES {
                return Err(TooLarge("20,000,000 instances of its formulas"));
            }
            if expanded_size(terms, formula, &domain, &mut sizes) > MAX_SYMBOLS {
                return Err(TooLarge("200,000,000 symbols in one instance of a formula"));
            }
            self.owners
                .resize(count as usize, self.conjuncts.len() as u32);
            let range = |&own: &Term| (own.index(), domain(own).least(), domain(own).size());
            self.conjuncts.push(Conjunct {
                formula,
                holds,
                statement: index,
                variables: variables.iter().map(range).collect(),
                first_instance,
            });
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.owners.len()
    }

    /// Also gives the variables their values.
    pub fn open(&self, instance: u32, values: &mut [Element]) -> &Conjunct {
        let conjunct = &self.conjuncts[self.owners[instance as usize] as usize];
        let mut rest = instance - conjunct.first_instance;
        for &(variable, least, size) in &conjunct.variables {
            values[variable] = least + (rest % size) as Element;
            rest /= size;
        }
        conjunct
    }
}
