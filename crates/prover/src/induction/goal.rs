//! From a problem to one claim with no inner quantifiers or conditionals, whose truth refutes the denials.

use super::formulas::{implication, with_witnesses};
use super::program::{Denials, MAX_FORMULA, Program, constants, keeps_sign, without_universals};
use super::workspace::Workspace;
use indexmap::IndexSet;
use mep_base::deep;
use mep_kernel::logic::{
    Args, Derivation, FreeVariables, Operator, Origin, Problem, Role, Rule, Sort, Statement,
    StepId, Symbol, Term, TermMap, VariableSorts,
};

/// Inductions do not get far with a larger claim.
const MAX_CLAIM: u32 = 2_000;

/// Each equivalence doubles the normal form of a named formula.
const MAX_UNFOLDED: u32 = 50;

pub struct Goal {
    /// Its variables are numbered from 0, and all occur.
    pub claim: Term,
    /// The terms for those variables at which the denials make it false.
    pub values: Vec<Term>,
    pub denials: Vec<StepId>,
    /// The denials with Skolem constants for their quantifiers.
    pub instances: Vec<StepId>,
}

/// Gives names to the parts that rewriting cannot look into.
struct Naming<'a> {
    derivation: &'a mut Derivation,
    free: FreeVariables,
    sorts: VariableSorts,
    names_conditionals: bool,
    names: TermMap,
    definitions: Vec<StepId>,
}

impl Naming<'_> {
    /// The quantifiers that are universal under the sign `positive` stay, as long as no other is outside them.
    fn fold(&mut self, formula: Term, positive: bool) -> Term {
        let head = self.derivation.terms.head(formula);
        let mut parts = self.derivation.terms.copy_args(formula);
        if head == Symbol::FORALL.under_sign(positive) {
            let body = parts.len() - 1;
            parts[body] = deep(|| self.fold(parts[body], positive));
        } else if keeps_sign(head, 0).is_none() || formula.is_ground() && !self.names_conditionals {
            return self.inside(formula);
        }
        for (place, part) in parts.iter_mut().enumerate() {
            if let Some(keeps) = keeps_sign(head, place) {
                *part = deep(|| self.fold(*part, positive == keeps));
            }
        }
        self.derivation.terms.apply(head, &parts)
    }

    fn inside(&mut self, term: Term) -> Term {
        if term.is_variable() {
            return term;
        } else if let Some(&known) = self.names.get(&term) {
            return known;
        }
        let head = self.derivation.terms.head(term);
        let is_conditional =
            self.derivation.signature.operator_of(head) == Some(Operator::IfThenElse);
        let result = if head.is_quantifier() || is_conditional && self.names_conditionals {
            self.name(term)
        } else {
            let parts = self.derivation.terms.copy_args(term);
            let parts: Args = deep(|| parts.iter().map(|&part| self.inside(part)).collect());
            self.derivation.terms.apply(head, &parts)
        };
        *self.names.entry(term).or_insert(result)
    }

    fn name(&mut self, body: Term) -> Term {
        let Derivation {
            signature, terms, ..
        } = self.derivation;
        let variables = self.free.of(terms, body);
        let result = signature[terms.head(body)].result;
        let sorts = variables.iter().map(|&variable| self.sorts.of(variable));
        let name = terms.apply(
            signature.introduce(sorts.collect(), result, Origin::Definition),
            &variables,
        );
        let sign = if result == Sort::BOOLEAN {
            Symbol::IFF
        } else {
            signature.equality(result)
        };
        let definition = terms.apply(sign, &[name, body]);
        self.definitions
            .push(self.derivation.push(definition, Rule::Define));
        name
    }
}

/// The step with its inner parts named, and the definitions of the names.
fn named(derivation: &mut Derivation, parent: StepId, is_denial: bool) -> (StepId, Vec<StepId>) {
    let formula = derivation.formula(parent);
    if formula.is_ground() || derivation.terms.size(formula) > MAX_FORMULA {
        return (parent, Vec::new());
    }
    let mut naming = Naming {
        sorts: derivation
            .terms
            .variable_sorts(&derivation.signature, [formula]),
        derivation,
        free: FreeVariables::default(),
        names_conditionals: is_denial,
        names: TermMap::new(),
        definitions: Vec::new(),
    };
    let folded = naming.fold(formula, !is_denial);
    let definitions = naming.definitions;
    if definitions.is_empty() {
        return (parent, definitions);
    }
    let rule = Rule::Fold {
        parent,
        definitions: definitions.clone().into(),
    };
    (derivation.push(folded, rule), definitions)
}

/// A workspace, the step of each statement of its problem, and the goal. None if there is nothing to induct on.
pub fn pose(problem: &Problem) -> Option<(Workspace, Vec<StepId>, Goal)> {
    let Denials {
        statements: denied,
        mut constants,
    } = Program::new(problem).denials(problem);
    let mut derivation = Derivation::new(problem.signature.clone());
    derivation.terms = problem.terms.clone();
    let mut assumptions = Vec::new();
    let mut denials = Vec::new();
    for (index, statement) in problem.statements.iter().enumerate() {
        let mut step = derivation.push(statement.formula, Rule::Input(index));
        if statement.role == Role::Conjecture {
            let negation = derivation.terms.not(statement.formula);
            step = derivation.push(negation, Rule::Negate(step));
        }
        let is_denial = denied.contains(&index);
        if statement.role == Role::Obligation || statement.role == Role::Conjecture && !is_denial {
            continue;
        }
        let (step, definitions) = named(&mut derivation, step, is_denial);
        if is_denial {
            &mut denials
        } else {
            &mut assumptions
        }
        .push(step);
        assumptions.extend(definitions);
    }
    let working = problem_of(problem, &derivation, &assumptions);
    for statement in &working.statements {
        for fixed in self::constants(&working, &working.terms, statement.formula) {
            constants.shift_remove(&fixed);
        }
    }
    let program = Program::new(&working);
    let mut workspace = Workspace::new(working, program, derivation);
    let goal = workspace.goal(denials, &constants)?;
    Some((workspace, assumptions, goal))
}

