//! Definitional clause normal form.

use super::abstraction::{Abstraction, Definitions, import_patterns, patterns_of};
use super::naming::{Names, Naming};
use super::normal_form::Normalizer;
use super::store::{renumber, without_repeats};
use super::{Preparation, skolem};
use mep_base::deep;
use mep_kernel::logic::{
    Clause, Derivation, Format, FreeVariables, Literal, Problem, Role, Rule, StepId, Symbol, Term,
    TermMap, Terms, VariableSorts,
};

/// The clauses of one statement, or of one direction of a definition.
pub struct Block {
    /// Places in [`Clausifier::clauses`].
    pub clauses: std::ops::Range<usize>,
    /// Of a definition: the name with the sign under which the clauses follow. A function's is positive.
    pub subject: Option<Literal>,
    pub patterns: Vec<Box<[Term]>>,
}

pub struct Clausifier<'a> {
    pub derivation: &'a mut Derivation,
    pub clauses: Vec<Clause>,
    pub blocks: Vec<Block>,
    /// Whether nested quantifiers get blocks of their own.
    pub names_quantifiers: bool,
    problem: &'a Problem,
    options: &'a Preparation,
    needs_abstraction: bool,
    free: FreeVariables,
    imported: TermMap,
    names: Names,
    definitions: Definitions,
}

impl<'a> Clausifier<'a> {
    pub fn new(
        problem: &'a Problem,
        derivation: &'a mut Derivation,
        options: &'a Preparation,
    ) -> Self {
        let is_tree = problem.format != Format::Smtlib;
        Self {
            derivation,
            clauses: Vec::new(),
            blocks: Vec::new(),
            names_quantifiers: false,
            problem,
            options,
            needs_abstraction: !is_tree || problem.signature.has_theories(),
            free: FreeVariables::default(),
            imported: TermMap::new(),
            names: Names::default(),
            definitions: Definitions::default(),
        }
    }

    /// Also adds the definitions that its clauses need.
    pub fn add_statement(&mut self, number: usize) {
        let statement = &self.problem.statements[number];
        let terms = &mut self.derivation.terms;
        let formula = terms.import(&self.problem.terms, statement.formula, &mut self.imported);
        let mut step = self.derivation.push(formula, Rule::Input(number));
        if statement.role == Role::Conjecture {
            let negation = self.derivation.terms.not(formula);
            step = self.derivation.push(negation, Rule::Negate(step));
        }
        let mut own_patterns = Vec::new();
        if self.names_quantifiers {
            let terms = &mut self.derivation.terms;
            let patterns =
                import_patterns(self.problem, statement.formula, terms, &mut self.imported);
            own_patterns = patterns_of(terms, &patterns, formula);
            step = Abstraction::new(
                self.derivation,
                &mut self.free,
                &mut self.definitions,
                Some(&patterns),
            )
            .fold(step);
        } else if self.needs_abstraction {
            step = Abstraction::new(self.derivation, &mut self.free, &mut self.definitions, None)
                .fold(step);
        }
        let first = self.blocks.len();
        self.add_formula(step, None, own_patterns, statement.role.is_goal());
        self.state_definitions(first);
    }

    /// The clauses of a formula that needs no parent and no names.
    pub fn add_law(&mut self, formula: Term, rule: Rule) -> Vec<Clause> {
        let step = self.derivation.push(formula, rule);
        let sorts = self
            .derivation
            .terms
            .variable_sorts(&self.derivation.signature, [formula]);
        let first = self.clauses.len();
        self.add_clauses(formula, step, &sorts, false);
        self.clauses.split_off(first)
    }

    /// Clausifies the directions that the blocks from `first` on use, and those that these use in turn.
    fn state_definitions(&mut self, first: usize) {
        let mut next = first;
        while let Some(block) = self
            .blocks
            .get(next)
            .filter(|_| !self.definitions.by_name.is_empty())
        {
            next += 1;
            let terms = &self.derivation.terms;
            let mut wanted = Vec::new();
            for clause in &self.clauses[block.clauses.clone()] {
                for literal in &clause.literals {
                    terms.visit_symbols(literal.atom, |symbol| {
                        let sign = literal.positive || symbol != terms.head(literal.atom);
                        let is_own = block
                            .subject
                            .is_some_and(|subject| terms.head(subject.atom) == symbol);
                        if let Some(definition) = self
                            .definitions
                            .by_name
                            .get_mut(&symbol)
                            .filter(|_| !is_own)
                            && !std::mem::replace(
                                &mut definition.is_stated[usize::from(sign)],
                                true,
                            )
                        {
                            wanted.push((symbol, sign, clause.from_goal));
                        }
                    });
                }
            }
            for (symbol, sign, from_goal) in wanted {
                self.state_definition(symbol, sign, from_goal);
            }
        }
    }