/// A problem whose axioms are these steps.
pub fn problem_of(original: &Problem, derivation: &Derivation, steps: &[StepId]) -> Problem {
    let axiom = |&step: &StepId| unnamed(Role::Axiom, derivation.formula(step));
    Problem {
        format: original.format,
        signature: derivation.signature.clone(),
        terms: derivation.terms.clone(),
        statements: steps.iter().map(axiom).collect(),
        datatypes: original.datatypes.clone(),
        patterns: original.patterns.clone(),
        program: None,
        is_question: false,
    }
}

pub fn unnamed(role: Role, formula: Term) -> Statement {
    Statement {
        name: "".into(),
        role,
        formula,
        variables: "".into(),
        file: "".into(),
    }
}

impl Workspace {
    fn goal(&mut self, denials: Vec<StepId>, constants: &IndexSet<Term>) -> Option<Goal> {
        let mut values = Vec::new();
        let mut parts = Vec::new();
        let mut steps = Vec::new();
        for &denial in &denials {
            let formula = self.derivation.formula(denial);
            if self.terms().size(formula) > MAX_CLAIM {
                return None;
            }
            let mut freed = IndexSet::new();
            let mut body =
                without_universals(&mut self.derivation.terms, formula, false, &mut freed);
            // This also keeps a formula with many equivalences from its normal form.
            let clauses = self.clauses(body, true)?;
            let (step, witnesses) = with_witnesses(&mut self.derivation, denial);
            if self.has_conditional(body) {
                let terms = &mut self.derivation.terms;
                let clauses: Args = clauses
                    .iter()
                    .map(|clause| implication(terms, clause))
                    .collect();
                body = terms.junction(Symbol::AND, &clauses);
            }
            values.extend(freed.iter().filter_map(|variable| witnesses.get(variable)));
            parts.push(self.put(body, &witnesses));
            steps.push(step);
        }
        let claim = self.refutation_of(&parts)?;
        values.extend(constants);
        values.retain(|&value| self.terms().contains(claim, value));
        let variables = TermMap::from_iter(values.iter().copied().zip((0..).map(Term::variable)));
        let is_plain =
            claim.is_ground() && !values.is_empty() && self.terms().size(claim) <= MAX_CLAIM;
        is_plain.then(|| Goal {
            claim: self.put(claim, &variables),
            values,
            denials,
            instances: steps,
        })
    }

    /// That the formulas are not all true: the others imply the opposite of the first.
    fn refutation_of(&mut self, parts: &[Term]) -> Option<Term> {
        let terms = &mut self.derivation.terms;
        let (&first, premises) = parts.split_first()?;
        let conclusion = match terms.head(first) {
            Symbol::NOT => terms.args(first)[0],
            _ => terms.not(first),
        };
        let premise = terms.junction(Symbol::AND, premises);
        Some(match premises {
            [] => conclusion,
            _ => terms.apply(Symbol::IMPLIES, &[premise, conclusion]),
        })
    }

    /// Of a step that names a quantified formula: its two directions, with witnesses.
    pub fn directions(&mut self, step: StepId) -> Vec<StepId> {
        let formula = self.derivation.formula(step);
        let is_name = self.derivation.steps[step.index()].rule == Rule::Define;
        if !is_name || self.has_conditional(formula) || self.terms().size(formula) > MAX_UNFOLDED {
            return Vec::new();
        }
        let [name, body] = [0, 1].map(|side| self.terms().args(formula)[side]);
        let direction = |parts: [Term; 2]| {
            let implication = self.derivation.terms.apply(Symbol::IMPLIES, &parts);
            let step = self.derivation.push(implication, Rule::Normalize(step));
            with_witnesses(&mut self.derivation, step).0
        };
        [[body, name], [name, body]].map(direction).into()
    }

    fn has_conditional(&self, formula: Term) -> bool {
        let signature = &self.derivation.signature;
        let mut found = false;
        self.terms().visit_symbols(formula, |symbol| {
            found |= signature.operator_of(symbol) == Some(Operator::IfThenElse);
        });
        found
    }

    /// The formula with the meanings of the names put back, for people to read.
    pub fn unfolded(&mut self, formula: Term) -> Term {
        let mut next_variable = super::evaluation::variable_count(self.terms(), formula) as u32;
        self.unfold(formula, &mut next_variable)
    }

    fn unfold(&mut self, term: Term, next_variable: &mut u32) -> Term {
        if term.is_variable() {
            return term;
        }
        let head = self.terms().head(term);
        let args = self.terms().copy_args(term);
        let args: Args = deep(|| {
            args.iter()
                .map(|&arg| self.unfold(arg, next_variable))
                .collect()
        });
        let equations = self.program.equations.get(&head);
        let Some(equation) = equations.filter(|_| self.derivation.signature.is_introduced(head))
        else {
            return self.derivation.terms.apply(head, &args);
        };
        let terms = &mut self.derivation.terms;
        let both = terms.apply(Symbol::IFF, &[equation[0].call, equation[0].value]);
        let apart = terms.with_new_variables(both, next_variable);
        let [call, body] = [0, 1].map(|place| terms.args(apart)[place]);
        let values = TermMap::from_iter(terms.args(call).iter().copied().zip(args));
        self.put(body, &values)
    }
}