    fn state_definition(&mut self, symbol: Symbol, sign: bool, from_goal: bool) {
        let definition = &self.definitions.by_name[&symbol];
        let formula = self.derivation.formula(definition.step);
        let terms = &mut self.derivation.terms;
        let head = terms.head(formula);
        let [name, body] = [terms.args(formula)[0], terms.args(formula)[1]];
        let step = if head == Symbol::IFF {
            let direction = terms.apply(
                Symbol::IMPLIES,
                &if sign { [name, body] } else { [body, name] },
            );
            self.derivation
                .push(direction, Rule::Normalize(definition.step))
        } else {
            let parts = terms.copy_args(body);
            let [first, second] =
                [parts[1], parts[2]].map(|value| terms.apply(head, &[name, value]));
            let cases = [
                terms.apply(Symbol::IMPLIES, &[parts[0], first]),
                terms.apply(Symbol::OR, &[parts[0], second]),
            ];
            let both = terms.apply(Symbol::AND, &cases);
            self.derivation
                .push(both, Rule::Conditional(definition.step))
        };
        self.add_formula(
            step,
            Some(Literal::new(name, sign)),
            definition.patterns.clone(),
            from_goal,
        );
    }

    fn add_formula(
        &mut self,
        step: StepId,
        subject: Option<Literal>,
        patterns: Vec<Box<[Term]>>,
        from_goal: bool,
    ) {
        let formula = self.derivation.formula(step);
        let sorts = self
            .derivation
            .terms
            .variable_sorts(&self.derivation.signature, [formula]);
        let naming = Naming {
            derivation: self.derivation,
            free: &mut self.free,
            sorts: &sorts,
            names: &mut self.names,
            threshold: self.options.naming.into(),
            used: Vec::new(),
            directions: Vec::new(),
        };
        let (folded, directions) = naming.fold(step);
        let clauses = self.add_clauses(self.derivation.formula(folded), folded, &sorts, from_goal);
        self.blocks.push(Block {
            clauses,
            subject,
            patterns,
        });
        for direction in directions {
            let clauses =
                self.add_clauses(direction.formula, direction.definition, &sorts, from_goal);
            self.blocks.push(Block {
                clauses,
                subject: Some(direction.name),
                patterns: Vec::new(),
            });
        }
    }

    /// Adds the clauses of a formula that `parent` implies, and returns their places.
    fn add_clauses(
        &mut self,
        formula: Term,
        mut parent: StepId,
        sorts: &VariableSorts,
        from_goal: bool,
    ) -> std::ops::Range<usize> {
        let first = self.clauses.len();
        let derivation = &mut *self.derivation;
        let mut normalizer = Normalizer {
            terms: &mut derivation.terms,
            free: &mut self.free,
            miniscope: self.options.miniscope,
        };
        let normal = normalizer.normalize(formula, true);
        let (universal, witnesses) = skolem::skolemize(derivation, &mut self.free, sorts, normal);
        if !witnesses.is_empty() {
            if normal != derivation.formula(parent) {
                parent = derivation.push(normal, Rule::Normalize(parent));
            }
            parent = derivation.push(
                universal,
                Rule::Skolemize {
                    parent,
                    witnesses: witnesses.into(),
                },
            );
        }
        for literals in distribute(&derivation.terms, universal) {
            let Some(mut literals) = without_repeats(literals, |atom| atom) else {
                continue;
            };
            let variables = renumber(
                &mut derivation.terms,
                literals.iter_mut().map(|literal| &mut literal.atom),
            );
            let formula = derivation.terms.clause_formula(&literals);
            let count = variables.len() as u32;
            let is_parent = formula == derivation.formula(parent);
            let step = if is_parent {
                parent
            } else {
                derivation.push(
                    formula,
                    Rule::Clausify {
                        parent,
                        variables: variables.into(),
                    },
                )
            };
            self.clauses.push(Clause {
                literals: literals.into(),
                variables: count,
                step,
                from_goal,
            });
        }
        first..self.clauses.len()
    }
}

/// The clauses of a formula in negation normal form that has no existential quantifier.
fn distribute(terms: &Terms, formula: Term) -> Vec<Vec<Literal>> {
    let parts = terms
        .args(formula)
        .iter()
        .map(|&part| deep(|| distribute(terms, part)));
    match terms.head(formula) {
        Symbol::FORALL => deep(|| distribute(terms, terms.binder(formula).1)),
        Symbol::AND => parts.flatten().collect(),
        Symbol::OR => parts.fold(vec![Vec::new()], |mut clauses, tails| {
            if let [tail] = tails.as_slice() {
                clauses
                    .iter_mut()
                    .for_each(|clause| clause.extend_from_slice(tail));
                return clauses;
            }
            clauses
                .iter()
                .flat_map(|clause| tails.iter().map(|tail| [&clause[..], tail].concat()))
                .collect()
        }),
        _ => vec![Vec::from_iter(terms.as_literal(formula))],
    }
}
